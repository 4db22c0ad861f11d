// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/digest.h"
#include "doc/node.h"

/* One place where two definitions differ. A side that lacks the value is NULL. */
struct mp_difference {
    /* It leads into `after`, or into `before` for what was removed, and goes on into a component's schema string. */
    const char *pointer;
    const struct mp_node *before;
    const struct mp_node *after;
};

struct mp_differences {
    struct mp_difference *items;
    size_t count;
    size_t unlisted; /* further differences, past a limit on memory */
};

/* Compares two results of mp_normalize(). The order of keys never counts, and that of a list only if it has meaning. */
struct mp_differences mp_tree_differences(struct mp_arena *arena, const struct mp_node *before,
                                          const struct mp_node *after);
/* Definitions with one fingerprint have no differences. A schema string is not parsed, so it counts as written. */
struct mp_digest mp_tree_fingerprint(const struct mp_node *definition);

/* A side of a difference for a message: short JSON on one line, or "nothing". */
const char *mp_difference_text(struct mp_arena *arena, const struct mp_node *value);
