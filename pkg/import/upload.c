// SPDX-License-Identifier: Apache-2.0
#include "import/upload.h"

#include "base/clock.h"
#include "base/text.h"
#include "import/register_reply.h"
#include "import/rules.h"

enum {
    MAX_UPLOADS = 3,
    POLLS_PER_WAIT = 4,
    UNPACKING_WAITS = 3,      /* a server unpacks and parses a whole upload before its first row shows */
    SETTLE_LIMIT_MS = 600000, /* as long as the reply to an upload may take */
};

/* What is known across the uploads of one delivery. */
struct run {
    struct mp_upload *upload;
    size_t listed; /* how often the model may be listed, if nobody else uploads it */
    size_t listed_before;
    size_t attached_before;
    size_t acknowledged; /* relationships */
    size_t wholes;       /* uploads made while the model was not listed */
    bool added;
};

static size_t rows_of(const struct mp_snapshot *snapshot, struct mp_registered_models models) {
    size_t rows = 0;
    for (size_t i = 0; i < models.count; i++)
        if (!mp_snapshot_ignores(snapshot, models.items[i].id))
            rows += models.items[i].listed + models.items[i].components + models.items[i].relationships;
    return rows;
}

static int list_namesakes(struct mp_registered_models *out, struct mp_arena *arena, struct mp_import_session *session,
                          const struct mp_package *package, struct mp_error *err) {
    return mp_import_session_find(out, arena, session, (struct mp_model_filter){package->name, package->version}, err);
}

static int count_rows(size_t *out, struct mp_import_session *session, const struct mp_snapshot *snapshot,
                      struct mp_error *err) {
    struct mp_arena arena = {0};
    struct mp_registered_models models = {0};
    int rc = list_namesakes(&models, &arena, session, snapshot->package, err);
    *out = rows_of(snapshot, models);
    mp_arena_free(&arena);
    return rc;
}

int mp_upload_settle(bool *moved, struct mp_import_session *session, const struct mp_snapshot *snapshot, long idle_ms,
                     long quiet_ms, struct mp_error *err) {
    size_t last = rows_of(snapshot, snapshot->candidates), rows;
    long long started = mp_clock_now(), since = started;
    long long step = (idle_ms < quiet_ms ? idle_ms : quiet_ms) / POLLS_PER_WAIT + 1;
    for (*moved = false;; last = rows) {
        mp_clock_sleep(step);
        long long asked = mp_clock_now();
        if (count_rows(&rows, session, snapshot, err) < 0)
            return -1;
        if (rows == last && asked - since >= (*moved ? quiet_ms : idle_ms))
            return 0;
        if (rows == last)
            continue;
        *moved = true;
        since = mp_clock_now();
        if (since - started > SETTLE_LIMIT_MS)
            return mp_error_set(err, MP_ERR_SYSTEM, "%s is still changing on the server after %d minutes",
                                snapshot->package->name, SETTLE_LIMIT_MS / 60000);
    }
}

int mp_upload_delete(struct mp_import_session *session, const char *id, long settle_ms, struct mp_error *err) {
    for (int attempt = 1;; attempt++) {
        enum mp_write_outcome outcome;
        if (mp_client_delete_model(&outcome, session->client, id, err) == 0 || err->http_status == 404)
            return 0;
        if (outcome == MP_WRITE_NOT_DONE)
            return -1;
        mp_clock_sleep(settle_ms);
        struct mp_arena arena = {0};
        struct mp_registered_models left = {0};
        struct mp_error unknown;
        int rc = mp_import_session_find(&left, &arena, session, (struct mp_model_filter){.id = id}, &unknown);
        mp_arena_free(&arena);
        if (rc == 0 && left.count == 0)
            return 0;
        if (rc < 0 || outcome != MP_WRITE_BROKEN || attempt == MAX_UPLOADS)
            return -1;
    }
}

static int pack(struct mp_payload *out, struct run *run, struct mp_error *err) {
    struct mp_upload *upload = run->upload;
    struct mp_snapshot *snapshot = upload->snapshot;
    if (!snapshot->model) {
        run->listed += run->wholes++ == 0;
        /* The former id is ignored for a new model, and saves the relationships if one has come back meanwhile. */
        return mp_payload_whole(out, snapshot->package, upload->former_id, upload->image, err);
    }
    run->listed++;
    run->added = true;
    snapshot->id = mp_arena_strdup(&upload->session->arena, snapshot->model->id);
    return mp_payload_missing(out, snapshot, upload->image, err);
}

static int send_payload(enum mp_write_outcome *outcome, struct run *run, const struct mp_payload *payload,
                        struct mp_error *err) {
    struct mp_upload *upload = run->upload;
    struct mp_import_session *session = upload->session;
    struct mp_arena arena = {0};
    struct mp_node *reply;
    if (upload->components + upload->relationships == 0) {
        upload->components = payload->components;
        upload->relationships = payload->relationships;
    }
    int rc = mp_client_register(&reply, outcome, &arena, session->client, &payload->archive, err);
    if (rc == 0) {
        size_t before = session->findings->count;
        mp_register_reply_add_rejections(session->findings, reply, upload->snapshot->package,
                                         mp_client_is_old(session->client));
        upload->rejected = session->findings->count > before;
        run->acknowledged = mp_reply_count(mp_reply_get(reply, "entity_count"), "rel_count");
    }
    mp_arena_free(&arena);
    return rc;
}

/* A model that appeared beside ours is our work if ours took no upload, and it holds no more than we sent. */
static bool is_our_addition(const struct run *run, const struct mp_registered_model *newcomer) {
    const struct mp_upload *upload = run->upload;
    const struct mp_registered_model *ours = upload->snapshot->model;
    return ours && ours->listed == run->listed_before && newcomer->components <= upload->components &&
           newcomer->relationships <= upload->relationships;
}

static int remove_second_model(struct run *run, struct mp_error *err) {
    struct mp_upload *upload = run->upload;
    struct mp_snapshot *snapshot = upload->snapshot;
    for (size_t i = 0; run->added && i < snapshot->candidates.count; i++) {
        const struct mp_registered_model *model = &snapshot->candidates.items[i];
        if (model == snapshot->model)
            continue;
        if (!is_our_addition(run, model)) {
            snapshot->id = NULL; /* someone else's, so now there are several */
            return mp_snapshot_take(snapshot, upload->session, err);
        }
        if (mp_upload_delete(upload->session, model->id, upload->settle_ms, err) < 0)
            return mp_error_wrap(err, "the server stored the addition as a second model, %s, which is still there",
                                 model->id);
        upload->second_model = true;
    }
    return upload->second_model ? mp_snapshot_take(snapshot, upload->session, err) : 0;
}

static int look_again(struct run *run, bool unsettled, struct mp_error *err) {
    struct mp_upload *upload = run->upload;
    bool moved;
    if (unsettled && mp_upload_settle(&moved, upload->session, upload->snapshot, upload->settle_ms * UNPACKING_WAITS,
                                      upload->settle_ms, err) < 0)
        return -1;
    return mp_snapshot_take(upload->snapshot, upload->session, err) < 0 ? -1 : remove_second_model(run, err);
}

static void count_damage(const struct run *run) {
    struct mp_upload *upload = run->upload;
    const struct mp_snapshot *snapshot = upload->snapshot;
    if (!snapshot->model || upload->second_model)
        return;
    size_t expected = run->attached_before + run->acknowledged, attached = snapshot->actual->relationships.count;
    upload->orphans = expected > attached ? expected - attached : 0;
    if (snapshot->model->listed <= run->listed)
        return;
    upload->concurrent = true;
    if (run->wholes > 0)
        upload->orphans += (snapshot->model->listed - run->listed) * upload->relationships;
    mp_findings_add(upload->session->findings, &mp_rule_concurrent_import, mp_at_value(snapshot->package->model, NULL),
                    "%s %s was uploaded twice at once: %s", snapshot->package->name, snapshot->package->version,
                    run->wholes > 1 ? "an upload that was cut off arrived after all, or another import ran"
                                    : "another import ran at the same time");
    mp_findings_help(upload->session->findings, "%s",
                     run->wholes > 1 ? "run `meshpack import --replace`, with a longer --settle"
                                     : "when the other has finished, import again; --replace removes any duplicates");
}

static void announce_wait(const struct mp_import_session *session, const struct mp_error *failure) {
    struct mp_buffer line = {0};
    mp_buffer_printf(&line, "The upload got no proper reply (%s); waiting to see what the server stores",
                     failure->message);
    mp_progress_say(session->progress, line.data);
    mp_buffer_free(&line);
}

static int fail_unfinished(struct mp_error *err, const struct mp_error *failure) {
    if (failure)
        *err = *failure;
    if (err->kind != MP_ERR_SYSTEM)
        return -1;
    mp_error_format_context(err, "the import did not finish");
    return mp_error_help(err, "run the same command again: it uploads only what is still missing");
}

/* 1 when another upload is called for. */
static int upload_once(struct run *run, int attempt, struct mp_error *err) {
    struct mp_upload *upload = run->upload;
    const struct mp_snapshot *snapshot = upload->snapshot;
    struct mp_payload payload;
    struct mp_error failure;
    run->listed_before = snapshot->model ? snapshot->model->listed : 0;
    run->attached_before = snapshot->actual ? snapshot->actual->relationships.count : 0;
    if (pack(&payload, run, err) < 0) {
        mp_buffer_free(&payload.archive);
        return -1;
    }
    enum mp_write_outcome outcome;
    bool answered = send_payload(&outcome, run, &payload, &failure) == 0;
    mp_buffer_free(&payload.archive);
    if (!answered && (outcome == MP_WRITE_NOT_DONE || failure.kind == MP_ERR_AUTH)) {
        *err = failure;
        return -1;
    }
    if (!answered)
        announce_wait(upload->session, &failure);
    if (look_again(run, !answered || attempt > 1, err) < 0)
        return fail_unfinished(err, NULL);
    if (answered || upload->second_model || mp_snapshot_conflicts(snapshot) || mp_snapshot_matches(snapshot))
        return 0;
    return outcome == MP_WRITE_BROKEN && attempt < MAX_UPLOADS ? 1 : fail_unfinished(err, &failure);
}

int mp_upload_run(struct mp_upload *upload, struct mp_error *err) {
    const struct mp_registered_model *model = upload->snapshot->model;
    struct run run = {.upload = upload, .listed = model ? model->listed : 0};
    int rc = 1;
    for (int attempt = 1; rc == 1; attempt++)
        rc = upload_once(&run, attempt, err);
    if (rc == 0)
        count_damage(&run);
    return rc;
}

static int find_landing(const char **out, struct mp_upload *upload, struct mp_arena *arena,
                        const struct mp_payload *probe, struct mp_error *err) {
    struct mp_import_session *session = upload->session;
    const struct mp_package *package = upload->snapshot->package;
    struct mp_registered_models before, after;
    struct mp_node *reply;
    if (list_namesakes(&before, arena, session, package, err) < 0 ||
        mp_client_register(&reply, NULL, arena, session->client, &probe->archive, err) < 0 ||
        list_namesakes(&after, arena, session, package, err) < 0)
        return -1;
    for (size_t i = 0; i < after.count; i++) {
        const struct mp_registered_model *model = &after.items[i];
        struct mp_registered_models known =
            mp_registered_filter(arena, before, (struct mp_model_filter){.id = model->id});
        if (known.count == 0 && model->components + model->relationships == 0 &&
            mp_upload_delete(session, model->id, upload->settle_ms, err) < 0)
            return -1;
        if (known.count > 0 && model->listed > known.items[0].listed &&
            mp_snapshot_ignores(upload->snapshot, model->id))
            *out = mp_arena_strdup(&session->arena, model->id);
    }
    return 0;
}

int mp_upload_probe(const char **out, struct mp_upload *upload, struct mp_error *err) {
    struct mp_arena arena = {0};
    struct mp_payload probe;
    *out = NULL;
    int rc = mp_payload_probe(&probe, upload->snapshot->package, upload->image, err);
    if (rc == 0)
        rc = find_landing(out, upload, &arena, &probe, err);
    mp_buffer_free(&probe.archive);
    mp_arena_free(&arena);
    return rc < 0 ? -1 : mp_snapshot_take(upload->snapshot, upload->session, err);
}
