// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/error.h"

#include <stdbool.h>
#include <stddef.h>

/* Reads zstd data in the way that oci/gunzip.h reads gzip data. */
struct mp_unzstd;

bool mp_is_zstd(const void *data, size_t size);
/* Borrows `data`. */
int mp_unzstd_open(struct mp_unzstd **out, const void *data, size_t size, struct mp_error *err);
/* The piece lasts until the next call. At the end, *len is 0. */
int mp_unzstd_next(const void **piece, size_t *len, struct mp_unzstd *unzstd, struct mp_error *err);
/* The caller frees it, also if it did not open. */
void mp_unzstd_free(struct mp_unzstd *unzstd);
