// SPDX-License-Identifier: Apache-2.0
#include "base/map.h"
#include "diff/normalize.h"
#include "doc/write.h"

#include <stdio.h>
#include <string.h>

enum {
    SHOWN_BYTES = 72,      /* of a value in a message */
    MAX_DIFFERENCES = 1000 /* in one definition: nobody reads more, and each holds a pointer as long as it is deep */
};

struct walk {
    struct mp_arena *arena;
    struct mp_buffer pointer;
    bool in_schema;
    struct mp_differences found;
};

static void compare(struct walk *walk, const struct mp_node *expected, const struct mp_node *actual);

static void record(struct walk *walk, const struct mp_node *expected, const struct mp_node *actual) {
    const char *pointer = mp_arena_strdup(walk->arena, mp_buffer_text(&walk->pointer));
    MP_PUSH(walk->arena, &walk->found, (struct mp_difference){pointer, walk->in_schema, expected, actual});
}

static void compare_at(struct walk *walk, const char *segment, const struct mp_node *expected,
                       const struct mp_node *actual) {
    size_t len = walk->pointer.len;
    mp_pointer_add(&walk->pointer, segment);
    compare(walk, expected, actual);
    mp_buffer_set_len(&walk->pointer, len);
}

static struct mp_map index_members(struct mp_arena *arena, const struct mp_node *object) {
    struct mp_map members = {0};
    MP_FOR_EACH (member, object)
        mp_map_put(arena, &members, member->key, member);
    return members;
}

static void compare_objects(struct walk *walk, const struct mp_node *expected, const struct mp_node *actual) {
    struct mp_map in_expected = index_members(walk->arena, expected), in_actual = index_members(walk->arena, actual);
    MP_FOR_EACH (member, expected)
        if (mp_map_get(&in_expected, member->key) == member)
            compare_at(walk, member->key, member, mp_map_get(&in_actual, member->key));
    MP_FOR_EACH (member, actual)
        if (!mp_map_get(&in_expected, member->key))
            compare_at(walk, member->key, NULL, member);
}

static void compare_arrays(struct walk *walk, const struct mp_node *expected, const struct mp_node *actual) {
    const struct mp_node *a = expected->first, *b = actual->first;
    for (size_t index = 0; a || b; index++, a = a ? a->next : NULL, b = b ? b->next : NULL) {
        char segment[24];
        snprintf(segment, sizeof segment, "%zu", index);
        compare_at(walk, segment, a, b);
    }
}

/* False if this is not a component's schema, or if one side is not JSON. */
static bool compare_schemas(struct walk *walk, const struct mp_node *expected, const struct mp_node *actual) {
    if (walk->in_schema || !expected || !actual || expected->type != MP_STRING || actual->type != MP_STRING ||
        strcmp(mp_buffer_text(&walk->pointer), "/component/schema") != 0)
        return false;
    const struct mp_node *a = mp_json_parse(walk->arena, expected->text, expected->len, NULL);
    const struct mp_node *b = mp_json_parse(walk->arena, actual->text, actual->len, NULL);
    if (!a || !b)
        return false;
    walk->in_schema = true;
    compare(walk, a, b);
    walk->in_schema = false;
    return true;
}

/* Outside a schema an absent object is an empty one, so that the pointer reaches the value that was set. */
static bool are_objects(const struct walk *walk, const struct mp_node *expected, const struct mp_node *actual) {
    if (expected && actual)
        return expected->type == MP_OBJECT && actual->type == MP_OBJECT;
    const struct mp_node *present = expected ? expected : actual;
    return !walk->in_schema && mp_node_is(present, MP_OBJECT) && mp_node_count(present) > 0;
}

static void compare(struct walk *walk, const struct mp_node *expected, const struct mp_node *actual) {
    if (walk->found.count >= MAX_DIFFERENCES)
        return;
    if (are_objects(walk, expected, actual))
        compare_objects(walk, expected, actual);
    else if (mp_node_is(expected, MP_ARRAY) && mp_node_is(actual, MP_ARRAY))
        compare_arrays(walk, expected, actual);
    else if (!mp_node_equal(expected, actual) && !compare_schemas(walk, expected, actual))
        record(walk, expected, actual);
}

static const struct mp_node *nearest(struct mp_arena *arena, const struct mp_node *root,
                                     const struct mp_difference *difference) {
    char *pointer = mp_arena_strdup(arena, difference->in_schema ? "/component/schema" : difference->pointer);
    for (char *slash = pointer + strlen(pointer); slash && slash != pointer; slash = strrchr(pointer, '/')) {
        *slash = '\0';
        const struct mp_node *node = mp_node_at_pointer(root, pointer);
        if (node)
            return node;
    }
    return root;
}

struct mp_differences mp_normalized_differences(struct mp_arena *arena, const struct mp_definition *definition,
                                                const struct mp_node *expected, const struct mp_node *actual) {
    struct walk walk = {.arena = arena};
    compare(&walk, expected, actual);
    mp_buffer_free(&walk.pointer);
    for (size_t i = 0; i < walk.found.count; i++)
        walk.found.items[i].place = nearest(arena, definition->packed, &walk.found.items[i]);
    return walk.found;
}

const char *mp_difference_text(struct mp_arena *arena, const struct mp_node *value) {
    if (!value)
        return "nothing";
    const char *text = mp_json_text(arena, value);
    size_t len = SHOWN_BYTES;
    if (strlen(text) <= len)
        return text;
    while (((unsigned char)text[len] & 0xC0) == 0x80)
        len--;
    return mp_arena_printf(arena, "%.*s...", (int)len, text);
}
