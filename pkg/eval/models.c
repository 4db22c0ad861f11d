// SPDX-License-Identifier: Apache-2.0
/* Loads from disk the definitions that a server would have registered for a design. */
#include "eval/models.h"

#include "base/fs.h"
#include "base/text.h"
#include "model/index.h"
#include "model/views.h"
#include "validate/validate.h"

#include <string.h>

static const char *component_key(struct mp_arena *arena, const char *kind, const char *model, const char *api_version) {
    return mp_arena_printf(arena, "%s\n%s\n%s", kind, model, api_version);
}

static struct mp_eval_registered_component find_component(void *context, const char *kind, const char *model,
                                                          const char *api_version) {
    struct mp_eval_models *models = context;
    const struct mp_eval_registered_component *found =
        mp_map_get(&models->components, component_key(&models->arena, kind, model, api_version));
    return found ? *found : (struct mp_eval_registered_component){0};
}

static void add_component(struct mp_eval_models *models, const struct mp_package *package, const struct mp_node *root) {
    struct mp_component_view view = mp_component_view(root);
    if (strcmp(view.status, "enabled") != 0)
        return;
    struct mp_eval_registered_component *component = mp_arena_alloc(&models->arena, 1, sizeof *component);
    *component = (struct mp_eval_registered_component){root, package->model ? package->model->packed : NULL};
    struct mp_eval_registered_components *list = mp_map_ensure(&models->arena, &models->kinds, view.kind, sizeof *list);
    MP_PUSH(&models->arena, list, *component);
    for (unsigned filters = 0; filters < 4; filters++) {
        void **slot = mp_map_slot(&models->arena, &models->components,
                                  component_key(&models->arena, view.kind, filters & 1 ? package->name : "",
                                                filters & 2 ? view.api_version : ""));
        *slot = *slot ? *slot : component;
    }
}

static void need_model(struct mp_eval_models *models, const char *name) {
    if (!name || mp_map_get(&models->needed, name))
        return;
    mp_map_put(&models->arena, &models->needed, name, name);
    MP_PUSH(&models->arena, &models->pending, name);
}

/* Validation adds the spelling that a server reads, as `build` needs. The file itself is registered without it. */
static bool drop_added_matrices(struct mp_arena *arena, const struct mp_definition *definition,
                                const struct mp_items *items) {
    bool dropped = false;
    for (size_t i = 0; i < items->count; i++) {
        const struct mp_node *matrix = items->items[i].matrix;
        if (!mp_node_count(matrix) ||
            mp_node_count(mp_node_at_pointer(definition->root, mp_node_pointer(arena, matrix))))
            continue;
        mp_node_remove((struct mp_node *)matrix);
        dropped = true;
    }
    return dropped;
}

static void add_relationship(struct mp_eval_models *models, const struct mp_package *package,
                             const struct mp_definition *definition) {
    const char *file = definition->file->display;
    const struct mp_relationship *relationship = mp_relationship_read(&models->arena, definition->packed);
    bool dropped = false;
    for (size_t i = 0; i < relationship->sets.count; i++) {
        const struct mp_selector_set *set = &relationship->sets.items[i];
        if (definition->packed != definition->root && drop_added_matrices(&models->arena, definition, &set->from))
            dropped = true;
        /* Aliases and missing parents bring components of other models into a design. */
        for (size_t j = 0; relationship->policy == MP_POLICY_ALIAS && j < set->from.count; j++)
            need_model(models, set->from.items[j].model);
        for (size_t j = 0; relationship->policy == MP_POLICY_INVENTORY && j < set->to.count; j++)
            need_model(models, set->to.items[j].model);
    }
    if (dropped)
        MP_PUSH(&models->arena, &models->notes,
                mp_arena_printf(&models->arena,
                                "%s: matchStrategyMatrix is ignored, as by a server; write it as "
                                "match_strategy_matrix too, as `build` and `import` do",
                                file));
    MP_PUSH(&models->arena, &models->scope.definitions,
            (struct mp_eval_definition){definition->packed, package->model ? package->model->packed : NULL, file});
}

/* The files that a server would not store. */
static struct mp_map find_unstored(struct mp_eval_models *models, const struct mp_package *package,
                                   const struct mp_findings *findings) {
    struct mp_map unstored = {0};
    for (size_t i = 0; i < findings->count; i++) {
        const struct mp_finding *finding = findings->items[i];
        if (finding->severity != MP_SEVERITY_ERROR || finding->effect == MP_EFFECT_STORES ||
            mp_map_get(&unstored, finding->file))
            continue;
        mp_map_put(&models->arena, &unstored, finding->file, finding);
        if (package->lone_file || strstr(finding->file, "relationships/"))
            MP_PUSH(&models->arena, &models->notes,
                    mp_arena_printf(&models->arena, "%s is left out: %s", finding->file, finding->message));
    }
    return unstored;
}

static void add_definitions(struct mp_eval_models *models, const struct mp_package *package,
                            const struct mp_findings *findings) {
    struct mp_map unstored = find_unstored(models, package, findings);
    for (size_t i = 0; i < package->definitions.count; i++) {
        const struct mp_definition *definition = package->definitions.items[i];
        if (mp_map_get(&unstored, definition->file->display))
            continue;
        if (definition->kind == MP_KIND_COMPONENT)
            add_component(models, package, definition->packed);
        else if (definition->kind == MP_KIND_RELATIONSHIP)
            add_relationship(models, package, definition);
    }
}

/* An error for which a server stores nothing. Relationships without any model file are taken for loose ones. */
static const struct mp_finding *find_fatal(const struct mp_package *package, const struct mp_findings *findings) {
    const char *model_file = package->model ? package->model->file->display : NULL;
    for (size_t i = 0; !model_file && i < package->files.count; i++) {
        const struct mp_file *file = package->files.items[i];
        if (file->role == MP_FILE_DEFINITIONS && mp_text_starts_with(mp_path_base(file->path), "model."))
            model_file = file->display;
    }
    for (size_t i = 0; model_file && i < findings->count; i++) {
        const struct mp_finding *finding = findings->items[i];
        if (finding->severity == MP_SEVERITY_ERROR && finding->effect != MP_EFFECT_STORES &&
            (finding->effect == MP_EFFECT_REFUSES || mp_text_equal(finding->file, model_file)))
            return finding;
    }
    return NULL;
}

static void add_package(struct mp_eval_models *models, struct mp_package *package) {
    struct mp_findings findings = {0};
    MP_PUSH(&models->arena, &models->packages, package);
    mp_validate_errors(&findings, package, &(struct mp_validate_options){0});
    const char *status = package->model ? mp_model_view(package->model->packed).status : "enabled";
    const struct mp_finding *fatal = find_fatal(package, &findings);
    if (fatal) {
        MP_PUSH(
            &models->arena, &models->notes,
            mp_arena_printf(&models->arena, "%s is left out: %s: %s", package->display, fatal->file, fatal->message));
    } else if (strcmp(status, "enabled") == 0) {
        add_definitions(models, package, &findings);
    } else {
        MP_PUSH(&models->arena, &models->notes,
                mp_arena_printf(&models->arena, "%s is left out: its status is \"%s\", not \"enabled\"",
                                package->display, status));
    }
    mp_findings_free(&findings);
}

static int compare_locations(const void *left, const void *right) {
    const struct mp_model_location *a = left, *b = right;
    return (a->index > b->index) - (a->index < b->index);
}

/* Loads the models of `locations` in the order of the catalogs, which decides between components of one kind. */
static int load_in_order(struct mp_eval_models *models, struct mp_catalogs catalogs,
                         struct mp_model_locations locations, struct mp_error *err) {
    mp_sort(locations.items, locations.count, sizeof *locations.items, compare_locations);
    for (size_t i = 0; i < catalogs.count; i++) {
        for (size_t j = 0; j < locations.count; j++) {
            struct mp_package *package = NULL;
            if (locations.items[j].catalog != catalogs.items[i])
                continue;
            if (mp_catalog_load(&package, catalogs.items[i], locations.items[j].index, err) < 0)
                return -1;
            locations.items[j].catalog = NULL; /* a catalog may be named twice */
            add_package(models, package);
        }
    }
    return 0;
}

struct mp_eval_needs mp_eval_needs_of(struct mp_arena *arena, const struct mp_node *design) {
    struct mp_eval_needs needs = {0};
    MP_FOR_EACH (component, mp_node_get(design, "components")) {
        MP_PUSH(arena, &needs.models, mp_node_string(component, "model.name"));
        MP_PUSH(arena, &needs.models, mp_node_string(component, "modelReference.name"));
    }
    return needs;
}

int mp_eval_models_load(struct mp_eval_models *models, struct mp_catalogs catalogs, struct mp_eval_needs needs,
                        struct mp_error *err) {
    models->scope.find_component = find_component;
    models->scope.context = models;
    for (size_t i = 0; i < needs.models.count; i++)
        need_model(models, needs.models.items[i]);
    need_model(models, ""); /* so that a model which cannot be read is reported */
    struct mp_model_index *index = mp_model_index_new();
    struct mp_model_locations locations = {0};
    for (size_t i = 0; i < catalogs.count; i++) {
        if (mp_catalog_count(catalogs.items[i]) == 1)
            MP_PUSH(&models->arena, &locations, (struct mp_model_location){catalogs.items[i]});
        else
            mp_model_index_add(index, catalogs.items[i]);
    }
    for (size_t i = 0; i < needs.kinds.count; i++) {
        struct mp_strings owners = mp_model_index_owners(&models->arena, index, needs.kinds.items[i]);
        for (size_t k = 0; k < owners.count; k++)
            need_model(models, owners.items[k]);
    }
    int rc = 0;
    while (rc == 0 && models->pending.count) {
        for (size_t i = 0; i < models->pending.count; i++)
            mp_model_index_locate(&locations, &models->arena, index, models->pending.items[i]);
        models->pending = (struct mp_strings){0};
        rc = load_in_order(models, catalogs, locations, err);
        locations = (struct mp_model_locations){0};
    }
    mp_model_index_free(index);
    return rc;
}

void mp_eval_models_adopt(struct mp_eval_models *models, struct mp_package *package) {
    MP_PUSH(&models->arena, &models->packages, package);
    add_definitions(models, package, &(struct mp_findings){0});
}

struct mp_eval_registered_components mp_eval_models_of_kind(const struct mp_eval_models *models, const char *kind) {
    const struct mp_eval_registered_components *list = mp_map_get(&models->kinds, kind);
    return list ? *list : (struct mp_eval_registered_components){0};
}

void mp_eval_models_free(struct mp_eval_models *models) {
    for (size_t i = 0; i < models->packages.count; i++)
        mp_package_free(models->packages.items[i]);
    mp_arena_free(&models->arena);
}
