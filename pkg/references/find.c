// SPDX-License-Identifier: Apache-2.0
/* Walks a component's schema, and puts each field that may be a reference to the judge. */
#include "base/text.h"
#include "model/views.h"
#include "references/candidate.h"

#include <string.h>

struct search {
    struct mp_arena *arena;
    struct mp_arena scratch;
    struct mp_schema *schema;
    struct mp_candidate blank; /* what all candidates share */
    struct mp_references found;
    bool is_managed;           /* the component stands for a resource outside the cluster */
    MP_VEC(size_t) bare_names; /* the positions in `found` of the references that may then be names from outside */
};

static struct mp_schema_node *member(const struct search *search, const struct mp_schema_node *object,
                                     const char *name) {
    struct mp_schema_step *step = mp_map_get(&object->fields_by_name, name);
    return step ? mp_schema_follow(search->schema, step) : NULL;
}

static struct mp_schema_node *string_member(const struct search *search, const struct mp_schema_node *object,
                                            const char *name) {
    struct mp_schema_node *found = member(search, object, name);
    return found && found->types == MP_TYPE_STRING ? found : NULL;
}

static const char *description_of(const struct mp_schema_node *position) {
    return position && position->description ? position->description : "";
}

/* An element goes by its array's name. */
static const struct mp_schema_field *named(const struct mp_schema_field *field) {
    while (!field->name)
        field = field->parent;
    return field;
}

static size_t count_members(const struct mp_schema_node *object, const char *const *names) {
    size_t count = 0;
    for (; *names; names++)
        count += mp_map_get(&object->fields_by_name, *names) != NULL;
    return count;
}

static bool is_volume(const struct mp_schema_node *object) {
    for (const char *const *name = mp_conventions.volume_members; *name; name++)
        if (!mp_map_get(&object->fields_by_name, *name))
            return false;
    return true;
}

static bool is_rare(const struct mp_schema_field *field) {
    for (; field->parent; field = field->parent) {
        if (!field->name)
            continue;
        if (mp_text_in(field->name, mp_conventions.rare_containers) ||
            (is_volume(field->parent->position) && !mp_text_in(field->name, mp_conventions.common_volumes)))
            return true;
    }
    return false;
}

static bool is_required(const struct mp_schema_node *object, const char *name) {
    MP_FOR_EACH (required, mp_node_get(object->first_schema, "required"))
        if (!strcmp(required->text, name))
            return true;
    return false;
}

/* The sibling that starts with the stem and is no reference itself, as subnetID is beside subnetRef. */
static const char *describe_outside_field(const struct search *search, const struct mp_candidate *candidate) {
    const char *stem = mp_words_key(candidate->arena, &candidate->stem, 0, candidate->stem.count);
    for (size_t i = 0; *stem && i < candidate->parent->fields.count; i++) {
        struct mp_schema_step *step = candidate->parent->fields.items[i];
        if (strncasecmp(step->name, stem, strlen(stem)) != 0 || !strcmp(step->name, candidate->name))
            continue;
        struct mp_strings rest = mp_words_of_name(candidate->arena, step->name + strlen(stem));
        if (!rest.count || (rest.count == 1 && mp_text_in(rest.items[0], mp_conventions.filler_endings)))
            return description_of(mp_schema_follow(search->schema, step));
    }
    return "";
}

/* Fills in what an object says. Gives the member that wraps its name, "" if there is none, or NULL if it has no name.
 */
static const char *read_object(const struct search *search, struct mp_candidate *candidate,
                               const struct mp_schema_node *object) {
    const char *wrapper = "";
    if (object->fields.count == 1 && mp_text_in(object->fields.items[0]->name, mp_conventions.wrappers) &&
        candidate->form == MP_FIELD_STATED) {
        wrapper = object->fields.items[0]->name;
        object = member(search, object, wrapper);
        candidate->description = ""; /* it describes the wrapper, alike for every kind */
    }
    const struct mp_schema_node *name = object ? string_member(search, object, "name") : NULL;
    if (!name || mp_node_get(name->first_schema, "enum"))
        return NULL;
    candidate->is_object = true;
    /* In subnet.reference, the field above says what is referred to. */
    if (!candidate->stem.count && strcmp(candidate->parent_name, "spec") != 0 &&
        mp_text_in(candidate->name, mp_conventions.reference_endings)) {
        candidate->stem = mp_words_of_name(candidate->arena, candidate->parent_name);
        candidate->form = MP_FIELD_STATED;
    }
    candidate->name_description = description_of(name);
    candidate->has_key = string_member(search, object, "key") != NULL;
    candidate->key_description = description_of(member(search, object, "key"));
    candidate->kind = string_member(search, object, "kind");
    candidate->kind_optional = !is_required(object, "kind");
    bool is_shaped = count_members(object, mp_conventions.members) == object->fields.count;
    candidate->has_port = count_members(object, mp_conventions.ports) > 0;
    if (mp_find_phrase(candidate->name_description, mp_conventions.referent_phrases) ||
        (is_shaped && member(search, object, "namespace")))
        candidate->form = MP_FIELD_STATED;
    else if (candidate->form != MP_FIELD_STATED)
        candidate->form = is_shaped ? MP_FIELD_SHAPED : MP_FIELD_NAMED;
    candidate->is_managed =
        *wrapper || (candidate->form >= MP_FIELD_SHAPED && count_members(object, mp_conventions.managed_members));
    if (candidate->is_managed)
        candidate->outside_description = member(search, object, "external")
                                             ? description_of(member(search, object, "external"))
                                             : describe_outside_field(search, candidate);
    return wrapper;
}

/* A string with a reference beside it, as roleName has roleRef, holds the outside name of the same thing. */
static bool has_reference_beside(const struct mp_candidate *candidate) {
    const char *stem = mp_words_key(candidate->arena, &candidate->stem, 0, candidate->stem.count);
    for (size_t i = 0; i < candidate->parent->fields.count; i++) {
        const char *other = candidate->parent->fields.items[i]->name;
        size_t shared = mp_text_starts_with(other, candidate->name) ? strlen(candidate->name) : strlen(stem);
        if (strcmp(other, candidate->name) != 0 && !strncasecmp(other, stem, strlen(stem)) &&
            mp_text_in(mp_text_lower(candidate->arena, other + shared), mp_conventions.reference_endings))
            return true;
    }
    return false;
}

static bool is_free_text(const struct mp_schema_field *field) {
    const struct mp_schema_node *position = field->position;
    const struct mp_schema_field *owner = named(field);
    if (position->types != MP_TYPE_STRING || !owner->parent || mp_node_get(position->first_schema, "enum"))
        return false;
    bool is_member =
        mp_map_get(&owner->parent->position->fields_by_name, "name") && mp_text_in(owner->name, mp_conventions.members);
    return !is_member && !mp_text_ends_with_nocase(owner->name, "namespace");
}

static struct mp_candidate candidate_at(const struct search *search, const struct mp_schema_field *field) {
    struct mp_candidate candidate = search->blank;
    const struct mp_schema_field *owner = named(field);
    candidate.name = owner->name;
    candidate.is_list = owner != field;
    candidate.parent = owner->parent->position;
    candidate.has_port = count_members(candidate.parent, mp_conventions.ports) > 0 &&
                         !mp_text_in(named(owner->parent)->name, mp_conventions.probes);
    candidate.parent_name = named(owner->parent)->name;
    candidate.description = description_of(owner->position->description ? owner->position : field->position);
    candidate.stem = mp_words_of_name(candidate.arena, candidate.name);
    const char *ending = candidate.stem.count ? candidate.stem.items[candidate.stem.count - 1] : "";
    if (mp_text_in(ending, mp_conventions.reference_endings))
        candidate.form = MP_FIELD_STATED;
    else if (mp_text_in(ending, mp_conventions.name_endings))
        candidate.form = MP_FIELD_NAME;
    if (candidate.form != MP_FIELD_TEXT)
        candidate.stem.count--;
    if (candidate.form == MP_FIELD_STATED && !candidate.stem.count)
        candidate.form = MP_FIELD_TEXT; /* a bare `ref` is as often a revision */
    return candidate;
}

static struct mp_strings path_to(struct mp_arena *arena, const struct mp_schema_field *field, const char *wrapper,
                                 const char *last) {
    struct mp_strings path = mp_schema_field_path(arena, field, "_");
    for (size_t i = 0; i < path.count; i++)
        path.items[i] = mp_arena_strdup(arena, path.items[i]);
    if (wrapper && *wrapper)
        MP_PUSH(arena, &path, mp_arena_strdup(arena, wrapper));
    if (wrapper)
        MP_PUSH(arena, &path, last);
    return path;
}

static void keep(struct search *search, const struct mp_schema_field *field, const struct mp_candidate *candidate,
                 const char *wrapper) {
    struct mp_arena *arena = search->arena;
    struct mp_judgement verdict = mp_candidate_judge(candidate);
    if (!verdict.evidence)
        return;
    struct mp_field_reference reference = {.path = path_to(arena, field, wrapper, "name"),
                                           .evidence = verdict.evidence,
                                           .is_sure = verdict.is_sure,
                                           .is_rare = is_rare(field)};
    if (candidate->kind)
        reference.kind_path = path_to(arena, field, wrapper, "kind");
    if (verdict.default_kind)
        reference.default_kind = mp_arena_strdup(arena, verdict.default_kind);
    for (size_t i = 0; i < verdict.targets.count; i++)
        MP_PUSH(arena, &reference.targets, verdict.targets.items[i]);
    const struct mp_referent *target = verdict.targets.count ? verdict.targets.items[0] : NULL;
    bool is_plain = (candidate->form == MP_FIELD_STATED || candidate->is_managed) && target && !target->is_built_in;
    if (!wrapper || !(is_plain || candidate->kind || (target && mp_referent_has_keys(target))))
        MP_PUSH(&search->scratch, &search->bare_names, search->found.count);
    MP_PUSH(arena, &search->found, reference);
}

static bool visit(void *context, const struct mp_schema_field *field) {
    struct search *search = context;
    /* A key that reads as an index cannot be told from one in a path. */
    if (field->name && (mp_text_in(field->name, mp_conventions.skipped) || mp_field_path_is_index(field->name)))
        return false;
    bool is_text = is_free_text(field);
    if (!named(field)->parent || (!is_text && !field->position->fields.count))
        return true;
    struct mp_candidate candidate = candidate_at(search, field);
    search->is_managed |=
        !strcmp(candidate.parent_name, "spec") && mp_text_in(candidate.name, mp_conventions.managed_fields);
    if (is_text) {
        if (!has_reference_beside(&candidate))
            keep(search, field, &candidate, NULL);
        return false;
    }
    const char *wrapper = strcmp(candidate.name, "spec") ? read_object(search, &candidate, field->position) : NULL;
    search->is_managed |= candidate.is_managed;
    if (wrapper)
        keep(search, field, &candidate, wrapper);
    return !wrapper || !*wrapper;
}

struct mp_references mp_references_in_schema(struct mp_arena *arena, const struct mp_referents *referents,
                                             const char *kind, const char *api_version, const char *schema) {
    struct search search = {arena};
    search.schema = mp_schema_parse(&search.scratch, schema, strlen(schema));
    search.blank = (struct mp_candidate){
        .arena = &search.scratch,
        .referents = referents,
        .holder = kind,
        .group = mp_arena_strndup(&search.scratch, api_version, strcspn(api_version, "/")),
        .name_description = "",
        .key_description = "",
        .outside_description = "",
    };
    if (search.schema)
        search.found.cut_short = !mp_schema_visit(search.schema, visit, &search);
    /* Such a resource names its neighbours by the names that they have outside. */
    for (size_t i = 0; search.is_managed && i < search.bare_names.count; i++)
        search.found.items[search.bare_names.items[i]].is_sure = false;
    mp_arena_free(&search.scratch);
    return search.found;
}

struct mp_references mp_references_find(struct mp_arena *arena, const struct mp_referents *referents,
                                        const struct mp_node *component) {
    struct mp_component_view view = mp_component_view(component);
    return mp_references_in_schema(arena, referents, view.kind, view.api_version, mp_node_text(view.schema, ""));
}
