// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "import/apply.h"

struct mp_import_options {
    struct mp_import_policy policy;
    struct mp_apply_options apply;
    bool dry_run;    /* the plan is not applied */
    bool defer;      /* a plan that writes is neither applied nor reported, and its outcome is `pending` */
    bool in_catalog; /* the source has other models too */
    /* For an `exact` session. */
    bool ignores_icons;
    bool stale_icons; /* the caller has found some */
};

/*
 * Prepares the import of a validated package and applies its plan. A refusal or a registry that still differs is a
 * finding of the session, not a failure. *out is filled either way. Orphans are left to orphans.h.
 */
int mp_import(struct mp_import_outcome *out, struct mp_import_session *session, const struct mp_package *package,
              const struct mp_import_options *options, struct mp_error *err);
