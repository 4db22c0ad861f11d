// SPDX-License-Identifier: Apache-2.0
/* Finds the fields of manifests that name another object, and that no relationship linked. */
#include "design/unlinked.h"

#include "base/text.h"
#include "crd/names.h"
#include "design/reasons.h"
#include "eval/value.h"
#include "jsonschema/schema.h"
#include "meshery/client.h"

#include <string.h>

struct search {
    struct mp_arena arena;
    struct mp_findings *findings;
    const struct mp_made_design *conversion;
    const struct mp_eval_models *models;
    const struct mp_node *evaluated;
    struct mp_value_index values;
    struct mp_map aliases;    /* their records, by component id */
    struct mp_map settled;    /* the manifests' nodes that are linked, or were looked at */
    struct mp_map objects;    /* lists, by kind, namespace and name */
    struct mp_map references; /* by the address of a component definition */
    struct mp_referents referents;
    struct mp_reader_index readers;
    size_t absent;
};

static const struct mp_node *node_at(struct search *search, const struct mp_design_object *object,
                                     const struct mp_strings *path) {
    return mp_value_in_configuration(path) ? mp_value_walk(&search->values, object->document->root, path, 1) : NULL;
}

static void settle(struct search *search, const struct mp_node *node) {
    if (node)
        *mp_map_slot_ptr(&search->arena, &search->settled, node) = search;
}

/* A path on an alias stands for one in the object that owns it. */
static void settle_path(struct search *search, const char *id, const struct mp_strings *given) {
    struct mp_arena *arena = &search->arena;
    const struct mp_node *alias = mp_map_get(&search->aliases, id);
    struct mp_strings path = *given;
    if (alias) {
        id = mp_node_text(mp_reply_get(alias, "resolved_parent_id"), "");
        path = mp_field_path_segments(arena, mp_reply_get(alias, "resolved_ref_field_path"));
        for (size_t i = 1; i < given->count; i++)
            MP_PUSH(arena, &path, given->items[i]);
    }
    const struct mp_design_object *object = mp_map_get(&search->conversion->by_id, id);
    if (!object)
        return;
    path = mp_value_resolve(arena, &search->values, object->component, &path, false);
    settle(search, node_at(search, object, &path));
}

static void settle_refs(struct search *search, const char *id, const struct mp_refs *refs) {
    for (size_t i = 0; i < refs->sources.count; i++)
        settle_path(search, id, &refs->sources.items[i]);
    for (size_t i = 0; i < refs->sinks.count; i++)
        settle_path(search, id, &refs->sinks.items[i]);
}

static void settle_linked(struct search *search) {
    MP_FOR_EACH (record, mp_node_find(search->evaluated, "metadata.resolvedAliases")) {
        if (record->key)
            mp_map_put(&search->arena, &search->aliases, record->key, record);
    }
    MP_FOR_EACH (instance, mp_node_get(search->evaluated, "relationships")) {
        const struct mp_relationship *relationship = mp_relationship_read(&search->arena, instance);
        if (relationship->policy == MP_POLICY_ALIAS || mp_text_equal(mp_node_string(instance, "status"), "deleted"))
            continue;
        const struct mp_item *ends[] = {mp_relationship_from(relationship), mp_relationship_to(relationship)};
        for (size_t i = 0; i < MP_COUNT(ends); i++) {
            settle_refs(search, ends[i]->id, &ends[i]->patch);
            settle_refs(search, ends[i]->match_from.id, &ends[i]->match_from.refs);
            settle_refs(search, ends[i]->match_to.id, &ends[i]->match_to.refs);
        }
    }
}

static const char *key_of(struct search *search, const char *kind, const char *namespace, const char *name) {
    return mp_arena_printf(&search->arena, "%s\n%s\n%s", kind, namespace, name);
}

static void index_objects(struct search *search) {
    for (size_t i = 0; i < search->conversion->objects.count; i++) {
        const struct mp_design_object *object = search->conversion->objects.items[i];
        if (object->first != object)
            continue;
        const char *key = key_of(search, object->kind, object->namespace, object->name);
        struct mp_design_objects *list = mp_map_ensure(&search->arena, &search->objects, key, sizeof *list);
        MP_PUSH(&search->arena, list, object);
    }
}

/* What a reference has beside its name: `namespace` for `name`, and `secretNamespace` for `secretName`. */
static const char *beside(struct search *search, const struct mp_node *name, const char *word) {
    if (!name->key)
        return "";
    const char *key = word;
    if (mp_text_ends_with(name->key, "Name"))
        key = mp_arena_printf(&search->arena, "%.*s%s", (int)(strlen(name->key) - strlen("Name")), name->key, word);
    else if (!mp_text_equal(name->key, "name"))
        return "";
    return mp_node_text(mp_node_get_nocase(name->parent, key), "");
}

static const char *group_beside(struct search *search, const struct mp_node *name) {
    const char *group = beside(search, name, "group");
    if (!*group)
        group = beside(search, name, "apiGroup");
    if (!*group)
        group = mp_crd_group_of(&search->arena, beside(search, name, "apiVersion"));
    return mp_text_equal(group, "core") ? "" : group;
}

/* The object of this kind that the field names, or NULL. `model` may be NULL. */
static const struct mp_design_object *find_named(struct search *search, const struct mp_unlinked *field,
                                                 const char *kind, const char *model) {
    const char *named = beside(search, field->node, "namespace"), *group = group_beside(search, field->node);
    const char *own = *field->object->namespace ? field->object->namespace : "default";
    const char *const namespaces[] = {*named ? named : own, ""};
    for (size_t i = 0; i < MP_COUNT(namespaces); i++) {
        const struct mp_design_objects *list =
            mp_map_get(&search->objects, key_of(search, kind, namespaces[i], field->node->text));
        for (size_t k = 0; list && k < list->count; k++) {
            const struct mp_design_object *object = list->items[k];
            bool is_of_model = !model || mp_text_equal(model, mp_node_string(object->definition.model, "name"));
            if (*group ? mp_text_equal(group, object->group) : is_of_model)
                return object;
        }
    }
    return NULL;
}

/* Among the kinds that the schema gives, and those that definitions expect. `kind` is "" for any of them. */
static const struct mp_design_object *find_target(struct search *search, const struct mp_unlinked *field,
                                                  const char *kind) {
    const struct mp_referent_list *targets = &field->reference->targets;
    const struct mp_design_object *found = NULL;
    bool is_listed = false;
    for (size_t i = 0; !found && i < targets->count; i++) {
        if (*kind && !mp_text_equal(kind, targets->items[i]->kind))
            continue;
        is_listed = true;
        found = find_named(search, field, targets->items[i]->kind, targets->items[i]->model);
    }
    if (*kind)
        return is_listed ? found : find_named(search, field, kind, NULL);
    for (size_t i = 0; !found && i < field->readers.count; i++) {
        if (field->readers.items[i]->target_kind)
            found = find_named(search, field, field->readers.items[i]->target_kind, NULL);
    }
    return found;
}

/* The object that a definition would have linked, were it not for the kind that the field states. */
static const struct mp_design_object *find_guarded(struct search *search, const struct mp_unlinked *field,
                                                   const char *kind) {
    const struct mp_design_object *found = NULL;
    for (size_t i = 0; !found && !mp_map_get(&search->conversion->left_out, kind) && i < field->readers.count; i++) {
        const struct mp_field_reader *reader = field->readers.items[i];
        if (reader->guard && reader->target_kind)
            found = find_named(search, field, reader->target_kind, NULL);
    }
    return found;
}

static void check_value(struct search *search, const struct mp_design_object *object,
                        const struct mp_field_reference *reference, const struct mp_reference_value *value) {
    struct mp_unlinked field = {object, NULL, reference, value->path, node_at(search, object, &value->path)};
    /* A relationship may compare the whole of a reference. */
    if (!field.node || mp_map_get_ptr(&search->settled, field.node) ||
        mp_map_get_ptr(&search->settled, field.node->parent))
        return;
    settle(search, field.node);
    field.readers = mp_readers_of(&search->arena, &search->readers, object->kind, &field.path);
    const char *stated = value->kind ? value->kind : beside(search, field.node, "kind");
    field.target = find_target(search, &field, !*stated && reference->default_kind ? reference->default_kind : stated);
    if (!field.target && *stated)
        field.target = find_guarded(search, &field, stated);
    if (!field.target)
        search->absent++;
    else if (field.target != object->first)
        mp_unlinked_report(search->findings, &search->arena, search->models, &field);
}

static void check_references(struct search *search, const struct mp_design_object *object,
                             struct mp_references references) {
    for (size_t i = 0; i < references.count; i++) {
        if (!references.items[i].is_sure)
            continue;
        struct mp_reference_values values =
            mp_reference_values(&search->arena, &references.items[i], object->document->root);
        for (size_t k = 0; k < values.count; k++)
            check_value(search, object, &references.items[i], &values.items[k]);
    }
}

static struct mp_references references_in_schema(struct search *search, const struct mp_node *definition) {
    struct mp_references *references = mp_map_get_ptr(&search->references, definition);
    if (!references) {
        references = mp_arena_alloc(&search->arena, 1, sizeof *references);
        *references = mp_references_find(&search->arena, &search->referents, definition);
        *mp_map_slot_ptr(&search->arena, &search->references, definition) = references;
    }
    return *references;
}

size_t mp_design_report_unlinked(struct mp_findings *findings, const struct mp_made_design *conversion,
                                 const struct mp_eval_models *models, const struct mp_node *evaluated) {
    struct search search = {.findings = findings, .conversion = conversion, .models = models, .evaluated = evaluated};
    search.referents = mp_referents_new(&search.arena);
    for (size_t i = 0; i < models->packages.count; i++)
        mp_referents_add(&search.referents, models->packages.items[i]);
    search.readers = mp_reader_index_of(&search.arena, models);
    index_objects(&search);
    settle_linked(&search);
    for (size_t i = 0; i < conversion->objects.count; i++) {
        const struct mp_design_object *object = conversion->objects.items[i];
        if (object->definition.root)
            check_references(&search, object, references_in_schema(&search, object->definition.root));
        check_references(&search, object, mp_references_in_use(&search.readers, object->kind));
    }
    mp_value_index_free(&search.values);
    mp_arena_free(&search.arena);
    return search.absent;
}
