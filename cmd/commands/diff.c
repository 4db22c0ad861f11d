// SPDX-License-Identifier: Apache-2.0
/* The diff command: shows what changed between two releases of a model, two catalogs, or since a commit. */
#include "base/text.h"
#include "shared/changed.h"
#include "shared/checks.h"
#include "shared/diff_report.h"
#include "source/changed.h"

#include <string.h>

/* A file that cannot be read would pass for a removed definition, or two of them for no difference. */
static int prepare(struct mp_cli *cli, struct mp_package *package, struct mp_error *err) {
    struct mp_findings unreported = {0};
    mp_validate_errors(&unreported, package, mp_checker_validate_options(cli->checker));
    mp_findings_free(&unreported);
    return mp_source_check_readable(package, err);
}

static int compare_models(struct mp_cli *cli, const struct mp_catalog *old, const struct mp_catalog *new,
                          struct mp_error *err) {
    struct mp_package *before = NULL, *after = NULL;
    bool loaded = mp_catalog_load_only(&before, old, err) == 0 && prepare(cli, before, err) == 0 &&
                  mp_catalog_load_only(&after, new, err) == 0 && prepare(cli, after, err) == 0;
    if (loaded)
        mp_cli_report_diff(cli, after, NULL, mp_diff(&cli->arena, before, after));
    mp_package_free(before);
    mp_package_free(after);
    return loaded ? 0 : -1;
}

static const char *heading_of(struct mp_arena *arena, const struct mp_package *before, const struct mp_package *after) {
    const struct mp_package *model = after ? after : before;
    const char *version = model->version;
    if (before && *before->version && !mp_text_equal(before->version, version))
        version = mp_arena_printf(arena, "%s -> %s", before->version, version);
    return *model->name ? mp_arena_printf(arena, "%s %s (%s)", model->name, version, model->display) : model->display;
}

/* A fault in the older state, which may be just what the change mends, fails nothing. */
static void compare_pair(struct mp_cli *cli, const struct mp_catalog *old, const struct mp_catalog *new,
                         const struct mp_model_pair *pair) {
    struct mp_arena scratch = {0};
    struct mp_package *before = NULL, *after = NULL;
    struct mp_error err;
    if (pair->before != MP_NO_MODEL && mp_catalog_load(&before, old, pair->before, &err) < 0) {
        mp_cli_pass_over(cli, mp_catalog_display(old, pair->before), &err);
    } else if (pair->after != MP_NO_MODEL && mp_catalog_load(&after, new, pair->after, &err) < 0) {
        mp_cli_pass_over(cli, mp_catalog_display(new, pair->after), &err);
    } else if (!before || !after || !mp_package_same_bytes(before, after)) {
        bool had_fault = before && prepare(cli, before, &err) < 0;
        const char *fault = had_fault ? mp_arena_strdup(&scratch, err.message) : NULL;
        if (after && prepare(cli, after, &err) < 0 && !had_fault)
            mp_cli_pass_over(cli, after->display, &err);
        else if (before && after && !had_fault)
            mp_cli_report_diff(cli, after, heading_of(&scratch, before, after), mp_diff(&scratch, before, after));
        else if (before || after)
            mp_cli_report_diff(cli, after ? after : before, heading_of(&scratch, before, after),
                               mp_diff_whole(&scratch, before, after, pair->is_superseded, fault));
    }
    mp_package_free(before);
    mp_package_free(after);
    mp_arena_free(&scratch);
}

static void compare_catalogs(struct mp_cli *cli, const struct mp_catalog *old, const struct mp_catalog *new,
                             struct mp_model_pairs pairs) {
    for (size_t i = 0; i < pairs.count; i++) {
        mp_progress_update(&cli->progress, "Comparing models", MP_PROGRESS_ITEMS, i, pairs.count);
        compare_pair(cli, old, new, &pairs.items[i]);
    }
}

/* Once a break is merged its entry matches nothing. That is worth no note, but an update removes it. */
static int open_source(const struct mp_catalog **out, struct mp_cli *cli, const char *source, struct mp_error *err) {
    if (mp_cli_open(out, cli, source, err) < 0)
        return -1;
    if (mp_cli_given(cli, "update-baseline"))
        mp_checker_begin(cli->checker, *out);
    return 0;
}

static int compare_with_git(struct mp_cli *cli, struct mp_error *err) {
    struct mp_changed_catalog entry = {.source = cli->args.count ? cli->args.items[0] : ".", .is_checked = true};
    struct mp_changed *changed = NULL;
    if (open_source(&entry.catalog, cli, entry.source, err) < 0)
        return -1;
    int rc = mp_changed_find(&changed, (struct mp_changed_catalogs){&entry, 1}, mp_cli_value(cli, "changed"), err);
    if (rc == 0) {
        mp_cli_record_base(cli, mp_changed_summary(changed));
        compare_catalogs(cli, entry.before, entry.catalog, entry.pairs);
    }
    mp_changed_free(changed);
    return rc;
}

static int compare_sources(struct mp_cli *cli, struct mp_error *err) {
    const struct mp_catalog *old = NULL, *new = NULL;
    if (open_source(&old, cli, cli->args.items[0], err) < 0 || open_source(&new, cli, cli->args.items[1], err) < 0)
        return -1;
    if (mp_catalog_count(old) == 1 && mp_catalog_count(new) == 1)
        return compare_models(cli, old, new, err);
    if (mp_catalog_is_empty(old) || mp_catalog_is_empty(new)) {
        mp_error_format(err, MP_ERR_INVALID, "%s holds no definitions", cli->args.items[mp_catalog_is_empty(new)]);
        return mp_error_help(err, "give a folder or an archive of models");
    }
    compare_catalogs(cli, old, new, mp_pair_models(&cli->arena, old, new));
    return 0;
}

static int run(struct mp_cli *cli, struct mp_error *err) {
    bool with_git = mp_cli_given(cli, "changed");
    if (with_git == (cli->args.count == 2)) {
        mp_error_format(err, MP_ERR_USAGE, "`meshpack diff` needs OLD NEW, or --changed REF and at most one folder");
        return mp_error_help(err, "see `meshpack diff --help`");
    }
    mp_cli_start_diff(cli);
    if ((with_git ? compare_with_git(cli, err) : compare_sources(cli, err)) < 0)
        return -1;
    mp_cli_finish_diff(cli);
    return 0;
}

static bool judges_rule(const char *id) {
    return mp_text_equal(id, mp_rule_breaking_change.id);
}

static const struct mp_option options[] = {
    {.name = "breaking", .help = "Exit 1 only on what breaks the model's users, and hide harmless changes"},
    {.name = "baseline", .value = "FILE", .help = "Exit 1 only on the breaks that this file does not accept"},
    {.name = "update-baseline", .help = "Write today's breaks to the --baseline file"},
    {0},
};

const struct mp_command mp_command_diff = {
    .name = "diff",
    .group = MP_GROUP_RELEASE,
    .summary = "Compare two releases of a model, or two catalogs, by meaning",
    .usage = "OLD NEW | --changed REF [SOURCE]",
    .description =
        "Lists the definitions that were added, removed and changed, down to each field. In a catalog, a new version "
        "is "
        "compared with the one before it. Order, format, file names and ids do not count. It exits 1 on a difference.\n"
        "These are marked as breaking: an ignored or renamed model, a removed component, field or enum value, a "
        "narrower "
        "type or bound, a newly required field, an object closed to other keys, and a relationship path that no "
        "longer resolves. Changes that it cannot judge, such as another pattern, are listed as not compared.",
    .examples = {{"diff demo-v1-0-0.tar demo/v1.1.0", "What changed since the last archive"},
                 {"diff --breaking oci://ghcr.io/acme/demo:v1.0.0 demo/v1.1.0", "Fail only if users would break"},
                 {"diff models --changed origin/main --format markdown", "Summarise a pull request"}},
    .options = {options, mp_changed_options, mp_source_options},
    .formats = "text|json|markdown",
    .max_args = 2,
    .baseline_accepts_errors = true,
    .judges_rule = judges_rule,
    .run = run,
};
