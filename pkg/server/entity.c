// SPDX-License-Identifier: Apache-2.0
/* Reads stored rows as the entities that the routes show, with their joined members. */
#include "server/entity.h"

#include "base/uuid.h"
#include "model/relationship.h"
#include "server/go_defaults.h"

static struct mp_node *or_null(struct mp_arena *arena, struct mp_node *node) {
    return node ? node : mp_node_new(arena, MP_NULL);
}

/* Takes a member that replies never show out of a row, and gives its text. */
static const char *take(struct mp_node *row, const char *key) {
    const char *text = mp_node_string(row, key);
    mp_node_remove(mp_node_get(row, key));
    return text;
}

struct mp_node *mp_entity_shown(struct mp_call *call, enum mp_kind kind, struct mp_node *definition) {
    if (call->profile->has_2024_structs)
        mp_go_defaults_show_2024(&call->arena, kind, definition);
    return definition;
}

/* A registrant or a category on its own has the keys that it has inside a model. */
static struct mp_node *shown_as_in_model(struct mp_call *call, const char *key, struct mp_node *part) {
    struct mp_node *model = mp_node_new(&call->arena, MP_OBJECT);
    mp_node_add(&call->arena, model, key, part);
    mp_entity_shown(call, MP_KIND_MODEL, model);
    return mp_node_borrow(&call->arena, part);
}

struct mp_node *mp_entity_registrant(struct mp_call *call, const char *id) {
    struct mp_node *registrant = mp_store_get(call->store, &call->arena, &mp_table_registrants, id);
    if (!registrant)
        return NULL;
    mp_node_set_string(&call->arena, registrant, "schemaVersion", "");
    if (!call->profile->camel_case) {
        mp_node_rename(&call->arena, mp_node_get(registrant, "subType"), "sub_type");
        struct mp_node *credential = mp_node_get(registrant, "credentialId");
        if (credential)
            mp_node_rename(&call->arena, credential, "credential_id");
    }
    return shown_as_in_model(call, "registrant", registrant);
}

struct mp_node *mp_entity_category(struct mp_call *call, const char *id) {
    struct mp_node *category = mp_store_get(call->store, &call->arena, &mp_table_categories, id);
    return category ? shown_as_in_model(call, "category", category) : NULL;
}

struct mp_node *mp_entity_model(struct mp_call *call, const char *id) {
    struct mp_arena *arena = &call->arena;
    struct mp_node *model = mp_store_get(call->store, arena, &mp_table_models, id);
    if (!model)
        return NULL;
    struct mp_node *registrant = mp_entity_registrant(call, mp_node_string(model, "connection_id"));
    struct mp_node *category = mp_entity_category(call, take(model, MP_KEY_CATEGORY_ID));
    mp_node_add(arena, model, "registrant", or_null(arena, registrant));
    mp_node_add(arena, model, "category", or_null(arena, category));
    mp_node_set_integer(arena, model, "components_count", 0);
    mp_node_set_integer(arena, model, "relationships_count", 0);
    mp_node_add(arena, model, "components", mp_node_new(arena, MP_NULL));
    mp_node_add(arena, model, "relationships", mp_node_new(arena, MP_NULL));
    return mp_entity_shown(call, MP_KIND_MODEL, model);
}

void mp_entity_count_attached(struct mp_call *call, struct mp_node *model) {
    static const char components[] = "SELECT count(*) FROM component_definition_dbs WHERE model_id = ?";
    static const char relationships[] = "SELECT count(*) FROM relationship_definition_dbs WHERE model_id = ?";
    const char *id = mp_node_string(model, "id");
    size_t count = mp_store_number(call->store, MP_SQL(components, id));
    mp_node_set_integer(&call->arena, model, "components_count", (long long)count);
    count = mp_store_number(call->store, MP_SQL(relationships, id));
    mp_node_set_integer(&call->arena, model, "relationships_count", (long long)count);
}

static struct mp_node *read_component(struct mp_call *call, const char *id, bool with_model) {
    struct mp_arena *arena = &call->arena;
    struct mp_node *component = mp_store_get(call->store, arena, &mp_table_components, id);
    if (!component)
        return NULL;
    const char *model_id = take(component, MP_KEY_MODEL_ID);
    struct mp_node *model = with_model ? mp_entity_model(call, model_id) : NULL;
    mp_node_add(arena, component, "model", or_null(arena, model));
    if (call->profile->has_model_references)
        mp_node_add(arena, component, "modelReference", mp_entity_reference(arena, model));
    return mp_entity_shown(call, MP_KIND_COMPONENT, component);
}

struct mp_node *mp_entity_component(struct mp_call *call, const char *id) {
    return read_component(call, id, true);
}

static struct mp_node *component_without_model(struct mp_call *call, const char *id) {
    return read_component(call, id, false);
}

static struct mp_node *read_relationship(struct mp_call *call, const char *id, bool with_model) {
    struct mp_node *relationship = mp_store_get(call->store, &call->arena, &mp_table_relationships, id);
    if (!relationship)
        return NULL;
    const char *model_id = take(relationship, MP_KEY_MODEL_ID);
    if (call->profile->has_2024_structs) {
        struct mp_node *model = with_model ? mp_entity_model(call, model_id) : NULL;
        /* That server does not load this model's registrant. */
        mp_node_remove(mp_node_get(model, "registrant"));
        mp_node_set(&call->arena, relationship, "model", or_null(&call->arena, model));
    }
    return mp_entity_shown(call, MP_KIND_RELATIONSHIP, relationship);
}

struct mp_node *mp_entity_relationship(struct mp_call *call, const char *id) {
    return read_relationship(call, id, true);
}

static struct mp_node *relationship_without_model(struct mp_call *call, const char *id) {
    return read_relationship(call, id, false);
}

/* Meshery has no column for its schemaVersion. */
struct mp_node *mp_entity_connection(struct mp_call *call, const char *id) {
    struct mp_node *connection = mp_store_get(call->store, &call->arena, &mp_table_connection_definitions, id);
    if (connection)
        mp_node_set_string(&call->arena, connection, "schemaVersion", "");
    return connection;
}

struct mp_node *mp_entity_list(struct mp_call *call, struct mp_strings ids, mp_entity_reader *read) {
    struct mp_node *list = mp_node_new(&call->arena, MP_ARRAY);
    for (size_t i = 0; i < ids.count; i++) {
        struct mp_node *entity = read(call, ids.items[i]);
        if (entity)
            mp_node_append(list, entity);
    }
    return list;
}

struct mp_node *mp_entity_attached(struct mp_call *call, const struct mp_table *table, const char *model_id) {
    const char *sql = mp_arena_printf(&call->arena, "SELECT id FROM %s WHERE model_id = ? ORDER BY rowid", table->name);
    struct mp_strings ids = mp_store_texts(call->store, &call->arena, MP_SQL(sql, model_id));
    if (ids.count == 0)
        return mp_node_new(&call->arena, MP_NULL);
    return mp_entity_list(call, ids,
                          table == &mp_table_components ? component_without_model : relationship_without_model);
}

struct mp_node *mp_entity_reference(struct mp_arena *arena, const struct mp_node *model) {
    struct mp_node *reference = mp_model_reference(arena, model);
    mp_node_set_string(arena, reference, "id", MP_NIL_UUID);
    return reference;
}
