// SPDX-License-Identifier: Apache-2.0
#include "model/relationship.h"

#include "base/digest.h"
#include "base/text.h"
#include "doc/write.h"

#include <string.h>

/* A field as Go decodes it: in any case, and absent when null. */
static const struct mp_node *field(const struct mp_node *object, const char *key) {
    const struct mp_node *value = mp_node_get_nocase(object, key);
    return mp_node_is_null(value) ? NULL : value;
}

static const struct mp_node *list_field(const struct mp_node *object, const char *key) {
    const struct mp_node *value = field(object, key);
    return mp_node_is(value, MP_ARRAY) ? value : NULL;
}

static const char *text_field(const struct mp_node *object, const char *key) {
    return mp_node_text(field(object, key), "");
}

static struct mp_field_paths read_paths(struct mp_arena *arena, const struct mp_node *list) {
    struct mp_field_paths paths = {.node = list};
    MP_FOR_EACH (path, list) {
        struct mp_strings segments = {0};
        MP_FOR_EACH (segment, path)
            MP_PUSH(arena, &segments, mp_node_text(segment, ""));
        MP_PUSH(arena, &paths, segments);
    }
    return paths;
}

static struct mp_refs read_refs(struct mp_arena *arena, const struct mp_node *holder) {
    return (struct mp_refs){read_paths(arena, list_field(holder, "mutatorRef")),
                            read_paths(arena, list_field(holder, "mutatedRef"))};
}

static struct mp_match_entry read_entry(struct mp_arena *arena, const struct mp_node *match, const char *side) {
    const struct mp_node *entry = mp_node_first(list_field(match, side));
    return (struct mp_match_entry){entry ? text_field(entry, "kind") : NULL, text_field(entry, "id"),
                                   read_refs(arena, entry)};
}

static struct mp_item read_item(struct mp_arena *arena, const struct mp_node *node) {
    const struct mp_node *model = field(node, "model");
    const struct mp_node *match = field(node, "match");
    return (struct mp_item){
        .node = node,
        .id = text_field(node, "id"),
        .kind = mp_node_text(field(node, "kind"), NULL),
        .model = model ? text_field(model, "name") : NULL,
        .registrant = text_field(field(model, "registrant"), "kind"),
        .patch = read_refs(arena, field(node, "patch")),
        /* Registration keeps the matrix under this key only. */
        .matrix = list_field(node, "match_strategy_matrix"),
        .match_from = read_entry(arena, match, "from"),
        .match_to = read_entry(arena, match, "to"),
        .label_refs = read_paths(arena, list_field(match, "refs")),
    };
}

struct mp_items mp_items_read(struct mp_arena *arena, const struct mp_node *list) {
    struct mp_items items = {mp_arena_alloc(arena, mp_node_count(list) + 1, sizeof *items.items), 0};
    MP_FOR_EACH (node, list) {
        if (node->type == MP_OBJECT)
            items.items[items.count++] = read_item(arena, node);
    }
    return items;
}

struct mp_relationship *mp_relationship_of_instance(struct mp_arena *arena, const struct mp_node *root) {
    struct mp_relationship *relationship = mp_arena_alloc(arena, 1, sizeof *relationship);
    relationship->root = root;
    relationship->model = field(root, "model");
    relationship->kind = text_field(root, "kind");
    relationship->type = text_field(root, "type");
    relationship->sub_type = text_field(root, "subType");
    relationship->triple =
        mp_arena_printf(arena, "%s/%s/%s", relationship->kind, relationship->type, relationship->sub_type);
    relationship->lower_triple = mp_text_lower(arena, relationship->triple);
    relationship->origin = relationship->triple;
    relationship->policy = mp_policy_of(relationship->kind, relationship->type, relationship->sub_type);
    relationship->is_annotation = field(field(root, "metadata"), "isAnnotation");
    const struct mp_node *sets = list_field(root, "selectors");
    relationship->sets.items = mp_arena_alloc(arena, mp_node_count(sets) + 1, sizeof *relationship->sets.items);
    MP_FOR_EACH (set, sets) {
        const struct mp_node *allow = field(set, "allow"), *deny = field(set, "deny");
        relationship->sets.items[relationship->sets.count++] = (struct mp_selector_set){
            .node = set,
            .from = mp_items_read(arena, list_field(allow, "from")),
            .to = mp_items_read(arena, list_field(allow, "to")),
            .deny_from = mp_items_read(arena, list_field(deny, "from")),
            .deny_to = mp_items_read(arena, list_field(deny, "to")),
            .has_deny = deny != NULL,
        };
    }
    return relationship;
}

static void name_items(struct mp_arena *arena, struct mp_items *items) {
    for (size_t i = 0; i < items->count; i++) {
        struct mp_buffer text = {0};
        mp_json_write_sorted(&text, items->items[i].node);
        struct mp_uuid name = mp_uuid_of(mp_buffer_text(&text), text.len);
        items->items[i].text = mp_arena_strdup(arena, name.text);
        mp_buffer_free(&text);
    }
}

struct mp_relationship *mp_relationship_of_definition(struct mp_arena *arena, const struct mp_node *root,
                                                      const struct mp_node *model, const char *origin) {
    struct mp_relationship *relationship = mp_relationship_of_instance(arena, root);
    if (model)
        relationship->model = model;
    if (origin)
        relationship->origin = origin;
    for (size_t i = 0; i < relationship->sets.count; i++) {
        name_items(arena, &relationship->sets.items[i].from);
        name_items(arena, &relationship->sets.items[i].to);
    }
    return relationship;
}

static const struct mp_item no_item = {.id = "", .registrant = "", .match_from.id = "", .match_to.id = ""};

const struct mp_item *mp_relationship_from(const struct mp_relationship *relationship) {
    return relationship->sets.count && relationship->sets.items[0].from.count ? relationship->sets.items[0].from.items
                                                                              : &no_item;
}

const struct mp_item *mp_relationship_to(const struct mp_relationship *relationship) {
    return relationship->sets.count && relationship->sets.items[0].to.count ? relationship->sets.items[0].to.items
                                                                            : &no_item;
}

struct mp_pairs_of_paths mp_refs_pair(const struct mp_refs *first, const struct mp_refs *second, bool may_reverse) {
    bool reversed = may_reverse && !(first->sources.count && second->sinks.count);
    const struct mp_field_paths *sources = reversed ? &second->sources : &first->sources;
    const struct mp_field_paths *sinks = reversed ? &first->sinks : &second->sinks;
    size_t count = sources->count < sinks->count ? sources->count : sinks->count;
    return (struct mp_pairs_of_paths){sources->items, sinks->items, count, reversed};
}

const char *mp_item_third_kind(const struct mp_item *item, bool folds_case) {
    const char *kinds[] = {item->match_from.kind, item->match_to.kind};
    for (size_t i = 0; i < MP_COUNT(kinds); i++) {
        if (kinds[i] && !(folds_case ? mp_text_equal_nocase : mp_text_equal)(kinds[i], "self"))
            return kinds[i];
    }
    return NULL;
}

const char *mp_refs_text(struct mp_arena *arena, const struct mp_refs *refs) {
    struct mp_buffer text = {0};
    mp_json_write(&text, refs->sources.count ? refs->sources.node : NULL, 0);
    mp_json_write(&text, refs->sinks.count ? refs->sinks.node : NULL, 0);
    return mp_buffer_finish(&text, arena);
}

struct mp_node *mp_field_path_node(struct mp_arena *arena, const struct mp_strings *path) {
    struct mp_node *node = mp_node_new(arena, MP_ARRAY);
    for (size_t i = 0; i < path->count; i++)
        mp_node_append(node, mp_node_new_string(arena, path->items[i]));
    return node;
}

struct mp_node *mp_model_reference(struct mp_arena *arena, const struct mp_node *model) {
    struct mp_node *reference = mp_node_new(arena, MP_OBJECT);
    mp_node_set_string(arena, reference, "id", mp_node_text(field(model, "id"), MP_NIL_UUID));
    mp_node_set_string(arena, reference, "name", text_field(model, "name"));
    mp_node_set_string(arena, reference, "version", text_field(model, "version"));
    mp_node_set_string(arena, reference, "displayName", text_field(model, "displayName"));
    mp_node_set_string(arena, mp_node_ensure(arena, reference, "model", MP_OBJECT), "version",
                       text_field(field(model, "model"), "version"));
    mp_node_set_string(arena, mp_node_ensure(arena, reference, "registrant", MP_OBJECT), "kind",
                       text_field(field(model, "registrant"), "kind"));
    return reference;
}
