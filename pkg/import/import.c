// SPDX-License-Identifier: Apache-2.0
/* Imports one package: gathers what its plan needs, then applies the plan or only reports it. */
#include "import/import.h"

#include "base/text.h"
#include "import/backup.h"
#include "import/findings.h"
#include "import/rules.h"
#include "import/upload.h"
#include "model/views.h"

/* Before a write, a short wait is enough to notice an upload in progress: a server inserts many rows a second. */
enum { SHORT_WAITS_PER_SETTLE = 10 };

/* Versions of a model share their icon files, so in a catalog they would take turns at replacing each other. */
static int find_stale_icons(struct mp_stale_icons *out, bool *shared, struct mp_import_session *session,
                            struct mp_snapshot *snapshot, bool in_catalog, struct mp_error *err) {
    struct mp_model_filter filter = {.name = snapshot->package->name};
    struct mp_registered_models versions = {0};
    struct mp_arena *arena = &snapshot->arena;
    if (mp_snapshot_compare_icons(snapshot, session, err) < 0)
        return -1;
    *out = snapshot->stale_icons;
    if (out->count > 0 && mp_import_session_find(&versions, arena, session, filter, err) < 0)
        return -1;
    *shared = versions.count > 1;
    if (*shared && in_catalog)
        out->count = 0;
    return 0;
}

/* Makes the plan. One that would delete is made again, once it is known whether it may and can. */
static int make_plan(struct mp_import_plan *out, struct mp_import_session *session, struct mp_snapshot *snapshot,
                     const struct mp_import_options *options, struct mp_error *err) {
    *out = mp_import_plan(snapshot, options->policy);
    /* An import registers the rest of the model, but a sync must not start what it cannot finish. */
    if (session->options.exact && snapshot->facts.no_connection_routes)
        *out = (struct mp_import_plan){MP_IMPORT_REFUSE, MP_REFUSAL_NO_CONNECTION_ROUTES};
    if (session->options.exact || !snapshot->model ||
        (out->action != MP_IMPORT_REPLACE && out->refusal != MP_REFUSAL_LOSES_EXTRAS))
        return 0;
    /* Two packages of one catalog would take turns at replacing each other, and only the last would be there. */
    for (size_t i = 0; i < session->checked_models.count; i++)
        if (mp_text_equal(session->checked_models.items[i].id, snapshot->model->id))
            snapshot->facts.already_imported = true;
    /* Only a DELETE request can tell, and a dry run sends nothing but reads. */
    bool can_delete = !mp_client_is_old(session->client);
    if (out->action == MP_IMPORT_REPLACE && !options->dry_run &&
        mp_client_can_delete(&can_delete, session->client, err) < 0)
        return -1;
    snapshot->facts.no_delete_route = !can_delete;
    *out = mp_import_plan(snapshot, options->policy);
    return 0;
}

/* Takes the snapshot, learns the facts that the plan depends on, and makes the plan. It changes no registry. */
static int prepare(struct mp_import_plan *out, struct mp_import_session *session, struct mp_snapshot *snapshot,
                   const struct mp_import_options *options, struct mp_error *err) {
    if (!mp_definition_is_ignored(snapshot->package->model) && mp_snapshot_take(snapshot, session, err) < 0)
        return -1;
    snapshot->facts.hides_models = mp_client_is_old(session->client);
    snapshot->facts.old_schemas =
        mp_client_is_old(session->client) && !mp_text_starts_with(mp_client_release(session->client), "v1.");
    *out = mp_import_plan(snapshot, options->policy);

    /* An import that was killed may have left the server inserting. What it has not reached yet is not missing. */
    bool writes = out->action == MP_IMPORT_ADD || out->action == MP_IMPORT_REPLACE;
    bool only_plans = options->dry_run || (session->options.exact && options->defer);
    if (!only_plans && (writes || out->refusal == MP_REFUSAL_LOSES_EXTRAS)) {
        long settle_ms = options->apply.settle_ms;
        bool moved;
        if (mp_upload_settle(&moved, session, snapshot, settle_ms / SHORT_WAITS_PER_SETTLE, settle_ms, err) < 0)
            return -1;
        if (moved && mp_snapshot_take(snapshot, session, err) < 0)
            return -1;
    }

    for (size_t i = 0; snapshot->model && i < snapshot->candidates.count; i++) {
        const struct mp_registered_model *other = &snapshot->candidates.items[i];
        if (other != snapshot->model)
            MP_PUSH(&session->arena, &snapshot->others, mp_arena_strdup(&session->arena, other->id));
    }
    if (session->options.exact) {
        snapshot->facts.stale_icons = options->stale_icons;
    } else if (options->policy.replace && snapshot->model && !mp_snapshot_conflicts(snapshot) &&
               mp_snapshot_extras(snapshot) == 0) {
        struct mp_stale_icons stale;
        bool shared;
        if (find_stale_icons(&stale, &shared, session, snapshot, options->in_catalog, err) < 0)
            return -1;
        snapshot->facts.stale_icons = stale.count > 0;
    }
    return make_plan(out, session, snapshot, options, err);
}

static int run(struct mp_import_outcome *out, struct mp_import_session *session, struct mp_snapshot *snapshot,
               const struct mp_import_options *options, struct mp_error *err) {
    struct mp_import_plan plan;
    if (prepare(&plan, session, snapshot, options, err) < 0)
        return -1;
    if (options->defer && !options->dry_run && plan.action != MP_IMPORT_REFUSE && plan.action != MP_IMPORT_NONE) {
        *out = (struct mp_import_outcome){.plan = plan, .pending = true};
        return 0;
    }
    /* This ends: a plan is outdated by a new fact, and the next plan avoids the step that found it. */
    while (plan.action != MP_IMPORT_REFUSE && !options->dry_run) {
        if (mp_import_apply(out, session, snapshot, plan, &options->apply, err) < 0)
            return -1;
        if (!out->outdated)
            break;
        if (make_plan(&plan, session, snapshot, options, err) < 0)
            return -1;
    }
    out->plan = plan;
    if (plan.action == MP_IMPORT_REFUSE) {
        mp_import_findings_add_refusal(session, snapshot, plan.refusal, options->dry_run);
    } else if (options->dry_run) {
        struct mp_import_findings_options planned = {.planned = true, .pruning = plan.action == MP_IMPORT_REPLACE};
        mp_import_findings_add(session, snapshot, planned);
        out->done = !snapshot->comparison.lossy && !snapshot->facts.no_connection_routes;
        if (plan.action == MP_IMPORT_REPLACE && mp_backup_rehearse(session, snapshot, err) < 0)
            return -1;
    }

    bool advises_on_icons = out->done && snapshot->model && !session->options.exact;
    if (advises_on_icons && (plan.action == MP_IMPORT_NONE || plan.action == MP_IMPORT_ADD)) {
        struct mp_stale_icons stale;
        bool shared;
        if (find_stale_icons(&stale, &shared, session, snapshot, options->in_catalog, err) < 0)
            return mp_error_wrap(err, "comparing icons");
        mp_import_findings_add_icons(session, stale, shared);
    }
    return 0;
}

static int find_drift(struct mp_import_outcome *out, struct mp_import_session *session, struct mp_snapshot *snapshot,
                      const struct mp_import_options *options, struct mp_error *err) {
    out->drift = mp_drift_describe(session, snapshot);
    if (out->pending)
        mp_import_session_count(session, &snapshot->comparison);
    bool keeps_icons = out->plan.action != MP_IMPORT_REPLACE || out->plan.keeps_model;
    if (!snapshot->model || !keeps_icons || options->ignores_icons)
        return 0;
    return mp_drift_find_icons(&out->drift, session, snapshot, err);
}

int mp_import(struct mp_import_outcome *out, struct mp_import_session *session, const struct mp_package *package,
              const struct mp_import_options *options, struct mp_error *err) {
    struct mp_snapshot snapshot = mp_snapshot_of(package, session->options.id);
    *out = (struct mp_import_outcome){0};
    int rc = run(out, session, &snapshot, options, err);
    if (rc == 0 && session->options.exact && options->defer && out->plan.action != MP_IMPORT_REFUSE)
        rc = find_drift(out, session, &snapshot, options, err);
    if (rc < 0 && err->kind == MP_ERR_INVALID) { /* it concerns this model alone, so a catalog goes on */
        mp_findings_add(session->findings, &mp_rule_refused, mp_at_value(package->model, NULL), "%s", err->message);
        mp_findings_help(session->findings, "%s", err->help);
        out->done = false;
        rc = 0;
    }
    if (rc == 0 && snapshot.model && !out->restored) {
        out->id = mp_arena_strdup(&session->arena, snapshot.model->id);
        if (!out->pending)
            mp_import_session_add_checked(session, package->name, package->version, snapshot.model, out->orphans);
    }
    mp_snapshot_clear(&snapshot);
    return rc;
}
