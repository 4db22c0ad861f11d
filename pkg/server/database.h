// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/error.h"

enum {
    MP_STORE_APPLICATION_ID = 0x4d50414b, /* "MPAK", in SQLite's application_id */
    MP_STORE_FORMAT = 1,                  /* in SQLite's user_version */
};

struct sqlite3;
/* `path` is NULL for memory. The caller calls sqlite3_close(). */
int mp_database_open(struct sqlite3 **out, const char *path, struct mp_error *err);
