// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "import/snapshot.h"

/* One model that was checked. Its findings are in the session by then. */
struct mp_verified {
    const char *name;
    const char *version;
    const char *id;                  /* NULL when no one registered model answers to it */
    const struct mp_package *actual; /* likewise */
    const struct mp_comparison *comparison;
    bool skipped; /* it is ignored, and rightly not registered */
    bool matches; /* nothing is missing, changed or duplicated */
};

struct mp_verify_options {
    long long deadline; /* of mp_clock_now(): until then, what is missing may still be loading */
    bool in_catalog;    /* an ignored model is then not expected */
    /* What it is given lasts for the call. */
    void (*visit)(void *context, const struct mp_verified *model);
    void *context;
};

/* Orphans are left to orphans.h, once for the whole run. */

/* Compares the registry with a validated package. */
int mp_verify_package(struct mp_import_session *session, const struct mp_package *package,
                      const struct mp_verify_options *options, struct mp_error *err);
/* Looks for duplicates in the registered models that match. A filter that matches none is a finding. */
int mp_verify_registered(struct mp_import_session *session, struct mp_model_filter filter,
                         const struct mp_verify_options *options, struct mp_error *err);
