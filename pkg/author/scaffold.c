// SPDX-License-Identifier: Apache-2.0
/* Makes new models, components and relationships from templates. */
#include "author/scaffold.h"

#include "base/pattern.h"
#include "base/text.h"
#include "base/uuid.h"
#include "doc/write.h"
#include "model/views.h"

#include <string.h>

/* Templates use single quotes, so that they can be read here. */

static const char model_template[] =
    "{'id': '" MP_NIL_UUID "', 'schemaVersion': 'models.meshery.io/v1beta1', 'version': 'v1.0.0',"
    " 'name': '', 'displayName': '', 'description': '', 'status': 'enabled',"
    " 'registrant': {'kind': 'meshery', 'name': ''}, 'category': {'name': 'Uncategorized'},"
    " 'subCategory': 'Uncategorized',"
    " 'metadata': {'isAnnotation': false, 'primaryColor': '#3b6ea5', 'secondaryColor': '#9dbbdc', 'shape': 'circle',"
    "              'svgColor': '', 'svgWhite': ''},"
    " 'model': {'version': ''}}";

static const char component_template[] =
    "{'id': '" MP_NIL_UUID "', 'schemaVersion': 'components.meshery.io/v1beta1', 'version': 'v1.0.0',"
    " 'displayName': '', 'description': '', 'format': 'JSON', 'status': 'enabled',"
    " 'styles': {'primaryColor': '#3b6ea5', 'secondaryColor': '#9dbbdc', 'shape': 'round-rectangle',"
    "            'svgColor': '', 'svgWhite': '', 'svgComplete': ''},"
    " 'metadata': {'isAnnotation': false, 'isNamespaced': true},"
    " 'component': {'kind': '', 'version': '', 'schema': ''}}";

static const char app_schema[] =
    "{'title': 'App', 'type': 'object', 'properties': {'spec': {'type': 'object', 'properties': {"
    " 'image': {'type': 'string', 'description': 'The container image to run.'},"
    " 'databaseName': {'type': 'string', 'description': 'The Database that it uses.'}}}}}";

static const char database_schema[] =
    "{'title': 'Database', 'type': 'object', 'properties': {'spec': {'type': 'object', 'properties': {"
    " 'engine': {'type': 'string', 'enum': ['postgres', 'mysql']},"
    " 'storageGiB': {'type': 'integer', 'minimum': 1}}}}}";

/* v1beta2 spells the matrix in camel case, and servers keep only the other spelling. */
static const char relationship_template[] =
    "{'id': '" MP_NIL_UUID "', 'schemaVersion': 'relationships.meshery.io/v1beta2', 'version': 'v1.0.0',"
    " 'kind': 'edge', 'type': 'non-binding', 'subType': 'reference', 'status': 'enabled', 'evaluationQuery': '',"
    " 'metadata': {'description': 'An App names the Database that it uses.', 'isAnnotation': false}, 'model': null,"
    " 'selectors': [{"
    "  'allow': {"
    "   'from': [{'kind': 'Database', 'model': {},"
    "             'matchStrategyMatrix': [['equal', 'not_null']], 'match_strategy_matrix': [['equal', 'not_null']],"
    "             'patch': {'patchStrategy': 'replace', 'mutatorRef': [['displayName']]}}],"
    "   'to': [{'kind': 'App', 'model': {},"
    "           'patch': {'patchStrategy': 'replace', 'mutatedRef': [['configuration', 'spec', 'databaseName']]}}]},"
    "  'deny': {'from': [], 'to': []}}]}";

static struct mp_node *from_template(struct mp_arena *arena, const char *template) {
    const char *text = mp_text_replace(arena, template, '\'', "\"");
    return mp_json_parse(arena, text, strlen(text), NULL);
}

int mp_scaffold_check_names(const char *name, const char *version, struct mp_error *err) {
#define NUMBER "(0|[1-9][0-9]*)"
#define LABEL "(0|[1-9][0-9]*|[0-9]*[A-Za-z-][0-9A-Za-z-]*)"
    static const char semver[] =
        "^v?" NUMBER "\\." NUMBER "\\." NUMBER "(-" LABEL "(\\." LABEL ")*)?(\\+[0-9A-Za-z-]+(\\.[0-9A-Za-z-]+)*)?\\z";
    if (!*name || name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-")]) {
        mp_error_format(err, MP_ERR_USAGE, "`%s` is no model name", name);
        return mp_error_help(err, "use lower-case letters, digits and dashes, such as my-model");
    }
    if (!mp_pattern_search(semver, version)) {
        mp_error_format(err, MP_ERR_USAGE, "`%s` is no semver version", version);
        return mp_error_help(err, "write it like v0.1.0 or v1.2.3-rc.1");
    }
    return 0;
}

/* A registrant of its own lets `verify` tie orphans to this model over HTTP. */
struct mp_node *mp_scaffold_model(struct mp_arena *arena, const char *name, const char *version) {
    struct mp_node *model = from_template(arena, model_template);
    mp_node_set_string(arena, model, "name", name);
    mp_node_set_string(arena, model, "displayName", name);
    mp_node_set_string(arena, mp_node_get(model, "registrant"), "name", name);
    mp_node_set_string(arena, mp_node_get(model, "model"), "version", version);
    return model;
}

struct mp_node *mp_scaffold_model_reference(struct mp_arena *arena, const struct mp_node *model) {
    struct mp_model_view view = mp_model_view(model);
    struct mp_node *reference = mp_node_new(arena, MP_OBJECT);
    mp_node_set_string(arena, reference, "id", MP_NIL_UUID);
    mp_node_set_string(arena, reference, "name", view.name);
    mp_node_set_string(arena, reference, "displayName", view.display_name);
    mp_node_set_string(arena, reference, "version", view.definition_version);
    mp_node_set_string(arena, mp_node_ensure(arena, reference, "model", MP_OBJECT), "version", view.version);
    mp_node_set_string(arena, mp_node_ensure(arena, reference, "registrant", MP_OBJECT), "kind", view.registrant);
    return reference;
}

struct mp_node *mp_scaffold_component(struct mp_arena *arena, const struct mp_node *model, const char *kind,
                                      const char *api_version, const struct mp_node *schema) {
    struct mp_node *component = from_template(arena, component_template),
                   *identity = mp_node_get(component, "component");
    mp_node_set_string(arena, component, "displayName", kind);
    mp_node_set_string(arena, identity, "kind", kind);
    mp_node_set_string(arena, identity, "version", api_version);
    mp_node_set_string(arena, identity, "schema", mp_json_text(arena, schema));
    static const char *const looks[] = {"primaryColor", "secondaryColor", "svgColor", "svgWhite", "svgComplete"};
    for (size_t i = 0; i < MP_COUNT(looks); i++) {
        const struct mp_node *own = mp_node_get(mp_node_get(model, "metadata"), looks[i]);
        if (mp_node_is(own, MP_STRING) && own->len)
            mp_node_set_string(arena, mp_node_get(component, "styles"), looks[i], own->text);
    }
    /* Nearly every model says circle without having chosen it. */
    const char *shape = mp_node_string(model, "metadata.shape");
    if (*shape && strcmp(shape, "circle") != 0)
        mp_node_set_string(arena, mp_node_get(component, "styles"), "shape", shape);
    return component;
}

/* Only the model file states the version, so that a release changes one line. */
static struct mp_node *new_relationship(struct mp_arena *arena, const struct mp_node *model) {
    struct mp_node *relationship = from_template(arena, relationship_template);
    struct mp_node *reference = mp_node_set(arena, relationship, "model", mp_scaffold_model_reference(arena, model));
    mp_node_set_string(arena, mp_node_get(reference, "model"), "version", "");
    MP_FOR_EACH (side, mp_node_at_pointer(relationship, "/selectors/0/allow"))
        mp_node_set_string(arena, mp_node_get(side->first, "model"), "name", mp_model_view(model).name);
    return relationship;
}

struct mp_changes mp_scaffold_files(struct mp_arena *arena, const char *name, const char *version,
                                    const struct mp_style *style, enum mp_syntax syntax) {
    struct mp_node *model = mp_scaffold_model(arena, name, version);
    mp_style_apply(arena, style, MP_KIND_MODEL, model, NULL); /* the relationship repeats its display name */
    const char *api_version = mp_arena_printf(arena, "%s.example.com/v1", name);
    const struct {
        const char *stem;
        struct mp_node *root;
    } definitions[] = {
        {"model", model},
        {"components/App", mp_scaffold_component(arena, model, "App", api_version, from_template(arena, app_schema))},
        {"components/Database",
         mp_scaffold_component(arena, model, "Database", api_version, from_template(arena, database_schema))},
        {"relationships/edge-non-binding-reference-database", new_relationship(arena, model)},
    };
    struct mp_changes files = {0};
    for (size_t i = 0; i < MP_COUNT(definitions); i++) {
        const char *path = mp_arena_printf(arena, "%s.%s", definitions[i].stem, mp_syntax_extension(syntax));
        mp_style_apply(arena, style, mp_definition_kind_of(definitions[i].root), definitions[i].root, NULL);
        MP_PUSH(arena, &files, mp_change_of_trees(arena, path, NULL, &definitions[i].root, 1, syntax));
    }
    return files;
}
