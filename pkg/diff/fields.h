// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "diff/tree.h"

/* Where a difference is, in the words of the model's users. */
struct mp_field_place {
    bool in_schema;
    /* In a component's schema, the field, such as spec.ports[].name; "" for the schema itself. Else the dotted key. */
    const char *path;
    const char *keyword; /* what differs about the field, such as "type"; "" if it is the whole field */
};

struct mp_field_place mp_field_place_of(struct mp_arena *arena, const char *pointer);
/*
 * The differences of a definition for people: a `properties` that comes or goes as a whole is told field by field, and
 * fields that merely move into or out of an allOf are not told.
 */
struct mp_differences mp_differences_by_field(struct mp_arena *arena, struct mp_differences differences);
