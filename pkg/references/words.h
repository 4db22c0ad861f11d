// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "references/references.h"

/* Finds kinds in the names of fields and in descriptions. */

/* The words of a name in camel case or with separators, in lower case: peerVPCRef is peer, vpc and ref. */
struct mp_strings mp_words_of_name(struct mp_arena *arena, const char *name);
/* The runs of letters and digits in a text, as they are written. */
struct mp_strings mp_words_of_text(struct mp_arena *arena, const char *text);
/* `count` words from `first` on, run together in lower case. */
const char *mp_words_key(struct mp_arena *arena, const struct mp_strings *words, size_t first, size_t count);
/* The kinds that a map of mp_referents has for the key, or else for its singular. */
struct mp_referent_list mp_referents_at(struct mp_arena *arena, const struct mp_map *map, const char *key);

/* On one line. */
const char *mp_first_sentence(struct mp_arena *arena, const char *text);
/* Where the earliest of the phrases starts, in any case, or NULL. */
const char *mp_find_phrase(const char *text, const char *const *phrases);
