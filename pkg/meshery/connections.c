// SPDX-License-Identifier: Apache-2.0
/* Reads and writes a server's connection definitions through their own routes. */
#include "meshery/connections.h"

#include "base/text.h"
#include "doc/write.h"
#include "meshery/models.h"
#include "meshery/paging.h"
#include "meshery/request.h"
#include "model/relationship.h"
#include "model/views.h"
#include "scheme/shape.h"

#define ROUTE MP_REGISTRY_API "/connections"
#define LIST_KEY "connectionDefinitions"

/*
 * An unknown path gives a 404, or falls to the web interface and its sign-in. The credentials are not at fault, since
 * the same ones have listed the models.
 */
static bool means_no_route(const struct mp_error *err) {
    return err->kind == MP_ERR_AUTH || err->http_status == 404 || err->http_status == 405 || err->http_status == 501;
}

/* The first request also learns whether the server has the routes. Without them *out stays as it is. */
static int list(struct mp_rows *out, struct mp_arena *arena, struct mp_client *client, const struct mp_node *model,
                struct mp_error *err) {
    enum mp_support known = client->connections;
    if (known == MP_UNSUPPORTED)
        return 0;
    struct mp_model_view view = mp_model_view(model);
    const char *path = mp_route_with(arena, mp_route_with(arena, ROUTE, "model", view.name), "version", view.version);
    struct mp_error failure = {0};
    int rc = mp_client_list(out, arena, client, path, LIST_KEY, &failure);
    if (rc < 0 && (known == MP_SUPPORTED || !means_no_route(&failure))) {
        *err = failure;
        return -1;
    }
    client->connections = rc == 0 ? MP_SUPPORTED : MP_UNSUPPORTED;
    return 0;
}

int mp_connections_served(bool *out, struct mp_client *client, const struct mp_node *model, struct mp_error *err) {
    struct mp_arena arena = {0};
    struct mp_rows unused;
    int rc = client->connections == MP_SUPPORT_UNKNOWN ? list(&unused, &arena, client, model, err) : 0;
    mp_arena_free(&arena);
    *out = client->connections == MP_SUPPORTED;
    return rc;
}

void mp_connections_embed_rows(struct mp_node *model, struct mp_arena *arena, struct mp_node *rows) {
    struct mp_model_view view = mp_model_view(model);
    struct mp_node *own = mp_node_set(arena, model, "connections", mp_node_new(arena, MP_ARRAY));
    for (struct mp_node **row = mp_node_take_children(arena, rows); *row; row++) {
        struct mp_model_view owner = mp_model_view(mp_node_get(*row, "modelReference"));
        if (!mp_text_equal(owner.name, view.name) || !mp_text_equal(owner.version, view.version))
            continue;
        /* A server does not keep the version, and takes only this one. */
        const struct mp_scheme_type *type = mp_scheme_preferred(MP_KIND_CONNECTION, MP_TARGET_V1);
        mp_node_set_string(arena, *row, "schemaVersion", type->schema_version);
        mp_node_append(own, *row);
    }
}

int mp_connections_embed(struct mp_node *model, struct mp_arena *arena, struct mp_client *client,
                         struct mp_error *err) {
    struct mp_rows listed = {0};
    if (list(&listed, arena, client, model, err) < 0)
        return -1;
    mp_connections_embed_rows(model, arena, listed.rows);
    return 0;
}

/* `id` and `body` may be NULL. */
static int send_write(enum mp_write_outcome *outcome, struct mp_client *client, const char *method, const char *id,
                      const struct mp_node *body, struct mp_error *err) {
    struct mp_arena arena = {0};
    struct mp_buffer text = {0}, reply = {0};
    if (body)
        mp_json_write(&text, body, 0);
    struct mp_http_request request = mp_client_write_request(client, method);
    request.body = (struct mp_http_body){.size = text.len, .data = text.data};
    int rc = mp_client_request(&reply, outcome, client, id ? mp_route(&arena, ROUTE "/", id, "") : ROUTE, request, err);
    mp_buffer_free(&reply);
    mp_buffer_free(&text);
    mp_arena_free(&arena);
    return rc;
}

int mp_connections_store(enum mp_write_outcome *outcome, struct mp_client *client, const char *id,
                         const struct mp_node *definition, const struct mp_node *model, struct mp_error *err) {
    struct mp_arena arena = {0};
    struct mp_node *body = mp_shape_store(&arena, MP_KIND_CONNECTION, definition);
    mp_shape_remove_servers_own(mp_shape_of(MP_KIND_CONNECTION), body);
    mp_node_set(&arena, body, "modelReference", mp_model_reference(&arena, model));
    if (id)
        mp_node_set_string(&arena, body, "id", id);
    int rc = send_write(outcome, client, id ? "PUT" : "POST", id, body, err);
    mp_arena_free(&arena);
    return rc;
}

int mp_connections_delete(enum mp_write_outcome *outcome, struct mp_client *client, const char *id,
                          struct mp_error *err) {
    return send_write(outcome, client, "DELETE", id, NULL, err);
}

int mp_connections_delete_left(size_t *count, struct mp_client *client, const struct mp_node *model,
                               struct mp_error *err) {
    struct mp_arena arena = {0};
    struct mp_node *row = mp_node_borrow(&arena, model);
    struct mp_model_view view = mp_model_view(row);
    struct mp_registered_models twins = {0};
    *count = 0;
    int rc = mp_connections_embed(row, &arena, client, err);
    const struct mp_node *left = mp_node_get(row, "connections");
    if (rc == 0 && mp_node_count(left) > 0)
        rc = mp_registered_find(&twins, &arena, client, (struct mp_model_filter){view.name, view.version}, err);
    for (const struct mp_node *each = mp_node_first(left); each && rc == 0 && twins.count == 0; each = each->next) {
        rc = mp_connections_delete(NULL, client, mp_node_string(each, "id"), err);
        *count += rc == 0;
    }
    mp_arena_free(&arena);
    if (rc == 0)
        return 0;
    mp_error_format_context(err, "the model was deleted, but its connection definitions may still be there");
    return mp_error_help(err, "to remove them, import the model and delete it again");
}
