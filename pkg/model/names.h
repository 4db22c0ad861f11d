// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "scheme/scheme.h"

enum mp_guess {
    MP_GUESS_DOCUMENT, /* JSON or YAML */
    MP_GUESS_ASSET,
    MP_GUESS_OTHER,   /* left out, unless its content turns out to be a definition */
    MP_GUESS_SKIPPED, /* for `reason`; may be a whole folder */
};

/* By name alone. */
enum mp_guess mp_guess_by_name(const char **reason, const char *name, bool is_folder);
/* Whether the name is that of an archive which may hold a model, also in a form that cannot be read. */
bool mp_name_is_archive(const char *name);
/* The kind that the file's path announces: a model file, or a file of components/, relationships/ or connections/. */
enum mp_kind mp_kind_by_path(const char *path);
