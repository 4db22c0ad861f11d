// SPDX-License-Identifier: Apache-2.0
#include "diff/tree.h"

#include "base/digest.h"
#include "base/map.h"
#include "base/text.h"
#include "doc/write.h"

#include <stdio.h>

/* Of one definition. Each pointer is as long as its value is deep, so they could outgrow the files many times over. */
enum { MAX_POINTER_BYTES = 4 << 20 };

/* What a value is. The same key may name a keyword, a user's field or mere data. */
enum role { ORDERED, DEFINITION, DEFINITION_SET, SCHEMA, SCHEMA_TABLE, SCHEMA_SET, VALUE_SET };

/* Within one role, a child's key gives its role; an array's items have the key "". */
static const struct {
    const char *const *keys;
    enum role parent, child;
} roles[] = {
    {(const char *const[]){"selectors", "from", "to", "capabilities", "entityState", NULL}, DEFINITION, DEFINITION_SET},
    {(const char *const[]){"allow", "deny", "metadata", NULL}, DEFINITION, DEFINITION},
    {(const char *const[]){"properties", "patternProperties", "definitions", "$defs", NULL}, SCHEMA, SCHEMA_TABLE},
    {(const char *const[]){"allOf", "anyOf", "oneOf", NULL}, SCHEMA, SCHEMA_SET},
    {(const char *const[]){"required", "enum", "type", NULL}, SCHEMA, VALUE_SET},
    {(const char *const[]){"", "items", "additionalProperties", "not", "if", "then", "else", NULL}, SCHEMA, SCHEMA},
    {NULL, DEFINITION_SET, DEFINITION},
    {NULL, SCHEMA_TABLE, SCHEMA},
    {NULL, SCHEMA_SET, SCHEMA},
};

static enum role role_of(enum role parent, const char *key) {
    for (size_t i = 0; i < MP_COUNT(roles); i++)
        if (roles[i].parent == parent && (!roles[i].keys || mp_text_in(key ? key : "", roles[i].keys)))
            return roles[i].child;
    return ORDERED;
}

static bool is_set(enum role role) {
    return role == DEFINITION_SET || role == SCHEMA_SET || role == VALUE_SET;
}

static void write_meaning(struct mp_buffer *out, const struct mp_node *node, enum role role);

/* Equal for values that differ only in the order of their keys and sets. */
static struct mp_digest fingerprint(const struct mp_node *node, enum role role) {
    struct mp_buffer text = {0};
    if (node->key)
        mp_json_write_string(&text, node->key, node->key_len);
    write_meaning(&text, node, role);
    struct mp_digest digest = mp_digest_of(text.data, text.len);
    mp_buffer_free(&text);
    return digest;
}

static void write_meaning(struct mp_buffer *out, const struct mp_node *node, enum role role) {
    if (role == ORDERED || !node->count) {
        mp_json_write_sorted(out, node);
        return;
    }
    struct mp_arena arena = {0};
    struct mp_strings parts = {0};
    MP_FOR_EACH (child, node) {
        struct mp_digest digest = fingerprint(child, role_of(role, child->key));
        MP_PUSH(&arena, &parts, mp_arena_strdup(&arena, digest.text));
    }
    if (node->type == MP_OBJECT || is_set(role))
        mp_strings_sort(&parts);
    mp_buffer_puts(out, mp_text_join(&arena, &parts, ""));
    mp_arena_free(&arena);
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
        void **slot = mp_map_slot(arena, &counts, in_order->items[in_order->count - 1]);
        size_t *count = *slot = *slot ? *slot : mp_arena_alloc(arena, 1, sizeof *count);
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
    struct mp_diff_change *change;
    struct mp_buffer pointer;
    size_t pointer_bytes;
    bool in_schema;
};

static void compare(struct walk *walk, const struct mp_node *before, const struct mp_node *after, enum role role);

static void record(struct walk *walk, const struct mp_node *before, const struct mp_node *after) {
    if (walk->pointer_bytes > MAX_POINTER_BYTES) {
        walk->change->unlisted++;
        return;
    }
    walk->pointer_bytes += walk->pointer.len;
    const char *pointer = mp_arena_strdup(walk->arena, mp_buffer_text(&walk->pointer));
    MP_PUSH(walk->arena, &walk->change->differences, (struct mp_diff_value){pointer, before, after});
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

static void compare_objects(struct walk *walk, const struct mp_node *before, const struct mp_node *after,
                            enum role role) {
    struct mp_arena scratch = {0};
    struct mp_map unmatched = {0};
    MP_FOR_EACH (member, before)
        mp_map_put(&scratch, &unmatched, member->key, member);
    MP_FOR_EACH (member, after) {
        void **slot = mp_map_slot(&scratch, &unmatched, member->key);
        compare_children(walk, *slot, member, role);
        *slot = NULL;
    }
    MP_FOR_EACH (member, before)
        if (mp_map_get(&unmatched, member->key))
            compare_children(walk, member, NULL, role);
    mp_arena_free(&scratch);
}

/* What both sides have is set aside. Of the rest, objects pair up in order, as edits of each other. */
static void compare_sets(struct walk *walk, const struct mp_node *before, const struct mp_node *after, enum role role) {
    struct mp_arena scratch = {0};
    struct mp_strings old_prints = {0}, new_prints = {0};
    struct mp_map old_counts = count_items(&old_prints, &scratch, before, role);
    struct mp_map new_counts = count_items(&new_prints, &scratch, after, role);
    struct items gone = only_in(&scratch, before, old_prints, &new_counts);
    struct items come = only_in(&scratch, after, new_prints, &old_counts);
    size_t paired = 0;
    for (; paired < gone.count && paired < come.count && role != VALUE_SET; paired++)
        compare_children(walk, gone.items[paired], come.items[paired], role);
    for (size_t i = paired; i < gone.count; i++)
        compare_children(walk, gone.items[i], NULL, role);
    for (size_t i = paired; i < come.count; i++)
        compare_children(walk, NULL, come.items[i], role);
    mp_arena_free(&scratch);
}

static void compare_lists(struct walk *walk, const struct mp_node *before, const struct mp_node *after,
                          enum role role) {
    for (const struct mp_node *a = before->first, *b = after->first; a || b; a = a ? a->next : a, b = b ? b->next : b)
        compare_children(walk, a, b, role);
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
    bool are_arrays = mp_node_is(before, MP_ARRAY) && mp_node_is(after, MP_ARRAY);
    /* Kubernetes wraps every level in an allOf of one, which needs no fingerprints. */
    if (are_arrays && (role == VALUE_SET || (is_set(role) && (before->count > 1 || after->count > 1))))
        compare_sets(walk, before, after, role);
    else if (are_arrays)
        compare_lists(walk, before, after, role);
    else if (are_objects(walk, before, after))
        compare_objects(walk, before, after, role);
    else if (!before || !after || (!mp_node_equal(before, after) && !compare_schemas(walk, before, after)))
        record(walk, before, after);
}

void mp_diff_values(struct mp_diff_change *change, struct mp_arena *arena, const struct mp_node *before,
                    const struct mp_node *after) {
    struct walk walk = {.arena = arena, .change = change};
    compare(&walk, before, after, DEFINITION);
    mp_buffer_free(&walk.pointer);
}
