// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "http/http.h"
#include "oci/archive.h"
#include "oci/reference.h"

/* Images in OCI registries, through the distribution API. */

/* The zero value verifies TLS and uses Docker's credentials. */
struct mp_remote_options {
    struct mp_http_options http;
    bool plain_http;
    const char *username;
    const char *password;
};

/*
 * Downloads an image into `arena`, checking every digest. With no tag and no digest it is `latest`. `digest` receives
 * that of what the reference names, which may be an index. One that does not exist is MP_ERR_USAGE.
 */
int mp_remote_pull(struct mp_image *out, struct mp_digest *digest, struct mp_arena *arena,
                   const struct mp_reference *reference, const struct mp_remote_options *options, struct mp_error *err);

/* The repository's tags, or none if the registry does not list them. */
struct mp_strings mp_remote_tags(struct mp_arena *arena, const struct mp_reference *reference,
                                 const struct mp_remote_options *options);

struct mp_push_result {
    bool unchanged; /* the reference named this very image already */
    size_t uploaded_blobs;
    size_t skipped_blobs;
    char unchecked[1024]; /* what the registry would not let us check, and why; or "" */
};

/*
 * Uploads what the repository lacks, then reads the manifest back if the registry allows it. The reference has a tag or
 * a digest. A tag that names other content is moved only with `force`; otherwise that is MP_ERR_INVALID.
 */
int mp_remote_push(struct mp_push_result *out, const struct mp_image *image, const struct mp_reference *reference,
                   bool force, const struct mp_remote_options *options, struct mp_error *err);
