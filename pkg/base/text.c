// SPDX-License-Identifier: Apache-2.0
/* Compares, splits, decodes and escapes text. */
#include "base/text.h"

#include <string.h>

enum { LONGEST_WORD = 63 }; /* longer texts are no mistyped words */

static char lower(char c) {
    return c >= 'A' && c <= 'Z' ? (char)(c - 'A' + 'a') : c;
}

bool mp_text_equal(const char *a, const char *b) {
    return a && b ? *a == *b && strcmp(a, b) == 0 : a == b;
}

bool mp_text_equal_nocase(const char *a, const char *b) {
    if (!a || !b)
        return a == b;
    while (*a && lower(*a) == lower(*b))
        a++, b++;
    return !*a && !*b;
}

bool mp_text_starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static const char *tail_like(const char *text, const char *suffix) {
    size_t len = strlen(text), suffix_len = strlen(suffix);
    return len < suffix_len ? NULL : text + len - suffix_len;
}

bool mp_text_ends_in_digit(const char *text) {
    size_t len = strlen(text);
    return len && text[len - 1] >= '0' && text[len - 1] <= '9';
}

bool mp_text_ends_with(const char *text, const char *suffix) {
    return mp_text_equal(tail_like(text, suffix), suffix);
}

bool mp_text_ends_with_nocase(const char *text, const char *suffix) {
    return mp_text_equal_nocase(tail_like(text, suffix), suffix);
}

bool mp_text_in(const char *text, const char *const *list) {
    for (; *list; list++)
        if (mp_text_equal(text, *list))
            return true;
    return false;
}

bool mp_strings_contain(const struct mp_strings *strings, const char *text) {
    for (size_t i = 0; i < strings->count; i++)
        if (mp_text_equal(strings->items[i], text))
            return true;
    return false;
}

char *mp_text_lower(struct mp_arena *arena, const char *text) {
    char *copy = mp_arena_strdup(arena, text);
    for (char *c = copy; *c; c++)
        *c = lower(*c);
    return copy;
}

bool mp_text_to_size(size_t *out, const char *text) {
    size_t value = 0;
    if (!text || !*text)
        return false;
    for (; *text; text++) {
        if (*text < '0' || *text > '9' || value > (SIZE_MAX - 9) / 10)
            return false;
        value = value * 10 + (size_t)(*text - '0');
    }
    *out = value;
    return true;
}

struct mp_strings mp_text_split(struct mp_arena *arena, const char *text, char separator) {
    struct mp_strings parts = {0};
    for (const char *end = strchr(text, separator); end; end = strchr(text, separator)) {
        MP_PUSH(arena, &parts, mp_arena_strndup(arena, text, (size_t)(end - text)));
        text = end + 1;
    }
    MP_PUSH(arena, &parts, mp_arena_strdup(arena, text));
    return parts;
}

const char *mp_text_join(struct mp_arena *arena, const struct mp_strings *parts, const char *separator) {
    struct mp_buffer joined = {0};
    for (size_t i = 0; i < parts->count; i++) {
        mp_buffer_puts(&joined, i ? separator : "");
        mp_buffer_puts(&joined, parts->items[i]);
    }
    return mp_buffer_finish(&joined, arena);
}

const char *mp_text_list(struct mp_arena *arena, struct mp_strings names, size_t most) {
    size_t more = names.count > most ? names.count - most : 0;
    names.count -= more;
    const char *shown = mp_text_join(arena, &names, ", ");
    return more ? mp_arena_printf(arena, "%s and %zu more", shown, more) : shown;
}

char *mp_text_replace(struct mp_arena *arena, const char *text, char byte, const char *replacement) {
    struct mp_buffer out = {0};
    for (const char *found = strchr(text, byte); found; found = strchr(text, byte)) {
        mp_buffer_add(&out, text, (size_t)(found - text));
        mp_buffer_puts(&out, replacement);
        text = found + 1;
    }
    mp_buffer_puts(&out, text);
    return mp_buffer_finish(&out, arena);
}

char *mp_text_trim(struct mp_arena *arena, const char *text) {
    static const char space[] = " \t\r\n";
    text += strspn(text, space);
    size_t len = strlen(text);
    while (len && strchr(space, text[len - 1]))
        len--;
    return mp_arena_strndup(arena, text, len);
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Edits, ignoring case; swapping two neighbours counts as one. */
static size_t edit_distance(const char *a, size_t a_len, const char *b, size_t b_len) {
    size_t rows[3][LONGEST_WORD + 1] = {{0}};
    for (size_t j = 0; j <= b_len; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a_len; i++) {
        size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b_len; j++) {
            row[j] = least(least(above[j], row[j - 1]) + 1, above[j - 1] + (lower(a[i - 1]) != lower(b[j - 1])));
            if (i > 1 && j > 1 && lower(a[i - 1]) == lower(b[j - 2]) && lower(a[i - 2]) == lower(b[j - 1]))
                row[j] = least(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_len % 3][b_len];
}

void mp_nearest_offer(struct mp_nearest *nearest, const char *candidate) {
    size_t len = strlen(nearest->word), candidate_len = strlen(candidate);
    size_t allowed = least(len / 4 + 1, 3);
    if (len > LONGEST_WORD || candidate_len > LONGEST_WORD || candidate_len > len + allowed ||
        len > candidate_len + allowed)
        return;
    size_t distance = edit_distance(nearest->word, len, candidate, candidate_len);
    if (distance <= allowed && distance < len && (!nearest->best || distance < nearest->distance)) {
        nearest->best = candidate;
        nearest->distance = distance;
    }
}

const char *mp_plural(size_t count) {
    return count == 1 ? "" : "s";
}

const char *mp_text_size(struct mp_arena *arena, size_t bytes) {
    static const char *const units[] = {"KiB", "MiB", "GiB"};
    if (bytes < 1024)
        return mp_arena_printf(arena, "%zu B", bytes);
    double amount = (double)bytes / 1024;
    size_t unit = 0;
    for (; amount >= 1024 && unit + 1 < MP_COUNT(units); unit++)
        amount /= 1024;
    return mp_arena_printf(arena, "%.1f %s", amount, units[unit]);
}

size_t mp_utf8_decode(uint32_t *code_point, const char *text, size_t len) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    if (len == 0)
        return 0;
    *code_point = bytes[0];
    if (bytes[0] < 0x80)
        return 1;
    size_t size = 2 + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    if (bytes[0] < 0xC2 || bytes[0] > 0xF4 || size > len)
        return 0;
    uint32_t value = bytes[0] & (0x7FU >> size);
    for (size_t i = 1; i < size; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        value = value << 6 | (bytes[i] & 0x3FU);
    }
    if (value < smallest[size] || value > 0x10FFFF || (value >= 0xD800 && value <= 0xDFFF))
        return 0;
    *code_point = value;
    return size;
}

size_t mp_utf8_encode(char out[4], uint32_t code_point) {
    static const unsigned char leads[] = {0, 0x00, 0xC0, 0xE0, 0xF0};
    size_t size = 1 + (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
    for (size_t i = size - 1; i > 0; i--, code_point >>= 6)
        out[i] = (char)(0x80 | (code_point & 0x3F));
    out[0] = (char)(leads[size] | code_point);
    return size;
}

bool mp_text_steers_terminal(uint32_t c) {
    return c < 0x20 || (c >= 0x7F && c <= 0x9F) || (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
}

/* GitHub Actions obeys a line of any program's output that starts with two colons, also after spaces. */
static size_t workflow_command_at(const struct mp_buffer *out, const char *text, size_t len) {
    size_t at = 0, before = out->len;
    while (at < len && text[at] == ' ')
        at++;
    if (len - at < 2 || memcmp(text + at, "::", 2) != 0)
        return len;
    while (before && (out->data[before - 1] == ' ' || out->data[before - 1] == '\t'))
        before--;
    return !before || out->data[before - 1] == '\n' ? at : len;
}

void mp_text_add_printable(struct mp_buffer *out, const char *text, size_t len) {
    static const char *const escapes[] = {['\n'] = "\\n", ['\r'] = "\\r", ['\t'] = "\\t"};
    size_t copied = 0, command = workflow_command_at(out, text, len);
    for (size_t i = 0; i < len;) {
        uint32_t c = 0;
        size_t size = mp_utf8_decode(&c, text + i, len - i);
        if (size && !mp_text_steers_terminal(c) && i != command) {
            i += size;
            continue;
        }
        mp_buffer_add(out, text + copied, i - copied);
        if (c < MP_COUNT(escapes) && escapes[c])
            mp_buffer_puts(out, escapes[c]);
        else
            mp_buffer_printf(out, size > 1 ? "\\u%04x" : "\\x%02x", (unsigned)c);
        i += size ? size : 1;
        copied = i;
    }
    mp_buffer_add(out, text + copied, len - copied);
}

void mp_text_add_xml(struct mp_buffer *out, const char *text) {
    static const char *const entities[] = {['<'] = "&lt;", ['>'] = "&gt;", ['&'] = "&amp;", ['"'] = "&quot;"};
    for (size_t len = strlen(text), i = 0; i < len;) {
        uint32_t c = 0;
        size_t size = mp_utf8_decode(&c, text + i, len - i);
        if (c < MP_COUNT(entities) && entities[c])
            mp_buffer_puts(out, entities[c]);
        else if (c == '\'' || c == '\n' || c == '\r' || c == '\t' || (size && c >= 0x7F && mp_text_steers_terminal(c)))
            mp_buffer_printf(out, "&#%u;", (unsigned)c);
        else if (!size || c < 0x20 || c == 0xFFFE || c == 0xFFFF)
            mp_buffer_puts(out, "\xEF\xBF\xBD");
        else
            mp_buffer_add(out, text + i, size);
        i += size ? size : 1;
    }
}

void mp_text_add_url(struct mp_buffer *out, const char *text, const char *keep) {
    for (; *text; text++) {
        char c = lower(*text);
        if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || strchr("-._~", c) || (keep && strchr(keep, c)))
            mp_buffer_putc(out, *text);
        else
            mp_buffer_printf(out, "%%%02X", (unsigned char)*text);
    }
}

size_t mp_utf8_start(const char *text, size_t offset) {
    while (offset && mp_utf8_continues(text[offset]))
        offset--;
    return offset;
}

size_t mp_utf8_count(const char *text, size_t len) {
    size_t count = 0;
    for (size_t i = 0; i < len; i++)
        count += !mp_utf8_continues(text[i]);
    return count;
}

bool mp_utf8_is_valid(const char *text, size_t len) {
    uint32_t character = 0;
    for (size_t at = 0, size = 0; at < len; at += size) {
        size = mp_utf8_decode(&character, text + at, len - at);
        if (!size)
            return false;
    }
    return true;
}
