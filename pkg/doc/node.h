// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/buffer.h"

#include <stdbool.h>
#include <stdint.h>

enum mp_type { MP_NULL, MP_BOOL, MP_NUMBER, MP_STRING, MP_ARRAY, MP_OBJECT };

/*
 * One value of a JSON or YAML document. The tree is lossless: keys keep their order, numbers their digits, strings
 * their NULs. Nodes live in an arena. Every reader below accepts NULL, so look-ups chain.
 */
struct mp_node {
    enum mp_type type;
    uint32_t count;    /* children */
    const char *key;   /* in an object; else NULL */
    const char *text;  /* a string's value, a number as JSON writes it, "true", "false" or "null"; "" in a container */
    const char *plain; /* how an unquoted YAML scalar was spelt (`0x1F`, `no`, `~`); else NULL */
    uint32_t index;    /* among its siblings in an array */
    uint32_t key_len;
    uint32_t len; /* of text */
    /* Byte offsets into the document's text. A node that was made, not read, has end == 0. */
    uint32_t key_start;
    uint32_t start;
    uint32_t end;
    struct mp_node *parent;
    struct mp_node *first;
    struct mp_node *last;
    struct mp_node *next;
};

/* NOLINTNEXTLINE(bugprone-macro-parentheses): a name */
#define MP_FOR_EACH(child, container) for (struct mp_node *child = mp_node_first(container); child; child = child->next)

static inline struct mp_node *mp_node_first(const struct mp_node *node) {
    return node ? node->first : NULL;
}

static inline bool mp_node_is(const struct mp_node *node, enum mp_type type) {
    return node && node->type == type;
}

/* Absent or null. */
static inline bool mp_node_is_null(const struct mp_node *node) {
    return !node || node->type == MP_NULL;
}

/* Absent, null or "". */
static inline bool mp_node_is_blank(const struct mp_node *node) {
    return mp_node_is_null(node) || (node->type == MP_STRING && !node->len);
}

static inline size_t mp_node_count(const struct mp_node *node) {
    return node ? node->count : 0;
}

/* Look-ups walk the children; index a large object with mp_map before asking for many keys. */
struct mp_node *mp_node_get(const struct mp_node *object, const char *key);
/* The exact key, else one in another case, as Go decodes the fields of a struct. */
struct mp_node *mp_node_get_nocase(const struct mp_node *object, const char *key);
/* Exact keys joined by dots, such as "component.kind". */
struct mp_node *mp_node_find(const struct mp_node *object, const char *path);
struct mp_nodes {
    struct mp_node **items;
    size_t count;
};
/* Adds every value at such a path, in which * stands for each child. */
void mp_node_find_all(struct mp_nodes *found, struct mp_arena *arena, struct mp_node *node, const char *path);
struct mp_node *mp_node_at(const struct mp_node *container, size_t index);

/* The text of a string or number; `fallback` for anything else. */
const char *mp_node_text(const struct mp_node *node, const char *fallback);
/* The text of the string or number at a dotted path, or "". */
MP_NEVER_NULL const char *mp_node_string(const struct mp_node *object, const char *path);
bool mp_node_is_true(const struct mp_node *node);
long long mp_node_integer(const struct mp_node *node, long long fallback);
double mp_node_double(const struct mp_node *node, double fallback);
/* Such as "a string" or "an array", for messages. */
const char *mp_type_name(enum mp_type type);

/* Key order does not matter; numbers are compared by value, integers digit for digit. NULL equals only NULL. */
bool mp_node_equal(const struct mp_node *a, const struct mp_node *b);
/* The JSON pointer from the root of the node's tree. */
const char *mp_node_pointer(struct mp_arena *arena, const struct mp_node *node);
void mp_pointer_add(struct mp_buffer *pointer, const char *segment);
/* Decodes the first segment of a JSON pointer and moves past it. False if there is none. */
bool mp_pointer_next(struct mp_buffer *segment, const char **pointer);
struct mp_node *mp_node_at_pointer(const struct mp_node *root, const char *pointer);

/* Making nodes. Text and keys are copied. */
MP_NEVER_NULL struct mp_node *mp_node_new(struct mp_arena *arena, enum mp_type type); /* null, false, 0, "", [] or {} */
MP_NEVER_NULL struct mp_node *mp_node_new_string(struct mp_arena *arena, const char *text); /* NULL gives null */
MP_NEVER_NULL struct mp_node *mp_node_new_text(struct mp_arena *arena, enum mp_type type, const char *text, size_t len);
MP_NEVER_NULL struct mp_node *mp_node_new_strings(struct mp_arena *arena,
                                                  const struct mp_strings *texts); /* an array */
MP_NEVER_NULL struct mp_node *mp_node_new_bool(struct mp_arena *arena, bool value);
MP_NEVER_NULL struct mp_node *mp_node_new_integer(struct mp_arena *arena, long long value);
/* A deep copy with the same positions and no parent. NULL gives NULL. */
struct mp_node *mp_node_copy(struct mp_arena *arena, const struct mp_node *node);
/* The same, but sharing keys and text with the original, which must outlive it. */
struct mp_node *mp_node_borrow(struct mp_arena *arena, const struct mp_node *node);

/* Editing. A value must not be in a tree yet. Those that return a node return the value. */
struct mp_node *mp_node_append(struct mp_node *container, struct mp_node *value); /* keeps the value's key */
/* Adds a member without looking for an earlier one. */
struct mp_node *mp_node_add(struct mp_arena *arena, struct mp_node *object, const char *key, struct mp_node *value);
/* Replaces the member in its place, or adds it at the end. */
struct mp_node *mp_node_set(struct mp_arena *arena, struct mp_node *object, const char *key, struct mp_node *value);
void mp_node_set_string(struct mp_arena *arena, struct mp_node *object, const char *key, const char *text);
void mp_node_set_integer(struct mp_arena *arena, struct mp_node *object, const char *key, long long value);
void mp_node_set_bool(struct mp_arena *arena, struct mp_node *object, const char *key, bool value);
/* The member if it has this type; else a new empty one in its place. */
struct mp_node *mp_node_ensure(struct mp_arena *arena, struct mp_node *object, const char *key, enum mp_type type);
void mp_node_rename(struct mp_arena *arena, struct mp_node *member, const char *key);
/* Gives `node` the content of `value`, which is used up; its key, place and position stay. */
void mp_node_assign(struct mp_node *node, struct mp_node *value);
/* Takes a node (or NULL) out of its tree. Its `next` stays, so this is safe inside MP_FOR_EACH. */
void mp_node_remove(struct mp_node *node);
/* Empties a container (or NULL) and gives its children, then a NULL. Removing them one by one would be quadratic. */
MP_NEVER_NULL struct mp_node **mp_node_take_children(struct mp_arena *arena, struct mp_node *container);
