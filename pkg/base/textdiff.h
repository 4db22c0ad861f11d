// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/buffer.h"

/* One side of a diff. `name` goes into its header: a path, or "/dev/null" for a file that is made or removed. */
struct mp_diff_text {
    const char *name;
    const char *text;
    size_t len;
};

/*
 * Appends a unified diff that `patch -p0` accepts, or nothing if the texts are equal. Time is near-linear, and so the
 * diff of two very different texts may be longer than the shortest one.
 */
void mp_textdiff(struct mp_buffer *out, struct mp_diff_text before, struct mp_diff_text after);
