// SPDX-License-Identifier: Apache-2.0
#include "validate/validate.h"

#include "base/text.h"
#include "base/workers.h"
#include "validate/errors/errors.h"
#include "validate/warnings/warnings.h"

#include <stdlib.h>

struct run {
    struct mp_package *package;
    const struct mp_validate_options *options;
    struct mp_findings *by_file;
};

static void check_file(void *context, size_t index) {
    struct run *run = context;
    mp_errors_check_file(&run->by_file[index], run->package, run->package->files.items[index], run->options);
}

static void run_gate(struct mp_findings *findings, struct mp_package *package,
                     const struct mp_validate_options *options) {
    struct run run = {package, options, mp_alloc(package->files.count, sizeof *run.by_file)};
    size_t bytes = 0;
    for (size_t i = 0; i < package->files.count; i++)
        bytes += package->files.items[i]->size;
    mp_workers_run_if(bytes > MP_WORTHWHILE_BYTES, package->files.count, check_file, &run);
    for (size_t i = 0; i < package->files.count; i++)
        mp_findings_merge(findings, &run.by_file[i]);
    free(run.by_file);
    mp_package_refresh_names(package);
    mp_errors_check_package(findings, package, options);
}

static bool is_unwanted(const struct mp_finding *finding, void *context) {
    const struct mp_validate_options *options = context;
    return finding->severity != MP_SEVERITY_ERROR && (mp_strings_contain(&options->disabled, finding->rule->id) ||
                                                      (finding->rule->verbose_only && !options->verbose));
}

struct linting {
    struct mp_findings *findings;
    const struct mp_package *package;
    const struct mp_validate_options *options;
};

static void run_lint(void *context) {
    const struct linting *linting = context;
    mp_lint_package(linting->findings, linting->package, linting->options);
}

static void run_meanwhile(void *context) {
    const struct linting *linting = context;
    linting->options->meanwhile.run(linting->package, linting->options->meanwhile.context);
}

void mp_validate(struct mp_findings *findings, struct mp_package *package, const struct mp_validate_options *options) {
    struct mp_findings found = {0};
    run_gate(&found, package, options);
    struct linting linting = {&found, package, options};
    if (options->meanwhile.run && !mp_findings_count(&found, MP_SEVERITY_ERROR))
        mp_workers_run_beside(run_lint, run_meanwhile, &linting);
    else if (!options->errors_only)
        run_lint(&linting);
    mp_findings_drop(&found, 0, is_unwanted, (void *)options);
    mp_findings_sort(&found);
    mp_findings_merge(findings, &found);
}
