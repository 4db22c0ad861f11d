// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/map.h"
#include "model/changes.h"

/*
 * The references that were once written or declined, which a model's folder lists in MP_SETTLED_FILE. One that is
 * listed there and that no relationship covers is declined, however its relationship went.
 */
struct mp_settled {
    struct mp_arena *arena;
    struct mp_file file; /* as it was read; its `doc` is NULL if there is none */
    struct mp_strings entries;
    struct mp_map listed;
    bool has_changed;
};

/* Call mp_settled_free() whether or not it succeeds. `folder` may be NULL. */
int mp_settled_read(struct mp_settled *out, struct mp_arena *arena, const char *folder, struct mp_error *err);
bool mp_settled_has(const struct mp_settled *settled, const char *entry);
void mp_settled_add(struct mp_settled *settled, const char *entry);
/* Adds the change to the file, if there is one. */
void mp_settled_plan(struct mp_changes *changes, struct mp_settled *settled);
void mp_settled_free(struct mp_settled *settled);
