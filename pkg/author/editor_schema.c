// SPDX-License-Identifier: Apache-2.0
/* Turns the shapes of definitions and the known triples into JSON Schemas for editors. */
#include "author/editor_schema.h"

#include "base/text.h"
#include "scheme/descriptions.h"
#include "scheme/looks.h"
#include "scheme/shape.h"
#include "scheme/spelling.h"
#include "scheme/triple.h"

#define UUID_DIGITS "([0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}|[0-9a-fA-F]{32})"

/* A server reads a number where it expects text, and null anywhere. */
static const char *const types_by_form[] = {
    [MP_FORM_STRING] = "string number null", [MP_FORM_BOOL] = "boolean null",  [MP_FORM_INTEGER] = "integer null",
    [MP_FORM_FLOAT] = "number null",         [MP_FORM_DOUBLE] = "number null", [MP_FORM_UUID] = "string null",
    [MP_FORM_TIME] = "string null",          [MP_FORM_LIST] = "array null",    [MP_FORM_OBJECT] = "object null",
};

static struct mp_node *add_words(struct mp_arena *arena, struct mp_node *schema, const char *keyword,
                                 const char *words) {
    struct mp_strings parts = mp_text_split(arena, words, ' ');
    return mp_node_set(arena, schema, keyword, mp_node_new_strings(arena, &parts));
}

static struct mp_node *property(struct mp_arena *arena, struct mp_node *schema, const char *key) {
    return mp_node_ensure(arena, mp_node_ensure(arena, schema, "properties", MP_OBJECT), key, MP_OBJECT);
}

/* Editors complete a value from its examples. */
static void suggest(struct mp_arena *arena, struct mp_node *schema, const char *value) {
    struct mp_node *examples = mp_node_ensure(arena, schema, "examples", MP_ARRAY);
    MP_FOR_EACH (example, examples)
        if (mp_text_equal(example->text, value))
            return;
    mp_node_append(examples, mp_node_new_string(arena, value));
}

/* A key that is accepted without being offered. */
static void tolerate(struct mp_arena *arena, struct mp_node *schema, const char *key, const char *description) {
    if (mp_node_get(mp_node_get(schema, "properties"), key))
        return;
    struct mp_node *member = property(arena, schema, key);
    mp_node_set_string(arena, member, "description", description);
    mp_node_set_bool(arena, member, "doNotSuggest", true);
}

static void tolerate_spellings(struct mp_arena *arena, struct mp_node *schema, const char *key) {
    for (enum mp_spelling_place place = MP_IN_MODEL; place <= MP_IN_SELECTOR_ITEM; place++) {
        const struct mp_spelling *spelling = mp_spelling_find(place, key);
        if (!spelling)
            continue;
        const char *description = mp_arena_printf(arena, "Another schema version's spelling of %s.", key);
        tolerate(arena, schema, spelling->oldest, description);
        tolerate(arena, schema, spelling->v1beta2, description);
        tolerate(arena, schema, spelling->v1beta3, description);
    }
}

static void describe(struct mp_arena *arena, struct mp_node *schema, const struct mp_shape *shape);

static void describe_field(struct mp_arena *arena, struct mp_node *schema, const struct mp_shape *owner,
                           const struct mp_field *field) {
    struct mp_field_description description = mp_field_description(arena, owner, field);
    mp_node_set_string(arena, schema, "description", description.text);
    describe(arena, schema, field->shape);
    if (description.values)
        add_words(arena, schema, "examples", description.values);
    for (const char *const *name = mp_outlines; *name && mp_text_equal(field->key, "shape"); name++)
        suggest(arena, schema, *name);
    if (field->servers_own)
        mp_node_set_bool(arena, schema, "doNotSuggest", true);
}

static void describe_members(struct mp_arena *arena, struct mp_node *schema, const struct mp_shape *shape) {
    for (const struct mp_field *field = shape->fields; field->key; field++)
        describe_field(arena, property(arena, schema, field->key), shape, field);
    for (const char *const *key = shape->harmless; key && *key; key++)
        tolerate(arena, schema, *key, "Some Meshery releases write this. It has no effect.");
    if (shape->open)
        return;
    for (const struct mp_field *field = shape->fields; field->key; field++)
        tolerate_spellings(arena, schema, field->key);
    /* Such a file still registers, so this is no refusal: editors show the message as a warning. */
    mp_node_set_string(arena, mp_node_ensure(arena, schema, "additionalProperties", MP_OBJECT), "deprecationMessage",
                       mp_arena_printf(arena, "The server drops this key, since %s has no such field.", shape->name));
}

static void describe(struct mp_arena *arena, struct mp_node *schema, const struct mp_shape *shape) {
    if (shape->form == MP_FORM_ANY)
        return;
    struct mp_node *types = add_words(arena, schema, "type", types_by_form[shape->form]);
    if (shape->form == MP_FORM_UUID)
        mp_node_set_string(arena, schema, "pattern", "^((urn:uuid:)?" UUID_DIGITS "|\\{" UUID_DIGITS "\\})$");
    else if (shape->form == MP_FORM_TIME && shape->fields)
        mp_node_append(types, mp_node_new_string(arena, "object"));
    else if (shape->form == MP_FORM_LIST)
        describe(arena, mp_node_ensure(arena, schema, "items", MP_OBJECT), shape->item);
    else if (shape->form == MP_FORM_OBJECT)
        describe_members(arena, schema, shape);
}

static void list_versions(struct mp_arena *arena, struct mp_node *schema, enum mp_kind kind) {
    struct mp_node *version = property(arena, schema, "schemaVersion");
    struct mp_node *choices = mp_node_ensure(arena, version, "enum", MP_ARRAY);
    size_t count = 0;
    const struct mp_scheme_type *types = mp_scheme_types(&count);
    for (const struct mp_scheme_type *type = types; type < types + count; type++)
        if (type->kind == kind)
            mp_node_append(choices, mp_node_new_string(arena, type->schema_version));
    mp_node_set_string(arena, version, "type", "string");
    mp_node_set_string(arena, version, "default", mp_scheme_preferred(kind, MP_TARGET_V1)->schema_version);
}

/* Each triple is offered once `kind` and `type` lead to it, and explained once it is whole. */
static void offer_triples(struct mp_arena *arena, struct mp_node *schema) {
    struct mp_node *cases = mp_node_ensure(arena, schema, "allOf", MP_ARRAY);
    size_t count = 0;
    const struct mp_triple *triples = mp_triples(&count);
    for (const struct mp_triple *triple = triples; triple < triples + count; triple++) {
        suggest(arena, property(arena, schema, "kind"), triple->kind);
        suggest(arena, property(arena, schema, "type"), triple->type);
        struct mp_node *one = mp_node_append(cases, mp_node_new(arena, MP_OBJECT));
        struct mp_node *condition = mp_node_ensure(arena, one, "if", MP_OBJECT);
        mp_node_set_string(arena, property(arena, condition, "kind"), "const", triple->kind);
        mp_node_set_string(arena, property(arena, condition, "type"), "const", triple->type);
        struct mp_node *sub_type = property(arena, mp_node_ensure(arena, one, "then", MP_OBJECT), "subType");
        struct mp_node *choices = mp_node_ensure(arena, sub_type, "anyOf", MP_ARRAY);
        struct mp_node *choice = mp_node_append(choices, mp_node_new(arena, MP_OBJECT));
        mp_node_set_string(arena, choice, "const", triple->sub_type);
        mp_node_set_string(arena, choice, "description", triple->meaning);
        mp_node_append(choices, mp_node_new(arena, MP_OBJECT));
    }
}

struct mp_node *mp_editor_schema(struct mp_arena *arena, enum mp_kind kind) {
    /* Without these a server stores nothing, or dies. */
    static const char *const required[] = {[MP_KIND_MODEL] = "schemaVersion name registrant",
                                           [MP_KIND_COMPONENT] = "schemaVersion status",
                                           [MP_KIND_RELATIONSHIP] = "schemaVersion"};
    const char *name = mp_kind_name(kind);
    struct mp_node *schema = mp_node_new(arena, MP_OBJECT);
    mp_node_set_string(arena, schema, "$schema", "http://json-schema.org/draft-07/schema#");
    mp_node_set_string(arena, schema, "title", mp_arena_printf(arena, "Meshery %s", name));
    mp_node_set_string(
        arena, schema, "description",
        mp_arena_printf(arena, "A %s as a Meshery server reads it. `meshpack validate` checks more.", name));
    mp_node_set_string(arena, schema, "type", "object");
    add_words(arena, schema, "required", required[kind]);
    describe_members(arena, schema, mp_shape_of(kind));
    tolerate(arena, schema, "$schema", "Where an editor finds this schema. The server ignores it.");
    list_versions(arena, schema, kind);
    if (kind == MP_KIND_MODEL)
        add_words(arena, property(arena, schema, "registrant"), "required", "kind");
    if (kind == MP_KIND_RELATIONSHIP)
        offer_triples(arena, schema);
    return schema;
}
