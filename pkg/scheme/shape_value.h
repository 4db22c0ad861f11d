// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/uuid.h"
#include "doc/node.h"

/* Single values, as Meshery's Go code reads and writes them. */

/* The usual form, or 32 bare digits; either may be in braces or follow "urn:uuid:". */
bool mp_shape_parse_uuid(struct mp_uuid *out, const struct mp_node *value);
/* An RFC 3339 time. */
bool mp_shape_is_time(const char *text, size_t len);
/* A YAML timestamp such as 2025-1-31 or 2025-01-31 10:00:00 in RFC 3339 form; NULL for any other text. */
const char *mp_shape_yaml_time(struct mp_arena *arena, const char *text);
/* YAML 1.1's other words for true and false, such as `no`. */
bool mp_shape_parse_bool_word(bool *out, const char *text);
/* The fewest digits that give back a double or a 32-bit float. An exponent is written only outside the given range. */
const char *mp_go_float_text(struct mp_arena *arena, double number, bool single, int min_exponent, int max_exponent);
/* The same with the range of Go's JSON encoder, and no sign on zero. */
const char *mp_shape_number_text(struct mp_arena *arena, double number, bool single);
