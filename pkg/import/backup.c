// SPDX-License-Identifier: Apache-2.0
/* Saves a registered model before it is replaced, and checks the saved file. */
#include "import/backup.h"

#include "base/clock.h"
#include "base/fs.h"
#include "base/outfile.h"
#include "base/text.h"
#include "base/uuid.h"
#include "import/rules.h"
#include "meshery/export.h"
#include "model/registrant.h"
#include "model/views.h"
#include "oci/archive.h"
#include "source/source.h"

#include <ctype.h>

enum { LONGEST_NAME = 80 }; /* of the name or version within a file name */

/* The random end keeps two backups of one second apart. */
static const char *new_path(struct mp_arena *arena, const char *folder, const struct mp_package *package) {
    const char *stamp = mp_clock_stamp(arena);
    struct mp_uuid salt = mp_uuid_random();
    char *name = mp_arena_printf(arena, "%.*s-%.*s-%s-%.8s", LONGEST_NAME, package->name, LONGEST_NAME,
                                 package->version, stamp, salt.text);
    for (char *letter = name; *letter; letter++)
        if (!isalnum((unsigned char)*letter))
            *letter = '-';
    return mp_path_join(arena, folder, mp_arena_printf(arena, "%s.tar", name));
}

static int load(struct mp_package **out, struct mp_import_session *session, const struct mp_snapshot *snapshot,
                bool planned, struct mp_error *err) {
    size_t lost;
    if (mp_export_load(out, &lost, session->client, snapshot->model->id, err) < 0)
        return -1;
    if (lost == 0)
        return 0;
    if (!planned) /* findings are shown only after the model has been deleted */
        mp_progress_say(session->progress, mp_arena_printf(&session->arena, "Left out %zu icon%s of %s from its backup",
                                                           lost, mp_plural(lost), (*out)->name));
    mp_findings_add(session->findings, &mp_rule_incomplete_backup, mp_at_name(snapshot->package->display),
                    "the backup of %s %s %s %zu icon%s that the server would not give", (*out)->name, (*out)->version,
                    planned ? "would leave out" : "leaves out", lost, mp_plural(lost));
    mp_findings_help(session->findings, "keep the package that the model was imported from, to restore the icons too");
    return 0;
}

int mp_backup_rehearse(struct mp_import_session *session, const struct mp_snapshot *snapshot, struct mp_error *err) {
    struct mp_package *package = NULL;
    int rc = load(&package, session, snapshot, true, err);
    mp_package_free(package);
    return rc;
}

/* The server no longer has the block that the model's id was made from. The package's is the likeliest to be it. */
static void take_registrant(struct mp_package *backup, const struct mp_snapshot *snapshot) {
    const struct mp_node *own = mp_node_get(snapshot->package->model->packed, "registrant");
    if (mp_registrant_is_rewritten(snapshot->actual->model->packed) && !snapshot->facts.makes_second_model &&
        !mp_registrant_is_rewritten(snapshot->package->model->packed) &&
        mp_text_equal(mp_node_string(own, "kind"), snapshot->model->registrant_kind))
        mp_node_set(&backup->arena, backup->model->root, "registrant", mp_node_copy(&backup->arena, own));
}

bool mp_backup_enable(struct mp_package *package) {
    bool is_ignored = mp_definition_is_ignored(package->model);
    if (is_ignored)
        mp_node_set_string(&package->arena, package->model->root, "status", "enabled");
    return is_ignored;
}

static int save(const char *path, struct mp_import_session *session, const struct mp_snapshot *snapshot,
                const struct mp_image_options *options, struct mp_error *err) {
    struct mp_package *package;
    if (load(&package, session, snapshot, false, err) < 0)
        return -1;
    take_registrant(package, snapshot);
    mp_backup_enable(package);
    struct mp_buffer archive = {0};
    struct mp_digest digest;
    mp_image_pack(&archive, &digest, package, options);
    int rc = mp_outfile_write(path, archive.data, archive.len, err);
    mp_buffer_free(&archive);
    mp_package_free(package);
    return rc;
}

static int compare(const struct mp_package *copy, const char *path, const struct mp_package *actual,
                   struct mp_error *err) {
    struct mp_arena arena = {0};
    struct mp_comparison comparison = mp_compare(&arena, copy, actual, (struct mp_compare_options){0});
    int rc = 0;
    for (size_t i = 0; i < comparison.pairs.count && rc == 0; i++) {
        const struct mp_pair *pair = &comparison.pairs.items[i];
        bool only_enabled = mp_definition_is_ignored(actual->model) && pair->kind == MP_KIND_MODEL &&
                            pair->differences.count == 1 &&
                            mp_text_equal(pair->differences.items[0].pointer, "/status");
        if (pair->state != MP_PAIR_EQUAL && !only_enabled)
            rc = mp_error_set(err, MP_ERR_INVALID, "the backup %s and the registry disagree about %s", path,
                              pair->label);
    }
    mp_arena_free(&arena);
    return rc < 0 ? mp_error_help(err, "someone may be changing the model; run the command again") : 0;
}

int mp_backup_check_archive(struct mp_package **copy, const struct mp_buffer *bytes, const char *path,
                            struct mp_client *client, const char *id, struct mp_error *err) {
    struct mp_arena arena = {0};
    struct mp_archive archive;
    struct mp_package *actual = NULL;
    *copy = NULL;
    int rc = mp_archive_read(&archive, &arena, bytes->data, bytes->len, err);
    if (rc == 0) {
        struct mp_catalog *catalog = mp_catalog_from_entries(path, archive.entries, &arena, true);
        rc = mp_catalog_load_only(copy, catalog, err);
        mp_catalog_free(catalog);
    }
    if (rc == 0)
        rc = mp_registered_load(&actual, client, id, err);
    if (rc == 0)
        rc = compare(*copy, path, actual, err);
    mp_package_free(actual);
    mp_arena_free(&arena);
    return rc;
}

/* Reads the file back, and compares it with what the registry holds. */
static int check(struct mp_backup *backup, const struct mp_package *actual, struct mp_error *err) {
    struct mp_catalog *catalog;
    if (mp_source_open(&catalog, backup->path, &(struct mp_source_options){0}, err) < 0)
        return -1;
    int rc = mp_catalog_load_only(&backup->package, catalog, err);
    mp_catalog_free(catalog);
    return rc < 0 ? -1 : compare(backup->package, backup->path, actual, err);
}

int mp_backup_make(struct mp_backup *out, struct mp_import_session *session, const struct mp_snapshot *snapshot,
                   const char *folder, const struct mp_image_options *options, struct mp_error *err) {
    *out = (struct mp_backup){.path = new_path(&session->arena, folder, snapshot->package),
                              .enabled = mp_definition_is_ignored(snapshot->actual->model)};
    if (save(out->path, session, snapshot, options, err) == 0 && check(out, snapshot->actual, err) == 0) {
        mp_progress_say(session->progress, mp_arena_printf(&session->arena, "Backed up %s %s to %s", out->package->name,
                                                           out->package->version, out->path));
        return 0;
    }
    mp_package_free(out->package);
    out->package = NULL;
    return mp_error_wrap(err, "nothing was deleted, since no backup could be made");
}
