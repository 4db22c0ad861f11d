// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "model/catalog.h"
#include "source/fetch.h"

/*
 * Opens a SOURCE: a folder of models or archives, one JSON or YAML file, an archive in any form, an http or https URL
 * of one, or oci://HOST/REPOSITORY:TAG. One that does not exist is MP_ERR_USAGE; a damaged one is MP_ERR_INVALID.
 */
int mp_source_open(struct mp_catalog **out, const char *source, const struct mp_source_options *options,
                   struct mp_error *err);

/* As mp_catalog_open_overlaid(), with the archives and linked folders that lay in it. */
int mp_source_open_overlaid(struct mp_catalog **out, const struct mp_catalog *catalog, const struct mp_overlay *overlay,
                            struct mp_error *err);

/* An open SOURCE with what is known of its bytes. All of it is valid until the caller frees `catalog`. */
struct mp_source {
    struct mp_catalog *catalog;
    const char *display;       /* without any secret that a URL held */
    struct mp_archive archive; /* its form is MP_ARCHIVE_NONE for a folder of definitions, or one file */
    size_t size;               /* of an archive file; else 0 */
    const char *pinned;        /* HOST/REPOSITORY@DIGEST for oci://; else NULL */
};

/* As mp_source_open(). On failure there is nothing to free. */
int mp_source_read(struct mp_source *out, const char *source, const struct mp_source_options *options,
                   struct mp_error *err);

/* For work that does not validate: MP_ERR_INVALID if the package has an unreadable file, or no definitions. */
int mp_source_check_readable(const struct mp_package *package, struct mp_error *err);
