// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/digest.h"
#include "model/entries.h"

enum mp_compression { MP_COMPRESSION_FAST, MP_COMPRESSION_BEST };

struct mp_image_options {
    enum mp_compression compression;
    long long created; /* seconds since 1970, for every time in the archive */
};

/* Appends the archive of a validated package, and gives its manifest's digest. The same content gives the same bytes.
 */
int mp_image_pack(struct mp_buffer *archive, struct mp_digest *digest, const struct mp_package *package,
                  const struct mp_image_options *options, struct mp_error *err);
