// SPDX-License-Identifier: Apache-2.0
/* The fields and types that Meshery decodes each kind of definition into. */
#include "scheme/shape.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

#define FIELDS(...) .form = MP_FORM_OBJECT, .fields = ((const struct mp_field[]){__VA_ARGS__, {NULL}})
#define HARMLESS(...) .harmless = ((const char *const[]){__VA_ARGS__, NULL})

static const struct mp_shape any = {MP_FORM_ANY, "any value"};
static const struct mp_shape string = {MP_FORM_STRING, "a string"};
static const struct mp_shape boolean = {MP_FORM_BOOL, "true or false"};
static const struct mp_shape integer = {MP_FORM_INTEGER, "a whole number"};
static const struct mp_shape float32 = {MP_FORM_FLOAT, "a number"};
static const struct mp_shape float64 = {MP_FORM_DOUBLE, "a number"};
static const struct mp_shape uuid = {MP_FORM_UUID, "a UUID"};
static const struct mp_shape instant = {MP_FORM_TIME, "a time"};
static const struct mp_shape deletion = {
    MP_FORM_TIME, "a time", .fields = (const struct mp_field[]){{"Time", &instant}, {"Valid", &boolean}, {NULL}}};
static const struct mp_field no_fields[] = {{NULL}};
static const struct mp_shape map = {MP_FORM_OBJECT, "an object", .fields = no_fields, .open = true};
static const struct mp_shape strings = {MP_FORM_LIST, "an array of strings", &string};
static const struct mp_shape string_lists = {MP_FORM_LIST, "an array of arrays of strings", &strings};

static const struct mp_shape capability = {
    .name = "a capability",
    FIELDS({"schemaVersion", &string}, {"version", &string}, {"displayName", &string}, {"description", &string},
           {"kind", &string}, {"type", &string}, {"subType", &string}, {"key", &string}, {"status", &string},
           {"entityState", &strings}, {"metadata", &map}),
};
static const struct mp_shape capabilities = {MP_FORM_LIST, "an array of capabilities", &capability};

static const struct mp_shape environment = {
    .name = "an environment",
    FIELDS({"id", &uuid}, {"schemaVersion", &string}, {"name", &string}, {"description", &string},
           {"organization_id", &uuid}, {"owner", &uuid}, {"metadata", &map},
           {"created_at", &instant, .servers_own = true}, {"updated_at", &instant, .servers_own = true},
           {"deleted_at", &deletion, .servers_own = true}),
};
static const struct mp_shape environments = {MP_FORM_LIST, "an array of environments", &environment};

static const struct mp_shape registrant = {
    .name = "a registrant",
    FIELDS({"id", &uuid, .servers_own = true}, {"name", &string}, {"credentialId", &uuid}, {"type", &string},
           {"subType", &string}, {"kind", &string}, {"metadata", &map}, {"status", &string, .servers_own = true},
           {"user_id", &uuid}, {"created_at", &instant, .servers_own = true},
           {"updated_at", &instant, .servers_own = true}, {"deleted_at", &deletion, .servers_own = true},
           {"environments", &environments}, {"schemaVersion", &string}),
    HARMLESS("credential_id", "sub_type", "userId", "createdAt", "updatedAt", "deletedAt"),
};

static const struct mp_shape category = {
    .name = "a category",
    FIELDS({"id", &uuid, .servers_own = true}, {"name", &string}, {"metadata", &map}),
};

static const struct mp_shape model_version = {.name = "a model version", FIELDS({"version", &string})};

static const struct mp_shape model_metadata = {
    .name = "a model's metadata",
    .open = true,
    FIELDS({"capabilities", &capabilities}, {"isAnnotation", &boolean}, {"primaryColor", &string},
           {"secondaryColor", &string}, {"svgColor", &string, .icon = true}, {"svgWhite", &string, .icon = true},
           {"svgComplete", &string, .icon = true}, {"shape", &string}),
};

static const struct mp_shape model = {
    .name = "a model",
    FIELDS({"id", &uuid, .servers_own = true}, {"schemaVersion", &string}, {"version", &string}, {"name", &string},
           {"displayName", &string}, {"description", &string}, {"status", &string}, {"registrant", &registrant},
           {"connection_id", &uuid, .servers_own = true}, {"category", &category}, {"subCategory", &string},
           {"metadata", &model_metadata}, {"model", &model_version},
           {"components_count", &integer, .servers_own = true}, {"relationships_count", &integer, .servers_own = true},
           {"created_at", &instant, .servers_own = true}, {"updated_at", &instant, .servers_own = true},
           {"components", &any, .servers_own = true}, {"relationships", &any, .servers_own = true}),
    HARMLESS("registrantId", "connectionId", "categoryId", "componentsCount", "relationshipsCount", "createdAt",
             "updatedAt"),
};

static const struct mp_shape registrant_reference = {
    .name = "a registrant",
    FIELDS({"kind", &string}),
    HARMLESS("id", "name", "credential_id", "credentialId", "type", "sub_type", "subType", "metadata", "status",
             "user_id", "userId", "created_at", "updated_at", "deleted_at", "createdAt", "updatedAt", "deletedAt",
             "environments", "schemaVersion"),
};

/* Older releases wrote a whole model where a reference now stands. */
static const struct mp_shape model_reference = {
    .name = "a model reference",
    FIELDS({"id", &uuid}, {"name", &string}, {"displayName", &string}, {"version", &string}, {"model", &model_version},
           {"registrant", &registrant_reference}),
    HARMLESS("schemaVersion", "description", "status", "connection_id", "category", "subCategory", "metadata",
             "components_count", "relationships_count", "created_at", "updated_at", "components", "relationships"),
};

static const struct mp_shape position = {.name = "a position", FIELDS({"x", &float64}, {"y", &float64})};

static const struct mp_shape component_styles = {
    .name = "a component's styles",
    .open = true,
    FIELDS({"primaryColor", &string}, {"secondaryColor", &string}, {"shape", &string},
           {"svgColor", &string, .icon = true}, {"svgWhite", &string, .icon = true},
           {"svgComplete", &string, .icon = true}, {"active-bg-color", &string}, {"active-bg-opacity", &string},
           {"active-bg-size", &string}, {"animation", &map}, {"background-blacken", &float32},
           {"background-clip", &string}, {"background-color", &string}, {"background-fit", &string},
           {"background-height-relative-to", &string}, {"background-image", &string}, {"background-offset-x", &string},
           {"background-offset-y", &string}, {"background-opacity", &float32}, {"background-position-x", &string},
           {"background-position-y", &string}, {"background-width-relative-to", &string}, {"body-text", &string},
           {"body-text-background-color", &string}, {"body-text-color", &string}, {"body-text-decoration", &string},
           {"body-text-font-size", &float32}, {"body-text-font-weight", &string},
           {"body-text-horizontal-align", &string}, {"body-text-max-width", &string}, {"body-text-opacity", &float32},
           {"body-text-vertical-align", &string}, {"body-text-wrap", &string}, {"border-color", &string},
           {"border-opacity", &float32}, {"border-style", &string}, {"border-width", &float32}, {"color", &string},
           {"font-family", &string}, {"font-size", &string}, {"font-style", &string}, {"font-weight", &string},
           {"ghost", &string}, {"height", &float32}, {"label", &string}, {"menu-background-color", &string},
           {"menu-background-opacity", &float32}, {"menu-forground-color", &string}, {"opacity", &float32},
           {"outside-texture-bg-color", &string}, {"outside-texture-bg-opacity", &float32}, {"padding", &float32},
           {"position", &position}, {"selection-box-border-width", &float32}, {"selection-box-color", &string},
           {"selection-box-opacity", &float32}, {"shape-polygon-points", &string}, {"text-halign", &string},
           {"text-opacity", &float32}, {"text-transform", &string}, {"text-valign", &string}, {"width", &float32},
           {"z-index", &integer}),
};

static const struct mp_shape component_metadata = {
    .name = "a component's metadata",
    .open = true,
    FIELDS({"genealogy", &string}, {"isAnnotation", &boolean}, {"isNamespaced", &boolean}, {"published", &boolean},
           {"instanceDetails", &map}, {"configurationUISchema", &string}),
};

static const struct mp_shape component_type = {
    .name = "a component's type",
    FIELDS({"kind", &string}, {"version", &string}, {"schema", &string}),
};

static const struct mp_shape component = {
    .name = "a component",
    FIELDS({"id", &uuid, .servers_own = true}, {"schemaVersion", &string}, {"version", &string},
           {"displayName", &string}, {"description", &string}, {"format", &string},
           {"model", &model, .servers_own = true}, {"modelReference", &model_reference}, {"styles", &component_styles},
           {"capabilities", &capabilities}, {"status", &string}, {"metadata", &component_metadata},
           {"configuration", &map}, {"component", &component_type}, {"createdAt", &instant, .servers_own = true},
           {"updatedAt", &instant, .servers_own = true}, {"deletedAt", &deletion, .servers_own = true}),
    HARMLESS("created_at", "updated_at", "deleted_at", "modelId", "model_id"),
};

static const struct mp_shape relationship_styles = {
    .name = "a relationship's styles",
    FIELDS({"primaryColor", &string}, {"secondaryColor", &string}, {"svgColor", &string}, {"svgWhite", &string},
           {"svgComplete", &string}, {"arrow-scale", &float32}, {"color", &string}, {"curve-style", &string},
           {"edge-animation", &string}, {"font-family", &string}, {"font-size", &string}, {"font-style", &string},
           {"font-weight", &string}, {"label", &string}, {"line-cap", &string}, {"line-color", &string},
           {"line-opacity", &float32}, {"line-style", &string}, {"mid-target-arrow-color", &string},
           {"mid-target-arrow-fill", &string}, {"mid-target-arrow-shape", &string}, {"opacity", &float32},
           {"source-label", &string}, {"target-arrow-color", &string}, {"target-arrow-fill", &string},
           {"target-arrow-shape", &string}, {"target-label", &string}, {"text-opacity", &float32},
           {"text-transform", &string}, {"z-index", &integer}),
};

static const struct mp_shape relationship_metadata = {
    .name = "a relationship's metadata",
    .open = true,
    FIELDS({"description", &string}, {"isAnnotation", &boolean, .kept_empty = true}, {"styles", &relationship_styles}),
};

static const struct mp_shape match_item = {
    .name = "a match item",
    FIELDS({"id", &uuid}, {"kind", &string}, {"mutatorRef", &string_lists}, {"mutatedRef", &string_lists}),
};
static const struct mp_shape match_items = {MP_FORM_LIST, "an array of match items", &match_item};

static const struct mp_shape match = {
    .name = "a match",
    FIELDS({"refs", &string_lists}, {"from", &match_items}, {"to", &match_items}),
};

static const struct mp_shape patch = {
    .name = "a patch",
    FIELDS({"patchStrategy", &string}, {"mutatorRef", &string_lists}, {"mutatedRef", &string_lists}),
};

static const struct mp_shape selector_item = {
    .name = "a selector item",
    FIELDS({"id", &uuid}, {"kind", &string, .kept_empty = true}, {"match", &match},
           {"match_strategy_matrix", &string_lists}, {"model", &model_reference, .kept_empty = true},
           {"patch", &patch}),
};
static const struct mp_shape selector_items = {MP_FORM_LIST, "an array of selector items", &selector_item};

static const struct mp_shape selector = {
    .name = "a selector",
    FIELDS({"from", &selector_items}, {"to", &selector_items}),
};
static const struct mp_shape selector_set = {
    .name = "a selector set",
    FIELDS({"allow", &selector}, {"deny", &selector, .kept_empty = true}),
};
static const struct mp_shape selector_sets = {MP_FORM_LIST, "an array of selector sets", &selector_set};

static const struct mp_shape relationship = {
    .name = "a relationship",
    FIELDS({"id", &uuid, .servers_own = true}, {"schemaVersion", &string}, {"version", &string}, {"kind", &string},
           {"type", &string}, {"subType", &string}, {"status", &string}, {"evaluationQuery", &string},
           {"model", &model_reference, .servers_own = true}, {"capabilities", &capabilities},
           {"metadata", &relationship_metadata}, {"selectors", &selector_sets}),
    HARMLESS("modelId", "model_id"),
};

static const struct mp_shape transition = {
    .name = "a transition",
    FIELDS({"nextState", &string}, {"description", &string}),
};
static const struct mp_shape transitions = {MP_FORM_LIST, "an array of transitions", &transition};
static const struct mp_shape transition_map = {MP_FORM_OBJECT, "an object", &transitions, no_fields, .open = true};

static const struct mp_shape connection = {
    .name = "a connection definition",
    FIELDS({"id", &uuid, .servers_own = true}, {"schemaVersion", &string}, {"name", &string}, {"description", &string},
           {"url", &string}, {"kind", &string}, {"type", &string}, {"subType", &string}, {"status", &string},
           {"modelReference", &model_reference, .servers_own = true}, {"connectionSchema", &map},
           {"credentialSchema", &map}, {"transitionMap", &transition_map}, {"metadata", &map},
           {"styles", &component_styles}, {"credentialId", &uuid}, {"owner", &uuid},
           {"createdAt", &instant, .servers_own = true}, {"updatedAt", &instant, .servers_own = true},
           {"deletedAt", &deletion, .servers_own = true}),
    HARMLESS("created_at", "updated_at", "deleted_at", "environments"),
};

const struct mp_shape *mp_shape_of(enum mp_kind kind) {
    switch (kind) {
    case MP_KIND_MODEL:
        return &model;
    case MP_KIND_COMPONENT:
        return &component;
    case MP_KIND_RELATIONSHIP:
        return &relationship;
    case MP_KIND_CONNECTION:
        return &connection;
    default:
        return &map;
    }
}

static const struct mp_field *fields_of(const struct mp_shape *shape) {
    return shape && shape->fields ? shape->fields : no_fields;
}

/* Keys are short and differ early, so this beats a call to strcmp(). */
static bool is_same_key(const char *a, const char *b) {
    for (; *a && *a == *b; a++)
        b++;
    return *a == *b;
}

/* False only if the first characters differ in more than their case. */
static bool may_start_alike(const char *a, const char *b) {
    return (*a | ' ') == (*b | ' ');
}

const struct mp_field *mp_shape_field(const struct mp_shape *shape, const char *key) {
    for (const struct mp_field *field = fields_of(shape); field->key; field++)
        if (field->key[0] == key[0] && is_same_key(field->key, key))
            return field;
    for (const struct mp_field *field = fields_of(shape); field->key && !shape->open; field++)
        if (may_start_alike(field->key, key) && mp_text_equal_nocase(field->key, key))
            return field;
    return NULL;
}

const struct mp_shape *mp_shape_of_field(const struct mp_shape *shape, const struct mp_field *field) {
    if (shape->item)
        return shape->item;
    return field ? field->shape : &any;
}

const struct mp_shape *mp_shape_of_child(const struct mp_shape *shape, const struct mp_node *child) {
    return mp_shape_of_field(shape, child->key ? mp_shape_field(shape, child->key) : NULL);
}

static bool same_letters(const char *a, const char *b) {
    for (;; a++, b++) {
        a += strspn(a, "-_");
        b += strspn(b, "-_");
        if (tolower((unsigned char)*a) != tolower((unsigned char)*b))
            return false;
        if (!*a)
            return true;
    }
}

const struct mp_field *mp_shape_field_meant(const struct mp_shape *shape, const char *key) {
    key += strspn(key, "-_");
    for (const struct mp_field *field = fields_of(shape); field->key; field++)
        if (may_start_alike(field->key, key) && same_letters(field->key, key))
            return field;
    return NULL;
}
