// SPDX-License-Identifier: Apache-2.0
/* Checks the models of opened sources, on all cores, against each other and a baseline. */
#include "source/check.h"

#include "base/map.h"
#include "base/text.h"
#include "base/workers.h"
#include "findings/baseline.h"
#include "model/home.h"
#include "model/identity.h"
#include "model/index.h"
#include "scheme/icon.h"
#include "source/builds.h"
#include "source/changed.h"

#include <stdatomic.h>
#include <stdlib.h>

/* How many models each worker may be ahead of the visitor. Findings take far less memory than packages. */
enum { AHEAD_WITH_PACKAGES = 2, AHEAD_WITH_FINDINGS = 64 };

const struct mp_rule mp_rule_unreadable_model = {
    .id = "unreadable-model",
    .severity = MP_SEVERITY_ERROR,
    .summary = "A model of a catalog that cannot be read",
    .reason = "One of its files could not be read, or it is past the limits for one model. The run goes on with the "
              "other models.",
};

const struct mp_rule mp_rule_unread_layers = {
    .id = "unread-layers",
    .severity = MP_SEVERITY_WARNING,
    .summary = "An image that Meshery would not read whole",
    .reason =
        "Meshery reads only the first layer of an uploaded image, and no zstd. `import`, `sync`, `push` and `pull` "
        "pack such an image anew, so only `validate` reports it.",
};

struct mp_checker {
    struct mp_arena arena;
    struct mp_checker_options options;
    struct mp_baseline *baseline;
    MP_VEC(struct mp_catalog *) catalogs;
    struct mp_map sources;    /* by catalog, the SOURCE that it was opened from */
    struct mp_package *home;  /* the last one found, since the files of a model tend to be named together */
    struct mp_map superseded; /* by catalog, a bool for each model; only under mp_checker_take_latest() */
    struct mp_changed *changed;
    atomic_size_t inherited;
};

int mp_checker_new(struct mp_checker **out, const struct mp_checker_options *options, struct mp_error *err) {
    struct mp_checker *checker = mp_alloc(1, sizeof *checker);
    checker->options = *options;
    checker->options.validate.model_index = mp_model_index_new();
    *out = checker;
    if (!options->baseline)
        return 0;
    if (mp_baseline_load(&checker->baseline, options->baseline, options->update_baseline, err) < 0)
        return -1;
    mp_baseline_judge_only(checker->baseline, options->judges_rule);
    return 0;
}

int mp_checker_finish(struct mp_checker *checker, struct mp_findings *findings, struct mp_error *err) {
    if (!checker->baseline)
        return 0;
    if (checker->options.update_baseline)
        return mp_baseline_save(checker->baseline, &checker->options.validate.disabled, err);
    mp_baseline_report_stale(findings, checker->baseline, &checker->options.validate.disabled);
    return 0;
}

void mp_checker_free(struct mp_checker *checker) {
    if (!checker)
        return;
    mp_model_index_free(checker->options.validate.model_index);
    mp_icon_cache_free(checker->options.validate.icon_cache);
    mp_changed_free(checker->changed);
    mp_baseline_free(checker->baseline);
    mp_package_free(checker->home);
    for (size_t i = 0; i < checker->catalogs.count; i++)
        mp_catalog_free(checker->catalogs.items[i]);
    mp_arena_free(&checker->arena);
    free(checker);
}

void mp_checker_adopt(struct mp_checker *checker, struct mp_catalog *catalog, const char *source) {
    MP_PUSH(&checker->arena, &checker->catalogs, catalog);
    *mp_map_slot_ptr(&checker->arena, &checker->sources, catalog) = mp_arena_strdup(&checker->arena, source);
}

int mp_checker_open(const struct mp_catalog **out, struct mp_checker *checker, const char *source,
                    const struct mp_source_options *options, struct mp_error *err) {
    struct mp_catalog *catalog = NULL;
    if (mp_source_open(&catalog, source, options, err) < 0)
        return -1;
    mp_checker_adopt(checker, catalog, source);
    *out = catalog;
    return 0;
}

void mp_checker_index(struct mp_checker *checker, const struct mp_catalog *catalog) {
    mp_model_index_add(checker->options.validate.model_index, catalog);
}

void mp_checker_find_home(struct mp_checker *checker, const char *source) {
    const char *folder = mp_model_home(&checker->arena, source);
    if (folder && !(checker->home && mp_text_equal(checker->home->folder, folder))) {
        struct mp_catalog *catalog = NULL;
        struct mp_error ignored; /* the user did not name this model, so a fault in it fails nothing */
        mp_package_free(checker->home);
        checker->home = NULL;
        if (mp_catalog_open_path(&catalog, folder, &ignored) == 0)
            mp_catalog_load_only(&checker->home, catalog, &ignored);
        mp_catalog_free(catalog);
    }
    checker->options.validate.home = folder ? checker->home : NULL;
}

const struct mp_validate_options *mp_checker_validate_options(const struct mp_checker *checker) {
    return &checker->options.validate;
}

static void cover(struct mp_checker *checker, const struct mp_catalog *catalog, const char *source) {
    const bool *superseded = mp_map_get_ptr(&checker->superseded, catalog);
    if (!superseded)
        mp_baseline_cover(checker->baseline, source);
    for (size_t i = 0; superseded && i < mp_catalog_count(catalog); i++)
        if (!superseded[i])
            mp_baseline_cover(checker->baseline, mp_catalog_display(catalog, i));
}

void mp_checker_begin(struct mp_checker *checker, const struct mp_catalog *catalog) {
    const char *source = mp_map_get_ptr(&checker->sources, catalog);
    /* One file cannot show that a finding about several, such as a duplicate, is gone. */
    if (checker->baseline && source && !checker->options.validate.home && !checker->changed)
        cover(checker, catalog, source);
    if (checker->baseline)
        mp_builds_share_baseline(checker->baseline, catalog);
    if (mp_catalog_count(catalog) > 1)
        mp_checker_index(checker, catalog);
    if (mp_catalog_count(catalog) > 1 && !checker->options.validate.icon_cache)
        checker->options.validate.icon_cache = mp_icon_cache_new();
}

size_t mp_checker_apply_baseline(struct mp_checker *checker, struct mp_findings *findings) {
    if (!checker->baseline)
        return 0;
    return mp_baseline_filter(checker->baseline, findings, checker->options.baseline_accepts_errors);
}

int mp_checker_take_changed(const struct mp_changed_summary **out, struct mp_checker *checker,
                            const struct mp_catalog *const *catalogs, size_t count, const char *ref,
                            struct mp_error *err) {
    struct mp_changed_catalogs all = {0};
    struct mp_map checked = {0};
    for (size_t i = 0; i < count; i++)
        *mp_map_slot_ptr(&checker->arena, &checked, catalogs[i]) = checker;
    /* In the order of the model index, where the first of two equal versions wins. */
    for (int is_checked = 0; is_checked <= 1; is_checked++)
        for (size_t i = 0; i < checker->catalogs.count; i++) {
            const struct mp_catalog *catalog = checker->catalogs.items[i];
            if ((mp_map_get_ptr(&checked, catalog) != NULL) == is_checked)
                MP_PUSH(&checker->arena, &all,
                        (struct mp_changed_catalog){catalog, mp_map_get_ptr(&checker->sources, catalog), is_checked});
        }
    if (mp_changed_find(&checker->changed, all, ref, err) < 0)
        return -1;
    mp_changed_add_dependents(checker->changed);
    *out = mp_changed_summary(checker->changed);
    return 0;
}

size_t mp_checker_take_latest(struct mp_checker *checker, struct mp_catalogs catalogs) {
    size_t left_out = 0;
    checker->superseded = mp_catalogs_superseded(&checker->arena, catalogs);
    for (size_t i = 0; i < catalogs.count; i++) {
        const bool *superseded = mp_map_get_ptr(&checker->superseded, catalogs.items[i]);
        for (size_t k = 0; k < mp_catalog_count(catalogs.items[i]); k++)
            left_out += superseded[k];
    }
    return left_out;
}

bool mp_checker_takes(const struct mp_checker *checker, const struct mp_catalog *catalog, size_t index) {
    const bool *superseded = mp_map_get_ptr(&checker->superseded, catalog);
    if (superseded && superseded[index])
        return false;
    return !checker->changed || mp_changed_takes(checker->changed, catalog, index);
}

bool mp_checker_may_fix(const struct mp_checker *checker, const struct mp_catalog *catalog, size_t index) {
    return mp_checker_takes(checker, catalog, index) &&
           (!checker->changed || mp_changed_differs(checker->changed, catalog, index));
}

void mp_checker_keep_new(struct mp_checker *checker, struct mp_findings *findings, struct mp_changed_model model) {
    model.options = &checker->options.validate;
    model.errors_too = checker->options.baseline_accepts_errors;
    if (checker->changed)
        checker->inherited += mp_changed_keep_new(findings, checker->changed, &model);
}

size_t mp_checker_inherited(const struct mp_checker *checker) {
    return checker->inherited;
}

void mp_check_report_unreadable(struct mp_findings *findings, const char *model, const struct mp_error *failure) {
    mp_findings_add(findings, &mp_rule_unreadable_model, mp_at_name(model), "%s", failure->message);
    mp_findings_help(findings, "%s", failure->help);
}

void mp_check_layers(struct mp_findings *findings, const struct mp_checker *checker, const struct mp_catalog *catalog) {
    for (size_t i = 0; i < mp_catalog_count(catalog); i++) {
        if (!mp_catalog_has_unread_layers(catalog, i) || !mp_checker_takes(checker, catalog, i) ||
            mp_strings_contain(&checker->options.validate.disabled, mp_rule_unread_layers.id))
            continue;
        mp_findings_add(findings, &mp_rule_unread_layers, mp_at_name(mp_catalog_display(catalog, i)),
                        "uploaded as it is, this image loses files: Meshery reads only its first layer, and no zstd");
        mp_findings_help(findings, "upload it with `meshpack import`, or pack it anew with `meshpack build`");
    }
}

struct run {
    struct mp_checker *checker;
    const struct mp_catalog *catalog;
    struct mp_check_visitor visitor;
    MP_VEC(size_t) taken; /* indexes into the catalog */
    size_t window;
    struct mp_check_result *models; /* by turn % window */
    struct mp_error *err;
    atomic_size_t done;
};

struct validation {
    const struct run *run;
    struct mp_check_result *model;
    bool has_errors;
};

static void find_warnings(void *context) {
    const struct validation *validation = context;
    struct mp_check_result *model = validation->model;
    mp_validate_warnings(&model->findings, model->package, &validation->run->checker->options.validate);
}

static void prepare(void *context) {
    const struct validation *validation = context;
    const struct mp_check_visitor *visitor = &validation->run->visitor;
    visitor->prepare(visitor->context, validation->model->package, validation->has_errors);
}

/* The search for warnings uses one core, so a model that is alone leaves the others to the visitor. */
static void validate(const struct run *run, struct mp_check_result *model) {
    mp_validate_errors(&model->findings, model->package, &run->checker->options.validate);
    struct validation validation = {run, model, mp_findings_count(&model->findings, MP_SEVERITY_ERROR) > 0};
    if (run->visitor.prepare)
        mp_workers_run_beside(find_warnings, prepare, &validation);
    else
        find_warnings(&validation);
}

static void check_model(void *context, size_t turn) {
    struct run *run = context;
    size_t index = run->taken.items[turn];
    struct mp_check_result *model = &run->models[turn % run->window];
    mp_catalog_loader *load = run->visitor.needs_packages ? mp_catalog_load : mp_catalog_load_lean;
    struct mp_error err;
    model->index = index;
    if (load(&model->package, run->catalog, index, &err) < 0) {
        model->unreadable = true;
        mp_check_report_unreadable(&model->findings, mp_catalog_display(run->catalog, index), &err);
        if (mp_catalog_count(run->catalog) == 1)
            *run->err = err;
        return;
    }
    struct mp_package *package = model->package;
    package->catalog_index = index;
    validate(run, model);
    mp_checker_keep_new(run->checker, &model->findings, (struct mp_changed_model){run->catalog, index, package});
    model->models = package->models.count;
    model->components = package->components.count;
    model->relationships = package->relationships.count;
    if (!run->visitor.needs_packages) {
        mp_package_free(package);
        model->package = NULL;
    }
    mp_progress_update(run->checker->options.progress, "Checking models", MP_PROGRESS_ITEMS,
                       atomic_fetch_add(&run->done, 1) + 1, run->taken.count);
}

static void clear_result(struct mp_check_result *model) {
    mp_package_free(model->package);
    mp_findings_free(&model->findings);
    *model = (struct mp_check_result){0};
}

static int visit_model(void *context, size_t turn) {
    struct run *run = context;
    struct mp_check_result *model = &run->models[turn % run->window];
    if (model->unreadable && mp_catalog_count(run->catalog) == 1)
        return -1;
    if (!model->unreadable)
        model->baselined = mp_checker_apply_baseline(run->checker, &model->findings);
    int rc = run->visitor.visit(run->visitor.context, model, run->err);
    clear_result(model);
    return rc;
}

int mp_checker_run(struct mp_checker *checker, const struct mp_catalog *catalog, struct mp_check_visitor visitor,
                   struct mp_error *err) {
    struct run run = {.checker = checker, .catalog = catalog, .visitor = visitor, .err = err};
    run.window = mp_workers_count() * (visitor.needs_packages ? AHEAD_WITH_PACKAGES : AHEAD_WITH_FINDINGS);
    run.models = mp_alloc(run.window, sizeof *run.models);
    for (size_t i = 0; i < mp_catalog_count(catalog); i++)
        if (mp_checker_takes(checker, catalog, i))
            MP_PUSH(&checker->arena, &run.taken, i);
    mp_checker_begin(checker, catalog);
    int rc = mp_workers_stream(run.taken.count, run.window, check_model, visit_model, &run);
    for (size_t i = 0; i < run.window; i++)
        clear_result(&run.models[i]);
    free(run.models);
    return rc;
}
