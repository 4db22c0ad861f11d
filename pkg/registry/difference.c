// SPDX-License-Identifier: Apache-2.0
#include "base/map.h"
#include "doc/write.h"
#include "registry/content.h"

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

static void compare(struct walk *walk, const struct mp_node *wanted, const struct mp_node *held);

static void record(struct walk *walk, const struct mp_node *wanted, const struct mp_node *held) {
    const char *pointer = mp_arena_strdup(walk->arena, mp_buffer_text(&walk->pointer));
    MP_PUSH(walk->arena, &walk->found, (struct mp_difference){pointer, walk->in_schema, wanted, held});
}

static void compare_at(struct walk *walk, const char *segment, const struct mp_node *wanted,
                       const struct mp_node *held) {
    size_t len = walk->pointer.len;
    mp_pointer_add(&walk->pointer, segment);
    compare(walk, wanted, held);
    mp_buffer_set_len(&walk->pointer, len);
}

static struct mp_map index_members(struct mp_arena *arena, const struct mp_node *object) {
    struct mp_map members = {0};
    MP_FOR_EACH (member, object)
        mp_map_put(arena, &members, member->key, member);
    return members;
}

static void compare_objects(struct walk *walk, const struct mp_node *wanted, const struct mp_node *held) {
    struct mp_map in_wanted = index_members(walk->arena, wanted), in_held = index_members(walk->arena, held);
    MP_FOR_EACH (member, wanted)
        if (mp_map_get(&in_wanted, member->key) == member)
            compare_at(walk, member->key, member, mp_map_get(&in_held, member->key));
    MP_FOR_EACH (member, held)
        if (!mp_map_get(&in_wanted, member->key))
            compare_at(walk, member->key, NULL, member);
}

static void compare_arrays(struct walk *walk, const struct mp_node *wanted, const struct mp_node *held) {
    const struct mp_node *a = wanted->first, *b = held->first;
    for (size_t index = 0; a || b; index++, a = a ? a->next : NULL, b = b ? b->next : NULL) {
        char segment[24];
        snprintf(segment, sizeof segment, "%zu", index);
        compare_at(walk, segment, a, b);
    }
}

/* False if this is not a component's schema, or if one side is not JSON. */
static bool compare_schemas(struct walk *walk, const struct mp_node *wanted, const struct mp_node *held) {
    if (walk->in_schema || !wanted || !held || wanted->type != MP_STRING || held->type != MP_STRING ||
        strcmp(mp_buffer_text(&walk->pointer), "/component/schema") != 0)
        return false;
    const struct mp_node *a = mp_json_parse(walk->arena, wanted->text, wanted->len, NULL);
    const struct mp_node *b = mp_json_parse(walk->arena, held->text, held->len, NULL);
    if (!a || !b)
        return false;
    walk->in_schema = true;
    compare(walk, a, b);
    walk->in_schema = false;
    return true;
}

/* Outside a schema an absent object is an empty one, so that the pointer reaches the value that was set. */
static bool are_objects(const struct walk *walk, const struct mp_node *wanted, const struct mp_node *held) {
    if (wanted && held)
        return wanted->type == MP_OBJECT && held->type == MP_OBJECT;
    const struct mp_node *present = wanted ? wanted : held;
    return !walk->in_schema && mp_node_is(present, MP_OBJECT) && mp_node_count(present) > 0;
}

static void compare(struct walk *walk, const struct mp_node *wanted, const struct mp_node *held) {
    if (walk->found.count >= MAX_DIFFERENCES)
        return;
    if (are_objects(walk, wanted, held))
        compare_objects(walk, wanted, held);
    else if (mp_node_is(wanted, MP_ARRAY) && mp_node_is(held, MP_ARRAY))
        compare_arrays(walk, wanted, held);
    else if (!mp_node_equal(wanted, held) && !compare_schemas(walk, wanted, held))
        record(walk, wanted, held);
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

struct mp_differences mp_content_differences(struct mp_arena *arena, const struct mp_definition *definition,
                                             const struct mp_node *wanted, const struct mp_node *held) {
    struct walk walk = {.arena = arena};
    compare(&walk, wanted, held);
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
