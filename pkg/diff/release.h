// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "diff/compare.h"

/* Two releases of a model: what mp_compare() finds, less mere reorderings, and which of it breaks the model's users. */

enum mp_change_kind {
    MP_CHANGE_ADDED,
    MP_CHANGE_REMOVED,
    MP_CHANGE_CHANGED,
    MP_CHANGE_AFFECTED, /* a relationship that is the same, and is broken by a change to a component */
};

struct mp_break {
    const char *reason;  /* an id, such as "removed-field" */
    const char *pointer; /* into the definition, going on into a schema string */
    const char *message;
};

struct mp_breaks {
    struct mp_break *items;
    size_t count;
};

/* A side that lacks the value is NULL. */
struct mp_diff_value {
    const char *pointer; /* goes on into a schema string */
    const struct mp_node *before;
    const struct mp_node *after;
};

struct mp_diff_change {
    enum mp_change_kind kind;
    const char *label;
    const struct mp_definition *definition; /* the newer one, unless it was removed */
    MP_VEC(struct mp_diff_value) differences;
    size_t unlisted; /* further differences, past a limit on memory */
    struct mp_breaks breaks;
};

struct mp_diff_changes {
    struct mp_diff_change *items;
    size_t count;
};

/* The result lives in `arena` and borrows from both packages. */
struct mp_diff_changes mp_diff(struct mp_arena *arena, const struct mp_package *before, const struct mp_package *after);
/* Such as "added". */
const char *mp_change_name(enum mp_change_kind kind);
