// SPDX-License-Identifier: Apache-2.0
/* Reads, compares and addresses the nodes of a tree. */
#include "doc/node.h"

#include "base/map.h"
#include "base/text.h"
#include "doc/readers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FEW_MEMBERS = 16 }; /* up to here a search beats an index */

static struct mp_node *member(const struct mp_node *object, const char *key, size_t len) {
    if (mp_node_is(object, MP_OBJECT))
        MP_FOR_EACH (child, object)
            if (child->key_len == len && (!len || *child->key == *key) && memcmp(child->key, key, len) == 0)
                return child;
    return NULL;
}

struct mp_node *mp_node_get(const struct mp_node *object, const char *key) {
    return member(object, key, strlen(key));
}

struct mp_node *mp_node_get_nocase(const struct mp_node *object, const char *key) {
    struct mp_node *exact = mp_node_get(object, key);
    if (exact || !mp_node_is(object, MP_OBJECT))
        return exact;
    size_t len = strlen(key);
    MP_FOR_EACH (child, object)
        if (child->key_len == len && mp_text_equal_nocase(child->key, key))
            return child;
    return NULL;
}

struct mp_node *mp_node_find(const struct mp_node *object, const char *path) {
    for (const char *dot = strchr(path, '.'); dot; dot = strchr(path, '.')) {
        object = member(object, path, (size_t)(dot - path));
        path = dot + 1;
    }
    return mp_node_get(object, path);
}

void mp_node_find_all(struct mp_nodes *found, struct mp_arena *arena, struct mp_node *node, const char *path) {
    if (!*path) {
        MP_PUSH(arena, found, node);
        return;
    }
    size_t len = strcspn(path, ".");
    MP_FOR_EACH (child, node)
        if (*path == '*' || (child->key && child->key_len == len && memcmp(child->key, path, len) == 0))
            mp_node_find_all(found, arena, child, path + len + (path[len] == '.'));
}

struct mp_node *mp_node_at(const struct mp_node *container, size_t index) {
    if (index >= mp_node_count(container))
        return NULL;
    if (index + 1 == container->count)
        return container->last;
    struct mp_node *child = container->first;
    while (index--)
        child = child->next;
    return child;
}

const char *mp_node_text(const struct mp_node *node, const char *fallback) {
    return mp_node_is(node, MP_STRING) || mp_node_is(node, MP_NUMBER) ? node->text : fallback;
}

const char *mp_node_string(const struct mp_node *object, const char *path) {
    return mp_node_text(mp_node_find(object, path), "");
}

bool mp_node_is_true(const struct mp_node *node) {
    return mp_node_is(node, MP_BOOL) && node->text[0] == 't';
}

static bool is_written_as_integer(const struct mp_node *number) {
    return !strpbrk(number->text, ".eE");
}

long long mp_node_integer(const struct mp_node *node, long long fallback) {
    if (!mp_node_is(node, MP_NUMBER))
        return fallback;
    if (is_written_as_integer(node))
        return strtoll(node->text, NULL, 10);
    double value = strtod(node->text, NULL);
    return value > -9e18 && value < 9e18 ? (long long)value : fallback;
}

double mp_node_double(const struct mp_node *node, double fallback) {
    return mp_node_is(node, MP_NUMBER) ? strtod(node->text, NULL) : fallback;
}

const char *mp_type_name(enum mp_type type) {
    static const char *const names[] = {"null", "a bool", "a number", "a string", "an array", "an object"};
    return names[type];
}

static bool numbers_equal(const struct mp_node *a, const struct mp_node *b) {
    if (strcmp(a->text, b->text) == 0)
        return true;
    double value = strtod(a->text, NULL);
    return value == strtod(b->text, NULL) && (value == 0 || !is_written_as_integer(a) || !is_written_as_integer(b));
}

static bool same_key(const struct mp_node *a, const struct mp_node *b) {
    return a->key_len == b->key_len && memcmp(a->key, b->key, a->key_len) == 0;
}

const char *mp_node_index_key(struct mp_arena *arena, const struct mp_node *member) {
    if (!memchr(member->key, '\0', member->key_len))
        return member->key;
    char *key = mp_arena_strndup(arena, member->key, member->key_len);
    for (size_t i = 0; i < member->key_len; i++)
        if (!key[i])
            key[i] = '\xFF'; /* which no UTF-8 holds */
    return key;
}

static bool objects_equal(const struct mp_node *a, const struct mp_node *b) {
    struct mp_arena arena = {0};
    struct mp_map index = {0};
    const struct mp_node *left = a->first, *in_order = b->first;
    for (; left && in_order; left = left->next, in_order = in_order->next) {
        const struct mp_node *right = in_order;
        if (!same_key(left, right) && b->count > FEW_MEMBERS) {
            if (index.count == 0)
                MP_FOR_EACH (child, b)
                    mp_map_put(&arena, &index, mp_node_index_key(&arena, child), child);
            right = mp_map_get(&index, mp_node_index_key(&arena, left));
        }
        if (right && !same_key(left, right))
            right = member(b, left->key, left->key_len);
        if (!mp_node_equal(left, right))
            break;
    }
    mp_arena_free(&arena);
    return !left;
}

bool mp_node_equal(const struct mp_node *a, const struct mp_node *b) {
    if (!a || !b || a == b)
        return a == b;
    if (a->type != b->type || a->count != b->count)
        return false;
    if (a->type == MP_NUMBER)
        return numbers_equal(a, b);
    if (a->type == MP_OBJECT)
        return objects_equal(a, b);
    for (const struct mp_node *left = a->first, *right = b->first; left; left = left->next, right = right->next)
        if (!mp_node_equal(left, right))
            return false;
    return a->len == b->len && memcmp(a->text, b->text, a->len) == 0;
}

void mp_pointer_add(struct mp_buffer *pointer, const char *segment) {
    mp_buffer_putc(pointer, '/');
    for (; *segment; segment++) {
        if (*segment == '~' || *segment == '/')
            mp_buffer_puts(pointer, *segment == '~' ? "~0" : "~1");
        else
            mp_buffer_putc(pointer, *segment);
    }
}

static void add_path_to(struct mp_buffer *pointer, const struct mp_node *node) {
    if (!node || !node->parent)
        return;
    add_path_to(pointer, node->parent);
    if (node->parent->type == MP_OBJECT)
        mp_pointer_add(pointer, node->key);
    else
        mp_buffer_printf(pointer, "/%zu", (size_t)node->index);
}

const char *mp_node_pointer(struct mp_arena *arena, const struct mp_node *node) {
    struct mp_buffer pointer = {0};
    add_path_to(&pointer, node);
    return mp_buffer_finish(&pointer, arena);
}

bool mp_pointer_next(struct mp_buffer *segment, const char **pointer) {
    if (**pointer != '/')
        return false;
    mp_buffer_set_len(segment, 0);
    const char *at = *pointer + 1;
    for (; *at && *at != '/'; at++) {
        char byte = *at;
        if (at[0] == '~' && (at[1] == '0' || at[1] == '1')) {
            at++;
            byte = *at == '0' ? '~' : '/';
        }
        mp_buffer_putc(segment, byte);
    }
    *pointer = at;
    return true;
}

struct mp_node *mp_node_at_pointer(const struct mp_node *root, const char *pointer) {
    struct mp_buffer segment = {0};
    struct mp_node *node = (struct mp_node *)root;
    while (node && mp_pointer_next(&segment, &pointer)) {
        size_t index = 0;
        if (node->type == MP_ARRAY)
            node = mp_text_to_size(&index, segment.data) ? mp_node_at(node, index) : NULL;
        else
            node = mp_node_get(node, mp_buffer_text(&segment));
    }
    mp_buffer_free(&segment);
    return *pointer ? NULL : node;
}
