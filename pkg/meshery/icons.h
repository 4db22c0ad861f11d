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

/* Names the file that a server keeps an icon in, such as the "svgColor" of a component. It is no path. */
const char *mp_icons_file(struct mp_arena *arena, const struct mp_package *package, const struct mp_definition *owner,
                          const char *key);

struct mp_package_icon {
    struct mp_definition *owner;
    struct mp_node *value; /* in its packed tree */
    const char *file;
};

struct mp_package_icons {
    struct mp_package_icon *items;
    size_t count;
};

/* The icons that an upload of the package writes to files. */
struct mp_package_icons mp_icons_list(struct mp_arena *arena, const struct mp_package *package);

struct mp_stale_icon {
    const struct mp_pair *pair;
    const char *key;
    const struct mp_node *value; /* in the package, or NULL */
    const char *stored;          /* its path on the server, or "" */
};

struct mp_stale_icons {
    struct mp_stale_icon *items;
    size_t count;
    size_t unread; /* the icons that the server would not give, which are taken to agree */
};

/* The icons that differ among the equal pairs of a comparison with the registered model `id`. */
int mp_icons_find_stale(struct mp_stale_icons *out, struct mp_arena *arena, struct mp_client *client, const char *id,
                        const struct mp_comparison *comparison, struct mp_error *err);
