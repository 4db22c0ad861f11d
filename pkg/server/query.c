// SPDX-License-Identifier: Apache-2.0
/* Builds the SQL of a list request from its filters, order and page, and wraps the reply. */
#include "server/query.h"

#include "base/text.h"

#include <stdint.h>

enum { DEFAULT_PAGE_SIZE = 25 };

/* Bounded, so that a page number times a page size fits SQLite's integers. */
static size_t number_or(const char *text, size_t fallback) {
    size_t number = 0;
    if (!mp_text_to_size(&number, text) || number == 0)
        return fallback;
    return number > INT32_MAX ? INT32_MAX : number;
}

struct mp_query_page mp_query_page(const struct mp_call *call) {
    const char *size = mp_call_parameter_either(call, "pagesize", "pageSize");
    return (struct mp_query_page){.number = number_or(mp_call_parameter(call, "page"), 0),
                                  .size = mp_text_equal(size, "all") ? 0 : number_or(size, DEFAULT_PAGE_SIZE)};
}

/* `condition` has one "?". */
static void add_condition(struct mp_query *query, const char *condition, const char *value) {
    struct mp_arena *arena = &query->call->arena;
    if (!*value)
        return;
    query->where = mp_arena_printf(arena, "%s AND (%s)", query->where ? query->where : "WHERE 1", condition);
    MP_PUSH(arena, &query->values, value);
}

void mp_query_equal(struct mp_query *query, const char *expression, const char *value) {
    add_condition(query, mp_arena_printf(&query->call->arena, "%s = ?", expression), value);
}

void mp_query_parameter(struct mp_query *query, const char *expression, const char *parameter) {
    mp_query_equal(query, expression, mp_call_parameter(query->call, parameter));
}

void mp_query_contains(struct mp_query *query, const char *expression, const char *value) {
    add_condition(query, mp_arena_printf(&query->call->arena, "instr(lower(%s), lower(?))", expression), value);
}

struct mp_strings mp_query_begin(struct mp_query *query) {
    struct mp_call *call = query->call;
    mp_store_begin(call->store, MP_STORE_READ);
    const char *order = "t.rowid";
    const char *asked = mp_call_parameter(call, "order");
    if (*asked || query->default_order) {
        /* Only the table's own spelling of a column's name reaches the SQL. */
        const struct mp_sql_column *column = mp_table_column(query->table, *asked ? asked : query->default_order);
        if (!column)
            return (struct mp_strings){0};
        bool descending = *asked && mp_text_equal(mp_call_parameter(call, "sort"), "desc");
        order = mp_arena_printf(&call->arena, "t.%s%s, t.rowid", column->name, descending ? " DESC" : "");
    }
    const char *from = mp_arena_printf(&call->arena, "FROM %s t %s %s", query->table->name,
                                       query->joins ? query->joins : "", query->where ? query->where : "");
    const char *count = mp_arena_printf(&call->arena, "SELECT count(*) %s", from);
    query->total = mp_store_number(call->store, (struct mp_sql){count, query->values});

    struct mp_query_page page = mp_query_page(call);
    const char *select =
        mp_arena_printf(&call->arena, "SELECT t.id %s ORDER BY %s LIMIT %lld OFFSET %lld", from, order,
                        page.size ? (long long)page.size : -1, (long long)page.number * (long long)page.size);
    return mp_store_texts(call->store, &call->arena, (struct mp_sql){select, query->values});
}

void mp_query_reply(const struct mp_query *query, const char *key, struct mp_node *rows) {
    struct mp_call *call = query->call;
    struct mp_arena *arena = &call->arena;
    if (!mp_call_commit(call))
        return;
    struct mp_query_page page = mp_query_page(call);
    long long size = (long long)(page.size ? page.size : query->total), total = (long long)query->total;
    struct mp_node *body = mp_node_new(arena, MP_OBJECT);
    mp_node_set_integer(arena, body, "page", (long long)page.number);
    if (call->profile->camel_case) {
        mp_node_set_integer(arena, body, "pageSize", size);
        mp_node_set_integer(arena, body, "totalCount", total);
    }
    /* This list is younger than the change to camel case. */
    bool is_of_connections = query->table == &mp_table_connection_definitions;
    if (!is_of_connections) {
        mp_node_set_integer(arena, body, "page_size", size);
        mp_node_set_integer(arena, body, "total_count", total);
    }
    bool is_null = mp_node_count(rows) == 0 && query->table != &mp_table_relationships && !is_of_connections;
    mp_node_add(arena, body, key, is_null ? mp_node_new(arena, MP_NULL) : rows);
    mp_call_reply(call, body);
}
