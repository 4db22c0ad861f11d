// SPDX-License-Identifier: Apache-2.0
/* Drives the checker of pkg/source from the command line, and adds its findings and counts to the run. */
#include "shared/checks.h"

#include "base/fs.h"
#include "base/text.h"
#include "diff/release.h"
#include "prove/proof.h"
#include "rules.h"
#include "sheets/workbook.h"
#include "source/changed.h"
#include "triage.h"

const struct mp_option mp_check_options[] = {
    {.name = "strict", .help = "Fail on warnings too", .heading = "Checks"},
    {.name = "with", .value = "SOURCE", .help = "Load other models that selectors name", .repeats = true},
    {.name = "disable", .value = "RULE", .help = "Leave out a warning or a note", .repeats = true},
    {.name = "baseline", .value = "FILE", .help = "Accept the findings that this file lists"},
    {.name = "rule", .value = "RULE", .help = "Show only this rule's findings", .repeats = true, .heading = "Output"},
    {.name = "quiet", .letter = 'q', .help = "Show only the findings that fail the run"},
    {.name = "summary", .help = "Count the findings by model and by rule instead of listing them"},
    {.name = "report",
     .value = "FORMAT=FILE",
     .help = "Also write a text, json, sarif, junit, github or markdown report",
     .repeats = true},
    {0},
};

const struct mp_option mp_target_options[] = {
    {.name = "target",
     .value = "SERVER",
     .help = "The line of Meshery to pack for",
     .choices = "v1|v0.8",
     .fallback = "v1",
     .heading = "Checks"},
    {0},
};

static int disable(struct mp_cli *cli, const char *id, struct mp_error *err) {
    if (mp_cli_check_disabling(cli, id, err) < 0)
        return mp_error_wrap(err, "--disable");
    if (!mp_strings_contain(&cli->triage->rules, id))
        MP_PUSH(&cli->arena, &cli->disabled, id);
    else if (mp_cli_typed(cli, "disable"))
        return mp_error_set(err, MP_ERR_USAGE, "%s is given to both --rule and --disable", id);
    return 0;
}

/* One baseline may serve several commands, and each leaves the others' entries alone. */
static bool is_found_by_validation(const char *id) {
    return !mp_text_equal(id, mp_rule_not_proven.id) && !mp_text_equal(id, mp_rule_breaking_change.id) &&
           !mp_text_equal(id, mp_rule_deleted_model.id) && !mp_text_equal(id, mp_rule_unread_layers.id);
}

int mp_cli_start_checker(struct mp_cli *cli, struct mp_error *err) {
    struct mp_strings ids = mp_cli_rule_ids(cli, "disable");
    for (size_t i = 0; i < ids.count; i++)
        if (disable(cli, ids.items[i], err) < 0)
            return -1;
    struct mp_checker_options options = {
        .validate = {.verbose = cli->verbose || cli->triage->needs_verbose, .disabled = cli->disabled},
        .baseline = mp_cli_declares(cli, "baseline") ? mp_cli_value(cli, "baseline") : NULL,
        .update_baseline = mp_cli_has(cli, "update-baseline"),
        .baseline_accepts_errors = cli->command->baseline_accepts_errors,
        .judges_rule = cli->command->judges_rule ? cli->command->judges_rule : is_found_by_validation,
        .progress = &cli->progress,
    };
    if (mp_cli_declares(cli, "target"))
        mp_target_parse(&options.validate.target, mp_cli_value(cli, "target"));
    if (options.update_baseline && !options.baseline)
        return mp_error_set(err, MP_ERR_USAGE, "--update-baseline needs --baseline FILE");
    return mp_checker_new(&cli->checker, &options, err);
}

int mp_cli_open(const struct mp_catalog **out, struct mp_cli *cli, const char *source, struct mp_error *err) {
    struct mp_source_options options;
    *out = NULL;
    if (mp_names_sheet(mp_path_base(source)) && mp_fs_exists(source) && !mp_fs_is_folder(source)) {
        mp_error_format(err, MP_ERR_INVALID, "%s is one sheet, and sheets are read together", source);
        return mp_error_help(err, "name the folder that holds them");
    }
    if (mp_cli_source_options(&options, cli, err) < 0)
        return -1;
    if (mp_checker_open(out, cli->checker, source, &options, err) < 0)
        return -1;
    MP_PUSH(&cli->arena, &cli->triage->catalogs, *out);
    return 0;
}

/* Opens the sources of --with, once. */
static int index_other_models(struct mp_cli *cli, struct mp_error *err) {
    if (cli->other_models_indexed || !mp_cli_declares(cli, "with"))
        return 0;
    cli->other_models_indexed = true;
    struct mp_strings sources = mp_cli_values(cli, "with");
    for (size_t i = 0; i < sources.count; i++) {
        const struct mp_catalog *catalog = NULL;
        size_t own_findings = cli->findings.count;
        if (mp_cli_open(&catalog, cli, sources.items[i], err) < 0)
            return mp_error_wrap(err, "--with");
        cli->findings.count = own_findings; /* without those of reading sheets */
        mp_checker_index(cli->checker, catalog);
    }
    return 0;
}

int mp_cli_validate_options(const struct mp_validate_options **out, struct mp_cli *cli, struct mp_error *err) {
    *out = mp_checker_validate_options(cli->checker);
    return index_other_models(cli, err);
}

int mp_cli_resolve_within(struct mp_cli *cli, const struct mp_catalog *catalog, struct mp_error *err) {
    if (index_other_models(cli, err) < 0)
        return -1;
    mp_checker_index(cli->checker, catalog);
    return 0;
}

void mp_cli_find_home(struct mp_cli *cli, const char *source) {
    mp_checker_find_home(cli->checker, source);
}

void mp_cli_pass_over(struct mp_cli *cli, const char *model, const struct mp_error *failure) {
    mp_check_report_unreadable(&cli->findings, model, failure);
}

int mp_cli_load(struct mp_package **out, struct mp_cli *cli, const char *source, struct mp_error *err) {
    const struct mp_catalog *catalog = NULL;
    struct mp_findings unreported = {0};
    *out = NULL;
    if (mp_cli_open(&catalog, cli, source, err) < 0 || mp_catalog_load_only(out, catalog, err) < 0)
        return -1;
    mp_validate_errors(&unreported, *out, mp_checker_validate_options(cli->checker));
    mp_findings_free(&unreported);
    return 0;
}

static bool take_findings(struct mp_cli *cli, struct mp_findings *findings, size_t baselined) {
    if (mp_cli_has(cli, "baseline"))
        mp_cli_count(cli, "baselined", baselined);
    bool passed = !mp_cli_fails(cli, findings);
    mp_findings_merge(&cli->findings, findings);
    return passed;
}

bool mp_cli_take_findings(struct mp_cli *cli, struct mp_findings *findings) {
    return take_findings(cli, findings, mp_checker_apply_baseline(cli->checker, findings));
}

void mp_cli_show_baselined(struct mp_cli *cli) {
    size_t count = mp_cli_total(cli, "baselined");
    if (mp_cli_given(cli, "baseline"))
        mp_cli_line(cli, "%s accepts %zu finding%s.", mp_cli_value(cli, "baseline"), count, mp_plural(count));
}

/* Moves the findings and counts of a model that the command validated itself to the run. Says whether it passed. */
static bool record_model(struct mp_cli *cli, const struct mp_package *package, struct mp_findings *findings) {
    mp_cli_count_package(cli, package);
    return mp_cli_take_findings(cli, findings);
}

int mp_cli_check_one(struct mp_package **out, struct mp_cli *cli, const char *source, struct mp_error *err) {
    const struct mp_catalog *catalog = NULL;
    const struct mp_validate_options *options = NULL;
    struct mp_findings findings = {0};
    *out = NULL;
    if (mp_cli_open(&catalog, cli, source, err) < 0 || mp_cli_validate_options(&options, cli, err) < 0 ||
        mp_catalog_load_only(out, catalog, err) < 0)
        return -1;
    mp_checker_begin(cli->checker, catalog);
    mp_validate(&findings, *out, options);
    if (!record_model(cli, *out, &findings)) {
        mp_package_free(*out);
        *out = NULL;
    }
    return 0;
}

bool mp_cli_record_result(struct mp_cli *cli, struct mp_check_result *model) {
    if (model->unreadable) {
        mp_findings_merge(&cli->findings, &model->findings);
        return false;
    }
    mp_cli_count(cli, "models", model->models);
    mp_cli_count(cli, "components", model->components);
    mp_cli_count(cli, "relationships", model->relationships);
    return take_findings(cli, &model->findings, model->baselined);
}

struct each {
    struct mp_cli *cli;
    mp_model_preparer *prepare;
    mp_model_visitor *visit;
    void *context;
};

static void prepare_model(void *context, const struct mp_package *package, bool has_errors) {
    const struct each *each = context;
    each->prepare(each->context, package, has_errors);
}

static int take_model(void *context, struct mp_check_result *model, struct mp_error *err) {
    const struct each *each = context;
    struct mp_cli *cli = each->cli;
    bool passed = mp_cli_record_result(cli, model);
    int rc = each->visit && !model->unreadable ? each->visit(cli, model->package, passed, each->context, err) : 0;
    mp_cli_show_findings(cli);
    return rc;
}

int mp_cli_prepare_each(struct mp_cli *cli, const struct mp_catalog *catalog, mp_model_preparer *prepare,
                        mp_model_visitor *visit, void *context, struct mp_error *err) {
    if (index_other_models(cli, err) < 0)
        return -1;
    struct each each = {cli, prepare, visit, context};
    struct mp_check_visitor visitor = {.visit = take_model,
                                       .prepare = prepare ? prepare_model : NULL,
                                       .context = &each,
                                       .needs_packages = visit != NULL};
    return mp_checker_run(cli->checker, catalog, visitor, err);
}

int mp_cli_check_each(struct mp_cli *cli, const struct mp_catalog *catalog, mp_model_visitor *visit, void *context,
                      struct mp_error *err) {
    return mp_cli_prepare_each(cli, catalog, NULL, visit, context, err);
}
