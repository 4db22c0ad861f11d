// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define MP_NIL_UUID "00000000-0000-0000-0000-000000000000"
struct mp_uuid {
    char text[37];
};

struct mp_uuid mp_uuid_random(void);
/* The same data always gives the same id. */
struct mp_uuid mp_uuid_of(const void *data, size_t len);
/* The standard version 5 id of a name in the DNS namespace, for ids that must equal another program's. */
struct mp_uuid mp_uuid_v5(const char *name);
/* Whether `text` has the usual 8-4-4-4-12 form. */
bool mp_uuid_is_valid(const char *text);
/* Whether `text` is a UUID that is neither nil nor random, by its version and variant. */
bool mp_uuid_is_hash(const char *text);
