// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "source/source.h"
#include "validate/validate.h"

/* One run's way from sources to findings: open, resolve selectors, validate on all cores, apply the baseline. */
struct mp_checker;

struct mp_checker_options {
    struct mp_validate_options validate; /* the checker sets its `model_index` and `home` */
    const char *baseline;                /* a file, or NULL */
    bool update_baseline;                /* accept every finding, and write the file at the end */
    bool baseline_accepts_errors;        /* else only warnings */
    bool (*judges_rule)(const char *id); /* see mp_baseline_judge_only() */
    const struct mp_progress *progress;
};

/* The caller calls mp_checker_free() whatever the result. */
int mp_checker_new(struct mp_checker **out, const struct mp_checker_options *options, struct mp_error *err);
/* Reports the stale entries of the baseline, or writes the updated one. */
int mp_checker_finish(struct mp_checker *checker, struct mp_findings *findings, struct mp_error *err);
void mp_checker_free(struct mp_checker *checker);

/* The checker owns the catalog. */
int mp_checker_open(const struct mp_catalog **out, struct mp_checker *checker, const char *source,
                    const struct mp_source_options *options, struct mp_error *err);
/* The same for a catalog that the caller made of `source`. */
void mp_checker_adopt(struct mp_checker *checker, struct mp_catalog *catalog, const char *source);
/* Lets selectors name the models of a catalog. */
void mp_checker_index(struct mp_checker *checker, const struct mp_catalog *catalog);
/* Call before checking a source: if it is one file of a model, its selectors are then resolved in that model. */
void mp_checker_find_home(struct mp_checker *checker, const char *source);
const struct mp_validate_options *mp_checker_validate_options(const struct mp_checker *checker);

/* For a caller that validates a model itself. The first comes before that, and the second gives how many it removed. */
void mp_checker_begin(struct mp_checker *checker, const struct mp_catalog *catalog);
size_t mp_checker_apply_baseline(struct mp_checker *checker, struct mp_findings *findings);

struct mp_changed_summary;
struct mp_changed_model;
/*
 * From now on, of these catalogs only the models are taken that a change in git bears on, and only their new findings
 * are kept. Open all other sources first. The checker owns the summary.
 */
int mp_checker_take_changed(const struct mp_changed_summary **out, struct mp_checker *checker,
                            const struct mp_catalog *const *catalogs, size_t count, const char *ref,
                            struct mp_error *err);
/* From now on, only the newest version of each model in these catalogs is taken. Gives how many are left out. */
size_t mp_checker_take_latest(struct mp_checker *checker, struct mp_catalogs catalogs);
/* For a caller that goes through the models itself. The second does nothing without mp_checker_take_changed(). */
bool mp_checker_takes(const struct mp_checker *checker, const struct mp_catalog *catalog, size_t index);
void mp_checker_keep_new(struct mp_checker *checker, struct mp_findings *findings, struct mp_changed_model model);
/* Whether --fix may edit the model: it is taken, and not merely for its relationships into a change. */
bool mp_checker_may_fix(const struct mp_checker *checker, const struct mp_catalog *catalog, size_t index);
/* How many errors and warnings were left out as not new. */
size_t mp_checker_inherited(const struct mp_checker *checker);

struct mp_check_result {
    size_t index;               /* in the catalog */
    struct mp_package *package; /* NULL if it could not be read, or if packages are not kept */
    size_t models, components, relationships;
    struct mp_findings findings; /* the visitor may take them */
    size_t baselined;
    bool unreadable; /* its one finding says why */
};

struct mp_check_visitor {
    int (*visit)(void *context, struct mp_check_result *model, struct mp_error *err); /* -1 stops the run */
    /*
     * Optional. Gets each package, on any thread and in any order, while its warnings are looked for. Work that is done
     * here uses all cores, and needs no package to be kept.
     */
    void (*prepare)(void *context, const struct mp_package *package, bool has_errors);
    void *context;
    bool needs_packages; /* else they are lean (model/lean.h), and freed before the visit */
};

/*
 * Validates every model of a catalog on all cores, and meanwhile visits each in order on this thread. A model that
 * cannot be read fails the run only if it is the only one.
 */
int mp_checker_run(struct mp_checker *checker, const struct mp_catalog *catalog, struct mp_check_visitor visitor,
                   struct mp_error *err);

extern const struct mp_rule mp_rule_unread_layers;
/* For `validate` alone, since the other commands pack such an image anew. */
void mp_check_layers(struct mp_findings *findings, const struct mp_checker *checker, const struct mp_catalog *catalog);

extern const struct mp_rule mp_rule_unreadable_model;
/* Makes a finding of the failure to load one model of a catalog, so that a run can go on. */
void mp_check_report_unreadable(struct mp_findings *findings, const char *model, const struct mp_error *failure);
