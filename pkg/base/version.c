// SPDX-License-Identifier: Apache-2.0
/* Orders and completes versions: [v]NUMBER{.NUMBER}[-PRERELEASE][+BUILD]. */
#include "base/version.h"

#include <stdbool.h>
#include <string.h>

#define DIGITS "0123456789"

struct span {
    const char *text;
    size_t len;
};

struct version {
    bool valid;
    struct span numbers;
    struct span prerelease; /* its text is NULL for a release */
};

static struct version parse(const char *text) {
    if (*text == 'v' || *text == 'V')
        text++;
    const char *end = text;
    for (;;) {
        size_t digits = strspn(end, DIGITS);
        if (digits == 0)
            return (struct version){0};
        end += digits;
        if (*end != '.')
            break;
        end++;
    }
    struct version version = {.valid = !*end || *end == '-' || *end == '+', .numbers = {text, (size_t)(end - text)}};
    if (*end == '-')
        version.prerelease = (struct span){end + 1, strcspn(end + 1, "+")};
    return version;
}

/* Removes the first of the dotted identifiers and returns it. */
static struct span take_identifier(struct span *rest) {
    const char *dot = memchr(rest->text, '.', rest->len);
    struct span first = {rest->text, dot ? (size_t)(dot - rest->text) : rest->len};
    size_t taken = dot ? first.len + 1 : first.len;
    *rest = (struct span){rest->text + taken, rest->len - taken};
    return first;
}

static int compare_sizes(size_t a, size_t b) {
    return (a > b) - (a < b);
}

/* Compares digits as text, so that no number is too large. No digits count as zero. */
static int compare_numbers(struct span a, struct span b) {
    while (a.len && *a.text == '0')
        a = (struct span){a.text + 1, a.len - 1};
    while (b.len && *b.text == '0')
        b = (struct span){b.text + 1, b.len - 1};
    return a.len == b.len ? memcmp(a.text, b.text, a.len) : compare_sizes(a.len, b.len);
}

static int compare_identifiers(struct span a, struct span b) {
    bool a_is_number = strspn(a.text, DIGITS) >= a.len;
    bool b_is_number = strspn(b.text, DIGITS) >= b.len;
    if (a_is_number && b_is_number)
        return compare_numbers(a, b);
    if (a_is_number || b_is_number)
        return b_is_number - a_is_number;
    int order = memcmp(a.text, b.text, a.len < b.len ? a.len : b.len);
    return order ? order : compare_sizes(a.len, b.len);
}

static int compare_precedence(struct version a, struct version b) {
    if (!a.valid || !b.valid)
        return a.valid - b.valid;
    int order = 0;
    while (order == 0 && (a.numbers.len || b.numbers.len))
        order = compare_numbers(take_identifier(&a.numbers), take_identifier(&b.numbers));
    if (order)
        return order;
    if (!a.prerelease.text || !b.prerelease.text)
        return !a.prerelease.text - !b.prerelease.text;
    while (order == 0 && a.prerelease.len && b.prerelease.len)
        order = compare_identifiers(take_identifier(&a.prerelease), take_identifier(&b.prerelease));
    return order ? order : compare_sizes(a.prerelease.len, b.prerelease.len);
}

static int compare_naturally(const char *a, const char *b) {
    while (*a && *b) {
        struct span a_digits = {a, strspn(a, DIGITS)};
        struct span b_digits = {b, strspn(b, DIGITS)};
        bool numbers = a_digits.len && b_digits.len;
        int order = numbers ? compare_numbers(a_digits, b_digits) : (unsigned char)*a - (unsigned char)*b;
        if (order)
            return order;
        a += numbers ? a_digits.len : 1;
        b += numbers ? b_digits.len : 1;
    }
    return (unsigned char)*a - (unsigned char)*b;
}

int mp_semver_compare(const char *a, const char *b) {
    int order = compare_precedence(parse(a), parse(b));
    if (order == 0)
        order = compare_naturally(a, b);
    return order ? order : strcmp(a, b);
}

static int compare_newest_first(const void *a, const void *b) {
    return mp_semver_compare(*(const char *const *)b, *(const char *const *)a);
}

void mp_semver_sort_newest_first(struct mp_strings versions) {
    mp_sort((void *)versions.items, versions.count, sizeof *versions.items, compare_newest_first);
}

const char *mp_semver_complete(struct mp_arena *arena, const char *text) {
    struct version version = parse(text);
    size_t count = 0;
    for (; version.numbers.len; count++)
        take_identifier(&version.numbers);
    if (!version.valid || count >= 3)
        return text;
    const char *rest = version.numbers.text;
    return mp_arena_printf(arena, "%.*s%s%s", (int)(rest - text), text, count == 1 ? ".0.0" : ".0", rest);
}
