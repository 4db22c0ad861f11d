// SPDX-License-Identifier: Apache-2.0
/* Reads a relationship and its selectors, and says what they select. */
#include "model/relationship.h"

#include "base/pattern.h"
#include "base/text.h"
#include "base/uuid.h"
#include "doc/write.h"
#include "jsonschema/schema.h"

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
    if (!list)
        return paths;
    paths.items = mp_arena_alloc(arena, list->count, sizeof *paths.items);
    paths.nodes = mp_arena_alloc(arena, list->count, sizeof *paths.nodes);
    MP_FOR_EACH (path, list) {
        paths.items[paths.count] = mp_field_path_segments(arena, path);
        paths.nodes[paths.count] = path;
        paths.count++;
    }
    return paths;
}

static struct mp_refs read_refs(struct mp_arena *arena, const struct mp_node *holder) {
    return (struct mp_refs){read_paths(arena, list_field(holder, "mutatorRef")),
                            read_paths(arena, list_field(holder, "mutatedRef"))};
}

static struct mp_match_entries read_entries(struct mp_arena *arena, const struct mp_node *list) {
    struct mp_match_entries entries = {0};
    MP_FOR_EACH (node, list) {
        struct mp_match_entry entry = {node, text_field(node, "kind"), text_field(node, "id"), read_refs(arena, node)};
        MP_PUSH(arena, &entries, entry);
    }
    return entries;
}

static struct mp_match_entry first_entry(struct mp_match_entries entries) {
    return entries.count ? entries.items[0] : (struct mp_match_entry){.id = ""};
}

static struct mp_item read_item(struct mp_arena *arena, const struct mp_node *node) {
    const struct mp_node *model = field(node, "model");
    const struct mp_node *match = field(node, "match");
    const struct mp_node *patch = field(node, "patch");
    struct mp_match_entries from_entries = read_entries(arena, list_field(match, "from"));
    struct mp_match_entries to_entries = read_entries(arena, list_field(match, "to"));
    return (struct mp_item){
        .node = node,
        .id = text_field(node, "id"),
        .kind = mp_node_text(field(node, "kind"), NULL),
        .model = model ? text_field(model, "name") : NULL,
        .model_version = text_field(field(model, "model"), "version"),
        .registrant = text_field(field(model, "registrant"), "kind"),
        .patch = read_refs(arena, patch),
        .patch_strategy = field(patch, "patchStrategy"),
        /* Registration keeps the matrix under this key only. */
        .matrix = list_field(node, "match_strategy_matrix"),
        .from_entries = from_entries,
        .to_entries = to_entries,
        .match_from = first_entry(from_entries),
        .match_to = first_entry(to_entries),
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

struct mp_relationship *mp_relationship_read(struct mp_arena *arena, const struct mp_node *root) {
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
    struct mp_relationship *relationship = mp_relationship_read(arena, root);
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

/* On an alias, isAnnotation only describes the component that it adds. */
bool mp_relationship_is_only_drawn(const struct mp_relationship *relationship) {
    return mp_text_equal_nocase(relationship->sub_type, "annotation") ||
           (mp_node_is_true(relationship->is_annotation) && relationship->policy != MP_POLICY_ALIAS);
}

static const struct mp_item no_item = {
    .id = "", .model_version = "", .registrant = "", .match_from.id = "", .match_to.id = ""};

const struct mp_item *mp_relationship_from(const struct mp_relationship *relationship) {
    const struct mp_selector_set *sets = relationship->sets.items;
    return relationship->sets.count && sets->from.count ? sets->from.items : &no_item;
}

const struct mp_item *mp_relationship_to(const struct mp_relationship *relationship) {
    const struct mp_selector_set *sets = relationship->sets.items;
    return relationship->sets.count && sets->to.count ? sets->to.items : &no_item;
}

bool mp_selector_is_wildcard(const char *name) {
    return !name || !*name || !strcmp(name, "*");
}

const char *mp_item_kind(const struct mp_item *item) {
    return mp_selector_is_wildcard(item->kind) ? "*" : item->kind;
}

bool mp_selector_spend(size_t *steps_left, size_t steps) {
    if (!steps_left)
        return true;
    bool is_affordable = steps <= *steps_left;
    *steps_left = is_affordable ? *steps_left - steps : 0;
    return is_affordable;
}

bool mp_selector_selects(const char *selector, const char *name, size_t *steps_left) {
    if (mp_selector_is_wildcard(selector) || mp_text_equal(selector, name))
        return true;
    if (mp_selector_is_wildcard(name) || mp_pattern_is_literal(selector))
        return false;
    return mp_selector_spend(steps_left, strlen(selector) + strlen(name)) && mp_pattern_search(selector, name);
}

static bool is_pattern(const char *selector) {
    return !mp_selector_is_wildcard(selector) && !mp_pattern_is_literal(selector);
}

struct mp_deny mp_deny_index(struct mp_arena *arena, const struct mp_items *items, const char *own_model) {
    struct mp_deny deny = {.own_model = own_model};
    for (size_t i = 0; i < items->count; i++) {
        const struct mp_item *item = &items->items[i];
        if (!item->kind || !*item->kind) /* filler, which denies nothing */
            continue;
        void **models = mp_map_slot(arena, &deny.kinds, item->kind);
        if (!*models)
            *models = mp_arena_alloc(arena, 1, sizeof(struct mp_map));
        mp_map_put(arena, *models, mp_selector_is_wildcard(item->model) ? "*" : item->model, item);
        if (is_pattern(item->kind) || is_pattern(item->model))
            MP_PUSH(arena, &deny.patterns, item);
    }
    return deny;
}

static bool has_model(const struct mp_map *models, const char *model) {
    return models && (mp_map_get(models, "*") || mp_map_get(models, model));
}

bool mp_deny_selects(const struct mp_deny *deny, const char *model, const char *kind, size_t *steps_left) {
    if (!model || !*model)
        model = deny->own_model;
    if (has_model(mp_map_get(&deny->kinds, "*"), model) || (kind && has_model(mp_map_get(&deny->kinds, kind), model)))
        return true;
    for (size_t i = 0; i < deny->patterns.count && mp_selector_spend(steps_left, 1); i++) {
        const struct mp_item *item = deny->patterns.items[i];
        if (mp_selector_selects(item->kind, kind, steps_left) && mp_selector_selects(item->model, model, steps_left))
            return true;
    }
    return false;
}

bool mp_match_entry_is_self(const struct mp_match_entry *entry) {
    return mp_text_equal_nocase(entry->kind, "self");
}

const struct mp_match_entry *mp_item_third(const struct mp_item *item) {
    if (item->match_from.kind && !mp_match_entry_is_self(&item->match_from))
        return &item->match_from;
    if (item->match_to.kind && !mp_match_entry_is_self(&item->match_to))
        return &item->match_to;
    return NULL;
}

const char *mp_item_third_kind(const struct mp_item *item) {
    const struct mp_match_entry *third = mp_item_third(item);
    return third ? third->kind : NULL;
}

struct mp_pairs_of_paths mp_refs_pair(const struct mp_refs *first, const struct mp_refs *second, bool may_reverse) {
    bool reversed = may_reverse && !(first->sources.count && second->sinks.count);
    const struct mp_field_paths *sources = reversed ? &second->sources : &first->sources;
    const struct mp_field_paths *sinks = reversed ? &first->sinks : &second->sinks;
    size_t count = sources->count < sinks->count ? sources->count : sinks->count;
    return (struct mp_pairs_of_paths){sources->items, sinks->items, count, reversed};
}

struct mp_field_paths mp_field_paths_without_filler(const struct mp_field_paths *paths) {
    MP_FOR_EACH (path, paths->node)
        if (path->type != MP_NULL && (path->type != MP_ARRAY || path->count))
            return *paths;
    return (struct mp_field_paths){0};
}

struct mp_refs mp_refs_without_filler(const struct mp_refs *refs) {
    return (struct mp_refs){mp_field_paths_without_filler(&refs->sources), mp_field_paths_without_filler(&refs->sinks)};
}

const char *mp_refs_text(struct mp_arena *arena, const struct mp_refs *refs) {
    struct mp_buffer text = {0};
    mp_json_write(&text, refs->sources.count ? refs->sources.node : NULL, 0);
    mp_json_write(&text, refs->sinks.count ? refs->sinks.node : NULL, 0);
    return mp_buffer_finish(&text, arena);
}

static void add_uses(struct mp_arena *arena, struct mp_path_uses *uses, const struct mp_item *item, const char *kind,
                     const struct mp_field_paths *paths) {
    for (size_t i = 0; i < paths->count; i++)
        MP_PUSH(arena, uses, (struct mp_path_use){item, kind, &paths->items[i], paths->nodes[i]});
}

static void add_item_uses(struct mp_arena *arena, struct mp_path_uses *uses, const struct mp_item *item) {
    const char *own_kind = mp_item_kind(item);
    add_uses(arena, uses, item, own_kind, &item->patch.sources);
    add_uses(arena, uses, item, own_kind, &item->patch.sinks);
    add_uses(arena, uses, item, own_kind, &item->label_refs);
    const struct mp_match_entries *lists[] = {&item->from_entries, &item->to_entries};
    for (size_t side = 0; side < MP_COUNT(lists); side++)
        for (size_t i = 0; i < lists[side]->count; i++) {
            const struct mp_match_entry *entry = &lists[side]->items[i];
            const char *kind = mp_match_entry_is_self(entry) ? own_kind : entry->kind;
            add_uses(arena, uses, item, kind, &entry->refs.sources);
            add_uses(arena, uses, item, kind, &entry->refs.sinks);
        }
}

struct mp_path_uses mp_relationship_paths(struct mp_arena *arena, const struct mp_relationship *relationship) {
    struct mp_path_uses uses = {0};
    for (size_t i = 0; i < relationship->sets.count; i++) {
        const struct mp_selector_set *set = &relationship->sets.items[i];
        for (size_t k = 0; k < set->from.count; k++)
            add_item_uses(arena, &uses, &set->from.items[k]);
        for (size_t k = 0; k < set->to.count; k++)
            add_item_uses(arena, &uses, &set->to.items[k]);
    }
    return uses;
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
