// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "findings/findings.h"
#include "scheme/shape.h"

/* What Meshery makes of one file of an upload that nobody validated or converted. */
struct mp_server_effect {
    /*
     * STORES     `stored` is kept.
     * SKIPS      An ignored component; an ignored model, and with it the whole upload.
     * MISCOUNTS  A component that is reported as imported, and not kept.
     * DROPS      The file cannot be decoded, and counts as an error of its `kind`. It has no `stored`.
     * REFUSES    A model without a name or a registrant: if it is the last one decoded, nothing is kept.
     * DIES       A component that ends the request when its turn comes.
     */
    enum mp_effect effect;
    enum mp_kind kind;      /* as the server tells it, by schemaVersion's group alone */
    struct mp_node *stored; /* see mp_shape_store(); the caller may edit it */
    const char *reason;     /* one line; "" when it is stored */
    size_t values;          /* that were parsed, for the limit on one model */
};

/*
 * data[size] must be a NUL. The result lives in `arena` and borrows nothing. The caller unpacks nested archives, and
 * applies what holds for a whole upload: the last model wins, and one with no components or relationships is skipped.
 * `accepts_v1beta3` widens the target's gate for components and relationships.
 */
struct mp_server_effect mp_server_effect_of(struct mp_arena *arena, const char *data, size_t size,
                                            enum mp_target target, bool accepts_v1beta3);

/* Why a server cannot decode this value, as one line; NULL if it can. */
const char *mp_server_find_misfit(struct mp_arena *arena, const struct mp_shape *shape, const struct mp_node *node);
