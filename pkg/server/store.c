// SPDX-License-Identifier: Apache-2.0
/* Transactions on the registry's database, and rows read and written as trees. */
#include "server/store.h"

#include "base/limits.h"
#include "base/text.h"
#include "doc/write.h"
#include "server/database.h"

#include <pthread.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

struct mp_store {
    pthread_mutex_t lock; /* held from begin to end; guards all the rest */
    sqlite3 *db;
    bool failed;
    struct mp_error error;
    size_t bytes_read;
    char now[64]; /* when the transaction began, as Meshery writes times */
};

int mp_store_open(struct mp_store **out, const char *path, struct mp_error *err) {
    sqlite3 *db = NULL;
    *out = NULL;
    if (mp_database_open(&db, path, err) < 0)
        return -1;
    *out = mp_alloc(1, sizeof **out);
    (*out)->db = db;
    pthread_mutex_init(&(*out)->lock, NULL);
    return 0;
}

void mp_store_close(struct mp_store *store) {
    if (!store)
        return;
    sqlite3_close(store->db);
    pthread_mutex_destroy(&store->lock);
    free(store);
}

static void fail(struct mp_store *store, const char *cause) {
    if (!store->failed)
        mp_error_format(&store->error, MP_ERR_SYSTEM, "the registry's database failed: %s", cause);
    store->failed = true;
}

static void check(struct mp_store *store, int code) {
    if (code != SQLITE_OK && code != SQLITE_ROW && code != SQLITE_DONE)
        fail(store, sqlite3_errmsg(store->db));
}

/* NULL after a failure, which step() and sqlite3_finalize() accept. */
static sqlite3_stmt *prepare(struct mp_store *store, struct mp_sql sql) {
    sqlite3_stmt *statement = NULL;
    if (!store->failed)
        check(store, sqlite3_prepare_v2(store->db, sql.text, -1, &statement, NULL));
    for (size_t i = 0; statement && i < sql.values.count; i++)
        check(store, sqlite3_bind_text(statement, (int)i + 1, sql.values.items[i], -1, SQLITE_STATIC));
    return statement;
}

/* Whether there is a row. */
static bool step(struct mp_store *store, sqlite3_stmt *statement) {
    if (store->failed)
        return false;
    int code = sqlite3_step(statement);
    check(store, code);
    return code == SQLITE_ROW;
}

void mp_store_run(struct mp_store *store, struct mp_sql sql) {
    (void)mp_store_number(store, sql);
}

size_t mp_store_number(struct mp_store *store, struct mp_sql sql) {
    sqlite3_stmt *statement = prepare(store, sql);
    size_t number = step(store, statement) ? (size_t)sqlite3_column_int64(statement, 0) : 0;
    sqlite3_finalize(statement);
    return number;
}

struct mp_strings mp_store_texts(struct mp_store *store, struct mp_arena *arena, struct mp_sql sql) {
    struct mp_strings texts = {0};
    sqlite3_stmt *statement = prepare(store, sql);
    while (step(store, statement)) {
        const char *text = (const char *)sqlite3_column_text(statement, 0);
        MP_PUSH(arena, &texts, mp_arena_strdup(arena, text ? text : ""));
    }
    sqlite3_finalize(statement);
    return texts;
}

void mp_store_begin(struct mp_store *store, enum mp_store_access access) {
    pthread_mutex_lock(&store->lock);
    store->failed = false;
    store->bytes_read = 0;
    struct timespec now;
    struct tm utc;
    clock_gettime(CLOCK_REALTIME, &now);
    size_t len = strftime(store->now, sizeof store->now, "%Y-%m-%d %H:%M:%S", gmtime_r(&now.tv_sec, &utc));
    snprintf(store->now + len, sizeof store->now - len, ".%09ld+00:00", now.tv_nsec);
    mp_store_run(store, (struct mp_sql){access == MP_STORE_WRITE ? "BEGIN IMMEDIATE" : "BEGIN"});
}

int mp_store_end(struct mp_store *store, struct mp_error *err) {
    mp_store_run(store, (struct mp_sql){"COMMIT"});
    bool failed = store->failed;
    if (failed) {
        *err = store->error;
        sqlite3_exec(store->db, "ROLLBACK", NULL, NULL, NULL);
    }
    pthread_mutex_unlock(&store->lock);
    return failed ? -1 : 0;
}

static struct mp_node *column_value(struct mp_store *store, struct mp_arena *arena, const struct mp_sql_column *column,
                                    const char *text, size_t len) {
    if (!text)
        return mp_node_new(arena, column->type == MP_SQL_TEXT ? MP_STRING : MP_NULL);
    if (column->type == MP_SQL_TIME || column->type == MP_SQL_NULLABLE_TIME) {
        /* From "2026-01-02 03:04:05.6+00:00" to RFC 3339. */
        char *time = mp_arena_strdup(arena, text);
        char *space = strchr(time, ' '), *zone = strstr(time, "+00:00");
        if (space)
            *space = 'T';
        if (zone)
            memcpy(zone, "Z", sizeof "Z");
        return mp_node_new_string(arena, time);
    }
    if (column->type != MP_SQL_JSON)
        return mp_node_new_text(arena, MP_STRING, text, len);
    struct mp_node *value = mp_json_parse(arena, mp_arena_strndup(arena, text, len), len, NULL);
    if (!value)
        fail(store, mp_arena_printf(arena, "a value in the column %s is not JSON", column->name));
    return value ? value : mp_node_new(arena, MP_NULL);
}

static void add_column_names(struct mp_buffer *sql, const struct mp_table *table) {
    for (const struct mp_sql_column *column = table->columns; column->name; column++)
        mp_buffer_printf(sql, "%s%s", column == table->columns ? "" : ", ", column->name);
}

struct mp_node *mp_store_get(struct mp_store *store, struct mp_arena *arena, const struct mp_table *table,
                             const char *id) {
    struct mp_buffer sql = {0};
    mp_buffer_puts(&sql, "SELECT ");
    add_column_names(&sql, table);
    mp_buffer_printf(&sql, " FROM %s WHERE %s = ?", table->name, table->columns[0].name);
    sqlite3_stmt *statement = prepare(store, MP_SQL(sql.data, id));
    struct mp_node *row = step(store, statement) ? mp_node_new(arena, MP_OBJECT) : NULL;
    for (int i = 0; row && table->columns[i].name; i++) {
        const struct mp_sql_column *column = &table->columns[i];
        const char *text = (const char *)sqlite3_column_text(statement, i);
        size_t len = (size_t)sqlite3_column_bytes(statement, i);
        store->bytes_read += len;
        if (len > 0 || !column->omit_empty)
            mp_node_add(arena, row, column->key, column_value(store, arena, column, text, len));
    }
    if (store->bytes_read > MP_LIMIT_MODEL_BYTES)
        fail(store, "the reply would pass the limit of 1 GiB; ask for smaller pages");
    sqlite3_finalize(statement);
    mp_buffer_free(&sql);
    return row;
}

bool mp_store_has(struct mp_store *store, const struct mp_table *table, const char *id) {
    struct mp_buffer sql = {0};
    mp_buffer_printf(&sql, "SELECT 1 FROM %s WHERE %s = ?", table->name, table->columns[0].name);
    bool found = mp_store_number(store, MP_SQL(sql.data, id)) > 0;
    mp_buffer_free(&sql);
    return found;
}

/* Binds an RFC 3339 time in the form that Meshery stores. */
static int bind_time(sqlite3_stmt *statement, int index, const char *time) {
    struct mp_buffer text = {0};
    bool is_utc = mp_text_ends_with(time, "Z");
    mp_buffer_printf(&text, "%.*s%s", (int)strlen(time) - is_utc, time, is_utc ? "+00:00" : "");
    char *separator = strchr(text.data, 'T');
    if (separator)
        *separator = ' ';
    return sqlite3_bind_text64(statement, index, text.data, text.len, free, SQLITE_UTF8);
}

static int bind_column(struct mp_store *store, sqlite3_stmt *statement, int index, const struct mp_sql_column *column,
                       const struct mp_node *value) {
    if (column->type == MP_SQL_TIME && mp_text_equal(mp_node_text(value, MP_ZERO_TIME), MP_ZERO_TIME))
        return sqlite3_bind_text(statement, index, store->now, -1, SQLITE_STATIC);
    if (column->type == MP_SQL_TEXT && mp_node_is_null(value))
        return sqlite3_bind_text(statement, index, "", 0, SQLITE_STATIC);
    if (mp_node_is_null(value))
        return sqlite3_bind_null(statement, index);
    if (column->type == MP_SQL_TIME || column->type == MP_SQL_NULLABLE_TIME)
        return bind_time(statement, index, mp_node_text(value, MP_ZERO_TIME));
    if (column->type != MP_SQL_JSON)
        return sqlite3_bind_text64(statement, index, value->text, value->len, SQLITE_STATIC, SQLITE_UTF8);
    struct mp_buffer json = {0};
    mp_json_write(&json, value, 0);
    /* SQLite frees the text when it is done with it. */
    return sqlite3_bind_text64(statement, index, json.data, json.len, free, SQLITE_UTF8);
}

void mp_store_put(struct mp_store *store, const struct mp_table *table, const struct mp_node *row) {
    struct mp_buffer sql = {0};
    mp_buffer_printf(&sql, "INSERT OR REPLACE INTO %s (", table->name);
    add_column_names(&sql, table);
    for (const struct mp_sql_column *column = table->columns; column->name; column++)
        mp_buffer_puts(&sql, column == table->columns ? ") VALUES (?" : ", ?");
    mp_buffer_putc(&sql, ')');
    sqlite3_stmt *statement = prepare(store, (struct mp_sql){sql.data});
    for (int i = 0; statement && table->columns[i].name; i++) {
        const struct mp_sql_column *column = &table->columns[i];
        check(store, bind_column(store, statement, i + 1, column, mp_node_get(row, column->key)));
    }
    step(store, statement);
    sqlite3_finalize(statement);
    mp_buffer_free(&sql);
}
