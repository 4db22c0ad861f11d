// SPDX-License-Identifier: Apache-2.0
/* Finds groups of components that share a label. */
#include "doc/write.h"
#include "eval/policies.h"
#include "eval/select.h"
#include "eval/value.h"
#include "jsonschema/schema.h"

#include <stdlib.h>
#include <string.h>

/* The components that share one label. */
struct group {
    const char *key, *value;
    const struct mp_strings *array; /* the path of the labels, if the key is an index of an array */
    struct mp_design_components members;
    const struct mp_item *from, *to; /* an item through which some member came */
};

struct groups {
    struct group **items;
    size_t count;
    struct mp_map by_label;
};

static struct group *group_of(struct groups *groups, struct mp_evaluation *ev, const char *key,
                              const struct mp_node *label) {
    struct mp_arena *scratch = &ev->scratch;
    const char *value = mp_value_print(scratch, ev->traits, label);
    int type = ev->traits->labels_by_print ? 0 : (int)label->type;
    void **slot =
        mp_map_slot(scratch, &groups->by_label,
                    mp_arena_printf(scratch, "%d %d %zu %s%s", label->key != NULL, type, strlen(key), key, value));
    if (!*slot) {
        struct group *group = mp_arena_alloc(scratch, 1, sizeof *group);
        *group = (struct group){.key = key, .value = value};
        MP_PUSH(scratch, groups, group);
        *slot = group;
    }
    return *slot;
}

static void add_to_groups(struct groups *groups, struct mp_evaluation *ev, struct mp_design_component *component,
                          const struct mp_item *item, bool is_from, struct mp_field_paths refs) {
    for (size_t i = 0; i < refs.count; i++) {
        const struct mp_node *labels = mp_eval_read(ev, component, &refs.items[i], MP_READ_LITERAL);
        bool is_array = mp_node_is(labels, MP_ARRAY);
        if (is_array && !ev->traits->fails_on_label_arrays)
            continue;
        size_t index = 0;
        MP_FOR_EACH (label, labels) {
            const char *key = label->key ? label->key : mp_arena_printf(&ev->scratch, "%zu", index++);
            struct group *group = group_of(groups, ev, key, label);
            group->array = is_array ? &refs.items[i] : NULL;
            if (!group->members.count || group->members.items[group->members.count - 1] != component)
                MP_PUSH(&ev->scratch, &group->members, component);
            if (is_from)
                group->from = item;
            else
                group->to = item;
        }
    }
}

static void group_by_own_refs(struct groups *groups, struct mp_evaluation *ev,
                              const struct mp_relationship *relationship) {
    for (size_t i = 0; i < ev->components.count; i++) {
        struct mp_design_component *component = ev->components.items[i];
        const struct mp_item *from = mp_eval_item_for(ev, relationship, component->class, true);
        const struct mp_item *to = mp_eval_item_for(ev, relationship, component->class, false);
        if (from)
            add_to_groups(groups, ev, component, from, true, from->label_refs);
        if (to)
            add_to_groups(groups, ev, component, to, false, to->label_refs);
    }
}

/* Reads one `from` item's first path on both sides. Items with another path make groups of their own. */
static void group_by_first_ref(struct groups *groups, struct mp_evaluation *ev, const struct mp_selector_set *set,
                               const struct mp_item *item) {
    struct mp_field_paths ref = {.items = item->label_refs.items, .count = 1};
    groups->by_label = (struct mp_map){0};
    for (size_t i = 0; i < ev->components.count; i++) {
        struct mp_design_component *component = ev->components.items[i];
        const struct mp_item *from = mp_eval_first_feasible(ev, &set->from, component->class);
        const struct mp_item *to = mp_eval_first_feasible(ev, &set->to, component->class);
        if (from && mp_node_equal(mp_node_first(from->label_refs.node), mp_node_first(item->label_refs.node)))
            add_to_groups(groups, ev, component, from, true, ref);
        if (to)
            add_to_groups(groups, ev, component, to, false, ref);
    }
}

static void group_by_first_refs(struct groups *groups, struct mp_evaluation *ev, const struct mp_selector_set *set) {
    struct mp_map seen = {0};
    for (size_t i = 0; i < set->from.count; i++) {
        const struct mp_item *item = &set->from.items[i];
        if (item->label_refs.count &&
            mp_eval_first_time(&ev->scratch, &seen, mp_json_text(&ev->scratch, mp_node_first(item->label_refs.node))))
            group_by_first_ref(groups, ev, set, item);
    }
}

static int compare_groups(const void *a, const void *b) {
    const struct group *first = *(struct group *const *)a, *second = *(struct group *const *)b;
    int order = strcmp(first->key, second->key);
    if (order == 0)
        order = strcmp(first->value, second->value);
    return order ? order : strcmp(first->members.items[0]->id, second->members.items[0]->id);
}

void mp_eval_find_groups(struct mp_proposals *out, struct mp_evaluation *ev,
                         const struct mp_relationship *relationship) {
    struct groups groups = {0};
    for (size_t i = 0; ev->traits->fails_on_ambiguity && i < ev->classes.count; i++) {
        if (ev->classes.items[i]->members.count) {
            mp_eval_item_for(ev, relationship, ev->classes.items[i], true);
            mp_eval_item_for(ev, relationship, ev->classes.items[i], false);
        }
    }
    if (!ev->traits->labels_use_first_ref)
        group_by_own_refs(&groups, ev, relationship);
    for (size_t i = 0; ev->traits->labels_use_first_ref && i < relationship->sets.count; i++)
        group_by_first_refs(&groups, ev, &relationship->sets.items[i]);
    mp_sort(groups.items, groups.count, sizeof *groups.items, compare_groups);
    for (size_t i = 0; i < groups.count && out->count < MP_EVAL_MAX_GROUPS; i++) {
        const struct group *group = groups.items[i];
        if (group->members.count < 2 || !group->from || !group->to)
            continue;
        if (group->array)
            mp_eval_conflict(ev, relationship,
                             mp_arena_printf(&ev->scratch,
                                             "the labels at %s are an array, and two components share an element",
                                             mp_field_path_format(&ev->scratch, group->array)),
                             "point match.refs at an object, such as configuration.metadata.labels");
        else
            MP_PUSH(&ev->scratch, out,
                    (struct mp_proposal){
                        .from = group->from, .to = group->to, .label = group->key, .members = group->members});
    }
}
