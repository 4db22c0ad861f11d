// SPDX-License-Identifier: Apache-2.0
/* Makes and recognises UUIDs. */
#include "base/uuid.h"

#include "base/digest.h"

#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

static const char layout[] = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";

/* Takes the first 32 hex digits of the digest, and stamps the version and the variant on them. */
static struct mp_uuid from_digest(struct mp_digest digest, char version) {
    enum { VERSION_AT = 14, VARIANT_AT = 19 };
    static const char digits[] = "0123456789abcdef";
    struct mp_uuid uuid = {{0}};
    const char *hex = mp_digest_hex(&digest);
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
    return from_digest(mp_digest_of(bytes, sizeof bytes), '4');
}

/* Version 5 strictly means SHA-1. It stays, because these ids are stored in databases and designs. */
struct mp_uuid mp_uuid_of(const void *data, size_t len) {
    return from_digest(mp_digest_of(data, len), '5');
}

bool mp_uuid_is_valid(const char *text) {
    for (size_t i = 0; layout[i]; i++)
        if (!text[i] || !strchr(layout[i] == '-' ? "-" : "0123456789abcdefABCDEF", text[i]))
            return false;
    return !text[strlen(layout)];
}
