// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "oci/image.h"

/* Reproducible tars: the entries' order, one time, no owner, fixed modes. Each function appends to `out`. */

int mp_tar_write(struct mp_buffer *out, struct mp_entries entries, long long created, struct mp_error *err);
/* Compresses on all cores, and gives the digest of the uncompressed tar too. */
int mp_tar_write_gzip(struct mp_buffer *out, struct mp_digest *tar_digest, struct mp_entries entries,
                      const struct mp_image_options *options, struct mp_error *err);
