// SPDX-License-Identifier: Apache-2.0
/* The import command: imports each model of a source, and says what became of it. */
#include "import/catalog_plan.h"
#include "import/orphans.h"
#include "shared/checks.h"
#include "shared/connect.h"
#include "shared/import_common.h"

static const struct mp_option options[] = {
    {.name = "file", .letter = 'f', .value = "SOURCE", .help = "The source, as mesheryctl takes it"},
    {NULL},
};

const struct mp_option mp_import_options[] = {
    {.name = "dry-run", .help = "Print the plan, and send nothing that writes"},
    {.name = "replace", .help = "If the model has changed: back it up, delete it and import it anew"},
    {.name = "prune", .help = "With --replace, also remove the definitions that the package lacks"},
    MP_BACKUP_OPTION,
    {NULL},
};

static int read_options(struct mp_import_options *out, struct mp_cli *cli, struct mp_error *err) {
    *out = (struct mp_import_options){
        .policy = {.replace = mp_cli_given(cli, "replace"), .prune = mp_cli_given(cli, "prune")},
        .dry_run = mp_cli_given(cli, "dry-run")};
    if (out->policy.prune && !out->policy.replace)
        return mp_error_set(err, MP_ERR_USAGE, "--prune needs --replace");
    if (out->policy.prune && mp_cli_given(cli, "partial"))
        return mp_error_set(err, MP_ERR_USAGE, "--prune removes what --partial keeps; give only one of them");
    return mp_cli_apply_options(&out->apply, cli, err);
}

static void record(struct mp_cli *cli, const struct mp_import_step *step) {
    const struct mp_import_outcome *outcome = &step->outcome;
    struct mp_arena *arena = &cli->arena;
    struct mp_node *model = mp_cli_add_model(cli, step->name, step->version, outcome->id);
    mp_node_set_string(arena, model, "action", mp_import_action_name(outcome->plan.action));
    mp_node_set_bool(arena, model, "ok", outcome->done);
    struct mp_node *uploaded = mp_node_ensure(arena, model, "upload", MP_OBJECT);
    mp_node_set_integer(arena, uploaded, "components", (long long)outcome->plan.components);
    mp_node_set_integer(arena, uploaded, "relationships", (long long)outcome->plan.relationships);
    if (outcome->plan.connections > 0)
        mp_node_set_integer(arena, uploaded, "connections", (long long)outcome->plan.connections);
    if (outcome->backup) {
        mp_node_set_string(arena, model, "backup", outcome->backup);
        mp_node_set_bool(arena, model, "restored", outcome->restored);
    }
}

static void announce(struct mp_cli *cli, const struct mp_catalog_plan *plan, const struct mp_import_step *step) {
    const struct mp_import_outcome *outcome = &step->outcome;
    const char *model = mp_arena_printf(&cli->arena, "%s %s", step->name, step->version);
    const char *what = mp_cli_contents_and_connections(cli, outcome->plan.components, outcome->plan.relationships,
                                                       outcome->plan.connections);
    const char *server = mp_import_session_origin(plan->session);
    bool planned = plan->options.dry_run;
    const char *proof = planned ? "" : ", verified";
    if (step->invalid)
        mp_cli_line(cli, "Did not import %s: it failed validation", step->display);
    else if (outcome->plan.action == MP_IMPORT_REFUSE)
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
    else if (outcome->plan.keeps_model)
        mp_cli_line(cli, "%s %s at %s in place: %s%s", planned ? "Would back up and update" : "Updated", model, server,
                    what, proof);
    else
        mp_cli_line(cli, "%s %s at %s: %s%s", planned ? "Would back up, delete and replace" : "Replaced", model, server,
                    what, proof);
}

static int plan_model(struct mp_cli *cli, struct mp_package *package, bool passed, void *context,
                      struct mp_error *err) {
    (void)cli;
    if (passed)
        return mp_cli_require_model(package, err) < 0 ? -1 : mp_catalog_plan_add(context, package, err);
    mp_catalog_plan_add_invalid(context, package);
    return 0;
}

struct import_run {
    struct mp_cli *cli;
    const struct mp_catalog_plan *plan;
    size_t done, unchanged;
};

static bool choose_pending(void *context, const struct mp_import_step *step, struct mp_import_options *chosen) {
    (void)context;
    chosen->defer = false;
    return step->outcome.pending;
}

static int finish_step(void *context, struct mp_import_step *step, struct mp_error *err) {
    (void)err;
    struct import_run *run = context;
    announce(run->cli, run->plan, step);
    run->done += step->outcome.done;
    run->unchanged += step->outcome.done && step->outcome.plan.action == MP_IMPORT_NONE;
    return 0;
}

static int import_all(struct mp_cli *cli, struct mp_catalog_plan *plan, const char *source, struct mp_error *err) {
    long long deadline;
    mp_node_set_bool(&cli->arena, cli->result, "dryRun", plan->options.dry_run);
    if ((!plan->catalog && mp_cli_open(&plan->catalog, cli, source, err) < 0) ||
        mp_cli_open_session(plan->session, &deadline, cli, err) < 0 ||
        mp_cli_validate_options(&plan->validate, cli, err) < 0)
        return -1;
    size_t total = mp_catalog_count(plan->catalog);
    plan->options.in_catalog = total > 1;
    plan->options.defer = total > 1; /* one package is the whole source, and need not be read twice */
    if (plan->session->options.id && total > 1)
        return mp_error_set(err, MP_ERR_USAGE, "--id names one model, and the source holds %zu", total);
    struct import_run run = {cli, plan};
    if (mp_cli_compare_each(cli, plan->session, plan->catalog, true, plan_model, plan, err) < 0 ||
        mp_catalog_plan_run(plan, (struct mp_step_pass){choose_pending, finish_step, &run}, err) < 0)
        return -1;
    if (run.done < total)
        cli->status = MP_ERR_INVALID;
    if (mp_orphans_report(plan->session, (struct mp_orphan_policy){.only_made = true, .strict = cli->strict}, err) < 0)
        return -1;
    if (total > 1)
        mp_cli_line(cli, "%zu models: %zu %s, %zu unchanged, %zu failed", total, run.done - run.unchanged,
                    plan->options.dry_run ? "to import" : "imported", run.unchanged, total - run.done);
    return 0;
}

int mp_cli_import(struct mp_cli *cli, const struct mp_catalog *catalog, const char *source, struct mp_error *err) {
    struct mp_import_session session = {0};
    struct mp_catalog_plan plan = {.session = &session, .catalog = catalog};
    if (read_options(&plan.options, cli, err) < 0)
        return -1;
    int rc = import_all(cli, &plan, source, err);
    for (size_t i = 0; i < plan.steps.count; i++)
        record(cli, plan.steps.items[i]);
    mp_cli_close_session(&session, cli);
    return rc;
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
    return mp_cli_import(cli, NULL, sources.items[0], err);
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
                 {"import models/", "Import a whole catalog, or a folder of CSV sheets"}},
    .options = {options, mp_import_options, mp_session_options, mp_target_options, mp_check_options, mp_server_options,
                mp_source_options},
    .max_args = 1,
    .run = run_import,
};
