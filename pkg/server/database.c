// SPDX-License-Identifier: Apache-2.0
/* Opens the registry's SQLite file, creating its tables if it is new and refusing it if it is not ours. */
#include "server/database.h"

#include "base/fs.h"
#include "server/tables.h"

#include <sqlite3.h>

enum { BUSY_TIMEOUT_MS = 30000 }; /* another program may be reading or editing the file */

static const char indexes[] =
    "CREATE INDEX idx_component_definition_dbs_model_id ON component_definition_dbs(model_id);"
    "CREATE INDEX idx_relationship_definition_dbs_model_id ON relationship_definition_dbs(model_id);"
    "CREATE INDEX idx_model_dbs_name ON model_dbs(name);"
    "CREATE INDEX idx_registries_entity ON registries(entity);"
    "CREATE INDEX idx_registries_registrant_id ON registries(registrant_id, type);";

/* What tells our database from an empty file and from another program's. */
struct identity {
    int application_id;
    int format;
    int objects;
};

static int fail(sqlite3 *db, struct mp_error *err) {
    int code = sqlite3_errcode(db);
    if (code != SQLITE_NOTADB && code != SQLITE_CORRUPT) {
        mp_error_format(err, MP_ERR_SYSTEM, "%s", sqlite3_errmsg(db));
        return mp_error_help(err, "name a file that you can write, in a folder that you can write");
    }
    mp_error_format(err, MP_ERR_INVALID, "%s", sqlite3_errmsg(db));
    return mp_error_help(err, "name a new file, or one that `meshpack serve` wrote");
}

static int run(sqlite3 *db, const char *sql, struct mp_error *err) {
    return sqlite3_exec(db, sql, NULL, NULL, NULL) == SQLITE_OK ? 0 : fail(db, err);
}

static int read_identity(struct identity *out, sqlite3 *db, struct mp_error *err) {
    static const char sql[] = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) "
                              "FROM pragma_application_id, pragma_user_version";
    sqlite3_stmt *row = NULL;
    int rc = 0;
    if (sqlite3_prepare_v2(db, sql, -1, &row, NULL) == SQLITE_OK && sqlite3_step(row) == SQLITE_ROW)
        *out = (struct identity){sqlite3_column_int(row, 0), sqlite3_column_int(row, 1), sqlite3_column_int(row, 2)};
    else
        rc = fail(db, err);
    sqlite3_finalize(row);
    return rc;
}

static bool is_blank(const struct identity *identity) {
    return identity->application_id == 0 && identity->format == 0 && identity->objects == 0;
}

static int check_identity(const struct identity *identity, struct mp_error *err) {
    if (identity->application_id != MP_STORE_APPLICATION_ID || identity->format < 1) {
        mp_error_format(err, MP_ERR_INVALID, "it was not written by `meshpack serve`");
        return mp_error_help(err, "name a new file; to look into Meshery's own database, run `meshpack verify --db`");
    }
    if (identity->format > MP_STORE_FORMAT) {
        mp_error_format(err, MP_ERR_INVALID, "a newer meshpack wrote it in format %d, and this one reads up to %d",
                        identity->format, MP_STORE_FORMAT);
        return mp_error_help(err, "upgrade meshpack, or name a new file");
    }
    return 0;
}

static int create_tables(sqlite3 *db, struct mp_error *err) {
    static const char *const types[] = {[MP_SQL_TEXT] = "text",
                                        [MP_SQL_NULLABLE] = "text",
                                        [MP_SQL_JSON] = "blob",
                                        [MP_SQL_TIME] = "datetime",
                                        [MP_SQL_NULLABLE_TIME] = "datetime"};
    struct mp_buffer sql = {0};
    for (size_t i = 0; mp_tables[i]; i++) {
        mp_buffer_printf(&sql, "CREATE TABLE %s (", mp_tables[i]->name);
        for (const struct mp_sql_column *column = mp_tables[i]->columns; column->name; column++)
            mp_buffer_printf(&sql, "%s %s, ", column->name, types[column->type]);
        mp_buffer_printf(&sql, "PRIMARY KEY (%s));", mp_tables[i]->columns[0].name);
    }
    mp_buffer_printf(&sql, "%s PRAGMA application_id = %d; PRAGMA user_version = %d;", indexes, MP_STORE_APPLICATION_ID,
                     MP_STORE_FORMAT);
    int rc = run(db, sql.data, err);
    mp_buffer_free(&sql);
    return rc;
}

static int prepare(sqlite3 *db, struct mp_error *err) {
    struct identity identity = {0};
    sqlite3_busy_timeout(db, BUSY_TIMEOUT_MS);
    /* Nothing is written until the file is known to be ours. */
    if (read_identity(&identity, db, err) < 0 || (!is_blank(&identity) && check_identity(&identity, err) < 0))
        return -1;
    if (run(db, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; BEGIN IMMEDIATE", err) < 0)
        return -1;
    /* Read again under the lock, since another server may have been first. */
    if (read_identity(&identity, db, err) < 0 || (is_blank(&identity) && create_tables(db, err) < 0))
        return -1;
    return run(db, "COMMIT", err);
}

int mp_database_open(struct sqlite3 **out, const char *path, struct mp_error *err) {
    *out = NULL;
    struct mp_arena arena = {0};
    const char *folder = path ? mp_path_folder(&arena, path) : "";
    const char *name = ":memory:";
    if (path) /* With "./" before it, a name such as ":memory:" or "file:x" is only a name. */
        name = mp_arena_printf(&arena, "%s%s", *path == '/' ? "" : "./", path);
    int rc = *folder ? mp_fs_make_folders(folder, err) : 0;
    if (rc == 0 && sqlite3_open_v2(name, out, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, NULL) != SQLITE_OK)
        rc = fail(*out, err);
    mp_arena_free(&arena);
    if (rc == 0 && prepare(*out, err) == 0)
        return 0;
    sqlite3_close(*out);
    *out = NULL;
    return mp_error_wrap(err, "cannot use %s as the registry's database", path ? path : "memory");
}
