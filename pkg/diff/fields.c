// SPDX-License-Identifier: Apache-2.0
/* Turns the pointers of differences into the dotted paths of fields. */
#include "diff/fields.h"

#include "base/fs.h"
#include "base/map.h"
#include "base/text.h"
#include "doc/write.h"
#include "jsonschema/keywords.h"
#include "jsonschema/schema.h"

#include <string.h>

static const char schema_pointer[] = "/component/schema";

static struct mp_strings segments_of(struct mp_arena *arena, const char *pointer) {
    struct mp_strings segments = {0};
    struct mp_buffer segment = {0};
    while (mp_pointer_next(&segment, &pointer))
        MP_PUSH(arena, &segments, mp_buffer_finish(&segment, arena));
    mp_buffer_free(&segment);
    return segments;
}

static void add_name(struct mp_arena *arena, struct mp_buffer *path, const char *name) {
    mp_buffer_printf(path, "%s%s", path->len ? "." : "", mp_field_path_format(arena, &(struct mp_strings){&name, 1}));
}

/* Follows one step from a schema to a schema inside it. Gives how many segments that takes, or 0 if it is none. */
static size_t descend(struct mp_arena *arena, struct mp_buffer *path, const char *const *segments, size_t count) {
    const char *key = segments[0];
    if (count > 1 && mp_keyword_find(key)->content == MP_CONTENT_NAMED_SCHEMAS) {
        if (!mp_text_equal(key, "properties"))
            add_name(arena, path, key);
        add_name(arena, path, segments[1]);
        return 2;
    }
    if (count > 2 && mp_keyword_role(key) == MP_KEYWORD_JUNCTOR)
        return 2;
    if (count > 1 && mp_text_equal(key, "items"))
        mp_buffer_puts(path, "[]");
    else if (count > 1 && mp_text_equal(key, "additionalProperties"))
        mp_buffer_puts(path, path->len ? ".*" : "*");
    else
        return 0;
    return 1;
}

struct mp_field_place mp_field_place_of(struct mp_arena *arena, const char *pointer) {
    bool in_schema = mp_path_within(pointer, schema_pointer);
    struct mp_strings rest = segments_of(arena, pointer + (in_schema ? strlen(schema_pointer) : 0));
    if (!in_schema)
        return (struct mp_field_place){false, mp_field_path_format(arena, &rest), ""};
    struct mp_buffer path = {0};
    for (size_t taken = 1; rest.count && taken; rest.items += taken, rest.count -= taken)
        taken = descend(arena, &path, rest.items, rest.count);
    /* The place of a value in a list such as `required` or `enum` says nothing. */
    size_t index = 0;
    if (rest.count == 2 && mp_text_to_size(&index, rest.items[1]))
        rest.count--;
    return (struct mp_field_place){true, mp_buffer_finish(&path, arena), mp_text_join(arena, &rest, ".")};
}

/* Merges each allOf of one schema into the schema around it, unless both have a keyword other than a description. */
static void unwrap(struct mp_arena *arena, struct mp_node *node) {
    MP_FOR_EACH (child, node)
        unwrap(arena, child);
    struct mp_node *wrapper = mp_node_is(node, MP_OBJECT) ? mp_node_get(node, "allOf") : NULL;
    if (!wrapper || wrapper->type != MP_ARRAY || wrapper->count != 1 || !mp_node_is(wrapper->first, MP_OBJECT))
        return;
    struct mp_map own = {0};
    MP_FOR_EACH (member, node)
        mp_map_put(arena, &own, member->key, member);
    MP_FOR_EACH (member, wrapper->first)
        if (mp_map_get(&own, member->key) && !mp_text_equal(member->key, "description"))
            return;
    mp_node_remove(wrapper);
    for (struct mp_node **member = mp_node_take_children(arena, wrapper->first); *member; member++)
        if (!mp_map_get(&own, (*member)->key))
            mp_node_append(node, *member);
}

/* A component with nothing but the unwrapped schema that the node lies in. */
static const struct mp_node *unwrapped_component(struct mp_arena *arena, const struct mp_node *node) {
    while (node->parent)
        node = node->parent;
    struct mp_node *schema = mp_node_borrow(arena, node), *root = mp_node_new(arena, MP_OBJECT);
    unwrap(arena, schema);
    mp_node_set_string(arena, mp_node_ensure(arena, root, "component", MP_OBJECT), "schema",
                       mp_json_text(arena, schema));
    return root;
}

/* Newer Kubernetes schemas wrap each object in an allOf, and its fields would seem to be removed. */
static struct mp_differences without_wrappers(struct mp_arena *arena, struct mp_differences differences) {
    const struct mp_node *before = NULL, *after = NULL;
    struct mp_differences others = {0}, wrappers = {0};
    for (size_t i = 0; i < differences.count; i++) {
        struct mp_difference difference = differences.items[i];
        if (!mp_path_within(difference.pointer, schema_pointer)) {
            MP_PUSH(arena, &others, difference);
            continue;
        }
        before = difference.before ? difference.before : before;
        after = difference.after ? difference.after : after;
        if (mp_text_ends_with(difference.pointer, "/allOf"))
            MP_PUSH(arena, &wrappers, difference);
    }
    if (!wrappers.count || !before || !after)
        return differences;
    struct mp_differences found =
        mp_tree_differences(arena, unwrapped_component(arena, before), unwrapped_component(arena, after));
    found = found.count ? found : wrappers;
    for (size_t i = 0; i < others.count; i++)
        MP_PUSH(arena, &found, others.items[i]);
    return found;
}

struct mp_differences mp_differences_by_field(struct mp_arena *arena, struct mp_differences differences) {
    differences = without_wrappers(arena, differences);
    struct mp_differences told = {.unlisted = differences.unlisted};
    for (size_t i = 0; i < differences.count; i++) {
        struct mp_difference whole = differences.items[i];
        const struct mp_node *fields = whole.before ? whole.before : whole.after;
        if ((whole.before && whole.after) || !mp_node_is(fields, MP_OBJECT) || !fields->count ||
            !mp_text_equal(mp_field_place_of(arena, whole.pointer).keyword, "properties")) {
            MP_PUSH(arena, &told, whole);
            continue;
        }
        MP_FOR_EACH (field, fields) {
            struct mp_buffer pointer = {0};
            mp_buffer_puts(&pointer, whole.pointer);
            mp_pointer_add(&pointer, field->key);
            MP_PUSH(arena, &told,
                    (struct mp_difference){mp_buffer_finish(&pointer, arena), whole.before ? field : NULL,
                                           whole.after ? field : NULL});
        }
    }
    return told;
}
