// SPDX-License-Identifier: Apache-2.0
/* Loads from disk the definitions that a server would have registered for a design. */
#include "eval/models.h"

#include "base/fs.h"
#include "base/text.h"
#include "model/relationship.h"
#include "model/views.h"
#include "validate/validate.h"

#include <string.h>

/* A model of a catalog, known by name and perhaps not read yet. */
struct listed {
    const struct mp_catalog *catalog;
    size_t index;
    const char *name; /* NULL when it is to be read in any case */
    bool loaded;
};

static const char *question(struct mp_arena *arena, const char *kind, const char *model, const char *api_version) {
    return mp_arena_printf(arena, "%s\n%s\n%s", kind, model, api_version);
}

static struct mp_eval_registered_component find_component(void *context, const char *kind, const char *model,
                                                          const char *api_version) {
    struct mp_eval_models *models = context;
    const struct mp_eval_registered_component *found =
        mp_map_get(&models->components, question(&models->arena, kind, model, api_version));
    return found ? *found : (struct mp_eval_registered_component){0};
}

static void add_component(struct mp_eval_models *models, const struct mp_package *package, const struct mp_node *root) {
    struct mp_component_view view = mp_component_view(root);
    if (strcmp(view.status, "enabled") != 0)
        return;
    struct mp_eval_registered_component *component = mp_arena_alloc(&models->arena, 1, sizeof *component);
    *component = (struct mp_eval_registered_component){root, package->model ? package->model->packed : NULL};
    for (unsigned filters = 0; filters < 4; filters++) {
        void **slot = mp_map_slot(
            &models->arena, &models->components,
            question(&models->arena, view.kind, filters & 1 ? package->name : "", filters & 2 ? view.api_version : ""));
        *slot = *slot ? *slot : component;
    }
}

static void want(struct mp_eval_models *models, const char *name) {
    if (name)
        mp_map_put(&models->arena, &models->wanted, name, name);
}

/* Aliases and missing parents bring components of other models into a design. */
static void want_additions(struct mp_eval_models *models, const struct mp_node *root) {
    const struct mp_relationship *relationship = mp_relationship_read(&models->arena, root);
    for (size_t i = 0; i < relationship->sets.count; i++) {
        const struct mp_selector_set *set = &relationship->sets.items[i];
        const struct mp_items *added = relationship->policy == MP_POLICY_ALIAS       ? &set->from
                                       : relationship->policy == MP_POLICY_INVENTORY ? &set->to
                                                                                     : NULL;
        for (size_t j = 0; added && j < added->count; j++)
            want(models, added->items[j].model);
    }
}

/* Validation adds the spelling that a server reads, as `build` needs. The file itself is registered without it. */
static bool drop_added_matrices(struct mp_arena *arena, const struct mp_definition *definition) {
    const struct mp_relationship *packed = mp_relationship_read(arena, definition->packed);
    bool dropped = false;
    for (size_t i = 0; i < packed->sets.count; i++) {
        const struct mp_items *items = &packed->sets.items[i].from;
        for (size_t j = 0; j < items->count; j++) {
            const struct mp_node *matrix = items->items[j].matrix;
            if (!mp_node_count(matrix) ||
                mp_node_count(mp_node_at_pointer(definition->root, mp_node_pointer(arena, matrix))))
                continue;
            mp_node_remove((struct mp_node *)matrix);
            dropped = true;
        }
    }
    return dropped;
}

static void add_relationship(struct mp_eval_models *models, const struct mp_package *package,
                             const struct mp_definition *definition) {
    const char *file = definition->file->display;
    if (definition->packed != definition->root && drop_added_matrices(&models->arena, definition))
        MP_PUSH(&models->arena, &models->notes,
                mp_arena_printf(&models->arena,
                                "%s: matchStrategyMatrix is ignored, as by a server; write it as "
                                "match_strategy_matrix too, as `build` and `import` do",
                                file));
    MP_PUSH(&models->arena, &models->scope.definitions,
            (struct mp_eval_definition){definition->packed, package->model ? package->model->packed : NULL, file});
    want_additions(models, definition->packed);
}

/* The files that a server would not store. */
static struct mp_map find_lost(struct mp_eval_models *models, const struct mp_package *package,
                               const struct mp_findings *findings) {
    struct mp_map lost = {0};
    for (size_t i = 0; i < findings->count; i++) {
        const struct mp_finding *finding = findings->items[i];
        if (finding->severity != MP_SEVERITY_ERROR || finding->effect == MP_EFFECT_STORES ||
            mp_map_get(&lost, finding->file))
            continue;
        mp_map_put(&models->arena, &lost, finding->file, finding);
        if (package->lone_file || strstr(finding->file, "relationships/"))
            MP_PUSH(&models->arena, &models->notes,
                    mp_arena_printf(&models->arena, "%s is left out: %s", finding->file, finding->message));
    }
    return lost;
}

static void add_definitions(struct mp_eval_models *models, const struct mp_package *package,
                            const struct mp_findings *findings) {
    struct mp_map lost = find_lost(models, package, findings);
    for (size_t i = 0; i < package->definitions.count; i++) {
        const struct mp_definition *definition = package->definitions.items[i];
        if (mp_map_get(&lost, definition->file->display))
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
    mp_validate(&findings, package, &(struct mp_validate_options){.errors_only = true});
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

static int name_listed(struct listed *listed, struct mp_arena *arena, struct mp_error *err) {
    struct mp_package *package = NULL;
    if (mp_catalog_count(listed->catalog) == 1)
        return 0;
    if (mp_catalog_peek(&package, listed->catalog, listed->index, err) < 0)
        return -1;
    listed->name = mp_arena_strdup(arena, package->name);
    mp_package_free(package);
    return 0;
}

static int load_wanted(struct mp_eval_models *models, struct listed *listed, size_t count, struct mp_error *err) {
    for (size_t known = SIZE_MAX; known != models->wanted.count;) {
        known = models->wanted.count;
        for (size_t i = 0; i < count; i++) {
            struct mp_package *package = NULL;
            if (listed[i].loaded || (listed[i].name && !mp_map_get(&models->wanted, listed[i].name)))
                continue;
            if (mp_catalog_load(&package, listed[i].catalog, listed[i].index, err) < 0)
                return -1;
            listed[i].loaded = true;
            add_package(models, package);
        }
    }
    return 0;
}

int mp_eval_models_load(struct mp_eval_models *models, struct mp_catalogs catalogs, const struct mp_node *design,
                        struct mp_error *err) {
    models->scope.find_component = find_component;
    models->scope.context = models;
    MP_FOR_EACH (component, mp_node_get(design, "components")) {
        want(models, mp_node_string(component, "model.name"));
        want(models, mp_node_string(component, "modelReference.name"));
    }
    MP_VEC(struct listed) listed = {0};
    for (size_t i = 0; i < catalogs.count; i++) {
        for (size_t j = 0; j < mp_catalog_count(catalogs.items[i]); j++) {
            struct listed model = {.catalog = catalogs.items[i], .index = j};
            if (name_listed(&model, &models->arena, err) < 0)
                return -1;
            MP_PUSH(&models->arena, &listed, model);
        }
    }
    return load_wanted(models, listed.items, listed.count, err);
}

void mp_eval_models_free(struct mp_eval_models *models) {
    for (size_t i = 0; i < models->packages.count; i++)
        mp_package_free(models->packages.items[i]);
    mp_arena_free(&models->arena);
}
