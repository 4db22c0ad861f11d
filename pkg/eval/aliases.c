// SPDX-License-Identifier: Apache-2.0
/* Finds aliases, which are components that stand for a field of their parent. */
#include "base/text.h"
#include "base/uuid.h"
#include "doc/write.h"
#include "eval/policies.h"
#include "eval/select.h"
#include "eval/value.h"

#include <string.h>

enum { MAX_NESTING = 32 }; /* of aliases within aliases: ends a cycle in a supplied design */

static struct mp_strings join_paths(struct mp_arena *arena, struct mp_strings head, struct mp_strings tail,
                                    size_t tail_start) {
    struct mp_strings path = {0};
    for (size_t i = 0; i < head.count; i++)
        MP_PUSH(arena, &path, head.items[i]);
    for (size_t i = tail_start; i < tail.count; i++)
        MP_PUSH(arena, &path, tail.items[i]);
    return path;
}

static struct mp_uuid alias_id(struct mp_evaluation *ev, const char *parent_id, const struct mp_strings *path) {
    struct mp_arena *scratch = &ev->scratch;
    struct mp_node *name = mp_node_new(scratch, MP_OBJECT);
    mp_node_set_string(scratch, name, "c", parent_id);
    mp_node_set(scratch, name, "s", mp_node_new_strings(scratch, path));
    const char *text = mp_json_text(scratch, name);
    return ev->traits->derives_alias_ids ? mp_uuid_v5(text) : mp_uuid_of(text, strlen(text));
}

static void propose_path(struct mp_proposals *out, struct mp_evaluation *ev, struct mp_proposal proposal,
                         struct mp_strings path) {
    struct mp_arena *scratch = &ev->scratch;
    struct mp_uuid id = alias_id(ev, proposal.to_id, &path);
    struct mp_strings *kept = mp_arena_alloc(scratch, 1, sizeof *kept);
    *kept = path;
    proposal.from_id = mp_arena_strdup(scratch, id.text);
    proposal.path = kept;
    proposal.patch_strategy = ev->traits->alias_patch_strategy;
    MP_PUSH(scratch, out, proposal);
}

static void propose_within(struct mp_proposals *out, struct mp_evaluation *ev, const struct mp_design_component *parent,
                           struct mp_proposal proposal) {
    if (!proposal.from->patch.sources.count || !proposal.from->patch.sources.items[0].count)
        return;
    struct mp_strings path = proposal.from->patch.sources.items[0];
    bool each_element = path.count > 1 && strcmp(path.items[path.count - 1], "_") == 0;
    if (each_element)
        path.count--;
    const char *root = "configuration"; /* whatever the path's first segment says */
    struct mp_strings read = join_paths(&ev->scratch, (struct mp_strings){&root, 1}, path, 1);
    const struct mp_node *value = mp_eval_read(ev, parent, &read, MP_READ_LITERAL);
    if (value && !each_element)
        propose_path(out, ev, proposal, path);
    size_t index = 0;
    MP_FOR_EACH (element, each_element && mp_node_is(value, MP_ARRAY) ? value : NULL) {
        const char *last = mp_arena_printf(&ev->scratch, "%zu", index++);
        if (element->type != MP_NULL)
            propose_path(out, ev, proposal, join_paths(&ev->scratch, path, (struct mp_strings){&last, 1}, 0));
    }
}

static void propose_for_parent(struct mp_proposals *out, struct mp_evaluation *ev,
                               const struct mp_relationship *relationship, const struct mp_design_component *parent) {
    for (size_t i = 0; i < relationship->sets.count; i++) {
        const struct mp_selector_set *set = &relationship->sets.items[i];
        for (size_t from = 0; from < set->from.count; from++) {
            for (size_t to = 0; to < set->to.count && mp_eval_has_room(ev, out->count); to++)
                propose_within(out, ev, parent,
                               (struct mp_proposal){
                                   .from = &set->from.items[from], .to = &set->to.items[to], .to_id = parent->id});
        }
    }
}

void mp_eval_find_aliases(struct mp_proposals *out, struct mp_evaluation *ev,
                          const struct mp_relationship *relationship) {
    for (size_t i = 0; i < ev->classes.count; i++) {
        const struct mp_design_component_class *class = ev->classes.items[i];
        if (!class->members.count || !mp_eval_item_for(ev, relationship, class, false))
            continue;
        for (size_t j = 0; j < class->members.count; j++)
            propose_for_parent(out, ev, relationship, class->members.items[j]);
    }
}

void mp_eval_add_alias_component(struct mp_evaluation *ev, const struct mp_instance *instance) {
    const struct mp_item *from = mp_relationship_from(instance->relationship);
    struct mp_strings name = from->patch.sources.count ? from->patch.sources.items[0] : (struct mp_strings){0};
    if (!*from->id || (ev->traits->loses_bare_aliases && (!from->model || name.count < 2)))
        return;
    struct mp_arena *arena = &ev->arena;
    struct mp_design_component *component = mp_eval_new_component(ev, from->id, from);
    if (name.count > 2)
        name = (struct mp_strings){name.items + name.count - 2, 2};
    mp_node_set_string(arena, component->node, "displayName", mp_text_join(arena, &name, "."));
    mp_node_set_bool(arena, mp_node_ensure(arena, component->node, "metadata", MP_OBJECT), "isAnnotation",
                     ev->traits->aliases_are_annotations || mp_node_is_true(instance->relationship->is_annotation));
    mp_eval_add_component(ev, component);
}

static struct mp_node *record_of(struct mp_arena *arena, const struct mp_map *by_child,
                                 const struct mp_instance *instance) {
    const struct mp_item *child = mp_relationship_from(instance->relationship);
    const char *owner = mp_relationship_to(instance->relationship)->id;
    struct mp_strings path = child->patch.sinks.items[0];
    struct mp_node *record = mp_node_new(arena, MP_OBJECT);
    mp_node_set_string(arena, record, "aliasComponentId", child->id);
    mp_node_set_string(arena, record, "immediateParentId", owner);
    mp_node_set(arena, record, "immediateRefFieldPath", mp_node_new_strings(arena, &path));
    mp_node_set_string(arena, record, "relationshipId", instance->id);
    for (size_t i = 0; i < MAX_NESTING; i++) {
        const struct mp_instance *above = mp_map_get(by_child, owner);
        if (!above)
            break;
        path = join_paths(arena, mp_relationship_from(above->relationship)->patch.sinks.items[0], path, 1);
        owner = mp_relationship_to(above->relationship)->id;
    }
    mp_node_set_string(arena, record, "resolvedParentId", owner);
    mp_node_set(arena, record, "resolvedRefFieldPath", mp_node_new_strings(arena, &path));
    return record;
}

void mp_eval_record_aliases(struct mp_evaluation *ev) {
    struct mp_arena *arena = &ev->arena;
    struct mp_map by_child = {0};
    for (size_t i = 0; i < ev->instances.count; i++) {
        const struct mp_instance *instance = ev->instances.items[i];
        const struct mp_item *child = mp_relationship_from(instance->relationship);
        if (strcmp(instance->relationship->sub_type, "alias") == 0 && child->patch.sinks.count)
            mp_map_put(arena, &by_child, child->id, instance);
    }
    struct mp_node *records = mp_node_new(arena, MP_OBJECT);
    for (size_t i = 0; i < ev->instances.count; i++) {
        const struct mp_instance *instance = ev->instances.items[i];
        const char *child = mp_relationship_from(instance->relationship)->id;
        if (mp_map_get(&by_child, child) == instance && mp_eval_has_room(ev, 0))
            mp_node_add(arena, records, child, record_of(arena, &by_child, instance));
    }
    mp_node_set(arena, mp_node_ensure(arena, ev->design, "metadata", MP_OBJECT), "resolvedAliases", records);
}

static const struct mp_node *either(const struct mp_node *record, const char *key, const char *older_key) {
    const struct mp_node *value = mp_node_get(record, key);
    return value ? value : mp_node_get(record, older_key);
}

void mp_eval_read_aliases(struct mp_evaluation *ev) {
    for (size_t i = 0; i < ev->components.count; i++)
        ev->components.items[i]->owner = NULL;
    MP_FOR_EACH (record, mp_node_find(ev->design, "metadata.resolvedAliases")) {
        struct mp_design_component *component = record->key ? mp_eval_find_component(ev, record->key) : NULL;
        if (!component)
            continue;
        component->owner =
            mp_eval_find_component(ev, mp_node_text(either(record, "resolvedParentId", "resolved_parent_id"), ""));
        component->owner_path = (struct mp_strings){0};
        MP_FOR_EACH (segment, either(record, "resolvedRefFieldPath", "resolved_ref_field_path"))
            MP_PUSH(&ev->arena, &component->owner_path, segment->text);
    }
}
