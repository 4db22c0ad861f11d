// SPDX-License-Identifier: Apache-2.0
/* Tells the names and versions of a catalog's models without loading them, and which are the newest. */
#include "model/identity.h"

#include "base/version.h"

struct mp_identity mp_catalog_identity(struct mp_arena *arena, const struct mp_catalog *catalog, size_t index) {
    struct mp_identity identity = {"", ""};
    struct mp_package *package = NULL;
    struct mp_error ignored; /* checking the model reports it */
    if (mp_catalog_peek(&package, catalog, index, &ignored) == 0)
        identity =
            (struct mp_identity){mp_arena_strdup(arena, package->name), mp_arena_strdup(arena, package->version)};
    mp_package_free(package);
    return identity;
}

struct mp_map mp_catalogs_superseded(struct mp_arena *arena, struct mp_catalogs catalogs) {
    MP_VEC(struct mp_identity) all = {0};
    struct mp_map newest = {0}, superseded = {0};
    for (size_t i = 0; i < catalogs.count; i++) {
        for (size_t k = 0; k < mp_catalog_count(catalogs.items[i]); k++) {
            struct mp_identity model = mp_catalog_identity(arena, catalogs.items[i], k);
            const char *best = mp_map_get(&newest, model.name);
            if (!best || mp_semver_compare(model.version, best) > 0)
                mp_map_put(arena, &newest, model.name, model.version);
            MP_PUSH(arena, &all, model);
        }
    }
    bool *flags = mp_arena_alloc(arena, all.count, sizeof *flags);
    for (size_t i = 0; i < all.count; i++)
        flags[i] =
            *all.items[i].name && mp_semver_compare(all.items[i].version, mp_map_get(&newest, all.items[i].name)) < 0;
    for (size_t i = 0; i < catalogs.count; i++) {
        *mp_map_slot_ptr(arena, &superseded, catalogs.items[i]) = flags;
        flags += mp_catalog_count(catalogs.items[i]);
    }
    return superseded;
}
