// SPDX-License-Identifier: Apache-2.0
/* Counts orphaned relationships over HTTP, from the registrants' summaries and the size of the table. */
#include "meshery/orphan_counts.h"

#include "base/text.h"
#include "meshery/paging.h"

/* Someone else's import between two of our reads looks like orphans, so a count is taken until it is stable. */
enum { COUNT_ATTEMPTS = 4 };

static int read_registered(struct mp_map *out, struct mp_arena *arena, struct mp_client *client, struct mp_error *err) {
    struct mp_rows listing;
    if (mp_client_list(&listing, arena, client, MP_REGISTRY_API "/registrants", "registrants", err) < 0)
        return -1;
    *out = (struct mp_map){0};
    MP_FOR_EACH (row, listing.rows)
        mp_map_put(arena, out, mp_node_string(row, "id"), mp_node_find(row, "summary.relationships"));
    return 0;
}

static void count_orphans(struct mp_orphan_counts *counts, struct mp_arena *arena, const struct mp_map *registered,
                          struct mp_registered_models models) {
    for (size_t i = 0; i < models.count; i++) {
        const struct mp_registered_model *model = &models.items[i];
        struct mp_registrant *registrant = mp_map_get(&counts->by_id, model->registrant_id);
        if (!registrant) {
            registrant = mp_arena_alloc(arena, 1, sizeof *registrant);
            *registrant = (struct mp_registrant){.id = model->registrant_id, .kind = model->registrant_kind};
            mp_map_put(arena, &counts->by_id, registrant->id, registrant);
            MP_PUSH(arena, &counts->registrants, registrant);
        }
        MP_PUSH(arena, &registrant->models, *model);
        counts->attached += model->relationships;
    }
    for (size_t i = 0; i < counts->registrants.count; i++) {
        struct mp_registrant *registrant = counts->registrants.items[i];
        long long left = mp_node_integer(mp_map_get(registered, registrant->id), -1);
        registrant->counted = left >= 0;
        for (size_t m = 0; m < registrant->models.count && left > 0; m++)
            left -= (long long)registrant->models.items[m].relationships;
        registrant->orphans = left > 0 ? (size_t)left : 0;
        counts->orphans += registrant->orphans;
    }
}

static bool is_stable(const struct mp_orphan_counts *counts, const struct mp_map *before, const struct mp_map *after) {
    for (size_t i = 0; i < counts->registrants.count; i++) {
        const char *id = counts->registrants.items[i]->id;
        if (mp_node_integer(mp_map_get(before, id), 0) != mp_node_integer(mp_map_get(after, id), 0))
            return false;
    }
    return true;
}

int mp_orphan_counts_read(struct mp_orphan_counts *out, struct mp_arena *arena, struct mp_client *client,
                          const char *kind, struct mp_error *err) {
    const char *path = mp_route_with(arena, MP_REGISTRY_API "/models", "registrant", kind);
    struct mp_map before, after;
    if (read_registered(&before, arena, client, err) < 0)
        return -1;
    for (int attempt = 1;; attempt++) {
        struct mp_rows models;
        if (mp_registered_list(&models, arena, client, path, NULL, err) < 0)
            return -1;
        *out = (struct mp_orphan_counts){0};
        count_orphans(out, arena, &before, mp_registered_distinct(arena, models.rows));
        if (out->orphans == 0 || attempt == COUNT_ATTEMPTS)
            return 0;
        if (read_registered(&after, arena, client, err) < 0)
            return -1;
        if (is_stable(out, &before, &after))
            return 0;
        before = after;
    }
}

int mp_orphan_counts_table_rows(long long *out, struct mp_client *client, struct mp_error *err) {
    struct mp_arena arena = {0};
    struct mp_node *reply = NULL;
    int rc = mp_client_get(&reply, &arena, client,
                           "/api/system/database?search=relationship_definition_dbs&page=0&pagesize=all", err);
    *out = -1;
    MP_FOR_EACH (table, mp_node_get(reply, "tables"))
        if (mp_text_equal(mp_node_string(table, "name"), "relationship_definition_dbs"))
            *out = mp_node_integer(mp_node_get(table, "count"), 0);
    mp_arena_free(&arena);
    /* Unlike the lists, this route always needs a sign-in. */
    return rc < 0 && (err->kind == MP_ERR_AUTH || err->http_status == 404) ? 0 : rc;
}
