// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "oci/archive.h"

#include <cJSON.h>

/* The JSON that describes an image, in archives and in registries alike. */

#define MP_MEDIA_MANIFEST "application/vnd.oci.image.manifest.v1+json"
#define MP_MEDIA_INDEX "application/vnd.oci.image.index.v1+json"
#define MP_MEDIA_CONFIG "application/vnd.cncf.flux.config.v1+json"
#define MP_MEDIA_LAYER "application/vnd.cncf.flux.content.v1.tar+gzip"
#define MP_MEDIA_PLAIN_LAYER "application/vnd.oci.image.layer.v1.tar"
#define MP_MEDIA_ZSTD_LAYER MP_MEDIA_PLAIN_LAYER "+zstd"
#define MP_ANNOTATION_TITLE "org.opencontainers.image.title"
#define MP_ANNOTATION_TAG "org.opencontainers.image.ref.name"

enum {
    MP_LIMIT_MANIFEST_BYTES = 4 << 20, /* what the distribution specification asks registries to accept */
    MP_LIMIT_LAYERS = 1000,            /* a model has one; `oras push` makes one for each file */
    MP_LIMIT_INDEX_DEPTH = 4,          /* indexes that only name another index */
};

/* Whether `text` is "sha256:" and 64 lower-case hex digits. */
bool mp_digest_parse(struct mp_digest *out, const char *text);

/* Borrows `data`. */
struct mp_blob mp_blob_of(const char *media_type, const void *data, size_t size);
/* Where an OCI layout keeps it. */
const char *mp_blob_path(struct mp_arena *arena, const struct mp_blob *blob);
/* Fails unless `found` has the digest and size that `expected` names; then gives `expected` its data. */
int mp_blob_accept(struct mp_blob *expected, const struct mp_blob *found, struct mp_error *err);

/* The caller deletes *out. `what` names the document in the error. */
int mp_metadata_parse(cJSON **out, const char *data, size_t size, const char *what, struct mp_error *err);
/* The string under exactly this key, or NULL. */
const char *mp_metadata_string(const cJSON *object, const char *key);
/* Prints `json` as one line, and deletes it. */
struct mp_blob mp_metadata_blob(struct mp_arena *arena, const char *media_type, cJSON *json);
cJSON *mp_metadata_descriptor(const struct mp_blob *blob);

/*
 * Follows image->manifest, which has its data, through any indexes to the one image, and fills `image`. `fetch` must
 * give a blob its data through mp_blob_accept().
 */
typedef int mp_blob_fetcher(struct mp_blob *blob, bool is_manifest, void *context, struct mp_error *err);
int mp_manifest_load(struct mp_image *image, struct mp_arena *arena, mp_blob_fetcher *fetch, void *context,
                     struct mp_error *err);

/* Makes image->manifest for the config and layers. It takes over `annotations`, which may be NULL. */
void mp_manifest_make(struct mp_image *image, struct mp_arena *arena, cJSON *annotations);
