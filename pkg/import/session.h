// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/map.h"
#include "diff/compare.h"
#include "findings/findings.h"
#include "meshery/database.h"

struct mp_import_counts {
    size_t missing, changed, duplicated, extra, orphaned, unattributed;
};

/* A model that was looked at, and so one whose orphans matter. */
struct mp_checked_model {
    const char *name;
    const char *version;
    const char *id; /* "" when it is not registered, like the next two */
    const char *registrant_id;
    const char *registrant_kind;
    size_t made; /* orphans that this run's upload seems to have made */
};

/* One run of import or verify against one registry. The caller fills the first part, and owns what is in it. */
struct mp_import_session {
    struct mp_client *client;     /* or NULL */
    struct mp_database *database; /* read instead of a server, or NULL */
    const struct mp_progress *progress;
    struct mp_findings *findings;
    const char *id; /* picks one of several models that share a name and version, or NULL */
    bool partial;
    bool list_all; /* a finding for every extra, however many */

    struct mp_arena arena;
    struct mp_import_counts counts;
    MP_VEC(struct mp_checked_model) checked_models;
    struct mp_map orphan_counts; /* by registrant kind */
    struct mp_orphans orphans;   /* the rows that were reported, from a database */
    bool orphans_exact;          /* `orphaned` is not inferred from a registrant's counts */
};

void mp_import_session_free(struct mp_import_session *session);
/* The server's address or the database's path. */
const char *mp_import_session_origin(const struct mp_import_session *session);
int mp_import_session_find(struct mp_registered_models *out, struct mp_arena *arena, struct mp_import_session *session,
                           struct mp_model_filter filter, struct mp_error *err);
int mp_import_session_load(struct mp_package **out, struct mp_import_session *session, const char *id,
                           struct mp_error *err);
/* `model` is NULL when it is not registered. */
void mp_import_session_add_checked(struct mp_import_session *session, const char *name, const char *version,
                                   const struct mp_registered_model *model, size_t made);

/* What the registry holds of one package at one moment. Fill the first part; it can be taken again and again. */
struct mp_snapshot {
    const struct mp_package *package;
    const char *id;           /* the model to compare with; NULL for whichever there is */
    struct mp_strings others; /* the ids of models of the same name and version that are none of our business */

    struct mp_arena arena;
    struct mp_registered_models candidates;  /* by name and version, without `others` */
    const struct mp_registered_model *model; /* NULL when there is none, or no way to choose */
    struct mp_package *actual;
    struct mp_comparison comparison;
};

int mp_snapshot_take(struct mp_snapshot *snapshot, struct mp_import_session *session, struct mp_error *err);
bool mp_snapshot_ignores(const struct mp_snapshot *snapshot, const char *id);
bool mp_snapshot_is_ambiguous(const struct mp_snapshot *snapshot);
/* Whether an upload alone cannot make the registry match. */
bool mp_snapshot_conflicts(const struct mp_snapshot *snapshot);
bool mp_snapshot_matches(const struct mp_snapshot *snapshot);
/* Frees what was taken, and keeps the first part. */
void mp_snapshot_clear(struct mp_snapshot *snapshot);
