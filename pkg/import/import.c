// SPDX-License-Identifier: Apache-2.0
#include "import/import.h"

#include "base/text.h"
#include "import/backup.h"
#include "import/findings.h"
#include "import/rules.h"
#include "import/upload.h"
#include "meshery/icons.h"
#include "model/views.h"

/* Before a write, a short look is enough to notice an upload in progress: a server inserts many rows a second. */
enum { GLANCES_PER_SETTLE = 10 };

struct job {
    struct mp_import_session *session;
    const struct mp_import_options *options;
    struct mp_import_outcome *outcome;
    struct mp_snapshot snapshot;
    size_t orphans;
};

const char *mp_import_action_name(enum mp_import_action action) {
    static const char *const names[] = {"refuse", "none", "upload", "add", "replace"};
    return names[action];
}

static struct mp_location at_model(const struct job *job, const char *key) {
    const struct mp_definition *model = job->snapshot.package->model;
    return mp_at_value(model, key ? mp_node_get(model->packed, key) : NULL);
}

static struct mp_upload new_delivery(const struct job *job, struct mp_snapshot *snapshot) {
    return (struct mp_upload){.session = job->session,
                              .snapshot = snapshot,
                              .image = &job->options->image,
                              .settle_ms = job->options->settle_ms};
}

static int refuse(struct job *job) {
    job->outcome->action = MP_IMPORT_REFUSE;
    job->outcome->components = job->outcome->relationships = 0;
    mp_import_findings_add(job->session, &job->snapshot, (struct mp_import_findings_options){.refused = true});
    return 0;
}

/* Records an upload's outcome, and reports the registry as it is now. */
static void conclude(struct job *job, const struct mp_upload *upload) {
    job->outcome->done = mp_snapshot_matches(&job->snapshot) && !upload->rejected && !upload->concurrent;
    job->orphans += upload->orphans;
    mp_import_findings_add(job->session, &job->snapshot,
                           (struct mp_import_findings_options){.near_orphans = upload->orphans > 0});
}

static void plan(struct job *job, enum mp_import_action action) {
    struct mp_payload payload = mp_payload_planned(&job->snapshot, action != MP_IMPORT_ADD);
    job->outcome->action = action;
    job->outcome->components = payload.components;
    job->outcome->relationships = payload.relationships;
}

static int show_plan(struct job *job) {
    job->outcome->done = true;
    mp_import_findings_add(
        job->session, &job->snapshot,
        (struct mp_import_findings_options){.planned = true, .pruning = job->outcome->action == MP_IMPORT_REPLACE});
    return 0;
}

/* 1 if the upload would land in a model other than the one that --id picked. */
static int check_landing(struct job *job, struct mp_error *err) {
    struct mp_upload upload = new_delivery(job, &job->snapshot);
    const char *other = NULL;
    if (job->snapshot.others.count > 0 && mp_upload_probe(&other, &upload, err) < 0)
        return -1;
    if (!job->snapshot.model)
        return mp_error_set(err, MP_ERR_SYSTEM, "the model %s was deleted during this import", job->snapshot.id);
    if (!other)
        return 0;
    mp_findings_add(job->session->findings, &mp_rule_refused, at_model(job, NULL),
                    "the server files this package under the model %s, not under %s", other, job->snapshot.id);
    mp_findings_help(job->session->findings, "give `--id %s`, or first run `meshpack delete %s`", other, other);
    return 1;
}

static int delete_candidates(struct job *job, struct mp_snapshot *snapshot, struct mp_error *err) {
    for (size_t i = 0; i < snapshot->candidates.count; i++)
        if (mp_upload_delete(job->session, snapshot->candidates.items[i].id, job->options->settle_ms, err) < 0)
            return -1;
    snapshot->id = NULL;
    return mp_snapshot_take(snapshot, job->session, err);
}

static int put_back(struct job *job, struct mp_snapshot *snapshot, struct mp_error *err) {
    struct mp_upload upload = new_delivery(job, snapshot);
    upload.former_id = job->outcome->id;
    if (mp_snapshot_take(snapshot, job->session, err) < 0)
        return -1;
    if (mp_snapshot_matches(snapshot) && snapshot->comparison.extra + snapshot->comparison.set_aside == 0)
        return 0;
    if (delete_candidates(job, snapshot, err) < 0 || mp_upload_run(&upload, err) < 0)
        return -1;
    if (!mp_snapshot_matches(snapshot))
        return mp_error_set(err, MP_ERR_SYSTEM, "the server did not store all of it");
    return 0;
}

static int restore(struct job *job, const struct mp_backup *backup, struct mp_error *err) {
    struct mp_snapshot snapshot = {.package = backup->package, .others = job->snapshot.others};
    struct mp_arena *arena = &job->session->arena;
    mp_progress_say(job->session->progress, "The replacement failed; restoring the backup");
    int rc = put_back(job, &snapshot, err);
    job->outcome->restored = rc == 0;
    job->outcome->id = rc == 0 ? mp_arena_strdup(arena, snapshot.model->id) : NULL;
    mp_snapshot_clear(&snapshot);
    if (rc == 0) {
        mp_progress_say(job->session->progress,
                        mp_arena_printf(arena, "Restored %s %s as it was%s", backup->package->name,
                                        backup->package->version,
                                        backup->enabled ? ", but enabled instead of ignored" : ""));
        return 0;
    }
    mp_error_format_context(err, "the replacement of %s failed, and so did restoring it", backup->package->name);
    return mp_error_help(err, "the old model is safe in its backup: run `meshpack import --replace --prune %s`",
                         backup->path);
}

static int swap(struct job *job, const struct mp_backup *backup, struct mp_error *err) {
    struct mp_snapshot *snapshot = &job->snapshot;
    struct mp_upload upload = new_delivery(job, snapshot);
    struct mp_error failure;
    upload.former_id = job->outcome->id;
    snapshot->id = NULL;
    if (mp_upload_delete(job->session, upload.former_id, job->options->settle_ms, err) < 0) {
        mp_error_format_context(err, "cannot delete %s", snapshot->package->name);
        return mp_error_help(err, "run the command again; if the model is gone after all, its backup is %s",
                             backup->path);
    }
    int rc = mp_snapshot_take(snapshot, job->session, &failure);
    if (rc == 0 && !mp_snapshot_conflicts(snapshot) && !mp_snapshot_matches(snapshot))
        rc = mp_upload_run(&upload, &failure);
    if (rc == 0)
        conclude(job, &upload);
    /* Restoring would delete the work of whoever else is importing. */
    if (job->outcome->done || upload.concurrent)
        return 0;
    if (restore(job, backup, err) < 0)
        return -1;
    if (rc == 0)
        return 0;
    *err = failure;
    return mp_error_wrap(err, "the backup was restored");
}

/* Two packages of one catalog would take turns at replacing each other, and only the last would be there. */
static bool repeats_earlier_package(const struct job *job) {
    const struct mp_import_session *session = job->session;
    for (size_t i = 0; i < session->checked_models.count; i++) {
        if (!mp_text_equal(session->checked_models.items[i].id, job->snapshot.model->id))
            continue;
        mp_findings_add(session->findings, &mp_rule_refused, at_model(job, NULL),
                        "--replace would undo an earlier package of this source, which is also %s %s",
                        job->snapshot.package->name, job->snapshot.package->version);
        mp_findings_help(session->findings, "keep one of the two, or give each its own model.version");
        return true;
    }
    return false;
}

static bool would_lose_definitions(const struct job *job) {
    struct mp_findings *findings = job->session->findings;
    size_t lost = job->snapshot.comparison.extra + job->snapshot.comparison.set_aside;
    if (lost == 0 || job->options->prune)
        return false;
    mp_findings_add(findings, &mp_rule_refused, at_model(job, NULL),
                    "--replace would lose %zu registered definition%s that the package lacks", lost, mp_plural(lost));
    mp_findings_help(findings, "import the whole model, or give --prune (without --partial) to remove what it lacks");
    return true;
}

/* A dry run only reads, so it judges by the server's age. */
static int find_delete_route(bool *out, const struct job *job, struct mp_error *err) {
    *out = !mp_client_is_old(job->session->client);
    return job->options->dry_run ? 0 : mp_client_can_delete(out, job->session->client, err);
}

/* 1 if the model may not be replaced. */
static int check_replacement(struct job *job, struct mp_error *err) {
    struct mp_import_session *session = job->session;
    bool dry_run = job->options->dry_run, can_delete;
    if (repeats_earlier_package(job) || would_lose_definitions(job))
        return 1;
    if (find_delete_route(&can_delete, job, err) < 0)
        return -1;
    if (can_delete)
        return dry_run ? 0 : check_landing(job, err);
    mp_findings_add(session->findings, &mp_rule_refused, at_model(job, NULL),
                    "--replace needs to delete the model, and %s %s no delete route", mp_import_session_origin(session),
                    dry_run ? "answers as the v0.8 line does, so it probably has" : "has");
    mp_findings_help(session->findings, "give the model a new version, or upgrade the server");
    return 1;
}

static int replace(struct job *job, struct mp_error *err) {
    struct mp_import_session *session = job->session;
    int objection = check_replacement(job, err);
    if (objection != 0)
        return objection < 0 ? -1 : refuse(job);
    plan(job, MP_IMPORT_REPLACE);
    if (job->options->dry_run)
        return show_plan(job);
    struct mp_backup backup;
    if (mp_backup_make(&backup, session, &job->snapshot, job->options->backup_folder, &job->options->image, err) < 0)
        return -1;
    job->outcome->backup = backup.path;
    mp_progress_say(session->progress, mp_arena_printf(&session->arena, "Backed up %s %s to %s", backup.package->name,
                                                       backup.package->version, backup.path));
    int rc = swap(job, &backup, err);
    mp_package_free(backup.package);
    return rc;
}

static int refuse_second_model(struct job *job) {
    mp_findings_add(job->session->findings, &mp_rule_changed, at_model(job, "registrant"),
                    "the server took this model file for a second model, which was deleted again: its registrant "
                    "block is not the one that %s %s was registered with",
                    job->snapshot.package->name, job->snapshot.package->version);
    mp_findings_help(job->session->findings, "use the model file that was first imported (an export's often differs), "
                                             "or run `meshpack import --replace` with the whole model");
    job->session->counts.changed++;
    return refuse(job);
}

static int upload(struct job *job, struct mp_error *err) {
    plan(job, job->snapshot.model ? MP_IMPORT_ADD : MP_IMPORT_UPLOAD);
    if (job->options->dry_run)
        return show_plan(job);
    int objection = job->snapshot.model ? check_landing(job, err) : 0;
    if (objection != 0)
        return objection < 0 ? -1 : refuse(job);
    struct mp_upload upload = new_delivery(job, &job->snapshot);
    if (mp_upload_run(&upload, err) < 0)
        return -1;
    if (upload.second_model)
        return job->options->replace && job->snapshot.model ? replace(job, err) : refuse_second_model(job);
    conclude(job, &upload);
    return 0;
}

static bool needs_replacing(const struct job *job) {
    return mp_snapshot_conflicts(&job->snapshot) || (job->options->prune && job->snapshot.comparison.extra > 0);
}

/* An import that was killed may have left the server inserting. What it has not reached yet is not missing. */
static int look(struct job *job, struct mp_error *err) {
    struct mp_snapshot *snapshot = &job->snapshot;
    long settle_ms = job->options->settle_ms;
    bool moved = false;
    if (mp_snapshot_take(snapshot, job->session, err) < 0)
        return -1;
    bool will_write = needs_replacing(job) ? job->options->replace : snapshot->comparison.missing > 0;
    if (snapshot->model && will_write && !job->options->dry_run &&
        mp_upload_settle(&moved, job->session, snapshot, settle_ms / GLANCES_PER_SETTLE, settle_ms, err) < 0)
        return -1;
    return moved ? mp_snapshot_take(snapshot, job->session, err) : 0;
}

static void set_others_aside(struct job *job) {
    struct mp_snapshot *snapshot = &job->snapshot;
    struct mp_arena *arena = &job->session->arena;
    for (size_t i = 0; i < snapshot->candidates.count; i++)
        if (&snapshot->candidates.items[i] != snapshot->model)
            MP_PUSH(arena, &snapshot->others, mp_arena_strdup(arena, snapshot->candidates.items[i].id));
    job->outcome->id = mp_arena_strdup(arena, snapshot->model->id);
}

/* Versions of a model share their icon files, so in a catalog they would take turns at replacing each other. */
static int find_stale_icons(struct mp_stale_icons *out, struct job *job, bool *shared, struct mp_error *err) {
    struct mp_snapshot *snapshot = &job->snapshot;
    struct mp_model_filter namesake = {.name = snapshot->package->name};
    struct mp_registered_models namesakes = {0};
    if (mp_icons_find_stale(out, &snapshot->arena, job->session->client, snapshot->model->id, &snapshot->comparison,
                            err) < 0 ||
        (out->count > 0 && mp_import_session_find(&namesakes, &snapshot->arena, job->session, namesake, err) < 0))
        return -1;
    *shared = namesakes.count > 1;
    if (*shared && job->options->in_catalog)
        out->count = 0;
    return 0;
}

/* 1 if --replace is to renew the icons. They are not worth a refusal: where it would come to one, they are reported. */
static int icons_need_replacing(struct job *job, struct mp_error *err) {
    const struct mp_comparison *comparison = &job->snapshot.comparison;
    struct mp_stale_icons stale;
    bool shared, can_delete = false;
    if (!job->options->replace || comparison->extra + comparison->set_aside > 0)
        return 0;
    if (find_stale_icons(&stale, job, &shared, err) < 0 ||
        (stale.count > 0 && find_delete_route(&can_delete, job, err) < 0))
        return -1;
    return can_delete;
}

static int report_icons(struct job *job, struct mp_error *err) {
    struct mp_findings *findings = job->session->findings;
    struct mp_stale_icons stale;
    bool shared;
    if (find_stale_icons(&stale, job, &shared, err) < 0)
        return mp_error_wrap(err, "comparing icons");
    if (stale.count == 0)
        return 0;
    const struct mp_stale_icon *first = &stale.items[0];
    size_t more = stale.count - 1;
    struct mp_finding *finding = mp_findings_add(
        findings, &mp_rule_stale_icon, mp_at_value(first->pair->expected, first->value),
        "the server's %s of %s is not the package's%s%s", first->key, first->pair->label,
        more ? mp_arena_printf(&job->snapshot.arena, ", and %zu more differ%s", more, more == 1 ? "s" : "") : "",
        shared ? " (all versions of a model share the icons that were uploaded last)" : "");
    if (shared)
        finding->severity = MP_SEVERITY_NOTE;
    mp_findings_help(findings, "`meshpack import --replace` with the whole model uploads the icons anew");
    return 0;
}

/* For a registered model that nothing conflicts with. */
static int complete(struct job *job, struct mp_error *err) {
    int renew = icons_need_replacing(job, err);
    if (renew != 0)
        return renew < 0 ? -1 : replace(job, err);
    if (job->snapshot.comparison.missing == 0) {
        job->outcome->action = MP_IMPORT_NONE;
        conclude(job, &(struct mp_upload){0});
    } else if (upload(job, err) < 0) {
        return -1;
    }
    return job->outcome->done && job->outcome->action != MP_IMPORT_REPLACE ? report_icons(job, err) : 0;
}

static int carry_out(struct job *job, struct mp_error *err) {
    struct mp_snapshot *snapshot = &job->snapshot;
    if (look(job, err) < 0)
        return -1;
    if (snapshot->id && !snapshot->model) {
        mp_findings_add(job->session->findings, &mp_rule_refused, at_model(job, NULL),
                        "no registered model %s %s has the id %s", snapshot->package->name, snapshot->package->version,
                        snapshot->id);
        mp_findings_help(job->session->findings, "leave out --id: it only picks among models that are registered");
        return 0;
    }
    if (snapshot->model)
        set_others_aside(job);
    if (needs_replacing(job))
        return job->options->replace && snapshot->model ? replace(job, err) : refuse(job);
    return snapshot->model ? complete(job, err) : upload(job, err);
}

int mp_import(struct mp_import_outcome *out, struct mp_import_session *session, const struct mp_package *package,
              const struct mp_import_options *options, struct mp_error *err) {
    struct job job = {session, options, out, .snapshot = {.package = package, .id = session->id}};
    *out = (struct mp_import_outcome){0};
    if (mp_definition_is_ignored(package->model)) {
        mp_findings_add(session->findings, &mp_rule_refused, at_model(&job, "status"),
                        "%s has the status \"ignored\", so a server would store nothing of it", package->name);
        mp_findings_help(session->findings, "set the status to \"enabled\"");
        return 0;
    }
    int rc = carry_out(&job, err);
    if (rc < 0 && err->kind == MP_ERR_INVALID) { /* it concerns this model alone, so a catalog goes on */
        mp_findings_add(session->findings, &mp_rule_refused, at_model(&job, NULL), "%s", err->message);
        mp_findings_help(session->findings, "%s", err->help);
        rc = 0;
    }
    const struct mp_registered_model *model = job.snapshot.model;
    if (rc == 0 && model && !out->restored) {
        out->id = mp_arena_strdup(&session->arena, model->id);
        mp_import_session_add_checked(session, package->name, package->version, model, job.orphans);
    }
    mp_snapshot_clear(&job.snapshot);
    return rc;
}
