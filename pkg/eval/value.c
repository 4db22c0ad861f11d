// SPDX-License-Identifier: Apache-2.0
/* Reads, writes, compares and prints the values inside a component. */
#include "eval/value.h"

#include "base/limits.h"
#include "base/text.h"
#include "doc/write.h"
#include "scheme/shape_value.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_PADDING = 10000,                  /* nulls that one write may add to reach its index */
    MAX_VALUE_DEPTH = MP_LIMIT_DEPTH - 8, /* leaves room for the response around a component */
    INDEXED_MEMBERS = 16,                 /* below this, walking an object beats hashing it */
};

bool mp_value_is_field(const char *key) {
    static const char *const fields[] = {"id",     "schemaVersion", "version",        "displayName", "description",
                                         "format", "model",         "modelReference", "styles",      "capabilities",
                                         "status", "metadata",      "configuration",  "component",   NULL};
    return mp_text_in(key, fields);
}

struct indexed_children {
    MP_VEC(struct mp_node *) nodes;
    struct mp_map by_key;
};

void mp_value_index_free(struct mp_value_index *index) {
    mp_arena_free(&index->arena);
    *index = (struct mp_value_index){0};
}

/* A container is known by its first child, so that one which gets new content is indexed anew. */
static const struct indexed_children *children_of(struct mp_value_index *index, const struct mp_node *container) {
    void **slot = mp_map_slot_ptr(&index->arena, &index->containers, container->first);
    if (!*slot)
        *slot = mp_arena_alloc(&index->arena, 1, sizeof(struct indexed_children));
    struct indexed_children *children = *slot;
    size_t known = children->nodes.count;
    for (struct mp_node *child = known ? children->nodes.items[known - 1]->next : container->first; child;
         child = child->next) {
        MP_PUSH(&index->arena, &children->nodes, child);
        if (child->key && strlen(child->key) == child->key_len && !mp_map_get(&children->by_key, child->key))
            mp_map_put(&index->arena, &children->by_key, child->key, child);
    }
    return children;
}

static struct mp_node *child_at(struct mp_value_index *index, const struct mp_node *node, const char *segment) {
    bool is_indexed = index && node->count > INDEXED_MEMBERS;
    if (node->type != MP_ARRAY)
        return is_indexed ? mp_map_get(&children_of(index, node)->by_key, segment) : mp_node_get(node, segment);
    size_t position = 0;
    if (!mp_text_to_size(&position, segment) || position >= node->count)
        return NULL;
    return is_indexed ? children_of(index, node)->nodes.items[position] : mp_node_at(node, position);
}

const struct mp_node *mp_value_walk(struct mp_value_index *index, const struct mp_node *node,
                                    const struct mp_strings *path, size_t start) {
    for (size_t i = start; node && i < path->count; i++)
        node = child_at(index, node, path->items[i]);
    return mp_node_is_null(node) ? NULL : node;
}

bool mp_value_is_stated_null(struct mp_value_index *index, const struct mp_node *node, const struct mp_strings *path) {
    for (size_t i = 0; node && i < path->count; i++)
        node = child_at(index, node, path->items[i]);
    return mp_node_is(node, MP_NULL);
}

struct mp_strings mp_value_resolve(struct mp_arena *arena, struct mp_value_index *index,
                                   const struct mp_node *component, const struct mp_strings *path,
                                   bool zero_after_index) {
    struct mp_strings resolved = {0};
    bool done = false, after_index = false;
    for (size_t i = 0; i < path->count; i++) {
        const char *segment = path->items[i];
        size_t position = 0;
        if (!done && strcmp(segment, "_") == 0) {
            const struct mp_node *array = mp_value_walk(index, component, &resolved, 0);
            if (mp_node_is(array, MP_ARRAY) && array->count && !(zero_after_index && after_index))
                position = array->count - 1;
            segment = mp_arena_printf(arena, "%zu", position);
            done = true;
        }
        after_index = after_index || mp_text_to_size(&position, segment);
        MP_PUSH(arena, &resolved, segment);
    }
    return resolved;
}

bool mp_value_in_configuration(const struct mp_strings *path) {
    return path->count && strcmp(path->items[0], "configuration") == 0;
}

static size_t depth_of(const struct mp_node *node) {
    size_t deepest = 0;
    MP_FOR_EACH (child, node) {
        size_t depth = depth_of(child);
        deepest = depth > deepest ? depth : deepest;
    }
    return deepest + 1;
}

static struct mp_node *make_child(struct mp_arena *arena, struct mp_value_index *index, struct mp_node *node,
                                  const char *segment) {
    size_t position = 0;
    bool is_position = mp_text_to_size(&position, segment);
    if (node->type != MP_ARRAY && node->type != MP_OBJECT)
        mp_node_assign(node, mp_node_new(arena, is_position ? MP_ARRAY : MP_OBJECT));
    struct mp_node *child = child_at(index, node, segment);
    if (child)
        return child;
    if (node->type == MP_OBJECT)
        return mp_node_add(arena, node, segment, mp_node_new(arena, MP_NULL));
    if (!is_position || position > (size_t)node->count + MAX_PADDING)
        return NULL;
    while (node->count <= position)
        mp_node_append(node, mp_node_new(arena, MP_NULL));
    return node->last;
}

bool mp_value_write(struct mp_arena *arena, struct mp_value_index *index, struct mp_node *root,
                    const struct mp_strings *path, size_t start, struct mp_node *value) {
    if (path->count + depth_of(value) > MAX_VALUE_DEPTH)
        return false;
    struct mp_node *node = root;
    for (size_t i = start; node && i < path->count; i++)
        node = make_child(arena, index, node, path->items[i]);
    if (node)
        mp_node_assign(node, value);
    return node != NULL;
}

bool mp_value_can_add(struct mp_value_index *index, const struct mp_node *component, const struct mp_strings *path) {
    const struct mp_node *node = component;
    for (size_t i = 0; i < path->count; i++) {
        const char *segment = path->items[i];
        if (mp_node_is(node, MP_OBJECT)) {
            node = child_at(index, node, segment);
            continue;
        }
        size_t position = 0;
        bool is_array = mp_node_is(node, MP_ARRAY) || mp_text_ends_in_digit(segment);
        if (is_array && (!mp_text_to_size(&position, segment) || position > mp_node_count(node)))
            return false;
        node = NULL; /* what follows is written in a new element */
    }
    return true;
}

bool mp_value_equal(const struct mp_node *a, const struct mp_node *b) {
    return mp_node_is_null(a) ? mp_node_is_null(b) : mp_node_equal(a, b);
}

/* FNV-1a, stirred at the end so that sums of hashes spread too. */
uint64_t mp_value_hash_text(uint64_t seed, const char *text) {
    uint64_t hash = seed ^ 0xcbf29ce484222325U;
    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * 0x100000001b3U;
    hash = (hash ^ (hash >> 32)) * 0x9e3779b97f4a7c15U;
    return hash ^ (hash >> 29);
}

uint64_t mp_value_hash(const struct mp_node *value) {
    if (mp_node_is_null(value))
        return 0;
    if (value->type == MP_NUMBER) {
        double number = mp_node_double(value, 0) + 0.0; /* -0 becomes 0 */
        uint64_t bits = 0;
        memcpy(&bits, &number, sizeof bits);
        return mp_value_hash_text(bits ^ (bits >> 32), "number");
    }
    uint64_t hash = mp_value_hash_text(value->type, value->text);
    MP_FOR_EACH (child, value) {
        if (value->type == MP_OBJECT)
            hash += mp_value_hash_text(mp_value_hash(child), child->key);
        else
            hash = mp_value_hash_text(hash, ",") + mp_value_hash(child);
    }
    return hash;
}

static int compare_keys(const void *a, const void *b) {
    return strcmp((*(const struct mp_node *const *)a)->key, (*(const struct mp_node *const *)b)->key);
}

/* As Go's %v prints decoded JSON. */
static void print_go(struct mp_buffer *out, struct mp_arena *arena, const struct mp_node *value) {
    if (mp_node_is_null(value)) {
        mp_buffer_puts(out, "<nil>");
    } else if (value->type == MP_NUMBER) {
        mp_buffer_puts(out, mp_go_float_text(arena, mp_node_double(value, 0), false, -4, 5));
    } else if (value->type == MP_ARRAY || value->type == MP_OBJECT) {
        MP_VEC(const struct mp_node *) children = {0};
        MP_FOR_EACH (child, value)
            MP_PUSH(arena, &children, child);
        if (value->type == MP_OBJECT)
            mp_sort(children.items, children.count, sizeof *children.items, compare_keys);
        mp_buffer_puts(out, value->type == MP_OBJECT ? "map[" : "[");
        for (size_t i = 0; i < children.count; i++) {
            mp_buffer_puts(out, i ? " " : "");
            if (value->type == MP_OBJECT)
                mp_buffer_printf(out, "%s:", children.items[i]->key);
            print_go(out, arena, children.items[i]);
        }
        mp_buffer_putc(out, ']');
    } else {
        mp_buffer_puts(out, value->text);
    }
}

const char *mp_value_print(struct mp_arena *arena, const struct mp_engine_traits *traits, const struct mp_node *value) {
    if (mp_node_is(value, MP_STRING))
        return value->text;
    if (mp_node_is(value, MP_NUMBER) && !traits->prints_like_go)
        return mp_go_float_text(arena, mp_node_double(value, 0), false, -4, 20);
    struct mp_buffer out = {0};
    if (traits->prints_like_go)
        print_go(&out, arena, value);
    else
        mp_json_write_sorted(&out, value);
    return mp_buffer_finish(&out, arena);
}

/* Knuth-Morris-Pratt, so that long arrays of equal elements stay linear. */
static bool contains_run(const struct mp_node *sink, const struct mp_node *source) {
    const struct mp_node **run = mp_alloc(source->count + 1, sizeof *run);
    size_t *fallback = mp_alloc(source->count + 1, sizeof *fallback);
    size_t len = 0, matched = 0;
    MP_FOR_EACH (element, source) {
        while (matched && !mp_node_equal(element, run[matched]))
            matched = fallback[matched];
        if (len && mp_node_equal(element, run[matched]))
            matched++;
        run[len++] = element;
        fallback[len] = matched;
    }
    matched = 0;
    for (const struct mp_node *element = sink->first; element && matched < len; element = element->next) {
        while (matched && !mp_node_equal(element, run[matched]))
            matched = fallback[matched];
        matched += mp_node_equal(element, run[matched]);
    }
    free(run);
    free(fallback);
    return matched == len;
}

static bool contains_members(const struct mp_engine_traits *traits, const struct mp_node *sink,
                             const struct mp_node *source) {
    struct mp_value_index index = {0};
    const struct mp_node *expected = source->first;
    for (; expected; expected = expected->next) {
        const struct mp_node *actual = child_at(source->count > INDEXED_MEMBERS ? &index : NULL, sink, expected->key);
        bool is_scalar = expected->type != MP_ARRAY && expected->type != MP_OBJECT;
        if (!actual || !((is_scalar && mp_node_equal(actual, expected)) || mp_value_contains(traits, actual, expected)))
            break;
    }
    mp_value_index_free(&index);
    return !expected;
}

bool mp_value_contains(const struct mp_engine_traits *traits, const struct mp_node *sink,
                       const struct mp_node *source) {
    if (mp_node_is(sink, MP_OBJECT) && mp_node_is(source, MP_OBJECT))
        return contains_members(traits, sink, source);
    if (!traits->contains_array_runs)
        return mp_node_is_null(source) || mp_node_equal(sink, source);
    return mp_node_is(sink, MP_ARRAY) && mp_node_is(source, MP_ARRAY) && contains_run(sink, source);
}
