// SPDX-License-Identifier: Apache-2.0
#include "registry/delivery.h"

#include "base/clock.h"
#include "base/text.h"
#include "registry/receipt.h"
#include "registry/rules.h"

enum {
    MAX_UPLOADS = 3,
    POLLS_PER_WAIT = 4,
    UNPACKING_WAITS = 3,      /* a server unpacks and parses a whole upload before its first row shows */
    SETTLE_LIMIT_MS = 600000, /* as long as the reply to an upload may take */
};

/* What is known across the uploads of one delivery. */
struct run {
    struct mp_delivery *delivery;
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

static int list_namesakes(struct mp_registered_models *out, struct mp_arena *arena, struct mp_inquiry *inquiry,
                          const struct mp_package *package, struct mp_error *err) {
    return mp_inquiry_find(out, arena, inquiry, (struct mp_model_filter){package->name, package->version}, err);
}

static int count_rows(size_t *out, struct mp_inquiry *inquiry, const struct mp_snapshot *snapshot,
                      struct mp_error *err) {
    struct mp_arena arena = {0};
    struct mp_registered_models models = {0};
    int rc = list_namesakes(&models, &arena, inquiry, snapshot->package, err);
    *out = rows_of(snapshot, models);
    mp_arena_free(&arena);
    return rc;
}

int mp_delivery_settle(bool *moved, struct mp_inquiry *inquiry, const struct mp_snapshot *snapshot, long idle_ms,
                       long quiet_ms, struct mp_error *err) {
    size_t last = rows_of(snapshot, snapshot->candidates), rows;
    long long started = mp_clock_now(), since = started;
    long long step = (idle_ms < quiet_ms ? idle_ms : quiet_ms) / POLLS_PER_WAIT + 1;
    for (*moved = false;; last = rows) {
        mp_clock_sleep(step);
        long long asked = mp_clock_now();
        if (count_rows(&rows, inquiry, snapshot, err) < 0)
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

int mp_delivery_delete(struct mp_inquiry *inquiry, const char *id, long settle_ms, struct mp_error *err) {
    for (int attempt = 1;; attempt++) {
        if (mp_client_delete_model(inquiry->client, id, err) == 0 || mp_client_status(inquiry->client) == 404)
            return 0;
        enum mp_write_fate fate = mp_client_fate(inquiry->client);
        if (fate == MP_WRITE_NOT_DONE)
            return -1;
        mp_clock_sleep(settle_ms);
        struct mp_arena arena = {0};
        struct mp_registered_models left = {0};
        struct mp_error unknown;
        int rc = mp_inquiry_find(&left, &arena, inquiry, (struct mp_model_filter){.id = id}, &unknown);
        mp_arena_free(&arena);
        if (rc == 0 && left.count == 0)
            return 0;
        if (rc < 0 || fate != MP_WRITE_BROKEN || attempt == MAX_UPLOADS)
            return -1;
    }
}

static int pack(struct mp_parcel *out, struct run *run, struct mp_error *err) {
    struct mp_delivery *delivery = run->delivery;
    struct mp_snapshot *snapshot = delivery->snapshot;
    if (!snapshot->model) {
        run->listed += run->wholes++ == 0;
        /* The former id is ignored for a new model, and saves the relationships if one has come back meanwhile. */
        return mp_parcel_whole(out, snapshot->package, delivery->former_id, delivery->image, err);
    }
    run->listed++;
    run->added = true;
    snapshot->id = mp_arena_strdup(&delivery->inquiry->arena, snapshot->model->id);
    return mp_parcel_missing(out, snapshot, delivery->image, err);
}

static int send_parcel(struct run *run, const struct mp_parcel *parcel, struct mp_error *err) {
    struct mp_delivery *delivery = run->delivery;
    struct mp_inquiry *inquiry = delivery->inquiry;
    struct mp_arena arena = {0};
    struct mp_node *reply;
    if (delivery->components + delivery->relationships == 0) {
        delivery->components = parcel->components;
        delivery->relationships = parcel->relationships;
    }
    int rc = mp_client_register(&reply, &arena, inquiry->client, &parcel->archive, err);
    if (rc == 0) {
        size_t before = inquiry->findings->count;
        mp_receipt_add_rejections(inquiry->findings, reply, delivery->snapshot->package,
                                  mp_client_is_old(inquiry->client));
        delivery->rejected = inquiry->findings->count > before;
        run->acknowledged = mp_receipt_count(reply, "rel_count");
    }
    mp_arena_free(&arena);
    return rc;
}

/* A model that appeared beside ours is our work if ours took no upload, and it holds no more than we sent. */
static bool is_our_addition(const struct run *run, const struct mp_registered_model *newcomer) {
    const struct mp_delivery *delivery = run->delivery;
    const struct mp_registered_model *ours = delivery->snapshot->model;
    return ours && ours->listed == run->listed_before && newcomer->components <= delivery->components &&
           newcomer->relationships <= delivery->relationships;
}

static int remove_second_model(struct run *run, struct mp_error *err) {
    struct mp_delivery *delivery = run->delivery;
    struct mp_snapshot *snapshot = delivery->snapshot;
    for (size_t i = 0; run->added && i < snapshot->candidates.count; i++) {
        const struct mp_registered_model *model = &snapshot->candidates.items[i];
        if (model == snapshot->model)
            continue;
        if (!is_our_addition(run, model)) {
            snapshot->id = NULL; /* someone else's, so now there are several */
            return mp_snapshot_take(snapshot, delivery->inquiry, err);
        }
        if (mp_delivery_delete(delivery->inquiry, model->id, delivery->settle_ms, err) < 0)
            return mp_error_wrap(err, "the server stored the addition as a second model, %s, which is still there",
                                 model->id);
        delivery->second_model = true;
    }
    return delivery->second_model ? mp_snapshot_take(snapshot, delivery->inquiry, err) : 0;
}

static int look_again(struct run *run, bool unsettled, struct mp_error *err) {
    struct mp_delivery *delivery = run->delivery;
    bool moved;
    if (unsettled && mp_delivery_settle(&moved, delivery->inquiry, delivery->snapshot,
                                        delivery->settle_ms * UNPACKING_WAITS, delivery->settle_ms, err) < 0)
        return -1;
    return mp_snapshot_take(delivery->snapshot, delivery->inquiry, err) < 0 ? -1 : remove_second_model(run, err);
}

static void count_damage(const struct run *run) {
    struct mp_delivery *delivery = run->delivery;
    const struct mp_snapshot *snapshot = delivery->snapshot;
    if (!snapshot->model || delivery->second_model)
        return;
    size_t expected = run->attached_before + run->acknowledged, attached = snapshot->held->relationships.count;
    delivery->orphans = expected > attached ? expected - attached : 0;
    if (snapshot->model->listed <= run->listed)
        return;
    delivery->concurrent = true;
    if (run->wholes > 0)
        delivery->orphans += (snapshot->model->listed - run->listed) * delivery->relationships;
    mp_findings_add(delivery->inquiry->findings, &mp_rule_concurrent_import,
                    mp_at_value(snapshot->package->model, NULL), "%s %s was uploaded twice at once: %s",
                    snapshot->package->name, snapshot->package->version,
                    run->wholes > 1 ? "an upload that was cut off arrived after all, or another import ran"
                                    : "another import ran at the same time");
    mp_findings_help(delivery->inquiry->findings, "%s",
                     run->wholes > 1 ? "run `meshpack import --replace`, with a longer --settle"
                                     : "when the other has finished, import again; --replace removes any duplicates");
}

static void announce_wait(const struct mp_inquiry *inquiry, const struct mp_error *failure) {
    struct mp_buffer line = {0};
    mp_buffer_printf(&line, "The upload got no proper reply (%s); waiting to see what the server stores",
                     failure->message);
    mp_progress_say(inquiry->progress, line.data);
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
    struct mp_delivery *delivery = run->delivery;
    const struct mp_snapshot *snapshot = delivery->snapshot;
    struct mp_parcel parcel;
    struct mp_error failure;
    run->listed_before = snapshot->model ? snapshot->model->listed : 0;
    run->attached_before = snapshot->held ? snapshot->held->relationships.count : 0;
    if (pack(&parcel, run, err) < 0) {
        mp_buffer_free(&parcel.archive);
        return -1;
    }
    bool answered = send_parcel(run, &parcel, &failure) == 0;
    enum mp_write_fate fate = mp_client_fate(delivery->inquiry->client);
    mp_buffer_free(&parcel.archive);
    if (!answered && (fate == MP_WRITE_NOT_DONE || failure.kind == MP_ERR_AUTH)) {
        *err = failure;
        return -1;
    }
    if (!answered)
        announce_wait(delivery->inquiry, &failure);
    if (look_again(run, !answered || attempt > 1, err) < 0)
        return fail_unfinished(err, NULL);
    if (answered || delivery->second_model || mp_snapshot_conflicts(snapshot) || mp_snapshot_matches(snapshot))
        return 0;
    return fate == MP_WRITE_BROKEN && attempt < MAX_UPLOADS ? 1 : fail_unfinished(err, &failure);
}

int mp_delivery_run(struct mp_delivery *delivery, struct mp_error *err) {
    const struct mp_registered_model *model = delivery->snapshot->model;
    struct run run = {.delivery = delivery, .listed = model ? model->listed : 0};
    int rc = 1;
    for (int attempt = 1; rc == 1; attempt++)
        rc = upload_once(&run, attempt, err);
    if (rc == 0)
        count_damage(&run);
    return rc;
}

static int find_landing(const char **out, struct mp_delivery *delivery, struct mp_arena *arena,
                        const struct mp_parcel *probe, struct mp_error *err) {
    struct mp_inquiry *inquiry = delivery->inquiry;
    const struct mp_package *package = delivery->snapshot->package;
    struct mp_registered_models before, after;
    struct mp_node *reply;
    if (list_namesakes(&before, arena, inquiry, package, err) < 0 ||
        mp_client_register(&reply, arena, inquiry->client, &probe->archive, err) < 0 ||
        list_namesakes(&after, arena, inquiry, package, err) < 0)
        return -1;
    for (size_t i = 0; i < after.count; i++) {
        const struct mp_registered_model *model = &after.items[i];
        struct mp_registered_models known =
            mp_registered_filter(arena, before, (struct mp_model_filter){.id = model->id});
        if (known.count == 0 && model->components + model->relationships == 0 &&
            mp_delivery_delete(inquiry, model->id, delivery->settle_ms, err) < 0)
            return -1;
        if (known.count > 0 && model->listed > known.items[0].listed &&
            mp_snapshot_ignores(delivery->snapshot, model->id))
            *out = mp_arena_strdup(&inquiry->arena, model->id);
    }
    return 0;
}

int mp_delivery_probe(const char **out, struct mp_delivery *delivery, struct mp_error *err) {
    struct mp_arena arena = {0};
    struct mp_parcel probe;
    *out = NULL;
    int rc = mp_parcel_probe(&probe, delivery->snapshot->package, delivery->image, err);
    if (rc == 0)
        rc = find_landing(out, delivery, &arena, &probe, err);
    mp_buffer_free(&probe.archive);
    mp_arena_free(&arena);
    return rc < 0 ? -1 : mp_snapshot_take(delivery->snapshot, delivery->inquiry, err);
}
