// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "source/fetch.h"

/* The files of any SOURCE. Release it with mp_fetched_free() on `fetched`. */
struct mp_source_files {
    struct mp_fetched fetched;
    /* Of a folder: only the documents that are not hidden, and without their data. */
    struct mp_entries entries;
    struct mp_strings others; /* of a folder: the paths of its other files that are not hidden */
    bool is_one_file;         /* which is no archive; it is then the only entry */
};

/* Fills `entries` from `fetched`, unpacking an archive. */
int mp_source_list(struct mp_source_files *files, struct mp_error *err);
/* A file's name as the user would look for it, such as "crds/a.yaml" or "bundle.tgz:a.yaml". */
const char *mp_source_file_name(struct mp_arena *arena, const struct mp_source_files *files, const char *path);
/* Whether it is a JSON or YAML file, perhaps compressed, and not hidden. */
bool mp_source_names_document(const char *path);
