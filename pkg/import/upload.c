// SPDX-License-Identifier: Apache-2.0
/* Writes to a server over a connection that may break, and finds out what each write did. */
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

/* What is known across the attempts of one upload. */
struct upload {
    struct mp_import_session *session;
    struct mp_snapshot *snapshot;
    struct mp_upload_options options;
    struct mp_upload_result *result;
    size_t components, relationships; /* in the first payload that had any */
    size_t listed;                    /* how often the model may be listed, if nobody else uploads it */
    size_t listed_before, attached_before;
    size_t acknowledged;  /* relationships */
    size_t whole_uploads; /* made while the model was not listed */
    bool added;
};

static size_t count_rows(const struct mp_snapshot *snapshot, struct mp_registered_models models) {
    size_t rows = 0;
    for (size_t i = 0; i < models.count; i++)
        if (!mp_strings_contain(&snapshot->others, models.items[i].id))
            rows += models.items[i].listed + models.items[i].components + models.items[i].relationships;
    return rows;
}

int mp_upload_settle(bool *moved, struct mp_import_session *session, const struct mp_snapshot *snapshot, long idle_ms,
                     long quiet_ms, struct mp_error *err) {
    struct mp_model_filter filter = {snapshot->package->name, snapshot->package->version};
    size_t last = count_rows(snapshot, snapshot->candidates);
    long long started = mp_clock_now(), since = started;
    long long step = (idle_ms < quiet_ms ? idle_ms : quiet_ms) / POLLS_PER_WAIT + 1;
    *moved = false;
    while (since - started <= SETTLE_LIMIT_MS) {
        mp_clock_sleep(step);
        long long asked = mp_clock_now();
        struct mp_arena arena = {0};
        struct mp_registered_models models = {0};
        int rc = mp_import_session_find(&models, &arena, session, filter, err);
        size_t rows = count_rows(snapshot, models);
        mp_arena_free(&arena);
        if (rc < 0)
            return -1;
        if (rows != last) {
            *moved = true;
            since = mp_clock_now();
            last = rows;
        } else if (asked - since >= (*moved ? quiet_ms : idle_ms)) {
            return 0;
        }
    }
    return mp_error_set(err, MP_ERR_SYSTEM, "%s is still changing on the server after %d minutes",
                        snapshot->package->name, SETTLE_LIMIT_MS / 60000);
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

static struct mp_payload pack(struct upload *upload) {
    struct mp_snapshot *snapshot = upload->snapshot;
    if (!snapshot->model) {
        if (upload->whole_uploads == 0)
            upload->listed++;
        upload->whole_uploads++;
        struct mp_payload *packed = upload->options.packed;
        if (packed && packed->archive.len > 0) {
            struct mp_payload taken = *packed;
            *packed = (struct mp_payload){0};
            return taken;
        }
        /* The former id is ignored for a new model, and saves the relationships if one has come back meanwhile. */
        return mp_payload_whole(snapshot->package, upload->options.former_id, upload->options.image);
    }
    upload->listed++;
    upload->added = true;
    snapshot->id = mp_arena_strdup(&upload->session->arena, snapshot->model->id);
    return mp_payload_missing(snapshot, upload->options.image);
}

static int send_payload(enum mp_write_outcome *outcome, struct upload *upload, const struct mp_payload *payload,
                        struct mp_error *err) {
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
        mp_register_reply_add_rejections(session->findings, reply, upload->snapshot->package);
        upload->result->rejected = session->findings->count > before;
        upload->snapshot->facts.uploaded = !upload->result->rejected;
        upload->acknowledged = mp_reply_count(mp_reply_get(reply, "entity_count"), "rel_count");
    }
    mp_arena_free(&arena);
    return rc;
}

/* Takes the snapshot again, and deletes a second model that an addition made. */
static int read_result(struct upload *upload, bool must_wait, struct mp_error *err) {
    struct mp_import_session *session = upload->session;
    struct mp_snapshot *snapshot = upload->snapshot;
    long settle_ms = upload->options.settle_ms;
    bool moved;
    if (must_wait && mp_upload_settle(&moved, session, snapshot, settle_ms * UNPACKING_WAITS, settle_ms, err) < 0)
        return -1;
    if (mp_snapshot_take(snapshot, session, err) < 0)
        return -1;
    for (size_t i = 0; upload->added && i < snapshot->candidates.count; i++) {
        const struct mp_registered_model *model = &snapshot->candidates.items[i];
        if (model == snapshot->model)
            continue;
        /* The new model is our work if the old one took no upload, and it has no more than we sent. */
        bool is_ours = snapshot->model && snapshot->model->listed == upload->listed_before &&
                       model->components <= upload->components && model->relationships <= upload->relationships;
        if (!is_ours) {
            snapshot->id = NULL; /* now there are several to choose from */
            return mp_snapshot_take(snapshot, session, err);
        }
        if (mp_upload_delete(session, model->id, settle_ms, err) < 0)
            return mp_error_wrap(err, "the server stored the addition as a second model, %s, which is still there",
                                 model->id);
        upload->result->second_model = true;
        snapshot->facts.uploaded = false;
    }
    return upload->result->second_model ? mp_snapshot_take(snapshot, session, err) : 0;
}

/* Counts the orphans that the upload made, and notices another that ran at the same time. */
static void count_damage(const struct upload *upload) {
    struct mp_upload_result *result = upload->result;
    struct mp_findings *findings = upload->session->findings;
    const struct mp_snapshot *snapshot = upload->snapshot;
    if (!snapshot->model || result->second_model)
        return;
    size_t expected = upload->attached_before + upload->acknowledged, attached = snapshot->actual->relationships.count;
    /* A server that merges repeats acknowledges more than it attaches, and yet nothing is missing. */
    result->orphans = snapshot->comparison.missing && expected > attached ? expected - attached : 0;
    if (snapshot->model->listed <= upload->listed)
        return;
    result->concurrent = true;
    if (upload->whole_uploads > 0)
        result->orphans += (snapshot->model->listed - upload->listed) * upload->relationships;
    bool retried = upload->whole_uploads > 1;
    mp_findings_add(findings, &mp_rule_concurrent_import, mp_at_value(snapshot->package->model, NULL),
                    "%s %s was uploaded twice at once: %s", snapshot->package->name, snapshot->package->version,
                    retried ? "an upload that was cut off arrived after all, or another import ran"
                            : "another import ran at the same time");
    const char *cure = retried ? "run `meshpack import --replace`, with a longer --settle"
                               : "when the other has finished, import again; --replace removes any duplicates";
    if (mp_client_is_old(upload->session->client))
        cure = "when the server has finished, `meshpack repair --db FILE` removes any duplicates";
    mp_findings_help(findings, "%s", cure);
}

static int fail_unfinished(struct mp_error *err) {
    if (err->kind != MP_ERR_SYSTEM)
        return -1;
    mp_error_format_context(err, "the import did not finish");
    return mp_error_help(err, "run the same command again: it uploads only what is still missing");
}

int mp_upload(struct mp_upload_result *out, struct mp_import_session *session, struct mp_snapshot *snapshot,
              struct mp_upload_options options, struct mp_error *err) {
    struct upload upload = {session, snapshot, options, out, .listed = snapshot->model ? snapshot->model->listed : 0};
    *out = (struct mp_upload_result){0};
    for (int attempt = 1;; attempt++) {
        upload.listed_before = snapshot->model ? snapshot->model->listed : 0;
        upload.attached_before = snapshot->actual ? snapshot->actual->relationships.count : 0;
        struct mp_payload payload = pack(&upload);
        enum mp_write_outcome outcome = MP_WRITE_NOT_DONE;
        bool answered = send_payload(&outcome, &upload, &payload, err) == 0;
        mp_buffer_free(&payload.archive);
        if (!answered && (outcome == MP_WRITE_NOT_DONE || err->kind == MP_ERR_AUTH))
            return -1;
        if (!answered)
            mp_progress_say(
                session->progress,
                mp_arena_printf(&session->arena,
                                "The upload got no proper reply (%s); waiting to see what the server stores",
                                err->message));
        struct mp_error read_failure;
        if (read_result(&upload, !answered || attempt > 1, &read_failure) < 0) {
            *err = read_failure;
            return fail_unfinished(err);
        }
        if (answered || out->second_model || mp_snapshot_conflicts(snapshot) || mp_snapshot_is_uploaded(snapshot))
            break;
        if (outcome != MP_WRITE_BROKEN || attempt == MAX_UPLOADS)
            return fail_unfinished(err);
    }
    count_damage(&upload);
    return 0;
}

int mp_upload_probe(const char **out, struct mp_import_session *session, struct mp_snapshot *snapshot,
                    struct mp_upload_options options, struct mp_error *err) {
    struct mp_model_filter filter = {snapshot->package->name, snapshot->package->version};
    struct mp_arena arena = {0};
    struct mp_payload probe = mp_payload_probe(snapshot->package, options.image);
    struct mp_registered_models before, after;
    struct mp_node *reply;
    int rc = -1;
    *out = NULL;
    if (mp_import_session_find(&before, &arena, session, filter, err) < 0 ||
        mp_client_register(&reply, NULL, &arena, session->client, &probe.archive, err) < 0 ||
        mp_import_session_find(&after, &arena, session, filter, err) < 0)
        goto done;
    for (size_t i = 0; i < after.count; i++) {
        const struct mp_registered_model *model = &after.items[i];
        struct mp_registered_models known =
            mp_registered_filter(&arena, before, (struct mp_model_filter){.id = model->id});
        bool made_by_probe = known.count == 0 && model->components + model->relationships == 0;
        if (made_by_probe && mp_upload_delete(session, model->id, options.settle_ms, err) < 0)
            goto done;
        if (known.count > 0 && model->listed > known.items[0].listed &&
            mp_strings_contain(&snapshot->others, model->id))
            *out = mp_arena_strdup(&session->arena, model->id);
    }
    rc = mp_snapshot_take(snapshot, session, err);
done:
    mp_buffer_free(&probe.archive);
    mp_arena_free(&arena);
    return rc;
}
