// SPDX-License-Identifier: Apache-2.0
/* The registry's route table, and the way of a request to its route. */
#include "server/server.h"

#include "base/limits.h"
#include "base/text.h"
#include "server/auth.h"
#include "server/icons.h"
#include "server/routes.h"

#include <stdlib.h>
#include <string.h>

struct mp_server {
    struct mp_store *store;
    const struct mp_profile *profile;
    enum mp_engine engine;
    char *token;
};

struct route {
    const char *method;
    /* {name} is one segment, and "*" the rest. A relative one is under /api/meshmodels and /api/registry. */
    const char *pattern;
    void (*answer)(struct mp_call *call);
    enum mp_access access;
    enum mp_routes needs; /* of the profile; 0 where every server has the route */
};

static const struct route routes[] = {
    {"POST", "register", mp_route_register, MP_ACCESS_SIGNED_IN},
    {"GET", "models", mp_route_models, MP_ACCESS_OPEN},
    {"GET", "models/{model}", mp_route_models, MP_ACCESS_OPEN},
    {"DELETE", "models/{id}", mp_route_delete, MP_ACCESS_SIGNED_IN, MP_ROUTES_DELETE},
    {"GET", "components", mp_route_components, MP_ACCESS_OPEN},
    {"GET", "components/{kind}", mp_route_components, MP_ACCESS_OPEN},
    {"GET", "models/{model}/components", mp_route_components, MP_ACCESS_OPEN},
    {"GET", "models/{model}/components/{kind}", mp_route_components, MP_ACCESS_OPEN},
    {"GET", "relationships", mp_route_relationships, MP_ACCESS_OPEN},
    {"GET", "models/{model}/relationships", mp_route_relationships, MP_ACCESS_OPEN},
    {"GET", "models/{model}/relationships/{kind}", mp_route_relationships, MP_ACCESS_OPEN},
    {"GET", "connections", mp_route_connections, MP_ACCESS_OPEN, MP_ROUTES_CONNECTIONS},
    {"GET", "connections/{id}", mp_route_connection, MP_ACCESS_OPEN, MP_ROUTES_CONNECTIONS},
    {"POST", "connections", mp_route_connection_add, MP_ACCESS_SIGNED_IN, MP_ROUTES_CONNECTIONS},
    {"PUT", "connections/{id}", mp_route_connection_replace, MP_ACCESS_SIGNED_IN, MP_ROUTES_CONNECTIONS},
    {"DELETE", "connections/{id}", mp_route_connection_delete, MP_ACCESS_SIGNED_IN, MP_ROUTES_CONNECTIONS},
    {"GET", "registrants", mp_route_registrants, MP_ACCESS_OPEN},
    {"GET", "categories", mp_route_categories, MP_ACCESS_OPEN},
    {"GET", "categories/{category}", mp_route_categories, MP_ACCESS_OPEN},
    {"GET", "categories/{category}/models", mp_route_models, MP_ACCESS_OPEN},
    {"GET", "categories/{category}/components", mp_route_components, MP_ACCESS_OPEN},
    {"GET", "export", mp_route_export, MP_ACCESS_OPEN},
    {"POST", "relationships/evaluate", mp_route_evaluate, MP_ACCESS_SIGNED_IN},
    {"POST", "{type}/status", mp_route_status, MP_ACCESS_SIGNED_IN},
    {"GET", "/api/system/version", mp_route_version, MP_ACCESS_ANYONE},
    {"GET", "/api/system/database", mp_route_database, MP_ACCESS_SIGNED_IN},
    {"GET", "/api/providers", mp_route_providers, MP_ACCESS_ANYONE},
    {"GET", "/api/token", mp_route_token, MP_ACCESS_SIGNED_IN},
    {"GET", "/healthz/live", mp_route_health, MP_ACCESS_ANYONE, MP_ROUTES_HEALTH},
    {"GET", "/healthz/ready", mp_route_health, MP_ACCESS_ANYONE, MP_ROUTES_HEALTH},
    {"GET", "/provider", mp_route_sign_in_page, MP_ACCESS_ANYONE},
    {"GET", "/auth/login", mp_route_sign_in_page, MP_ACCESS_ANYONE},
    {"GET", "/" MP_ICON_FOLDER "/*", mp_route_icon, MP_ACCESS_OPEN},
    {"GET", "/*", mp_route_unknown, MP_ACCESS_SIGNED_IN},
};

/* Fills the call's variables on the way. */
static bool matches(struct mp_call *call, const char *pattern) {
    bool prefixed = *pattern != '/';
    if (prefixed) {
        if (call->segments.count <= 2 || !mp_text_equal(call->segments.items[0], "api"))
            return false;
        bool is_new_prefix =
            (call->profile->routes & MP_ROUTES_REGISTRY_PREFIX) && mp_text_equal(call->segments.items[1], "registry");
        if (!is_new_prefix && !mp_text_equal(call->segments.items[1], "meshmodels"))
            return false;
    }
    struct mp_strings parts = mp_text_split(&call->arena, prefixed ? pattern : pattern + 1, '/');
    size_t at = prefixed ? 2 : 0;
    call->variables = (struct mp_map){0};
    for (size_t i = 0; i < parts.count; i++, at++) {
        const char *part = parts.items[i];
        if (*part == '*')
            return true;
        const char *segment = at < call->segments.count ? call->segments.items[at] : "";
        if (*part == '{' && *segment) {
            const char *name = mp_arena_strndup(&call->arena, part + 1, strlen(part) - 2);
            mp_map_put(&call->arena, &call->variables, name, segment);
        } else if (!mp_text_equal(part, segment)) {
            return false;
        }
    }
    return at == call->segments.count;
}

static size_t body_limit(const struct route *route) {
    return route->answer == mp_route_register ? MP_LIMIT_MODEL_BYTES : MP_LIMIT_FILE_BYTES;
}

/* The route that may answer; else NULL, with the refusal in the response. */
static const struct route *admit(struct mp_call *call) {
    if (!mp_call_parse_target(call)) {
        mp_call_fail(call, 400, "the path or the query is malformed");
        return NULL;
    }
    const char *method = mp_text_equal(call->request->method, "HEAD") ? "GET" : call->request->method;
    const struct route *route = NULL;
    for (size_t i = 0; !route && i < MP_COUNT(routes); i++) {
        bool served = (call->profile->routes & routes[i].needs) == routes[i].needs;
        if (served && mp_text_equal(routes[i].method, method) && matches(call, routes[i].pattern))
            route = &routes[i];
    }
    if (!route) {
        mp_call_fail(call, 405, "this path has no %s route", call->request->method);
        return NULL;
    }
    if (!mp_auth_check(call, route->access))
        return NULL;
    if (call->request->body_len > body_limit(route)) {
        mp_call_fail(call, 413, "the request body is past the limit of %s",
                     mp_text_size(&call->arena, body_limit(route)));
        return NULL;
    }
    return route;
}

static struct mp_call new_call(const struct mp_server *server, const struct mp_server_request *request,
                               struct mp_server_response *response) {
    return (struct mp_call){.store = server->store,
                            .profile = server->profile,
                            .engine = server->engine,
                            .token = server->token,
                            .request = request,
                            .response = response};
}

bool mp_server_admit(struct mp_server *server, const struct mp_server_request *request, size_t *limit,
                     struct mp_server_response *response) {
    struct mp_call call = new_call(server, request, response);
    const struct route *route = admit(&call);
    *limit = route ? body_limit(route) : 0;
    mp_arena_free(&call.arena);
    return route != NULL;
}

void mp_server_handle(struct mp_server *server, const struct mp_server_request *request,
                      struct mp_server_response *response) {
    struct mp_call call = new_call(server, request, response);
    const struct route *route = admit(&call);
    if (route)
        route->answer(&call);
    mp_arena_free(&call.arena);
}

void mp_server_response_free(struct mp_server_response *response) {
    mp_buffer_free(&response->disposition);
    mp_buffer_free(&response->body);
    *response = (struct mp_server_response){0};
}

/* The ids stay, so a model's id goes on hashing the registrant as it was uploaded. */
static int rewrite_registrants(struct mp_store *store, struct mp_error *err) {
    static const char sql[] = "UPDATE connections SET name = ?, type = ?, sub_type = ? WHERE kind = ?";
    mp_store_begin(store, MP_STORE_WRITE);
    mp_store_run(store, MP_SQL(sql, "GitHub", "source", "git", "github"));
    mp_store_run(store, MP_SQL(sql, "Artifact Hub", "source", "registry", "artifacthub"));
    return mp_store_end(store, err);
}

int mp_server_open(struct mp_server **out, const struct mp_server_config *config, struct mp_error *err) {
    struct mp_store *store = NULL;
    *out = NULL;
    if (mp_store_open(&store, config->db, err) < 0)
        return -1;
    if (config->profile->rewrites_registrants && rewrite_registrants(store, err) < 0) {
        mp_store_close(store);
        return -1;
    }
    *out = mp_alloc(1, sizeof **out);
    **out = (struct mp_server){store, config->profile, config->engine, config->token ? mp_strdup(config->token) : NULL};
    return 0;
}

void mp_server_close(struct mp_server *server) {
    if (!server)
        return;
    mp_store_close(server->store);
    free(server->token);
    free(server);
}
