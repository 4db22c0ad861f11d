// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <stdbool.h>

/* Meshery's tables, and the JSON key that each column is listed under. */

#define MP_ZERO_TIME "0001-01-01T00:00:00Z" /* how Go writes a time that was never set */

enum mp_sql_column_type {
    MP_SQL_TEXT,     /* absent is "" */
    MP_SQL_NULLABLE, /* text; absent is null */
    MP_SQL_JSON,
    MP_SQL_TIME,          /* absent or zero is when the row was inserted */
    MP_SQL_NULLABLE_TIME, /* absent is null */
};

struct mp_sql_column {
    const char *name; /* NULL ends a list */
    const char *key;
    enum mp_sql_column_type type;
    bool omit_empty;
};

struct mp_table {
    const char *name;
    const struct mp_sql_column *columns; /* the first is the primary key */
};

/* Keys of the columns that no reply shows; whoever lists a row takes them out. */
#define MP_KEY_MODEL_ID "model_id"
#define MP_KEY_CATEGORY_ID "category_id"

extern const struct mp_table mp_table_registries;
extern const struct mp_table mp_table_registrants;
extern const struct mp_table mp_table_categories;
extern const struct mp_table mp_table_models;
extern const struct mp_table mp_table_components;
extern const struct mp_table mp_table_relationships;
extern const struct mp_table mp_table_connection_definitions;
/* Not Meshery's, which keeps icons as files. */
extern const struct mp_table mp_table_icons;

/* All of them, ending with NULL. */
extern const struct mp_table *const mp_tables[];

/* NULL if the table has no such column. */
const struct mp_sql_column *mp_table_column(const struct mp_table *table, const char *name);
