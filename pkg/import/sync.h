// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "import/catalog_plan.h"
#include "import/scope.h"

/* Makes a server equal to a catalog: the plan of an import, with removals, that is applied whole or not at all. */

enum mp_sync_action {
    MP_SYNC_ADD,
    MP_SYNC_COMPLETE, /* only what is missing is uploaded */
    MP_SYNC_REPLACE,
    MP_SYNC_REMOVE,
    MP_SYNC_UNCHANGED,
    MP_SYNC_SKIP,   /* the model is ignored, or repeats another package */
    MP_SYNC_REFUSE, /* no flag would let it be written; a finding says why */
};

/* One model of the source or the server. It lives in the session's arena. */
struct mp_sync_entry {
    const char *name;
    const char *version;
    enum mp_sync_action action;
    const char *reason;                      /* for people, or "" */
    struct mp_import_policy lacks;           /* the permissions that it needs and was not given */
    bool blocked;                            /* by those, by the scope or by the server */
    bool done;                               /* the server was seen to be in step */
    const char *id;                          /* of the registered model, or NULL */
    const char *backup;                      /* its path, or NULL */
    struct mp_import_step *step;             /* NULL for a removal */
    const struct mp_registered_model *model; /* NULL for any other */
};

/* The caller fills what `plan` asks for, with an `exact` session, and `scope.globs`. */
struct mp_sync {
    struct mp_catalog_plan plan;
    struct mp_scope scope;
    struct mp_import_policy allowed;
    bool only_checks;
    MP_VEC(struct mp_sync_entry) entries; /* the source's in its order, then the removals */
};

/* Gives the plan its options. Call it first. */
void mp_sync_start(struct mp_sync *sync, struct mp_import_policy allowed, struct mp_apply_options options);
/* Plans a package from mp_checker_run(). Planning changes nothing on the server. */
int mp_sync_add(struct mp_sync *sync, const struct mp_package *package, bool valid, struct mp_error *err);
/* Makes the entries, once every package has been added. It adds an error if any part of them is refused. */
int mp_sync_finish_plan(struct mp_sync *sync, struct mp_error *err);

bool mp_sync_writes(const struct mp_sync_entry *entry);
/*
 * Carries out a plan that had no error, and then compares the source with the server once more. It stops at an entry
 * that is not `done`, so that no model is removed while its successor is not there.
 */
int mp_sync_apply(struct mp_sync *sync, struct mp_error *err);

/* "add", "complete", "replace", "remove", "unchanged", "skip" or "refuse". */
const char *mp_sync_action_name(enum mp_sync_action action);
