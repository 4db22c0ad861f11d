// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/error.h"

#include <stddef.h>

/*
 * Output that appears whole or not at all: it is written under a hidden name beside its target, flushed, then renamed.
 * Missing parent folders are made.
 */

/* Replaces `path`, keeping the mode of an existing file and writing through a symbolic link. */
int mp_outfile_write(const char *path, const void *data, size_t len, struct mp_error *err);

/* A folder, filled out of sight. */
struct mp_outdir;
/* A folder that exists is added to. Nothing is ever overwritten: that is MP_ERR_INVALID, at the latest on commit. */
int mp_outdir_open(struct mp_outdir **out, const char *path, struct mp_error *err);
/* `name` is relative; one that would leave the folder, or is given twice, is MP_ERR_INVALID. */
int mp_outdir_write(struct mp_outdir *dir, const char *name, const void *data, size_t len, struct mp_error *err);
int mp_outdir_commit(struct mp_outdir *dir, struct mp_error *err);
/* Removes what was written unless it was committed. */
void mp_outdir_free(struct mp_outdir *dir);

/* Removes unfinished output, for a program that is about to die. Safe in a signal handler. */
void mp_outfile_abandon_all(void);
