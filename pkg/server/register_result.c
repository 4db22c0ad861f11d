// SPDX-License-Identifier: Apache-2.0
/* Writes the result of an upload as the JSON that Meshery's register route replies with. */
#include "server/register_result.h"

#include "base/text.h"

enum { SEVERITY_ALERT = 2 };

void mp_register_result_fail(struct mp_register_result *result, enum mp_kind kind, const char *name, const char *code,
                             const char *reason) {
    struct mp_register_failure failure = {kind, mp_arena_strdup(result->arena, name), code,
                                          mp_arena_strdup(result->arena, reason)};
    MP_PUSH(result->arena, &result->failures, failure);
}

static size_t count_failures(const struct mp_register_result *result, enum mp_kind kind) {
    size_t count = 0;
    for (size_t i = 0; i < result->failures.count; i++)
        count += result->failures.items[i].kind == kind;
    return count;
}

/* Meshery fills its `err_msg` on success too. */
static const char *message(const struct mp_register_result *result, const struct mp_strings *names) {
    struct mp_buffer text = {0};
    size_t components = result->components.count, relationships = result->relationships.count;
    if (result->model)
        mp_buffer_printf(&text, "Imported model %s (%zu component%s and %zu relationship%s)",
                         mp_text_join(result->arena, names, ", "), components, mp_plural(components), relationships,
                         mp_plural(relationships));
    size_t total = result->failures.count;
    if (total > 0) {
        mp_buffer_puts(&text, result->model ? ", " : "Import ");
        mp_buffer_printf(&text, "encountered error for %zu %s ", total, total == 1 ? "entity" : "entities");
        const char *separator = "(";
        for (enum mp_kind kind = MP_KIND_UNKNOWN; kind <= MP_KIND_CONNECTION; kind++) {
            size_t count = count_failures(result, kind);
            if (count == 0)
                continue;
            if (kind == MP_KIND_UNKNOWN)
                mp_buffer_printf(&text, "%s%zu unknown %s", separator, count, count == 1 ? "entity" : "entities");
            else
                mp_buffer_printf(&text, "%s%zu %s%s", separator, count, mp_kind_name(kind), mp_plural(count));
            separator = ", ";
        }
        mp_buffer_putc(&text, ')');
    }
    if (!result->model && total > 0)
        mp_buffer_putc(&text, '.');
    return mp_buffer_finish(&text, result->arena);
}

/* Adds an object to the list under `key`, which is null until then. */
static struct mp_node *add_entry(struct mp_arena *arena, struct mp_node *summary, const char *key) {
    return mp_node_append(mp_node_ensure(arena, summary, key, MP_ARRAY), mp_node_new(arena, MP_OBJECT));
}

static void add_tree(struct mp_arena *arena, struct mp_node *entry, const char *key, const struct mp_node *value) {
    mp_node_add(arena, entry, key, value ? mp_node_borrow(arena, value) : mp_node_new(arena, MP_NULL));
}

static void add_successes(const struct mp_register_result *result, struct mp_node *summary) {
    struct mp_arena *arena = result->arena;
    const struct mp_node *model = result->model;
    const char *name = mp_node_string(model, "name");
    struct mp_node *entry = add_entry(arena, summary, "successful_models");
    mp_node_set_string(arena, entry, "DisplayName", mp_node_string(model, "displayName"));
    mp_node_set_string(arena, entry, "Model", name);
    mp_node_set_string(arena, entry, "Version", mp_node_string(model, "model.version"));
    for (size_t i = 0; i < result->components.count; i++) {
        entry = add_entry(arena, summary, "successful_components");
        add_tree(arena, entry, "Category", mp_node_get(model, "category"));
        mp_node_set_string(arena, entry, "DisplayName", mp_node_string(result->components.items[i], "displayName"));
        mp_node_set_string(arena, entry, "Metadata", mp_node_string(result->components.items[i], "component.kind"));
        mp_node_set_string(arena, entry, "Model", name);
        mp_node_set_string(arena, entry, "Version", mp_node_string(model, "version"));
    }
    for (size_t i = 0; i < result->relationships.count; i++) {
        const struct mp_node *relationship = result->relationships.items[i];
        entry = add_entry(arena, summary, "successful_relationships");
        mp_node_set_string(arena, entry, "Kind", mp_node_string(relationship, "kind"));
        mp_node_set_string(arena, entry, "Model", name);
        mp_node_set_string(arena, entry, "RelationshipType", mp_node_string(relationship, "type"));
        add_tree(arena, entry, "Selectors", mp_node_get(relationship, "selectors"));
        mp_node_set_string(arena, entry, "Subtype", mp_node_string(relationship, "subType"));
    }
}

static void add_list(struct mp_arena *arena, struct mp_node *object, const char *key, const char *only_item) {
    struct mp_node *list = mp_node_ensure(arena, object, key, MP_ARRAY);
    if (only_item)
        mp_node_append(list, mp_node_new_string(arena, only_item));
}

static void add_failure(struct mp_arena *arena, struct mp_node *summary, const struct mp_register_failure *failure) {
    struct mp_node *entry = add_entry(arena, summary, "unsuccessful_component_names");
    add_list(arena, entry, "entityType", failure->kind == MP_KIND_UNKNOWN ? "unknown" : mp_kind_name(failure->kind));
    struct mp_node *error = mp_node_ensure(arena, entry, "error", MP_OBJECT);
    add_list(arena, entry, "name", failure->name);
    if (!failure->code)
        return;
    mp_node_set_string(arena, error, "Code", failure->code);
    mp_node_set_integer(arena, error, "Severity", SEVERITY_ALERT);
    add_list(arena, error, "ShortDescription", failure->reason);
    add_list(arena, error, "LongDescription", failure->reason);
    add_list(arena, error, "ProbableCause", NULL);
    add_list(arena, error, "SuggestedRemediation", NULL);
}

struct mp_node *mp_register_result_body(struct mp_register_result *result) {
    struct mp_arena *arena = result->arena;
    /* The names of the files that failed are listed as if they were models; one that failed twice, once. */
    struct mp_strings names = {0};
    if (result->model)
        MP_PUSH(arena, &names, mp_node_string(result->model, "name"));
    for (size_t i = 0; i < result->failures.count; i++)
        if (names.count == 0 || !mp_text_equal(names.items[names.count - 1], result->failures.items[i].name))
            MP_PUSH(arena, &names, result->failures.items[i].name);

    struct mp_node *body = mp_node_new(arena, MP_OBJECT);
    struct mp_node *counts = mp_node_ensure(arena, body, "entity_count", MP_OBJECT);
    mp_node_set_integer(arena, counts, "comp_count", (long long)result->components.count);
    mp_node_set_integer(arena, counts, "rel_count", (long long)result->relationships.count);
    mp_node_set_integer(arena, counts, "model_count", result->model ? 1 : 0);
    mp_node_set_integer(arena, counts, "err_comp_count", (long long)count_failures(result, MP_KIND_COMPONENT));
    mp_node_set_integer(arena, counts, "err_rel_count", (long long)count_failures(result, MP_KIND_RELATIONSHIP));
    mp_node_set_integer(arena, counts, "err_model_count", (long long)count_failures(result, MP_KIND_MODEL));
    mp_node_set_integer(arena, counts, "total_err_count", (long long)result->failures.count);
    mp_node_set_string(arena, body, "err_msg", message(result, &names));

    struct mp_node *summary = mp_node_ensure(arena, body, "entity_type_summary", MP_OBJECT);
    add_tree(arena, summary, "successful_components", NULL);
    add_tree(arena, summary, "successful_relationships", NULL);
    add_tree(arena, summary, "successful_models", NULL);
    add_tree(arena, summary, "unsuccessful_component_names", NULL);
    if (result->model)
        add_successes(result, summary);
    for (size_t i = 0; i < result->failures.count; i++)
        add_failure(arena, summary, &result->failures.items[i]);
    add_tree(arena, body, "model_name", NULL);
    for (size_t i = 0; i < names.count; i++)
        add_list(arena, body, "model_name", names.items[i]);
    return body;
}
