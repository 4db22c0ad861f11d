// SPDX-License-Identifier: Apache-2.0
/* The route that evaluates a design against the stored relationships. */
#include "server/entity.h"
#include "server/form_keys.h"
#include "server/routes.h"

/* The engine runs outside the store's lock; each look-up takes it anew. */
struct lookup {
    struct mp_call *call;
    bool failed; /* the response then says why */
};

static struct mp_eval_registered_component find_component(void *context, const char *kind, const char *model,
                                                          const char *api_version) {
    static const char sql[] =
        "SELECT t.id FROM model_dbs m CROSS JOIN component_definition_dbs t ON t.model_id = m.id "
        "WHERE ?2 IN ('', m.name) AND t.status = 'enabled' AND json_extract(t.component, '$.kind') = ?1 "
        "AND ?3 IN ('', json_extract(t.component, '$.version')) ORDER BY t.display_name, t.rowid LIMIT 1";
    struct lookup *lookup = context;
    struct mp_call *call = lookup->call;
    mp_store_begin(call->store, MP_STORE_READ);
    struct mp_strings ids = mp_store_texts(call->store, &call->arena, MP_SQL(sql, kind, model, api_version));
    struct mp_eval_registered_component found = {ids.count ? mp_entity_component(call, ids.items[0]) : NULL};
    lookup->failed |= !mp_call_commit(call);
    return found;
}

static void respell_configurations(struct mp_arena *arena, struct mp_node *components,
                                   void (*respell)(struct mp_arena *arena, struct mp_node *node)) {
    MP_FOR_EACH (component, components)
        respell(arena, mp_node_get(component, "configuration"));
}

static void reply(struct mp_call *call, struct mp_node *response) {
    struct mp_arena *arena = &call->arena;
    if (call->profile->splits_keys) {
        respell_configurations(arena, mp_node_find(response, "design.components"), mp_form_keys_split);
        respell_configurations(arena, mp_node_find(response, "trace.componentsUpdated"), mp_form_keys_split);
    }
    if (call->profile->has_2024_structs) {
        mp_node_remove(mp_node_get(response, "actions"));
        mp_call_reply_untyped(call, response);
    } else {
        mp_call_reply(call, response);
    }
}

void mp_route_evaluate(struct mp_call *call) {
    struct lookup lookup = {call};
    struct mp_eval_scope registry = {
        .find_component = find_component, .context = &lookup, .is_unfiltered = call->profile->evaluates_everything};
    struct mp_eval_result result = {0};
    struct mp_error err = {0};
    struct mp_node *request = mp_call_json_body(call);
    if (!request && call->profile->blames_itself_for_bad_design)
        call->response->status = 500;
    if (!request)
        return;
    struct mp_node *design = mp_node_get_nocase(request, "design");
    if (mp_node_is_null(design))
        design = mp_node_new(&call->arena, MP_OBJECT);
    if (mp_eval_check_design(&call->arena, design, &err) < 0) {
        mp_call_fail(call, 400, "%s", err.message);
        return;
    }
    if (call->profile->splits_keys)
        respell_configurations(&call->arena, mp_node_get(design, "components"), mp_form_keys_join);

    /* Only the relationships that the lists show: neither orphans nor those of a model that is not enabled. */
    static const char sql[] = "SELECT t.id FROM relationship_definition_dbs t JOIN model_dbs m ON m.id = t.model_id "
                              "WHERE m.status = 'enabled' ORDER BY t.rowid";
    mp_store_begin(call->store, MP_STORE_READ);
    struct mp_strings ids = mp_store_texts(call->store, &call->arena, (struct mp_sql){sql});
    for (size_t i = 0; i < ids.count; i++)
        MP_PUSH(&call->arena, &registry.definitions,
                (struct mp_eval_definition){mp_entity_relationship(call, ids.items[i])});
    if (!mp_call_commit(call))
        return;
    int rc = mp_eval_run(&result, &call->arena, design, &registry, call->engine, &err);
    if (lookup.failed)
        return;
    if (rc < 0)
        mp_call_fail(call, 500, "%s", err.message);
    else
        reply(call, result.response);
}
