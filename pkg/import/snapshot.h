// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "diff/compare.h"
#include "import/session.h"
#include "meshery/icons.h"

/* What an import has learnt that a comparison cannot show. Each costs a request, so it is asked only if it matters. */
struct mp_import_facts {
    bool stale_icons;          /* an icon on the server is not the package's */
    bool no_delete_route;      /* in a dry run, guessed from the server's age */
    bool no_connection_routes; /* the missing connection definitions cannot be registered */
    bool already_imported;     /* an earlier package of the same source is this model too */
    bool makes_second_model;   /* the server took an addition for a new model */
    const char *other_model;   /* the id that the server would file the package under instead, or NULL */
    bool old_schemas;          /* the server takes only the schema versions of the v0.8 line */
    bool hides_models;         /* it may list a model only when asked for its status */
    bool uploaded;             /* it has answered an upload of all that was missing, and reported no error */
};

/* What the registry holds of one package at one moment. */
struct mp_snapshot {
    const struct mp_package *package;
    const char *id;           /* the model to compare with; NULL for whichever there is */
    struct mp_strings others; /* the ids of models of the same name and version that must be left alone */
    struct mp_import_facts facts;

    /* mp_snapshot_take() renews these. */
    struct mp_arena arena;
    struct mp_registered_models candidates;  /* by name and version, without `others` */
    const struct mp_registered_model *model; /* NULL when there is none, or no way to choose */
    struct mp_package *actual;
    struct mp_comparison comparison;
    bool has_icons;
    struct mp_stale_icons stale_icons; /* after mp_snapshot_compare_icons() */
};

/* A snapshot that is yet to be taken. `id` may be NULL. */
struct mp_snapshot mp_snapshot_of(const struct mp_package *package, const char *id);
/* Reads the registry and compares. It may be called again and again. */
int mp_snapshot_take(struct mp_snapshot *snapshot, struct mp_import_session *session, struct mp_error *err);
/* Finds the stale icons of a snapshot that has a model, unless that has been done since it was taken. */
int mp_snapshot_compare_icons(struct mp_snapshot *snapshot, struct mp_import_session *session, struct mp_error *err);
/* Frees what was taken. */
void mp_snapshot_clear(struct mp_snapshot *snapshot);

bool mp_snapshot_is_ambiguous(const struct mp_snapshot *snapshot);
bool mp_snapshot_matches(const struct mp_snapshot *snapshot);
/* Whether it matches, and no meaning was lost with a key that the server drops. */
bool mp_snapshot_holds_package(const struct mp_snapshot *snapshot);

/* The rest leave out connection definitions, which neither go with an upload nor are deleted with their model. */

/* Whether an upload alone cannot make the registry match. */
bool mp_snapshot_conflicts(const struct mp_snapshot *snapshot);
/* Whether there is nothing left for an upload to do. */
bool mp_snapshot_is_uploaded(const struct mp_snapshot *snapshot);
/* The registered definitions that the package lacks, with or without --partial. */
size_t mp_snapshot_extras(const struct mp_snapshot *snapshot);
