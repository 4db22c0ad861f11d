// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "oci/image.h"

/* Reproducible tars: the entries' order, one time, no owner, fixed modes. Each function appends to `out`. */

void mp_tar_write(struct mp_buffer *out, struct mp_entries entries, long long created);
/* Compresses on all cores, and gives the digest of the uncompressed tar. */
struct mp_digest mp_tar_write_gzip(struct mp_buffer *out, struct mp_entries entries,
                                   const struct mp_image_options *options);
