// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/error.h"
#include "base/memory.h"

/* A source of the form git://HOST/OWNER/REPOSITORY/BRANCH/PATH, fetched by the user's git over https. */
struct mp_checkout {
    const char *version; /* the repository's newest version tag, or BRANCH if it has none */
    const char *path;    /* PATH on disk */
    const char *folder;  /* a temporary one, which holds the clone */
};

/* Call mp_checkout_remove() whatever the result. */
int mp_checkout_open(struct mp_checkout *out, struct mp_arena *arena, const char *url, long timeout_ms,
                     struct mp_error *err);
void mp_checkout_remove(struct mp_checkout *checkout);
