// SPDX-License-Identifier: Apache-2.0
/* Keeps what one run of import or verify has seen, and reads from its server or database alike. */
#include "import/session.h"

#include <string.h>

struct mp_import_session mp_import_session_start(struct mp_client *client, struct mp_database *database,
                                                 const struct mp_progress *progress, struct mp_findings *findings,
                                                 struct mp_import_session_options options) {
    return (struct mp_import_session){client, database, progress, findings, options};
}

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

void mp_import_session_count(struct mp_import_session *session, const struct mp_comparison *comparison) {
    session->counts.missing += comparison->missing;
    session->counts.changed += comparison->changed;
    session->counts.duplicated += comparison->duplicated;
    session->counts.extra += comparison->extra;
}

const char *mp_import_model_key(struct mp_arena *arena, const char *name, const char *version) {
    return mp_arena_printf(arena, "%zu:%s%s", strlen(name), name, version);
}
