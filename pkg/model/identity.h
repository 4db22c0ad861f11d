// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/map.h"
#include "model/catalog.h"

/* Both are "" for a model whose own file cannot be read, or names none. */
struct mp_identity {
    const char *name, *version;
};

/* Reads only the model's own file. */
struct mp_identity mp_catalog_identity(struct mp_arena *arena, const struct mp_catalog *catalog, size_t index);
/*
 * Maps each catalog to a bool for each of its models: whether a newer version of that name is in any of them. A model
 * without a name is superseded by none.
 */
struct mp_map mp_catalogs_superseded(struct mp_arena *arena, struct mp_catalogs catalogs);
