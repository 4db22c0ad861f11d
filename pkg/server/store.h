// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/error.h"
#include "doc/node.h"
#include "server/tables.h"

/*
 * Rows in and out of the database, as trees. Everything happens between mp_store_begin() and mp_store_end(), for one
 * thread at a time. After a failure the other calls do nothing and find nothing, and mp_store_end() undoes the
 * transaction and reports it, so callers check once.
 */
struct mp_store;

/* A statement. Users' text goes only into `values`, one for each "?". */
struct mp_sql {
    const char *text;
    struct mp_strings values;
};
#define MP_SQL(statement, ...)                                                                                         \
    ((struct mp_sql){(statement), {(const char *[]){__VA_ARGS__}, MP_COUNT(((const char *[]){__VA_ARGS__}))}})

enum mp_store_access { MP_STORE_READ, MP_STORE_WRITE };

int mp_store_open(struct mp_store **out, const char *path, struct mp_error *err);
void mp_store_close(struct mp_store *store);

void mp_store_begin(struct mp_store *store, enum mp_store_access access);
int mp_store_end(struct mp_store *store, struct mp_error *err);

void mp_store_run(struct mp_store *store, struct mp_sql sql);
/* The first column of the first row, or 0. */
size_t mp_store_number(struct mp_store *store, struct mp_sql sql);
/* The first column of every row. */
struct mp_strings mp_store_texts(struct mp_store *store, struct mp_arena *arena, struct mp_sql sql);

/* The row with this primary key, or NULL. */
struct mp_node *mp_store_get(struct mp_store *store, struct mp_arena *arena, const struct mp_table *table,
                             const char *id);
bool mp_store_has(struct mp_store *store, const struct mp_table *table, const char *id);
/* Stores the members of `row` that the table has columns for, in place of any row with the same primary key. */
void mp_store_put(struct mp_store *store, const struct mp_table *table, const struct mp_node *row);
