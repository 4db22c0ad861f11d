// SPDX-License-Identifier: Apache-2.0
/* Reads models and orphans from a Meshery SQLite database, without writing to it. */
#include "meshery/database.h"

#include "base/fs.h"
#include "base/map.h"
#include "base/text.h"
#include "base/uuid.h"
#include "meshery/connections.h"

#include <ctype.h>
#include <limits.h>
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
    bool lacks_log;
    struct mp_registered_models models;
    struct mp_orphans orphans;
};

int mp_database_fail(sqlite3 *handle, const char *path, struct mp_error *err) {
    int code = sqlite3_errcode(handle);
    bool wrong_file = code == SQLITE_NOTADB || code == SQLITE_CORRUPT || code == SQLITE_ERROR;
    mp_error_format(err, wrong_file ? MP_ERR_INVALID : MP_ERR_SYSTEM, "cannot read %s as a Meshery database: %s", path,
                    sqlite3_errmsg(handle));
    if (sqlite3_extended_errcode(handle) == SQLITE_READONLY_ROLLBACK)
        return mp_error_help(err, "a write to it was cut off, which only a writer can undo; `meshpack repair` does");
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

/* A row as the API would spell it. Columns are read by name, since releases differ in which they have. */
static struct mp_node *read_row(struct mp_arena *arena, sqlite3_stmt *statement) {
    struct mp_node *row = mp_node_new(arena, MP_OBJECT);
    for (int column = 0; column < sqlite3_column_count(statement); column++) {
        const char *name = sqlite3_column_name(statement, column);
        mp_node_add(arena, row, camel_case(arena, name), cell(arena, statement, column, name));
    }
    return row;
}

/* Gives the result of the statement's first step. */
static int start(sqlite3_stmt **out, struct mp_database *database, const char *sql, const char *parameter) {
    int code = sqlite3_prepare_v2(database->handle, sql, -1, out, NULL);
    if (code == SQLITE_OK && parameter)
        code = sqlite3_bind_text(*out, 1, parameter, -1, SQLITE_STATIC);
    return code == SQLITE_OK ? sqlite3_step(*out) : code;
}

static int finish(sqlite3_stmt *statement, int last_step, struct mp_database *database, struct mp_error *err) {
    int rc = last_step == SQLITE_DONE ? 0 : mp_database_fail(database->handle, database->path, err);
    sqlite3_finalize(statement);
    return rc;
}

static int query(struct mp_node **out, struct mp_arena *arena, struct mp_database *database, const char *sql,
                 const char *parameter, struct mp_error *err) {
    sqlite3_stmt *statement = NULL;
    int step = start(&statement, database, sql, parameter);
    *out = mp_node_new(arena, MP_ARRAY);
    for (; step == SQLITE_ROW; step = sqlite3_step(statement))
        mp_node_append(*out, read_row(arena, statement));
    return finish(statement, step, database, err);
}

int mp_database_each_row(struct mp_database *database, const char *sql, mp_row_visitor *visit, void *context,
                         struct mp_error *err) {
    sqlite3_stmt *statement = NULL;
    int step = start(&statement, database, sql, NULL);
    for (; step == SQLITE_ROW; step = sqlite3_step(statement)) {
        struct mp_arena scratch = {0};
        visit(context, read_row(&scratch, statement));
        mp_arena_free(&scratch);
    }
    return finish(statement, step, database, err);
}

static int read_models(struct mp_database *database, struct mp_error *err) {
    static const char sql[] = "SELECT m.*, c.kind AS registrant_kind, r.uploads FROM model_dbs m "
                              "LEFT JOIN connections c ON c.id = m.connection_id LEFT JOIN "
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

static struct mp_digest digest_of_row(sqlite3_stmt *statement) {
    struct mp_hasher *hasher = mp_hasher_new();
    for (int column = 0; column < sqlite3_column_count(statement); column++) {
        if (mp_text_equal(sqlite3_column_name(statement, column), "id"))
            continue;
        const unsigned char *text = sqlite3_column_text(statement, column);
        size_t len = (size_t)sqlite3_column_bytes(statement, column);
        mp_hasher_add(hasher, &len, sizeof len);
        mp_hasher_add(hasher, text, len);
    }
    return mp_hasher_finish(hasher);
}

/* Most orphans are copies of a few, so only the first copy is parsed. */
static void add_orphan(struct mp_database *database, sqlite3_stmt *statement, struct mp_map *by_digest) {
    struct mp_arena *arena = &database->arena;
    struct mp_digest digest = digest_of_row(statement);
    struct mp_orphan *first = mp_map_get(by_digest, digest.text);
    if (!first) {
        struct mp_arena scratch = {0};
        const struct mp_node *row = read_row(&scratch, statement);
        first = mp_arena_alloc(arena, 1, sizeof *first);
        first->digest = digest;
        first->model_id = mp_arena_strdup(arena, mp_node_string(row, "modelId"));
        first->dangling = *first->model_id && strcmp(first->model_id, MP_NIL_UUID) != 0;
        first->triple = mp_arena_printf(arena, "%s/%s/%s", mp_node_string(row, "kind"), mp_node_string(row, "type"),
                                        mp_node_string(row, "subType"));
        first->model = mp_arena_strdup(arena, mp_node_string(row, "model.name"));
        first->version = mp_arena_strdup(arena, mp_node_string(row, "model.model.version"));
        first->definition_version = mp_arena_strdup(arena, mp_node_string(row, "model.version"));
        first->registrant_kind = mp_arena_strdup(arena, mp_node_string(row, "model.registrant.kind"));
        mp_map_put(arena, by_digest, first->digest.text, first);
        mp_arena_free(&scratch);
    }
    struct mp_orphan orphan = *first;
    const char *id = (const char *)sqlite3_column_text(statement, 0);
    orphan.id = mp_arena_strdup(arena, id ? id : "");
    MP_PUSH(arena, &database->orphans, orphan);
}

static int read_orphans(struct mp_database *database, struct mp_error *err) {
    static const char sql[] = "SELECT r.id AS id, r.* FROM relationship_definition_dbs r LEFT JOIN model_dbs m "
                              "ON m.id = r.model_id WHERE m.id IS NULL ORDER BY r.rowid";
    struct mp_map by_digest = {0};
    sqlite3_stmt *statement = NULL;
    int step = start(&statement, database, sql, NULL);
    for (; step == SQLITE_ROW; step = sqlite3_step(statement))
        add_orphan(database, statement, &by_digest);
    return finish(statement, step, database, err);
}

/* A database in WAL mode that has no log beside it is open nowhere. */
static bool is_closed_wal(const char *path) {
    unsigned char header[FORMAT_BYTE + 1] = {0};
    FILE *file = fopen(path, "rb");
    bool is_wal = file && fread(header, sizeof header, 1, file) == 1 && header[FORMAT_BYTE] == FORMAT_WAL;
    if (file)
        fclose(file);
    char log[PATH_MAX + sizeof "-wal"];
    snprintf(log, sizeof log, "%s-wal", path);
    return is_wal && !mp_fs_exists(log);
}

int mp_database_connect(sqlite3 **out, const char *path, const char *parameters) {
    struct mp_buffer uri = {0};
    /* With "./" before it, a name such as ":memory:" is only a name. */
    mp_buffer_puts(&uri, *path == '/' ? "file://" : "file:./");
    mp_text_add_url(&uri, path, "/");
    mp_buffer_printf(&uri, "?%s", parameters);
    int code = sqlite3_open_v2(uri.data, out, SQLITE_OPEN_READWRITE | SQLITE_OPEN_URI, NULL);
    mp_buffer_free(&uri);
    if (code == SQLITE_OK)
        code = sqlite3_busy_timeout(*out, BUSY_WAIT_MS);
    return code == SQLITE_OK ? sqlite3_db_config(*out, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL) : code;
}

int mp_database_check_path(const char *path, struct mp_error *err) {
    if (mp_fs_exists(path) && !mp_fs_is_folder(path))
        return 0;
    mp_error_format(err, MP_ERR_USAGE, "there is no database file %s", path);
    return mp_error_help(err, "Meshery keeps it as mesherydb.sql in its data folder");
}

/* Even a reader of a closed WAL database makes two files beside it, unless it is told that nothing will change. */
static int read_database(struct mp_database **out, const char *path, bool lacks_log, struct mp_error *err) {
    struct mp_database *database = mp_alloc(1, sizeof *database);
    database->path = mp_arena_strdup(&database->arena, path);
    database->lacks_log = lacks_log;
    int rc = 0;
    if (mp_database_connect(&database->handle, path, lacks_log ? "mode=ro&immutable=1" : "mode=ro") != SQLITE_OK ||
        sqlite3_exec(database->handle, "BEGIN", NULL, NULL, NULL) != SQLITE_OK)
        rc = mp_database_fail(database->handle, path, err);
    if (rc < 0 || read_models(database, err) < 0 || read_orphans(database, err) < 0) {
        mp_database_free(database);
        return -1;
    }
    *out = database;
    return 0;
}

int mp_database_read(struct mp_database **out, const char *path, struct mp_error *err) {
    char real[PATH_MAX];
    if (mp_database_check_path(path, err) < 0)
        return -1;
    if (!realpath(path, real))
        return mp_error_errno(err, "cannot open %s", path);
    return read_database(out, path, is_closed_wal(real), err);
}

int mp_database_read_beside(struct mp_database **out, const char *path, struct mp_error *err) {
    return read_database(out, path, false, err);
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

bool mp_database_lacks_log(const struct mp_database *database) {
    return database->lacks_log;
}

sqlite3 *mp_database_handle(const struct mp_database *database) {
    return database->handle;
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

int mp_database_load_orphan(struct mp_package **out, struct mp_database *database, const struct mp_orphan *orphan,
                            struct mp_error *err) {
    struct mp_package *package = mp_package_new(database->path);
    struct mp_node *rows;
    int rc = query(&rows, &package->arena, database, "SELECT * FROM relationship_definition_dbs WHERE id = ?",
                   orphan->id, err);
    if (rc == 0 && !rows->first)
        rc = mp_error_set(err, MP_ERR_INVALID, "%s has a relationship whose id is not text", database->path);
    if (rc < 0) {
        mp_package_free(package);
        return -1;
    }
    mp_package_add_tree(package, "relationships/orphan.json", mp_node_take_children(&package->arena, rows)[0]);
    *out = package;
    return 0;
}
