// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/buffer.h"

#include <stdbool.h>

struct mp_digest {
    char text[72]; /* "sha256:" and 64 hex digits */
};

struct mp_digest mp_digest_of(const void *data, size_t len);
const char *mp_digest_hex(const struct mp_digest *digest);

/* For data that comes in pieces. mp_hasher_finish() frees the hasher. */
struct mp_hasher;
struct mp_hasher *mp_hasher_new(void);
void mp_hasher_add(struct mp_hasher *hasher, const void *data, size_t len);
struct mp_digest mp_hasher_finish(struct mp_hasher *hasher);

/* Only for formats that prescribe it. */
struct mp_sha1 {
    char hex[41];
};
struct mp_sha1 mp_sha1_of(const void *data, size_t len);
