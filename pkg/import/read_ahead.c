// SPDX-License-Identifier: Apache-2.0
/* Takes the snapshots of a catalog's packages on other threads, and hands each over at its turn. */
#include "import/read_ahead.h"

#include "model/views.h"

enum { FEW_PACKAGES = 7 }; /* a list of all models takes a server about as long as this many searches by name */

const struct mp_map *mp_read_ahead_list(struct mp_arena *arena, const struct mp_import_session *session,
                                        size_t packages) {
    struct mp_registered_models models;
    struct mp_error ignored; /* the reads by name say what is wrong */
    if (!session->client || packages <= FEW_PACKAGES ||
        mp_registered_find(&models, arena, session->client, (struct mp_model_filter){0}, &ignored) < 0)
        return NULL;
    struct mp_map *ids = mp_arena_alloc(arena, 1, sizeof *ids);
    for (size_t i = 0; i < models.count; i++) {
        const char *key = mp_import_model_key(arena, models.items[i].name, models.items[i].version);
        mp_map_put(arena, ids, key, mp_map_get(ids, key) ? "" : models.items[i].id);
    }
    return ids;
}

void mp_read_ahead(struct mp_read_ahead *out, struct mp_import_session *session, const struct mp_package *package,
                   const struct mp_map *listed, bool with_icons) {
    if (!session->client || !package->model || package->lone_file || mp_definition_is_ignored(package->model))
        return;
    /* The session itself belongs to the thread that reports. */
    struct mp_import_session own = mp_import_session_start(session->client, NULL, NULL, NULL, session->options);
    own.listed = listed;
    struct mp_snapshot *snapshot = &out->snapshot;
    *snapshot = mp_snapshot_of(package, own.options.id);
    out->rc = mp_snapshot_take(snapshot, &own, &out->failure);
    struct mp_error ignored; /* whoever needs the icons asks again */
    if (out->rc == 0 && with_icons && snapshot->model && !mp_snapshot_conflicts(snapshot))
        (void)mp_snapshot_compare_icons(snapshot, &own, &ignored);
    mp_import_session_free(&own);
}

void mp_read_ahead_offer(struct mp_import_session *session, struct mp_read_ahead *ahead) {
    if (session->ahead) {
        mp_snapshot_clear(&session->ahead->snapshot);
        *session->ahead = (struct mp_read_ahead){0};
    }
    session->ahead = ahead;
}
