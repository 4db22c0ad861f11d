// SPDX-License-Identifier: Apache-2.0
/* Adds the parents that components name and the design lacks. */
#include "doc/write.h"
#include "eval/policies.h"
#include "eval/select.h"
#include "eval/value.h"

#include <string.h>

/* The search for the parents that one item with sinks asks of one item with sources. */
struct search {
    struct mp_evaluation *ev;
    const struct mp_relationship *relationship;
    const struct mp_item *child, *parent;
    enum mp_read_mode mode;
    struct mp_design_components *added;
    struct mp_map *added_names;
};

/* NULL if one of the values is missing. */
static const char *values_text(const struct search *search, const struct mp_design_component *component,
                               const struct mp_field_paths *paths) {
    struct mp_evaluation *ev = search->ev;
    struct mp_strings values = {0};
    for (size_t i = 0; i < paths->count; i++) {
        const struct mp_node *value = mp_eval_read(ev, component, &paths->items[i], search->mode);
        if (!value)
            return NULL;
        struct mp_buffer text = {0};
        mp_json_write_sorted(&text, value);
        MP_PUSH(&ev->scratch, &values, mp_buffer_finish(&text, &ev->scratch));
    }
    if (ev->traits->parents_as_sets)
        mp_strings_sort(&values);
    struct mp_buffer text = {0};
    for (size_t i = 0; i < values.count; i++) {
        if (!ev->traits->parents_as_sets || i == 0 || strcmp(values.items[i], values.items[i - 1]) != 0)
            mp_buffer_printf(&text, "%s\n", values.items[i]);
    }
    return mp_buffer_finish(&text, &ev->scratch);
}

static bool may_write(const struct mp_engine_traits *traits, const struct mp_strings *path) {
    if (!path->count || strcmp(path->items[0], "id") == 0)
        return false;
    if (mp_value_in_configuration(path) || (path->count == 1 && strcmp(path->items[0], "displayName") == 0))
        return true;
    return traits->writes_any_field && mp_value_is_field(path->items[0]);
}

static void make_objects_above(struct mp_evaluation *ev, struct mp_node *component, const struct mp_strings *path) {
    for (struct mp_strings above = {path->items, 1}; above.count < path->count; above.count++) {
        if (!mp_value_walk(&ev->index, component, &above, 0) &&
            !mp_value_write(&ev->arena, &ev->index, component, &above, 0, mp_node_new(&ev->arena, MP_OBJECT)))
            return;
    }
}

/* Both engines write `_` as a key here. */
static void add_parent_of(const struct search *search, const struct mp_design_component *child) {
    struct mp_evaluation *ev = search->ev;
    struct mp_design_component *parent = mp_eval_new_component(ev, mp_eval_fresh_id(ev), search->parent);
    struct mp_pairs_of_paths paths = mp_refs_pair(&search->parent->patch, &search->child->patch, false);
    for (size_t i = 0; i < paths.count; i++) {
        const struct mp_node *value = mp_eval_read(ev, child, &paths.sinks[i], search->mode);
        const struct mp_strings *path = &paths.sources[i];
        if (!value || !may_write(ev->traits, path))
            continue;
        if (ev->traits->has_first_stage && !mp_value_can_add(&ev->index, parent->node, path))
            return;
        if (ev->traits->indexes_are_keys)
            make_objects_above(ev, parent->node, path);
        mp_value_write(&ev->arena, &ev->index, parent->node, path, 0, mp_node_borrow(&ev->arena, value));
    }
    MP_PUSH(&ev->arena, search->added, parent);
}

/* Whether no other child has asked for this parent yet. */
static bool is_first_request(const struct search *search, const char *values) {
    struct mp_arena *arena = &search->ev->arena;
    const struct mp_item *parent = search->parent;
    const char *name = mp_arena_printf(arena, "%s\n%s\n%s\n%s", parent->kind ? parent->kind : "",
                                       parent->model ? parent->model : "", mp_refs_text(arena, &parent->patch), values);
    return mp_eval_first_time(arena, search->added_names, name);
}

static void find_missing(const struct search *search, struct mp_design_components children) {
    struct mp_evaluation *ev = search->ev;
    const struct mp_field_paths *sinks = &search->child->patch.sinks, *sources = &search->parent->patch.sources;
    mp_eval_check_wildcards(ev, search->relationship, sinks->items, sinks->count);
    struct mp_design_components parents = mp_eval_select(ev, ev->traits->inventory.kind, search->parent->kind);
    struct mp_map present = {0};
    for (size_t i = 0; i < parents.count; i++) {
        const char *values = values_text(search, parents.items[i], sources);
        if (values)
            mp_map_put(&ev->scratch, &present, values, values);
    }
    const struct mp_design_component_class *class = mp_eval_new_component(ev, "", search->parent)->class;
    for (size_t i = 0; i < children.count && mp_eval_has_room(ev, search->added->count); i++) {
        const struct mp_design_component *child = children.items[i];
        const char *values = values_text(search, child, sinks);
        if (values && !mp_map_get(&present, values) && mp_eval_admits(ev, search->relationship, child->class, class) &&
            (!ev->traits->shares_parents || is_first_request(search, values)))
            add_parent_of(search, child);
    }
}

static const struct mp_item *item_at(const struct mp_selector_set *set, size_t index) {
    return index < set->from.count ? &set->from.items[index] : &set->to.items[index - set->from.count];
}

static void search_set(struct search *search, const struct mp_selector_set *set) {
    struct mp_evaluation *ev = search->ev;
    size_t count = set->from.count + set->to.count;
    for (size_t i = 0; i < count; i++) {
        search->child = item_at(set, i);
        if (!search->child->patch.sinks.count)
            continue;
        struct mp_design_components children = mp_eval_select(ev, ev->traits->inventory.kind, search->child->kind);
        for (size_t j = 0; j < count && children.count && !ev->failed; j++) {
            search->parent = item_at(set, j);
            if (search->parent->patch.sources.count)
                find_missing(search, children);
        }
    }
}

void mp_eval_add_parents(struct mp_evaluation *ev) {
    struct mp_design_components added = {0};
    struct mp_map added_names = {0};
    struct search search = {.ev = ev,
                            .mode = ev->traits->has_first_stage ? MP_READ_FIRST_STAGE : MP_READ_LITERAL,
                            .added = &added,
                            .added_names = &added_names};
    for (size_t i = 0; i < ev->in_scope.count; i++) {
        search.relationship = ev->in_scope.items[i];
        if (search.relationship->policy != MP_POLICY_INVENTORY)
            continue;
        for (size_t j = 0; j < search.relationship->sets.count; j++)
            search_set(&search, &search.relationship->sets.items[j]);
        mp_arena_free(&ev->scratch);
    }
    for (size_t i = 0; i < added.count; i++)
        mp_eval_add_component(ev, added.items[i]);
    mp_eval_index(ev);
}
