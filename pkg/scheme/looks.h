// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "doc/node.h"
#include "scheme/scheme.h"

/* The colours and shapes that Meshery can draw. */

/* The member in which a model or component keeps its colours, shape and icons; NULL for other kinds. */
const char *mp_looks_key(enum mp_kind kind);
/* That member of a definition, or NULL. */
struct mp_node *mp_looks_of(enum mp_kind kind, const struct mp_node *root);

#define MP_COLOUR_FORMS "#326ce5, #36e, rgb(50, 108, 229), hsl(221, 77%, 55%) or a CSS name such as teal"

/* Reads any of those forms as 0xRRGGBB, leaving opacity aside. */
bool mp_colour_parse(uint32_t *out, const char *text);
/* The one colour that a text stands for which only lacks its # or has spaces around it; else NULL. */
const char *mp_colour_mended(struct mp_arena *arena, const char *text);
/* What to write instead of a text that is no colour. */
const char *mp_colour_help(struct mp_arena *arena, const char *text);

/* The shapes of nodes, in their usual spellings. Ends with NULL. */
extern const char *const mp_outlines[];
bool mp_outline_is_known(const char *text);
/* The shape that a text differs from only in case, spaces and underscores; else NULL. */
const char *mp_outline_mended(struct mp_arena *arena, const char *text);
const char *mp_outline_help(struct mp_arena *arena, const char *text);
