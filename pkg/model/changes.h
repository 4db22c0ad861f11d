// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "model/package.h"

/* Changes to files, planned in full before any is made. */

struct mp_change {
    const char *path;
    const struct mp_file *before; /* NULL for a new file */
    const char *text;             /* UTF-8, or with no `before` any bytes; NULL removes the file */
    size_t len;
    const char *like; /* the file that a new one is a copy or a renaming of, and whose owner and mode it takes */
};

struct mp_changes {
    struct mp_change *items;
    size_t count;
    /* If set, the paths are relative to this folder and appear in it all at once. It need not exist yet. */
    const char *new_folder;
};

/* Fails, with the place, if a file of definitions cannot be read: work on the others would leave it out unnoticed. */
int mp_package_check_readable(const struct mp_package *package, struct mp_error *err);
/* Loads the one model in a folder, for editing. It is readable and has a model file. The caller frees it. */
int mp_package_open_folder(struct mp_package **out, const char *folder, struct mp_error *err);

/* A change that writes the documents: several only in YAML. */
struct mp_change mp_change_of_trees(struct mp_arena *arena, const char *path, const struct mp_file *before,
                                    struct mp_node *const *roots, size_t count, enum mp_syntax syntax);

/* Appends the changes as a unified diff. */
void mp_changes_diff(struct mp_buffer *out, struct mp_changes changes);
/*
 * Writes nothing (MP_ERR_INVALID) if a file changed since it was read, or a new file's path is taken. Each file appears
 * whole, with its old encoding, owner and mode. Files are removed only once all the others are written.
 */
int mp_changes_apply(struct mp_changes changes, struct mp_error *err);
