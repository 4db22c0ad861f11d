// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "meshery/models.h"

/* A Meshery SQLite database, read as of one moment and never written. A server may be running on it. */
struct mp_database;

/* One that does not exist is MP_ERR_USAGE; a file that is no Meshery database is MP_ERR_INVALID. */
int mp_database_read(struct mp_database **out, const char *path, struct mp_error *err);
void mp_database_free(struct mp_database *database);
const char *mp_database_path(const struct mp_database *database);

/* Every model, without its counts of definitions. The database owns them. */
struct mp_registered_models mp_database_models(const struct mp_database *database);
/* Whether it has a table of connection definitions. */
bool mp_database_has_connections(const struct mp_database *database);
/* The caller frees the package. */
int mp_database_load(struct mp_package **out, struct mp_database *database, const char *id, struct mp_error *err);

/* A relationship row whose model_id is no model's. */
struct mp_orphan {
    const char *id;
    const char *model_id;
    bool dangling; /* else the model_id is all zeros, or absent */
    const char *triple;
    const char *model; /* that it was meant for, or "" */
    const char *version;
};

struct mp_orphans {
    struct mp_orphan *items;
    size_t count;
};

/* The database owns them. */
struct mp_orphans mp_database_orphans(const struct mp_database *database);
