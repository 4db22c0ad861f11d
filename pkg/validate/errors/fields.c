// SPDX-License-Identifier: Apache-2.0
/* Checks that a definition has the fields that a server needs. */
#include "base/text.h"
#include "model/views.h"
#include "validate/errors/checks.h"
#include "validate/errors/rules.h"

#include <string.h>

struct required_field {
    enum mp_kind kind;
    enum mp_effect effect;
    const char *parent; /* NULL at the top */
    const char *key;
    const char *consequence;
    const char *example;
};

static const struct required_field required_fields[] = {
    {MP_KIND_MODEL, MP_EFFECT_REFUSES, NULL, "name", "the server would store nothing", "my-model"},
    {MP_KIND_MODEL, MP_EFFECT_REFUSES, "registrant", "kind", "the server would store nothing", "github"},
    {MP_KIND_MODEL, MP_EFFECT_STORES, NULL, "status", "the server would hide its relationships", "enabled"},
    {MP_KIND_COMPONENT, MP_EFFECT_STORES, "component", "kind", "nothing could refer to it", "Widget"},
    {MP_KIND_COMPONENT, MP_EFFECT_DIES, NULL, "status", "the import would crash with part of the model stored",
     "enabled"},
    {MP_KIND_RELATIONSHIP, MP_EFFECT_STORES, NULL, "kind", "it would never be evaluated", "edge"},
    {MP_KIND_RELATIONSHIP, MP_EFFECT_STORES, NULL, "type", "it would never be evaluated", "non-binding"},
    {MP_KIND_RELATIONSHIP, MP_EFFECT_STORES, NULL, "subType", "it would never be evaluated", "reference"},
};

static void add_status(const struct mp_error_check *check, const struct mp_node *status) {
    const struct mp_definition *definition = check->definition;
    struct mp_editor editor = mp_findings_repair(check->findings, definition->file);
    const struct mp_node *enabled = mp_node_new_string(check->scratch, "enabled");
    if (status) {
        mp_edit_set(editor, status, enabled);
        return;
    }
    /* A misspelt status may say "ignored", and then "enabled" is not the right answer. */
    struct mp_nearest misspelt = {.word = "status"};
    MP_FOR_EACH (member, definition->packed)
        mp_nearest_offer(&misspelt, member->key);
    if (misspelt.best) {
        mp_findings_help(check->findings, "rename %s to status", misspelt.best);
        return;
    }
    const struct mp_node *version = mp_errors_version_member(definition->packed);
    const struct mp_node *before = version && version->next ? version->next : definition->packed->last;
    if (before)
        mp_edit_insert(editor, before, "status", enabled);
}

static void check_required(const struct mp_error_check *check, const struct required_field *field) {
    const struct mp_node *root = check->definition->packed;
    const struct mp_node *parent = field->parent ? mp_node_get(root, field->parent) : root;
    if (!mp_node_is_null(parent) && parent->type != MP_OBJECT)
        return;
    const struct mp_node *value = mp_node_get(parent, field->key);
    bool is_status = strcmp(field->key, "status") == 0;
    /* The server tells a component's empty status from none, and stores it. */
    if (is_status && field->kind == MP_KIND_COMPONENT ? !mp_node_is_null(value) : !mp_node_is_blank(value))
        return;

    struct mp_location place = mp_at_value(check->definition, value);
    if (!value && parent && parent != root)
        place = mp_at_key(check->definition, parent);
    const char *name = field->parent ? mp_arena_printf(check->scratch, "%s.%s", field->parent, field->key) : field->key;
    struct mp_finding *finding = mp_findings_add(check->findings, &mp_rule_missing_field, place, "the %s has no %s; %s",
                                                 mp_kind_name(field->kind), name, field->consequence);
    finding->effect = field->effect;
    if (field->parent)
        mp_findings_help(check->findings, "give it one, such as \"%s\": {\"%s\": \"%s\"}", field->parent, field->key,
                         field->example);
    else
        mp_findings_help(check->findings, "%s \"%s\": \"%s\"", is_status ? "write" : "give it one, such as", field->key,
                         field->example);
    if (is_status)
        add_status(check, value);
}

/* These name a definition in URLs, file names and SQL, where a NUL ends the text. */
static void check_identity_text(const struct mp_error_check *check) {
    static const char *const paths[] = {"name",           "model.version",     "registrant.kind",
                                        "component.kind", "component.version", "kind",
                                        "type",           "subType",           "status"};
    for (size_t i = 0; i < MP_COUNT(paths); i++) {
        const struct mp_node *value = mp_node_find(check->definition->packed, paths[i]);
        if (!mp_node_is(value, MP_STRING) || strlen(value->text) == value->len)
            continue;
        mp_findings_add(check->findings, &mp_rule_wrong_type, mp_at_value(check->definition, value),
                        "%s holds U+0000, which no name can", paths[i])
            ->effect = MP_EFFECT_STORES;
        mp_findings_help(check->findings, "remove that character");
    }
}

static void report_invalid_schema(const struct mp_error_check *check, const struct mp_node *schema,
                                  const struct mp_syntax_error *error) {
    enum { CONTEXT_BYTES = 30 };
    size_t from = error->offset > CONTEXT_BYTES ? error->offset - CONTEXT_BYTES : 0;
    while (mp_utf8_continues(schema->text[from]))
        from++;
    struct mp_node near = {.type = MP_STRING, .text = schema->text + from, .len = schema->len - (uint32_t)from};
    mp_findings_add(check->findings, error->past_limit ? &mp_rule_limit_exceeded : &mp_rule_invalid_schema,
                    mp_at_value(check->definition, schema),
                    "component.schema is not JSON: %s, at its byte %zu, near %s", error->message, error->offset + 1,
                    mp_errors_quote(check->scratch, &near));
    mp_findings_help(check->findings, "%s",
                     error->help ? error->help : "make the string hold a JSON Schema, written as JSON");
}

static void check_schema(const struct mp_error_check *check) {
    const struct mp_node *root = check->definition->packed;
    const struct mp_node *type = mp_node_get(root, "component");
    const struct mp_node *schema = mp_node_get(type, "schema");
    const struct mp_node *annotation = mp_node_find(root, "metadata.isAnnotation");
    struct mp_syntax_error error = {0};
    if (!mp_node_is(type, MP_OBJECT) || mp_definition_is_ignored(check->definition))
        return;
    if (!mp_node_is_blank(schema)) {
        if (schema->type == MP_STRING && !mp_json_is_valid(schema->text, schema->len, &error))
            report_invalid_schema(check, schema, &error);
    } else if (mp_node_is_null(annotation) || (annotation->type == MP_BOOL && !mp_node_is_true(annotation))) {
        mp_findings_add(check->findings, &mp_rule_empty_schema,
                        schema ? mp_at_value(check->definition, schema) : mp_at_key(check->definition, type),
                        "component.schema is empty; the server would count this component and never store it");
        mp_findings_help(check->findings, "give it a schema, or set metadata.isAnnotation to true if it is only drawn");
    }
}

static void check_kind(const struct mp_error_check *check) {
    static const char *const kinds[] = {"hierarchical", "edge", "sibling", NULL};
    const struct mp_node *kind = mp_node_get(check->definition->packed, "kind");
    if (!mp_node_is(kind, MP_STRING) || !kind->len || mp_text_in(kind->text, kinds))
        return;
    mp_findings_add(check->findings, &mp_rule_unknown_kind, mp_at_value(check->definition, kind),
                    "unknown relationship kind %s", mp_errors_quote(check->scratch, kind));
    struct mp_nearest nearest = {.word = kind->text};
    for (const char *const *known = kinds; *known; known++)
        mp_nearest_offer(&nearest, *known);
    mp_findings_help(check->findings, "write %s", nearest.best ? nearest.best : "hierarchical, edge or sibling");
}

/* Definitions are objects, whether in a list or by name; a list of names or paths loses nothing. */
static size_t count_embedded(const struct mp_node *model, enum mp_kind kind) {
    const struct mp_node *member = mp_node_get_nocase(model, mp_kind_plural(kind));
    if (mp_node_is(member, MP_OBJECT) && mp_definition_kind_of(member) != MP_KIND_UNKNOWN)
        return 1;
    size_t count = 0;
    MP_FOR_EACH (item, member)
        count += item->type == MP_OBJECT && item->count > 0;
    return count;
}

bool mp_errors_embeds_definitions(const struct mp_node *model) {
    return count_embedded(model, MP_KIND_COMPONENT) > 0 || count_embedded(model, MP_KIND_RELATIONSHIP) > 0;
}

static void check_embedded(const struct mp_error_check *check, enum mp_kind kind) {
    const struct mp_node *model = check->definition->packed;
    const char *key = mp_kind_plural(kind);
    size_t count = count_embedded(model, kind);
    if (count == 0)
        return;
    mp_findings_add(
        check->findings, &mp_rule_embedded_definition, mp_at_key(check->definition, mp_node_get_nocase(model, key)),
        "the model's own %s holds %zu definition%s, which the server would not store", key, count, mp_plural(count));
    mp_findings_help(check->findings, "move each to a file of its own in %s/, and remove this key", key);
}

void mp_errors_check_fields(const struct mp_error_check *check) {
    enum mp_kind kind = check->definition->kind;
    for (size_t i = 0; i < MP_COUNT(required_fields); i++)
        if (required_fields[i].kind == kind)
            check_required(check, &required_fields[i]);
    check_identity_text(check);
    if (kind == MP_KIND_MODEL) {
        check_embedded(check, MP_KIND_COMPONENT);
        check_embedded(check, MP_KIND_RELATIONSHIP);
    }
    if (kind == MP_KIND_COMPONENT)
        check_schema(check);
    if (kind == MP_KIND_RELATIONSHIP)
        check_kind(check);
}
