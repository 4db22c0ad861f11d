// SPDX-License-Identifier: Apache-2.0
/* Reads the kinds that can be created from a Kubernetes OpenAPI document. */
#include "base/fs.h"
#include "base/text.h"
#include "crd/names.h"
#include "crd/reader.h"
#include "crd/rules.h"

#include <string.h>

#define KEY_TYPE "x-kubernetes-group-version-kind"

struct openapi {
    struct mp_crd_reader *reader;
    const struct mp_document *document;
    struct mp_ref_resolver resolver;
    struct mp_map schemas; /* by name_of() */
};

static const char *name_of(struct mp_arena *arena, const struct mp_node *type) {
    return mp_arena_printf(arena, "%s/%s/%s", mp_node_string(type, "group"), mp_node_string(type, "version"),
                           mp_node_string(type, "kind"));
}

static const char *name_problem(const struct mp_crd_type *names) {
    if (*names->group && mp_crd_any_group_problem(names->group))
        return mp_crd_group_problem(names->group);
    return mp_crd_kind_problem(names->kind) ? mp_crd_kind_problem(names->kind) : mp_crd_label_problem(names->version);
}

/* Each version of a group has its own document, so the best version of a kind is known only at the end. */
static void add_type(struct mp_crd_reader *reader, struct mp_crd_type *type) {
    struct mp_arena *arena = &reader->arena;
    const char *scope = reader->all_versions ? type->api_version : type->group;
    void **slot = mp_map_slot(arena, &reader->openapi_types, mp_arena_printf(arena, "%s %s", scope, type->kind));
    struct mp_crd_type *earlier = *slot;
    if (!earlier) {
        *slot = type;
        MP_PUSH(arena, &reader->types, type);
    } else if (mp_crd_version_compare(type->version, earlier->version, &reader->preferred) < 0) {
        *earlier = *type;
    }
}

static void read_kind(struct openapi *api, const char *path, const struct mp_node *type) {
    struct mp_crd_reader *reader = api->reader;
    struct mp_crd_type names = {.group = mp_node_string(type, "group"),
                                .version = mp_node_string(type, "version"),
                                .kind = mp_node_string(type, "kind"),
                                .is_namespaced = strstr(path, "{namespace}") != NULL,
                                .record = mp_node_new(&reader->arena, MP_OBJECT)};
    if (!mp_crd_reader_takes(reader, names.group))
        return;
    const struct mp_node *schema = mp_map_get(&api->schemas, name_of(&reader->arena, type));
    const char *problem = name_problem(&names);
    if (problem || !schema) {
        mp_findings_add(reader->findings, &mp_rule_invalid_crd, mp_at_document(api->document, type),
                        "the kind %.100s has %s", names.kind, problem ? "an invalid name" : "no schema");
        mp_findings_help(reader->findings, "%s", problem ? problem : "give a schema the same " KEY_TYPE);
        return;
    }
    mp_node_set_string(&reader->arena, names.record, "plural", mp_path_base(path));
    struct mp_crd_type *made = mp_crd_type_new(reader, api->document, names, schema, &api->resolver);
    if (made)
        add_type(reader, made);
}

bool mp_crd_read_openapi(struct mp_crd_reader *reader, const struct mp_document *document) {
    struct mp_arena *arena = &reader->arena;
    const struct mp_node *root = document->root;
    struct openapi api = {reader, document, {.arena = arena, .root = root}};
    const struct mp_node *schemas =
        mp_node_find(root, mp_node_get(root, "swagger") ? "definitions" : "components.schemas");
    MP_FOR_EACH (schema, schemas)
        MP_FOR_EACH (type, mp_node_get(schema, KEY_TYPE))
            mp_map_put(arena, &api.schemas, name_of(arena, type), schema);
    if (api.schemas.count == 0)
        return false;
    if (mp_node_count(mp_node_get(root, "paths")) == 0) {
        mp_findings_add(reader->findings, &mp_rule_invalid_crd, mp_at_name(document->file),
                        "this OpenAPI document has no `paths`, which tell the resources and their scopes");
        mp_findings_help(reader->findings,
                         "use the whole document, as `kubectl get --raw /openapi/v3/api/v1` gives it");
    }
    /* A resource is created by a POST to its collection. A path with {name} is that of a subresource. */
    MP_FOR_EACH (path, mp_node_get(root, "paths")) {
        const struct mp_node *type = mp_node_get(mp_node_get(path, "post"), KEY_TYPE);
        if (type && path->key && !strstr(path->key, "{name}"))
            read_kind(&api, path->key, type);
    }
    return true;
}
