// SPDX-License-Identifier: Apache-2.0
/* The two routes that change a stored model: deleting it, and setting its status. */
#include "base/text.h"
#include "server/routes.h"

/* The registrant, the category, the icons, connection definitions and every orphan stay, as on Meshery. */
void mp_route_delete(struct mp_call *call) {
    static const char *const statements[] = {
        "DELETE FROM registries WHERE entity IN (SELECT id FROM component_definition_dbs WHERE model_id = ?)",
        "DELETE FROM registries WHERE entity IN (SELECT id FROM relationship_definition_dbs WHERE model_id = ?)",
        "DELETE FROM registries WHERE entity = ?",
        "DELETE FROM component_definition_dbs WHERE model_id = ?",
        "DELETE FROM relationship_definition_dbs WHERE model_id = ?",
        "DELETE FROM model_dbs WHERE id = ?",
    };
    const char *id = mp_call_stored_id(call, "model", mp_call_variable(call, "id"));
    if (!id)
        return;
    mp_store_begin(call->store, MP_STORE_WRITE);
    bool found = mp_store_has(call->store, &mp_table_models, id);
    for (size_t i = 0; found && i < MP_COUNT(statements); i++)
        mp_store_run(call->store, MP_SQL(statements[i], id));
    if (!mp_call_commit(call))
        return;
    if (found)
        call->response->status = 204;
    else
        mp_call_fail(call, 404, "no model has the id %s", id);
}

/* Meshery checks neither the status nor that the model exists, and changes nothing for other types. */
void mp_route_status(struct mp_call *call) {
    const struct mp_node *body = mp_call_json_body(call);
    const char *id = body ? mp_call_stored_id(call, "model", mp_node_text(mp_node_get_nocase(body, "id"), "")) : NULL;
    if (!id)
        return;
    if (call->profile->status_route_fails) {
        mp_call_fail(call, 500, "no such table: models");
        return;
    }
    const char *status = mp_node_text(mp_node_get_nocase(body, "status"), "");
    mp_store_begin(call->store, MP_STORE_WRITE);
    if (mp_text_equal(mp_call_variable(call, "type"), "models"))
        mp_store_run(call->store, MP_SQL("UPDATE model_dbs SET status = ? WHERE id = ?", status, id));
    if (mp_call_commit(call))
        call->response->status = 204;
}
