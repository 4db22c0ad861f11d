// SPDX-License-Identifier: Apache-2.0
/* `meshpack validate` checks sources, and repairs them on request. */
#include "base/fs.h"
#include "base/text.h"
#include "model/ignore.h"
#include "shared/changed.h"
#include "shared/checks.h"
#include "source/inbound.h"
#include "triage.h"
#include "validate/fix.h"

enum { TOO_MANY_TO_READ = 100 };

static const struct mp_option options[] = {
    {.name = "fix", .help = "Make the repairs that have one right answer"},
    {.name = "dry-run", .help = "With --fix, show the repairs as a diff and write nothing"},
    {.name = "update-baseline", .help = "Write today's findings to the --baseline file"},
    {0},
};

static int refuse_to_fix(const struct mp_package *package, struct mp_error *err) {
    if (package->model && package->model->file->origins) {
        mp_error_format(err, MP_ERR_USAGE, "--fix does not edit sheets");
        return mp_error_help(err, "mend the cells that `meshpack validate` names");
    }
    mp_error_format(err, MP_ERR_USAGE, "--fix cannot edit the archive %s", package->display);
    return mp_error_help(err, "unpack it with `meshpack inspect --extract DIR`, and fix the folder");
}

/* Under --dry-run the changes go to `diff` instead of the disk. */
static int fix_model(struct mp_cli *cli, struct mp_package *package, struct mp_buffer *diff, struct mp_error *err) {
    const struct mp_validate_options *checks = NULL;
    if (!package->folder && !package->lone_file)
        return refuse_to_fix(package, err);
    if (mp_cli_validate_options(&checks, cli, err) < 0)
        return -1;
    struct mp_fix fix = mp_fix_plan(package, checks, &cli->triage->rules);
    if (mp_cli_given(cli, "dry-run"))
        mp_changes_diff(diff, fix.changes);
    else if (mp_changes_apply(fix.changes, err) < 0)
        return -1;
    mp_cli_count(cli, mp_cli_given(cli, "dry-run") ? "wouldFix" : "fixed", fix.repairs);
    mp_cli_count(cli, "hiddenRepairs", fix.hidden);
    return 0;
}

static int fix(struct mp_cli *cli, const struct mp_catalog *catalog, struct mp_error *err) {
    struct mp_buffer diff = {0};
    int rc = 0;
    for (size_t i = 0; rc == 0 && i < mp_catalog_count(catalog); i++) {
        mp_progress_update(&cli->progress, "Fixing models", MP_PROGRESS_ITEMS, i, mp_catalog_count(catalog));
        if ((mp_catalog_count(catalog) > 1 && mp_catalog_is_archive(catalog, i)) ||
            !mp_checker_may_fix(cli->checker, catalog, i))
            continue;
        struct mp_package *package = NULL;
        /* The check that follows reports a model that cannot be loaded. */
        if (mp_catalog_load(&package, catalog, i, err) == 0)
            rc = fix_model(cli, package, &diff, err);
        mp_package_free(package);
    }
    if (mp_cli_given(cli, "dry-run")) {
        mp_cli_write(cli, diff.data, diff.len);
        mp_node_set_string(
            &cli->arena, cli->result, "diff",
            mp_arena_printf(&cli->arena, "%s%s", mp_node_string(cli->result, "diff"), mp_buffer_text(&diff)));
    }
    mp_buffer_free(&diff);
    return rc;
}

static int start_dry_run(struct mp_cli *cli, struct mp_error *err) {
    if (!mp_cli_given(cli, "fix"))
        return mp_error_set(err, MP_ERR_USAGE, "--dry-run needs --fix; without that, no model is edited");
    if (mp_cli_given(cli, "update-baseline"))
        return mp_error_set(err, MP_ERR_USAGE, "--dry-run writes nothing, so it takes no --update-baseline");
    /* Thousands of warnings would bury the diff. */
    cli->triage->quiet |= mp_cli_for_people(cli) && !cli->verbose && !cli->triage->summary;
    return mp_triage_needs_results(cli, "dry-run", err);
}

static int add_cases(struct mp_cli *cli, struct mp_package *package, bool passed, void *context, struct mp_error *err) {
    (void)passed, (void)context, (void)err;
    const char *suite = mp_arena_strdup(&cli->arena, package->display);
    for (size_t i = 0; i < package->files.count; i++) {
        const struct mp_file *file = package->files.items[i];
        if (file->role == MP_FILE_DEFINITIONS)
            MP_PUSH(&cli->arena, &cli->cases,
                    (struct mp_report_case){suite, mp_arena_strdup(&cli->arena, file->path),
                                            mp_arena_strdup(&cli->arena, file->display)});
    }
    return 0;
}

static bool wants_cases(struct mp_cli *cli) {
    struct mp_strings reports = mp_cli_values(cli, "report");
    for (size_t i = 0; i < reports.count; i++)
        if (mp_text_starts_with(reports.items[i], "junit="))
            return true;
    return mp_text_equal(cli->format, "junit");
}

static const char *counted(struct mp_cli *cli, const char *key, const char *noun) {
    mp_cli_count(cli, key, 0); /* so that a report has it even if no model was taken */
    size_t count = mp_cli_total(cli, key);
    return mp_arena_printf(&cli->arena, "%zu %s%s", count, noun, mp_plural(count));
}

/* The total may be far above what a run without --fix foretold. */
static const char *repairs_text(struct mp_cli *cli, const char *key) {
    size_t hidden = mp_cli_total(cli, "hiddenRepairs");
    const char *all = counted(cli, key, "repair");
    return hidden ? mp_arena_printf(&cli->arena, "%s, %zu of them for notes that only --verbose shows", all, hidden)
                  : all;
}

static void summarise(struct mp_cli *cli) {
    size_t fixable = 0;
    for (size_t i = 0; i < cli->findings.count; i++)
        fixable += cli->findings.items[i]->edits.count > 0 && mp_triage_selects(cli, cli->findings.items[i]);
    mp_cli_line(cli, "Checked %s, %s and %s: %s.", counted(cli, "models", "model"),
                counted(cli, "components", "component"), counted(cli, "relationships", "relationship"),
                mp_cli_finding_counts(cli));
    mp_cli_show_baselined(cli);
    if (mp_cli_given(cli, "dry-run"))
        mp_cli_line(cli, "Would make %s; nothing was written.", repairs_text(cli, "wouldFix"));
    else if (mp_cli_given(cli, "fix"))
        mp_cli_line(cli, "Made %s.", repairs_text(cli, "fixed"));
    else if (fixable)
        mp_cli_line(cli, "--fix can repair %zu of them.", fixable);
    mp_cli_count(cli, "unmatchable", cli->findings.unmatchable);
    if (cli->findings.unmatchable)
        mp_cli_line(cli, "A stock server cannot match %s%s.", counted(cli, "unmatchable", "relationship"),
                    cli->verbose ? "" : "; --verbose says why");
    if (cli->findings.count > TOO_MANY_TO_READ && mp_cli_for_people(cli) && !cli->triage->summary &&
        !cli->triage->quiet && !cli->triage->rules.count)
        mp_cli_line(cli, "To read less, add --summary, --quiet or --rule RULE.");
}

/* A hook names every changed YAML file. The project file is no model, and was checked when it was read. */
static void drop_project_files(struct mp_strings *sources) {
    size_t kept = 0;
    for (size_t i = 0; i < sources->count; i++)
        if (!mp_text_equal(mp_path_base(sources->items[i]), MP_PROJECT_FILE) || !mp_fs_exists(sources->items[i]))
            sources->items[kept++] = sources->items[i];
    sources->count = kept;
}

/* Sources that are checked together resolve among themselves, as a catalog does. */
static int run(struct mp_cli *cli, struct mp_error *err) {
    if (mp_cli_given(cli, "dry-run") && start_dry_run(cli, err) < 0)
        return -1;
    if (cli->args.count == 0)
        MP_PUSH(&cli->arena, &cli->args, ".");
    drop_project_files(&cli->args);
    const struct mp_catalog **catalogs = mp_arena_alloc(&cli->arena, cli->args.count, sizeof *catalogs);
    for (size_t i = 0; i < cli->args.count; i++) {
        if (mp_cli_open(&catalogs[i], cli, cli->args.items[i], err) < 0)
            return -1;
        if ((cli->args.count > 1 || mp_catalog_count(catalogs[i]) > 1) &&
            mp_cli_resolve_within(cli, catalogs[i], err) < 0)
            return -1;
    }
    if (mp_cli_take_changed(cli, catalogs, cli->args.count, err) < 0)
        return -1;
    for (size_t i = 0; i < cli->args.count; i++) {
        mp_cli_find_home(cli, cli->args.items[i]);
        if (mp_cli_given(cli, "fix") && fix(cli, catalogs[i], err) < 0)
            return -1;
        if (mp_cli_check_each(cli, catalogs[i], wants_cases(cli) ? add_cases : NULL, NULL, err) < 0)
            return -1;
    }
    struct mp_findings more = {0};
    mp_check_inbound(&more, cli->args, mp_checker_validate_options(cli->checker));
    for (size_t i = 0; i < cli->args.count; i++)
        mp_check_layers(&more, cli->checker, catalogs[i]);
    mp_cli_take_findings(cli, &more);
    mp_cli_show_changed(cli);
    summarise(cli);
    return 0;
}

const struct mp_command mp_command_validate = {
    .name = "validate",
    .group = MP_GROUP_MAIN,
    .summary = "Check a model, one file or a whole catalog, and report every problem",
    .usage = "[SOURCE...]",
    .description = "An error means that a server would reject, drop or crash on part of the model. A warning means "
                   "that it registers but probably does not do what it says. `meshpack explain RULE` describes a rule.",
    .examples = {{"validate", "Check the current folder"},
                 {"validate demo --strict --with kubernetes.tar", "Check paths into another model too"},
                 {"validate models --changed origin/main --strict", "Fail a pull request on any new finding"},
                 {"validate models --summary", "Count a catalog's findings"},
                 {"validate demo --fix", "Repair what can be repaired"}},
    .options = {options, mp_changed_options, mp_latest_options, mp_check_options, mp_target_options, mp_source_options},
    .max_args = MP_ANY_NUMBER,
    .findings_are_result = true,
    .baseline_accepts_errors = true,
    .run = run,
};
