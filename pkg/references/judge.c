// SPDX-License-Identifier: Apache-2.0
/* Weighs the evidence of a field's name, shape, `kind` and descriptions. */
#include "base/text.h"
#include "references/candidate.h"

#include <string.h>

static const struct mp_referent *kind_named(const struct mp_candidate *candidate, const char *kind) {
    return mp_referents_find(candidate->referents, kind);
}

static bool follows(const struct mp_candidate *candidate, const struct mp_field_convention *known) {
    if (strcmp(known->field, candidate->name) != 0 || candidate->is_managed || (known->needs_kind && !candidate->kind))
        return false;
    return (!known->parent || mp_text_ends_with_nocase(candidate->parent_name, known->parent)) &&
           (!known->sibling || mp_map_get(&candidate->parent->fields_by_name, known->sibling));
}

static struct mp_judgement by_field_convention(const struct mp_candidate *candidate) {
    struct mp_judgement verdict = {0};
    for (const struct mp_field_convention *known = mp_conventions.fields; known->field; known++) {
        if (!follows(candidate, known))
            continue;
        verdict = (struct mp_judgement){.evidence = "name", .is_sure = true, .default_kind = known->kinds[0]};
        for (const char *const *kind = known->kinds; *kind; kind++)
            mp_referent_list_add(candidate->arena, &verdict.targets, kind_named(candidate, *kind));
    }
    return verdict;
}

static bool selects_key(const struct mp_candidate *candidate) {
    return candidate->has_key && candidate->form >= MP_FIELD_SHAPED && !candidate->is_managed && !candidate->kind;
}

/* A name with a key beside it selects from a Secret or a ConfigMap, and the second is nearly always called so. */
static struct mp_judgement by_key_selector(const struct mp_candidate *candidate) {
    if (!selects_key(candidate))
        return (struct mp_judgement){0};
    struct mp_arena *arena = candidate->arena;
    const char *text = mp_arena_printf(arena, "%s %s", candidate->key_description, candidate->description);
    bool says_secret = strcasestr(text, "secret") != NULL;
    bool says_config_map = strcasestr(text, "configmap") || strcasestr(text, "config map");
    const char *names = mp_arena_printf(arena, "%s %s", candidate->name, candidate->parent_name);
    bool is_sure = says_secret != says_config_map;
    if (!says_secret && !says_config_map)
        is_sure = candidate->form == MP_FIELD_STATED || mp_find_phrase(names, mp_conventions.credentials);
    const char *kind = says_config_map && !says_secret ? "ConfigMap" : "Secret";
    struct mp_referent_list kinds = mp_referents_at(arena, &candidate->referents->by_name, mp_text_lower(arena, kind));
    return mp_judgement_of(candidate, mp_candidate_choose(candidate, kinds), "name and key", is_sure);
}

/* "The ID of an Elastic IP address", of the field that takes the outside identifier. */
static struct mp_judgement by_outside_field(const struct mp_candidate *candidate) {
    const char *sentence = mp_first_sentence(candidate->arena, candidate->outside_description);
    const char *of = strstr(sentence, " of ");
    if (!of)
        return (struct mp_judgement){0};
    return mp_judgement_by_sentence(candidate, mp_arena_printf(candidate->arena, "name%s", of));
}

/* "The Secret that holds the password", of something that is plainly a reference. */
static struct mp_judgement by_subject(const struct mp_candidate *candidate) {
    if (!candidate->is_object || candidate->form < MP_FIELD_SHAPED)
        return (struct mp_judgement){0};
    const char *sentence = mp_first_sentence(candidate->arena, candidate->description);
    struct mp_referent_list kinds = mp_kinds_spelt_in(candidate, sentence);
    if (kinds.count == 1) {
        const struct mp_built_in_convention *built_in = mp_built_in_convention(kinds.items[0]);
        return mp_judgement_of(candidate, kinds.items[0], "description", built_in && built_in->is_distinct);
    }
    struct mp_judgement verdict =
        mp_judgement_by_sentence(candidate, mp_arena_printf(candidate->arena, "name of %s", sentence));
    verdict.is_sure = verdict.is_sure && verdict.targets.items[0]->is_built_in;
    return verdict;
}

/* A sentence that lists several kinds leaves open which is meant. */
static struct mp_judgement by_description(const struct mp_candidate *candidate) {
    const char *sentence = mp_first_sentence(candidate->arena, candidate->description);
    struct mp_judgement verdict = mp_judgement_by_sentence(candidate, sentence);
    if (verdict.is_sure && !verdict.targets.items[0]->is_built_in)
        verdict.is_sure = mp_kinds_spelt_in(candidate, sentence).count <= 2;
    return verdict;
}

static struct mp_judgement by_name_description(const struct mp_candidate *candidate) {
    return mp_judgement_by_sentence(candidate, mp_first_sentence(candidate->arena, candidate->name_description));
}

/* Of the kinds that a reference's name leaves open, the only one that its description spells is the one. */
static struct mp_judgement narrowed(const struct mp_candidate *candidate, struct mp_judgement doubtful) {
    struct mp_strings words =
        mp_words_of_text(candidate->arena, mp_first_sentence(candidate->arena, candidate->description));
    struct mp_judgement verdict = {.evidence = "name and description", .is_sure = true};
    for (size_t i = 0; i < doubtful.targets.count; i++)
        if (mp_strings_contain(&words, doubtful.targets.items[i]->kind))
            mp_referent_list_add(candidate->arena, &verdict.targets, doubtful.targets.items[i]);
    return verdict.targets.count == 1 ? verdict : doubtful;
}

/* The first verdict that is sure, else the first that has a target. */
static struct mp_judgement weigh(const struct mp_candidate *candidate) {
    static struct mp_judgement (*const sources[])(const struct mp_candidate *) = {
        by_field_convention, mp_judgement_by_name, by_description, by_name_description,
        by_outside_field,    by_key_selector,      by_subject,
    };
    const char *texts[] = {candidate->description, candidate->name_description, candidate->outside_description};
    for (size_t i = 0; i < MP_COUNT(texts) && candidate->is_object && candidate->form >= MP_FIELD_SHAPED; i++) {
        struct mp_judgement stated = mp_judgement_by_statement(candidate, texts[i]);
        if (stated.evidence)
            return stated;
    }
    struct mp_judgement best = {0};
    for (size_t i = 0; i < MP_COUNT(sources) && !best.is_sure; i++) {
        struct mp_judgement verdict = sources[i](candidate);
        if (verdict.targets.count && selects_key(candidate) && !mp_referent_has_keys(verdict.targets.items[0]))
            continue;
        if (verdict.is_sure || !best.evidence)
            best = verdict;
    }
    if (!best.evidence)
        return mp_judgement_by_holder(candidate);
    return !best.is_sure && best.targets.count > 1 ? narrowed(candidate, best) : best;
}

static const char *described_default(const struct mp_candidate *candidate, const char *text) {
    const char *lead = mp_find_phrase(text, mp_conventions.default_leads);
    struct mp_referent_list kinds = mp_kinds_spelt_in(candidate, lead ? mp_first_sentence(candidate->arena, lead) : "");
    return kinds.count ? kinds.items[0]->kind : NULL;
}

static struct mp_referent_list built_ins_spelt_in(const struct mp_candidate *candidate, const char *text) {
    struct mp_referent_list all = mp_kinds_spelt_in(candidate, text), distinct = {0};
    for (size_t i = 0; i < all.count; i++) {
        const struct mp_built_in_convention *built_in = mp_built_in_convention(all.items[i]);
        if (built_in && built_in->is_distinct)
            mp_referent_list_add(candidate->arena, &distinct, all.items[i]);
    }
    for (const struct mp_built_in_convention *built_in = mp_conventions.built_ins; built_in->kind; built_in++)
        if (strstr(text, mp_arena_printf(candidate->arena, "Kubernetes %s", built_in->kind)))
            mp_referent_list_add(candidate->arena, &distinct, kind_named(candidate, built_in->kind));
    return distinct;
}

/* With a `kind` that takes any text, the targets are those that the schema speaks of. */
static struct mp_judgement by_open_kind(const struct mp_candidate *candidate, const char *stated_default) {
    struct mp_arena *arena = candidate->arena;
    struct mp_judgement verdict =
        stated_default ? mp_judgement_of(candidate, kind_named(candidate, stated_default), "kind default", true)
                       : weigh(candidate);
    const char *about_kind = candidate->kind->description ? candidate->kind->description : "";
    struct mp_referent_list spelt = mp_kinds_spelt_in(candidate, about_kind);
    if (!spelt.count && !verdict.is_sure)
        spelt = built_ins_spelt_in(candidate, candidate->description);
    if (spelt.count && !verdict.is_sure)
        verdict =
            (struct mp_judgement){.evidence = "kind and description", .is_sure = candidate->form >= MP_FIELD_SHAPED};
    if (!verdict.default_kind)
        verdict.default_kind = stated_default ? stated_default : described_default(candidate, about_kind);
    if (!verdict.default_kind && verdict.targets.count)
        verdict.default_kind = verdict.targets.items[0]->kind;
    for (size_t i = 0; i < spelt.count; i++)
        mp_referent_list_add(arena, &verdict.targets, spelt.items[i]);
    for (size_t i = 0, count = verdict.targets.count; i < count; i++) {
        const char *twin =
            mp_arena_printf(arena, "%s%s", mp_conventions.cluster_prefix, verdict.targets.items[i]->kind);
        mp_referent_list_add(arena, &verdict.targets, kind_named(candidate, twin));
    }
    return verdict;
}

static struct mp_judgement by_kind(const struct mp_candidate *candidate) {
    const struct mp_node *choices = mp_node_get(candidate->kind->first_schema, "enum");
    const char *stated_default = mp_node_text(mp_node_get(candidate->kind->first_schema, "default"), NULL);
    if (!mp_node_count(choices))
        return by_open_kind(candidate, stated_default && *stated_default ? stated_default : NULL);
    struct mp_judgement verdict = {.default_kind = stated_default};
    MP_FOR_EACH (choice, choices)
        mp_referent_list_add(candidate->arena, &verdict.targets, kind_named(candidate, mp_node_text(choice, "")));
    verdict.is_sure = verdict.targets.count > 0;
    verdict.evidence = verdict.is_sure ? "kind enum" : NULL;
    if (!verdict.default_kind && candidate->kind->description)
        verdict.default_kind = described_default(candidate, candidate->kind->description);
    if (!verdict.default_kind && verdict.is_sure)
        verdict.default_kind = verdict.targets.items[0]->kind;
    return verdict;
}

struct mp_judgement mp_candidate_judge(const struct mp_candidate *candidate) {
    struct mp_judgement verdict = candidate->kind ? by_kind(candidate) : weigh(candidate);
    bool has_default = candidate->kind && mp_node_get(candidate->kind->first_schema, "default");
    if (!candidate->kind || (!candidate->kind_optional && !has_default))
        verdict.default_kind = NULL;
    if (!verdict.evidence && candidate->is_object &&
        (candidate->form == MP_FIELD_STATED || (candidate->form == MP_FIELD_SHAPED && candidate->kind)))
        verdict.evidence = "shape";
    return verdict;
}
