// SPDX-License-Identifier: Apache-2.0
/* Stores the definitions of an upload in the rows, and with the faults, that Meshery would. */
#include "server/insert.h"

#include "base/text.h"
#include "base/uuid.h"
#include "doc/write.h"
#include "server/entity.h"
#include "server/icons.h"

struct insertion {
    struct mp_call *call;
    struct mp_node *model; /* as uploaded */
    const char *model_id;
    const char *registrant_id;
};

static const char *random_id(struct mp_arena *arena) {
    struct mp_uuid id = mp_uuid_random();
    return mp_arena_strdup(arena, id.text);
}

/* Ids of this kind are stored, so the way they are made is part of the database's format. */
static const char *content_id(struct mp_arena *arena, const struct mp_node *identity) {
    struct mp_buffer text = {0};
    mp_json_write_sorted(&text, identity);
    struct mp_uuid id = mp_uuid_of(text.data, text.len);
    mp_buffer_free(&text);
    return mp_arena_strdup(arena, id.text);
}

/* Adds a row to `registries`. There is one for each registration, whether or not it stored anything new. */
static void record(const struct insertion *insertion, enum mp_kind kind, const char *entity) {
    struct mp_arena *arena = &insertion->call->arena;
    struct mp_node *row = mp_node_new(arena, MP_OBJECT);
    mp_node_set_string(arena, row, "id", random_id(arena));
    mp_node_set_string(arena, row, "registrant", insertion->registrant_id);
    mp_node_set_string(arena, row, "entity", entity);
    mp_node_set_string(arena, row, "type", mp_kind_name(kind));
    mp_store_put(insertion->call->store, &mp_table_registries, row);
}

static void put_once(struct mp_call *call, const struct mp_table *table, struct mp_node *row, const char *id) {
    mp_node_set_string(&call->arena, row, "id", id);
    if (!mp_store_has(call->store, table, id))
        mp_store_put(call->store, table, row);
}

static void drop_if_empty(struct mp_node *member) {
    if (mp_node_count(member) == 0)
        mp_node_remove(member);
}

/* The id is a hash of the whole block, with its `id` and times. A block copied from a list is thus a new registrant. */
static const char *insert_registrant(struct mp_call *call, struct mp_node *registrant) {
    mp_node_set_string(&call->arena, registrant, "status", "registered");
    drop_if_empty(mp_node_get(registrant, "metadata"));
    drop_if_empty(mp_node_get(registrant, "environments"));
    MP_FOR_EACH (member, registrant)
        if (mp_text_in(member->key, (const char *const[]){"created_at", "updated_at", NULL}) &&
            mp_text_equal(member->text, MP_ZERO_TIME))
            mp_node_remove(member);
    const char *id = content_id(&call->arena, registrant);
    put_once(call, &mp_table_registrants, registrant, id);
    return id;
}

/* A model that is already there is not updated, and the uploaded one then keeps the `id` of its file. */
static void insert_model(struct insertion *insertion) {
    static const char *const identity_paths[] = {"schemaVersion", "version", "name", "model.version"};
    struct mp_call *call = insertion->call;
    struct mp_arena *arena = &call->arena;
    struct mp_node *model = insertion->model;
    const char *name = mp_node_string(model, "name");
    mp_icons_store(call, mp_node_get(model, "metadata"), name, name);
    insertion->registrant_id = insert_registrant(call, mp_node_get(model, "registrant"));

    struct mp_node *identity = mp_node_new(arena, MP_ARRAY);
    mp_node_append(identity, mp_node_new_string(arena, insertion->registrant_id));
    for (size_t i = 0; i < MP_COUNT(identity_paths); i++)
        mp_node_append(identity, mp_node_new_string(arena, mp_node_string(model, identity_paths[i])));
    insertion->model_id = content_id(arena, identity);

    if (!mp_store_has(call->store, &mp_table_models, insertion->model_id)) {
        struct mp_node *category = mp_node_get(model, "category");
        if (!*mp_node_string(category, "name"))
            mp_node_set_string(arena, category, "name", "Uncategorized");
        drop_if_empty(mp_node_get(category, "metadata"));
        const char *category_id = content_id(arena, mp_node_get(category, "name"));
        put_once(call, &mp_table_categories, category, category_id);
        mp_node_set_string(arena, model, MP_KEY_CATEGORY_ID, category_id);
        mp_node_set_string(arena, model, "connection_id", insertion->registrant_id);
        put_once(call, &mp_table_models, model, insertion->model_id);
    }
    record(insertion, MP_KIND_MODEL, insertion->model_id);
}

static bool has_properties(const struct mp_node *schema) {
    struct mp_arena arena = {0};
    const struct mp_node *root = schema ? mp_json_parse(&arena, schema->text, schema->len, NULL) : NULL;
    bool found = !mp_node_is_null(mp_node_get(root, "properties"));
    mp_arena_free(&arena);
    return found;
}

static void insert_component(const struct insertion *insertion, const struct mp_server_effect *effect) {
    struct mp_call *call = insertion->call;
    struct mp_node *component = effect->stored;
    mp_icons_store(call, mp_node_get(component, "styles"), mp_node_string(insertion->model, "name"),
                   mp_node_string(component, "component.kind"));
    if (effect->effect == MP_EFFECT_MISCOUNTS) {
        record(insertion, MP_KIND_COMPONENT, MP_NIL_UUID);
        return;
    }
    if (!has_properties(mp_node_find(component, "component.schema")))
        mp_node_set_bool(&call->arena, mp_node_get(component, "metadata"), "hasInvalidSchema", true);
    mp_node_set_string(&call->arena, component, "id", random_id(&call->arena));
    mp_node_set_string(&call->arena, component, MP_KEY_MODEL_ID, insertion->model_id);
    mp_store_put(call->store, &mp_table_components, component);
    record(insertion, MP_KIND_COMPONENT, mp_node_string(component, "id"));
}

/* A hash of its model and its content, less what a server that merges repeats does not compare. */
static const char *merged_id(struct mp_arena *arena, const struct mp_node *relationship) {
    static const char *const ignored[] = {"id", "status", "metadata", "model"};
    struct mp_node *content = mp_node_borrow(arena, relationship);
    for (size_t i = 0; i < MP_COUNT(ignored); i++)
        mp_node_remove(mp_node_get(content, ignored[i]));
    return content_id(arena, content);
}

static void insert_relationship(const struct insertion *insertion, struct mp_node *relationship) {
    struct mp_arena *arena = &insertion->call->arena;
    enum mp_repeat repeat = insertion->call->profile->repeat;
    /* Meshery's fault, kept on purpose: only the first upload gives the uploaded model the id of the stored one. */
    const char *owner = repeat == MP_REPEAT_ORPHANS ? mp_node_string(insertion->model, "id") : insertion->model_id;
    mp_node_set_string(arena, relationship, MP_KEY_MODEL_ID, owner);
    const char *id = repeat == MP_REPEAT_MERGES ? merged_id(arena, relationship) : random_id(arena);
    mp_node_set(arena, relationship, "model", mp_entity_reference(arena, insertion->model));
    put_once(insertion->call, &mp_table_relationships, relationship, id);
    record(insertion, MP_KIND_RELATIONSHIP, id);
}

const char *mp_insert_connection(struct mp_call *call, const char *registrant_id, struct mp_node *connection) {
    const char *id = random_id(&call->arena);
    put_once(call, &mp_table_connection_definitions, connection, id);
    record(&(struct insertion){.call = call, .registrant_id = registrant_id}, MP_KIND_CONNECTION, id);
    return id;
}

bool mp_insert_upload(struct mp_call *call, struct mp_received_upload *upload, struct mp_register_result *result) {
    struct insertion insertion = {call, upload->model.stored};
    bool is_empty = upload->components.count + upload->relationships.count == 0;
    if (!insertion.model || is_empty || upload->model.effect == MP_EFFECT_SKIPS)
        return true;
    if (upload->model.effect == MP_EFFECT_REFUSES) {
        const char *code = *mp_node_string(insertion.model, "registrant.kind") ? "meshkit-11269" : "meshkit-11271";
        mp_register_result_fail(result, MP_KIND_MODEL, mp_node_string(insertion.model, "name"), code,
                                upload->model.reason);
        return true;
    }
    insert_model(&insertion);
    result->model = mp_entity_shown(call, MP_KIND_MODEL, mp_node_borrow(&call->arena, insertion.model));
    for (size_t i = 0; i < upload->components.count; i++) {
        const struct mp_server_effect *component = &upload->components.items[i];
        if (component->effect == MP_EFFECT_DIES)
            return false;
        if (component->effect == MP_EFFECT_SKIPS)
            continue;
        insert_component(&insertion, component);
        MP_PUSH(result->arena, &result->components, component->stored);
    }
    for (size_t i = 0; i < upload->relationships.count; i++) {
        struct mp_node *relationship = upload->relationships.items[i].stored;
        insert_relationship(&insertion, relationship);
        MP_PUSH(result->arena, &result->relationships, mp_entity_shown(call, MP_KIND_RELATIONSHIP, relationship));
    }
    for (size_t i = 0; i < upload->connections.count; i++) {
        struct mp_node *connection = upload->connections.items[i].stored;
        mp_node_set(&call->arena, connection, "modelReference", mp_entity_reference(&call->arena, insertion.model));
        mp_insert_connection(call, insertion.registrant_id, connection);
    }
    return true;
}
