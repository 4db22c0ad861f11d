// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/buffer.h"
#include "base/error.h"

#include <stdbool.h>
#include <sys/stat.h>

/* Joins with one slash; an empty or "." folder adds nothing, and an absolute name stands alone. */
const char *mp_path_join(struct mp_arena *arena, const char *folder, const char *name);
const char *mp_path_base(const char *path);
/* Whether it ends in .json, .yaml or .yml, in any case. */
bool mp_path_names_document(const char *path);
/* "" when the path has no folder. */
const char *mp_path_folder(struct mp_arena *arena, const char *path);
/* Whether `path` is `folder` or lies below it, by their text. Everything lies below "". */
bool mp_path_within(const char *path, const char *folder);
/* Without "." and empty segments, and with ".." resolved by the text alone; it may still start with "..". */
const char *mp_path_clean(struct mp_arena *arena, const char *path);
/* The way from `folder` to `path`, by their text; "" if they are equal. Both are clean and absolute. */
const char *mp_path_relative(struct mp_arena *arena, const char *folder, const char *path);

bool mp_fs_exists(const char *path);
bool mp_fs_is_folder(const char *path);
/* A regular file, or a link to one. */
bool mp_fs_is_file(const char *path);
/* Whether both paths lead to one file or folder that exists. */
bool mp_fs_same_file(const char *a, const char *b);
/* Appends the file, or standard input for "-". A missing file is MP_ERR_USAGE; one past `limit` is MP_ERR_INVALID. */
int mp_fs_read(struct mp_buffer *out, const char *path, size_t limit, struct mp_error *err);
/* The names in a folder, sorted by byte value. */
int mp_fs_list(struct mp_strings *out, struct mp_arena *arena, const char *folder, struct mp_error *err);
int mp_fs_make_folders(const char *path, struct mp_error *err);
/* A new, private folder in TMPDIR, which the caller removes. */
int mp_fs_make_temporary(const char **out, struct mp_arena *arena, struct mp_error *err);
/* Removes a file or a whole folder, following no links. */
void mp_fs_remove_tree(const char *path);

/* What a walk has come to. The strings are valid only during the visit. */
struct mp_fs_entry {
    const char *name;
    const char *path;      /* below the walked folder */
    const char *disk_path; /* with the walked folder in front */
    struct stat status;    /* of a symbolic link itself, not of its target */
};

enum { MP_WALK_SKIP = 1 };

/* Returns 0 to go on, MP_WALK_SKIP to leave a folder's content out, or -1 to fail the walk. */
typedef int mp_fs_visitor(void *context, const struct mp_fs_entry *entry, struct mp_error *err);
/* Visits everything below `folder`: names in byte order, and a folder before its content. Follows no links. */
int mp_fs_walk(const char *folder, mp_fs_visitor *visit, void *context, struct mp_error *err);
