// SPDX-License-Identifier: Apache-2.0
/* Makes and recognises UUIDs. */
#include "base/uuid.h"

#include "base/digest.h"

#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

static const char layout[] = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
enum { VERSION_AT = 14, VARIANT_AT = 19 };

/* Takes the first 32 hex digits of a digest, and stamps the version and the variant on them. */
static struct mp_uuid from_hex(const char *hex, char version) {
    static const char digits[] = "0123456789abcdef";
    struct mp_uuid uuid = {{0}};
    for (size_t i = 0; layout[i]; i++)
        uuid.text[i] = layout[i] == '-' ? '-' : *hex++;
    uuid.text[VERSION_AT] = version;
    uuid.text[VARIANT_AT] = "89ab"[(strchr(digits, uuid.text[VARIANT_AT]) - digits) % 4];
    return uuid;
}

struct mp_uuid mp_uuid_random(void) {
    unsigned char bytes[32];
    if (getentropy(bytes, sizeof bytes) < 0)
        abort(); /* only a kernel from before 2014 lacks it */
    struct mp_digest digest = mp_digest_of(bytes, sizeof bytes);
    return from_hex(mp_digest_hex(&digest), '4');
}

/* Version 5 strictly means SHA-1. It stays, because these ids are stored in databases and designs. */
struct mp_uuid mp_uuid_of(const void *data, size_t len) {
    struct mp_digest digest = mp_digest_of(data, len);
    return from_hex(mp_digest_hex(&digest), '5');
}

struct mp_uuid mp_uuid_v5(const char *name) {
    static const unsigned char dns[] = {0x6b, 0xa7, 0xb8, 0x10, 0x9d, 0xad, 0x11, 0xd1,
                                        0x80, 0xb4, 0x00, 0xc0, 0x4f, 0xd4, 0x30, 0xc8};
    struct mp_buffer input = {0};
    mp_buffer_add(&input, dns, sizeof dns);
    mp_buffer_puts(&input, name);
    struct mp_sha1 digest = mp_sha1_of(input.data, input.len);
    mp_buffer_free(&input);
    return from_hex(digest.hex, '5');
}

bool mp_uuid_is_valid(const char *text) {
    for (size_t i = 0; layout[i]; i++)
        if (!text[i] || !strchr(layout[i] == '-' ? "-" : "0123456789abcdefABCDEF", text[i]))
            return false;
    return !text[strlen(layout)];
}

bool mp_uuid_is_hash(const char *text) {
    if (!mp_uuid_is_valid(text) || strcmp(text, MP_NIL_UUID) == 0)
        return false;
    return text[VERSION_AT] != '4' || !strchr("89abAB", text[VARIANT_AT]);
}
