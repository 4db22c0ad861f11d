// SPDX-License-Identifier: Apache-2.0
/* Respells a JavaScript regular expression, as JSON Schema has them, for Kubernetes' RE2. */
#include "base/text.h"
#include "crd/adapter/adapter.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_HIGH = 0xD800, FIRST_LOW = 0xDC00, PAST_LOW = 0xE000, UNIT_LEN = 6 /* of \uXXXX */ };

/* The code unit of the \uXXXX at `at`, or -1. */
static long unit_at(const char *at) {
    char digits[UNIT_LEN - 1] = "";
    if (!mp_text_starts_with(at, "\\u") || strnlen(at, UNIT_LEN) < UNIT_LEN)
        return -1;
    memcpy(digits, at + 2, sizeof digits - 1);
    return digits[strspn(digits, "0123456789abcdefABCDEF")] ? -1 : strtol(digits, NULL, 16);
}

/* Returns the length that it read. Half a surrogate pair is written too, and RE2 then refuses it. */
static size_t respell_units(struct mp_buffer *out, const char *at) {
    long unit = unit_at(at), next = unit_at(at + UNIT_LEN);
    bool is_pair = unit >= FIRST_HIGH && unit < FIRST_LOW && next >= FIRST_LOW && next < PAST_LOW;
    mp_buffer_printf(out, "\\x{%lx}", is_pair ? 0x10000 + ((unit - FIRST_HIGH) << 10) + next - FIRST_LOW : unit);
    return is_pair ? 2 * UNIT_LEN : UNIT_LEN;
}

static size_t respell_escape(struct mp_buffer *out, const char *at) {
    static const char *const prefixes[] = {"{Script=", "{sc=", "{General_Category=", "{gc="};
    if (unit_at(at) >= 0)
        return respell_units(out, at);
    for (size_t i = 0; i < MP_COUNT(prefixes) && (at[1] == 'p' || at[1] == 'P'); i++) {
        if (mp_text_starts_with(at + 2, prefixes[i])) {
            mp_buffer_printf(out, "\\%c{", at[1]);
            return 2 + strlen(prefixes[i]);
        }
    }
    size_t len = strnlen(at, 2);
    mp_buffer_add(out, mp_text_starts_with(at, "\\u{") ? "\\x" : at, len);
    return len;
}

const char *mp_patterns_respell(struct mp_arena *arena, const char *pattern) {
    struct mp_buffer out = {0};
    bool in_class = false;
    for (const char *at = pattern; *at;) {
        if (*at == '\\') {
            at += respell_escape(&out, at);
        } else if (!in_class && mp_text_starts_with(at, "[^]")) {
            mp_buffer_puts(&out, "[\\s\\S]");
            at += strlen("[^]");
        } else {
            in_class = *at == '[' || (in_class && *at != ']');
            mp_buffer_putc(&out, *at++);
        }
    }
    return mp_buffer_finish(&out, arena);
}
