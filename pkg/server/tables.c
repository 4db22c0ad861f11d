// SPDX-License-Identifier: Apache-2.0
/* The columns of the registry's tables. */
#include "server/tables.h"

#include "base/text.h"

/* These are a stored format: a change needs a new MP_STORE_FORMAT, and a way to read the earlier ones. */

const struct mp_table mp_table_registries = {
    "registries",
    (const struct mp_sql_column[]){
        {"id", "id"},
        {"registrant_id", "registrant"},
        {"entity", "entity"},
        {"type", "type"},
        {"created_at", "created_at", MP_SQL_TIME},
        {"updated_at", "updated_at", MP_SQL_TIME},
        {0},
    },
};

const struct mp_table mp_table_registrants = {
    "connections",
    (const struct mp_sql_column[]){
        {"id", "id"},
        {"name", "name"},
        {"credential_id", "credentialId", MP_SQL_NULLABLE, .omit_empty = true},
        {"type", "type"},
        {"sub_type", "subType"},
        {"kind", "kind"},
        {"metadata", "metadata", MP_SQL_JSON, .omit_empty = true},
        {"status", "status"},
        {"user_id", "user_id", MP_SQL_NULLABLE, .omit_empty = true},
        {"created_at", "created_at", MP_SQL_TIME},
        {"updated_at", "updated_at", MP_SQL_TIME},
        {"deleted_at", "deleted_at", MP_SQL_NULLABLE_TIME},
        {0},
    },
};

const struct mp_table mp_table_categories = {
    "category_dbs",
    (const struct mp_sql_column[]){
        {"id", "id"},
        {"name", "name"},
        {"metadata", "metadata", MP_SQL_JSON, .omit_empty = true},
        {0},
    },
};

const struct mp_table mp_table_models = {
    "model_dbs",
    (const struct mp_sql_column[]){
        {"id", "id"},
        {"schema_version", "schemaVersion"},
        {"version", "version"},
        {"name", "name"},
        {"display_name", "displayName"},
        {"description", "description", .omit_empty = true},
        {"status", "status"},
        {"category_id", MP_KEY_CATEGORY_ID},
        {"connection_id", "connection_id"},
        {"sub_category", "subCategory"},
        {"metadata", "metadata", MP_SQL_JSON},
        {"model", "model", MP_SQL_JSON},
        {"created_at", "created_at", MP_SQL_TIME},
        {"updated_at", "updated_at", MP_SQL_TIME},
        {0},
    },
};

const struct mp_table mp_table_components = {
    "component_definition_dbs",
    (const struct mp_sql_column[]){
        {"id", "id"},
        {"schema_version", "schemaVersion"},
        {"version", "version"},
        {"display_name", "displayName"},
        {"description", "description"},
        {"format", "format"},
        {"styles", "styles", MP_SQL_JSON},
        {"capabilities", "capabilities", MP_SQL_JSON},
        {"status", "status", MP_SQL_NULLABLE},
        {"metadata", "metadata", MP_SQL_JSON},
        {"configuration", "configuration", MP_SQL_JSON},
        {"component", "component", MP_SQL_JSON},
        {"created_at", "createdAt", MP_SQL_TIME},
        {"updated_at", "updatedAt", MP_SQL_TIME},
        {"deleted_at", "deletedAt", MP_SQL_NULLABLE_TIME},
        {"model_id", MP_KEY_MODEL_ID},
        {0},
    },
};

const struct mp_table mp_table_relationships = {
    "relationship_definition_dbs",
    (const struct mp_sql_column[]){
        {"id", "id"},
        {"capabilities", "capabilities", MP_SQL_JSON, .omit_empty = true},
        {"evaluation_query", "evaluationQuery", MP_SQL_NULLABLE},
        {"kind", "kind"},
        {"metadata", "metadata", MP_SQL_JSON, .omit_empty = true},
        {"model", "model", MP_SQL_JSON},
        {"model_id", MP_KEY_MODEL_ID},
        {"schema_version", "schemaVersion"},
        {"selectors", "selectors", MP_SQL_JSON, .omit_empty = true},
        {"sub_type", "subType"},
        {"status", "status", MP_SQL_NULLABLE},
        {"type", "type"},
        {"version", "version"},
        {0},
    },
};

const struct mp_table mp_table_connection_definitions = {
    "connection_definition_dbs",
    (const struct mp_sql_column[]){
        {"id", "id"},
        {"name", "name"},
        {"description", "description", MP_SQL_NULLABLE},
        {"url", "url", MP_SQL_NULLABLE},
        {"credential_id", "credentialId", MP_SQL_NULLABLE},
        {"connection_type", "type"},
        {"sub_type", "subType"},
        {"kind", "kind"},
        {"model_reference", "modelReference", MP_SQL_JSON},
        {"connection_schema", "connectionSchema", MP_SQL_JSON, .omit_empty = true},
        {"credential_schema", "credentialSchema", MP_SQL_JSON, .omit_empty = true},
        {"metadata", "metadata", MP_SQL_JSON, .omit_empty = true},
        {"status", "status"},
        {"owner", "owner", MP_SQL_NULLABLE},
        {"created_at", "createdAt", MP_SQL_TIME},
        {"updated_at", "updatedAt", MP_SQL_TIME},
        {"deleted_at", "deletedAt", MP_SQL_NULLABLE_TIME},
        {"styles", "styles", MP_SQL_JSON},
        {"transition_map", "transitionMap", MP_SQL_JSON, .omit_empty = true},
        {0},
    },
};

const struct mp_table mp_table_icons = {
    "meshpack_icons",
    (const struct mp_sql_column[]){{"path", "path"}, {"svg", "svg"}, {0}},
};

const struct mp_table *const mp_tables[] = {
    &mp_table_registries,
    &mp_table_registrants,
    &mp_table_categories,
    &mp_table_models,
    &mp_table_components,
    &mp_table_relationships,
    &mp_table_connection_definitions,
    &mp_table_icons,
    NULL,
};

const struct mp_sql_column *mp_table_column(const struct mp_table *table, const char *name) {
    for (const struct mp_sql_column *column = table->columns; column->name; column++)
        if (mp_text_equal(column->name, name))
            return column;
    return NULL;
}
