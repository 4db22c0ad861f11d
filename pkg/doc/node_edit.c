// SPDX-License-Identifier: Apache-2.0
/* Makes, copies and edits the nodes of a tree. */
#include "doc/node.h"

#include <string.h>

struct mp_node *mp_node_new(struct mp_arena *arena, enum mp_type type) {
    static const char *const texts[] = {"null", "false", "0", "", "", ""};
    struct mp_node *node = mp_arena_alloc(arena, 1, sizeof *node);
    node->type = type;
    node->text = texts[type];
    node->len = (uint32_t)strlen(node->text);
    return node;
}

struct mp_node *mp_node_new_text(struct mp_arena *arena, enum mp_type type, const char *text, size_t len) {
    struct mp_node *node = mp_node_new(arena, type);
    node->text = mp_arena_strndup(arena, text, len);
    node->len = (uint32_t)len;
    return node;
}

struct mp_node *mp_node_new_string(struct mp_arena *arena, const char *text) {
    return text ? mp_node_new_text(arena, MP_STRING, text, strlen(text)) : mp_node_new(arena, MP_NULL);
}

struct mp_node *mp_node_new_strings(struct mp_arena *arena, const struct mp_strings *texts) {
    struct mp_node *array = mp_node_new(arena, MP_ARRAY);
    for (size_t i = 0; i < texts->count; i++)
        mp_node_append(array, mp_node_new_string(arena, texts->items[i]));
    return array;
}

struct mp_node *mp_node_new_bool(struct mp_arena *arena, bool value) {
    return value ? mp_node_new_text(arena, MP_BOOL, "true", strlen("true")) : mp_node_new(arena, MP_BOOL);
}

struct mp_node *mp_node_new_integer(struct mp_arena *arena, long long value) {
    struct mp_node *node = mp_node_new(arena, MP_NUMBER);
    node->text = mp_arena_printf(arena, "%lld", value);
    node->len = (uint32_t)strlen(node->text);
    return node;
}

static struct mp_node *duplicate(struct mp_arena *arena, const struct mp_node *node, bool own_text) {
    struct mp_node *copy = memcpy(mp_arena_bytes(arena, sizeof *copy), node, sizeof *copy);
    copy->parent = copy->first = copy->last = copy->next = NULL;
    copy->count = 0;
    if (own_text) {
        copy->text = node->len ? mp_arena_strndup(arena, node->text, node->len) : "";
        copy->key = node->key ? mp_arena_strndup(arena, node->key, node->key_len) : NULL;
        copy->plain = node->plain ? mp_arena_strdup(arena, node->plain) : NULL;
    }
    MP_FOR_EACH (child, node)
        mp_node_append(copy, duplicate(arena, child, own_text));
    return copy;
}

struct mp_node *mp_node_copy(struct mp_arena *arena, const struct mp_node *node) {
    return node ? duplicate(arena, node, true) : NULL;
}

struct mp_node *mp_node_borrow(struct mp_arena *arena, const struct mp_node *node) {
    return node ? duplicate(arena, node, false) : NULL;
}

static void link_after(struct mp_node *container, struct mp_node *previous, struct mp_node *node) {
    if (previous)
        previous->next = node;
    else
        container->first = node;
}

struct mp_node *mp_node_append(struct mp_node *container, struct mp_node *value) {
    if (container->type == MP_ARRAY) {
        value->key = NULL;
        value->key_len = 0;
    }
    value->parent = container;
    value->next = NULL;
    value->index = container->count++;
    link_after(container, container->last, value);
    container->last = value;
    return value;
}

void mp_node_rename(struct mp_arena *arena, struct mp_node *member, const char *key) {
    member->key_len = (uint32_t)strlen(key);
    member->key = mp_arena_strndup(arena, key, member->key_len);
}

struct mp_node *mp_node_add(struct mp_arena *arena, struct mp_node *object, const char *key, struct mp_node *value) {
    mp_node_rename(arena, value, key);
    return mp_node_append(object, value);
}

static struct mp_node *previous_of(const struct mp_node *node) {
    struct mp_node *previous = NULL;
    for (struct mp_node *child = node->parent->first; child != node; child = child->next)
        previous = child;
    return previous;
}

struct mp_node *mp_node_set(struct mp_arena *arena, struct mp_node *object, const char *key, struct mp_node *value) {
    struct mp_node *old = mp_node_get(object, key);
    if (!old)
        return mp_node_add(arena, object, key, value);
    struct mp_node *previous = previous_of(old);
    value->key = old->key;
    value->key_len = old->key_len;
    value->parent = object;
    value->next = old->next;
    link_after(object, previous, value);
    if (object->last == old)
        object->last = value;
    if (old != value)
        old->parent = NULL;
    return value;
}

void mp_node_set_string(struct mp_arena *arena, struct mp_node *object, const char *key, const char *text) {
    mp_node_set(arena, object, key, mp_node_new_string(arena, text));
}

void mp_node_set_integer(struct mp_arena *arena, struct mp_node *object, const char *key, long long value) {
    mp_node_set(arena, object, key, mp_node_new_integer(arena, value));
}

void mp_node_set_bool(struct mp_arena *arena, struct mp_node *object, const char *key, bool value) {
    mp_node_set(arena, object, key, mp_node_new_bool(arena, value));
}

struct mp_node *mp_node_ensure(struct mp_arena *arena, struct mp_node *object, const char *key, enum mp_type type) {
    struct mp_node *member = mp_node_get(object, key);
    return mp_node_is(member, type) ? member : mp_node_set(arena, object, key, mp_node_new(arena, type));
}

void mp_node_assign(struct mp_node *node, struct mp_node *value) {
    node->type = value->type;
    node->count = value->count;
    node->text = value->text;
    node->len = value->len;
    node->plain = value->plain;
    node->first = value->first;
    node->last = value->last;
    MP_FOR_EACH (child, node)
        child->parent = node;
}

void mp_node_remove(struct mp_node *node) {
    if (!node || !node->parent)
        return;
    struct mp_node *parent = node->parent, *previous = previous_of(node);
    link_after(parent, previous, node->next);
    if (parent->last == node)
        parent->last = previous;
    if (parent->type == MP_ARRAY)
        for (struct mp_node *later = node->next; later; later = later->next)
            later->index--;
    parent->count--;
    node->parent = NULL;
}

struct mp_node **mp_node_take_children(struct mp_arena *arena, struct mp_node *container) {
    struct mp_node **children = mp_arena_alloc(arena, mp_node_count(container) + 1, sizeof(struct mp_node *));
    if (!container)
        return children;
    size_t count = 0;
    MP_FOR_EACH (child, container)
        children[count++] = child;
    for (size_t i = 0; i < count; i++)
        children[i]->parent = children[i]->next = NULL;
    container->first = container->last = NULL;
    container->count = 0;
    return children;
}
