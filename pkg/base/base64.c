// SPDX-License-Identifier: Apache-2.0
/* Encodes and decodes base64. */
#include "base/base64.h"

#include <openssl/evp.h>

enum { BASE64_STEP = 3 << 20 }; /* OpenSSL counts in int */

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
