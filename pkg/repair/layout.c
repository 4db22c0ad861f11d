// SPDX-License-Identifier: Apache-2.0
/* Refuses a database whose tables a repair would misread, or could not change without side effects. */
#include "repair/layout.h"

#include "base/text.h"

#include <sqlite3.h>

struct table {
    const char *name;
    const char *needed;   /* columns */
    const char *optional; /* those that only some releases have; NULL if the table is only read, so that any will do */
};

#define TIMES "created_at updated_at deleted_at"

static const struct table tables[] = {
    {"model_dbs", "id name version model connection_id", NULL},
    {"registries", "id registrant_id entity type created_at updated_at", "deleted_at"},
    {"component_definition_dbs", "id model_id component",
     "schema_version version display_name description format styles capabilities status metadata configuration "
     "model model_reference " TIMES},
    {"relationship_definition_dbs", "id model_id kind type sub_type selectors",
     "schema_version version capabilities evaluation_query metadata status model " TIMES},
};

struct names {
    struct mp_arena *arena;
    struct mp_strings found;
};

static void add_name(void *context, const struct mp_node *row) {
    struct names *names = context;
    MP_PUSH(names->arena, &names->found, mp_arena_strdup(names->arena, mp_node_string(row, "name")));
}

/* The column `name` of a query. The format is SQLite's, where %Q quotes a value and %w a name. */
static int select_names(struct mp_strings *out, struct mp_arena *arena, struct mp_database *database,
                        const char *format, const char *first, const char *second, struct mp_error *err) {
    struct names names = {arena};
    char *sql = sqlite3_mprintf(format, first, second);
    if (!sql)
        mp_memory_exhausted();
    int rc = mp_database_each_row(database, sql, add_name, &names, err);
    sqlite3_free(sql);
    *out = names.found;
    return rc;
}

static int refuse(const struct mp_database *database, const struct table *table, const char *fault, const char *name,
                  struct mp_error *err) {
    mp_error_format(err, MP_ERR_INVALID, "%s has a schema that meshpack does not know: the table %s %s %s",
                    mp_database_path(database), table->name, fault, name);
    return mp_error_help(err, "nothing was changed; a database from a newer Meshery needs a newer meshpack");
}

/* Rows that look equal may differ in a column that the comparison does not know, unless that is empty. */
static int check_columns(struct mp_arena *arena, struct mp_database *database, const struct table *table,
                         struct mp_error *err) {
    struct mp_strings columns, values;
    if (select_names(&columns, arena, database, "SELECT name FROM pragma_table_info(%Q)", table->name, NULL, err) < 0)
        return -1;
    struct mp_strings needed = mp_text_split(arena, table->needed, ' ');
    for (size_t i = 0; i < needed.count; i++)
        if (!mp_strings_contain(&columns, needed.items[i]))
            return refuse(database, table, "lacks the column", needed.items[i], err);
    if (!table->optional)
        return 0;
    struct mp_strings optional = mp_text_split(arena, table->optional, ' ');
    for (size_t i = 0; i < columns.count; i++) {
        const char *column = columns.items[i];
        if (mp_strings_contain(&needed, column) || mp_strings_contain(&optional, column))
            continue;
        if (select_names(&values, arena, database, "SELECT 1 FROM \"%w\" WHERE length(\"%w\") > 0 LIMIT 1", table->name,
                         column, err) < 0)
            return -1;
        if (values.count > 0)
            return refuse(database, table, "has values in the unknown column", column, err);
    }
    return 0;
}

static int check_side_effects(struct mp_arena *arena, struct mp_database *database, const struct table *table,
                              struct mp_error *err) {
    static const struct {
        const char *fault;
        const char *sql;
    } checks[] = {
        {"has another primary key than", "SELECT name FROM pragma_table_info(%Q) WHERE name = 'id' AND pk <> 1"},
        {"has the trigger", "SELECT name FROM sqlite_master WHERE type = 'trigger' AND tbl_name = %Q COLLATE NOCASE"},
        {"is referred to by the table", "SELECT t.name FROM sqlite_master t, pragma_foreign_key_list(t.name) k "
                                        "WHERE t.type = 'table' AND k.\"table\" = %Q COLLATE NOCASE"},
    };
    for (size_t i = 0; i < MP_COUNT(checks); i++) {
        struct mp_strings names;
        if (select_names(&names, arena, database, checks[i].sql, table->name, NULL, err) < 0)
            return -1;
        if (names.count > 0)
            return refuse(database, table, checks[i].fault, names.items[0], err);
    }
    return 0;
}

int mp_repair_check_layout(struct mp_database *database, struct mp_error *err) {
    struct mp_arena arena = {0};
    int rc = 0;
    for (size_t i = 0; rc == 0 && i < MP_COUNT(tables); i++) {
        rc = check_columns(&arena, database, &tables[i], err);
        if (rc == 0 && tables[i].optional)
            rc = check_side_effects(&arena, database, &tables[i], err);
    }
    mp_arena_free(&arena);
    return rc;
}
