// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "diff/tree.h"
#include "model/package.h"

/* The keys of a package that a server does not store, however often it is given them. */

enum mp_loss { MP_LOSS_NONE, MP_LOSS_LOOKS, MP_LOSS_MEANING };

struct mp_dropped_key {
    const char *pointer;
    enum mp_loss loss;
};

struct mp_dropped_keys {
    struct mp_dropped_key *items;
    size_t count;
};

/* Of the keys that the servers of 2024 drop, a set of those that `actual` (or NULL) holds nowhere. */
unsigned mp_dropped_unseen(const struct mp_package *actual);
/* Removes the keys of such a set from a result of mp_normalize(), and lists them. */
struct mp_dropped_keys mp_dropped_take(struct mp_arena *arena, enum mp_kind kind, struct mp_node *content,
                                       unsigned unseen);
/* Lists the differences between a definition and all that a server would store of it. */
void mp_dropped_add(struct mp_dropped_keys *keys, struct mp_arena *arena, struct mp_differences differences,
                    bool old_server);
bool mp_dropped_loses_meaning(struct mp_dropped_keys keys);
