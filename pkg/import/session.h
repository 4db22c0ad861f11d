// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/map.h"
#include "diff/compare.h"
#include "findings/findings.h"
#include "meshery/database.h"

struct mp_import_counts {
    size_t missing, changed, duplicated, extra, orphaned, unattributed;
};

/* A model that this run has checked. Only the orphans of these are reported. */
struct mp_checked_model {
    const char *name;
    const char *version;
    const char *id; /* "" when it is not registered, like the next two */
    const char *registrant_id;
    const char *registrant_kind;
    size_t made; /* orphans that this run's upload seems to have made */
};

struct mp_import_session_options {
    const char *id; /* picks one of several models that share a name and version, or NULL */
    bool partial;
    bool list_all; /* a finding for every extra, however many */
    bool exact;    /* a sync: planning only reads, and leaves icons and the delete route for the caller to judge */
};

/* One run of import or verify against one registry. */
struct mp_import_session {
    struct mp_client *client;     /* or NULL */
    struct mp_database *database; /* read instead of a server, or NULL */
    const struct mp_progress *progress;
    struct mp_findings *findings;
    struct mp_import_session_options options;
    struct mp_arena arena;
    struct mp_import_counts counts;
    MP_VEC(struct mp_checked_model) checked_models;
    struct mp_map orphan_counts; /* by registrant kind */
    struct mp_orphans orphans;   /* the rows that were reported, from a database */
    bool table_counted;
    long long table_orphans;     /* those of the whole server that are not reported yet; -1 if it will not say */
    bool orphans_exact;          /* `orphaned` is not inferred from a registrant's counts */
    struct mp_read_ahead *ahead; /* see read_ahead.h */
    const struct mp_map *listed; /* from mp_read_ahead_list(), or NULL to ask for each model by name */
};

/* The session borrows what it is given. `progress` may be NULL, and so is one of `client` and `database`. */
struct mp_import_session mp_import_session_start(struct mp_client *client, struct mp_database *database,
                                                 const struct mp_progress *progress, struct mp_findings *findings,
                                                 struct mp_import_session_options options);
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
void mp_import_session_count(struct mp_import_session *session, const struct mp_comparison *comparison);
/* A name and version as one key of a map. */
const char *mp_import_model_key(struct mp_arena *arena, const char *name, const char *version);
