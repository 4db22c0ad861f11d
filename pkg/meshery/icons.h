// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "diff/compare.h"
#include "meshery/client.h"

/*
 * A server writes the icons of a model and its components to files, and lists their paths. The files are named by model
 * and kind alone, so all versions of a model share them and the last upload wins.
 */

/* Puts the icons in place of their paths. Those that the server will not give are left out, and counted in *lost. */
int mp_icons_fetch(size_t *lost, struct mp_package *actual, struct mp_client *client, const char *id,
                   struct mp_error *err);

/* Blanks the icons of a model file that are only paths: a server would write each path over the icon that it names. */
void mp_icons_drop_paths(struct mp_arena *arena, struct mp_node *model);

struct mp_stale_icon {
    const struct mp_pair *pair;
    const char *key;
    const struct mp_node *value; /* in the package, or NULL */
    const char *stored;          /* its path on the server, or "" */
};

struct mp_stale_icons {
    struct mp_stale_icon *items;
    size_t count;
};

/* The icons that differ among the equal pairs of a comparison with the registered model `id`. */
int mp_icons_find_stale(struct mp_stale_icons *out, struct mp_arena *arena, struct mp_client *client, const char *id,
                        const struct mp_comparison *comparison, struct mp_error *err);
