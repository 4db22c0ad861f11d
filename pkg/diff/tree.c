// SPDX-License-Identifier: Apache-2.0
/* Finds where two definitions differ in meaning, for diff, import and verify alike. */
#include "diff/tree.h"

#include "base/map.h"
#include "base/pattern.h"
#include "base/text.h"
#include "doc/write.h"
#include "jsonschema/keywords.h"
#include "model/relationship.h"

#include <stdio.h>
#include <string.h>

/* Of one definition. Each pointer is as long as its value is deep, so they could outgrow the files many times over. */
enum { MAX_POINTER_BYTES = 4 << 20 };
enum { SHOWN_BYTES = 72 }; /* of a value in a message */

/* What a value is. The same key may name a keyword, a user's field or mere data. */
enum role { ORDERED, DEFINITION, DEFINITION_SET, SELECTORS, SCHEMA, SCHEMA_TABLE, SCHEMA_SET, VALUE_SET };

static enum role role_in_schema(const char *key) {
    if (!key) /* an item of a list of schemas */
        return SCHEMA;
    if (mp_text_in(key, (const char *const[]){"required", "enum", "type", NULL}))
        return VALUE_SET;
    const struct mp_keyword *keyword = mp_keyword_find(key);
    if (keyword->content == MP_CONTENT_NAMED_SCHEMAS)
        return SCHEMA_TABLE;
    if (keyword->role == MP_KEYWORD_JUNCTOR)
        return SCHEMA_SET;
    bool has_schema = keyword->role == MP_KEYWORD_STRUCTURE || keyword->role == MP_KEYWORD_CONDITION ||
                      keyword->role == MP_KEYWORD_ADVANCED || mp_text_equal(key, MP_KEY_ORIGINAL);
    return has_schema ? SCHEMA : ORDERED;
}

/* The role of a child. `key` is NULL for an item of a list. */
static enum role role_of(enum role parent, const char *key) {
    if (parent == SCHEMA)
        return role_in_schema(key);
    if (parent == SCHEMA_TABLE || parent == SCHEMA_SET)
        return SCHEMA;
    if (parent == DEFINITION_SET || parent == SELECTORS)
        return DEFINITION;
    if (parent != DEFINITION || !key)
        return ORDERED;
    if (mp_text_in(key, (const char *const[]){"selectors", "capabilities", "entityState", NULL}))
        return DEFINITION_SET;
    if (mp_text_in(key, (const char *const[]){"from", "to", NULL}))
        return SELECTORS;
    return mp_text_in(key, (const char *const[]){"allow", "deny", "metadata", NULL}) ? DEFINITION : ORDERED;
}

/* Whether two selectors of a list may pick the same component: they have one kind, or one of them is a pattern. */
static bool may_overlap(const struct mp_node *selectors) {
    struct mp_arena scratch = {0};
    struct mp_map kinds = {0};
    MP_FOR_EACH (selector, selectors) {
        const char *kind = mp_node_string(selector, "kind");
        if (!mp_selector_is_wildcard(kind) && mp_pattern_is_literal(kind))
            mp_map_put(&scratch, &kinds, kind, selector);
    }
    mp_arena_free(&scratch);
    return kinds.count < selectors->count;
}

/* The engines try every allowed selector, but for a binding or siblings Go's takes the last or first that fits. */
static bool engine_picks_by_order(const struct mp_node *selectors) {
    const struct mp_node *root = selectors;
    while (root->parent)
        root = root->parent;
    const char *type = mp_node_string(root, "type");
    bool picks_one = mp_text_equal_nocase(type, "binding") || mp_text_equal_nocase(type, "sibling");
    bool is_allowed = selectors->parent && mp_text_equal(selectors->parent->key, "allow");
    return picks_one && is_allowed && may_overlap(selectors);
}

static bool is_set(const struct mp_node *list, enum role role) {
    if (role == SELECTORS)
        return list->count < 2 || !engine_picks_by_order(list);
    return role == DEFINITION_SET || role == SCHEMA_SET || role == VALUE_SET;
}

/* Equal for values that differ only in the order of their keys and sets. */
static struct mp_digest fingerprint(const struct mp_node *node, enum role role) {
    struct mp_buffer text = {0};
    if (node->key && node->parent)
        mp_json_write_string(&text, node->key, node->key_len);
    if (role == ORDERED || !node->count) {
        mp_json_write_sorted(&text, node);
    } else {
        struct mp_arena scratch = {0};
        struct mp_strings children = {0};
        MP_FOR_EACH (child, node) {
            struct mp_digest digest = fingerprint(child, role_of(role, child->key));
            MP_PUSH(&scratch, &children, mp_arena_strdup(&scratch, digest.text));
        }
        if (node->type == MP_OBJECT || is_set(node, role))
            mp_strings_sort(&children);
        mp_buffer_puts(&text, mp_text_join(&scratch, &children, ""));
        mp_arena_free(&scratch);
    }
    struct mp_digest digest = mp_digest_of(text.data, text.len);
    mp_buffer_free(&text);
    return digest;
}

struct mp_digest mp_tree_fingerprint(const struct mp_node *definition) {
    return fingerprint(definition, DEFINITION);
}

struct items {
    const struct mp_node **items;
    size_t count;
};

/* From each fingerprint to how often the set has it; `in_order` receives those of the items. */
static struct mp_map count_items(struct mp_strings *in_order, struct mp_arena *arena, const struct mp_node *set,
                                 enum role role) {
    struct mp_map counts = {0};
    MP_FOR_EACH (item, set) {
        struct mp_digest digest = fingerprint(item, role_of(role, NULL));
        MP_PUSH(arena, in_order, mp_arena_strdup(arena, digest.text));
        size_t *count = mp_map_ensure(arena, &counts, in_order->items[in_order->count - 1], sizeof *count);
        ++*count;
    }
    return counts;
}

/* The items that the other set has no equal left for. This uses up `others`. */
static struct items only_in(struct mp_arena *arena, const struct mp_node *set, struct mp_strings fingerprints,
                            const struct mp_map *others) {
    struct items only = {0};
    const struct mp_node *item = set->first;
    for (size_t i = 0; i < fingerprints.count; i++, item = item->next) {
        size_t *count = mp_map_get(others, fingerprints.items[i]);
        if (count && *count)
            --*count;
        else
            MP_PUSH(arena, &only, item);
    }
    return only;
}

struct walk {
    struct mp_arena *arena;
    struct mp_differences found;
    struct mp_buffer pointer;
    size_t pointer_bytes;
    bool in_schema;
};

static void compare(struct walk *walk, const struct mp_node *before, const struct mp_node *after, enum role role);

static void record(struct walk *walk, const struct mp_node *before, const struct mp_node *after) {
    if (walk->pointer_bytes > MAX_POINTER_BYTES) {
        walk->found.unlisted++;
        return;
    }
    walk->pointer_bytes += walk->pointer.len;
    const char *pointer = mp_arena_strdup(walk->arena, mp_buffer_text(&walk->pointer));
    MP_PUSH(walk->arena, &walk->found, (struct mp_difference){pointer, before, after});
}

static void compare_children(struct walk *walk, const struct mp_node *before, const struct mp_node *after,
                             enum role parent) {
    const struct mp_node *named = after ? after : before;
    size_t len = walk->pointer.len;
    char index[16];
    snprintf(index, sizeof index, "%u", (unsigned)named->index);
    mp_pointer_add(&walk->pointer, named->key ? named->key : index);
    compare(walk, before, after, role_of(parent, named->key));
    mp_buffer_set_len(&walk->pointer, len);
}

/* Of a key that a schema repeats, the last value counts. */
static void compare_objects(struct walk *walk, const struct mp_node *before, const struct mp_node *after,
                            enum role role) {
    struct mp_arena scratch = {0};
    struct mp_map in_before = {0}, in_after = {0};
    MP_FOR_EACH (member, before)
        mp_map_put(&scratch, &in_before, member->key, member);
    MP_FOR_EACH (member, after)
        mp_map_put(&scratch, &in_after, member->key, member);
    MP_FOR_EACH (member, after)
        if (mp_map_get(&in_after, member->key) == member)
            compare_children(walk, mp_map_get(&in_before, member->key), member, role);
    MP_FOR_EACH (member, before)
        if (!mp_map_get(&in_after, member->key))
            compare_children(walk, member, NULL, role);
    mp_arena_free(&scratch);
}

/* What both sides have is set aside. Of the rest, objects pair up in order, as edits of each other. */
static void compare_sets(struct walk *walk, const struct mp_node *before, const struct mp_node *after, enum role role) {
    struct mp_arena scratch = {0};
    struct mp_strings old_prints = {0}, new_prints = {0};
    struct mp_map old_counts = count_items(&old_prints, &scratch, before, role);
    struct mp_map new_counts = count_items(&new_prints, &scratch, after, role);
    struct items removed = only_in(&scratch, before, old_prints, &new_counts);
    struct items added = only_in(&scratch, after, new_prints, &old_counts);
    size_t paired = 0;
    for (; paired < removed.count && paired < added.count && role != VALUE_SET; paired++)
        compare_children(walk, removed.items[paired], added.items[paired], role);
    for (size_t i = paired; i < removed.count; i++)
        compare_children(walk, removed.items[i], NULL, role);
    for (size_t i = paired; i < added.count; i++)
        compare_children(walk, NULL, added.items[i], role);
    mp_arena_free(&scratch);
}

static void compare_lists(struct walk *walk, const struct mp_node *before, const struct mp_node *after,
                          enum role role) {
    if (role == VALUE_SET && mp_node_equal(before, after))
        return;
    /* Kubernetes wraps every level in an allOf of one, which needs no fingerprints. */
    bool needs_matching = role == VALUE_SET || before->count > 1 || after->count > 1;
    if (needs_matching && is_set(before, role) && is_set(after, role)) {
        compare_sets(walk, before, after, role);
        return;
    }
    const struct mp_node *old_item = before->first, *new_item = after->first;
    while (old_item || new_item) {
        compare_children(walk, old_item, new_item, role);
        old_item = old_item ? old_item->next : NULL;
        new_item = new_item ? new_item->next : NULL;
    }
}

/* False if these are not a component's schemas, or if one is not JSON. */
static bool compare_schemas(struct walk *walk, const struct mp_node *before, const struct mp_node *after) {
    if (walk->in_schema || !mp_node_is(before, MP_STRING) || !mp_node_is(after, MP_STRING) ||
        !mp_text_equal(mp_buffer_text(&walk->pointer), "/component/schema"))
        return false;
    before = mp_json_parse(walk->arena, before->text, before->len, NULL);
    after = mp_json_parse(walk->arena, after->text, after->len, NULL);
    if (!before || !after)
        return false;
    walk->in_schema = true;
    compare(walk, before, after, SCHEMA);
    walk->in_schema = false;
    return true;
}

/* Outside a schema, a group of keys that comes or goes is told key by key. An item of a list is told whole. */
static bool are_objects(const struct walk *walk, const struct mp_node *before, const struct mp_node *after) {
    const struct mp_node *one = before ? before : after;
    if (before && after)
        return before->type == MP_OBJECT && after->type == MP_OBJECT;
    return !walk->in_schema && mp_node_is(one, MP_OBJECT) && one->key && one->count;
}

static void compare(struct walk *walk, const struct mp_node *before, const struct mp_node *after, enum role role) {
    if (mp_node_is(before, MP_ARRAY) && mp_node_is(after, MP_ARRAY))
        compare_lists(walk, before, after, role);
    else if (are_objects(walk, before, after))
        compare_objects(walk, before, after, role);
    else if (!before || !after || (!mp_node_equal(before, after) && !compare_schemas(walk, before, after)))
        record(walk, before, after);
}

struct mp_differences mp_tree_differences(struct mp_arena *arena, const struct mp_node *before,
                                          const struct mp_node *after) {
    struct walk walk = {.arena = arena};
    compare(&walk, before, after, DEFINITION);
    mp_buffer_free(&walk.pointer);
    return walk.found;
}

const char *mp_difference_text(struct mp_arena *arena, const struct mp_node *value) {
    if (!value)
        return "nothing";
    const char *text = mp_json_text(arena, value);
    if (strlen(text) <= SHOWN_BYTES)
        return text;
    return mp_arena_printf(arena, "%.*s...", (int)mp_utf8_start(text, SHOWN_BYTES), text);
}
