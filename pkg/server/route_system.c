// SPDX-License-Identifier: Apache-2.0
/* The routes about the server itself: its version, health, sign-in and table sizes. */
#include "server/query.h"
#include "server/routes.h"

#include <string.h>

void mp_route_version(struct mp_call *call) {
    const char *build = call->profile->build;
    struct mp_node *body = mp_node_new(&call->arena, MP_OBJECT);
    mp_node_set_string(&call->arena, body, "build", build);
    mp_node_set_string(&call->arena, body, "commitsha", "");
    if (!call->profile->has_2024_structs) {
        mp_node_set_string(&call->arena, body, "latest", build);
        mp_node_set_bool(&call->arena, body, "outdated", false);
    }
    mp_node_set_string(&call->arena, body, call->profile->camel_case ? "releaseChannel" : "release_channel", "stable");
    mp_call_reply(call, body);
}

void mp_route_health(struct mp_call *call) {
    mp_call_reply_text(call, "text/plain; charset=utf-8", "ok\n", strlen("ok\n"));
}

/* `mesheryctl system login` picks one of these, and signs in to one with no URL by asking for its token. */
void mp_route_providers(struct mp_call *call) {
    struct mp_arena *arena = &call->arena;
    const char *name = call->profile->local_provider;
    bool camel = call->profile->camel_case;
    struct mp_node *body = mp_node_new(arena, MP_OBJECT);
    struct mp_node *provider = mp_node_ensure(arena, body, name, MP_OBJECT);
    mp_node_set_string(arena, provider, "provider_name", name);
    mp_node_set_string(arena, provider, "provider_type", "local");
    if (camel) {
        mp_node_set_string(arena, provider, "providerName", name);
        mp_node_set_string(arena, provider, "providerType", "local");
    }
    mp_call_reply_untyped(call, body);
}

/* Only a client that sent the registry's token gets here, if there is one. */
void mp_route_token(struct mp_call *call) {
    struct mp_node *body = mp_node_new(&call->arena, MP_OBJECT);
    mp_node_set_string(&call->arena, body, "meshery-provider", call->profile->local_provider);
    mp_node_set_string(&call->arena, body, "token", call->token ? call->token : "");
    mp_call_reply_untyped(call, body);
}

void mp_route_sign_in_page(struct mp_call *call) {
    static const char page[] = "<!DOCTYPE html>\n<html lang=\"en\"><title>meshpack serve</title>\n"
                               "<p>This is meshpack's embedded registry. It has no pages. Send the cookies "
                               "<code>meshery-provider</code> and <code>token</code> with each request.</p></html>\n";
    mp_call_reply_text(call, "text/html; charset=utf-8", page, strlen(page));
}

/* On Meshery, any other GET falls to the web interface. */
void mp_route_unknown(struct mp_call *call) {
    if (call->profile->unknown_get_is_404)
        mp_call_fail(call, 404, "404 page not found");
    else
        mp_route_sign_in_page(call);
}

void mp_route_database(struct mp_call *call) {
    struct mp_arena *arena = &call->arena;
    struct mp_query_page page = mp_query_page(call);
    struct mp_node *tables = mp_node_new(arena, MP_ARRAY);
    size_t matches = 0, records = 0;
    mp_store_begin(call->store, MP_STORE_READ);
    for (const struct mp_table *const *table = mp_tables; *table; table++) {
        if (*table == &mp_table_icons || !strstr((*table)->name, mp_call_parameter(call, "search")))
            continue;
        size_t position = matches++;
        if (page.size && position / page.size != page.number)
            continue;
        const char *sql = mp_arena_printf(arena, "SELECT count(*) FROM %s", (*table)->name);
        size_t count = mp_store_number(call->store, (struct mp_sql){sql});
        struct mp_node *summary = mp_node_append(tables, mp_node_new(arena, MP_OBJECT));
        mp_node_set_string(arena, summary, "name", (*table)->name);
        mp_node_set_string(arena, summary, "type", "table");
        mp_node_set_integer(arena, summary, "count", (long long)count);
        records += count;
    }
    if (!mp_call_commit(call))
        return;
    bool camel = call->profile->camel_case;
    struct mp_node *body = mp_node_new(arena, MP_OBJECT);
    mp_node_set_integer(arena, body, "page", (long long)page.number);
    mp_node_set_integer(arena, body, camel ? "pageSize" : "page_size", (long long)page.size);
    mp_node_set_integer(arena, body, camel ? "totalTables" : "total_tables", (long long)matches);
    mp_node_set_integer(arena, body, camel ? "recordCount" : "record_count", (long long)records);
    mp_node_add(arena, body, "tables", tables);
    mp_call_reply(call, body);
}
