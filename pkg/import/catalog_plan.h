// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "import/import.h"
#include "import/shared_icons.h"
#include "model/catalog.h"
#include "validate/validate.h"

/*
 * The import of a whole source in two passes: every package is planned, and only then is any written. No package is
 * kept between the two, so a catalog of any size takes little memory.
 */

/* One package of the source. It lives in the session's arena. */
struct mp_import_step {
    size_t index; /* in the catalog */
    const char *display;
    const char *name;
    const char *version;
    bool invalid;
    bool ignored;
    /* While it is `pending`, nothing has been reported of it. Otherwise its findings are in the session. */
    struct mp_import_outcome outcome;
    struct mp_import_step *earlier; /* the last package before it of the same name and version, or NULL */
};

/* The caller fills the first four, and the plan borrows them. */
struct mp_catalog_plan {
    struct mp_import_session *session;
    const struct mp_catalog *catalog;
    const struct mp_validate_options *validate;
    struct mp_import_options options; /* without `defer`, each package is written as soon as it is added */
    MP_VEC(struct mp_import_step *) steps;
    struct mp_map latest;         /* from a name and version to its last step */
    struct mp_shared_icons icons; /* of an `exact` session, which also passes over ignored models */
};

/*
 * Adds the step of a package from mp_checker_run() that passed validation. If it contradicts an earlier package it is
 * refused, and so is that one if it would delete anything. So a step is final only when all have been added.
 */
int mp_catalog_plan_add(struct mp_catalog_plan *plan, const struct mp_package *package, struct mp_error *err);
/* Adds a refused step with no finding, for a package that failed validation. */
void mp_catalog_plan_add_invalid(struct mp_catalog_plan *plan, const struct mp_package *package);

/* What to do with the steps of a plan. */
struct mp_step_pass {
    /* Whether a step takes part, and then with which options. With `defer` it is only planned again. */
    bool (*choose)(void *context, const struct mp_import_step *step, struct mp_import_options *options);
    /* Gets every step in its order, once it has its new outcome. -1 ends the pass. */
    int (*finish)(void *context, struct mp_import_step *step, struct mp_error *err);
    void *context;
};

/*
 * Imports the chosen steps, one at a time and in their order. The package and the registry are read again, so an
 * outcome may be another than was planned if either has changed. Meanwhile other threads prepare the next few.
 */
int mp_catalog_plan_run(struct mp_catalog_plan *plan, struct mp_step_pass pass, struct mp_error *err);
