// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "oci/archive.h"

enum mp_compression { MP_COMPRESSION_FAST, MP_COMPRESSION_BEST };

struct mp_image_options {
    enum mp_compression compression;
    long long created; /* seconds since 1970, for every time in the archive */
};

/* Appends the archive of a validated package, and gives its manifest's digest. Equal content gives equal bytes. */
void mp_image_pack(struct mp_buffer *archive, struct mp_digest *digest, const struct mp_package *package,
                   const struct mp_image_options *options);
/* The same for any files, as the model `name` at `version`. */
void mp_image_pack_entries(struct mp_buffer *archive, struct mp_digest *digest, struct mp_entries entries,
                           const char *name, const char *version, const struct mp_image_options *options);

/* Makes the parts of that archive in `arena`. */
void mp_image_make(struct mp_image *out, struct mp_arena *arena, struct mp_entries entries, const char *name,
                   const char *version, const struct mp_image_options *options);
/* Appends the archive of an image whose parts exist already, such as a pulled one. */
void mp_image_write(struct mp_buffer *archive, const struct mp_image *image, const char *name, long long created);

/* The time in the image's config, in seconds since 1970; 0 if it has none, or an earlier one. */
long long mp_image_created(const struct mp_image *image);

/* A version as a valid tag: what a tag cannot hold, such as the + of semver, becomes _. */
const char *mp_image_tag(struct mp_arena *arena, const char *version);
/* Such as demo-v0-1-0.tar. Dots become dashes, as in mesheryctl; so does whatever else has no place in a file name. */
const char *mp_archive_file_name(struct mp_arena *arena, const char *name, const char *version);
