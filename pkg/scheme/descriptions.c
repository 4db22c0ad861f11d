// SPDX-License-Identifier: Apache-2.0
/* Says what each field of a definition is for. */
#include "scheme/descriptions.h"

#include "base/text.h"
#include "scheme/looks.h"

/* The first row that fits counts. One without an owner is for that key in any shape. */
static const struct {
    const char *owner; /* the name of a shape */
    const char *key;
    struct mp_field_description description;
} rows[] = {
    {"a model", "name", {"The name that selectors and commands use: lower-case letters, digits and dashes."}},
    {"a model", "model", {"The release of the software that the model describes."}},
    {"a model",
     "status",
     {"Only `enabled` makes the relationships visible. An `ignored` model is skipped.", "enabled ignored"}},
    {"a model", "category", {"The group that Meshery lists the model under."}},
    {"a model", "subCategory", {"A group within the category."}},
    {"a model", "metadata", {"The model's colours, shape and icons. Other keys are kept too."}},
    {"a model version", "version", {"Such as v1.2.0. With the name, it identifies the model."}},
    {"a model reference", "name", {"The model's name. In a selector, `*` is any model."}},
    {"a model reference", "model", {"The release of that model."}},
    {"a registrant", "kind", {"Where the model comes from.", "meshery github artifacthub"}},
    {"a category", "name", {"Such as Database. Without one, the model is Uncategorized."}},

    {"a component",
     "status",
     {"Only `enabled` makes it visible. An `ignored` component is skipped.", "enabled ignored"}},
    {"a component", "format", {"The language of the component's schema.", "JSON"}},
    {"a component", "modelReference", {"Names the model that the component belongs to."}},
    {"a component", "configuration", {"The values that a new instance starts with."}},
    {"a component", "component", {"The kind of resource that this stands for."}},
    {"a component's type", "kind", {"The resource's kind, such as Gateway. Selectors name a component by it."}},
    {"a component's type", "version", {"The resource's apiVersion, such as networking.istio.io/v1."}},
    {"a component's type",
     "schema",
     {"The JSON Schema of its configuration, as JSON in a string. Only an annotation may have none."}},
    {NULL, "genealogy", {"`parent` for a component that holds others.", "parent"}},
    {NULL, "isNamespaced", {"Whether the resource lies in a namespace."}},
    {NULL, "published", {"Whether it is published in Meshery's catalog."}},
    {NULL, "instanceDetails", {"What Meshery knows of a running instance."}},
    {NULL, "configurationUISchema", {"How to lay out the configuration form, as JSON in a string."}},

    {"a relationship", "kind", {"The first part of the triple kind/type/subType."}},
    {"a relationship", "type", {"The second part of the triple. `meshpack relationship triples` lists them."}},
    {"a relationship", "subType", {"The third part of the triple, which says what the relationship means."}},
    {"a relationship", "status", {"Only an `enabled` relationship is evaluated.", "enabled"}},
    {NULL, "evaluationQuery", {"Leave it empty. The triple decides how the relationship is evaluated."}},
    {NULL, "selectors", {"The sets of components that the relationship joins."}},
    {NULL, "allow", {"Each component of `from` is paired with each of `to`."}},
    {NULL, "deny", {"Pairs to leave out. An inventory needs it even when it is empty."}},
    {"a match", "from", {"The components on one side of a binding, and the paths that must agree."}},
    {"a match", "to", {"The components on the other side of a binding, and the paths that must agree."}},
    {NULL, "from", {"The components at the start. In a hierarchy, the children."}},
    {NULL, "to", {"The components at the end. In a hierarchy, the parents."}},
    {"a selector item", "kind", {"A component's kind, or `*` for any."}},
    {"a selector item", "model", {"The model of that kind."}},
    {"a match item", "kind", {"A component's kind, or `self` for the selector item's own."}},
    {NULL, "match", {"How a binding reaches its third component, or which labels siblings share."}},
    {NULL, "refs", {"The paths of the labels that siblings share."}},
    {NULL,
     "match_strategy_matrix",
     {"For each path, the tests that its two values must pass, such as [\"equal\", \"not_null\"]."}},
    {NULL, "patch", {"The fields that are compared and copied."}},
    {NULL, "patchStrategy", {"How a value is written.", "replace"}},
    {NULL, "mutatorRef", {"The paths that values are read from, each a list of keys, such as [[\"displayName\"]]."}},
    {NULL, "mutatedRef", {"The paths that values are written to, such as [[\"configuration\", \"spec\", \"host\"]]."}},

    {NULL, "styles", {"How it is drawn."}},
    {NULL, "primaryColor", {"The main colour, like " MP_COLOUR_FORMS "."}},
    {NULL, "secondaryColor", {"The second colour, like " MP_COLOUR_FORMS "."}},
    {NULL, "svgColor", {"The icon as SVG text, not a file name. `meshpack style --icon` puts it here."}},
    {NULL, "svgWhite", {"The icon in white, for coloured backgrounds, as SVG text."}},
    {NULL, "svgComplete", {"The icon with a background of its own, as SVG text."}},
    {NULL, "shape", {"The outline of a node in a design."}},
    {NULL, "x", {"The distance from the left."}},
    {NULL, "y", {"The distance from the top."}},

    {NULL, "capabilities", {"What a user may do with it in a design."}},
    {"a capability", "kind", {"The broadest class of the capability.", "action mutate view interaction"}},
    {"a capability", "key", {"The key of the permission that it needs."}},
    {"a capability", "entityState", {"Whether it applies to a `declaration` in a design, or to a running `instance`."}},

    {NULL, "schemaVersion", {"The format of this object. A server tells what a file is by this alone."}},
    {NULL, "version", {"The revision of the definition itself, such as v1.0.0."}},
    {NULL, "id", {"A UUID. Leave it out, or all zeros."}},
    {NULL, "name", {"Its name."}},
    {NULL, "displayName", {"The name that people see."}},
    {NULL, "description", {"What it is, in a sentence or two."}},
    {NULL, "metadata", {"Further facts. Any key is kept."}},
    {NULL, "isAnnotation", {"Whether it is only drawn, and stands for nothing that is deployed."}},
    {NULL, "registrant", {"The source that the model is registered under."}},
    {NULL, "status", {"Whether it is in use.", "enabled disabled"}},
    {NULL, "type", {"Its class."}},
    {NULL, "subType", {"Its class within the type."}},
    {NULL, "credentialId", {"The UUID of a credential on the server."}},
    {NULL, "user_id", {"The UUID of the user who owns it."}},
    {NULL, "owner", {"The UUID of the user who owns it."}},
    {NULL, "organization_id", {"The UUID of its organization."}},
    {NULL, "environments", {"The environments that it is assigned to."}},
};

struct mp_field_description mp_field_description(struct mp_arena *arena, const struct mp_shape *owner,
                                                 const struct mp_field *field) {
    if (field->servers_own)
        return (struct mp_field_description){"The server puts its own value here, so it can be left out."};
    for (size_t i = 0; i < MP_COUNT(rows); i++)
        if (mp_text_equal(rows[i].key, field->key) && (!rows[i].owner || mp_text_equal(rows[i].owner, owner->name)))
            return rows[i].description;
    if (mp_text_ends_with(owner->name, "styles"))
        return (struct mp_field_description){
            mp_arena_printf(arena, "The style `%s` in a design's drawing.", field->key)};
    return (struct mp_field_description){0};
}
