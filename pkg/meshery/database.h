// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/digest.h"
#include "meshery/models.h"

/* A Meshery SQLite database, read as of one moment and never written. A server may be running on it. */
struct mp_database;
struct sqlite3;

/* One that does not exist is MP_ERR_USAGE; a file that is no Meshery database is MP_ERR_INVALID. */
int mp_database_read(struct mp_database **out, const char *path, struct mp_error *err);
/* The same beside another connection of this process, whose locks a look at the file's header would release. */
int mp_database_read_beside(struct mp_database **out, const char *path, struct mp_error *err);
void mp_database_free(struct mp_database *database);
const char *mp_database_path(const struct mp_database *database);
/* Whether it is in WAL mode and has no -wal file: its server stopped cleanly, or it was copied without its log. */
bool mp_database_lacks_log(const struct mp_database *database);
struct sqlite3 *mp_database_handle(const struct mp_database *database);

/* For other connections. `parameters` are those of a URI, such as "mode=rw". It gives SQLite's result code. */
int mp_database_connect(struct sqlite3 **out, const char *path, const char *parameters);
/* MP_ERR_USAGE unless it is a file. */
int mp_database_check_path(const char *path, struct mp_error *err);
/* Reports the connection's last error as a failure to read. */
int mp_database_fail(struct sqlite3 *handle, const char *path, struct mp_error *err);

/* Visits the rows of a query, with keys as the API would spell them. A row is valid only during its visit. */
typedef void mp_row_visitor(void *context, const struct mp_node *row);
int mp_database_each_row(struct mp_database *database, const char *sql, mp_row_visitor *visit, void *context,
                         struct mp_error *err);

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
    const char *definition_version; /* of that model */
    const char *registrant_kind;
    struct mp_digest digest; /* of the row without its id, as it is stored */
};

struct mp_orphans {
    struct mp_orphan *items;
    size_t count;
};

/* The database owns them. */
struct mp_orphans mp_database_orphans(const struct mp_database *database);
/* A package of that one relationship, which the caller frees. */
int mp_database_load_orphan(struct mp_package **out, struct mp_database *database, const struct mp_orphan *orphan,
                            struct mp_error *err);
