// SPDX-License-Identifier: Apache-2.0
/* Adds and removes instances, and reports each change as the actions and the trace of a response. */
#include "base/text.h"
#include "eval/state.h"

#include <string.h>

void mp_eval_start_report(struct mp_evaluation *ev) {
    static const char *const lists[] = {"componentsAdded",     "componentsRemoved",  "componentsUpdated",
                                        "policyActions",       "relationshipsAdded", "relationshipsRemoved",
                                        "relationshipsUpdated"};
    ev->actions = mp_node_new(&ev->arena, MP_ARRAY);
    ev->trace = mp_node_new(&ev->arena, MP_OBJECT);
    for (size_t i = 0; i < MP_COUNT(lists); i++)
        mp_node_ensure(&ev->arena, ev->trace, lists[i], MP_ARRAY);
}

/* The server keeps only the first action for each name and id. */
static bool is_unreported(struct mp_evaluation *ev, const char *name, const char *id) {
    return mp_eval_first_time(&ev->arena, &ev->reported, mp_arena_printf(&ev->arena, "%s %s", name, id));
}

static void add_trace(struct mp_evaluation *ev, const char *list, const char *id, const struct mp_node *node) {
    if (is_unreported(ev, list, id))
        mp_node_append(mp_node_get(ev->trace, list), mp_node_borrow(&ev->arena, node));
}

/* The value to fill in, or NULL when the action goes unreported. */
static struct mp_node *add_action(struct mp_evaluation *ev, const char *op, const char *id) {
    static const char *const ask_for_a_pass[] = {"add_component", "delete_component", "update_component_configuration",
                                                 NULL};
    if (ev->quiet)
        return NULL;
    ev->needs_pass = ev->needs_pass || mp_text_in(op, ask_for_a_pass);
    if (!is_unreported(ev, op, id))
        return NULL;
    struct mp_node *action = mp_node_append(ev->actions, mp_node_new(&ev->arena, MP_OBJECT));
    mp_node_set_string(&ev->arena, action, "op", op);
    struct mp_node *value = mp_node_ensure(&ev->arena, action, "value", MP_OBJECT);
    if (!mp_text_starts_with(op, "add_"))
        mp_node_set_string(&ev->arena, value, "id", id);
    return value;
}

static void report_whole(struct mp_evaluation *ev, const char *op, const char *key, const char *list,
                         const struct mp_node *node) {
    const char *id = mp_node_string(node, "id");
    struct mp_node *value = add_action(ev, op, id);
    if (value) {
        mp_node_set(&ev->arena, value, key, mp_node_borrow(&ev->arena, node));
        add_trace(ev, list, id, node);
    }
}

void mp_eval_keep_instance(struct mp_evaluation *ev, struct mp_node *node) {
    struct mp_instance *instance = mp_arena_alloc(&ev->arena, 1, sizeof *instance);
    *instance = (struct mp_instance){
        .node = node,
        .relationship = mp_relationship_read(&ev->arena, node),
        .id = mp_node_string(node, "id"),
        .status = mp_node_string(node, "status"),
    };
    MP_PUSH(&ev->arena, &ev->instances, instance);
    mp_map_put(&ev->arena, &ev->instances_by_id, instance->id, instance);
}

void mp_eval_add_instance(struct mp_evaluation *ev, const struct mp_relationship *definition, const char *id,
                          const char *status, struct mp_node *from, struct mp_node *to) {
    static const char *const inherited[] = {"schemaVersion", "version",  "kind",        "type",
                                            "subType",       "metadata", "capabilities"};
    const struct mp_instance *existing = mp_map_get(&ev->instances_by_id, id);
    if ((existing && !existing->removed) || !mp_eval_has_room(ev, ev->instances.count))
        return;
    struct mp_arena *arena = &ev->arena;
    struct mp_node *node = mp_node_new(arena, MP_OBJECT);
    mp_node_set_string(arena, node, "id", id);
    for (size_t i = 0; i < MP_COUNT(inherited); i++) {
        const struct mp_node *value = mp_node_get_nocase(definition->root, inherited[i]);
        if (value)
            mp_node_set(arena, node, inherited[i], mp_node_borrow(arena, value));
    }
    mp_node_set_string(arena, node, "status", status);
    mp_node_set(arena, node, "model", mp_model_reference(arena, definition->model));
    struct mp_node *set =
        mp_node_append(mp_node_ensure(arena, node, "selectors", MP_ARRAY), mp_node_new(arena, MP_OBJECT));
    struct mp_node *allow = mp_node_ensure(arena, set, "allow", MP_OBJECT);
    mp_node_set(arena, allow, "from", from);
    mp_node_set(arena, allow, "to", to);
    mp_eval_keep_instance(ev, node);
    if (ev->traits->reports_additions)
        report_whole(ev, "add_relationship", "item", "relationshipsAdded", node);
}

void mp_eval_set_status(struct mp_evaluation *ev, struct mp_instance *instance, const char *status) {
    if (strcmp(instance->status, status) == 0)
        return;
    instance->status = status;
    mp_node_set_string(&ev->arena, instance->node, "status", status);
    struct mp_node *value = add_action(ev, "update_relationship", instance->id);
    if (value) {
        mp_node_set_string(&ev->arena, value, "path", "/status");
        mp_node_set_string(&ev->arena, value, "value", status);
        add_trace(ev, "relationshipsUpdated", instance->id, instance->node);
    }
}

void mp_eval_remove_instance(struct mp_evaluation *ev, struct mp_instance *instance) {
    instance->removed = true;
    report_whole(ev, "delete_relationship", "relationship", "relationshipsRemoved", instance->node);
}

void mp_eval_remove_component(struct mp_evaluation *ev, struct mp_design_component *component) {
    component->removed = true;
    report_whole(ev, "delete_component", "component", "componentsRemoved", component->node);
}

void mp_eval_report_component(struct mp_evaluation *ev, const struct mp_design_component *component) {
    report_whole(ev, "add_component", "item", "componentsAdded", component->node);
    add_trace(ev, "componentsAdded", component->id, component->node);
}

void mp_eval_report_write(struct mp_evaluation *ev, const struct mp_write *write) {
    const char *op = "update_component";
    if (!write->value)
        op = "remove_component_configuration";
    else if (mp_value_in_configuration(&write->path))
        op = "update_component_configuration";
    struct mp_node *value = add_action(ev, op, write->component->id);
    if (!value)
        return;
    mp_node_set(&ev->arena, value, "path", mp_node_new_strings(&ev->arena, &write->path));
    if (write->value)
        mp_node_set(&ev->arena, value, "value", mp_node_borrow(&ev->arena, write->value));
    add_trace(ev, "componentsUpdated", write->component->id, write->component->node);
}

void mp_eval_finish_report(struct mp_evaluation *ev) {
    struct mp_arena *arena = &ev->arena;
    struct mp_node *components = mp_node_set(arena, ev->design, "components", mp_node_new(arena, MP_ARRAY));
    for (size_t i = 0; i < ev->components.count; i++) {
        struct mp_node *node = mp_node_append(components, ev->components.items[i]->node);
        struct mp_node *model = mp_node_get(node, "model");
        if (!mp_node_is_null(model))
            mp_node_set(arena, node, "modelReference", mp_model_reference(arena, model));
        mp_node_remove(model);
        mp_node_remove(mp_node_get(node, "capabilities"));
        mp_node_remove(mp_node_find(node, "component.schema"));
    }
    struct mp_node *instances = mp_node_set(arena, ev->design, "relationships", mp_node_new(arena, MP_ARRAY));
    for (size_t i = 0; i < ev->instances.count; i++)
        mp_node_append(instances, ev->instances.items[i]->node);
}
