// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "cli.h"
#include "oci/image.h"
#include "source/check.h"

/* Opening and validating a SOURCE, the same way for every command. An option that a command lacks has its default. */

extern const struct mp_option mp_check_options[];  /* --strict, --with, --disable, --baseline, and what to show */
extern const struct mp_option mp_target_options[]; /* --target */
extern const struct mp_option mp_source_options[]; /* TLS, --timeout and signing in to an OCI registry */

int mp_cli_source_options(struct mp_source_options *out, struct mp_cli *cli, struct mp_error *err);
/* With `created` from SOURCE_DATE_EPOCH, and --compression. */
int mp_cli_image_options(struct mp_image_options *out, const struct mp_cli *cli, struct mp_error *err);
/* From --target, --disable, --with and --verbose. The run owns them. */
int mp_cli_validate_options(const struct mp_validate_options **out, struct mp_cli *cli, struct mp_error *err);

/* The run owns the catalog. */
int mp_cli_open(const struct mp_catalog **out, struct mp_cli *cli, const char *source, struct mp_error *err);

/* Lets selectors name the models of an opened catalog, as if it were given to --with. */
int mp_cli_resolve_within(struct mp_cli *cli, const struct mp_catalog *catalog, struct mp_error *err);

/* Call before checking a source: if it is one file of a model, its selectors are then resolved in that model. */
void mp_cli_find_home(struct mp_cli *cli, const char *source);

/* Loads the one model of a source with its `packed` trees, reporting no findings. The caller frees it. */
int mp_cli_load(struct mp_package **out, struct mp_cli *cli, const char *source, struct mp_error *err);

/* Makes a finding of the failure to load one model of a catalog, so that the run can go on. */
void mp_cli_pass_over(struct mp_cli *cli, const char *model, const struct mp_error *failure);

/* Moves findings to the run, less those that the baseline accepts. Says whether they pass. */
bool mp_cli_take_findings(struct mp_cli *cli, struct mp_findings *findings);
/* Says how many findings the baseline accepted, if there is one. */
void mp_cli_show_baselined(struct mp_cli *cli);
/* Moves the findings and counts of a checked model to the run. Says whether it passed; an unreadable one does not. */
bool mp_cli_record_result(struct mp_cli *cli, struct mp_check_result *model);

/* Takes a model whose findings and counts were just added to the run; it is freed afterwards. -1 stops the run. */
typedef int mp_model_visitor(struct mp_cli *cli, struct mp_package *package, bool passed, void *context,
                             struct mp_error *err);

/*
 * Validates every model of a catalog on all cores, within itself, and visits each in order, one at a time. It goes on
 * past a bad model. `visit` may be NULL.
 */
int mp_cli_check_each(struct mp_cli *cli, const struct mp_catalog *catalog, mp_model_visitor *visit, void *context,
                      struct mp_error *err);
/* The same, and `prepare` gets each model beforehand, on any thread and in any order. */
typedef void mp_model_preparer(void *context, const struct mp_package *package, bool has_errors);
int mp_cli_prepare_each(struct mp_cli *cli, const struct mp_catalog *catalog, mp_model_preparer *prepare,
                        mp_model_visitor *visit, void *context, struct mp_error *err);

/*
 * Loads and validates the one model of a source, adding its findings and counts to the run. *out is NULL if it did
 * not pass, which needs no further error; else the caller frees it.
 */
int mp_cli_check_one(struct mp_package **out, struct mp_cli *cli, const char *source, struct mp_error *err);

/* Makes cli->checker, before the command runs. Refuses a wrong --disable or --baseline. */
int mp_cli_start_checker(struct mp_cli *cli, struct mp_error *err);
