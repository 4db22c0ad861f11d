// SPDX-License-Identifier: Apache-2.0
/* Reads, writes and edits field paths. */
#include "base/text.h"
#include "jsonschema/node.h"

#include <string.h>

bool mp_field_path_is_index(const char *segment) {
    return !strcmp(segment, "_") || (*segment && !segment[strspn(segment, "0123456789")]);
}

size_t mp_field_path_wildcards(const struct mp_strings *path) {
    size_t count = 0;
    for (size_t i = 0; i < path->count; i++)
        count += strcmp(path->items[i], "_") == 0;
    return count;
}

struct mp_strings mp_field_path_indexed(struct mp_arena *arena, const struct mp_strings *path, size_t number,
                                        size_t elements, size_t digits) {
    struct mp_strings indexed = {0};
    for (size_t i = 0; i < path->count; i++) {
        const char *segment = path->items[i];
        if (!strcmp(segment, "_")) {
            size_t rest = number;
            for (size_t k = 1; k < digits; k++)
                rest /= elements;
            digits--;
            segment = mp_arena_printf(arena, "%zu", rest % elements);
        }
        MP_PUSH(arena, &indexed, segment);
    }
    return indexed;
}

struct mp_strings mp_field_path_segments(struct mp_arena *arena, const struct mp_node *path) {
    struct mp_strings segments = {0};
    MP_FOR_EACH (segment, path)
        MP_PUSH(arena, &segments, mp_node_text(segment, ""));
    return segments;
}

static bool is_special(char byte) {
    return byte == '.' || byte == '[' || byte == '\\';
}

/* The length of the `[]`, `[_]`, `[*]` or `[digits]` at `at`, or 0. */
static size_t bracket_length(const char *at) {
    if (*at != '[')
        return 0;
    size_t len = 1 + (at[1] == '_' || at[1] == '*' ? 1 : strspn(at + 1, "0123456789"));
    return at[len] == ']' ? len + 1 : 0;
}

static const char *take_key(struct mp_arena *arena, const char **at) {
    struct mp_buffer key = {0};
    for (; **at && **at != '.' && !bracket_length(*at); (*at)++) {
        if (**at == '\\' && is_special((*at)[1]))
            (*at)++;
        mp_buffer_putc(&key, **at);
    }
    return mp_buffer_finish(&key, arena);
}

struct mp_strings mp_field_path_parse(struct mp_arena *arena, const char *text) {
    struct mp_strings path = {0};
    for (const char *at = text; *at;) {
        size_t bracket = bracket_length(at);
        const char *segment = "_";
        if (!bracket)
            segment = take_key(arena, &at);
        else if (at[1] >= '0' && at[1] <= '9')
            segment = mp_arena_strndup(arena, at + 1, bracket - 2);
        at += bracket;
        if (*at == '.')
            at++;
        MP_PUSH(arena, &path, segment);
    }
    return path;
}

const char *mp_field_path_format(struct mp_arena *arena, const struct mp_strings *path) {
    struct mp_buffer text = {0};
    for (size_t i = 0; i < path->count; i++) {
        if (i > 0)
            mp_buffer_putc(&text, '.');
        for (const char *at = path->items[i]; *at; at++) {
            if (is_special(*at))
                mp_buffer_putc(&text, '\\');
            mp_buffer_putc(&text, *at);
        }
    }
    if (path->count && !*path->items[path->count - 1])
        mp_buffer_putc(&text, '.'); /* a single dot at the end would be read as no segment */
    return mp_buffer_finish(&text, arena);
}

struct mp_strings mp_field_path_splice(struct mp_arena *arena, const struct mp_strings *path, size_t at, size_t removed,
                                       const struct mp_strings *added) {
    struct mp_strings out = {0};
    for (size_t i = 0; i < at; i++)
        MP_PUSH(arena, &out, path->items[i]);
    for (size_t i = 0; added && i < added->count; i++)
        MP_PUSH(arena, &out, added->items[i]);
    for (size_t i = at + removed; i < path->count; i++)
        MP_PUSH(arena, &out, path->items[i]);
    return out;
}

struct mp_strings mp_field_path_replace(struct mp_arena *arena, const struct mp_strings *path, size_t at,
                                        size_t removed, const char *segment) {
    return mp_field_path_splice(arena, path, at, removed, &(struct mp_strings){&segment, 1});
}
