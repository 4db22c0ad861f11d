// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/map.h"
#include "model/entries.h"

#include <stdatomic.h>

/* What the files of this package share: a source's files by name, before any is read. */

enum mp_guess {
    MP_GUESS_DOCUMENT, /* JSON or YAML */
    MP_GUESS_ASSET,
    MP_GUESS_OTHER,   /* left out, unless its content turns out to be a definition */
    MP_GUESS_SKIPPED, /* for `reason`; may be a whole folder */
};

struct mp_listed {
    const char *path; /* within the source */
    enum mp_guess guess;
    const char *reason;
    const char *data; /* in an archive */
    size_t size;
    const char *link;   /* what a symbolic link says; else NULL */
    const char *target; /* where it leads, within the source; NULL if that is nowhere or outside */
    bool target_is_folder;
};

struct mp_listing {
    struct mp_listed *items;
    size_t count;
};

int mp_listing_of_folder(struct mp_listing *out, struct mp_arena *arena, const char *folder, const char *real_folder,
                         struct mp_error *err);
struct mp_listing mp_listing_of_entries(struct mp_arena *arena, struct mp_entries entries);

/* By name alone. */
enum mp_guess mp_guess_by_name(const char **reason, const char *name, bool is_folder);
/* The kind that the file's place announces: a model file, or a file of components/, relationships/ or connections/. */
enum mp_kind mp_kind_by_place(const char *path);

/* The rules of the .meshpackignore files of one source, by folder. */
#define MP_IGNORE_FILE ".meshpackignore"
void mp_ignore_add(struct mp_arena *arena, struct mp_map *rules, const char *folder, const char *text, size_t len);
bool mp_ignore_matches(const struct mp_map *rules, const char *path, bool is_folder);

/*
 * Reads and parses a listed file of the model at `root`, and settles its role. `file` has its paths already.
 * Adds to `values` those that were parsed, also of a file that is then left out.
 */
int mp_file_load(struct mp_file *file, const struct mp_listed *listed, const char *root, bool named_by_user,
                 atomic_size_t *values, struct mp_error *err);

/* An arena that is freed with its last user. */
struct mp_shared_arena {
    struct mp_arena arena;
    atomic_size_t users;
};
void mp_shared_arena_release(struct mp_shared_arena *shared);
