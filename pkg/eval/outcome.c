// SPDX-License-Identifier: Apache-2.0
/* Describes the result of an evaluation for reports. */
#include "eval/outcome.h"

#include "base/text.h"
#include "doc/write.h"
#include "jsonschema/schema.h"
#include "model/relationship.h"

struct mp_map mp_components_by_id(struct mp_arena *arena, const struct mp_node *design) {
    struct mp_map components = {0};
    MP_FOR_EACH (component, mp_node_get(design, "components"))
        mp_map_put(arena, &components, mp_node_string(component, "id"), component);
    return components;
}

static struct mp_node *describe_component(struct mp_arena *arena, const struct mp_map *components, const char *id) {
    const struct mp_node *component = mp_map_get(components, id);
    struct mp_node *out = mp_node_new(arena, MP_OBJECT);
    mp_node_set_string(arena, out, "id", id);
    mp_node_set_string(arena, out, "kind", mp_node_string(component, "component.kind"));
    mp_node_set_string(arena, out, "displayName", mp_node_string(component, "displayName"));
    return out;
}

static void describe_side(struct mp_node *list, struct mp_arena *arena, const struct mp_map *components,
                          const struct mp_items *items) {
    for (size_t i = 0; i < items->count; i++)
        mp_node_append(list, describe_component(arena, components, items->items[i].id));
}

static void describe_sinks(struct mp_node *out, struct mp_arena *arena, const char *id, const struct mp_refs *refs) {
    struct mp_node *list = mp_node_get(out, "paths");
    for (size_t i = 0; i < refs->sinks.count; i++) {
        if (!refs->sinks.items[i].count)
            continue;
        if (!list->count)
            mp_node_set_string(arena, out, "pathsOf", id);
        mp_node_append(list, mp_node_new_string(arena, mp_field_path_format(arena, &refs->sinks.items[i])));
    }
}

static void describe_paths(struct mp_node *out, struct mp_arena *arena, const struct mp_relationship *relationship) {
    const struct mp_item *ends[] = {mp_relationship_from(relationship), mp_relationship_to(relationship)};
    mp_node_ensure(arena, out, "paths", MP_ARRAY);
    /* Both ends of an alias have the parent's path. */
    for (size_t i = relationship->policy == MP_POLICY_ALIAS; i < MP_COUNT(ends); i++) {
        const struct mp_item *end = ends[i];
        if (relationship->policy == MP_POLICY_BINDING && end->match_from.node) {
            describe_sinks(out, arena, end->match_from.id, &end->match_from.refs);
            describe_sinks(out, arena, end->match_to.id, &end->match_to.refs);
        } else {
            describe_sinks(out, arena, end->id, &end->patch);
        }
    }
}

static struct mp_node *describe_instance(struct mp_arena *arena, const struct mp_map *components,
                                         const struct mp_relationship *relationship) {
    struct mp_node *out = mp_node_new(arena, MP_OBJECT);
    mp_node_set_string(arena, out, "triple", relationship->triple);
    mp_node_set_string(arena, out, "status", mp_node_string(relationship->root, "status"));
    struct mp_selector_set set = relationship->sets.count ? relationship->sets.items[0] : (struct mp_selector_set){0};
    describe_side(mp_node_ensure(arena, out, "from", MP_ARRAY), arena, components, &set.from);
    describe_side(mp_node_ensure(arena, out, "to", MP_ARRAY), arena, components, &set.to);
    const struct mp_item *from = mp_relationship_from(relationship);
    if (relationship->policy == MP_POLICY_BINDING && mp_map_get(components, from->match_to.id))
        mp_node_set(arena, out, "via", describe_component(arena, components, from->match_to.id));
    if (relationship->policy == MP_POLICY_LABELS && from->patch.sources.count &&
        from->patch.sources.items[0].count == 1)
        mp_node_set_string(arena, out, "label", from->patch.sources.items[0].items[0]);
    describe_paths(out, arena, relationship);
    return out;
}

/* The engines apply every version of a model. True if another version has given this row already. */
static bool is_from_other_version(struct mp_arena *arena, struct mp_map *versions, const struct mp_node *row,
                                  const struct mp_node *instance) {
    struct mp_node *identity = mp_node_borrow(arena, row);
    mp_node_remove(mp_node_get(identity, "status"));
    mp_node_set_string(arena, identity, "model", mp_node_string(instance, "model.name"));
    const char *version = mp_node_string(instance, "model.model.version");
    void **first = mp_map_slot(arena, versions, mp_json_text(arena, identity));
    if (!*first)
        *first = (void *)version;
    return !mp_text_equal(*first, version);
}

static void describe_missing(struct mp_node *list, struct mp_arena *arena, const struct mp_node *design,
                             const struct mp_map *own, const struct mp_map *other) {
    MP_FOR_EACH (component, mp_node_get(design, "components")) {
        if (!mp_map_get(other, mp_node_string(component, "id")))
            mp_node_append(list, describe_component(arena, own, mp_node_string(component, "id")));
    }
}

static struct mp_node *describe_copy(struct mp_arena *arena, const struct mp_map *components,
                                     const struct mp_eval_copy *copy) {
    struct mp_node *out = mp_node_new(arena, MP_OBJECT);
    mp_node_set_string(arena, out, "triple", copy->triple);
    mp_node_set(arena, out, "from", describe_component(arena, components, copy->source_id));
    mp_node_set_string(arena, out, "fromPath", copy->source_path);
    mp_node_set(arena, out, "to", describe_component(arena, components, copy->sink_id));
    mp_node_set_string(arena, out, "toPath", copy->sink_path);
    if (copy->value)
        mp_node_set(arena, out, "value", mp_node_copy(arena, copy->value));
    if (copy->undone)
        mp_node_set_bool(arena, out, "undone", true);
    return out;
}

void mp_eval_describe(struct mp_node *out, struct mp_arena *arena, const struct mp_node *design,
                      const struct mp_eval_result *result) {
    struct mp_arena scratch = {0};
    const struct mp_node *returned = mp_node_get(result->response, "design");
    struct mp_map before = mp_components_by_id(&scratch, design), after = mp_components_by_id(&scratch, returned);
    struct mp_node *instances = mp_node_ensure(arena, out, "relationships", MP_ARRAY);
    struct mp_map versions = {0};
    MP_FOR_EACH (instance, mp_node_get(returned, "relationships")) {
        struct mp_node *row = describe_instance(arena, &after, mp_relationship_read(&scratch, instance));
        if (!is_from_other_version(&scratch, &versions, row, instance))
            mp_node_append(instances, row);
    }
    describe_missing(mp_node_ensure(arena, out, "addedComponents", MP_ARRAY), arena, returned, &after, &before);
    describe_missing(mp_node_ensure(arena, out, "removedComponents", MP_ARRAY), arena, design, &before, &after);
    struct mp_node *copies = mp_node_ensure(arena, out, "copies", MP_ARRAY);
    for (size_t i = 0; i < result->copies.count; i++)
        mp_node_append(copies, describe_copy(arena, &after, &result->copies.items[i]));
    mp_arena_free(&scratch);
}
