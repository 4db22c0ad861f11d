// SPDX-License-Identifier: Apache-2.0
/* Reads models and orphans from a Meshery SQLite database, without writing to it. */
#include "meshery/database.h"

#include "base/fs.h"
#include "base/text.h"
#include "base/uuid.h"
#include "meshery/connections.h"

#include <ctype.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    BUSY_WAIT_MS = 10000,
    FORMAT_BYTE = 18, /* of SQLite's header */
    FORMAT_WAL = 2,
};

struct mp_database {
    struct mp_arena arena;
    const char *path;
    sqlite3 *handle;
    struct mp_registered_models models;
    struct mp_orphans orphans;
};

static int fail(const struct mp_database *database, struct mp_error *err) {
    int code = sqlite3_errcode(database->handle);
    bool wrong_file = code == SQLITE_NOTADB || code == SQLITE_CORRUPT || code == SQLITE_ERROR;
    mp_error_format(err, wrong_file ? MP_ERR_INVALID : MP_ERR_SYSTEM, "cannot read %s as a Meshery database: %s",
                    database->path, sqlite3_errmsg(database->handle));
    return mp_error_help(err, "use mesherydb.sql from the server's data folder; when you copy it, copy its -wal file "
                              "too, into a folder that you can write");
}

static const char *camel_case(struct mp_arena *arena, const char *column) {
    char *key = mp_arena_strdup(arena, column);
    for (char *mark = strchr(key, '_'); mark && mark[1]; mark = strchr(mark + 1, '_')) {
        memmove(mark, mark + 1, strlen(mark));
        *mark = (char)toupper((unsigned char)*mark);
    }
    return key;
}

static struct mp_node *cell(struct mp_arena *arena, sqlite3_stmt *statement, int column, const char *name) {
    static const char *const json_columns[] = {
        "capabilities", "component",         "configuration",     "metadata",        "model",          "selectors",
        "styles",       "connection_schema", "credential_schema", "model_reference", "transition_map", NULL};
    const char *text = (const char *)sqlite3_column_text(statement, column);
    size_t len = (size_t)sqlite3_column_bytes(statement, column);
    if (!text)
        return mp_node_new(arena, MP_NULL);
    struct mp_node *value =
        mp_text_in(name, json_columns) ? mp_json_parse(arena, mp_arena_strndup(arena, text, len), len, NULL) : NULL;
    return value ? value : mp_node_new_text(arena, MP_STRING, text, len);
}

/* The rows as the API would spell them. Columns are read by name, since releases differ in which they have. */
static int query(struct mp_node **out, struct mp_arena *arena, struct mp_database *database, const char *sql,
                 const char *parameter, struct mp_error *err) {
    sqlite3_stmt *statement = NULL;
    int step = sqlite3_prepare_v2(database->handle, sql, -1, &statement, NULL);
    if (step == SQLITE_OK && parameter)
        step = sqlite3_bind_text(statement, 1, parameter, -1, SQLITE_STATIC);
    *out = mp_node_new(arena, MP_ARRAY);
    if (step == SQLITE_OK)
        step = sqlite3_step(statement);
    for (; step == SQLITE_ROW; step = sqlite3_step(statement)) {
        struct mp_node *row = mp_node_append(*out, mp_node_new(arena, MP_OBJECT));
        for (int column = 0; column < sqlite3_column_count(statement); column++) {
            const char *name = sqlite3_column_name(statement, column);
            mp_node_add(arena, row, camel_case(arena, name), cell(arena, statement, column, name));
        }
    }
    int rc = step == SQLITE_DONE ? 0 : fail(database, err);
    sqlite3_finalize(statement);
    return rc;
}

static int read_models(struct mp_database *database, struct mp_error *err) {
    static const char sql[] = "SELECT m.id, m.name, m.model, r.uploads FROM model_dbs m LEFT JOIN "
                              "(SELECT entity, count(*) AS uploads FROM registries GROUP BY entity) r "
                              "ON r.entity = m.id ORDER BY m.name, m.id";
    struct mp_node *rows;
    if (query(&rows, &database->arena, database, sql, NULL, err) < 0)
        return -1;
    database->models = mp_registered_distinct(&database->arena, rows);
    for (size_t i = 0; i < database->models.count; i++)
        mp_text_to_size(&database->models.items[i].listed, mp_node_string(database->models.items[i].row, "uploads"));
    return 0;
}

static int read_orphans(struct mp_database *database, struct mp_error *err) {
    static const char sql[] = "SELECT r.* FROM relationship_definition_dbs r LEFT JOIN model_dbs m "
                              "ON m.id = r.model_id WHERE m.id IS NULL ORDER BY r.rowid";
    struct mp_arena *arena = &database->arena;
    struct mp_node *rows;
    if (query(&rows, arena, database, sql, NULL, err) < 0)
        return -1;
    MP_FOR_EACH (row, rows) {
        struct mp_orphan orphan = {.id = mp_node_string(row, "id"),
                                   .model_id = mp_node_string(row, "modelId"),
                                   .model = mp_node_string(row, "model.name"),
                                   .version = mp_node_string(row, "model.model.version")};
        orphan.dangling = *orphan.model_id && strcmp(orphan.model_id, MP_NIL_UUID) != 0;
        orphan.triple = mp_arena_printf(arena, "%s/%s/%s", mp_node_string(row, "kind"), mp_node_string(row, "type"),
                                        mp_node_string(row, "subType"));
        MP_PUSH(arena, &database->orphans, orphan);
    }
    return 0;
}

/* A database in WAL mode that has no log beside it is open nowhere. */
static bool is_closed_wal(struct mp_arena *arena, const char *path) {
    unsigned char header[FORMAT_BYTE + 1] = {0};
    FILE *file = fopen(path, "rb");
    bool is_wal = file && fread(header, sizeof header, 1, file) == 1 && header[FORMAT_BYTE] == FORMAT_WAL;
    if (file)
        fclose(file);
    return is_wal && !mp_fs_exists(mp_arena_printf(arena, "%s-wal", path));
}

/* Even a reader of a closed WAL database makes two files beside it, unless it is told that nothing will change. */
static int connect_to(struct mp_database *database, struct mp_error *err) {
    char *real = realpath(database->path, NULL);
    if (!real)
        return mp_error_errno(err, "cannot open %s", database->path);
    struct mp_buffer uri = {0};
    mp_buffer_puts(&uri, "file://");
    mp_text_add_url(&uri, real, "/");
    mp_buffer_puts(&uri, is_closed_wal(&database->arena, real) ? "?immutable=1" : "?mode=ro");
    free(real);
    const char *name = mp_buffer_finish(&uri, &database->arena);
    if (sqlite3_open_v2(name, &database->handle, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, NULL) != SQLITE_OK ||
        sqlite3_busy_timeout(database->handle, BUSY_WAIT_MS) != SQLITE_OK ||
        sqlite3_db_config(database->handle, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL) != SQLITE_OK ||
        sqlite3_exec(database->handle, "BEGIN", NULL, NULL, NULL) != SQLITE_OK)
        return fail(database, err);
    return 0;
}

int mp_database_read(struct mp_database **out, const char *path, struct mp_error *err) {
    if (!mp_fs_exists(path) || mp_fs_is_folder(path)) {
        mp_error_format(err, MP_ERR_USAGE, "there is no database file %s", path);
        return mp_error_help(err, "Meshery keeps it as mesherydb.sql in its data folder");
    }
    struct mp_database *database = mp_alloc(1, sizeof *database);
    database->path = mp_arena_strdup(&database->arena, path);
    if (connect_to(database, err) < 0 || read_models(database, err) < 0 || read_orphans(database, err) < 0) {
        mp_database_free(database);
        return -1;
    }
    *out = database;
    return 0;
}

void mp_database_free(struct mp_database *database) {
    if (!database)
        return;
    sqlite3_close(database->handle);
    mp_arena_free(&database->arena);
    free(database);
}

const char *mp_database_path(const struct mp_database *database) {
    return database->path;
}

struct mp_registered_models mp_database_models(const struct mp_database *database) {
    return database->models;
}

struct mp_orphans mp_database_orphans(const struct mp_database *database) {
    return database->orphans;
}

bool mp_database_has_connections(const struct mp_database *database) {
    return sqlite3_table_column_metadata(database->handle, NULL, "connection_definition_dbs", NULL, NULL, NULL, NULL,
                                         NULL, NULL) == SQLITE_OK;
}

static int read_connections(struct mp_node *model, struct mp_arena *arena, struct mp_database *database,
                            struct mp_error *err) {
    struct mp_node *rows = NULL;
    if (mp_database_has_connections(database) &&
        query(&rows, arena, database, "SELECT * FROM connection_definition_dbs ORDER BY rowid", NULL, err) < 0)
        return -1;
    MP_FOR_EACH (row, rows)
        if (mp_node_get(row, "connectionType"))
            mp_node_rename(arena, mp_node_get(row, "connectionType"), "type");
    mp_connections_embed_rows(model, arena, rows);
    return 0;
}

static int read_model(struct mp_node **out, struct mp_arena *arena, struct mp_database *database, const char *id,
                      struct mp_error *err) {
    static const struct {
        const char *key;
        bool single;
        const char *sql;
    } parts[] = {
        {"registrant", true, "SELECT c.* FROM connections c JOIN model_dbs m ON m.connection_id = c.id WHERE m.id = ?"},
        {"category", true, "SELECT c.* FROM category_dbs c JOIN model_dbs m ON m.category_id = c.id WHERE m.id = ?"},
        {"components", false, "SELECT * FROM component_definition_dbs WHERE model_id = ? ORDER BY rowid"},
        {"relationships", false, "SELECT * FROM relationship_definition_dbs WHERE model_id = ? ORDER BY rowid"},
    };
    struct mp_node *rows;
    if (query(&rows, arena, database, "SELECT * FROM model_dbs WHERE id = ?", id, err) < 0)
        return -1;
    if (!rows->first)
        return mp_error_set(err, MP_ERR_INVALID, "%s has a model whose id is not text", database->path);
    *out = rows->first;
    for (size_t i = 0; i < MP_COUNT(parts); i++) {
        if (query(&rows, arena, database, parts[i].sql, id, err) < 0)
            return -1;
        if (rows->first)
            mp_node_set(arena, *out, parts[i].key, parts[i].single ? mp_node_borrow(arena, rows->first) : rows);
    }
    return read_connections(*out, arena, database, err);
}

int mp_database_load(struct mp_package **out, struct mp_database *database, const char *id, struct mp_error *err) {
    struct mp_arena arena = {0};
    struct mp_node *row;
    if (read_model(&row, &arena, database, id, err) < 0) {
        mp_arena_free(&arena);
        return -1;
    }
    *out = mp_registered_unpack(&arena, database->path, row);
    return 0;
}
