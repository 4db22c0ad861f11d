// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/map.h"
#include "eval/engine_traits.h"

/* Values inside a component. A missing value is NULL, and so is one that is null. */

/*
 * Finds the children of large objects and arrays without walking them. Zeroed, it is empty. It follows the changes of
 * mp_value_write(); free it after any other. Functions that take one accept NULL.
 */
struct mp_value_index {
    struct mp_arena arena;
    struct mp_map containers;
};
/* Leaves it empty and ready. */
void mp_value_index_free(struct mp_value_index *index);

/* Whether the server keeps this field of a component, so that a path may start there. */
bool mp_value_is_field(const char *key);
/* Follows the path's segments from `start` on. */
const struct mp_node *mp_value_walk(struct mp_value_index *index, const struct mp_node *node,
                                    const struct mp_strings *path, size_t start);
/* Whether the path leads to a null that is written out. */
bool mp_value_is_stated_null(struct mp_value_index *index, const struct mp_node *node, const struct mp_strings *path);
/* The path with its first `_` turned into the index of the last element. */
struct mp_strings mp_value_resolve(struct mp_arena *arena, struct mp_value_index *index,
                                   const struct mp_node *component, const struct mp_strings *path,
                                   bool zero_after_index);
bool mp_value_in_configuration(const struct mp_strings *path);

/*
 * Puts `value`, which is used up, at the segments from `start` on. Missing objects and arrays are made. False if the
 * path gives an array a key, or is past a limit; `root` may then be partly changed.
 */
bool mp_value_write(struct mp_arena *arena, struct mp_value_index *index, struct mp_node *root,
                    const struct mp_strings *path, size_t start, struct mp_node *value);

/*
 * Whether the first stage can write there. It adds by JSON Patch, which cannot pad an array, and it makes a missing
 * parent an array if the next key ends in a digit.
 */
bool mp_value_can_add(struct mp_value_index *index, const struct mp_node *component, const struct mp_strings *path);

bool mp_value_equal(const struct mp_node *a, const struct mp_node *b);
/* Equal values have equal hashes. */
uint64_t mp_value_hash(const struct mp_node *value);
uint64_t mp_value_hash_text(uint64_t seed, const char *text);
const char *mp_value_print(struct mp_arena *arena, const struct mp_engine_traits *traits, const struct mp_node *value);
/* The strategy to_contains_from. */
bool mp_value_contains(const struct mp_engine_traits *traits, const struct mp_node *sink, const struct mp_node *source);
