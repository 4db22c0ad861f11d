// SPDX-License-Identifier: Apache-2.0
/* Makes a design of Kubernetes manifests, as Meshery's import does. */
#include "design/convert.h"

#include "base/text.h"
#include "base/uuid.h"
#include "base/version.h"
#include "crd/names.h"
#include "design/rules.h"
#include "references/kubernetes.h"

#include <string.h>

/* The manifests of one kind and API version. */
struct manifest_type {
    const struct mp_document *first;
    size_t count;
    const char *group;
    struct mp_eval_registered_component definition; /* its `model` is NULL if the kind is not known */
    bool is_built_in;
};

struct converter {
    struct mp_arena *arena;
    const struct mp_eval_models *models;
    struct mp_made_design out;
    struct mp_map types_by_name;
    MP_VEC(struct manifest_type *) types;
    struct mp_map latest; /* object, by group, kind, namespace and name */
};

/* Only Kubernetes may have a group without a dot, or one in k8s.io. */
static bool is_built_in(const char *kind, const char *group) {
    return (!strchr(group, '.') || mp_text_ends_with(group, ".k8s.io")) && mp_text_in(kind, mp_kubernetes_kinds);
}

struct mp_eval_needs mp_design_needs(struct mp_arena *arena, const struct mp_design_input *input) {
    if (input->design)
        return mp_eval_needs_of(arena, input->design);
    struct mp_eval_needs needs = {0};
    struct mp_map seen = {0};
    for (size_t i = 0; i < input->manifests.count; i++) {
        const struct mp_document *document = input->manifests.items[i];
        if (mp_map_get(&seen, document->kind))
            continue;
        mp_map_put(arena, &seen, document->kind, document);
        MP_PUSH(arena, &needs.kinds, document->kind);
        if (mp_text_in(document->kind, mp_kubernetes_kinds))
            MP_PUSH(arena, &needs.models, MP_KUBERNETES);
    }
    return needs;
}

enum fit { FIT_NONE, FIT_NO_GROUP, FIT_GROUP, FIT_EXACT };

static enum fit fit_of(struct mp_arena *arena, const struct manifest_type *type,
                       struct mp_eval_registered_component component) {
    const char *api_version = mp_node_string(component.root, "component.version");
    const char *group = mp_crd_group_of(arena, api_version);
    bool is_of_kubernetes = mp_text_equal(mp_node_string(component.model, "name"), MP_KUBERNETES);
    if (!component.model)
        return FIT_NONE;
    if (mp_text_equal(api_version, type->first->api_version))
        return FIT_EXACT;
    /* Some of Kubernetes' kinds have moved to another group. */
    if (mp_text_equal(group, type->group) || (is_of_kubernetes && type->is_built_in))
        return FIT_GROUP;
    /* A component that was written by hand may name no group. */
    return *group || is_of_kubernetes || type->is_built_in ? FIT_NONE : FIT_NO_GROUP;
}

static const struct mp_node *kubernetes_model(struct mp_arena *arena) {
    struct mp_node *model = mp_node_new(arena, MP_OBJECT);
    mp_node_set_string(arena, model, "name", MP_KUBERNETES);
    mp_node_set_string(arena, model, "displayName", "Kubernetes");
    mp_node_set_string(arena, model, "version", "v1.0.0");
    mp_node_set_string(arena, mp_node_ensure(arena, model, "registrant", MP_OBJECT), "kind", "github");
    return model;
}

/* The component that fits best, and of several such, that of the newest model. */
static void choose_definition(struct converter *converter, struct manifest_type *type) {
    struct mp_eval_registered_components all = mp_eval_models_of_kind(converter->models, type->first->kind);
    enum fit best = FIT_NONE;
    for (size_t i = 0; i < all.count; i++) {
        enum fit fit = fit_of(converter->arena, type, all.items[i]);
        bool is_newer = mp_semver_compare(mp_node_string(all.items[i].model, "model.version"),
                                          mp_node_string(type->definition.model, "model.version")) > 0;
        if (fit > best || (fit == best && fit != FIT_NONE && is_newer)) {
            best = fit;
            type->definition = all.items[i];
        }
    }
    if (best == FIT_NONE && type->is_built_in)
        type->definition.model = kubernetes_model(converter->arena);
}

static struct manifest_type *type_of(struct converter *converter, const struct mp_document *document) {
    struct mp_arena *arena = converter->arena;
    const char *name = mp_arena_printf(arena, "%s\n%s", document->api_version, document->kind);
    struct manifest_type *type = mp_map_get(&converter->types_by_name, name);
    if (type)
        return type;
    type = mp_arena_alloc(arena, 1, sizeof *type);
    *type = (struct manifest_type){.first = document, .group = mp_crd_group_of(arena, document->api_version)};
    type->is_built_in = is_built_in(document->kind, type->group);
    choose_definition(converter, type);
    mp_map_put(arena, &converter->types_by_name, name, type);
    MP_PUSH(arena, &converter->types, type);
    return type;
}

/* The kubernetes model has the scope of some kinds wrong. */
static bool is_namespaced(const struct manifest_type *type) {
    if (type->is_built_in)
        return mp_kubernetes_is_namespaced(type->first->kind);
    return mp_node_is_true(mp_node_find(type->definition.root, "metadata.isNamespaced"));
}

static struct mp_node *configuration_of(struct mp_arena *arena, const struct mp_design_object *object) {
    static const char *const left_out[] = {"apiVersion", "kind", "status", NULL};
    struct mp_node *configuration = mp_node_new(arena, MP_OBJECT);
    MP_FOR_EACH (member, object->document->root) {
        if (!mp_text_in(member->key, left_out))
            mp_node_append(configuration, mp_node_borrow(arena, member));
    }
    struct mp_node *metadata = mp_node_get(configuration, "metadata");
    if (*object->namespace && mp_node_is_blank(mp_node_get(metadata, "namespace")))
        mp_node_set_string(arena, metadata, "namespace", object->namespace);
    return configuration;
}

static struct mp_node *component_of(struct mp_arena *arena, const struct manifest_type *type,
                                    const struct mp_design_object *object) {
    static const char *const inherited[] = {"schemaVersion", "version", "status", "metadata", "styles", "capabilities"};
    struct mp_node *component = mp_node_new(arena, MP_OBJECT);
    mp_node_set_string(arena, component, "id", object->id);
    mp_node_set_string(arena, component, "schemaVersion", "components.meshery.io/v1beta1");
    mp_node_set_string(arena, component, "version", "v1.0.0");
    mp_node_set_string(arena, component, "displayName", object->name);
    mp_node_set_string(arena, component, "description", "");
    mp_node_set_string(arena, component, "format", "");
    mp_node_set_string(arena, component, "status", "enabled");
    struct mp_node *metadata = mp_node_ensure(arena, component, "metadata", MP_OBJECT);
    mp_node_set_bool(arena, metadata, "isAnnotation", false);
    mp_node_set_bool(arena, metadata, "isNamespaced", is_namespaced(type));
    for (size_t i = 0; i < MP_COUNT(inherited); i++) {
        const struct mp_node *value = mp_node_get(type->definition.root, inherited[i]);
        if (!mp_node_is_null(value))
            mp_node_set(arena, component, inherited[i], mp_node_borrow(arena, value));
    }
    /* What `crd` keeps there is of no use to a design. */
    mp_node_remove(mp_node_find(component, "metadata.crd"));
    mp_node_set(arena, component, "model", mp_model_reference(arena, type->definition.model));
    mp_node_set(arena, component, "modelReference", mp_model_reference(arena, type->definition.model));
    const char *api_version = mp_node_string(type->definition.root, "component.version");
    struct mp_node *identity = mp_node_ensure(arena, component, "component", MP_OBJECT);
    mp_node_set_string(arena, identity, "kind", object->kind);
    mp_node_set_string(arena, identity, "version", *api_version ? api_version : object->document->api_version);
    mp_node_set_string(arena, identity, "schema", "");
    mp_node_set(arena, component, "configuration", configuration_of(arena, object));
    return component;
}

static const struct mp_design_object *add_object(struct converter *converter, const struct manifest_type *type,
                                                 const struct mp_document *document) {
    struct mp_arena *arena = converter->arena;
    struct mp_design_object *object = mp_arena_alloc(arena, 1, sizeof *object);
    *object = (struct mp_design_object){.document = document,
                                        .file = document->file,
                                        .kind = document->kind,
                                        .name = mp_node_string(document->root, "metadata.name"),
                                        .group = type->group,
                                        .namespace = mp_node_string(document->root, "metadata.namespace"),
                                        .definition = type->definition,
                                        .first = object,
                                        .number = 1};
    if (!*object->name)
        object->name = mp_node_string(document->root, "metadata.generateName");
    if (!*object->namespace && is_namespaced(type))
        object->namespace = "default";
    else if (type->is_built_in && !is_namespaced(type))
        object->namespace = "";
    const char *key =
        mp_arena_printf(arena, "%s\n%s\n%s\n%s", object->group, object->kind, object->namespace, object->name);
    const struct mp_design_object *earlier = mp_map_get(&converter->latest, key);
    if (earlier) {
        object->first = earlier->first;
        object->number = earlier->number + 1;
        converter->out.twins++;
    }
    mp_map_put(arena, &converter->latest, key, object);
    const char *seed = mp_arena_printf(arena, "%s\n%zu", key, object->number);
    object->id = mp_arena_strdup(arena, mp_uuid_of(seed, strlen(seed)).text);
    object->component = component_of(arena, type, object);
    mp_map_put(arena, &converter->out.by_id, object->id, object);
    MP_PUSH(arena, &converter->out.objects, object);
    return object;
}

static struct mp_location at_member(const struct mp_document *document, const char *key) {
    const struct mp_node *member = mp_node_get(document->root, key);
    return mp_at_document(document, member ? member : document->root);
}

static const char *subject_of(struct mp_arena *arena, const struct manifest_type *type) {
    if (type->count == 1)
        return "this object is";
    return mp_arena_printf(arena, "this object and %zu more are", type->count - 1);
}

static void report_unknown(struct converter *converter, struct mp_findings *findings,
                           const struct manifest_type *type) {
    struct mp_arena *arena = converter->arena;
    const struct mp_document *document = type->first;
    mp_map_put(arena, &converter->out.left_out, document->kind, type);
    mp_findings_add(findings, &mp_rule_kind_without_model, at_member(document, "kind"),
                    "no loaded model has the kind %s of %s, so %s left out", document->kind, document->api_version,
                    subject_of(arena, type));
    const char *advice = converter->models->is_from_server ? "`meshpack import` the model that has it"
                                                           : "name the model that has it with --with SOURCE";
    struct mp_eval_registered_components namesakes = mp_eval_models_of_kind(converter->models, document->kind);
    if (namesakes.count)
        mp_findings_help(findings, "the %s of %s is in %s; if this is another, %s", document->kind,
                         mp_node_string(namesakes.items[0].model, "name"),
                         mp_node_string(namesakes.items[0].root, "component.version"), advice);
    else
        mp_findings_help(findings, "%s; `meshpack generate` makes one from CRDs", advice);
}

static void report_type(struct converter *converter, struct mp_findings *findings, const struct manifest_type *type) {
    const struct mp_document *document = type->first;
    const char *api_version = mp_node_string(type->definition.root, "component.version");
    if (!type->definition.model) {
        report_unknown(converter, findings, type);
    } else if (*api_version && !mp_text_equal(api_version, document->api_version)) {
        mp_findings_add(findings, &mp_rule_other_api_version, at_member(document, "apiVersion"),
                        "the model %s has %s only in %s, so %s evaluated and saved as that version",
                        mp_node_string(type->definition.model, "name"), document->kind, api_version,
                        subject_of(converter->arena, type));
        mp_findings_help(findings, "Meshery itself imports the manifest only if its apiVersion is %s", api_version);
    }
}

struct mp_made_design mp_design_convert(struct mp_arena *arena, struct mp_findings *findings,
                                        const struct mp_design_input *input, const struct mp_eval_models *models) {
    struct converter converter = {arena, models};
    struct mp_node *components = mp_node_new(arena, MP_ARRAY);
    struct mp_buffer seed = {0};
    mp_buffer_puts(&seed, input->name);
    for (size_t i = 0; i < input->manifests.count; i++) {
        struct manifest_type *type = type_of(&converter, input->manifests.items[i]);
        type->count++;
        if (!type->definition.model)
            continue;
        const struct mp_design_object *object = add_object(&converter, type, input->manifests.items[i]);
        mp_node_append(components, (struct mp_node *)object->component);
        mp_buffer_puts(&seed, object->id);
    }
    for (size_t i = 0; i < converter.types.count; i++)
        report_type(&converter, findings, converter.types.items[i]);
    struct mp_node *design = mp_node_new(arena, MP_OBJECT);
    mp_node_set_string(arena, design, "id", mp_uuid_of(seed.data, seed.len).text);
    mp_node_set_string(arena, design, "name", input->name);
    mp_node_set_string(arena, design, "schemaVersion", "designs.meshery.io/v1beta1");
    mp_node_set_string(arena, design, "version", "0.0.0");
    mp_node_set(arena, design, "components", components);
    mp_node_ensure(arena, design, "relationships", MP_ARRAY);
    mp_buffer_free(&seed);
    converter.out.design = design;
    return converter.out;
}

void mp_design_complete(struct mp_arena *arena, struct mp_node *evaluated, const struct mp_made_design *conversion) {
    static const char *const taken[] = {"model", "capabilities"};
    MP_FOR_EACH (component, mp_node_get(evaluated, "components")) {
        const struct mp_design_object *object = mp_map_get(&conversion->by_id, mp_node_string(component, "id"));
        for (size_t i = 0; object && i < MP_COUNT(taken); i++) {
            const struct mp_node *value = mp_node_get(object->component, taken[i]);
            if (value && mp_node_is_null(mp_node_get(component, taken[i])))
                mp_node_set(arena, component, taken[i], mp_node_borrow(arena, value));
        }
    }
}
