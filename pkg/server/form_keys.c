// SPDX-License-Identifier: Apache-2.0
/* Splits keys into words and joins them again, as old servers do for their forms. */
#include "server/form_keys.h"

#include "base/text.h"

#include <ctype.h>

/* A word starts at a capital that follows a small letter, or at the last capital of an acronym ("TLS Config"). */
static bool starts_word(const unsigned char *at) {
    return isupper(at[0]) && (islower(at[-1]) || (isupper(at[-1]) && islower(at[1])));
}

void mp_form_keys_split(struct mp_arena *arena, struct mp_node *node) {
    MP_FOR_EACH (child, node) {
        mp_form_keys_split(arena, child);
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

void mp_form_keys_join(struct mp_arena *arena, struct mp_node *node) {
    MP_FOR_EACH (child, node) {
        mp_form_keys_join(arena, child);
        if (child->key)
            mp_node_rename(arena, child, mp_text_replace(arena, child->key, ' ', ""));
    }
}
