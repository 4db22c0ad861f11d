// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/map.h"

#include <stdbool.h>

#define MP_IGNORE_FILE ".meshpackignore"
#define MP_PROJECT_FILE "meshpack.yaml"        /* see source/project.h */
#define MP_SETTLED_FILE ".meshpack-references" /* see infer/settled.h */

/* Whether a file of this name holds meshpack's own settings, and so is no part of a model and no litter either. */
bool mp_is_settings_file(const char *name);

/* Adds the text of the ignore file in `folder` to the rules of one source, which are kept by folder. */
void mp_ignore_add(struct mp_arena *arena, struct mp_map *rules, const char *folder, const char *text, size_t len);
/* Whether the rules leave this path out. The caller asks about its folders first: nothing below those comes back. */
bool mp_ignore_matches(const struct mp_map *rules, const char *path, bool is_folder);
