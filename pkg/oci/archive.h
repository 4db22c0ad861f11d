// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/archive_form.h"
#include "base/digest.h"
#include "model/entries.h"

struct mp_blob {
    const char *media_type;
    const char *title; /* its file name, or NULL */
    struct mp_digest digest;
    const char *data;
    size_t size;
};

/* The parts of an image. A docker-save archive holds no manifest; it gets the one that a push would send. */
struct mp_image {
    struct mp_blob manifest;
    struct mp_blob config;
    MP_VEC(struct mp_blob) layers;
    const char *tag;   /* or "" */
    bool has_diff_ids; /* without them it is a mere artifact, such as `oras push` makes of files */
};

/* Whether Meshery reads all of it: it unpacks only the first layer, and no zstd. */
bool mp_image_suits_meshery(const struct mp_image *image);

struct mp_archive {
    enum mp_archive_form form;  /* of the innermost archive, which holds the files */
    enum mp_archive_form outer; /* of the bytes given; it differs when they only wrap another archive */
    struct mp_image *image;     /* NULL unless `form` is an image */
    struct mp_entries entries;  /* sorted by path, without folders; of an image, those of all its layers */
};

/* Such as "tar.gz" or "oci-layout". */
const char *mp_archive_form_name(enum mp_archive_form form);

/*
 * Reads an archive of any form and checks every digest in it. All that it gives lives in `arena`; `data` is not needed
 * afterwards. A failure is MP_ERR_INVALID, and the caller adds the archive's name to it.
 */
int mp_archive_read(struct mp_archive *out, struct mp_arena *arena, const void *data, size_t size,
                    struct mp_error *err);

/* The same for an archive that is no model, such as an exported design: an image's config need not list its layers. */
int mp_archive_read_files(struct mp_archive *out, struct mp_arena *arena, const void *data, size_t size,
                          struct mp_error *err);

/* The same for an image whose blobs are at hand and match their digests. */
int mp_archive_read_image(struct mp_archive *out, struct mp_arena *arena, struct mp_image *image, struct mp_error *err);

/* The same for an OCI layout that is a folder, as `oras --oci-layout` and skopeo's `oci:` write it. */
int mp_archive_read_layout(struct mp_archive *out, struct mp_arena *arena, const char *folder, struct mp_error *err);

/* Appends a reproducible tar.gz of the entries, in their order. `created` is in seconds since 1970. */
void mp_archive_write_tar_gz(struct mp_buffer *out, struct mp_entries entries, long long created);
