// SPDX-License-Identifier: Apache-2.0
/* Takes the snapshots of a catalog's packages on other threads, and hands each over at its turn. */
#include "import/read_ahead.h"

#include "model/views.h"

void mp_read_ahead(struct mp_read_ahead *out, struct mp_import_session *session, const struct mp_package *package,
                   bool with_icons) {
    if (!session->client || !package->model || package->lone_file || mp_definition_is_ignored(package->model))
        return;
    /* The session itself belongs to the thread that reports. */
    struct mp_import_session own = mp_import_session_start(session->client, NULL, NULL, NULL, session->options);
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
