// SPDX-License-Identifier: Apache-2.0
/* `meshpack validate` checks sources, and repairs them on request. */
#include "base/text.h"
#include "checks.h"
#include "validate/fix.h"

enum { MOST_FIX_ROUNDS = 8 }; /* one repair can uncover the next, but the chains are short */

static const struct mp_option options[] = {
    {.name = "fix", .help = "Make the repairs that have one right answer"},
    {.name = "update-baseline", .help = "Write today's findings to the --baseline file"},
    {0},
};

static int fix_once(size_t *repairs, const struct mp_catalog *catalog, size_t index,
                    const struct mp_validate_options *checks, struct mp_error *err) {
    struct mp_package *package = NULL;
    struct mp_findings findings = {0};
    if (mp_catalog_load(&package, catalog, index, err) < 0)
        return 0; /* the check that follows reports it, and goes on to the other models */
    int rc = 0;
    if (package->folder || package->lone_file) {
        mp_validate(&findings, package, checks);
        struct mp_fix fix = mp_fix_plan(&package->arena, package, &findings);
        *repairs = fix.repairs;
        rc = mp_changes_apply(fix.changes, err);
    } else if (package->model && package->model->file->origins) {
        mp_error_format(err, MP_ERR_USAGE, "--fix does not edit sheets");
        rc = mp_error_help(err, "mend the cells that `meshpack validate` names");
    } else {
        mp_error_format(err, MP_ERR_USAGE, "--fix cannot edit the archive %s", package->display);
        rc = mp_error_help(err, "unpack it with `meshpack inspect --extract DIR`, and fix the folder");
    }
    mp_findings_free(&findings);
    mp_package_free(package);
    return rc;
}

static int fix(struct mp_cli *cli, const struct mp_catalog *catalog, struct mp_error *err) {
    const struct mp_validate_options *checks = NULL;
    if (mp_cli_validate_options(&checks, cli, err) < 0)
        return -1;
    struct mp_validate_options with_notes = *checks;
    with_notes.verbose = true; /* engine-mismatch has repairs */
    for (size_t i = 0; i < mp_catalog_count(catalog); i++) {
        mp_progress_update(&cli->progress, "Fixing models", MP_PROGRESS_ITEMS, i, mp_catalog_count(catalog));
        if (mp_catalog_count(catalog) > 1 && mp_catalog_is_archive(catalog, i))
            continue;
        for (size_t round = 0, repairs = 1; repairs && round < MOST_FIX_ROUNDS; round++) {
            repairs = 0;
            if (fix_once(&repairs, catalog, i, &with_notes, err) < 0)
                return -1;
            mp_cli_count(cli, "fixed", repairs);
        }
    }
    return 0;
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
    size_t count = (size_t)mp_node_integer(mp_node_get(cli->summary, key), 0);
    return mp_arena_printf(&cli->arena, "%zu %s%s", count, noun, mp_plural(count));
}

static void summarise(struct mp_cli *cli) {
    size_t fixable = 0;
    for (size_t i = 0; i < cli->findings.count; i++)
        fixable += cli->findings.items[i]->edits.count > 0;
    mp_cli_line(cli, "Checked %s, %s and %s: %s.", counted(cli, "models", "model"),
                counted(cli, "components", "component"), counted(cli, "relationships", "relationship"),
                mp_cli_finding_counts(cli));
    mp_cli_show_baselined(cli);
    if (mp_cli_given(cli, "fix"))
        mp_cli_line(cli, "Made %s.", counted(cli, "fixed", "repair"));
    else if (fixable)
        mp_cli_line(cli, "--fix can repair %zu of them.", fixable);
    mp_cli_count(cli, "unmatchable", cli->findings.unmatchable);
    if (cli->findings.unmatchable)
        mp_cli_line(cli, "A stock server cannot match %s%s.", counted(cli, "unmatchable", "relationship"),
                    cli->verbose ? "" : "; --verbose says why");
}

/* Sources that are checked together resolve among themselves, as a catalog does. */
static int run(struct mp_cli *cli, struct mp_error *err) {
    if (cli->args.count == 0)
        MP_PUSH(&cli->arena, &cli->args, ".");
    const struct mp_catalog **catalogs = mp_arena_alloc(&cli->arena, cli->args.count, sizeof *catalogs);
    for (size_t i = 0; i < cli->args.count; i++) {
        if (mp_cli_open(&catalogs[i], cli, cli->args.items[i], err) < 0)
            return -1;
        if ((cli->args.count > 1 || mp_catalog_count(catalogs[i]) > 1) &&
            mp_cli_resolve_within(cli, catalogs[i], err) < 0)
            return -1;
    }
    for (size_t i = 0; i < cli->args.count; i++) {
        mp_cli_find_home(cli, cli->args.items[i]);
        if (mp_cli_given(cli, "fix") && fix(cli, catalogs[i], err) < 0)
            return -1;
        if (mp_cli_check_each(cli, catalogs[i], wants_cases(cli) ? add_cases : NULL, NULL, err) < 0)
            return -1;
    }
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
                 {"validate models --report sarif=models.sarif", "Check a catalog and keep a report"},
                 {"validate demo --fix", "Repair what can be repaired"}},
    .options = {options, mp_check_options, mp_target_options, mp_source_options},
    .max_args = MP_ANY_NUMBER,
    .findings_are_result = true,
    .baseline_accepts_errors = true,
    .run = run,
};
