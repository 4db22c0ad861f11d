// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "diff/compare.h"
#include "findings/findings.h"

/* Two releases of a model: what mp_compare() finds, and which of it breaks the model's users. */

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

struct mp_diff_change {
    enum mp_change_kind kind;
    const char *label;
    const struct mp_definition *definition; /* the newer one, unless it was removed */
    struct mp_differences differences;
    struct mp_breaks breaks;
    struct mp_breaks not_compared; /* parts of a changed schema that may or may not break users */
};

struct mp_diff_changes {
    struct mp_diff_change *items;
    size_t count;
};

/* The result lives in `arena` and borrows from both packages. */
struct mp_diff_changes mp_diff(struct mp_arena *arena, const struct mp_package *before, const struct mp_package *after);
/*
 * One change for a whole model: it is added (`before` is NULL), removed (`after` is NULL), or cannot be compared
 * because of `old_fault`. Removing it breaks nobody if it `is_superseded` by another version.
 */
struct mp_diff_changes mp_diff_whole(struct mp_arena *arena, const struct mp_package *before,
                                     const struct mp_package *after, bool is_superseded, const char *old_fault);

extern const struct mp_rule mp_rule_breaking_change;
/* Adds a break as the finding under which a baseline knows it. */
void mp_break_to_finding(struct mp_findings *findings, const struct mp_diff_change *change, const struct mp_break *one);

/* Such as "added". */
const char *mp_change_name(enum mp_change_kind kind);
