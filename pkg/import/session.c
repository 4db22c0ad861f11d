// SPDX-License-Identifier: Apache-2.0
#include "import/session.h"

#include "base/text.h"

void mp_import_session_free(struct mp_import_session *session) {
    mp_arena_free(&session->arena);
}

const char *mp_import_session_origin(const struct mp_import_session *session) {
    return session->database ? mp_database_path(session->database) : mp_client_url(session->client);
}

int mp_import_session_find(struct mp_registered_models *out, struct mp_arena *arena, struct mp_import_session *session,
                           struct mp_model_filter filter, struct mp_error *err) {
    if (!session->database)
        return mp_registered_find(out, arena, session->client, filter, err);
    *out = mp_registered_filter(arena, mp_database_models(session->database), filter);
    return 0;
}

int mp_import_session_load(struct mp_package **out, struct mp_import_session *session, const char *id,
                           struct mp_error *err) {
    if (session->database)
        return mp_database_load(out, session->database, id, err);
    return mp_registered_load(out, session->client, id, err);
}

void mp_import_session_add_checked(struct mp_import_session *session, const char *name, const char *version,
                                   const struct mp_registered_model *model, size_t made) {
    struct mp_arena *arena = &session->arena;
    struct mp_checked_model checked = {
        .name = mp_arena_strdup(arena, name),
        .version = mp_arena_strdup(arena, version),
        .id = mp_arena_strdup(arena, model ? model->id : ""),
        .registrant_id = mp_arena_strdup(arena, model ? model->registrant_id : ""),
        .registrant_kind = mp_arena_strdup(arena, model ? model->registrant_kind : ""),
        .made = made,
    };
    MP_PUSH(arena, &session->checked_models, checked);
}

bool mp_snapshot_ignores(const struct mp_snapshot *snapshot, const char *id) {
    for (size_t i = 0; i < snapshot->others.count; i++)
        if (mp_text_equal(snapshot->others.items[i], id))
            return true;
    return false;
}

static void choose(struct mp_snapshot *snapshot, struct mp_registered_models found) {
    for (size_t i = 0; i < found.count; i++)
        if (!mp_snapshot_ignores(snapshot, found.items[i].id))
            MP_PUSH(&snapshot->arena, &snapshot->candidates, found.items[i]);
    for (size_t i = 0; i < snapshot->candidates.count; i++)
        if (snapshot->id ? mp_text_equal_nocase(snapshot->candidates.items[i].id, snapshot->id)
                         : snapshot->candidates.count == 1)
            snapshot->model = &snapshot->candidates.items[i];
}

int mp_snapshot_take(struct mp_snapshot *snapshot, struct mp_import_session *session, struct mp_error *err) {
    mp_snapshot_clear(snapshot);
    struct mp_registered_models found;
    struct mp_model_filter filter = {.name = snapshot->package->name, .version = snapshot->package->version};
    if (mp_import_session_find(&found, &snapshot->arena, session, filter, err) < 0)
        return -1;
    choose(snapshot, found);
    if (snapshot->model && mp_import_session_load(&snapshot->actual, session, snapshot->model->id, err) < 0)
        return -1;
    struct mp_compare_options options = {.partial = session->partial,
                                         .old_server = session->client && mp_client_is_old(session->client)};
    if (!mp_snapshot_is_ambiguous(snapshot))
        snapshot->comparison = mp_compare(&snapshot->arena, snapshot->package, snapshot->actual, options);
    return 0;
}

bool mp_snapshot_is_ambiguous(const struct mp_snapshot *snapshot) {
    return !snapshot->id && snapshot->candidates.count > 1;
}

bool mp_snapshot_conflicts(const struct mp_snapshot *snapshot) {
    return mp_snapshot_is_ambiguous(snapshot) || snapshot->comparison.changed || snapshot->comparison.duplicated;
}

bool mp_snapshot_matches(const struct mp_snapshot *snapshot) {
    return snapshot->actual && !mp_snapshot_conflicts(snapshot) && !snapshot->comparison.missing;
}

void mp_snapshot_clear(struct mp_snapshot *snapshot) {
    mp_package_free(snapshot->actual);
    mp_arena_free(&snapshot->arena);
    *snapshot = (struct mp_snapshot){.package = snapshot->package, .id = snapshot->id, .others = snapshot->others};
}
