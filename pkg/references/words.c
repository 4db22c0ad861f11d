// SPDX-License-Identifier: Apache-2.0
/* Splits names and descriptions into words. */
#include "references/words.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

enum { MAX_WORDS = 400, MAX_SENTENCE = 400 }; /* a longer text is about something else by then */

static bool is_upper(char byte) {
    return byte >= 'A' && byte <= 'Z';
}

static bool is_lower(char byte) {
    return byte >= 'a' && byte <= 'z';
}

static bool is_word_byte(char byte) {
    return is_upper(byte) || is_lower(byte) || (byte >= '0' && byte <= '9');
}

/* The last capital of a run starts a word, as in VPCEndpoint, unless only a plural's s follows, as in subnetIDs. */
static bool starts_word(const char *at) {
    if (!is_upper(*at))
        return false;
    return !is_upper(at[-1]) || (is_lower(at[1]) && (at[1] != 's' || is_lower(at[2])));
}

static struct mp_strings split(struct mp_arena *arena, const char *text, bool at_capitals) {
    struct mp_strings words = {0};
    while (*text && words.count < MAX_WORDS) {
        size_t len = 1;
        if (is_word_byte(*text)) {
            while (is_word_byte(text[len]) && !(at_capitals && starts_word(text + len)))
                len++;
            MP_PUSH(arena, &words, mp_arena_strndup(arena, text, len));
        }
        text += len;
    }
    return words;
}

struct mp_strings mp_words_of_name(struct mp_arena *arena, const char *name) {
    struct mp_strings words = split(arena, name, true);
    for (size_t i = 0; i < words.count; i++)
        words.items[i] = mp_text_lower(arena, words.items[i]);
    return words;
}

struct mp_strings mp_words_of_text(struct mp_arena *arena, const char *text) {
    return split(arena, text, false);
}

const char *mp_words_key(struct mp_arena *arena, const struct mp_strings *words, size_t first, size_t count) {
    if (!count)
        return "";
    return mp_text_lower(arena, mp_text_join(arena, &(struct mp_strings){words->items + first, count}, ""));
}

struct mp_referent_list mp_referents_at(struct mp_arena *arena, const struct mp_map *map, const char *key) {
    static const char *const plurals[][2] = {{"s", ""}, {"es", ""}, {"ies", "y"}};
    const struct mp_referent_list *list = mp_map_get(map, key);
    for (size_t i = 0; !list && i < MP_COUNT(plurals); i++) {
        if (!mp_text_ends_with(key, plurals[i][0]))
            continue;
        int stem = (int)(strlen(key) - strlen(plurals[i][0]));
        list = mp_map_get(map, mp_arena_printf(arena, "%.*s%s", stem, key, plurals[i][1]));
    }
    return list ? *list : (struct mp_referent_list){0};
}

const char *mp_first_sentence(struct mp_arena *arena, const char *text) {
    /* Generated descriptions open with words such as "Optional." */
    enum { LONGEST_TAG = 12 };
    char *line = mp_arena_strndup(arena, text, strnlen(text, MAX_SENTENCE));
    const char *start = line;
    for (char *at = line; *at; at++) {
        if (isspace((unsigned char)*at))
            *at = ' ';
        if (*at != ' ' || at == line || at[-1] != '.')
            continue;
        if (at - start > LONGEST_TAG) {
            *at = '\0';
            break;
        }
        start = at + 1;
    }
    return start;
}

const char *mp_find_phrase(const char *text, const char *const *phrases) {
    const char *earliest = NULL;
    for (; *phrases; phrases++) {
        const char *at = strcasestr(text, *phrases);
        if (at && (!earliest || at < earliest))
            earliest = at;
    }
    return earliest;
}
