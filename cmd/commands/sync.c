// SPDX-License-Identifier: Apache-2.0
/* The sync command: shows the plan that makes a server equal to a catalog, and carries it out. */
#include "import/sync.h"
#include "base/text.h"
#include "import/orphans.h"
#include "project.h"
#include "shared/checks.h"
#include "shared/connect.h"
#include "shared/import_common.h"
#include "triage.h"

static const struct mp_option options[] = {
    {.name = "scope",
     .value = "GLOB",
     .help = "The model names that may be changed or removed (default: those in SOURCE)",
     .repeats = true},
    {.name = "check", .help = "Only plan, and exit 1 if the server differs"},
    {.name = "replace", .help = "Allow replacing the models that have changed"},
    {.name = "prune", .help = "Allow removing the models and definitions that SOURCE lacks"},
    MP_BACKUP_OPTION,
    MP_WAIT_OPTION,
    MP_SETTLE_OPTION,
    {NULL},
};

struct sync_run {
    struct mp_sync sync;
    struct mp_import_session session;
    size_t unshown_warnings;
};

/* Shows what validation has just found as --quiet would. Reports still hold all of it. */
static void count_warnings(struct sync_run *run, struct mp_cli *cli) {
    struct mp_triage *triage = cli->triage;
    if (!mp_cli_for_people(cli) || cli->verbose || triage->quiet || triage->summary || triage->rules.count)
        return;
    for (size_t i = cli->findings_shown; !cli->strict && i < cli->findings.count; i++)
        run->unshown_warnings += cli->findings.items[i]->severity == MP_SEVERITY_WARNING;
    triage->quiet = true;
    mp_cli_show_findings(cli);
    triage->quiet = false;
}

static int plan_model(struct mp_cli *cli, struct mp_package *package, bool passed, void *context,
                      struct mp_error *err) {
    struct sync_run *run = context;
    if (mp_catalog_count(run->sync.plan.catalog) > 1)
        count_warnings(run, cli);
    if (passed && mp_cli_require_model(package, err) < 0)
        return -1;
    return mp_sync_add(&run->sync, package, passed, err);
}

static void show_plan(struct mp_cli *cli, const struct mp_sync *sync) {
    for (size_t i = 0; i < sync->entries.count; i++) {
        const struct mp_sync_entry *entry = &sync->entries.items[i];
        const char *flags = mp_import_policy_flags(entry->lacks);
        const char *model = mp_arena_printf(&cli->arena, "%s %s", entry->name, entry->version);
        mp_cli_line(cli, "%-9s  %s%s%s%s", mp_sync_action_name(entry->action),
                    entry->step && entry->action == MP_SYNC_REFUSE && !*entry->name ? entry->step->display : model,
                    *entry->reason ? ": " : "", entry->reason,
                    *flags ? mp_arena_printf(&cli->arena, " (needs %s)", flags) : "");
    }
}

/* Such as "1 to add, 20 unchanged", or once it is done "1 added, 20 unchanged". */
static const char *totals(struct mp_cli *cli, const struct mp_sync *sync, bool applied) {
    static const char *const planned[] = {"to add",    "to complete", "to replace", "to remove",
                                          "unchanged", "skipped",     "refused"};
    static const char *const done[] = {"added", "completed", "replaced", "removed", "unchanged", "skipped", "refused"};
    size_t counts[MP_COUNT(done)] = {0}, left = 0;
    struct mp_strings parts = {0};
    for (size_t i = 0; i < sync->entries.count; i++) {
        if (applied && !sync->entries.items[i].done)
            left++;
        else
            counts[sync->entries.items[i].action]++;
    }
    for (size_t i = 0; i < MP_COUNT(counts); i++)
        if (counts[i] > 0)
            MP_PUSH(&cli->arena, &parts,
                    mp_arena_printf(&cli->arena, "%zu %s", counts[i], (applied ? done : planned)[i]));
    if (left > 0)
        MP_PUSH(&cli->arena, &parts, mp_arena_printf(&cli->arena, "%zu not in step", left));
    return parts.count ? mp_text_join(&cli->arena, &parts, ", ") : "no models";
}

/* The plan comes first, so that its verdict stands beside the last line. */
static int plan_all(struct sync_run *run, struct mp_cli *cli, struct mp_error *err) {
    struct mp_findings verdict = {0};
    if (mp_cli_compare_each(cli, &run->session, run->sync.plan.catalog, !run->sync.plan.options.ignores_icons,
                            plan_model, run, err) < 0)
        return -1;
    run->session.findings = &verdict;
    int rc = mp_sync_finish_plan(&run->sync, err);
    run->session.findings = &cli->findings;
    if (rc == 0)
        show_plan(cli, &run->sync);
    mp_findings_merge(&cli->findings, &verdict);
    if (run->unshown_warnings > 0)
        mp_cli_say(cli, "The source has %zu warning%s; --verbose shows %s", run->unshown_warnings,
                   mp_plural(run->unshown_warnings), run->unshown_warnings == 1 ? "it" : "them");
    return rc;
}

static int sync_all(struct sync_run *run, struct mp_cli *cli, struct mp_error *err) {
    struct mp_sync *sync = &run->sync;
    struct mp_apply_options apply;
    long long deadline;
    if (mp_cli_apply_options(&apply, cli, err) < 0 || mp_cli_scope(&sync->scope, cli, err) < 0 ||
        mp_cli_open(&sync->plan.catalog, cli, cli->args.items[0], err) < 0 ||
        mp_cli_check_project_scope(cli, &sync->scope, sync->plan.catalog, err) < 0 ||
        mp_cli_open_session(&run->session, &deadline, cli, err) < 0 ||
        mp_cli_validate_options(&sync->plan.validate, cli, err) < 0)
        return -1;
    run->session.options.exact = true;
    sync->only_checks = mp_cli_given(cli, "check");
    mp_sync_start(sync, (struct mp_import_policy){mp_cli_given(cli, "replace"), mp_cli_given(cli, "prune")}, apply);
    sync->plan.options.ignores_icons = mp_strings_contain(&cli->disabled, "stale-icon");
    if (plan_all(run, cli, err) < 0)
        return -1;

    const char *server = mp_import_session_origin(&run->session);
    bool writes = false;
    struct mp_strings names = {0};
    for (size_t i = 0; i < sync->entries.count; i++) {
        MP_PUSH(&cli->arena, &names, sync->entries.items[i].name);
        writes |= mp_sync_writes(&sync->entries.items[i]);
        if (sync->entries.items[i].blocked)
            cli->status = MP_ERR_INVALID;
    }
    mp_cli_show_findings(cli); /* which drops the disabled ones */
    if (!cli->status)
        mp_cli_warn_of_unmatched_scope(cli, &sync->scope, names);
    if (cli->status || mp_cli_fails(cli, &cli->findings)) {
        mp_cli_line(cli, "Nothing was written to %s: %s", server, totals(cli, sync, false));
        return 0;
    }
    mp_node_set_bool(&cli->arena, cli->result, "applied", writes);
    /* Without a write, the plan itself was the verification. */
    if ((writes && mp_sync_apply(sync, err) < 0) ||
        mp_orphans_report(&run->session, (struct mp_orphan_policy){.only_made = true, .strict = cli->strict}, err) < 0)
        return -1;
    bool in_step = mp_findings_count(&cli->findings, MP_SEVERITY_ERROR) == 0;
    for (size_t i = 0; i < sync->entries.count; i++)
        in_step &= sync->entries.items[i].done;
    cli->status = in_step ? 0 : MP_ERR_INVALID;
    mp_cli_line(cli, "%s %s: %s", server, in_step ? "is in step, verified" : "is not in step", totals(cli, sync, true));
    return 0;
}

static void record(struct mp_cli *cli, const struct mp_sync *sync) {
    struct mp_arena *arena = &cli->arena;
    for (enum mp_sync_action action = MP_SYNC_ADD; action <= MP_SYNC_REFUSE; action++)
        mp_cli_count(cli, mp_sync_action_name(action), 0);
    for (size_t i = 0; i < sync->entries.count; i++) {
        const struct mp_sync_entry *entry = &sync->entries.items[i];
        struct mp_node *model = mp_cli_add_model(cli, entry->name, entry->version, entry->id);
        mp_node_set_string(arena, model, "action", mp_sync_action_name(entry->action));
        mp_node_set_string(arena, model, "reason", entry->reason);
        mp_node_set_bool(arena, model, "refused", entry->blocked);
        mp_node_set_bool(arena, model, "ok", entry->done);
        if (entry->backup)
            mp_node_set_string(arena, model, "backup", entry->backup);
        mp_cli_count(cli, mp_sync_action_name(entry->action), 1);
    }
}

static int run_sync(struct mp_cli *cli, struct mp_error *err) {
    struct sync_run run = {0};
    run.sync.plan.session = &run.session;
    mp_node_set_bool(&cli->arena, cli->result, "applied", false);
    int rc = sync_all(&run, cli, err);
    record(cli, &run.sync);
    mp_cli_close_session(&run.session, cli);
    return rc;
}

const struct mp_command mp_command_sync = {
    .name = "sync",
    .group = MP_GROUP_MAIN,
    .summary = "Make a server equal to a catalog",
    .usage = "SOURCE",
    .description =
        "Plans every model first, and writes nothing if any part of the plan is refused. What is replaced or "
        "removed is backed up, and no model outside the scope is touched. To finish a run that was cut "
        "off, run it again.",
    .examples = {{"sync models --check", "Show the plan, and fail on any drift"},
                 {"sync models --replace --prune", "Also replace changed models, and remove old versions"},
                 {"sync models --scope 'acme-*' --replace --prune", "Also remove the acme models that are gone"}},
    .options = {options, mp_target_options, mp_check_options, mp_server_options, mp_source_options},
    .min_args = 1,
    .max_args = 1,
    .run = run_sync,
};
