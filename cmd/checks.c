// SPDX-License-Identifier: Apache-2.0
#include "checks.h"

#include "base/text.h"
#include "base/workers.h"
#include "findings/baseline.h"
#include "model/home.h"
#include "model/index.h"
#include "rules.h"

#include <stdatomic.h>
#include <stdlib.h>

/* Models checked between two visits. Without a visitor only their findings are kept, so there can be more. */
enum { MODELS_PER_WORKER = 2, UNVISITED_MODELS_PER_WORKER = 64 };

const struct mp_option mp_check_options[] = {
    {.name = "strict", .help = "Fail on warnings too"},
    {.name = "with", .value = "SOURCE", .help = "Load other models that selectors name", .repeats = true},
    {.name = "disable", .value = "RULE", .help = "Leave out a warning or a note", .repeats = true},
    {.name = "baseline", .value = "FILE", .help = "Accept the findings that this file lists"},
    {.name = "report",
     .value = "FORMAT=FILE",
     .help = "Also write a text, json, sarif, junit or github report",
     .repeats = true},
    {0},
};

const struct mp_option mp_target_options[] = {
    {.name = "target",
     .value = "SERVER",
     .help = "The line of Meshery to pack for",
     .choices = "v1|v0.8",
     .fallback = "v1"},
    {0},
};

struct opened {
    struct mp_catalog *catalog;
    const char *source;
    bool in_index;
};

struct mp_checks {
    struct mp_validate_options options;
    struct mp_baseline *baseline;
    MP_VEC(struct opened) opened;
    struct mp_package *home; /* the last one found, since the files of a model tend to be named together */
};

static int disable(struct mp_cli *cli, const char *id, struct mp_error *err) {
    struct mp_rules rules = mp_cli_rules(&cli->arena);
    if (mp_cli_rules_keep_only(&rules, id, err) < 0)
        return mp_error_wrap(err, "--disable");
    if (rules.items[0]->severity == MP_SEVERITY_ERROR) {
        mp_error_format(err, MP_ERR_USAGE,
                        "%s is an error, which cannot be disabled: a server would lose part of the model", id);
        return mp_error_help(err,
                             "mend it; until then, `meshpack validate --baseline FILE --update-baseline` accepts it");
    }
    MP_PUSH(&cli->arena, &cli->disabled, id);
    return 0;
}

int mp_checks_start(struct mp_cli *cli, struct mp_error *err) {
    struct mp_checks *checks = cli->checks = mp_arena_alloc(&cli->arena, 1, sizeof *checks);
    struct mp_strings values = mp_cli_values(cli, "disable");
    struct mp_strings ids = mp_text_split(&cli->arena, mp_text_join(&cli->arena, &values, ","), ',');
    for (size_t i = 0; values.count && i < ids.count; i++)
        if (disable(cli, ids.items[i], err) < 0)
            return -1;
    checks->options = (struct mp_validate_options){.verbose = cli->verbose, .disabled = cli->disabled};
    mp_target_parse(&checks->options.target, mp_cli_value(cli, "target"));
    const char *baseline = mp_cli_value(cli, "baseline");
    bool to_update = mp_cli_given(cli, "update-baseline");
    if (to_update && !baseline)
        return mp_error_set(err, MP_ERR_USAGE, "--update-baseline needs --baseline FILE");
    return baseline ? mp_baseline_load(&checks->baseline, baseline, to_update, err) : 0;
}

int mp_checks_finish(struct mp_cli *cli, struct mp_error *err) {
    struct mp_baseline *baseline = cli->checks->baseline;
    if (baseline && mp_cli_given(cli, "update-baseline"))
        return mp_baseline_save(baseline, &cli->disabled, err);
    if (baseline)
        mp_baseline_report_stale(&cli->findings, baseline, &cli->disabled);
    return 0;
}

void mp_checks_free(struct mp_checks *checks) {
    if (!checks)
        return;
    mp_model_index_free(checks->options.model_index);
    mp_baseline_free(checks->baseline);
    mp_package_free(checks->home);
    for (size_t i = 0; i < checks->opened.count; i++)
        mp_catalog_free(checks->opened.items[i].catalog);
}

int mp_cli_open(const struct mp_catalog **out, struct mp_cli *cli, const char *source, struct mp_error *err) {
    struct mp_source_options options;
    struct mp_catalog *catalog = NULL;
    *out = NULL;
    if (mp_cli_source_options(&options, cli, err) < 0 || mp_source_open(&catalog, source, &options, err) < 0)
        return -1;
    MP_PUSH(&cli->arena, &cli->checks->opened, (struct opened){.catalog = catalog, .source = source});
    *out = catalog;
    return 0;
}

static struct opened *find_opened(const struct mp_checks *checks, const struct mp_catalog *catalog) {
    for (size_t i = checks->opened.count; i--;)
        if (checks->opened.items[i].catalog == catalog)
            return &checks->opened.items[i];
    return NULL;
}

static void add_to_index(struct mp_checks *checks, const struct mp_catalog *catalog) {
    struct opened *opened = find_opened(checks, catalog);
    if (opened && opened->in_index)
        return;
    if (opened)
        opened->in_index = true;
    mp_model_index_add(checks->options.model_index, catalog);
}

int mp_cli_validate_options(const struct mp_validate_options **out, struct mp_cli *cli, struct mp_error *err) {
    *out = &cli->checks->options;
    if (cli->checks->options.model_index)
        return 0;
    cli->checks->options.model_index = mp_model_index_new();
    struct mp_strings sources = mp_cli_values(cli, "with");
    for (size_t i = 0; i < sources.count; i++) {
        const struct mp_catalog *catalog = NULL;
        if (mp_cli_open(&catalog, cli, sources.items[i], err) < 0)
            return mp_error_wrap(err, "--with");
        add_to_index(cli->checks, catalog);
    }
    return 0;
}

int mp_cli_resolve_within(struct mp_cli *cli, const struct mp_catalog *catalog, struct mp_error *err) {
    const struct mp_validate_options *options = NULL;
    if (mp_cli_validate_options(&options, cli, err) < 0)
        return -1;
    add_to_index(cli->checks, catalog);
    return 0;
}

/* The user did not name this model, so one that cannot be read fails nothing. */
static struct mp_package *load_home(const char *folder) {
    struct mp_catalog *catalog = NULL;
    struct mp_package *package = NULL;
    struct mp_error ignored;
    if (mp_catalog_open_path(&catalog, folder, &ignored) == 0)
        mp_catalog_load_only(&package, catalog, &ignored);
    mp_catalog_free(catalog);
    return package;
}

void mp_cli_find_home(struct mp_cli *cli, const char *source) {
    struct mp_checks *checks = cli->checks;
    const char *folder = mp_model_home(&cli->arena, source);
    if (folder && !(checks->home && mp_text_equal(checks->home->folder, folder))) {
        mp_package_free(checks->home);
        checks->home = load_home(folder);
    }
    checks->options.home = folder ? checks->home : NULL;
}

void mp_cli_while_linting(struct mp_cli *cli, struct mp_meanwhile meanwhile) {
    cli->checks->options.meanwhile = meanwhile;
}

int mp_cli_load(struct mp_package **out, struct mp_cli *cli, const char *source, struct mp_error *err) {
    const struct mp_catalog *catalog = NULL;
    struct mp_findings unreported = {0};
    *out = NULL;
    if (mp_cli_open(&catalog, cli, source, err) < 0 || mp_catalog_load_only(out, catalog, err) < 0)
        return -1;
    mp_validate(&unreported, *out,
                &(struct mp_validate_options){.target = cli->checks->options.target, .errors_only = true});
    mp_findings_free(&unreported);
    return 0;
}

/* Moves a model's findings to the run, and says whether it passed. Only `validate` lets a baseline accept errors. */
static bool record(struct mp_cli *cli, struct mp_findings *findings, const struct mp_package *package) {
    mp_cli_count_package(cli, package);
    if (cli->checks->baseline)
        mp_cli_count(
            cli, "baselined",
            mp_baseline_filter(cli->checks->baseline, findings, mp_text_equal(cli->command->name, "validate")));
    bool passed = !mp_cli_fails(cli, findings);
    mp_findings_merge(&cli->findings, findings);
    return passed;
}

static int begin_checking(struct mp_cli *cli, const struct mp_catalog *catalog, struct mp_error *err) {
    const struct mp_validate_options *options = NULL;
    const struct opened *opened = find_opened(cli->checks, catalog);
    /* One file cannot show that a finding about several, such as a duplicate, is gone. */
    if (cli->checks->baseline && opened && !cli->checks->options.home)
        mp_baseline_cover(cli->checks->baseline, opened->source);
    return mp_catalog_count(catalog) > 1 ? mp_cli_resolve_within(cli, catalog, err)
                                         : mp_cli_validate_options(&options, cli, err);
}

int mp_cli_check_one(struct mp_package **out, struct mp_cli *cli, const char *source, struct mp_error *err) {
    const struct mp_catalog *catalog = NULL;
    struct mp_findings findings = {0};
    *out = NULL;
    if (mp_cli_open(&catalog, cli, source, err) < 0 || begin_checking(cli, catalog, err) < 0 ||
        mp_catalog_load_only(out, catalog, err) < 0)
        return -1;
    mp_validate(&findings, *out, &cli->checks->options);
    if (!record(cli, &findings, *out)) {
        mp_package_free(*out);
        *out = NULL;
    }
    return 0;
}

struct checked {
    struct mp_package *package; /* if a visitor wants it */
    struct mp_package counts;   /* only the lengths of its lists */
    struct mp_findings findings;
    struct mp_error *failure;
};

struct batch {
    struct mp_cli *cli;
    const struct mp_catalog *catalog;
    mp_model_visitor *visit;
    void *context;
    size_t first;
    struct checked *models;
    atomic_size_t done;
};

static void check_model(void *context, size_t index) {
    struct batch *batch = context;
    struct checked *model = &batch->models[index];
    struct mp_package *package = NULL;
    struct mp_error err;
    *model = (struct checked){0};
    if (mp_catalog_load(&package, batch->catalog, batch->first + index, &err) < 0) {
        model->failure = mp_alloc(1, sizeof err);
        *model->failure = err;
        return;
    }
    mp_validate(&model->findings, package, &batch->cli->checks->options);
    model->counts = (struct mp_package){.models.count = package->models.count,
                                        .components.count = package->components.count,
                                        .relationships.count = package->relationships.count};
    if (batch->visit)
        model->package = package;
    else
        mp_package_free(package);
    mp_progress_update(&batch->cli->progress, "Checking models", MP_PROGRESS_ITEMS,
                       atomic_fetch_add(&batch->done, 1) + 1, mp_catalog_count(batch->catalog));
}

void mp_cli_pass_over(struct mp_cli *cli, const char *model, const struct mp_error *failure) {
    mp_findings_add(&cli->findings, &mp_rule_unreadable_model, mp_at_name(model), "%s", failure->message);
    mp_findings_help(&cli->findings, "%s", failure->help);
}

static int report_model(struct batch *batch, size_t index, struct mp_error *err) {
    struct checked *model = &batch->models[index];
    if (model->failure && mp_catalog_count(batch->catalog) == 1) {
        *err = *model->failure;
        return -1;
    }
    if (model->failure) {
        mp_cli_pass_over(batch->cli, mp_catalog_display(batch->catalog, batch->first + index), model->failure);
        return 0;
    }
    bool passed = record(batch->cli, &model->findings, &model->counts);
    return batch->visit ? batch->visit(batch->cli, model->package, passed, batch->context, err) : 0;
}

int mp_cli_check_each(struct mp_cli *cli, const struct mp_catalog *catalog, mp_model_visitor *visit, void *context,
                      struct mp_error *err) {
    size_t total = mp_catalog_count(catalog),
           size = mp_workers_count() * (visit ? MODELS_PER_WORKER : UNVISITED_MODELS_PER_WORKER);
    struct batch batch = {.cli = cli, .catalog = catalog, .visit = visit, .context = context};
    batch.models = mp_alloc(size < total ? size : total, sizeof *batch.models);
    int rc = begin_checking(cli, catalog, err);
    for (; rc == 0 && batch.first < total; batch.first += size) {
        size_t count = total - batch.first < size ? total - batch.first : size;
        mp_workers_run(count, check_model, &batch);
        for (size_t i = 0; i < count; i++) {
            rc = rc < 0 ? rc : report_model(&batch, i, err);
            mp_package_free(batch.models[i].package);
            mp_findings_free(&batch.models[i].findings);
            free(batch.models[i].failure);
        }
        mp_cli_show_findings(cli);
    }
    free(batch.models);
    return rc;
}
