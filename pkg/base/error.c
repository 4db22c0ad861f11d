// SPDX-License-Identifier: Apache-2.0
/* Fills error values with a message, its context and advice. */
#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void append_cause(struct mp_error *err, const char *cause) {
    size_t len = strlen(err->message);
    snprintf(err->message + len, sizeof err->message - len, ": %s", cause);
}

void mp_error_format(struct mp_error *err, enum mp_error_kind kind, const char *format, ...) {
    struct mp_error made = {.kind = kind}; /* the arguments may point into *err */
    va_list args;
    va_start(args, format);
    vsnprintf(made.message, sizeof made.message, format, args);
    va_end(args);
    *err = made;
}

static const char *usual_fix(int code) {
    switch (code) {
    case ENOSPC:
    case EDQUOT:
    case EFBIG:
        return "free some space, or write somewhere else";
    case EACCES:
    case EPERM:
    case EROFS:
        return "check the permissions of the path and its folders";
    default:
        return "";
    }
}

void mp_error_format_errno(struct mp_error *err, const char *format, ...) {
    int code = errno;
    va_list args;
    va_start(args, format);
    vsnprintf(err->message, sizeof err->message, format, args);
    va_end(args);
    err->kind = MP_ERR_SYSTEM;
    err->http_status = 0;
    append_cause(err, strerror(code));
    snprintf(err->help, sizeof err->help, "%s", usual_fix(code));
}

void mp_error_format_context(struct mp_error *err, const char *format, ...) {
    char cause[sizeof err->message];
    memcpy(cause, err->message, sizeof cause);
    va_list args;
    va_start(args, format);
    vsnprintf(err->message, sizeof err->message, format, args);
    va_end(args);
    append_cause(err, cause);
}

void mp_error_format_help(struct mp_error *err, const char *format, ...) {
    char help[sizeof err->help] = "";
    va_list args;
    va_start(args, format);
    vsnprintf(help, sizeof help, format, args);
    va_end(args);
    memcpy(err->help, help, sizeof help);
}
