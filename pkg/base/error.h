// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/attributes.h"

/* Why work stopped. The values are the exit codes. */
enum mp_error_kind {
    MP_ERR_INVALID = 1, /* the check failed: bad input, a damaged archive, a refused change */
    MP_ERR_USAGE = 2,   /* wrong usage, or a source that does not exist */
    MP_ERR_SYSTEM = 3,  /* could not finish: disk, network, server */
    MP_ERR_AUTH = 4,    /* not signed in */
};

/* A plain value, passed last. A function that fails fills it and returns -1. */
struct mp_error {
    enum mp_error_kind kind;
    char message[2048];
    char help[1024];
    long http_status; /* of the reply from a Meshery server that caused it, or 0 */
};

MP_PRINTF(3, 4) void mp_error_format(struct mp_error *err, enum mp_error_kind kind, const char *format, ...);
MP_PRINTF(2, 3) void mp_error_format_errno(struct mp_error *err, const char *format, ...);
MP_PRINTF(2, 3) void mp_error_format_context(struct mp_error *err, const char *format, ...);
MP_PRINTF(2, 3) void mp_error_format_help(struct mp_error *err, const char *format, ...);

/* Each gives -1, so that `return mp_error_set(…)` reads well. They are macros so that analysers see the value. */
static inline int mp_failure(void) {
    return -1;
}
/* (err, kind, format, …) */
#define mp_error_set(...) (mp_error_format(__VA_ARGS__), mp_failure())
/* (err, format, …): MP_ERR_SYSTEM, with errno's text after the message and a fix for the common causes. */
#define mp_error_errno(...) (mp_error_format_errno(__VA_ARGS__), mp_failure())
/* (err, format, …): puts context before the message. */
#define mp_error_wrap(...) (mp_error_format_context(__VA_ARGS__), mp_failure())
/* (err, format, …): says what to do about an error that is already set. */
#define mp_error_help(...) (mp_error_format_help(__VA_ARGS__), mp_failure())
