// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/map.h"
#include "model/package.h"

#include <pthread.h>

/*
 * A loaded file holds its strings twice: as written, and decoded in the tree. Most of those bytes are schemas, and
 * icons that every component repeats. In a lean package the trees share their equal icons, and have "{}" for each long
 * schema that is JSON without a `$ref`, since no rule finds fault with such a one. Code that may get a lean package
 * reads a schema's content through the functions below.
 */

enum { MP_LEAN_WORTHWHILE_BYTES = 2 << 20 }; /* a smaller model is quicker to leave whole */

/* The long strings that the files of one package share. Set `lock` and `arena`, and leave the rest zeroed. */
struct mp_lean_strings {
    pthread_mutex_t lock;
    struct mp_arena *arena;
    struct mp_map by_length; /* the latest string of each */
};

/* Call it on a loaded file, on any thread, before the file is added to its package. */
void mp_lean_shrink(struct mp_file *file, struct mp_lean_strings *shared);
/* The text of a component's schema, or "". */
const char *mp_lean_schema_text(struct mp_arena *arena, const struct mp_definition *component);
/* A definition's packed tree, with its real schema. */
const struct mp_node *mp_lean_whole_tree(struct mp_arena *arena, const struct mp_definition *definition);
