// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "model/entries.h"
#include "model/names.h"

struct mp_overlay;

/* A file of a source, before it is read. */
struct mp_listed {
    const char *path; /* within the source */
    enum mp_guess guess;
    const char *reason;
    const char *data; /* in an archive or an overlay */
    size_t size;
    const struct mp_origin *origins;
    const char *link;   /* what a symbolic link says; else NULL */
    const char *target; /* where it leads, within the source; NULL if that is nowhere or outside */
    bool target_is_folder;
    bool link_resolves; /* it leads to a file or a folder, wherever that is */
    bool is_archive;    /* by its name; a model leaves it out, and a catalog looks into it */
};

struct mp_listing {
    struct mp_listed *items;
    size_t count;
};

/* All are sorted by path. */
int mp_listing_of_folder(struct mp_listing *out, struct mp_arena *arena, const char *folder, const char *real_folder,
                         struct mp_error *err);
/* The same as the overlay says that it was. The result borrows from `today`, which is the listing without it. */
int mp_listing_of_overlay(struct mp_listing *out, struct mp_arena *arena, const char *folder, const char *real_folder,
                          const struct mp_overlay *overlay, struct mp_listing today, struct mp_error *err);
struct mp_listing mp_listing_of_entries(struct mp_arena *arena, struct mp_entries entries);
