// SPDX-License-Identifier: Apache-2.0
/* Reads and writes UUIDs, times, booleans and numbers as Meshery's Go code does. */
#include "scheme/shape_value.h"

#include "base/text.h"
#include "base/uuid.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* In lower case, or 0 for any other character. */
static char hex_digit(char c) {
    static const char digits[256] = {['0'] = '0', '1', '2', '3', '4', '5',         '6', '7', '8', '9', ['A'] = 'a',
                                     'b',         'c', 'd', 'e', 'f', ['a'] = 'a', 'b', 'c', 'd', 'e', 'f'};
    return digits[(unsigned char)c];
}

bool mp_shape_parse_uuid(struct mp_uuid *out, const struct mp_node *value) {
    static const char urn[] = "urn:uuid:";
    const char *text = value->text;
    size_t len = value->len;
    if (value->type != MP_STRING)
        return false;
    if (len > 2 && text[0] == '{' && text[len - 1] == '}') {
        text++;
        len -= 2;
    } else if (*text == *urn && mp_text_starts_with(text, urn)) {
        text += sizeof urn - 1;
        len -= sizeof urn - 1;
    }
    if (len != 32 && len != 36)
        return false;
    *out = (struct mp_uuid){MP_NIL_UUID};
    for (char *digit = out->text; *digit; digit++) {
        if (*digit != '-') {
            *digit = hex_digit(*text++);
            if (!*digit)
                return false;
        } else if (len == 36 && *text++ != '-') {
            return false;
        }
    }
    return true;
}

struct civil_time {
    int year, month, day, hour, minute, second;
};

/* Each of these `take` functions reads one part of a time, and moves *text past it. */
static bool take(const char **text, const char *any_of) {
    if (!**text || !strchr(any_of, **text))
        return false;
    ++*text;
    return true;
}

static bool take_number(int *out, const char **text, int least_digits, int most_digits, int largest) {
    const char *at = *text;
    int digits = 0;
    for (*out = 0; digits < most_digits && isdigit((unsigned char)at[digits]); digits++)
        *out = *out * 10 + (at[digits] - '0');
    *text += digits;
    return digits >= least_digits && *out <= largest;
}

static bool take_date(struct civil_time *out, const char **text, int least_digits) {
    static const int days[] = {0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    if (!take_number(&out->year, text, 4, 4, 9999) || !take(text, "-") ||
        !take_number(&out->month, text, least_digits, 2, 12) || !take(text, "-") ||
        !take_number(&out->day, text, least_digits, 2, 31))
        return false;
    bool leap = out->year % 4 == 0 && (out->year % 100 != 0 || out->year % 400 == 0);
    return out->day >= 1 && out->day <= days[out->month] + (out->month == 2 && leap);
}

static bool take_clock(struct civil_time *out, const char **text, int least_digits) {
    return take_number(&out->hour, text, 1, 2, 23) && take(text, ":") &&
           take_number(&out->minute, text, least_digits, 2, 59) && take(text, ":") &&
           take_number(&out->second, text, least_digits, 2, 59);
}

static void take_fraction(const char **text) {
    if (**text == '.' && isdigit((unsigned char)(*text)[1]))
        *text += 1 + strspn(*text + 1, "0123456789");
}

static bool take_zone(const char **text) {
    int ignored;
    return take(text, "Z") || (take(text, "+-") && take_number(&ignored, text, 2, 2, 23) && take(text, ":") &&
                               take_number(&ignored, text, 2, 2, 59));
}

bool mp_shape_is_time(const char *text, size_t len) {
    const char *end = text + len;
    struct civil_time time;
    if (!take_date(&time, &text, 2) || !take(&text, "T") || !take_clock(&time, &text, 2))
        return false;
    take_fraction(&text);
    return take_zone(&text) && text == end;
}

const char *mp_shape_yaml_time(struct mp_arena *arena, const char *text) {
    struct civil_time time = {0};
    if (!take_date(&time, &text, 1))
        return NULL;
    bool zoned = *text == 'T' || *text == 't';
    if (*text && (!take(&text, "Tt ") || !take_clock(&time, &text, 1)))
        return NULL;
    const char *rest = text;
    take_fraction(&text);
    if ((zoned && !take_zone(&text)) || *text)
        return NULL;
    return mp_arena_printf(arena, "%04d-%02d-%02dT%02d:%02d:%02d%s%s", time.year, time.month, time.day, time.hour,
                           time.minute, time.second, rest, zoned ? "" : "Z");
}

bool mp_shape_parse_bool_word(bool *out, const char *text) {
    static const char *const yes[] = {"y", "Y", "yes", "Yes", "YES", "on", "On", "ON", NULL};
    static const char *const no[] = {"n", "N", "no", "No", "NO", "off", "Off", "OFF", NULL};
    *out = mp_text_in(text, yes);
    return *out || mp_text_in(text, no);
}

const char *mp_go_float_text(struct mp_arena *arena, double number, bool single, int min_exponent, int max_exponent) {
    char text[32];
    if (single)
        number = (float)number;
    int digits = 0;
    do
        snprintf(text, sizeof text, "%.*e", digits++, number);
    while (digits < DBL_DECIMAL_DIG && (single ? (double)strtof(text, NULL) : strtod(text, NULL)) != number);

    char *mark = strchr(text, 'e');
    int exponent = mark ? (int)strtol(mark + 1, NULL, 10) : INT16_MAX;
    if (exponent < min_exponent || exponent > max_exponent)
        return mp_arena_strdup(arena, text);
    if (exponent < digits)
        return mp_arena_printf(arena, "%.*f", digits - 1 - exponent, number);
    struct mp_buffer whole = {0};
    for (const char *c = text; c < mark; c++)
        if (*c != '.')
            mp_buffer_putc(&whole, *c);
    mp_buffer_repeat(&whole, '0', (size_t)(exponent + 1 - digits));
    return mp_buffer_finish(&whole, arena);
}

const char *mp_shape_number_text(struct mp_arena *arena, double number, bool single) {
    bool is_zero = single ? (float)number == 0 : number == 0;
    return is_zero ? "0" : mp_go_float_text(arena, number, single, -6, 20);
}
