// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/buffer.h"

#include <stdbool.h>
#include <stdint.h>

/* NULL equals only NULL. Case is ASCII case, whatever the locale. */
bool mp_text_equal(const char *a, const char *b);
bool mp_text_equal_nocase(const char *a, const char *b);
bool mp_text_starts_with(const char *text, const char *prefix);
bool mp_text_ends_in_digit(const char *text);
bool mp_text_ends_with(const char *text, const char *suffix);
bool mp_text_ends_with_nocase(const char *text, const char *suffix);
/* Whether `text` is in a list that ends with NULL. */
bool mp_text_in(const char *text, const char *const *list);
bool mp_strings_contain(const struct mp_strings *strings, const char *text);
/* A copy in ASCII lower case. */
char *mp_text_lower(struct mp_arena *arena, const char *text);
/* The whole text as a decimal number. */
bool mp_text_to_size(size_t *out, const char *text);
struct mp_strings mp_text_split(struct mp_arena *arena, const char *text, char separator);
const char *mp_text_join(struct mp_arena *arena, const struct mp_strings *parts, const char *separator);
/* Such as "a, b, c and 2 more", with at most `most` of them. */
const char *mp_text_list(struct mp_arena *arena, struct mp_strings names, size_t most);
/* A copy with `replacement` for each `byte`. */
char *mp_text_replace(struct mp_arena *arena, const char *text, char byte, const char *replacement);
/* A copy without white space at its ends. */
char *mp_text_trim(struct mp_arena *arena, const char *text);

/* Finds the likeliest meaning of a mistyped word: set `word`, offer each candidate, then read `best` (or NULL). */
struct mp_nearest {
    const char *word;
    const char *best;
    size_t distance;
};
void mp_nearest_offer(struct mp_nearest *nearest, const char *candidate);

/* "" or "s". */
const char *mp_plural(size_t count);
/* Such as "12.4 MiB". */
const char *mp_text_size(struct mp_arena *arena, size_t bytes);

/* The length of the valid UTF-8 sequence at `text`, or 0. */
size_t mp_utf8_decode(uint32_t *code_point, const char *text, size_t len);
bool mp_utf8_is_valid(const char *text, size_t len);
/* Whether the byte lies inside a character. */
static inline bool mp_utf8_continues(char byte) {
    return (byte & 0xC0) == 0x80;
}
/* Where the character at `offset` starts, so that a text can be cut there. */
size_t mp_utf8_start(const char *text, size_t offset);
/* The number of characters in `len` bytes. */
size_t mp_utf8_count(const char *text, size_t len);
size_t mp_utf8_encode(char out[4], uint32_t code_point);

/* Control characters, line separators, and the marks that reorder a line on screen. */
bool mp_text_steers_terminal(uint32_t code_point);
/* Adds text as one inert line of a terminal or a CI log: those, invalid bytes and a leading :: become escapes. */
void mp_text_add_printable(struct mp_buffer *out, const char *text, size_t len);
/* Adds text as XML character data or an attribute value; what XML cannot hold becomes U+FFFD. */
void mp_text_add_xml(struct mp_buffer *out, const char *text);
/* Adds text percent-encoded, all but unreserved characters and those in `keep`. */
void mp_text_add_url(struct mp_buffer *out, const char *text, const char *keep);
