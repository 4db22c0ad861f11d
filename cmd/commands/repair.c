// SPDX-License-Identifier: Apache-2.0
/* `meshpack repair` mends the orphans and repeated definitions in a Meshery database. */
#include "repair/repair.h"
#include "base/text.h"
#include "cli.h"
#include "prove/proof.h"

static const struct mp_option options[] = {
    {.name = "db", .value = "FILE", .help = "The SQLite database: mesherydb.sql in Meshery's data folder"},
    {.name = "dry-run", .help = "Show what would change, and write nothing"},
    {.name = "prune", .help = "Also remove the orphans whose model is gone or ambiguous"},
    {0},
};

static void record_counts(struct mp_arena *arena, struct mp_node *object, struct mp_repair_counts counts) {
    mp_node_set_integer(arena, object, "attached", (long long)counts.attached);
    mp_node_set_integer(arena, object, "removed", (long long)counts.removed);
    mp_node_set_integer(arena, object, "repeatedComponents", (long long)counts.components);
    mp_node_set_integer(arena, object, "repeatedRelationships", (long long)counts.relationships);
}

static const char *describe_counts(struct mp_cli *cli, struct mp_repair_counts counts) {
    size_t relationships = counts.removed + counts.relationships;
    bool dry_run = mp_cli_given(cli, "dry-run");
    return mp_arena_printf(&cli->arena, "%s %zu orphan%s, %s the repeats of %s", dry_run ? "would attach" : "attached",
                           counts.attached, mp_plural(counts.attached), dry_run ? "would remove" : "removed",
                           mp_cli_contents(cli, counts.components, relationships));
}

static void show_model(struct mp_cli *cli, const struct mp_repaired_model *model) {
    struct mp_arena *arena = &cli->arena;
    struct mp_node *node = mp_node_append(mp_node_get(cli->result, "models"), mp_node_new(arena, MP_OBJECT));
    mp_node_set_string(arena, node, "name", model->name);
    mp_node_set_string(arena, node, "version", model->version);
    mp_node_set_string(arena, node, "id", model->id);
    record_counts(arena, node, model->counts);
    mp_node_set(arena, node, "attachedIds", mp_node_new_strings(arena, &model->attached));
    mp_cli_line(cli, "%s %s: %s", model->name, model->version, describe_counts(cli, model->counts));
}

static void show_plan(struct mp_cli *cli, const struct mp_repair_plan *plan, const char *path) {
    bool dry_run = mp_cli_given(cli, "dry-run");
    mp_node_ensure(&cli->arena, cli->result, "models", MP_ARRAY);
    mp_node_set_bool(&cli->arena, cli->result, "changed", !dry_run && plan->steps.count > 0);
    record_counts(&cli->arena, cli->summary, plan->counts);
    mp_cli_count(cli, "pruned", plan->pruned);
    mp_cli_count(cli, "registrations", plan->registrations);
    mp_cli_count(cli, "orphaned", plan->left);
    for (size_t i = 0; i < plan->models.count; i++)
        show_model(cli, &plan->models.items[i]);
    if (plan->steps.count == 0) {
        mp_cli_line(cli, "Nothing to change in %s; %zu orphan%s left", path, plan->left, mp_plural(plan->left));
        return;
    }
    mp_cli_line(cli, "%s %s: %s; %zu pruned, %zu registration%s corrected, %zu orphan%s left",
                dry_run ? "Dry run on" : "Repaired", path, describe_counts(cli, plan->counts), plan->pruned,
                plan->registrations, mp_plural(plan->registrations), plan->left, mp_plural(plan->left));
    if (!dry_run && plan->counts.attached > 0)
        mp_cli_say(cli, "note: Meshery's Rego engine sees the attached relationships only after a restart of the "
                        "server: " MP_RESTART_ADVICE);
}

static int run(struct mp_cli *cli, struct mp_error *err) {
    const char *path = mp_cli_value(cli, "db");
    if (!path) {
        mp_error_format(err, MP_ERR_USAGE, "repair needs --db FILE, since no route of a server changes an orphan");
        return mp_error_help(err, "give mesherydb.sql in the server's data folder; the server may keep running");
    }
    struct mp_repair_options wanted = {
        .dry_run = mp_cli_given(cli, "dry-run"), .prune = mp_cli_given(cli, "prune"), .progress = &cli->progress};
    struct mp_repair repair;
    int rc = mp_repair(&repair, path, &wanted, err);
    mp_node_set_string(&cli->arena, cli->result, "database", path);
    mp_node_set_bool(&cli->arena, cli->result, "dryRun", wanted.dry_run);
    mp_node_set(&cli->arena, cli->result, "backup", mp_node_new_string(&cli->arena, repair.backup));
    if (rc == 0)
        mp_findings_merge(&cli->findings, &repair.findings);
    if (repair.backup)
        mp_cli_line(cli, "Backed up to %s", repair.backup);
    if (rc == 0)
        show_plan(cli, &repair.plan, path);
    mp_repair_free(&repair);
    return rc;
}

const struct mp_command mp_command_repair = {
    .name = "repair",
    .group = MP_GROUP_MAIN,
    .summary = "Mend the orphans and repeats in a Meshery database",
    .usage = "",
    .description = "An orphan is attached to the model that it was meant for, or removed if that has an equal "
                   "relationship. Repeated components are removed, and each model is listed once again. Exit status 0 "
                   "means that no orphan is left.\n"
                   "A checked backup is written beside the database first, and all changes are one transaction. The "
                   "server may keep running.",
    .examples = {{"repair --db mesherydb.sql --dry-run", "See what would change"},
                 {"repair --db mesherydb.sql --prune", "Leave no orphan"}},
    .options = {options},
    .findings_are_result = true,
    .run = run,
};
