// SPDX-License-Identifier: Apache-2.0
/* Validates a package: first its errors, on all cores, and then its warnings. */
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

void mp_validate_errors(struct mp_findings *findings, struct mp_package *package,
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

static bool is_hidden(const struct mp_finding *finding, void *context) {
    const struct mp_validate_options *options = context;
    return finding->severity != MP_SEVERITY_ERROR && (mp_strings_contain(&options->disabled, finding->rule->id) ||
                                                      (finding->rule->verbose_only && !options->verbose));
}

/* One cell of a sheet may go into every component. `context` holds the finding before, in sorted order. */
static bool repeats_cell(const struct mp_finding *finding, void *context) {
    const struct mp_finding **previous = context, *other = *previous;
    *previous = finding;
    return other && other->rule == finding->rule && other->line == finding->line && other->column == finding->column &&
           mp_text_equal(other->file, finding->file) && mp_text_equal(other->message, finding->message);
}

void mp_validate_warnings(struct mp_findings *findings, const struct mp_package *package,
                          const struct mp_validate_options *options) {
    mp_lint_package(findings, package, options);
    mp_findings_drop(findings, 0, is_hidden, (void *)options);
    mp_findings_sort(findings);
    const struct mp_finding *previous = NULL;
    if (package->model && package->model->file->origins)
        mp_findings_drop(findings, 0, repeats_cell, (void *)&previous);
}

void mp_validate(struct mp_findings *findings, struct mp_package *package, const struct mp_validate_options *options) {
    struct mp_findings found = {0};
    mp_validate_errors(&found, package, options);
    mp_validate_warnings(&found, package, options);
    mp_findings_merge(findings, &found);
}
