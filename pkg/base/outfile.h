// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/error.h"
#include "base/memory.h"

#include <stddef.h>

/*
 * Output that appears whole or not at all: it is written under a hidden name beside its target, flushed, then renamed.
 * Missing parent folders are made.
 */

/*
 * Writes a command's output, unless the guard refuses. An existing file keeps its owner and mode, and a symbolic link
 * is followed. A device, a pipe or a descriptor such as /dev/stdout is written to, not replaced.
 */
int mp_outfile_write(const char *path, const void *data, size_t len, struct mp_error *err);
/* The same for an edit of a file that was read, so with no guard. It gets the owner and mode of `like`, if any. */
int mp_outfile_write_like(const char *path, const char *like, const void *data, size_t len, struct mp_error *err);
/*
 * The same for a file with secrets that a library writes: `fill` gets the path of an empty file, which has the owner
 * of `like` and only the owner's part of its mode.
 */
typedef int mp_outfile_filler(const char *path, void *context, struct mp_error *err);
int mp_outfile_fill_private(const char *path, const char *like, mp_outfile_filler *fill, void *context,
                            struct mp_error *err);
/* Fails with MP_ERR_INVALID and "PATH already exists". */
int mp_outfile_refuse_existing(const char *path, struct mp_error *err);

/* The program's check of every path that mp_outfile_write() is given. */
typedef int mp_outfile_guard(const char *path, void *context, struct mp_error *err);
void mp_outfile_set_guard(mp_outfile_guard *check, void *context);

/* Many outputs that wait for the disk together. It starts zeroed. */
struct mp_outbatch {
    struct mp_arena arena;
    MP_VEC(struct mp_outbatch_file) files;
    size_t committed; /* how many of them are in place */
};
/* As mp_outfile_write(), but the file gets its name only on commit. */
int mp_outbatch_add(struct mp_outbatch *batch, const char *path, const void *data, size_t len, struct mp_error *err);
/* As mp_outfile_write_like(). */
int mp_outbatch_add_like(struct mp_outbatch *batch, const char *path, const char *like, const void *data, size_t len,
                         struct mp_error *err);
int mp_outbatch_commit(struct mp_outbatch *batch, struct mp_error *err);
/* Removes the files that were not committed. */
void mp_outbatch_free(struct mp_outbatch *batch);

/* A folder, filled out of sight. Call mp_outdir_free() whether or not it opened. */
struct mp_outdir;
/* A folder that exists is added to. Nothing is ever overwritten: that is MP_ERR_INVALID, at the latest on commit. */
int mp_outdir_open(struct mp_outdir **out, const char *path, struct mp_error *err);
/* `name` is relative; one that would leave the folder, or is given twice, is MP_ERR_INVALID. */
int mp_outdir_write(struct mp_outdir *dir, const char *name, const char *like, const void *data, size_t len,
                    struct mp_error *err);
int mp_outdir_commit(struct mp_outdir *dir, struct mp_error *err);
/* Removes what was written unless it was committed. */
void mp_outdir_free(struct mp_outdir *dir);

/* Removes unfinished output, for a program that is about to die. Safe in a signal handler. */
void mp_outfile_abandon_all(void);
