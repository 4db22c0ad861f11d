// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/error.h"
#include "model/overlay.h"

/* How a work tree differs from its merge base with a ref. The user's git is asked, and nothing is written. */
struct mp_git;

/* Finds the repository of a real path. The caller calls mp_git_free() whatever the result. */
int mp_git_open(struct mp_git **out, const char *folder, const char *ref, struct mp_error *err);
void mp_git_free(struct mp_git *git);

/* The id of the merge base. */
const char *mp_git_base(const struct mp_git *git);
/* The real paths of the files that differ, and of the folders above them. */
const struct mp_map *mp_git_touched(const struct mp_git *git);
/* Both take a real path. */
bool mp_git_contains(const struct mp_git *git, const char *path);
bool mp_git_ignores(const struct mp_git *git, const char *path);
/* Reads what a folder of the work tree held at the merge base. The result lives as long as `git`. */
int mp_git_overlay(struct mp_overlay *out, struct mp_git *git, const char *folder, struct mp_error *err);
