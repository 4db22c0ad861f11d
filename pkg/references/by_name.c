// SPDX-License-Identifier: Apache-2.0
/* Finds the kind that a field's name points to. */
#include "base/text.h"
#include "references/candidate.h"

#include <string.h>

enum {
    MAX_GUESSES = 3, /* kinds that end in a field's name; more say nothing */
    MIN_ALIKE = 3,   /* kinds that end as the holder does, which show that each is named after its subject */
};

const struct mp_built_in_convention *mp_built_in_convention(const struct mp_referent *referent) {
    for (const struct mp_built_in_convention *built_in = mp_conventions.built_ins; built_in->kind; built_in++)
        if (referent->is_built_in && !strcmp(built_in->kind, referent->kind))
            return built_in;
    return NULL;
}

bool mp_referent_has_keys(const struct mp_referent *referent) {
    return referent->is_built_in && (!strcmp(referent->kind, "Secret") || !strcmp(referent->kind, "ConfigMap"));
}

static int preference(const struct mp_candidate *candidate, const struct mp_referent *referent) {
    if (!referent->is_built_in)
        return strcmp(referent->group, candidate->group) ? 2 : 3;
    const struct mp_built_in_convention *built_in = mp_built_in_convention(referent);
    if (!built_in || candidate->is_managed)
        return 0;
    return built_in->is_distinct ? 4 : 1;
}

const struct mp_referent *mp_candidate_choose(const struct mp_candidate *candidate, struct mp_referent_list kinds) {
    const struct mp_referent *best = NULL;
    for (size_t i = 0; i < kinds.count; i++)
        if (preference(candidate, kinds.items[i]) > (best ? preference(candidate, best) : 0))
            best = kinds.items[i];
    return best;
}

void mp_referent_list_add(struct mp_arena *arena, struct mp_referent_list *list, const struct mp_referent *referent) {
    for (size_t i = 0; referent && i < list->count; i++)
        if (!strcmp(list->items[i]->kind, referent->kind))
            return;
    if (referent)
        MP_PUSH(arena, list, referent);
}

struct mp_judgement mp_judgement_of(const struct mp_candidate *candidate, const struct mp_referent *target,
                                    const char *evidence, bool is_sure) {
    struct mp_judgement verdict = {.evidence = evidence, .is_sure = is_sure && target};
    mp_referent_list_add(candidate->arena, &verdict.targets, target);
    return verdict;
}

static bool says(const struct mp_candidate *candidate, const char *const *phrases) {
    const char *names = mp_arena_printf(candidate->arena, "%s%s", candidate->parent_name, candidate->name);
    return mp_find_phrase(candidate->description, phrases) || mp_find_phrase(candidate->name_description, phrases) ||
           mp_find_phrase(names, phrases);
}

static bool is_foreign(const struct mp_candidate *candidate) {
    const char *const *phrases = mp_conventions.foreign_phrases;
    return mp_find_phrase(mp_first_sentence(candidate->arena, candidate->description), phrases) ||
           (candidate->form == MP_FIELD_NAMED && mp_find_phrase(candidate->parent_name, phrases));
}

static bool is_sure_of_built_in(const struct mp_candidate *candidate, const struct mp_built_in_convention *built_in) {
    if (candidate->form == MP_FIELD_STATED)
        return true;
    bool is_backend =
        !strcmp(built_in->kind, "Service") && candidate->stem.count == 1 && !candidate->is_list && candidate->has_port;
    bool is_confirmed = is_backend || says(candidate, built_in->confirmations);
    if (candidate->form == MP_FIELD_SHAPED)
        return built_in->is_distinct || is_confirmed;
    /* In a list of things with many members, `name` is as often each one's own. */
    bool is_plain = candidate->form == MP_FIELD_NAME || (candidate->form == MP_FIELD_NAMED && !candidate->is_list);
    return !is_foreign(candidate) && (is_confirmed || (built_in->is_distinct && is_plain));
}

/* `before` counts the words of the name that come before the kind, as `peer` does in peerNetworkRef. */
static bool is_sure_of_kind(const struct mp_candidate *candidate, const struct mp_referent *kind, size_t before) {
    const struct mp_built_in_convention *built_in = mp_built_in_convention(kind);
    if (built_in)
        return is_sure_of_built_in(candidate, built_in);
    bool is_one_word = mp_words_of_name(candidate->arena, kind->kind).count == 1 && candidate->stem.count - before == 1;
    bool is_near = !strcmp(kind->group, candidate->group), is_itself = !strcmp(kind->kind, candidate->holder);
    if (candidate->form == MP_FIELD_STATED)
        return !before || !is_one_word || is_near;
    if (is_itself || is_foreign(candidate) || (before && is_one_word))
        return false;
    if (candidate->form == MP_FIELD_SHAPED)
        return !is_one_word || !candidate->is_list;
    bool is_described = mp_find_phrase(candidate->description, mp_conventions.leads) != NULL;
    if (candidate->form == MP_FIELD_TEXT)
        return is_near && !before &&
               (is_one_word ? is_described && candidate->is_list
                            : is_described || (!*candidate->description && !candidate->is_list));
    return candidate->form == MP_FIELD_NAME &&
           (!is_one_word || (is_near && (is_described || !*candidate->description)));
}

/* The longest kind that the stem ends in. */
static struct mp_judgement by_last_words(const struct mp_candidate *candidate) {
    const struct mp_strings *stem = &candidate->stem;
    for (size_t before = 0; before < stem->count; before++) {
        const char *key = mp_words_key(candidate->arena, stem, before, stem->count - before);
        const struct mp_referent *kind =
            mp_candidate_choose(candidate, mp_referents_at(candidate->arena, &candidate->referents->by_name, key));
        if (kind)
            return mp_judgement_of(candidate, kind, "name", is_sure_of_kind(candidate, kind, before));
    }
    return (struct mp_judgement){0};
}

/* Whether the kind is a list's cluster-wide twin, or has a field of its own beside the candidate. */
static bool is_spoken_for(const struct mp_candidate *candidate, struct mp_referent_list kinds, const char *kind) {
    const char *prefix = mp_conventions.cluster_prefix;
    for (size_t i = 0; i < kinds.count && mp_text_starts_with(kind, prefix); i++)
        if (!strcmp(kinds.items[i]->kind, kind + strlen(prefix)))
            return true;
    for (size_t i = 0; i < candidate->parent->fields.count; i++)
        if (!strncasecmp(candidate->parent->fields.items[i]->name, kind, strlen(kind)))
            return true;
    return false;
}

/*
 * A description often opens with the field's name in the source code. Where that is longer, as StoreConfigRef is than
 * configRef, this gives the word before the field's own; else NULL.
 */
static const char *qualifier_of(const struct mp_candidate *candidate) {
    const char *text = candidate->description;
    size_t len = strcspn(text, " \n"), own = strlen(candidate->name);
    if (len <= own || strncasecmp(text + len - own, candidate->name, own) != 0)
        return NULL;
    struct mp_strings words = mp_words_of_name(candidate->arena, mp_arena_strndup(candidate->arena, text, len - own));
    return words.count ? words.items[words.count - 1] : NULL;
}

/* Of several kinds, the one that starts as the holder does: for a DiskBackup, poolRef is the DiskPool. */
static struct mp_referent_list of_same_family(const struct mp_candidate *candidate, struct mp_referent_list kinds,
                                              const char *key) {
    struct mp_strings words = mp_words_of_name(candidate->arena, candidate->holder);
    for (size_t count = words.count; count > 1; count--) {
        const char *start = mp_words_key(candidate->arena, &words, 0, count - 1);
        const char *name = mp_arena_printf(candidate->arena, "%s%s", start, key);
        for (size_t i = 0; i < kinds.count; i++)
            if (mp_text_equal_nocase(kinds.items[i]->kind, name) && !mp_text_equal_nocase(name, candidate->holder))
                return mp_judgement_of(candidate, kinds.items[i], NULL, false).targets;
    }
    return kinds;
}

/* Kinds that end in the whole stem, as ComputeNetwork does in networkRef. Those of the same API group come first. */
static struct mp_judgement by_short_name(const struct mp_candidate *candidate) {
    struct mp_arena *arena = candidate->arena;
    const char *key = mp_words_key(arena, &candidate->stem, 0, candidate->stem.count);
    if (mp_text_in(key, mp_conventions.object_nouns))
        return (struct mp_judgement){0};
    const char *qualifier = qualifier_of(candidate);
    if (qualifier) {
        key = mp_arena_printf(arena, "%s%s", qualifier, key);
        const struct mp_referent *whole =
            mp_candidate_choose(candidate, mp_referents_at(arena, &candidate->referents->by_name, key));
        if (whole)
            return mp_judgement_of(candidate, whole, "name and description", true);
    }
    struct mp_referent_list kinds = mp_referents_at(arena, &candidate->referents->by_ending, key), near = {0},
                            far = {0};
    for (size_t i = 0; i < kinds.count; i++)
        if (!is_spoken_for(candidate, kinds, kinds.items[i]->kind))
            mp_referent_list_add(arena, strcmp(kinds.items[i]->group, candidate->group) ? &far : &near, kinds.items[i]);
    near = of_same_family(candidate, near, key);
    struct mp_judgement verdict = {near.count ? near : far, "part of the name"};
    verdict.is_sure = near.count == 1 || (verdict.targets.count == 1 && candidate->stem.count > 1);
    return verdict.targets.count && verdict.targets.count <= MAX_GUESSES ? verdict : (struct mp_judgement){0};
}

/* A string goes by a short name only for one kind of its own group, and surely if it is said to be a reference or
 * is called a name in several words. */
static struct mp_judgement string_by_short_name(const struct mp_candidate *candidate) {
    bool is_said =
        mp_find_phrase(mp_first_sentence(candidate->arena, candidate->description), mp_conventions.plain_leads);
    if (!is_said && candidate->form != MP_FIELD_NAME)
        return (struct mp_judgement){0};
    struct mp_judgement verdict = by_short_name(candidate);
    const struct mp_referent *kind = verdict.targets.count == 1 ? verdict.targets.items[0] : NULL;
    if (!kind || strcmp(kind->group, candidate->group) != 0 || !strcmp(kind->kind, candidate->holder))
        return (struct mp_judgement){0};
    verdict.is_sure = (is_said || candidate->stem.count > 1) && !is_foreign(candidate);
    return verdict;
}

static struct mp_judgement by_stem(const struct mp_candidate *candidate) {
    struct mp_judgement whole = by_last_words(candidate);
    if (!whole.evidence && candidate->form <= MP_FIELD_NAME)
        return string_by_short_name(candidate);
    if (candidate->form != MP_FIELD_STATED || !candidate->stem.count)
        return whole;
    struct mp_judgement part = by_short_name(candidate);
    if (!whole.evidence)
        return part;
    const struct mp_referent *kind = whole.targets.items[0];
    bool is_near = kind->is_built_in || !strcmp(kind->group, candidate->group);
    bool part_is_near = part.is_sure && !strcmp(part.targets.items[0]->group, candidate->group);
    return part.is_sure && (!whole.is_sure || (part_is_near && !is_near)) ? part : whole;
}

struct mp_judgement mp_judgement_by_holder(const struct mp_candidate *candidate) {
    if (candidate->form != MP_FIELD_STATED || !candidate->is_object || candidate->is_managed ||
        strcmp(candidate->parent_name, "spec") != 0)
        return (struct mp_judgement){0};
    const struct mp_strings *stem = &candidate->stem;
    if (!stem->count || !mp_text_in(stem->items[stem->count - 1], mp_conventions.subjects))
        return (struct mp_judgement){0};
    struct mp_strings words = mp_words_of_name(candidate->arena, candidate->holder);
    for (size_t count = words.count; count > 1; count--) {
        const char *key = mp_words_key(candidate->arena, &words, 0, count - 1);
        const struct mp_referent *kind =
            mp_candidate_choose(candidate, mp_referents_at(candidate->arena, &candidate->referents->by_name, key));
        if (!kind || kind->is_built_in)
            continue;
        const char *role = mp_words_key(candidate->arena, &words, count - 1, words.count - count + 1);
        size_t alike = mp_referents_at(candidate->arena, &candidate->referents->by_ending, role).count;
        return mp_judgement_of(candidate, kind, "name of its kind", alike >= MIN_ALIKE && !candidate->kind);
    }
    return (struct mp_judgement){0};
}

struct mp_judgement mp_judgement_by_name(const struct mp_candidate *candidate) {
    struct mp_candidate shorter = *candidate;
    struct mp_judgement verdict = by_stem(&shorter);
    bool is_reference = candidate->form >= MP_FIELD_SHAPED;
    while (is_reference && shorter.stem.count > 1 &&
           mp_text_in(shorter.stem.items[shorter.stem.count - 1], mp_conventions.filler_endings)) {
        shorter.stem.count--;
        struct mp_judgement other = by_stem(&shorter);
        /* In secretKeyRef the key is the member, whatever kinds there are. */
        bool is_keyed = candidate->has_key && other.is_sure && other.targets.items[0]->is_built_in;
        if (!verdict.evidence || is_keyed)
            verdict = other;
    }
    return verdict;
}
