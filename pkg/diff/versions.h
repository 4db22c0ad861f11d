// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "model/catalog.h"

#include <stdint.h>

/* The models of two catalogs that are to be compared. */

#define MP_NO_MODEL SIZE_MAX

struct mp_model_pair {
    size_t before, after; /* indexes into the catalogs; one may be MP_NO_MODEL */
    const char *name;     /* of the newer one, unless it was removed; "" if it cannot be read */
    const char *version;
    bool is_superseded; /* it was removed, but that version or a later one is there */
};

struct mp_model_pairs {
    struct mp_model_pair *items;
    size_t count;
};

/*
 * Pairs each model of `after` with the one at the same path, else with the same name and version, else with the version
 * before it. The models of `before` that none is paired with come last. Models that read the same files on disk are
 * left out.
 */
struct mp_model_pairs mp_pair_models(struct mp_arena *arena, const struct mp_catalog *before,
                                     const struct mp_catalog *after);
