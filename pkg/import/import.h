// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "import/session.h"
#include "oci/image.h"

enum mp_import_action {
    MP_IMPORT_REFUSE,  /* nothing of the model is changed; the findings say why */
    MP_IMPORT_NONE,    /* all of the package is registered */
    MP_IMPORT_UPLOAD,  /* the model is new */
    MP_IMPORT_ADD,     /* only what is missing is uploaded */
    MP_IMPORT_REPLACE, /* back up, delete, upload */
};

struct mp_import_options {
    bool dry_run;
    bool replace;
    bool prune;
    bool in_catalog; /* the source has other models too */
    const char *backup_folder;
    long settle_ms; /* how long the server's counts must be still before it is taken to have finished */
    struct mp_image_options image;
};

/* Its text lives in the inquiry's arena. */
struct mp_import_outcome {
    enum mp_import_action action;
    bool done;         /* the registry was seen to hold the package; in a dry run, the plan can be carried out */
    const char *id;    /* of the registered model, or NULL */
    size_t components; /* uploaded, or to be */
    size_t relationships;
    const char *backup; /* its path, or NULL */
    bool restored;
};

/*
 * Plans the import of a validated package, carries it out and verifies it. A refusal or a registry that still differs
 * is a finding of the inquiry, not a failure. *out is filled either way. Orphans are left to orphans.h.
 */
int mp_import(struct mp_import_outcome *out, struct mp_import_session *session, const struct mp_package *package,
              const struct mp_import_options *options, struct mp_error *err);

/* "refuse", "none", "upload", "add" or "replace". */
const char *mp_import_action_name(enum mp_import_action action);
