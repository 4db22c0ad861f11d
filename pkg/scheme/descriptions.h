// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "scheme/shape.h"

struct mp_field_description {
    const char *text;
    const char *values; /* the usual ones, with spaces between; or NULL */
};

/* What a field of `owner` is for. Its text is NULL for a field that nothing describes. */
struct mp_field_description mp_field_description(struct mp_arena *arena, const struct mp_shape *owner,
                                                 const struct mp_field *field);
