// SPDX-License-Identifier: Apache-2.0
/* The routes that list models, components, relationships, registrants and categories. */
#include "base/text.h"
#include "base/uuid.h"
#include "doc/write.h"
#include "server/entity.h"
#include "server/form_keys.h"
#include "server/query.h"
#include "server/routes.h"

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
        long long *count = mp_map_ensure(arena, &counts, mp_buffer_finish(&key, arena), sizeof *count);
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
        const char *zero = mp_text_ends_with(member->key, "_at") ? MP_ZERO_TIME : "";
        if (mp_text_equal(member->key, "id") || mp_text_equal(member->key, "connection_id"))
            zero = MP_NIL_UUID;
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

void mp_route_models(struct mp_call *call) {
    /* The join with `registries` is what lists a model once for each time that it was imported. */
    struct mp_query query = {call, &mp_table_models,
                             "JOIN category_dbs k ON k.id = t.category_id JOIN registries r ON r.entity = t.id "
                             "JOIN connections c ON c.id = r.registrant_id",
                             "display_name"};
    const char *name = mp_call_variable(call, "model");
    mp_query_parameter(&query, "json_extract(t.model, '$.version')", "version");
    mp_query_equal(&query, "k.name", mp_call_variable(call, "category"));
    filter_annotations(&query);
    const char *status = *name ? "" : mp_call_parameter(call, "status");
    mp_query_equal(&query, "t.status", !*status && call->profile->lists_enabled_only ? "enabled" : status);
    if (*name) {
        filter_name(&query, "t.name", name);
    } else {
        const char *searched =
            call->profile->searches_display_names ? "t.display_name" : "t.name || char(10) || t.display_name";
        mp_query_contains(&query, searched, mp_call_parameter(call, "search"));
        mp_query_parameter(&query, "t.id", "id");
        mp_query_parameter(&query, "c.kind", "registrant");
    }
    struct mp_node *rows = mp_entity_list(call, mp_query_begin(&query), mp_entity_model);
    MP_FOR_EACH (model, rows) {
        const char *id = mp_node_string(model, "id");
        mp_entity_count_attached(call, model);
        if (mp_call_flag(call, "trim") && !*name) {
            blank(&call->arena, model, (const char *const[]){"id", "name", "displayName", "metadata", NULL});
            mp_entity_shown(call, MP_KIND_MODEL, model);
            continue;
        }
        if (mp_call_flag(call, "components"))
            mp_node_set(&call->arena, model, "components", mp_entity_attached(call, &mp_table_components, id));
        if (mp_call_flag(call, "relationships"))
            mp_node_set(&call->arena, model, "relationships", mp_entity_attached(call, &mp_table_relationships, id));
    }
    count_duplicates(&call->arena, rows, (const char *const[]){"name", "version", NULL});
    mp_query_reply(&query, "models", rows);
}

/* A schema that is no object comes back as an empty one. */
static void split_schema_keys(struct mp_arena *arena, struct mp_node *schema) {
    struct mp_node *root = mp_json_parse(arena, schema->text, schema->len, NULL);
    if (!mp_node_is(root, MP_OBJECT))
        root = mp_node_new(arena, MP_OBJECT);
    mp_form_keys_split(arena, root);
    struct mp_buffer text = {0};
    mp_json_write_sorted(&text, root);
    mp_node_assign(schema, mp_node_new_string(arena, mp_buffer_finish(&text, arena)));
}

void mp_route_components(struct mp_call *call) {
    struct mp_query query = {call, &mp_table_components,
                             "JOIN model_dbs m ON m.id = t.model_id JOIN category_dbs k ON k.id = m.category_id",
                             "display_name"};
    const char *kind = mp_call_variable(call, "kind"), *model = mp_call_variable(call, "model");
    if (*kind && !*model)
        model = mp_call_parameter(call, "model");
    mp_query_equal(&query, "t.status", "enabled");
    mp_query_equal(&query, "m.name", mp_text_equal(model, "all") ? "" : model);
    mp_query_parameter(&query, "json_extract(m.model, '$.version')", "version");
    mp_query_equal(&query, "k.name", mp_call_variable(call, "category"));
    mp_query_parameter(&query, "json_extract(t.component, '$.version')", "apiVersion");
    filter_annotations(&query);
    if (*kind) {
        filter_name(&query, "json_extract(t.component, '$.kind')", kind);
    } else {
        mp_query_contains(&query, "t.display_name", mp_call_parameter(call, "search"));
        mp_query_parameter(&query, "t.id", "id");
    }
    struct mp_node *rows = mp_entity_list(call, mp_query_begin(&query), mp_entity_component);
    MP_FOR_EACH (component, rows) {
        struct mp_node *schema = mp_node_find(component, "component.schema");
        if (schema && mp_call_flag(call, "trim"))
            mp_node_assign(schema, mp_node_new(&call->arena, MP_STRING));
        if (schema && call->profile->splits_keys)
            split_schema_keys(&call->arena, schema);
    }
    count_duplicates(&call->arena, rows,
                     (const char *const[]){"component.kind", "component.version", "model.name", NULL});
    mp_query_reply(&query, "components", rows);
}

void mp_route_relationships(struct mp_call *call) {
    /* The join is what hides orphans. */
    struct mp_query query = {call, &mp_table_relationships, "JOIN model_dbs m ON m.id = t.model_id"};
    const char *kind = mp_call_variable(call, "kind");
    mp_query_equal(&query, "m.status", "enabled");
    mp_query_equal(&query, "m.name", mp_call_variable(call, "model"));
    mp_query_parameter(&query, "json_extract(m.model, '$.version')", "version");
    if (*kind) {
        filter_name(&query, "t.kind", kind);
    } else {
        mp_query_parameter(&query, "t.kind", "kind");
        mp_query_parameter(&query, "t.type", "type");
        mp_query_parameter(&query, "t.sub_type", "subType");
        if (call->profile->filters_relationships_by_id)
            mp_query_parameter(&query, "t.id", "id");
    }
    struct mp_node *rows = mp_entity_list(call, mp_query_begin(&query), mp_entity_relationship);
    mp_query_reply(&query, "relationships", rows);
}

void mp_route_registrants(struct mp_call *call) {
    /* This counts registrations, so repeats, orphans and components that were never stored are all in it. */
    static const char count_sql[] = "SELECT count(*) FROM registries WHERE registrant_id = ? AND type = ?";
    struct mp_query query = {call, &mp_table_registrants, .default_order = "kind"};
    mp_query_contains(&query, "t.kind", mp_call_parameter(call, "search"));
    struct mp_node *rows = mp_entity_list(call, mp_query_begin(&query), mp_entity_registrant);
    /* Meshery counts before it searches, and drops registrants without models only after paging. */
    query.total = mp_store_number(call->store, (struct mp_sql){"SELECT count(*) FROM connections"});
    MP_FOR_EACH (registrant, rows) {
        const char *id = mp_node_string(registrant, "id");
        struct mp_node *summary = mp_node_ensure(&call->arena, registrant, "summary", MP_OBJECT);
        for (enum mp_kind kind = MP_KIND_MODEL; kind <= MP_KIND_RELATIONSHIP; kind++) {
            size_t count = mp_store_number(call->store, MP_SQL(count_sql, id, mp_kind_name(kind)));
            mp_node_set_integer(&call->arena, summary, mp_kind_plural(kind), (long long)count);
        }
        mp_node_set_integer(&call->arena, summary, "policies", 0);
        if (mp_node_integer(mp_node_get(summary, "models"), 0) == 0) {
            mp_node_remove(registrant);
            query.total--;
        }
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
    struct mp_node *rows = mp_entity_list(call, mp_query_begin(&query), mp_entity_category);
    mp_query_reply(&query, "categories", rows);
}
