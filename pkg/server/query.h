// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "server/call.h"

/* One list request: its filters, its order and page, and the envelope of its reply. */
struct mp_query {
    struct mp_call *call;
    const struct mp_table *table; /* known as `t` in the SQL below */
    const char *joins;
    const char *default_order; /* a column; NULL for the order of insertion */
    const char *where;
    struct mp_strings values;
    size_t total; /* of all pages, once the ids were read */
};

struct mp_query_page {
    size_t number; /* from 0 */
    size_t size;   /* 0 for all */
};
struct mp_query_page mp_query_page(const struct mp_call *call);

/* These filter the rows. As on Meshery, an empty value keeps all of them. */
void mp_query_equal(struct mp_query *query, const char *expression, const char *value);
/* The expression must equal this parameter of the request. */
void mp_query_parameter(struct mp_query *query, const char *expression, const char *parameter);
/* A substring in any ASCII case. */
void mp_query_contains(struct mp_query *query, const char *expression, const char *value);

/* Begins a transaction and gives the ids on the page. An `order` that is no column gives none, as on Meshery. */
struct mp_strings mp_query_begin(struct mp_query *query);
/* Ends the transaction, and answers with `rows` under `key`. */
void mp_query_reply(const struct mp_query *query, const char *key, struct mp_node *rows);
