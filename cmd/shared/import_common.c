// SPDX-License-Identifier: Apache-2.0
/* Opens and closes the session that import, sync and verify share, with its flags and its part of the report. */
#include "shared/import_common.h"

#include "base/clock.h"
#include "base/fs.h"
#include "base/text.h"
#include "base/uuid.h"
#include "import/read_ahead.h"
#include "meshery/wait.h"
#include "shared/checks.h"
#include "shared/connect.h"

#include <stdlib.h>

const struct mp_option mp_session_options[] = {
    {.name = "partial",
     .help = "The package is only a part of the model: extras are fine, and an unequal relationship is new"},
    {.name = "id", .value = "ID", .help = "The registered model, when several share the name and version"},
    MP_WAIT_OPTION,
    MP_SETTLE_OPTION,
    {NULL},
};

static const char *backup_folder(struct mp_cli *cli) {
    const char *state = getenv("XDG_STATE_HOME"), *home = getenv("HOME");
    if (mp_cli_given(cli, "backup-dir"))
        return mp_cli_value(cli, "backup-dir");
    if (state && *state == '/')
        return mp_path_join(&cli->arena, state, "meshpack/backups");
    return home && *home ? mp_path_join(&cli->arena, home, ".local/state/meshpack/backups") : ".";
}

int mp_cli_apply_options(struct mp_apply_options *out, struct mp_cli *cli, struct mp_error *err) {
    *out = (struct mp_apply_options){.backup_folder = backup_folder(cli)};
    if (!*out->backup_folder)
        return mp_error_set(err, MP_ERR_USAGE, "--backup-dir is empty");
    if (mp_cli_duration(&out->settle_ms, cli, "settle", err) < 0)
        return -1;
    return mp_cli_image_options(&out->image, cli, err);
}

int mp_cli_scope(struct mp_scope *out, struct mp_cli *cli, struct mp_error *err) {
    *out = (struct mp_scope){.globs = mp_cli_values(cli, "scope")};
    if (!mp_strings_contain(&out->globs, ""))
        return 0;
    mp_error_format(err, MP_ERR_USAGE, "--scope is empty");
    return mp_error_help(err, "give a model's name, or a pattern such as 'acme-*'");
}

void mp_cli_warn_of_unmatched_scope(struct mp_cli *cli, const struct mp_scope *scope, struct mp_strings names) {
    struct mp_strings globs = mp_scope_unmatched(&cli->arena, scope, names);
    for (size_t i = 0; i < globs.count; i++)
        mp_cli_say(
            cli, "warning: the scope `%s` matches no model; letter case counts, and each pattern needs its own --scope",
            globs.items[i]);
}

int mp_cli_open_session(struct mp_import_session *out, long long *deadline, struct mp_cli *cli, struct mp_error *err) {
    struct mp_import_session_options options = {.id = mp_cli_declares(cli, "id") ? mp_cli_value(cli, "id") : NULL,
                                                .partial = mp_cli_has(cli, "partial"),
                                                .list_all = cli->verbose || !mp_cli_for_people(cli)};
    struct mp_client *client = NULL;
    struct mp_database *database = NULL;
    long wait_ms = 0, settle_ms = 0;
    if (mp_cli_duration(&wait_ms, cli, "wait", err) < 0 || mp_cli_duration(&settle_ms, cli, "settle", err) < 0)
        return -1;
    if (options.id && !mp_uuid_is_valid(options.id)) {
        mp_error_format(err, MP_ERR_USAGE, "--id takes a model's UUID, not \"%s\"", options.id);
        return mp_error_help(err, "`meshpack list` shows the ids");
    }
    *deadline = mp_clock_now() + wait_ms;
    mp_node_ensure(&cli->arena, cli->result, "models", MP_ARRAY);
    if (mp_cli_has(cli, "db")) {
        mp_node_set_string(&cli->arena, cli->result, "database", mp_cli_value(cli, "db"));
        if (mp_database_read(&database, mp_cli_value(cli, "db"), err) < 0)
            return -1;
    } else {
        if (mp_cli_connect(&client, cli, err) < 0)
            return -1;
        mp_node_set_string(&cli->arena, cli->result, "server", mp_client_url(client));
    }
    *out = mp_import_session_start(client, database, &cli->progress, &cli->findings, options);
    return client && wait_ms > 0 ? mp_client_wait(client, *deadline, settle_ms, err) : 0;
}

void mp_cli_close_session(struct mp_import_session *session, struct mp_cli *cli) {
    mp_cli_count(cli, "models", 0);
    mp_cli_count(cli, "components", 0);
    mp_cli_count(cli, "relationships", 0);
    mp_cli_count(cli, "missing", session->counts.missing);
    mp_cli_count(cli, "changed", session->counts.changed);
    mp_cli_count(cli, "duplicated", session->counts.duplicated);
    mp_cli_count(cli, "extra", session->counts.extra);
    mp_cli_count(cli, "orphaned", session->counts.orphaned);
    mp_cli_count(cli, "unattributed", session->counts.unattributed);
    mp_client_free(session->client);
    mp_database_free(session->database);
    mp_import_session_free(session);
}

struct comparing {
    struct mp_import_session *session;
    bool with_icons;
    struct mp_read_ahead *ahead; /* one for each model of the catalog */
    mp_model_visitor *visit;
    void *context;
    const struct mp_map *listed;
};

static void read_model(void *context, const struct mp_package *package, bool has_errors) {
    const struct comparing *comparing = context;
    if (!has_errors)
        mp_read_ahead(&comparing->ahead[package->catalog_index], comparing->session, package, comparing->listed,
                      comparing->with_icons);
}

static int compare_model(struct mp_cli *cli, struct mp_package *package, bool passed, void *context,
                         struct mp_error *err) {
    const struct comparing *comparing = context;
    mp_read_ahead_offer(comparing->session, &comparing->ahead[package->catalog_index]);
    int rc = comparing->visit(cli, package, passed, comparing->context, err);
    mp_read_ahead_offer(comparing->session, NULL);
    return rc;
}

int mp_cli_compare_each(struct mp_cli *cli, struct mp_import_session *session, const struct mp_catalog *catalog,
                        bool with_icons, mp_model_visitor *visit, void *context, struct mp_error *err) {
    size_t count = mp_catalog_count(catalog);
    if (count == 1)
        return mp_cli_check_each(cli, catalog, visit, context, err);
    struct comparing comparing = {session, with_icons, mp_alloc(count, sizeof *comparing.ahead), visit, context};
    comparing.listed = mp_read_ahead_list(&session->arena, session, count);
    int rc = mp_cli_prepare_each(cli, catalog, read_model, compare_model, &comparing, err);
    for (size_t i = 0; i < count; i++)
        mp_snapshot_clear(&comparing.ahead[i].snapshot);
    free(comparing.ahead);
    return rc;
}

struct mp_node *mp_cli_add_model(struct mp_cli *cli, const char *name, const char *version, const char *id) {
    struct mp_arena *arena = &cli->arena;
    struct mp_node *model =
        mp_node_append(mp_node_ensure(arena, cli->result, "models", MP_ARRAY), mp_node_new(arena, MP_OBJECT));
    mp_node_set_string(arena, model, "name", name);
    mp_node_set_string(arena, model, "version", version);
    mp_node_set(arena, model, "id", mp_node_new_string(arena, id));
    return model;
}

int mp_cli_require_model(const struct mp_package *package, struct mp_error *err) {
    if (package->model && !package->lone_file)
        return 0;
    mp_error_format(err, MP_ERR_INVALID, "%s is one file, not a model", package->display);
    return mp_error_help(err, "give a folder or archive with the model file and its components or relationships");
}
