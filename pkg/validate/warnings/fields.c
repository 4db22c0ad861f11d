// SPDX-License-Identifier: Apache-2.0
/* Finds keys that the server drops. */
#include "base/text.h"
#include "base/uuid.h"
#include "scheme/shape.h"
#include "validate/warnings/context.h"

#include <string.h>

/* Null, empty and zero values lose nothing when they are dropped. */
static bool is_filler(const struct mp_node *value) {
    static const char *const zeros[] = {"", MP_NIL_UUID, "0001-01-01T00:00:00Z", NULL};
    return value->type == MP_NULL || (value->count == 0 && mp_text_in(value->text, zeros));
}

static const char *nearest_key(const struct mp_shape *shape, const char *key) {
    const struct mp_field *meant = mp_shape_field_meant(shape, key);
    struct mp_nearest nearest = {.word = key};
    for (const struct mp_field *field = shape->fields; !meant && field->key; field++)
        mp_nearest_offer(&nearest, field->key);
    return meant ? meant->key : nearest.best;
}

/* The field whose own object has `key`, for a key that is written one level too high. */
static const char *rightful_parent(const struct mp_shape *shape, const char *key) {
    for (const struct mp_field *field = shape->fields; field->key; field++)
        if (!field->servers_own && mp_shape_field(field->shape, key))
            return field->key;
    return NULL;
}

static void report(struct mp_lint *lint, const struct mp_definition *definition, const struct mp_shape *shape,
                   const struct mp_node *member) {
    const char *near = nearest_key(shape, member->key);
    const struct mp_field *meant = mp_shape_field_meant(shape, member->key);
    const char *parent = rightful_parent(shape, member->key);
    mp_findings_add(lint->findings, &mp_rule_unknown_field, mp_at_key(definition, member),
                    "%s has no field `%s`; the server drops it", shape->name, member->key);
    if (meant && mp_node_get(member->parent, meant->key))
        mp_findings_help(lint->findings, "it differs from `%s`, which is the one that counts; make the two equal",
                         meant->key);
    else if (parent)
        mp_findings_help(lint->findings, "move it into `%s`", parent);
    else if (near)
        mp_findings_help(lint->findings, "did you mean `%s`?", near);
    else
        mp_findings_help(lint->findings, "remove it, or move it into the definition's `metadata`, which keeps any key");
}

static bool is_harmless(const struct mp_shape *shape, const struct mp_node *member) {
    const struct mp_field *meant = mp_shape_field_meant(shape, member->key);
    return !strcmp(member->key, "$schema") || is_filler(member) ||
           (shape->harmless && mp_text_in(member->key, shape->harmless)) ||
           (meant && mp_node_equal(member, mp_node_get(member->parent, meant->key))) || /* written in both spellings */
           (shape == mp_shape_of(MP_KIND_RELATIONSHIP) && mp_text_equal_nocase(member->key, "selector"));
}

/* Shapes do not refer to themselves, so the depth is theirs and not the input's. */
static void check_value(struct mp_lint *lint, const struct mp_definition *definition, const struct mp_shape *shape,
                        const struct mp_node *value) {
    if (shape->form == MP_FORM_LIST && value->type == MP_ARRAY)
        MP_FOR_EACH (item, value)
            check_value(lint, definition, shape->item, item);
    if (shape->form != MP_FORM_OBJECT || value->type != MP_OBJECT)
        return;
    MP_FOR_EACH (member, value) {
        if (shape->open && member->count == 0)
            continue;
        const struct mp_field *field = mp_shape_field(shape, member->key);
        if (field && !field->servers_own)
            check_value(lint, definition, field->shape, member);
        else if (!field && !shape->open && !is_harmless(shape, member))
            report(lint, definition, shape, member);
    }
}

void mp_lint_fields(struct mp_lint *lint, const struct mp_definition *definition) {
    if (definition->type)
        check_value(lint, definition, mp_shape_of(definition->kind), definition->packed);
}
