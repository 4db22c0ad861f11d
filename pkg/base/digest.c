// SPDX-License-Identifier: Apache-2.0
/* Computes SHA-256 and SHA-1 digests. */

/* These calls are deprecated, but the EVP interface first loads providers, which slows a small build by a fifth. */
#define OPENSSL_API_COMPAT 10101

#include "base/digest.h"

#include <openssl/sha.h>
#include <stdlib.h>
#include <string.h>

static const char digest_prefix[] = "sha256:";

struct mp_hasher {
    SHA256_CTX state;
};

struct mp_hasher *mp_hasher_new(void) {
    struct mp_hasher *hasher = mp_alloc(1, sizeof *hasher);
    SHA256_Init(&hasher->state);
    return hasher;
}

void mp_hasher_add(struct mp_hasher *hasher, const void *data, size_t len) {
    SHA256_Update(&hasher->state, data, len);
}

static void write_hex(char *hex, const unsigned char *bytes, size_t count) {
    static const char digits[] = "0123456789abcdef";
    for (size_t i = 0; i < count; i++) {
        hex[2 * i] = digits[bytes[i] >> 4];
        hex[2 * i + 1] = digits[bytes[i] & 15];
    }
}

struct mp_digest mp_hasher_finish(struct mp_hasher *hasher) {
    unsigned char bytes[SHA256_DIGEST_LENGTH];
    SHA256_Final(bytes, &hasher->state);
    free(hasher);
    struct mp_digest digest = {{0}};
    write_hex(stpcpy(digest.text, digest_prefix), bytes, sizeof bytes);
    return digest;
}

struct mp_digest mp_digest_of(const void *data, size_t len) {
    struct mp_hasher *hasher = mp_hasher_new();
    mp_hasher_add(hasher, data, len);
    return mp_hasher_finish(hasher);
}

const char *mp_digest_hex(const struct mp_digest *digest) {
    return digest->text + sizeof digest_prefix - 1;
}

struct mp_sha1 mp_sha1_of(const void *data, size_t len) {
    SHA_CTX state;
    unsigned char bytes[SHA_DIGEST_LENGTH];
    SHA1_Init(&state);
    SHA1_Update(&state, data, len);
    SHA1_Final(bytes, &state);
    struct mp_sha1 digest = {{0}};
    write_hex(digest.hex, bytes, sizeof bytes);
    return digest;
}
