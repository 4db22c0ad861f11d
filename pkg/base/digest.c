// SPDX-License-Identifier: Apache-2.0
/* The EVP interface would load OpenSSL's providers and configuration, which takes longer than a small build. */
#define OPENSSL_API_COMPAT 10101

#include "base/digest.h"

#include <openssl/evp.h>
#include <openssl/sha.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { UUID_BYTES = 16, BASE64_STEP = 3 << 20 };
static const char digest_prefix[] = "sha256:";
static const char uuid_layout[] = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";

struct mp_hasher {
    SHA256_CTX state;
};

static char hex_digit(const unsigned char *bytes, size_t index) {
    return "0123456789abcdef"[index % 2 ? bytes[index / 2] & 15 : bytes[index / 2] >> 4];
}

struct mp_hasher *mp_hasher_new(void) {
    struct mp_hasher *hasher = mp_alloc(1, sizeof *hasher);
    SHA256_Init(&hasher->state);
    return hasher;
}

void mp_hasher_add(struct mp_hasher *hasher, const void *data, size_t len) {
    SHA256_Update(&hasher->state, data, len);
}

static void finish_bytes(unsigned char bytes[SHA256_DIGEST_LENGTH], struct mp_hasher *hasher) {
    SHA256_Final(bytes, &hasher->state);
    free(hasher);
}

struct mp_digest mp_hasher_finish(struct mp_hasher *hasher) {
    unsigned char bytes[SHA256_DIGEST_LENGTH];
    struct mp_digest digest = {{0}};
    finish_bytes(bytes, hasher);
    memcpy(digest.text, digest_prefix, sizeof digest_prefix);
    for (size_t i = 0; i < 2 * sizeof bytes; i++)
        digest.text[sizeof digest_prefix - 1 + i] = hex_digit(bytes, i);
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

static struct mp_uuid format_uuid(unsigned char bytes[UUID_BYTES], unsigned version) {
    struct mp_uuid uuid = {{0}};
    bytes[6] = (unsigned char)((bytes[6] & 0x0F) | version << 4);
    bytes[8] = (unsigned char)((bytes[8] & 0x3F) | 0x80);
    for (size_t i = 0, digit = 0; uuid_layout[i]; i++)
        uuid.text[i] = uuid_layout[i] == '-' ? '-' : hex_digit(bytes, digit++);
    return uuid;
}

struct mp_uuid mp_uuid_random(void) {
    unsigned char bytes[UUID_BYTES];
    if (getentropy(bytes, sizeof bytes) < 0)
        abort(); /* only a kernel from before 2014 lacks it */
    return format_uuid(bytes, 4);
}

struct mp_uuid mp_uuid_of(const void *data, size_t len) {
    unsigned char bytes[SHA256_DIGEST_LENGTH];
    struct mp_hasher *hasher = mp_hasher_new();
    mp_hasher_add(hasher, data, len);
    finish_bytes(bytes, hasher);
    return format_uuid(bytes, 5);
}

bool mp_uuid_is_valid(const char *text) {
    for (const char *layout = uuid_layout; *layout; layout++, text++)
        if (!*text || !strchr(*layout == '-' ? "-" : "0123456789abcdefABCDEF", *text))
            return false;
    return !*text;
}

void mp_base64_encode(struct mp_buffer *out, const void *data, size_t len) {
    mp_buffer_reserve(out, len / 3 * 4 + 4);
    for (size_t done = 0; done < len; done += BASE64_STEP) {
        int step = (int)(len - done < BASE64_STEP ? len - done : BASE64_STEP);
        int written = EVP_EncodeBlock((unsigned char *)out->data + out->len, (const unsigned char *)data + done, step);
        mp_buffer_set_len(out, out->len + (size_t)written);
    }
}

/* OpenSSL's decoder also takes spaces, and stops without complaint at a dash. */
static bool is_base64(const char *text, size_t len) {
    size_t digits = 0;
    for (size_t i = 0; i < len; i++) {
        char c = text[i];
        if ((c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z') || (c >= '/' && c <= '9') || c == '+' || c == '=')
            digits++;
        else if (c != '\n' && c != '\r')
            return false;
    }
    return digits % 4 == 0;
}

bool mp_base64_decode(struct mp_buffer *out, const char *text, size_t len) {
    if (!is_base64(text, len))
        return false;
    EVP_ENCODE_CTX *context = EVP_ENCODE_CTX_new();
    if (!context)
        mp_memory_exhausted();
    EVP_DecodeInit(context);
    unsigned char *end = (unsigned char *)mp_buffer_reserve(out, len / 4 * 3 + 3);
    bool valid = true;
    int written = 0;
    for (size_t done = 0; valid && done < len; done += BASE64_STEP, end += written) {
        int step = (int)(len - done < BASE64_STEP ? len - done : BASE64_STEP);
        valid = EVP_DecodeUpdate(context, end, &written, (const unsigned char *)text + done, step) >= 0;
    }
    valid = valid && EVP_DecodeFinal(context, end, &written) >= 0;
    mp_buffer_set_len(out, valid ? (size_t)((char *)end + written - out->data) : out->len);
    EVP_ENCODE_CTX_free(context);
    return valid;
}
