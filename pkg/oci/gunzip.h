// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/error.h"

#include <stddef.h>

/* Reads gzip data of any number of members piece by piece. Unlike libarchive's filter, it checks their checksums. */
struct mp_gunzip;

/* Borrows `data`. */
MP_NEVER_NULL struct mp_gunzip *mp_gunzip_new(const void *data, size_t size);
/* Lends the next piece, which is empty at the end. */
int mp_gunzip_next(const void **piece, size_t *len, struct mp_gunzip *gunzip, struct mp_error *err);
void mp_gunzip_free(struct mp_gunzip *gunzip);
