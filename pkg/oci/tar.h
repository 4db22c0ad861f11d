// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "oci/image.h"

/* Reproducible tars: the entries' order, one time, no owner, fixed modes. */

/* Appends to `out`. */
void mp_tar_write(struct mp_buffer *out, struct mp_entries entries, long long created);

struct mp_tar_gzip {
    const char *data;
    size_t size;
    struct mp_digest tar_digest; /* before compression */
};
/* Compresses on all cores. */
struct mp_tar_gzip mp_tar_make_gzip(struct mp_arena *arena, struct mp_entries entries,
                                    const struct mp_image_options *options);
