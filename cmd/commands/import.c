// SPDX-License-Identifier: Apache-2.0
/* The import command: imports each model of a source, and says what became of it. */
#include "import/import.h"
#include "base/fs.h"
#include "checks.h"
#include "connect.h"
#include "import/orphans.h"
#include "import_common.h"

#include <stdlib.h>

static const struct mp_option options[] = {
    {.name = "file", .letter = 'f', .value = "SOURCE", .help = "The source, as mesheryctl takes it"},
    {.name = "dry-run", .help = "Print the plan, and send nothing that writes"},
    {.name = "replace", .help = "If the model has changed: back it up, delete it and import it anew"},
    {.name = "prune", .help = "With --replace, also remove the definitions that the package lacks"},
    {.name = "backup-dir", .value = "DIR", .help = "Where backups go (default: ~/.local/state/meshpack/backups)"},
    {.name = "settle",
     .value = "DURATION",
     .help = "After a cut-off upload, how long the server's counts must be still",
     .fallback = "2s"},
    {NULL},
};

struct import_run {
    struct mp_import_session session;
    struct mp_import_options options;
    size_t done, unchanged; /* models */
};

static const char *backup_folder(struct mp_cli *cli) {
    const char *state = getenv("XDG_STATE_HOME"), *home = getenv("HOME");
    if (mp_cli_given(cli, "backup-dir"))
        return mp_cli_value(cli, "backup-dir");
    if (state && *state == '/')
        return mp_path_join(&cli->arena, state, "meshpack/backups");
    return home && *home ? mp_path_join(&cli->arena, home, ".local/state/meshpack/backups") : ".";
}

static int read_options(struct mp_import_options *out, struct mp_cli *cli, struct mp_error *err) {
    *out = (struct mp_import_options){
        .policy = {.replace = mp_cli_given(cli, "replace"), .prune = mp_cli_given(cli, "prune")},
        .apply = {.backup_folder = backup_folder(cli)},
        .dry_run = mp_cli_given(cli, "dry-run")};
    if (!*out->apply.backup_folder)
        return mp_error_set(err, MP_ERR_USAGE, "--backup-dir is empty");
    if (out->policy.prune && !out->policy.replace)
        return mp_error_set(err, MP_ERR_USAGE, "--prune needs --replace");
    if (out->policy.prune && mp_cli_given(cli, "partial"))
        return mp_error_set(err, MP_ERR_USAGE, "--prune removes what --partial keeps; give only one of them");
    if (mp_cli_duration(&out->apply.settle_ms, cli, "settle", err) < 0)
        return -1;
    return mp_cli_image_options(&out->apply.image, cli, err);
}

static void record(struct mp_cli *cli, const struct mp_package *package, const struct mp_import_outcome *outcome) {
    struct mp_arena *arena = &cli->arena;
    struct mp_node *model = mp_cli_add_model(cli, package->name, package->version, outcome->id);
    mp_node_set_string(arena, model, "action", mp_import_action_name(outcome->plan.action));
    mp_node_set_bool(arena, model, "ok", outcome->done);
    struct mp_node *uploaded = mp_node_ensure(arena, model, "upload", MP_OBJECT);
    mp_node_set_integer(arena, uploaded, "components", (long long)outcome->plan.components);
    mp_node_set_integer(arena, uploaded, "relationships", (long long)outcome->plan.relationships);
    if (outcome->backup) {
        mp_node_set_string(arena, model, "backup", outcome->backup);
        mp_node_set_bool(arena, model, "restored", outcome->restored);
    }
}

static void announce(struct mp_cli *cli, const struct import_run *run, const struct mp_package *package,
                     const struct mp_import_outcome *outcome) {
    const char *model = mp_arena_printf(&cli->arena, "%s %s", package->name, package->version);
    const char *what = mp_cli_contents(cli, outcome->plan.components, outcome->plan.relationships);
    const char *server = mp_import_session_origin(&run->session);
    bool planned = run->options.dry_run;
    const char *proof = planned ? "" : ", verified";
    if (outcome->plan.action == MP_IMPORT_REFUSE)
        mp_cli_line(cli, "%s %s: the registry is unchanged", planned ? "Would refuse" : "Refused", model);
    else if (!outcome->done)
        mp_cli_line(cli, "Failed to import %s into %s%s", model, server,
                    outcome->restored ? "; the former model was restored" : "");
    else if (outcome->plan.action == MP_IMPORT_NONE)
        mp_cli_line(cli, "%s is already registered at %s, unchanged: nothing to upload", model, server);
    else if (outcome->plan.action == MP_IMPORT_UPLOAD)
        mp_cli_line(cli, "%s %s into %s: %s%s", planned ? "Would import" : "Imported", model, server, what, proof);
    else if (outcome->plan.action == MP_IMPORT_ADD)
        mp_cli_line(cli, "%s %s to %s at %s%s", planned ? "Would add" : "Added", what, model, server, proof);
    else
        mp_cli_line(cli, "%s %s at %s: %s%s", planned ? "Would back up, delete and replace" : "Replaced", model, server,
                    what, proof);
}

static int import_model(struct mp_cli *cli, struct mp_package *package, bool passed, void *context,
                        struct mp_error *err) {
    struct import_run *run = context;
    struct mp_import_outcome outcome = {0};
    int rc = passed ? mp_cli_require_model(package, err) : 0;
    if (passed && rc == 0)
        rc = mp_import(&outcome, &run->session, package, &run->options, err);
    record(cli, package, &outcome);
    run->done += outcome.done;
    run->unchanged += outcome.plan.action == MP_IMPORT_NONE;
    if (!passed)
        mp_cli_line(cli, "Did not import %s: it failed validation", package->display);
    else if (rc == 0)
        announce(cli, run, package, &outcome);
    if (rc == 0 && !outcome.done)
        cli->status = MP_ERR_INVALID;
    return rc;
}

static int import_all(struct mp_cli *cli, struct import_run *run, const char *source, struct mp_error *err) {
    const struct mp_catalog *catalog;
    long long deadline;
    mp_node_set_bool(&cli->arena, cli->result, "dryRun", run->options.dry_run);
    if (mp_cli_open(&catalog, cli, source, err) < 0 || mp_cli_open_session(&run->session, &deadline, cli, err) < 0)
        return -1;
    run->options.in_catalog = mp_catalog_count(catalog) > 1;
    if (run->session.options.id && run->options.in_catalog)
        return mp_error_set(err, MP_ERR_USAGE, "--id names one model, and the source holds %zu",
                            mp_catalog_count(catalog));
    if (mp_cli_check_each(cli, catalog, import_model, run, err) < 0 ||
        mp_orphans_report(&run->session, (struct mp_orphan_policy){.only_made = true, .strict = cli->strict}, err) < 0)
        return -1;
    size_t total = mp_catalog_count(catalog);
    if (total > 1)
        mp_cli_line(cli, "%zu models: %zu %s, %zu unchanged, %zu failed", total, run->done - run->unchanged,
                    run->options.dry_run ? "to import" : "imported", run->unchanged, total - run->done);
    return 0;
}

static int run_import(struct mp_cli *cli, struct mp_error *err) {
    struct mp_strings sources = mp_cli_values(cli, "file");
    if (cli->args.count > 0)
        MP_PUSH(&cli->arena, &sources, cli->args.items[0]);
    if (sources.count != 1) {
        if (sources.count == 0)
            mp_error_format(err, MP_ERR_USAGE, "import needs a SOURCE");
        else
            mp_error_format(err, MP_ERR_USAGE, "import takes one SOURCE, with or without -f, and was given %zu",
                            sources.count);
        return mp_error_help(err, "give a model's folder, archive or URL, or a folder of models");
    }
    struct import_run run = {0};
    if (read_options(&run.options, cli, err) < 0)
        return -1;
    int rc = import_all(cli, &run, sources.items[0], err);
    mp_cli_close_session(&run.session, cli);
    return rc;
}

const struct mp_command mp_command_import = {
    .name = "import",
    .group = MP_GROUP_MAIN,
    .summary = "Validate a model, upload what the server lacks, and verify it",
    .usage = "[-f] SOURCE",
    .description = "Safe to run any number of times: a model that is already there is not uploaded again, additions "
                   "attach to it, and a change is refused unless --replace is given.",
    .examples = {{"import demo-v0-1-0.tar", "Import an archive"},
                 {"import demo/v0.1.0 --dry-run", "Show what would be uploaded"},
                 {"import demo/v0.1.0 --replace", "Replace a model that has changed"},
                 {"import models/", "Import a whole catalog"}},
    .options = {options, mp_session_options, mp_target_options, mp_check_options, mp_server_options, mp_source_options},
    .max_args = 1,
    .run = run_import,
};
