// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/map.h"
#include "meshery/models.h"

/*
 * Orphans over HTTP. No route shows one, but a registrant counts every relationship that it ever registered, and a
 * model only those attached to it.
 */

struct mp_registrant {
    const char *id;
    const char *kind;
    struct mp_registered_models models;
    size_t orphans;
    bool counted; /* else the server gave no summary of it */
};

struct mp_orphan_counts {
    MP_VEC(struct mp_registrant *) registrants;
    struct mp_map by_id;
    size_t attached; /* relationships, in all the models */
    size_t orphans;  /* under all the registrants */
};

/* Counts for the registrants of one kind, or of all kinds for NULL. The result lives in `arena`. */
int mp_orphan_counts_read(struct mp_orphan_counts *out, struct mp_arena *arena, struct mp_client *client,
                          const char *kind, struct mp_error *err);

/* The rows of the server's table of relationships, orphans included; -1 if it will not say. */
int mp_orphan_counts_table_rows(long long *out, struct mp_client *client, struct mp_error *err);
