// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "scheme/scheme.h"

/* The object that holds a key. */
enum mp_spelling_place {
    MP_IN_MODEL,
    MP_IN_COMPONENT,
    MP_IN_RELATIONSHIP,
    MP_IN_RELATIONSHIP_STYLES, /* metadata.styles */
    MP_IN_SELECTOR_ITEM,
};

/* A key that is spelt differently between the versions of a kind. */
struct mp_spelling {
    enum mp_spelling_place place;
    const char *oldest; /* in v1alpha3 and v1beta1 */
    const char *v1beta2;
    const char *v1beta3;
};

/* The row that has `key` as any of its spellings, or NULL. */
const struct mp_spelling *mp_spelling_find(enum mp_spelling_place place, const char *key);
const char *mp_spelling_in(const struct mp_spelling *spelling, const struct mp_scheme_type *type);
