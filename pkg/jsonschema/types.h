// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "doc/node.h"

/* A set of JSON types, as bits. Every integer is a number, so `&` and `|` are intersection and union. */
enum mp_schema_type {
    MP_TYPE_STRING = 1,
    MP_TYPE_INTEGER = 2,
    MP_TYPE_FRACTION = 4,
    MP_TYPE_BOOLEAN = 8,
    MP_TYPE_OBJECT = 16,
    MP_TYPE_ARRAY = 32,
    MP_TYPE_NULL = 64,
    MP_TYPE_ANY = 127,
    MP_TYPE_NUMBER = MP_TYPE_INTEGER | MP_TYPE_FRACTION,
    MP_TYPE_INT_OR_STRING = MP_TYPE_INTEGER | MP_TYPE_STRING,
};

unsigned mp_types_of_value(const struct mp_node *value);
/* Of a `type` keyword. 0 if it is NULL or names an unknown type. */
unsigned mp_types_named(const struct mp_node *type);
/* What a schema's own `type` says, or else 0. Either marker of int-or-string overrides `type`. */
unsigned mp_types_stated(const struct mp_node *schema);
/* What its other keywords suggest, such as an object for `properties`, or else 0. */
unsigned mp_types_suggested(const struct mp_node *schema);
/* Of an anyOf or oneOf whose members state a type and nothing else, or else 0. */
unsigned mp_types_of_bare_union(const struct mp_node *list);
/* Whether a schema is `true` or `{}`. */
bool mp_schema_accepts_anything(const struct mp_node *schema);
/* The name of exactly these types, or NULL if they take several names. */
const char *mp_types_name(unsigned types);

/* These two take 0 for "not known". The text is such as "string", "string or integer" or "any". */
const char *mp_schema_types_text(struct mp_arena *arena, unsigned types);
/* Whether some value fits both. */
bool mp_schema_types_agree(unsigned a, unsigned b);
