// SPDX-License-Identifier: Apache-2.0
/* Carries out the plan of an import, through the states that apply.h lists. */
#include "import/apply.h"

#include "import/backup.h"
#include "import/findings.h"
#include "import/upload.h"

static void check(struct mp_import_outcome *out, struct mp_import_session *session, const struct mp_snapshot *snapshot,
                  const struct mp_upload_result *upload) {
    out->done = mp_snapshot_holds_package(snapshot) && !upload->rejected && !upload->concurrent;
    out->orphans = upload->orphans;
    struct mp_import_findings_options wording = {.near_orphans = upload->orphans > 0, .explained = upload->rejected};
    mp_import_findings_add(session, snapshot, wording);
}

/* Uploads what the model lacks, and then writes its connection definitions. */
static int write_missing(struct mp_upload_result *out, struct mp_import_session *session, struct mp_snapshot *snapshot,
                         struct mp_connection_changes changes, struct mp_upload_options options, struct mp_error *err) {
    *out = (struct mp_upload_result){0};
    if (!mp_snapshot_conflicts(snapshot) && !mp_snapshot_is_uploaded(snapshot) &&
        mp_upload(out, session, snapshot, options, err) < 0)
        return -1;
    /* Another import that is running would write them too. */
    if (out->second_model || out->concurrent)
        return 0;
    size_t before = session->findings->count;
    int rc = mp_import_connections_write(snapshot, session, changes, options.settle_ms, err);
    out->rejected |= session->findings->count > before;
    return rc;
}

/* Makes the registry match the snapshot's package exactly, whatever a failed replacement left. */
static int upload_backup(struct mp_import_session *session, struct mp_snapshot *snapshot,
                         struct mp_upload_options options, struct mp_error *err) {
    struct mp_upload_result upload;
    struct mp_connection_changes all = {.overwrite = true, .prune = true};
    if (mp_snapshot_take(snapshot, session, err) < 0)
        return -1;
    bool is_intact = mp_snapshot_is_uploaded(snapshot) && mp_snapshot_extras(snapshot) == 0;
    for (size_t i = 0; !is_intact && i < snapshot->candidates.count; i++)
        if (mp_upload_delete(session, snapshot->candidates.items[i].id, options.settle_ms, err) < 0)
            return -1;
    if (mp_snapshot_take(snapshot, session, err) < 0 ||
        write_missing(&upload, session, snapshot, all, options, err) < 0)
        return -1;
    if (!mp_snapshot_matches(snapshot) || upload.rejected)
        return mp_error_set(err, MP_ERR_SYSTEM, "the server did not store all of it");
    return 0;
}

static int restore(struct mp_import_outcome *out, struct mp_import_session *session, const struct mp_backup *backup,
                   struct mp_strings others, struct mp_upload_options options, struct mp_error *err) {
    const struct mp_package *package = backup->package;
    struct mp_snapshot snapshot = mp_snapshot_of(package, NULL);
    snapshot.others = others;
    mp_progress_say(session->progress, "The replacement failed; restoring the backup");
    /* A backup is the whole model, whatever the package was. */
    bool partial = session->options.partial;
    session->options.partial = false;
    out->restored = upload_backup(session, &snapshot, options, err) == 0;
    session->options.partial = partial;
    out->id = out->restored ? mp_arena_strdup(&session->arena, snapshot.model->id) : NULL;
    mp_snapshot_clear(&snapshot);
    if (!out->restored) {
        mp_error_format_context(err, "the replacement of %s failed, and so did restoring it", package->name);
        return mp_error_help(err, "the old model is safe in its backup: run `meshpack import --replace --prune %s`",
                             backup->path);
    }
    mp_progress_say(session->progress,
                    mp_arena_printf(&session->arena, "Restored %s %s as it was%s", package->name, package->version,
                                    backup->enabled ? ", but enabled instead of ignored" : ""));
    return 0;
}

static int replace(struct mp_import_outcome *out, struct mp_import_session *session, struct mp_snapshot *snapshot,
                   const struct mp_backup *backup, struct mp_upload_options options, struct mp_error *err) {
    options.former_id = out->id;
    if (!out->plan.keeps_model)
        snapshot->id = NULL;
    if (!out->plan.keeps_model && mp_upload_delete(session, options.former_id, options.settle_ms, err) < 0) {
        mp_error_format_context(err, "cannot delete %s", snapshot->package->name);
        return mp_error_help(err, "run the command again; if the model is gone after all, its backup is %s",
                             backup->path);
    }
    struct mp_upload_result upload = {0};
    struct mp_error failure;
    int rc = mp_snapshot_take(snapshot, session, &failure);
    if (rc == 0)
        rc = write_missing(&upload, session, snapshot, out->plan.connection_changes, options, &failure);
    if (rc == 0 && out->plan.keeps_model && upload.second_model) {
        snapshot->facts.makes_second_model = true;
        out->outdated = true;
        return 0;
    }
    if (rc == 0)
        check(out, session, snapshot, &upload);
    /* The old model had no connection definitions either, if the server has no place for them. */
    bool is_replaced =
        rc == 0 && snapshot->facts.no_connection_routes && mp_snapshot_is_uploaded(snapshot) && !upload.rejected;
    /* Restoring would delete the work of whoever else is importing. */
    if (out->done || is_replaced || upload.concurrent)
        return 0;
    if (restore(out, session, backup, snapshot->others, options, err) < 0)
        return -1;
    if (rc == 0)
        return 0;
    *err = failure;
    return mp_error_wrap(err, "the backup was restored");
}

int mp_import_apply(struct mp_import_outcome *out, struct mp_import_session *session, struct mp_snapshot *snapshot,
                    struct mp_import_plan plan, const struct mp_apply_options *options, struct mp_error *err) {
    struct mp_upload_options upload_options = {.image = &options->image, .settle_ms = options->settle_ms};
    *out = (struct mp_import_outcome){.plan = plan};
    if (snapshot->model)
        out->id = mp_arena_strdup(&session->arena, snapshot->model->id);

    bool uploads = !mp_snapshot_is_uploaded(snapshot) || (plan.action == MP_IMPORT_REPLACE && !plan.keeps_model);
    if (uploads && snapshot->others.count > 0) {
        if (mp_upload_probe(&snapshot->facts.other_model, session, snapshot, upload_options, err) < 0)
            return -1;
        if (!snapshot->model)
            return mp_error_set(err, MP_ERR_SYSTEM, "the model %s was deleted during this import", snapshot->id);
        out->outdated = snapshot->facts.other_model != NULL;
        if (out->outdated)
            return 0;
    }

    if (plan.action == MP_IMPORT_REPLACE) {
        struct mp_backup backup;
        if (mp_backup_make(&backup, session, snapshot, options->backup_folder, &options->image, err) < 0)
            return -1;
        out->backup = backup.path;
        int rc = replace(out, session, snapshot, &backup, upload_options, err);
        mp_package_free(backup.package);
        return rc;
    }

    struct mp_upload_result upload = {0};
    upload_options.packed = options->packed;
    if (plan.action != MP_IMPORT_NONE &&
        write_missing(&upload, session, snapshot, plan.connection_changes, upload_options, err) < 0)
        return -1;
    snapshot->facts.makes_second_model = upload.second_model;
    out->outdated = upload.second_model;
    if (!out->outdated)
        check(out, session, snapshot, &upload);
    return 0;
}
