// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "import/drift.h"
#include "import/payload.h"
#include "import/plan.h"

struct mp_apply_options {
    const char *backup_folder;
    long settle_ms; /* how long the server's counts must be still before it is taken to have finished */
    struct mp_image_options image;
    struct mp_payload *packed; /* the whole package, if that was packed ahead; an upload may take it */
};

/* Its text lives in the session's arena. */
struct mp_import_outcome {
    struct mp_import_plan plan;
    bool done;          /* the registry was seen to match the package; in a dry run, the plan can be applied */
    bool pending;       /* the plan writes, and was deferred */
    bool outdated;      /* a new fact stopped the plan: no definition was changed, and it must be made again */
    const char *id;     /* of the registered model, or NULL */
    size_t orphans;     /* that the upload seems to have made */
    const char *backup; /* its path, or NULL */
    bool restored;
    struct mp_import_drift drift; /* only of a plan that an `exact` session deferred */
};

/*
 * Carries out a plan that is no refusal, with the snapshot that it was made from, which then shows the result. A
 * registry that still differs is a finding of the session, not a failure. *out is filled either way.
 *
 *   NONE                                        check
 *   UPLOAD                             upload > check
 *   ADD      probe >                   upload > check
 *   REPLACE  probe > back up > delete > upload > check > restore
 *
 * probe    Only beside other models of this name and version. If the package would land in one: outdated.
 * back up  Saves the model, and compares the file with the snapshot. Nothing is deleted without it.
 * upload   Is repeated after a broken connection. If an addition made a second model, that is deleted: outdated.
 *          Connection definitions follow it, one by one. A plan that `keeps_model` replaces only those.
 * check    Compares again. If all is there: done.
 * restore  Uploads the backup if the replacement is not done, unless someone else is importing too.
 */
int mp_import_apply(struct mp_import_outcome *out, struct mp_import_session *session, struct mp_snapshot *snapshot,
                    struct mp_import_plan plan, const struct mp_apply_options *options, struct mp_error *err);
