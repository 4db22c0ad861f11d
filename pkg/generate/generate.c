// SPDX-License-Identifier: Apache-2.0
/* Plans which components the CRDs add, update and remove. */
#include "author/scaffold.h"
#include "base/text.h"
#include "crd/names.h"
#include "crd/rules.h"
#include "doc/write.h"
#include "generate/files.h"
#include "model/views.h"

#include <string.h>

/* A component of the base. */
struct existing {
    const struct mp_definition *definition;
    struct mp_working_file *file;
    struct mp_node **root;
    bool claimed, is_restyled;
    struct existing *sibling; /* the next of its group and kind */
};

struct plan {
    struct mp_generation *generation;
    struct mp_arena *arena;
    struct mp_working_files files;
    const struct mp_node *model;
    MP_VEC(struct existing *) existing;
    struct mp_map by_version; /* by GROUP/VERSION KIND */
    struct mp_map by_group;   /* by GROUP KIND */
    struct mp_map given;      /* the CRDs, by GROUP KIND */
};

static const char *key_of(struct plan *plan, const char *scope, const char *kind) {
    return mp_arena_printf(plan->arena, "%s %s", scope, kind);
}

static const char *group_name(const char *group) {
    return *group ? group : "core";
}

static void index_definition(struct plan *plan, struct mp_working_file *file, size_t index) {
    const struct mp_package *base = plan->generation->base;
    const struct mp_definition *definition = base->definitions.items[file->before->first_definition + index];
    bool is_restyled = mp_style_apply(plan->arena, &plan->generation->style, definition->kind, file->roots.items[index],
                                      &file->rewrite);
    if (definition == base->model)
        plan->model = file->roots.items[index];
    if (definition->kind != MP_KIND_COMPONENT)
        return;
    struct mp_component_view view = mp_component_view(definition->root);
    const char *group_key = key_of(plan, mp_crd_group_of(plan->arena, view.api_version), view.kind);
    struct existing *existing = mp_arena_alloc(plan->arena, 1, sizeof *existing);
    *existing = (struct existing){definition, file, &file->roots.items[index], .is_restyled = is_restyled,
                                  .sibling = mp_map_get(&plan->by_group, group_key)};
    MP_PUSH(plan->arena, &plan->existing, existing);
    mp_map_put(plan->arena, &plan->by_group, group_key, existing);
    mp_map_put(plan->arena, &plan->by_version, key_of(plan, view.api_version, view.kind), existing);
}

static void record(struct plan *plan, const struct mp_node *component, const char *path,
                   enum mp_component_change change) {
    struct mp_component_view view = mp_component_view(component);
    MP_PUSH(plan->arena, &plan->generation->components,
            (struct mp_generated){view.kind, view.api_version, path, change});
}

/* Sets only the fields that come from the CRD; the rest belongs to the author. */
static void set_generated_fields(struct plan *plan, struct mp_node *component, const struct mp_crd_type *type) {
    struct mp_arena *arena = plan->arena;
    struct mp_node *identity = mp_node_ensure(arena, component, "component", MP_OBJECT);
    mp_node_set_string(arena, identity, "version", type->api_version);
    mp_node_set_string(arena, identity, "schema", mp_json_text(arena, type->schema));
    struct mp_node *metadata = mp_node_ensure(arena, component, "metadata", MP_OBJECT);
    mp_node_set_bool(arena, metadata, "isNamespaced", type->is_namespaced);
    mp_node_set(arena, metadata, "crd", mp_node_borrow(arena, type->record));
}

static void update(struct plan *plan, struct existing *existing, const struct mp_crd_type *type) {
    const struct mp_node *before = mp_node_borrow(plan->arena, *existing->root);
    set_generated_fields(plan, *existing->root, type);
    bool differs = !mp_node_equal(before, *existing->root);
    existing->claimed = true;
    existing->file->edited |= differs;
    record(plan, *existing->root, existing->file->path,
           differs || existing->is_restyled ? MP_COMPONENT_UPDATED : MP_COMPONENT_UNCHANGED);
}

/* The first paragraph, on one line. */
static const char *summary_of(struct mp_arena *arena, const char *description) {
    const char *end = strstr(description, "\n\n");
    char *summary = mp_arena_strndup(arena, description, end ? (size_t)(end - description) : strlen(description));
    for (char *line_end = strchr(summary, '\n'); line_end; line_end = strchr(line_end, '\n'))
        *line_end = line_end[1] ? ' ' : '\0';
    return summary;
}

static struct mp_node *new_component(struct plan *plan, const struct mp_crd_type *type,
                                     const struct existing *sibling) {
    struct mp_arena *arena = plan->arena;
    if (sibling) {
        struct mp_node *styled = mp_node_borrow(arena, *sibling->root);
        mp_node_remove(mp_node_get(styled, "id"));
        return styled;
    }
    struct mp_node *component = mp_scaffold_component(arena, plan->model, type->kind, type->api_version, NULL);
    mp_node_set_string(arena, component, "displayName", type->display_name);
    mp_node_set_string(arena, component, "description", summary_of(arena, mp_node_string(type->schema, "description")));
    return component;
}

static void add(struct plan *plan, const struct mp_crd_type *type, const struct existing *sibling, bool all_versions) {
    struct mp_node *component = new_component(plan, type, sibling);
    set_generated_fields(plan, component, type);
    mp_style_apply(plan->arena, &plan->generation->style, MP_KIND_COMPONENT, component, NULL);
    const char *version = all_versions ? mp_arena_printf(plan->arena, "-%s", type->version) : "";
    const char *stems[] = {
        mp_arena_printf(plan->arena, "components/%s%s", type->kind, version),
        mp_arena_printf(plan->arena, "components/%s%s-%.100s", type->kind, version, group_name(type->group))};
    record(plan, component, mp_working_files_add(&plan->files, stems, MP_COUNT(stems), component)->path,
           MP_COMPONENT_ADDED);
}

static void add_or_update(struct plan *plan, const struct mp_crd_type *type, bool all_versions) {
    struct existing *same = mp_map_get(&plan->by_version, key_of(plan, type->api_version, type->kind));
    struct existing *sibling = mp_map_get(&plan->by_group, key_of(plan, type->group, type->kind));
    mp_map_put(plan->arena, &plan->given, key_of(plan, type->group, type->kind), type);
    /* With one component for each CRD, it follows the CRD to its new version. */
    if (!same && sibling && !sibling->sibling && !all_versions)
        same = sibling;
    if (same)
        update(plan, same, type);
    else
        add(plan, type, sibling, all_versions);
}

static void prune_or_report(struct plan *plan, struct existing *existing, struct mp_findings *findings) {
    const struct mp_definition *definition = existing->definition;
    if (existing->claimed || !mp_node_find(definition->root, "metadata.crd"))
        return;
    if (plan->generation->prune) {
        record(plan, definition->root, existing->file->path, MP_COMPONENT_REMOVED);
        *existing->root = NULL;
        existing->file->edited = true;
        return;
    }
    struct mp_component_view view = mp_component_view(definition->root);
    const char *key = key_of(plan, mp_crd_group_of(plan->arena, view.api_version), view.kind);
    bool has_crd = mp_map_get(&plan->given, key) != NULL;
    mp_findings_add(findings, &mp_rule_stale_component, mp_at_name(definition->file->display),
                    "%s of %s is not among the %s, and is kept as it is", view.kind, view.api_version,
                    has_crd ? "versions taken from its CRD" : "given CRDs");
    mp_findings_help(findings, "--prune removes it%s", has_crd ? "; --all-versions takes every served version" : "");
}

void mp_generation_plan(struct mp_generation *generation, const struct mp_crd_reader *reader,
                        struct mp_findings *findings) {
    struct plan plan = {generation, &generation->arena, mp_working_files_open(generation)};
    for (size_t i = 0; i < plan.files.files.count; i++)
        for (size_t k = 0; k < plan.files.files.items[i]->roots.count; k++)
            index_definition(&plan, plan.files.files.items[i], k);
    if (!plan.model) {
        struct mp_node *model = mp_scaffold_model(plan.arena, generation->name, generation->version);
        if (generation->description)
            mp_node_set_string(plan.arena, model, "description", summary_of(plan.arena, generation->description));
        mp_style_apply(plan.arena, &generation->style, MP_KIND_MODEL, model, NULL);
        mp_working_files_add(&plan.files, (const char *const[]){"model"}, 1, model);
        plan.model = model;
    }
    for (size_t i = 0; i < reader->types.count; i++)
        if (!generation->group || mp_text_equal(generation->group, reader->types.items[i]->group))
            add_or_update(&plan, reader->types.items[i], reader->all_versions);
    for (size_t i = 0; i < plan.existing.count; i++)
        prune_or_report(&plan, plan.existing.items[i], findings);
    mp_working_files_finish(&plan.files);
}

struct mp_generations mp_generations_of(struct mp_arena *arena, struct mp_generation wanted,
                                        const struct mp_crd_reader *reader, bool split_by_group) {
    struct mp_generations models = {0};
    struct mp_map groups = {0}, names = {0};
    if (!split_by_group)
        MP_PUSH(arena, &models, wanted);
    for (size_t i = 0; split_by_group && i < reader->types.count; i++) {
        struct mp_generation model = wanted;
        model.group = reader->types.items[i]->group;
        if (mp_map_get(&groups, model.group))
            continue;
        const char *stem =
            mp_text_replace(arena, mp_arena_printf(arena, "%s-%s", wanted.name, group_name(model.group)), '.', "-");
        /* a-b.io and a.b.io give the same stem. */
        model.name = stem;
        for (size_t number = 2; mp_map_get(&names, model.name); number++)
            model.name = mp_arena_printf(arena, "%s-%zu", stem, number);
        mp_map_put(arena, &groups, model.group, reader);
        mp_map_put(arena, &names, model.name, reader);
        MP_PUSH(arena, &models, model);
    }
    return models;
}
