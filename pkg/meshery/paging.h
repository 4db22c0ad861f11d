// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "meshery/client.h"

struct mp_rows {
    struct mp_node *rows; /* an array, also when the server said null */
    size_t total;         /* on all pages */
};

/* Every row under `key` ("models", "components", …), on as many pages as it takes. Trees live in `arena`. */
int mp_client_list(struct mp_rows *out, struct mp_arena *arena, struct mp_client *client, const char *path,
                   const char *key, struct mp_error *err);
/* One page, counted from 0. */
int mp_client_page(struct mp_rows *out, struct mp_arena *arena, struct mp_client *client, const char *path,
                   const char *key, size_t page, size_t page_size, struct mp_error *err);
