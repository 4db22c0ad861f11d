// SPDX-License-Identifier: Apache-2.0
#include "base/digest.h"
#include "base/text.h"
#include "server/query.h"
#include "server/routes.h"
#include "server/entity.h"

/* In a route that names a thing, `search=true` makes that name a substring. */
static void filter_name(struct mp_query *query, const char *expression, const char *name) {
    if (mp_call_flag(query->call, "search"))
        mp_query_contains(query, expression, name);
    else
        mp_query_equal(query, expression, name);
}

static void filter_annotations(struct mp_query *query) {
    const char *value = mp_call_parameter(query->call, "annotations");
    if (mp_text_equal(value, "true") || mp_text_equal(value, "false"))
        mp_query_equal(query, "json_type(t.metadata, '$.isAnnotation')", value);
}

/* Sets `duplicates` to the number of other rows on the page that are equal at these paths. */
static void count_duplicates(struct mp_arena *arena, struct mp_node *rows, const char *const *paths) {
    struct mp_map counts = {0};
    MP_VEC(long long *) count_of_row = {0};
    MP_FOR_EACH (row, rows) {
        struct mp_buffer key = {0};
        for (const char *const *path = paths; *path; path++)
            mp_buffer_printf(&key, "%s@", mp_node_string(row, *path));
        void **slot = mp_map_slot(arena, &counts, mp_buffer_finish(&key, arena));
        long long *count = *slot = *slot ? *slot : mp_arena_alloc(arena, 1, sizeof *count);
        ++*count;
        MP_PUSH(arena, &count_of_row, count);
    }
    struct mp_node *row = mp_node_first(rows);
    for (size_t i = 0; i < count_of_row.count; i++, row = row->next)
        mp_node_set_integer(arena, row, "duplicates", *count_of_row.items[i] - 1);
}

/* Gives every member but the kept ones the zero value of its Go type. */
static void blank(struct mp_arena *arena, struct mp_node *object, const char *const *kept) {
    static const char *const omitted[] = {"description", "metadata", "user_id", "credentialId", "credential_id", NULL};
    MP_FOR_EACH (member, object) {
        bool is_id = mp_text_equal(member->key, "id") || mp_text_equal(member->key, "connection_id");
        const char *zero = is_id ? MP_NIL_UUID : mp_text_ends_with(member->key, "_at") ? MP_ZERO_TIME : "";
        if (mp_text_in(member->key, kept))
            continue;
        if (mp_text_in(member->key, omitted))
            mp_node_remove(member);
        else if (mp_text_equal(member->key, "deleted_at"))
            mp_node_assign(member, mp_node_new(arena, MP_NULL));
        else if (member->type == MP_OBJECT)
            blank(arena, member, (const char *const[]){NULL});
        else if (member->type == MP_STRING)
            mp_node_assign(member, mp_node_new_string(arena, zero));
    }
}

static void complete_model(struct mp_call *call, struct mp_node *model) {
    const char *id = mp_node_string(model, "id");
    mp_entity_count_attached(call, model);
    if (mp_call_flag(call, "trim") && !*mp_call_variable(call, "model")) {
        blank(&call->arena, model, (const char *const[]){"id", "name", "displayName", "metadata", NULL});
        return;
    }
    if (mp_call_flag(call, "components"))
        mp_node_set(&call->arena, model, "components", mp_entity_attached_components(call, id));
    if (mp_call_flag(call, "relationships"))
        mp_node_set(&call->arena, model, "relationships", mp_entity_attached_relationships(call, id));
}

static void filter_models(struct mp_query *query) {
    struct mp_call *call = query->call;
    const char *name = mp_call_variable(call, "model");
    mp_query_equal(query, "json_extract(t.model, '$.version')", mp_call_parameter(call, "version"));
    mp_query_equal(query, "k.name", mp_call_variable(call, "category"));
    filter_annotations(query);
    if (*name) {
        filter_name(query, "t.name", name);
        return;
    }
    mp_query_contains(query, "t.name || char(10) || t.display_name", mp_call_parameter(call, "search"));
    mp_query_equal(query, "t.id", mp_call_parameter(call, "id"));
    mp_query_equal(query, "c.kind", mp_call_parameter(call, "registrant"));
    mp_query_equal(query, "t.status", mp_call_parameter(call, "status"));
}

void mp_route_models(struct mp_call *call) {
    /* The join with `registries` is what lists a model once for each time that it was imported. */
    struct mp_query query = {call, &mp_table_models,
                             "JOIN category_dbs k ON k.id = t.category_id JOIN registries r ON r.entity = t.id "
                             "JOIN connections c ON c.id = r.registrant_id",
                             "display_name"};
    filter_models(&query);
    mp_store_begin(call->store, MP_STORE_READ);
    struct mp_strings ids = mp_query_ids(&query);
    struct mp_node *rows = mp_node_new(&call->arena, MP_ARRAY);
    for (size_t i = 0; i < ids.count; i++) {
        struct mp_node *model = mp_entity_model(call, ids.items[i]);
        if (model)
            complete_model(call, mp_node_append(rows, model));
    }
    count_duplicates(&call->arena, rows, (const char *const[]){"name", "version", NULL});
    mp_query_reply(&query, "models", rows);
}

static void filter_components(struct mp_query *query) {
    struct mp_call *call = query->call;
    const char *kind = mp_call_variable(call, "kind"), *model = mp_call_variable(call, "model");
    if (*kind && !*model)
        model = mp_call_parameter(call, "model");
    mp_query_equal(query, "t.status", "enabled");
    mp_query_equal(query, "m.name", mp_text_equal(model, "all") ? "" : model);
    mp_query_equal(query, "json_extract(m.model, '$.version')", mp_call_parameter(call, "version"));
    mp_query_equal(query, "k.name", mp_call_variable(call, "category"));
    mp_query_equal(query, "json_extract(t.component, '$.version')", mp_call_parameter(call, "apiVersion"));
    filter_annotations(query);
    if (*kind) {
        filter_name(query, "json_extract(t.component, '$.kind')", kind);
        return;
    }
    mp_query_contains(query, "t.display_name", mp_call_parameter(call, "search"));
    mp_query_equal(query, "t.id", mp_call_parameter(call, "id"));
}

void mp_route_components(struct mp_call *call) {
    struct mp_query query = {call, &mp_table_components,
                             "JOIN model_dbs m ON m.id = t.model_id JOIN category_dbs k ON k.id = m.category_id",
                             "display_name"};
    filter_components(&query);
    mp_store_begin(call->store, MP_STORE_READ);
    struct mp_strings ids = mp_query_ids(&query);
    struct mp_node *rows = mp_node_new(&call->arena, MP_ARRAY);
    for (size_t i = 0; i < ids.count; i++) {
        struct mp_node *component = mp_entity_component(call, ids.items[i], true);
        struct mp_node *schema = mp_node_find(component, "component.schema");
        if (schema && mp_call_flag(call, "trim"))
            mp_node_assign(schema, mp_node_new(&call->arena, MP_STRING));
        if (component)
            mp_node_append(rows, component);
    }
    count_duplicates(&call->arena, rows,
                     (const char *const[]){"component.kind", "component.version", "model.name", NULL});
    mp_query_reply(&query, "components", rows);
}

static void filter_relationships(struct mp_query *query) {
    struct mp_call *call = query->call;
    const char *kind = mp_call_variable(call, "kind");
    mp_query_equal(query, "m.status", "enabled");
    mp_query_equal(query, "m.name", mp_call_variable(call, "model"));
    mp_query_equal(query, "json_extract(m.model, '$.version')", mp_call_parameter(call, "version"));
    if (*kind) {
        filter_name(query, "t.kind", kind);
        return;
    }
    mp_query_equal(query, "t.kind", mp_call_parameter(call, "kind"));
    mp_query_equal(query, "t.type", mp_call_parameter(call, "type"));
    mp_query_equal(query, "t.sub_type", mp_call_parameter(call, "subType"));
    if (call->emulated == MP_TARGET_V1)
        mp_query_equal(query, "t.id", mp_call_parameter(call, "id"));
}

void mp_route_relationships(struct mp_call *call) {
    /* The join is what hides orphans. */
    struct mp_query query = {call, &mp_table_relationships, "JOIN model_dbs m ON m.id = t.model_id"};
    filter_relationships(&query);
    mp_store_begin(call->store, MP_STORE_READ);
    struct mp_strings ids = mp_query_ids(&query);
    struct mp_node *rows = mp_node_new(&call->arena, MP_ARRAY);
    for (size_t i = 0; i < ids.count; i++) {
        struct mp_node *relationship = mp_entity_relationship(call, ids.items[i]);
        if (relationship)
            mp_node_append(rows, relationship);
    }
    mp_query_reply(&query, "relationships", rows);
}

/* Counts registration events, so repeats, orphans and components that were never stored are all in it. */
static struct mp_node *registrant_summary(struct mp_call *call, const char *id) {
    static const char sql[] = "SELECT count(*) FROM registries WHERE registrant_id = ? AND type = ?";
    struct mp_node *summary = mp_node_new(&call->arena, MP_OBJECT);
    for (enum mp_kind kind = MP_KIND_MODEL; kind <= MP_KIND_RELATIONSHIP; kind++)
        mp_node_set_integer(&call->arena, summary, mp_kind_plural(kind),
                            (long long)mp_store_number(call->store, MP_SQL(sql, id, mp_kind_name(kind))));
    mp_node_set_integer(&call->arena, summary, "policies", 0);
    return summary;
}

void mp_route_registrants(struct mp_call *call) {
    struct mp_query query = {call, &mp_table_registrants, .default_order = "kind"};
    mp_query_contains(&query, "t.kind", mp_call_parameter(call, "search"));
    mp_store_begin(call->store, MP_STORE_READ);
    struct mp_strings ids = mp_query_ids(&query);
    /* Meshery counts before it searches, and drops registrants without models only after paging. */
    query.total = mp_store_number(call->store, (struct mp_sql){"SELECT count(*) FROM connections"});
    struct mp_node *rows = mp_node_new(&call->arena, MP_ARRAY);
    for (size_t i = 0; i < ids.count; i++) {
        struct mp_node *summary = registrant_summary(call, ids.items[i]);
        struct mp_node *registrant = mp_entity_registrant(call, ids.items[i]);
        if (registrant && mp_node_integer(mp_node_get(summary, "models"), 0) > 0)
            mp_node_add(&call->arena, mp_node_append(rows, registrant), "summary", summary);
        else
            query.total--;
    }
    mp_query_reply(&query, "registrants", rows);
}

void mp_route_categories(struct mp_call *call) {
    struct mp_query query = {call, &mp_table_categories};
    const char *name = mp_call_variable(call, "category");
    if (*name)
        filter_name(&query, "t.name", name);
    else
        mp_query_contains(&query, "t.name", mp_call_parameter(call, "search"));
    mp_store_begin(call->store, MP_STORE_READ);
    struct mp_strings ids = mp_query_ids(&query);
    struct mp_node *rows = mp_node_new(&call->arena, MP_ARRAY);
    for (size_t i = 0; i < ids.count; i++) {
        struct mp_node *category = mp_store_get(call->store, &call->arena, &mp_table_categories, ids.items[i]);
        if (category)
            mp_node_append(rows, category);
    }
    mp_query_reply(&query, "categories", rows);
}
