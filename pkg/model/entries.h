// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "model/package.h"

/* A file in memory: what archives are read into and written from. */
struct mp_entry {
    const char *path; /* relative, with no "./" */
    const char *data; /* followed by a NUL */
    size_t size;
    const char *link;                /* the target, for a symbolic link; it then has no data */
    bool too_large;                  /* past the file limit; it then has no data */
    const struct mp_origin *origins; /* NULL unless it was generated */
};

struct mp_entries {
    struct mp_entry *items;
    size_t count;
};

/*
 * The files that an archive of a validated package holds, sorted by path: plain JSON and assets byte for byte, every
 * other definition as a JSON file of its own. They borrow from the package and live in `arena`.
 */
struct mp_entries mp_package_entries(struct mp_arena *arena, const struct mp_package *package);
/* By path. */
void mp_entries_sort(struct mp_entries entries);
