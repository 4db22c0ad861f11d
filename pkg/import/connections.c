// SPDX-License-Identifier: Apache-2.0
/* Makes the connection definitions of a registered model match those of its package. */
#include "import/connections.h"

#include "base/clock.h"
#include "import/rules.h"
#include "meshery/connections.h"

enum { MAX_ATTEMPTS = 3 };

int mp_import_connections_probe(struct mp_snapshot *snapshot, struct mp_import_session *session, struct mp_error *err) {
    if (snapshot->comparison.connections.missing == 0)
        return 0;
    bool served = session->database && mp_database_has_connections(session->database);
    if (session->client && mp_connections_served(&served, session->client, snapshot->package->model->packed, err) < 0)
        return -1;
    snapshot->facts.no_connection_routes = !served;
    return 0;
}

static bool needs_write(const struct mp_snapshot *snapshot, const struct mp_pair *pair,
                        struct mp_connection_changes changes) {
    if (pair->kind != MP_KIND_CONNECTION || pair->state == MP_PAIR_EQUAL)
        return false;
    if (pair->state == MP_PAIR_MISSING)
        return !snapshot->facts.no_connection_routes;
    return pair->state == MP_PAIR_EXTRA ? changes.prune : changes.overwrite;
}

size_t mp_import_connections_pending(const struct mp_snapshot *snapshot, struct mp_connection_changes changes) {
    size_t count = 0;
    for (size_t i = 0; i < snapshot->comparison.pairs.count; i++)
        count += needs_write(snapshot, &snapshot->comparison.pairs.items[i], changes);
    return count;
}

static int write_pair(enum mp_write_outcome *outcome, struct mp_import_session *session,
                      const struct mp_snapshot *snapshot, const struct mp_pair *pair, struct mp_error *err) {
    const char *id = pair->actual ? mp_node_string(pair->actual->root, "id") : NULL;
    struct mp_client *client = session->client;
    if (pair->state == MP_PAIR_CHANGED)
        mp_progress_say(session->progress,
                        mp_arena_printf(&session->arena, "Overwriting the registered %s", pair->label));
    if (pair->state == MP_PAIR_EXTRA || pair->state == MP_PAIR_DUPLICATED)
        return mp_connections_delete(outcome, client, id, err);
    return mp_connections_store(outcome, client, id, pair->expected->packed, snapshot->actual->model->root, err);
}

/* Stops at a failure that is not about the definition itself. */
static int write_all(enum mp_write_outcome *outcome, const struct mp_snapshot *snapshot,
                     struct mp_import_session *session, struct mp_connection_changes changes, struct mp_error *err) {
    for (size_t i = 0; i < snapshot->comparison.pairs.count; i++) {
        const struct mp_pair *pair = &snapshot->comparison.pairs.items[i];
        *err = (struct mp_error){0};
        if (!needs_write(snapshot, pair, changes) || write_pair(outcome, session, snapshot, pair, err) == 0)
            continue;
        if (*outcome != MP_WRITE_NOT_DONE || err->kind == MP_ERR_AUTH || err->http_status == 0)
            return mp_error_wrap(err, "writing %s", pair->label);
        struct mp_location place =
            pair->expected ? mp_at_value(pair->expected, NULL) : mp_at_name(snapshot->package->display);
        mp_findings_add(session->findings, &mp_rule_rejected, place, "the server rejected the change to %s: %s",
                        pair->label, err->message);
        mp_findings_help(session->findings, "the server's log may say more; mend the cause and import again");
    }
    return 0;
}

int mp_import_connections_write(struct mp_snapshot *snapshot, struct mp_import_session *session,
                                struct mp_connection_changes changes, long settle_ms, struct mp_error *err) {
    enum mp_write_outcome outcome = MP_WRITE_BROKEN;
    for (int attempt = 0; snapshot->actual && mp_import_connections_pending(snapshot, changes) > 0; attempt++) {
        if (outcome != MP_WRITE_BROKEN || attempt == MAX_ATTEMPTS)
            return mp_error_help(err, "run the same command again: it writes only what is still missing");
        if (write_all(&outcome, snapshot, session, changes, err) == 0)
            return mp_snapshot_take(snapshot, session, err);
        if (outcome == MP_WRITE_NOT_DONE)
            return -1;
        /* The write may have arrived all the same, and repeating it would store a second copy. */
        mp_clock_sleep(settle_ms);
        struct mp_error read_failure;
        if (mp_snapshot_take(snapshot, session, &read_failure) < 0) {
            *err = read_failure;
            return -1;
        }
    }
    return 0;
}

void mp_import_connections_add_unserved(struct mp_import_session *session, const struct mp_pair *pair) {
    mp_findings_add(session->findings, &mp_rule_missing, mp_at_value(pair->expected, NULL),
                    "%s cannot be registered or checked: %s has no %s for connection definitions", pair->label,
                    mp_import_session_origin(session), session->database ? "table" : "routes");
    mp_findings_help(session->findings, "upgrade the server to a release of June 2026 or later, or leave this file "
                                        "out by naming it in the model's .meshpackignore");
}
