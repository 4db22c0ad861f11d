// SPDX-License-Identifier: Apache-2.0
/* Reads the common fields of models and components. */
#include "model/views.h"

#include "base/text.h"

struct mp_model_view mp_model_view(const struct mp_node *root) {
    return (struct mp_model_view){
        .name = mp_node_string(root, "name"),
        .display_name = mp_node_string(root, "displayName"),
        .version = mp_node_string(root, "model.version"),
        .definition_version = mp_node_string(root, "version"),
        .status = mp_node_string(root, "status"),
        .registrant = mp_node_string(root, "registrant.kind"),
    };
}

struct mp_component_view mp_component_view(const struct mp_node *root) {
    const struct mp_node *component = mp_node_get(root, "component");
    return (struct mp_component_view){
        .kind = mp_node_string(component, "kind"),
        .api_version = mp_node_string(component, "version"),
        .display_name = mp_node_string(root, "displayName"),
        .status = mp_node_string(root, "status"),
        .schema = mp_node_get(component, "schema"),
        .is_annotation = mp_node_is_true(mp_node_find(root, "metadata.isAnnotation")),
    };
}

bool mp_definition_needs_old_target(const struct mp_definition *definition) {
    const struct mp_scheme_type *type = mp_scheme_find(mp_node_string(definition->packed, "schemaVersion"));
    const struct mp_scheme_type *older = mp_scheme_packed_as(type, MP_TARGET_V0_8);
    return older && older != type;
}

bool mp_definition_is_ignored(const struct mp_definition *definition) {
    return (definition->kind == MP_KIND_MODEL || definition->kind == MP_KIND_COMPONENT) &&
           mp_text_equal(mp_node_string(definition->packed, "status"), "ignored");
}

struct mp_schema *mp_schema_of(struct mp_arena *arena, const struct mp_node *component) {
    const struct mp_node *text = mp_component_view(component).schema;
    return mp_node_is(text, MP_STRING) ? mp_schema_parse(arena, text->text, text->len) : NULL;
}
