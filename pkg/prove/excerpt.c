// SPDX-License-Identifier: Apache-2.0
/* Cuts a large definition down to what bears on one trial or one control, which keeps a proof linear. */
#include "prove/excerpt.h"

#include "base/pattern.h"
#include "base/text.h"
#include "eval/match.h"

#include <string.h>

/*
 * An item is filed under a key: its kind, followed by a path if it cannot match without a value there. A design offers
 * every key that its components could satisfy. An engine may take a kind for every kind that contains it, so those are
 * all the substrings of their kinds. The empty kind stands for wildcards and patterns.
 */
enum { KIND_BYTES = 64 }; /* of a kind in a key; bounds the number of substrings */
enum { FROM, TO, SIDES };

struct positions {
    size_t *items;
    size_t count;
};

struct indexed_set {
    struct mp_map sides[SIDES]; /* keys to the positions of items */
};

struct mp_item_index {
    const struct mp_relationship *relationship;
    struct mp_map uses;        /* every kind and key, to how many items could be filed under it */
    struct mp_map sets_by_key; /* to the positions of sets */
    struct indexed_set *sets;
    bool uses_paths; /* only for edges, and only if no instance can write a value that the design lacks */
};

/* Whether a pair of values may match though they differ, so that an instance overwrites its sink. */
static bool may_overwrite(const struct mp_relationship *relationship) {
    for (size_t i = 0; i < relationship->sets.count; i++) {
        const struct mp_items *items = &relationship->sets.items[i].from;
        for (size_t j = 0; j < items->count; j++) {
            MP_FOR_EACH (row, items->items[j].matrix) {
                if (!(mp_match_tests_of(mp_engine_traits_of(MP_ENGINE_GO), row) & (MP_TEST_EQUAL | MP_TEST_PRINTED)))
                    return true;
            }
        }
    }
    return false;
}

bool mp_excerpt_is_possible(const struct mp_relationship *relationship) {
    /* An inventory adds parents of any of its kinds, and they can pass an overwritten value on. */
    if (relationship->policy == MP_POLICY_INVENTORY)
        return !may_overwrite(relationship);
    /* The children of aliases are not in the design, and every one is tried on every parent. */
    return relationship->policy != MP_POLICY_ALIAS && relationship->policy != MP_POLICY_NONE;
}

static const struct mp_items *side_of(const struct mp_selector_set *set, int side) {
    return side == FROM ? &set->from : &set->to;
}

static const struct mp_field_paths *paths_of(const struct mp_item *item) {
    return item->patch.sources.count ? &item->patch.sources : &item->patch.sinks;
}

static const char *kind_key(struct mp_arena *arena, const struct mp_item *item) {
    if (!item->kind || !mp_pattern_is_literal(item->kind))
        return "";
    return mp_arena_printf(arena, "%.*s", KIND_BYTES, item->kind);
}

static const char *extend_key(struct mp_arena *arena, const char *key, const char *segment) {
    size_t number = 0;
    if (mp_text_to_size(&number, segment))
        return mp_arena_printf(arena, "%s\n%zu", key, number);
    return mp_arena_printf(arena, "%s\n%s", key, segment);
}

static const char *path_key(struct mp_arena *arena, const char *key, const struct mp_strings *path) {
    for (size_t i = 0; i < path->count; i++)
        key = extend_key(arena, key, path->items[i]);
    return key;
}

/* What holds at one position of the lists of paths, for all the items of a set. */
struct column {
    unsigned tests;
    bool is_name[SIDES]; /* displayName, which every component of a trial has */
};

/* How many positions all items have; 0 if one of them has both sources and sinks. */
static size_t column_count(const struct mp_selector_set *set) {
    size_t count = set->from.count ? SIZE_MAX : 0;
    for (int side = 0; side < SIDES; side++) {
        for (size_t i = 0; i < side_of(set, side)->count; i++) {
            const struct mp_item *item = &side_of(set, side)->items[i];
            if (item->patch.sources.count && item->patch.sinks.count)
                return 0;
            if (paths_of(item)->count < count)
                count = paths_of(item)->count;
        }
    }
    return count;
}

static struct column *read_columns(struct mp_arena *arena, const struct mp_selector_set *set, size_t count) {
    struct column *columns = mp_arena_alloc(arena, count + 1, sizeof *columns);
    for (size_t i = 0; i < count; i++)
        columns[i] = (struct column){MP_TEST_EQUAL | MP_TEST_NOT_NULL, {true, true}};
    for (int side = 0; side < SIDES; side++) {
        for (size_t i = 0; i < side_of(set, side)->count; i++) {
            const struct mp_item *item = &side_of(set, side)->items[i];
            const struct mp_node *row = mp_node_first(item->matrix);
            for (size_t j = 0; j < count; j++, row = row ? row->next : NULL) {
                const struct mp_strings *path = &paths_of(item)->items[j];
                columns[j].is_name[side] &= path->count == 1 && strcmp(path->items[0], "displayName") == 0;
                if (side == FROM)
                    columns[j].tests &= mp_match_tests_of(mp_engine_traits_of(MP_ENGINE_GO), row);
            }
        }
    }
    return columns;
}

static size_t *uses_of(struct mp_arena *arena, struct mp_item_index *index, const char *key) {
    return mp_map_ensure(arena, &index->uses, key, sizeof(size_t));
}

/* For each item of one side, the keys that it could be filed under. They are counted in the index. */
static struct mp_strings *list_keys(struct mp_arena *arena, struct mp_item_index *index,
                                    const struct mp_selector_set *set, int side) {
    size_t count = index->uses_paths ? column_count(set) : 0;
    const struct column *columns = read_columns(arena, set, count);
    const struct mp_items *items = side_of(set, side);
    struct mp_strings *keys = mp_arena_alloc(arena, items->count + 1, sizeof *keys);
    for (size_t i = 0; i < items->count; i++) {
        const char *kind = kind_key(arena, &items->items[i]);
        for (size_t j = 0; j < count; j++) {
            bool equals_name = (columns[j].tests & MP_TEST_EQUAL) && columns[j].is_name[!side];
            if (equals_name || (columns[j].tests & MP_TEST_NOT_NULL))
                MP_PUSH(arena, &keys[i], path_key(arena, kind, &paths_of(&items->items[i])->items[j]));
        }
        MP_PUSH(arena, &keys[i], kind);
        for (size_t j = 0; j < keys[i].count; j++)
            ++*uses_of(arena, index, keys[i].items[j]);
    }
    return keys;
}

static void file_under(struct mp_arena *arena, struct mp_map *map, const char *key, size_t position) {
    struct positions *positions = mp_map_ensure(arena, map, key, sizeof *positions);
    if (!positions->count || positions->items[positions->count - 1] != position)
        MP_PUSH(arena, positions, position);
}

/* Files each item under its rarest key. A set needs both its sides, so it is filed under the rarer one alone. */
static void file_set(struct mp_arena *arena, struct mp_item_index *index, size_t position,
                     struct mp_strings *const keys[SIDES]) {
    const struct mp_selector_set *set = &index->relationship->sets.items[position];
    struct mp_strings chosen[SIDES] = {0};
    size_t uses[SIDES] = {0};
    for (int side = 0; side < SIDES; side++) {
        for (size_t i = 0; i < side_of(set, side)->count; i++) {
            const char *rarest = keys[side][i].items[0];
            for (size_t j = 1; j < keys[side][i].count; j++) {
                if (*uses_of(arena, index, keys[side][i].items[j]) < *uses_of(arena, index, rarest))
                    rarest = keys[side][i].items[j];
            }
            file_under(arena, &index->sets[position].sides[side], rarest, i);
            MP_PUSH(arena, &chosen[side], rarest);
            uses[side] += *uses_of(arena, index, rarest);
        }
    }
    /* Labels can pair items of different sets, and an inventory's `deny` can take away the pairs of other sets. */
    enum mp_policy policy = index->relationship->policy;
    int rarer = uses[FROM] < uses[TO] ? FROM : TO;
    for (int side = 0; side < SIDES; side++) {
        for (size_t i = 0; (side == rarer || policy == MP_POLICY_LABELS) && i < chosen[side].count; i++)
            file_under(arena, &index->sets_by_key, chosen[side].items[i], position);
    }
    for (size_t i = 0; policy == MP_POLICY_INVENTORY && i < set->deny_from.count; i++) {
        const char *kind = kind_key(arena, &set->deny_from.items[i]);
        ++*uses_of(arena, index, kind);
        file_under(arena, &index->sets_by_key, kind, position);
    }
}

const struct mp_item_index *mp_item_index_new(struct mp_arena *arena, const struct mp_relationship *relationship) {
    size_t count = relationship->sets.count;
    struct mp_item_index *index = mp_arena_alloc(arena, 1, sizeof *index);
    index->relationship = relationship;
    index->uses_paths = relationship->policy == MP_POLICY_EDGE && !may_overwrite(relationship);
    index->sets = mp_arena_alloc(arena, count, sizeof *index->sets);
    struct mp_strings **keys = mp_arena_alloc(arena, count * SIDES, sizeof *keys);
    for (size_t i = 0; i < count; i++) {
        for (int side = 0; side < SIDES; side++)
            keys[i * SIDES + side] = list_keys(arena, index, &relationship->sets.items[i], side);
    }
    for (size_t i = 0; i < count; i++)
        file_set(arena, index, i, &keys[i * SIDES]);
    return index;
}

static void offer_values(struct mp_strings *keys, struct mp_arena *arena, const struct mp_item_index *index,
                         const char *key, const struct mp_node *value) {
    if (mp_map_get(&index->uses, key))
        MP_PUSH(arena, keys, key);
    MP_FOR_EACH (child, value) {
        const char *segment = child->key ? child->key : mp_arena_printf(arena, "%zu", (size_t)child->index);
        offer_values(keys, arena, index, extend_key(arena, key, segment), child);
    }
}

static struct mp_strings offered_keys(struct mp_arena *arena, const struct mp_item_index *index,
                                      const struct mp_node *design) {
    struct mp_strings keys = {0};
    MP_FOR_EACH (component, mp_node_get(design, "components")) {
        if (mp_map_get(&index->uses, ""))
            offer_values(&keys, arena, index, "", component);
        for (const char *start = mp_node_string(component, "component.kind"); *start; start++) {
            char kind[KIND_BYTES + 1] = "";
            for (size_t i = 0; i < KIND_BYTES && start[i]; i++) {
                kind[i] = start[i];
                if (mp_map_get(&index->uses, kind))
                    offer_values(&keys, arena, index, mp_arena_strdup(arena, kind), component);
            }
        }
    }
    return keys;
}

static int compare_positions(const void *left, const void *right) {
    size_t a = *(const size_t *)left, b = *(const size_t *)right;
    return (a > b) - (a < b);
}

/* The positions that are filed under any of the keys, each once and in order. */
static struct positions look_up(struct mp_arena *arena, const struct mp_map *map, const struct mp_strings *keys) {
    struct positions all = {0}, distinct = {0};
    for (size_t i = 0; i < keys->count; i++) {
        const struct positions *filed = mp_map_get(map, keys->items[i]);
        for (size_t j = 0; filed && j < filed->count; j++)
            MP_PUSH(arena, &all, filed->items[j]);
    }
    mp_sort(all.items, all.count, sizeof *all.items, compare_positions);
    for (size_t i = 0; i < all.count; i++) {
        if (i == 0 || all.items[i] != all.items[i - 1])
            MP_PUSH(arena, &distinct, all.items[i]);
    }
    return distinct;
}

static struct mp_items pick_items(struct mp_arena *arena, const struct mp_items *items, struct positions positions) {
    struct mp_items picked = {0};
    for (size_t i = 0; i < positions.count; i++)
        MP_PUSH(arena, &picked, items->items[positions.items[i]]);
    return picked;
}

const struct mp_relationship *mp_excerpt_for_design(struct mp_arena *arena, const struct mp_item_index *index,
                                                    const struct mp_node *design) {
    struct mp_strings keys = offered_keys(arena, index, design);
    struct positions sets = look_up(arena, &index->sets_by_key, &keys);
    struct mp_relationship *excerpt = mp_arena_alloc(arena, 1, sizeof *excerpt);
    *excerpt = *index->relationship;
    excerpt->sets.items = NULL;
    excerpt->sets.count = 0;
    for (size_t i = 0; i < sets.count; i++) {
        struct mp_selector_set set = index->relationship->sets.items[sets.items[i]];
        const struct mp_map *sides = index->sets[sets.items[i]].sides;
        set.from = pick_items(arena, &set.from, look_up(arena, &sides[FROM], &keys));
        set.to = pick_items(arena, &set.to, look_up(arena, &sides[TO], &keys));
        MP_PUSH(arena, &excerpt->sets, set);
    }
    /* The rego engine can fail on a set that finds nothing, so an empty one stands for those that were left out. */
    if (sets.count < index->relationship->sets.count)
        MP_PUSH(arena, &excerpt->sets, (struct mp_selector_set){0});
    return excerpt;
}

/* A list that ends before `position` keeps its first path. */
static void set_one_path(struct mp_arena *arena, struct mp_node *object, const struct mp_refs *refs, size_t position) {
    const struct mp_field_paths *lists[] = {&refs->sources, &refs->sinks};
    static const char *const names[] = {"mutatorRef", "mutatedRef"};
    for (size_t i = 0; i < MP_COUNT(lists); i++) {
        if (lists[i]->count)
            mp_node_append(mp_node_ensure(arena, object, names[i], MP_ARRAY),
                           mp_node_borrow(arena, lists[i]->nodes[position < lists[i]->count ? position : 0]));
    }
}

static struct mp_node *cut_item(struct mp_arena *arena, const struct mp_item *item, size_t position) {
    struct mp_node *node = mp_node_new(arena, MP_OBJECT);
    mp_node_set_string(arena, node, "kind", item->kind);
    if (item->model)
        mp_node_set_string(arena, mp_node_ensure(arena, node, "model", MP_OBJECT), "name", item->model);
    set_one_path(arena, mp_node_ensure(arena, node, "patch", MP_OBJECT), &item->patch, position);
    const struct mp_match_entry *entries[] = {&item->match_from, &item->match_to};
    for (int side = 0; side < SIDES; side++) {
        if (!entries[side]->kind)
            continue;
        struct mp_node *match = mp_node_ensure(arena, node, "match", MP_OBJECT);
        struct mp_node *list = mp_node_ensure(arena, match, side == FROM ? "from" : "to", MP_ARRAY);
        struct mp_node *entry = mp_node_append(list, mp_node_new(arena, MP_OBJECT));
        mp_node_set_string(arena, entry, "kind", entries[side]->kind);
        set_one_path(arena, entry, &entries[side]->refs, position);
    }
    return node;
}

const struct mp_relationship *mp_excerpt_for_path(struct mp_arena *arena, const struct mp_relationship *relationship,
                                                  const struct mp_item *from, const struct mp_item *to, size_t position,
                                                  const struct mp_node *row) {
    struct mp_node *root = mp_node_new(arena, MP_OBJECT);
    mp_node_set_string(arena, root, "kind", relationship->kind);
    mp_node_set_string(arena, root, "type", relationship->type);
    mp_node_set_string(arena, root, "subType", relationship->sub_type);
    mp_node_set_bool(arena, mp_node_ensure(arena, root, "metadata", MP_OBJECT), "isAnnotation", false);
    struct mp_node *sets = mp_node_ensure(arena, root, "selectors", MP_ARRAY);
    struct mp_node *set = mp_node_append(sets, mp_node_new(arena, MP_OBJECT));
    mp_node_ensure(arena, set, "deny", MP_OBJECT);
    struct mp_node *allow = mp_node_ensure(arena, set, "allow", MP_OBJECT);
    struct mp_node *first = cut_item(arena, from, position);
    if (row)
        mp_node_append(mp_node_ensure(arena, first, "match_strategy_matrix", MP_ARRAY), mp_node_borrow(arena, row));
    mp_node_append(mp_node_ensure(arena, allow, "from", MP_ARRAY), first);
    mp_node_append(mp_node_ensure(arena, allow, "to", MP_ARRAY), cut_item(arena, to, position));
    return mp_relationship_of_definition(arena, root, relationship->model, "");
}
