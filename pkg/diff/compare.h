// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "diff/dropped.h"

/*
 * Two packages, definition by definition, as a server would store them. A component is its kind and API version; a
 * relationship is its triple and the kinds in its selectors; a connection is its kind, type, subtype and name. Equal
 * definitions are paired first.
 */

enum mp_pair_state {
    MP_PAIR_EQUAL,
    MP_PAIR_CHANGED,
    MP_PAIR_MISSING,    /* only in `expected` */
    MP_PAIR_EXTRA,      /* only in `actual`, however often */
    MP_PAIR_DUPLICATED, /* one copy more in `actual` than `expected` has */
};

struct mp_pair {
    enum mp_pair_state state;
    enum mp_kind kind;
    const char *label;                    /* for people: "component Widget (acme.example.com/v1)" */
    const struct mp_definition *expected; /* NULL for an extra */
    const struct mp_definition *actual;   /* NULL for a missing one */
    struct mp_differences differences;    /* `actual` is before, and `expected` after */
    struct mp_dropped_keys dropped;       /* of `expected`; they are no differences, since no upload can mend them */
    bool merged;                          /* `actual` is another relationship, which the server took it for */
};

/* The zero value compares a package with what a server holds. */
struct mp_compare_options {
    bool partial;    /* no extras, and a relationship that equals none is missing, not changed */
    bool both_files; /* icons count, and so do ignored components and every repeated copy */
    bool old_server; /* a schemaVersion equals the one that `--target v0.8` packs it as */
    bool drops_keys; /* the server is of 2024, and drops the keys of dropped.h unless it shows them */
    bool uploaded;   /* the server has just accepted all that it lacked, so it does not store what is still absent */
    bool rewritten_registrant; /* only its kind counts; mp_compare() sees this from `actual` */
};

struct mp_comparison {
    MP_VEC(struct mp_pair) pairs; /* the model, then in the order of `expected`, then what is left of `actual` */
    size_t equal, changed, missing, extra, duplicated;
    size_t lossy;     /* the pairs that lose meaning with a dropped key */
    size_t set_aside; /* the extra components and relationships that `partial` leaves out */
    struct {
        size_t changed, missing, extra, duplicated;
    } connections; /* their part of the counts above */
};

/* `actual` may be NULL: all is then missing. The result lives in `arena` and borrows from both packages. */
struct mp_comparison mp_compare(struct mp_arena *arena, const struct mp_package *expected,
                                const struct mp_package *actual, struct mp_compare_options options);

/* One package alone: each definition is equal, or duplicates an earlier one. No pair has an `expected`. */
struct mp_comparison mp_compare_with_itself(struct mp_arena *arena, const struct mp_package *actual);
