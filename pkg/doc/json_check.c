// SPDX-License-Identifier: Apache-2.0
/* Checks JSON quickly without building a tree, and leaves the explanation of an error to the reader. */
#include "base/limits.h"
#include "base/text.h"
#include "doc/doc.h"
#include "doc/json_scan.h"

/* Each of these gives the end of what it passed, or NULL. */

static const char *skip_special(const char *at, const char *end) {
    if (*at != '\\') {
        uint32_t c = 0;
        size_t size = mp_utf8_decode(&c, at, (size_t)(end - at));
        return size && c >= 0x20 ? at + size : NULL;
    }
    if (mp_json_unescaped(at[1]))
        return at + 2;
    long unit = mp_json_code_unit(at);
    if (unit < 0xD800 || unit > 0xDFFF)
        return unit < 0 ? NULL : at + 6;
    long low = mp_json_code_unit(at + 6);
    return unit <= 0xDBFF && low >= 0xDC00 && low <= 0xDFFF ? at + 12 : NULL;
}

static inline const char *skip_string(const char *at, const char *end) {
    for (at++; at; at = skip_special(at, end)) {
        at = mp_json_skip_ordinary(at, end);
        if (*at == '"')
            return at + 1;
    }
    return NULL;
}

static inline const char *skip_scalar(const char *at, const char *end) {
    if (*at == '"')
        return skip_string(at, end);
    if (*at == 't' || *at == 'n')
        return strncmp(at, *at == 't' ? "true" : "null", 4) == 0 ? at + 4 : NULL;
    if (*at == 'f')
        return strncmp(at, "false", 5) == 0 ? at + 5 : NULL;
    return mp_json_skip_number(at);
}

static inline const char *skip_key(const char *at, const char *end) {
    at = *at == '"' ? skip_string(at, end) : NULL;
    if (!at)
        return NULL;
    at = mp_json_skip_space(at, end);
    return *at == ':' ? at + 1 : NULL;
}

static bool is_json(const char *at, const char *end) {
    char closers[MP_LIMIT_DEPTH + 1] = "";
    for (size_t depth = 0;;) {
        at = mp_json_skip_space(at, end);
        if (closers[depth] == '}') {
            at = skip_key(at, end);
            if (!at)
                return false;
            at = mp_json_skip_space(at, end);
        }
        if (*at == '{' || *at == '[') {
            if (depth == MP_LIMIT_DEPTH)
                return false;
            closers[++depth] = *at == '{' ? '}' : ']';
            at = mp_json_skip_space(at + 1, end);
            if (*at != closers[depth])
                continue;
        } else {
            at = skip_scalar(at, end);
            if (!at)
                return false;
        }
        for (at = mp_json_skip_space(at, end); depth && *at == closers[depth]; depth--)
            at = mp_json_skip_space(at + 1, end);
        if (depth == 0)
            return at == end;
        if (*at++ != ',')
            return false;
    }
}

bool mp_json_is_valid(const char *text, size_t len, struct mp_syntax_error *error) {
    if (is_json(text, text + len))
        return true;
    if (error) {
        struct mp_arena arena = {0};
        mp_json_parse(&arena, text, len, error);
        mp_arena_free(&arena);
    }
    return false;
}
