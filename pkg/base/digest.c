// SPDX-License-Identifier: Apache-2.0
/* Computes SHA-256 digests. */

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

struct mp_digest mp_hasher_finish(struct mp_hasher *hasher) {
    static const char digits[] = "0123456789abcdef";
    unsigned char bytes[SHA256_DIGEST_LENGTH];
    SHA256_Final(bytes, &hasher->state);
    free(hasher);
    struct mp_digest digest = {{0}};
    char *hex = stpcpy(digest.text, digest_prefix);
    for (size_t i = 0; i < sizeof bytes; i++) {
        hex[2 * i] = digits[bytes[i] >> 4];
        hex[2 * i + 1] = digits[bytes[i] & 15];
    }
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
