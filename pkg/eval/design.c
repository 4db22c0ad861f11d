// SPDX-License-Identifier: Apache-2.0
/* Keeps the components of the design that is being evaluated, and reads their values. */
#include "base/limits.h"
#include "base/text.h"
#include "base/uuid.h"
#include "doc/doc.h"
#include "eval/state.h"
#include "jsonschema/schema.h"

#include <string.h>

void mp_eval_conflict(struct mp_evaluation *ev, const struct mp_relationship *relationship, const char *problem,
                      const char *help) {
    if (ev->failed || !ev->traits->fails_on_ambiguity)
        return;
    ev->failed = true;
    mp_error_format(ev->err, MP_ERR_INVALID, "%s%sthe %s engine fails on the whole design (HTTP 500), because %s",
                    relationship->origin, *relationship->origin ? ": " : "", ev->traits->name, problem);
    mp_error_format_help(ev->err, "%s", help);
}

bool mp_eval_has_room(struct mp_evaluation *ev, size_t count) {
    if (!ev->failed && (count > MP_EVAL_MAX_PAIRS || ev->arena.total > MP_LIMIT_MODEL_BYTES)) {
        ev->failed = true;
        mp_error_format(ev->err, MP_ERR_INVALID, "the result is past the limit of %d relationships or 1 GiB",
                        MP_EVAL_MAX_PAIRS);
        mp_error_format_help(ev->err, "two missing values are equal, so look for a path that no component has; "
                                      "or split the design");
    }
    return !ev->failed;
}

const char *mp_eval_fresh_id(struct mp_evaluation *ev) {
    for (;;) {
        const char *seed = mp_arena_printf(&ev->arena, "%.36s %zu", mp_node_string(ev->design, "id"), ev->serial++);
        struct mp_uuid id = mp_uuid_of(seed, strlen(seed));
        if (!mp_map_get(&ev->components_by_id, id.text) && !mp_map_get(&ev->instances_by_id, id.text))
            return mp_arena_strdup(&ev->arena, id.text);
    }
}

bool mp_eval_first_time(struct mp_arena *arena, struct mp_map *set, const char *key) {
    if (mp_map_get(set, key))
        return false;
    mp_map_put(arena, set, key, key);
    return true;
}

static struct mp_eval_registered_component look_up(struct mp_evaluation *ev, const struct mp_node *node,
                                                   const char *model) {
    const char *kind = mp_node_string(node, "component.kind"), *version = mp_node_string(node, "component.version");
    const char *key = mp_arena_printf(&ev->arena, "%s\n%s\n%s", kind, model, version);
    struct mp_eval_registered_component *found = mp_map_get(&ev->registered, key);
    if (found)
        return *found;
    found = mp_arena_alloc(&ev->arena, 1, sizeof *found);
    if (ev->scope->find_component)
        *found = ev->scope->find_component(ev->scope->context, kind, model, version);
    if (!found->model)
        found->model = mp_node_get(found->root, "model");
    mp_map_put(&ev->arena, &ev->registered, key, found);
    return *found;
}

static struct mp_design_component_class *class_of(struct mp_evaluation *ev, const struct mp_node *node) {
    const struct mp_node *model = mp_node_get(node, "model");
    if (ev->traits->reads_model_reference && *mp_node_string(node, "modelReference.name"))
        model = mp_node_get(node, "modelReference");
    struct mp_design_component_class described = {
        .kind = mp_node_string(node, "component.kind"),
        .model = mp_node_is_null(model) && !ev->traits->absent_matches_all ? NULL : mp_node_string(model, "name"),
        .registrant = mp_node_string(model, "registrant.kind"),
    };
    const char *key = mp_arena_printf(&ev->arena, "%s\n%s\n%s", described.kind,
                                      described.model ? described.model : "\n", described.registrant);
    struct mp_design_component_class *class = mp_map_get(&ev->classes_by_name, key);
    if (!class) {
        class = mp_arena_alloc(&ev->arena, 1, sizeof *class);
        *class = described;
        mp_map_put(&ev->arena, &ev->classes_by_name, key, class);
        MP_PUSH(&ev->arena, &ev->classes, class);
    }
    return class;
}

static struct mp_design_component *component_of(struct mp_evaluation *ev, struct mp_node *node) {
    struct mp_design_component *component = mp_arena_alloc(&ev->arena, 1, sizeof *component);
    *component =
        (struct mp_design_component){.node = node, .id = mp_node_string(node, "id"), .class = class_of(ev, node)};
    return component;
}

static void keep_component(struct mp_evaluation *ev, struct mp_design_component *component) {
    MP_PUSH(&ev->arena, &ev->components, component);
    mp_map_put(&ev->arena, &ev->components_by_id, component->id, component);
}

void mp_eval_load_components(struct mp_evaluation *ev) {
    MP_FOR_EACH (given, mp_node_get(ev->design, "components")) {
        if (given->type != MP_OBJECT)
            continue;
        struct mp_node *node = mp_node_borrow(&ev->arena, given);
        struct mp_eval_registered_component found = look_up(ev, node, mp_node_string(node, "modelReference.name"));
        if (found.model)
            mp_node_set(&ev->arena, node, "model", mp_model_reference(&ev->arena, found.model));
        struct mp_design_component *component = component_of(ev, node);
        if (!component->class->model)
            ev->result->without_model++;
        keep_component(ev, component);
    }
}

void mp_eval_index(struct mp_evaluation *ev) {
    for (size_t i = 0; i < ev->classes.count; i++)
        ev->classes.items[i]->members = (struct mp_design_components){0};
    size_t kept = 0;
    for (size_t i = 0; i < ev->components.count; i++) {
        struct mp_design_component *component = ev->components.items[i];
        if (!component->removed) {
            ev->components.items[kept++] = component;
            MP_PUSH(&ev->arena, &component->class->members, component);
        }
    }
    ev->components.count = kept;
    kept = 0;
    for (size_t i = 0; i < ev->instances.count; i++) {
        if (!ev->instances.items[i]->removed)
            ev->instances.items[kept++] = ev->instances.items[i];
    }
    ev->instances.count = kept;
}

struct mp_design_component *mp_eval_find_component(const struct mp_evaluation *ev, const char *id) {
    struct mp_design_component *component = *id ? mp_map_get(&ev->components_by_id, id) : NULL;
    return component && !component->removed ? component : NULL;
}

struct mp_design_component *mp_eval_new_component(struct mp_evaluation *ev, const char *id,
                                                  const struct mp_item *item) {
    struct mp_arena *arena = &ev->arena;
    struct mp_node *node = mp_node_new(arena, MP_OBJECT);
    mp_node_set_string(arena, node, "id", id);
    mp_node_set_string(arena, node, "displayName", "");
    mp_node_set_string(arena, mp_node_ensure(arena, node, "component", MP_OBJECT), "kind",
                       item->kind ? item->kind : "");
    if (item->model)
        mp_node_set(arena, node, "model", mp_model_reference(arena, mp_node_get_nocase(item->node, "model")));
    mp_node_ensure(arena, node, "configuration", MP_OBJECT);
    return component_of(ev, node);
}

void mp_eval_add_component(struct mp_evaluation *ev, struct mp_design_component *component) {
    mp_eval_report_component(ev, component);
    if (mp_eval_find_component(ev, component->id))
        return;
    component->is_new = true;
    keep_component(ev, component);
}

static void complete_from(struct mp_arena *arena, struct mp_node *node, struct mp_eval_registered_component found) {
    static const char *const taken[] = {"schemaVersion", "version", "description", "format",
                                        "status",        "styles",  "metadata",    "component"};
    bool is_annotation = mp_node_is_true(mp_node_find(node, "metadata.isAnnotation"));
    for (size_t i = 0; i < MP_COUNT(taken); i++) {
        const struct mp_node *value = mp_node_get(found.root, taken[i]);
        if (value)
            mp_node_set(arena, node, taken[i], mp_node_borrow(arena, value));
    }
    mp_node_set_bool(arena, mp_node_ensure(arena, node, "metadata", MP_OBJECT), "isAnnotation", is_annotation);
    if (found.model)
        mp_node_set(arena, node, "model", mp_model_reference(arena, found.model));
}

void mp_eval_complete_components(struct mp_evaluation *ev) {
    for (size_t i = 0; i < ev->components.count; i++) {
        struct mp_design_component *component = ev->components.items[i];
        if (!component->is_new)
            continue;
        struct mp_eval_registered_component found =
            look_up(ev, component->node, mp_node_string(component->node, "model.name"));
        if (found.root)
            complete_from(&ev->arena, component->node, found);
        component->class = class_of(ev, component->node);
        component->is_new = false;
        if (!*mp_node_string(component->node, "displayName"))
            mp_node_set_string(&ev->arena, component->node, "displayName",
                               mp_arena_printf(&ev->arena, "%s-%.4s", component->class->kind, component->id));
    }
}

static const struct mp_node *schema_of(struct mp_evaluation *ev, const struct mp_design_component *component) {
    const struct mp_node *root =
        look_up(ev, component->node, component->class->model ? component->class->model : "").root;
    const char *text = mp_node_string(root ? root : component->node, "component.schema");
    void **slot = mp_map_slot_ptr(&ev->arena, &ev->schemas, text);
    if (!*slot) {
        struct mp_node *schema = mp_json_parse(&ev->arena, text, strlen(text), NULL);
        *slot = schema ? schema : mp_node_new(&ev->arena, MP_NULL);
    }
    return *slot;
}

/* The engine follows nothing but `properties`, so the resolver would find defaults that a server never writes. */
const struct mp_node *mp_eval_default(struct mp_evaluation *ev, const struct mp_design_component *component,
                                      const struct mp_strings *path) {
    const struct mp_node *schema = mp_value_in_configuration(path) ? schema_of(ev, component) : NULL;
    for (size_t i = 1; schema && i < path->count; i++)
        schema = mp_node_get(mp_node_get(schema, "properties"), path->items[i]);
    return mp_node_get(schema, "default");
}

const struct mp_node *mp_eval_read(struct mp_evaluation *ev, const struct mp_design_component *component,
                                   const struct mp_strings *path, enum mp_read_mode mode) {
    if (!path->count || !mp_value_is_field(path->items[0]))
        return NULL;
    struct mp_strings concrete = *path;
    if (mode != MP_READ_LITERAL && mp_field_path_wildcards(path))
        concrete = mp_value_resolve(&ev->scratch, &ev->index, component->node, path, mode == MP_READ_FIRST_STAGE);
    if (!component->owner || mode == MP_READ_FIRST_STAGE || !mp_value_in_configuration(path))
        return mp_value_walk(&ev->index, component->node, &concrete, 0);
    if (!ev->traits->reads_through_aliases)
        return NULL;
    return mp_value_walk(&ev->index, mp_value_walk(&ev->index, component->owner->node, &component->owner_path, 0),
                         &concrete, 1);
}

void mp_eval_check_wildcards(struct mp_evaluation *ev, const struct mp_relationship *relationship,
                             const struct mp_strings *paths, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (mp_field_path_wildcards(&paths[i]) > 1)
            mp_eval_conflict(ev, relationship,
                             mp_arena_printf(&ev->scratch, "the path %s has `_` more than once",
                                             mp_field_path_format(&ev->scratch, &paths[i])),
                             "write an index such as 0 for all but the first `_`");
    }
}
