// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "author/rewrite.h"
#include "generate/generate.h"

/* The files of a model while `generate` edits them. */

struct mp_working_file {
    const char *path;
    const struct mp_file *before;   /* NULL for a new file */
    MP_VEC(struct mp_node *) roots; /* to be edited freely; NULL removes one */
    enum mp_syntax syntax;
    struct mp_rewrite rewrite; /* sets the model version, keeping the layout and comments */
    bool edited;               /* in more than the model version */
};

struct mp_working_files {
    struct mp_generation *generation;
    MP_VEC(struct mp_working_file *) files; /* first those of the base, in its order */
    struct mp_map taken;                    /* paths in lower case */
};

/* The files of the base, with its version replaced by the new one throughout. */
struct mp_working_files mp_working_files_open(struct mp_generation *generation);
/* Adds a file under the first of the stems (which have no extension) that is free, or else numbers the last. */
struct mp_working_file *mp_working_files_add(struct mp_working_files *files, const char *const *stems, size_t count,
                                             struct mp_node *root);
/* Fills the generation's `changes` and `result`. */
void mp_working_files_finish(struct mp_working_files *files);
