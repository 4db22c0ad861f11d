// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/error.h"
#include "base/memory.h"

#include <stdbool.h>

/*
 * meshpack.yaml gives options to every command that runs on the sources below it. It comes with a cloned repository,
 * so nothing in it may lead to a request: a URL could collect the credentials that were meant for another server.
 */

struct mp_setting {
    const char *key;   /* the name of the option */
    const char *value; /* one item of a list; a path is as the user would open it */
    const char *place; /* FILE:LINE:COLUMN */
    bool is_list;
};

struct mp_settings {
    struct mp_setting *items;
    size_t count;
};

/* Whether the file can hold this option. A list is for an option that repeats. */
bool mp_project_has_key(const char *key, bool is_list);
/* The nearest file at or above `source`, which need not exist; NULL if there is none. */
int mp_project_find(const char **out, struct mp_arena *arena, const char *source, struct mp_error *err);
/* A cloned repository must not choose a file outside itself to be written, not even through a link. */
int mp_project_check_written(struct mp_arena *arena, const char *project, const char *path, struct mp_error *err);
/* Any fault in the file is MP_ERR_USAGE, with its place. `strict: false` gives no setting. */
int mp_project_read(struct mp_settings *out, struct mp_arena *arena, const char *path, struct mp_error *err);
