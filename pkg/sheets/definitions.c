// SPDX-License-Identifier: Apache-2.0
/* Turns rows into models, components and relationships, and records which cell gave each field. */
#include "sheets/definitions.h"

#include "base/text.h"
#include "base/uuid.h"
#include "doc/write.h"
#include "jsonschema/keywords.h"
#include "model/registrant.h"
#include "scheme/shape.h"
#include "sheets/icon.h"
#include "sheets/rules.h"

#include <string.h>

/* A definition, and the row that is being copied into it. */
struct builder {
    const struct mp_cell_reader *reader;
    struct mp_arena *arena;
    const struct mp_row *row;
    struct mp_row_definition made;
};

/* Sets the value at a JSON pointer, making the objects on the way. */
static struct mp_node *set(struct builder *builder, const char *pointer, struct mp_node *value) {
    struct mp_strings keys = mp_text_split(builder->arena, pointer + 1, '/');
    struct mp_node *parent = builder->made.root;
    for (size_t i = 0; i + 1 < keys.count; i++)
        parent = mp_node_ensure(builder->arena, parent, keys.items[i], MP_OBJECT);
    return mp_node_set(builder->arena, parent, keys.items[keys.count - 1], value);
}

static void set_string(struct builder *builder, const char *pointer, const char *text) {
    set(builder, pointer, mp_node_new_string(builder->arena, text));
}

static void set_bool(struct builder *builder, const char *pointer, bool value) {
    set(builder, pointer, mp_node_new_bool(builder->arena, value));
}

/* Makes findings at or below the pointer point at the cell. */
static void attribute(struct builder *builder, const char *pointer, enum mp_column column) {
    struct mp_origin *origin = mp_cell_origin(builder->arena, builder->row, column);
    origin->pointer = pointer;
    origin->next = builder->made.origins;
    builder->made.origins = origin;
}

static void copy_cell(struct builder *builder, const char *pointer, enum mp_column column) {
    set_string(builder, pointer, mp_cell_text(builder->row, column));
    attribute(builder, pointer, column);
}

static void copy_if_filled(struct builder *builder, const char *pointer, enum mp_column column) {
    if (*mp_cell_text(builder->row, column))
        copy_cell(builder, pointer, column);
}

static void copy_flag(struct builder *builder, const char *pointer, enum mp_column column) {
    bool before = mp_node_is_true(mp_node_at_pointer(builder->made.root, pointer));
    set_bool(builder, pointer, mp_cell_flag(builder->reader, builder->row, column, before));
}

static void copy_list(struct builder *builder, const char *pointer, enum mp_column column) {
    struct mp_node *list = mp_cell_data(builder->reader, builder->row, column, MP_ARRAY);
    if (list)
        set(builder, pointer, list);
    attribute(builder, pointer, column);
}

/* Lays the members of the cell's object over those at the pointer. */
static void copy_members(struct builder *builder, const char *pointer, enum mp_column column) {
    struct mp_node *target = mp_node_at_pointer(builder->made.root, pointer);
    struct mp_node *object = mp_cell_data(builder->reader, builder->row, column, MP_OBJECT);
    MP_FOR_EACH (member, object) {
        struct mp_node *copy = mp_node_set(builder->arena, target, member->key, mp_node_borrow(builder->arena, member));
        attribute(builder, mp_node_pointer(builder->arena, copy), column);
    }
}

/* The columns that have the name of their key, in a model's metadata as in a component's styles. */
static const enum mp_column looks[] = {MP_COLUMN_PRIMARY_COLOR, MP_COLUMN_SECONDARY_COLOR, MP_COLUMN_SHAPE};
static const enum mp_column icons[] = {MP_COLUMN_SVG_COLOR, MP_COLUMN_SVG_WHITE, MP_COLUMN_SVG_COMPLETE};

static const char *pointer_to(struct builder *builder, const char *parent, enum mp_column column) {
    return mp_arena_printf(builder->arena, "%s/%s", parent, mp_column_name(column));
}

static void copy_looks(struct builder *builder, const char *parent) {
    for (size_t i = 0; i < MP_COUNT(looks); i++)
        copy_if_filled(builder, pointer_to(builder, parent, looks[i]), looks[i]);
}

static void copy_model_icons(struct builder *builder, const char *parent) {
    for (size_t i = 0; i < MP_COUNT(icons); i++) {
        const char *pointer = pointer_to(builder, parent, icons[i]);
        set_string(builder, pointer, mp_sheet_model_icon(builder->arena, mp_cell_text(builder->row, icons[i])));
        attribute(builder, pointer, icons[i]);
    }
}

static struct builder start(const struct mp_cell_reader *reader, const struct mp_row *row, const char *schema_version) {
    struct builder builder = {reader, reader->arena, row, {mp_node_new(reader->arena, MP_OBJECT)}};
    attribute(&builder, "", MP_COLUMN_COUNT);
    set_string(&builder, "/id", MP_NIL_UUID);
    set_string(&builder, "/schemaVersion", schema_version);
    set_string(&builder, "/version", MP_SHEET_DEFINITION_VERSION);
    return builder;
}

struct mp_row_definition mp_row_model(const struct mp_cell_reader *reader, const struct mp_row *row,
                                      const char *registrant, const char *version, bool enabled) {
    struct builder model = start(reader, row, "models.meshery.io/v1beta2");
    copy_cell(&model, "/name", MP_COLUMN_MODEL);
    copy_cell(&model, "/displayName", MP_COLUMN_DISPLAY_NAME);
    copy_if_filled(&model, "/description", MP_COLUMN_DESCRIPTION);
    set_string(&model, "/status", enabled ? "enabled" : "ignored");
    attribute(&model, "/status", MP_COLUMN_PUBLISH);
    const char *registrant_name = mp_registrant_name(registrant);
    set_string(&model, "/registrant/name", registrant_name ? registrant_name : registrant);
    set_string(&model, "/registrant/type", "registry");
    set_string(&model, "/registrant/kind", registrant);
    set_string(&model, "/registrant/status", "discovered");
    copy_cell(&model, "/category/name", MP_COLUMN_CATEGORY);
    copy_cell(&model, "/subCategory", MP_COLUMN_SUB_CATEGORY);
    copy_list(&model, "/metadata/capabilities", MP_COLUMN_CAPABILITIES);
    copy_flag(&model, "/metadata/isAnnotation", MP_COLUMN_IS_ANNOTATION);
    set_string(&model, "/metadata/shape", "");
    copy_looks(&model, "/metadata");
    copy_cell(&model, "/metadata/styleOverrides", MP_COLUMN_STYLE_OVERRIDES);
    copy_model_icons(&model, "/metadata");
    set_string(&model, "/model/version", version);
    attribute(&model, "/model/version", MP_COLUMN_SOURCE_URL);
    return model.made;
}

static struct builder start_component(const struct mp_cell_reader *reader, const struct mp_row *row,
                                      struct mp_row_definition model) {
    struct builder component = start(reader, row, "components.meshery.io/v1beta2");
    set_string(&component, "/displayName", "");
    set_string(&component, "/description", "");
    set_string(&component, "/format", "JSON");
    set_string(&component, "/status", mp_node_string(model.root, "status"));
    set(&component, "/model", mp_node_borrow(reader->arena, model.root));
    set_string(&component, "/styles/primaryColor", "");
    set_string(&component, "/metadata/genealogy", "");
    set_bool(&component, "/metadata/isAnnotation", false);
    set_bool(&component, "/metadata/isNamespaced", false);
    set_bool(&component, "/metadata/published", false);
    return component;
}

/* Those that Meshery gives a component whose row names none. */
static struct mp_node *default_capabilities(struct mp_arena *arena) {
    static const struct {
        const char *display_name, *kind, *type, *sub_type, *description;
    } defaults[] = {
        {"Styling", "mutate", "style", "", "Configure the visual styles for the component"},
        {"Change Shape", "mutate", "style", "shape", "Change the shape of the component"},
        {"Compound Drag And Drop", "interaction", "graph", "compoundDnd",
         "Drag and Drop a component into a parent component in graph view"},
    };
    struct mp_node *list = mp_node_new(arena, MP_ARRAY);
    for (size_t i = 0; i < MP_COUNT(defaults); i++) {
        struct mp_node *capability = mp_node_append(list, mp_node_new(arena, MP_OBJECT));
        mp_node_set_string(arena, capability, "schemaVersion", "capability.meshery.io/v1beta1");
        mp_node_set_string(arena, capability, "version", "0.7.0");
        mp_node_set_string(arena, capability, "displayName", defaults[i].display_name);
        mp_node_set_string(arena, capability, "description", defaults[i].description);
        mp_node_set_string(arena, capability, "kind", defaults[i].kind);
        mp_node_set_string(arena, capability, "type", defaults[i].type);
        mp_node_set_string(arena, capability, "subType", defaults[i].sub_type);
        mp_node_set_string(arena, capability, "key", "");
        mp_node_append(mp_node_ensure(arena, capability, "entityState", MP_ARRAY),
                       mp_node_new_string(arena, "declaration"));
        mp_node_set_string(arena, capability, "status", "enabled");
    }
    return list;
}

static void copy_component_cells(struct builder *component) {
    copy_if_filled(component, "/description", MP_COLUMN_DESCRIPTION);
    copy_members(component, "/styles", MP_COLUMN_STYLE_OVERRIDES);
    copy_looks(component, "/styles");
    for (size_t i = 0; i < MP_COUNT(icons); i++)
        copy_if_filled(component, pointer_to(component, "/styles", icons[i]), icons[i]);
    if (*mp_cell_text(component->row, MP_COLUMN_CAPABILITIES))
        copy_list(component, "/capabilities", MP_COLUMN_CAPABILITIES);
    copy_if_filled(component, "/metadata/genealogy", MP_COLUMN_GENEALOGY);
    copy_flag(component, "/metadata/isAnnotation", MP_COLUMN_IS_ANNOTATION);
    copy_if_filled(component, "/component/version", MP_COLUMN_VERSION);
    copy_if_filled(component, "/component/schema", MP_COLUMN_SCHEMA);
}

struct mp_row_definition mp_row_component(const struct mp_cell_reader *reader, const struct mp_row *row,
                                          struct mp_row_definition model, bool published) {
    struct builder component = start_component(reader, row, model);
    copy_cell(&component, "/displayName", MP_COLUMN_COMPONENT);
    set_bool(&component, "/metadata/published", published);
    set(&component, "/capabilities", default_capabilities(reader->arena));
    copy_cell(&component, "/component/kind", MP_COLUMN_COMPONENT);
    copy_cell(&component, "/component/version", MP_COLUMN_VERSION);
    copy_cell(&component, "/component/schema", MP_COLUMN_SCHEMA);
    copy_component_cells(&component);
    /* An empty icon cell clears the icon of styleOverrides. */
    for (size_t i = 0; i < MP_COUNT(icons); i++)
        copy_cell(&component, pointer_to(&component, "/styles", icons[i]), icons[i]);
    return component.made;
}

struct mp_row_definition mp_row_crd_template(const struct mp_cell_reader *reader, const struct mp_row *model_row,
                                             struct mp_row_definition model, const char *source_uri) {
    struct builder component = start_component(reader, model_row, model);
    attribute(&component, "/status", MP_COLUMN_PUBLISH);
    copy_members(&component, "/styles", MP_COLUMN_STYLE_OVERRIDES);
    set_string(&component, "/styles/shape", "");
    copy_looks(&component, "/styles");
    copy_model_icons(&component, "/styles");
    const struct mp_node *capabilities = mp_node_find(model.root, "metadata.capabilities");
    if (capabilities)
        set(&component, "/capabilities", mp_node_borrow(reader->arena, capabilities));
    attribute(&component, "/capabilities", MP_COLUMN_CAPABILITIES);
    set_string(&component, "/metadata/source_uri", source_uri);
    set_string(&component, "/model/metadata/source_uri", source_uri);
    attribute(&component, "/component", MP_COLUMN_SOURCE_URL);
    return component.made;
}

/* Meshery's components have no such notes, and one that mesheryctl registered would differ by them. */
static void drop_originals(struct mp_node *schema) {
    mp_node_remove(mp_node_get(schema, MP_KEY_ORIGINAL));
    MP_FOR_EACH (child, schema)
        drop_originals(child);
}

struct mp_row_definition mp_row_crd_component(struct mp_arena *arena, struct mp_row_definition template,
                                              const struct mp_crd_type *type) {
    struct builder component = {.arena = arena, .made = {mp_node_borrow(arena, template.root), template.origins}};
    set_string(&component, "/displayName", type->display_name);
    set_bool(&component, "/metadata/isNamespaced", type->is_namespaced);
    set_string(&component, "/component/kind", type->kind);
    set_string(&component, "/component/version", type->api_version);
    drop_originals(type->schema);
    set_string(&component, "/component/schema", mp_json_text(arena, type->schema));
    return component.made;
}

void mp_row_restyle(const struct mp_cell_reader *reader, struct mp_row_definition *component,
                    const struct mp_row *row) {
    struct builder builder = {reader, reader->arena, row, *component};
    copy_component_cells(&builder);
    if (mp_text_equal_nocase(mp_cell_text(row, MP_COLUMN_STATUS), "ignored")) {
        set_string(&builder, "/status", "ignored");
        attribute(&builder, "/status", MP_COLUMN_STATUS);
    }
    *component = builder.made;
}

/* "Non Binding" becomes "non-binding". */
static void copy_word(struct builder *builder, const char *pointer, enum mp_column column) {
    const char *word = mp_text_lower(builder->arena, mp_cell_text(builder->row, column));
    set_string(builder, pointer, mp_text_replace(builder->arena, word, ' ', "-"));
    attribute(builder, pointer, column);
}

static void copy_relationship_styles(struct builder *builder) {
    set_string(builder, "/metadata/styles/primaryColor", "");
    set_string(builder, "/metadata/styles/svgColor", "");
    set_string(builder, "/metadata/styles/svgWhite", "");
    copy_members(builder, "/metadata/styles", MP_COLUMN_METADATA_STYLES);
    const struct mp_shape *metadata = mp_shape_field(mp_shape_of(MP_KIND_RELATIONSHIP), "metadata")->shape;
    const struct mp_shape *styles = mp_shape_field(metadata, "styles")->shape;
    MP_FOR_EACH (member, mp_node_find(builder->made.root, "metadata.styles")) {
        if (mp_shape_field_meant(styles, member->key))
            continue;
        mp_findings_add(builder->reader->findings, &mp_rule_sheet_ignored,
                        mp_at_cell(builder->reader, builder->row, MP_COLUMN_METADATA_STYLES),
                        "`%.60s` is no style of a relationship, and is left out", member->key);
        mp_findings_help(builder->reader->findings, "mend its spelling, or remove it");
        mp_node_remove(member);
    }
}

struct mp_row_definition mp_row_relationship(const struct mp_cell_reader *reader, const struct mp_row *row,
                                             const char *model) {
    struct builder relationship = start(reader, row, "relationships.meshery.io/v1beta2");
    copy_word(&relationship, "/kind", MP_COLUMN_KIND);
    copy_word(&relationship, "/type", MP_COLUMN_TYPE);
    copy_word(&relationship, "/subType", MP_COLUMN_SUB_TYPE);
    copy_word(&relationship, "/status", MP_COLUMN_STATUS);
    copy_cell(&relationship, "/evaluationQuery", MP_COLUMN_EVAL_POLICY);
    copy_cell(&relationship, "/metadata/description", MP_COLUMN_METADATA_DESCRIPTION);
    copy_flag(&relationship, "/metadata/isAnnotation", MP_COLUMN_METADATA_IS_ANNOTATION);
    copy_relationship_styles(&relationship);
    set_string(&relationship, "/model/name", model);
    set_string(&relationship, "/model/model/version", "");
    copy_list(&relationship, "/selectors", MP_COLUMN_SELECTOR);
    return relationship.made;
}
