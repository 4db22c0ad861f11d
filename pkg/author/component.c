// SPDX-License-Identifier: Apache-2.0
/* Plans a new component, and finds the schemas and field paths of a model's components. */
#include "author/component.h"

#include "author/scaffold.h"
#include "base/text.h"
#include "crd/names.h"
#include "model/views.h"

#include <string.h>

static struct mp_node *free_form_schema(struct mp_arena *arena, const char *kind) {
    struct mp_node *schema = mp_node_new(arena, MP_OBJECT);
    mp_node_set_string(arena, schema, "title", kind);
    mp_node_set_string(arena, schema, "type", "object");
    struct mp_node *properties = mp_node_ensure(arena, schema, "properties", MP_OBJECT);
    struct mp_node *spec = mp_node_ensure(arena, properties, "spec", MP_OBJECT);
    mp_node_set_string(arena, spec, "type", "object");
    mp_node_set_bool(arena, spec, "additionalProperties", true);
    return schema;
}

static int check_schema(const struct mp_doc *doc, const char *path, struct mp_error *err) {
    const struct mp_node *schema = doc->roots.count == 1 ? doc->roots.items[0] : NULL;
    if (doc->roots.count && !strcmp(mp_node_string(doc->roots.items[0], "kind"), "CustomResourceDefinition")) {
        mp_error_format(err, MP_ERR_INVALID, "%s is a CRD, not a JSON Schema", path);
        return mp_error_help(err, "`meshpack generate` makes components of CRDs");
    }
    if (mp_node_is(mp_node_get(schema, "properties"), MP_OBJECT))
        return 0;
    mp_error_format(err, MP_ERR_INVALID, "%s is not one JSON Schema with top-level `properties`, which Meshery needs",
                    path);
    return mp_error_help(err, "write it like {\"type\": \"object\", \"properties\": {\"spec\": {...}}}");
}

static int load_schema(struct mp_node **out, struct mp_arena *arena, const char *path, struct mp_error *err) {
    struct mp_doc *doc = NULL;
    int rc = mp_doc_load(&doc, path, err);
    if (rc == 0)
        rc = check_schema(doc, path, err);
    if (rc == 0)
        *out = mp_node_copy(arena, doc->roots.items[0]);
    mp_doc_free(doc);
    return rc;
}

static const char *api_version_of(const struct mp_definition *component) {
    return mp_component_view(component->packed).api_version;
}

static const char *usual_api_version(const struct mp_edit_session *session) {
    const struct mp_definitions *components = &session->package->components;
    if (components->count && *api_version_of(components->items[0]))
        return api_version_of(components->items[0]);
    return mp_arena_printf(session->arena, "%s.example.com/v1", session->package->name);
}

static int check_names(const struct mp_package *package, const struct mp_component_request *request,
                       struct mp_error *err) {
    const char *kind = request->kind, *problem = mp_crd_kind_problem(kind), *version = request->api_version;
    if (problem) {
        mp_error_format(err, MP_ERR_USAGE, "`%s` is no kind", kind);
        return mp_error_help(err, "%s", problem);
    }
    if (version && (!*version || strpbrk(version, " \t\r\n"))) {
        mp_error_format(err, MP_ERR_USAGE, "`%s` is no API version", version);
        return mp_error_help(err, "write it like acme.io/v1");
    }
    for (size_t i = 0; i < package->components.count; i++) {
        const struct mp_definition *other = package->components.items[i];
        if (mp_text_equal_nocase(other->name, kind) && !mp_text_equal(other->name, kind)) {
            mp_error_format(err, MP_ERR_INVALID, "%s differs only in case from %s, in %s", kind, other->name,
                            other->file->display);
            return mp_error_help(err, "choose another name: on macOS and Windows the two would be one file");
        }
    }
    return 0;
}

int mp_component_plan(struct mp_change *out, struct mp_edit_session *session,
                      const struct mp_component_request *request, struct mp_error *err) {
    struct mp_arena *arena = session->arena;
    const char *kind = request->kind;
    if (check_names(session->package, request, err) < 0)
        return -1;
    struct mp_definitions same = mp_components_of_kind(arena, session->package, kind);
    for (size_t i = 0; i < same.count; i++) {
        if (request->api_version && strcmp(request->api_version, api_version_of(same.items[i])) != 0)
            continue;
        mp_error_format(err, MP_ERR_INVALID, "%s is already defined, in %s", kind, same.items[i]->file->display);
        return mp_error_help(err, "edit that file, or give another --api-version than %s",
                             api_version_of(same.items[i]));
    }
    struct mp_node *schema = free_form_schema(arena, kind);
    if (request->schema_file && load_schema(&schema, arena, request->schema_file, err) < 0)
        return -1;
    const char *api_version = request->api_version ? request->api_version : usual_api_version(session);
    const char *stem = same.count ? mp_arena_printf(arena, "%s-%s", kind, mp_slug(arena, api_version)) : kind;
    struct mp_node *root = mp_scaffold_component(arena, session->package->model->packed, kind, api_version, schema);
    *out = mp_edit_session_add(session, MP_KIND_COMPONENT, stem, root, request->syntax);
    return 0;
}

struct mp_schema_paths mp_component_paths(struct mp_arena *arena, const struct mp_strings *schemas) {
    struct mp_schema_paths all = {0};
    struct mp_map seen = {0};
    for (size_t i = 0; i == 0 || i < schemas->count; i++) {
        const char *text = schemas->count ? schemas->items[i] : "";
        struct mp_schema_paths paths = mp_schema_list(arena, mp_schema_parse(arena, text, strlen(text)));
        for (size_t k = 0; k < paths.count; k++) {
            if (!mp_map_get(&seen, paths.items[k].text))
                MP_PUSH(arena, &all, paths.items[k]);
            mp_map_put(arena, &seen, paths.items[k].text, text);
        }
        all.cut_short = paths.cut_short;
        if (all.cut_short)
            break;
    }
    return all;
}

int mp_component_refuse_kind(const struct mp_package *package, const char *kind, struct mp_error *err) {
    struct mp_nearest nearest = {.word = kind};
    for (size_t i = 0; i < package->components.count; i++)
        mp_nearest_offer(&nearest, package->components.items[i]->name);
    mp_error_format(err, MP_ERR_INVALID, "%s has no component of kind `%s`", package->display, kind);
    if (nearest.best)
        return mp_error_help(err, "did you mean %s?", nearest.best);
    return mp_error_help(err, "`meshpack component new` adds one");
}

int mp_component_schemas(struct mp_strings *out, struct mp_arena *arena, const struct mp_package *package,
                         const char *kind, const char *api_version, struct mp_error *err) {
    struct mp_definitions same = mp_components_of_kind(arena, package, kind);
    struct mp_strings versions = {0};
    *out = (struct mp_strings){0};
    if (!same.count)
        return mp_component_refuse_kind(package, kind, err);
    for (size_t i = 0; i < same.count; i++) {
        struct mp_component_view view = mp_component_view(same.items[i]->packed);
        MP_PUSH(arena, &versions, view.api_version);
        if (!api_version || !strcmp(api_version, view.api_version))
            MP_PUSH(arena, out, mp_node_text(view.schema, ""));
    }
    if (out->count)
        return 0;
    mp_error_format(err, MP_ERR_INVALID, "%s has no API version `%s`", kind, api_version);
    return mp_error_help(err, "it has %s", mp_text_join(arena, &versions, ", "));
}
