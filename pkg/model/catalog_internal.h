// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "model/nested.h"

/* What catalog.c lists and catalog_load.c reads. Other files use catalog.h. */

struct listed_model {
    const char *root; /* within the source */
    const char *display;
    struct mp_listing files;
    const struct mp_nested_model *nested; /* in place of `root` and `files`; else NULL */
};

struct listed_models {
    struct listed_model **items;
    size_t count;
};

struct mp_catalog {
    struct mp_arena arena;
    const char *source;
    const char *real_folder;          /* of a folder */
    struct mp_shared_arena *contents; /* of an archive */
    bool lone_file;
    bool has_unread_layers;
    struct mp_listing listing; /* of a folder */
    struct listed_models models;
    struct listed_models folders; /* the models that their paths show, even where the source is taken as one */
    struct mp_listing strays;     /* the files outside those */
    struct mp_listing left_out;   /* the strays that deserve a note, which comes with the first model */
    struct mp_nested_sources nested;
};

/* A path within the source, as the user would open it. */
const char *mp_catalog_display_of(struct mp_arena *arena, const struct mp_catalog *catalog, const char *path);
const char *mp_catalog_path_in_model(const struct listed_model *model, const char *path);
