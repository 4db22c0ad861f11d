// SPDX-License-Identifier: Apache-2.0
/* The routes that list, show, add, replace and delete connection definitions. */
#include "base/uuid.h"
#include "scheme/shape.h"
#include "server/entity.h"
#include "server/go_defaults.h"
#include "server/insert.h"
#include "server/query.h"
#include "server/routes.h"
#include "validate/errors/server_effect.h"

void mp_route_connections(struct mp_call *call) {
    struct mp_query query = {call, &mp_table_connection_definitions, .default_order = "name"};
    mp_query_parameter(&query, "json_extract(t.model_reference, '$.name')", "model");
    if (*mp_call_parameter(call, "model"))
        mp_query_parameter(&query, "json_extract(t.model_reference, '$.model.version')", "version");
    mp_query_parameter(&query, "t.kind", "kind");
    mp_query_parameter(&query, "t.connection_type", "type");
    mp_query_parameter(&query, "t.status", "status");
    mp_query_contains(&query, "t.name", mp_call_parameter(call, "search"));
    struct mp_node *rows = mp_entity_list(call, mp_query_begin(&query), mp_entity_connection);
    mp_query_reply(&query, "connectionDefinitions", rows);
}

static const char *id_in_path(struct mp_call *call) {
    return mp_call_stored_id(call, "connection definition", mp_call_variable(call, "id"));
}

/* Ends the transaction, and answers with the row as it then is. */
static void reply_with(struct mp_call *call, const char *id, unsigned status) {
    const struct mp_node *connection = mp_entity_connection(call, id);
    if (!mp_call_commit(call))
        return;
    if (!connection) {
        mp_call_fail(call, 404, "no connection definition has the id %s", id);
        return;
    }
    mp_call_reply(call, connection);
    call->response->status = status;
}

void mp_route_connection(struct mp_call *call) {
    const char *id = id_in_path(call);
    if (!id)
        return;
    mp_store_begin(call->store, MP_STORE_READ);
    reply_with(call, id, 200);
}

/* The request's definition as it would be stored; else NULL, with the response set. */
static struct mp_node *read_definition(struct mp_call *call) {
    const struct mp_node *body = mp_call_json_body(call);
    if (!body)
        return NULL;
    const char *misfit = mp_server_find_misfit(&call->arena, mp_shape_of(MP_KIND_CONNECTION), body);
    if (misfit) {
        mp_call_fail(call, 400, "%s", misfit);
        return NULL;
    }
    struct mp_node *connection = mp_shape_store(&call->arena, MP_KIND_CONNECTION, body);
    mp_go_defaults_fill(&call->arena, MP_KIND_CONNECTION, connection);
    return connection;
}

void mp_route_connection_add(struct mp_call *call) {
    struct mp_node *connection = read_definition(call);
    if (!connection)
        return;
    if (!mp_node_get(connection, "modelReference")) {
        mp_call_fail(call, 400, "a connection definition needs a modelReference");
        return;
    }
    mp_store_begin(call->store, MP_STORE_WRITE);
    reply_with(call, mp_insert_connection(call, MP_NIL_UUID, connection), 201);
}

/* As on Meshery, the whole row is replaced, and an unknown id makes a new one. */
void mp_route_connection_replace(struct mp_call *call) {
    const char *id = id_in_path(call);
    struct mp_node *connection = id ? read_definition(call) : NULL;
    if (!connection)
        return;
    mp_node_set_string(&call->arena, connection, "id", id);
    mp_store_begin(call->store, MP_STORE_WRITE);
    mp_store_put(call->store, &mp_table_connection_definitions, connection);
    reply_with(call, id, 200);
}

void mp_route_connection_delete(struct mp_call *call) {
    const char *id = id_in_path(call);
    if (!id)
        return;
    mp_store_begin(call->store, MP_STORE_WRITE);
    mp_store_run(call->store, MP_SQL("DELETE FROM registries WHERE entity = ? AND type = 'connection'", id));
    mp_store_run(call->store, MP_SQL("DELETE FROM connection_definition_dbs WHERE id = ?", id));
    if (mp_call_commit(call))
        call->response->status = 204;
}
