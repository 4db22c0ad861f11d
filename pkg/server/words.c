// SPDX-License-Identifier: Apache-2.0
/* Splits keys into words and joins them again, as old servers do for their forms. */
#include "server/words.h"

#include "base/text.h"

#include <ctype.h>

/* A word starts at a capital that follows a small letter, or at the last capital of an acronym ("TLS Config"). */
static bool starts_word(const unsigned char *at) {
    return isupper(at[0]) && (islower(at[-1]) || (isupper(at[-1]) && islower(at[1])));
}

void mp_words_split_keys(struct mp_arena *arena, struct mp_node *node) {
    MP_FOR_EACH (child, node) {
        mp_words_split_keys(arena, child);
        /* The forms need this keyword of JSON Schema whole. */
        if (!child->key || mp_text_equal(child->key, "additionalProperties"))
            continue;
        struct mp_buffer key = {0};
        for (const char *at = child->key; *at; at++) {
            if (at > child->key && starts_word((const unsigned char *)at))
                mp_buffer_putc(&key, ' ');
            mp_buffer_putc(&key, *at);
        }
        mp_node_rename(arena, child, mp_buffer_finish(&key, arena));
    }
}

void mp_words_join_keys(struct mp_arena *arena, struct mp_node *node) {
    MP_FOR_EACH (child, node) {
        mp_words_join_keys(arena, child);
        if (child->key)
            mp_node_rename(arena, child, mp_text_replace(arena, child->key, ' ', ""));
    }
}
