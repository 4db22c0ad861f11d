// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "doc/edit.h"
#include "model/changes.h"

/*
 * Changes the definitions of one file, and as little of its text as it can, so that layout and comments survive. Each
 * step is made both in a copy of the tree and in the text. If the two disagree in the end, the tree is written afresh.
 */
struct mp_rewrite {
    struct mp_arena *arena;
    const struct mp_file *file;
    struct mp_definition *const *definitions;
    struct mp_node **roots; /* the copies, one for each definition; steps take their nodes */
    struct mp_edits edits;
    size_t steps;
    bool is_afresh; /* set in the end, if the layout could not be kept */
};

/* The file has a document without errors, and must outlive the arena's use. End with mp_rewrite_finish(). */
struct mp_rewrite mp_rewrite_start(struct mp_arena *arena, const struct mp_package *package,
                                   const struct mp_file *file);

/* `value` is used up. */
void mp_rewrite_set(struct mp_rewrite *rewrite, struct mp_node *node, struct mp_node *value);
void mp_rewrite_rename_key(struct mp_rewrite *rewrite, struct mp_node *member, const char *key);
/* Adds a copy of `value` at the end of an object; with a NULL key, of an array. */
void mp_rewrite_add(struct mp_rewrite *rewrite, struct mp_node *container, const char *key,
                    const struct mp_node *value);
/* Adds a copy of `value` at the end of an array. */
void mp_rewrite_append(struct mp_rewrite *rewrite, struct mp_node *array, const struct mp_node *value);
/* The file is then written afresh. */
void mp_rewrite_remove(struct mp_rewrite *rewrite, struct mp_node *node);

/* Its `text` is NULL if there was no step. The roots stay valid. */
struct mp_change mp_rewrite_finish(struct mp_rewrite *rewrite);

/* Where a file is on disk; inside an archive, its name for people. */
const char *mp_file_location(struct mp_arena *arena, const struct mp_file *file);
