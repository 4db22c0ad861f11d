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

#define MP_NIL_UUID "00000000-0000-0000-0000-000000000000"
struct mp_uuid {
    char text[37];
};

struct mp_uuid mp_uuid_random(void);
/* The same data always gives the same id. */
struct mp_uuid mp_uuid_of(const void *data, size_t len);
/* Whether `text` has the usual 8-4-4-4-12 form. */
bool mp_uuid_is_valid(const char *text);

/* The standard padded alphabet. Both append to `out`; decoding skips line breaks. */
void mp_base64_encode(struct mp_buffer *out, const void *data, size_t len);
bool mp_base64_decode(struct mp_buffer *out, const char *text, size_t len);
