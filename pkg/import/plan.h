// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "import/connections.h"

enum mp_import_action {
    MP_IMPORT_REFUSE,  /* nothing of the model is changed */
    MP_IMPORT_NONE,    /* all of the package is registered */
    MP_IMPORT_UPLOAD,  /* the model is new */
    MP_IMPORT_ADD,     /* only what is missing is uploaded */
    MP_IMPORT_REPLACE, /* back up, delete, upload */
};

enum mp_import_refusal {
    MP_REFUSAL_NONE,
    MP_REFUSAL_IGNORED,          /* the model's status is "ignored" */
    MP_REFUSAL_UNKNOWN_ID,       /* no model of this name and version has the id that was given */
    MP_REFUSAL_CONFLICT,         /* something is changed or duplicated, and may not be replaced */
    MP_REFUSAL_LOSES_EXTRAS,     /* replacing would lose what the package lacks */
    MP_REFUSAL_LOSES_MEANING,    /* the server would drop a key that an engine reads */
    MP_REFUSAL_ALREADY_IMPORTED, /* this and the rest: see struct mp_import_facts */
    MP_REFUSAL_NO_DELETE_ROUTE,
    MP_REFUSAL_SECOND_MODEL,
    MP_REFUSAL_OTHER_MODEL,
    MP_REFUSAL_OLD_SCHEMAS,
    MP_REFUSAL_HIDDEN,
    MP_REFUSAL_NO_CONNECTION_ROUTES,
};

/* What the user allows. The zero value only ever adds. */
struct mp_import_policy {
    bool replace;
    bool prune;
};

/* Such as "--replace --prune", or "". */
const char *mp_import_policy_flags(struct mp_import_policy policy);

/* A plain value that points into nothing, so the plans of a whole catalog can outlive their packages and snapshots. */
struct mp_import_plan {
    enum mp_import_action action;
    enum mp_import_refusal refusal;
    size_t components; /* to upload */
    size_t relationships;
    size_t connections; /* to add, replace or delete */
    struct mp_connection_changes connection_changes;
    bool keeps_model; /* a replacement of connection definitions alone, for which no model is deleted */
};

/* Decides what to do. It does no I/O and changes nothing. */
struct mp_import_plan mp_import_plan(const struct mp_snapshot *snapshot, struct mp_import_policy policy);

/* Whether the pair's definition must be uploaded, and has a schemaVersion that the v0.8 line takes only converted. */
bool mp_import_needs_conversion(const struct mp_pair *pair);

/* "refuse", "none", "upload", "add" or "replace". */
const char *mp_import_action_name(enum mp_import_action action);
