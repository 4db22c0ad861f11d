// SPDX-License-Identifier: Apache-2.0
/* Chooses the models that a change in git bears on, and leaves of their findings those that are new. */
#include "source/changed.h"

#include "base/fs.h"
#include "base/text.h"
#include "base/workers.h"
#include "findings/inherited.h"
#include "model/identity.h"
#include "model/index.h"
#include "model/relationship.h"
#include "source/git.h"
#include "source/source.h"
#include "validate/warnings/rules.h"

#include <stdlib.h>
#include <string.h>

const struct mp_rule mp_rule_deleted_model = {
    .id = "deleted-model",
    .severity = MP_SEVERITY_WARNING,
    .summary = "A relationship that names a model which the change deletes",
    .reason = "Only --changed can tell this. The model was there at the merge base, and no version of it is left under "
              "that name, so the selector will match nothing on a server that follows the catalog.",
};

struct choice {
    bool is_taken;
    bool differs;  /* else it is taken only for its relationships */
    size_t before; /* its index in the earlier catalog, or MP_NO_MODEL */
};

struct mp_changed {
    struct mp_arena arena;
    struct mp_git *git;
    struct mp_changed_catalogs catalogs;
    struct mp_map entries, choices; /* by catalog: its entry, and a choice for each model */
    MP_VEC(struct mp_catalog *) reverted;
    struct mp_model_index *earlier_models;
    struct mp_map names;      /* that the models which differ have or had */
    struct mp_map file_names; /* "MODEL\nFILE" for their files, without folder and extension */
    struct mp_changed_summary summary;
};

static const char *file_key(struct mp_arena *arena, const char *model, const char *path) {
    const char *base = mp_path_base(path);
    return mp_arena_printf(arena, "%s\n%.*s", model, (int)strcspn(base, "."), base);
}

static void add_file_names(struct mp_arena *arena, struct mp_map *names, const char *model, struct mp_strings paths) {
    for (size_t i = 0; i < paths.count; i++)
        mp_map_put(arena, names, file_key(arena, model, paths.items[i]), names);
}

static void note_name(struct mp_changed *changed, const struct mp_catalog *catalog, size_t index) {
    struct mp_arena *arena = &changed->arena;
    const char *name = index == MP_NO_MODEL ? "" : mp_catalog_identity(arena, catalog, index).name;
    if (!*name)
        return;
    mp_map_put(arena, &changed->names, name, changed);
    add_file_names(arena, &changed->file_names, name, mp_catalog_paths(arena, catalog, index));
}

static void note_ignored(struct mp_changed *changed, const struct mp_catalog *catalog, const struct choice *choices) {
    struct mp_arena *arena = &changed->arena;
    for (size_t i = 0; i < mp_catalog_count(catalog); i++) {
        const char *path = mp_path_join(arena, mp_catalog_folder(catalog), mp_catalog_path(catalog, i));
        if (!choices[i].is_taken && mp_git_ignores(changed->git, mp_path_clean(arena, path)))
            MP_PUSH(arena, &changed->summary.ignored, mp_catalog_display(catalog, i));
    }
}

static void choose(struct mp_changed *changed, struct mp_changed_catalog *entry) {
    struct mp_arena *arena = &changed->arena;
    size_t count = mp_catalog_count(entry->catalog);
    struct choice *choices = mp_arena_alloc(arena, count, sizeof *choices);
    struct mp_map earlier = {0};
    entry->pairs = mp_pair_models(arena, entry->before, entry->catalog);
    for (size_t i = 0; i < mp_catalog_count(entry->before); i++) {
        size_t *index = mp_arena_alloc(arena, 1, sizeof *index);
        *index = i;
        mp_map_put(arena, &earlier, mp_catalog_path(entry->before, i), index);
    }
    for (size_t i = 0; i < count; i++) {
        const size_t *index = mp_map_get(&earlier, mp_catalog_path(entry->catalog, i));
        choices[i].before = index ? *index : MP_NO_MODEL;
    }
    for (size_t i = 0; i < entry->pairs.count; i++) {
        const struct mp_model_pair *pair = &entry->pairs.items[i];
        note_name(changed, entry->before, pair->before);
        note_name(changed, entry->catalog, pair->after);
        if (pair->after != MP_NO_MODEL)
            choices[pair->after] = (struct choice){true, true, pair->before};
        if (entry->is_checked && pair->after == MP_NO_MODEL)
            changed->summary.removed++;
        else if (entry->is_checked)
            changed->summary.changed++;
    }
    if (!entry->is_checked)
        return;
    note_ignored(changed, entry->catalog, choices);
    *mp_map_slot_ptr(arena, &changed->entries, entry->catalog) = entry;
    *mp_map_slot_ptr(arena, &changed->choices, entry->catalog) = choices;
}

static int refuse_source(const struct mp_changed_catalog *entry, const char *problem, struct mp_error *err) {
    mp_error_format(err, MP_ERR_USAGE, "--changed needs a folder of models in git, and %s %s", entry->source, problem);
    return mp_error_help(err, "name the catalog's folder, or leave out --changed to take all of it");
}

static int compare(struct mp_changed *changed, struct mp_changed_catalog *entry, struct mp_error *err) {
    const char *folder = mp_catalog_folder(entry->catalog);
    struct mp_overlay overlay;
    struct mp_catalog *before = NULL;
    entry->before = entry->catalog;
    if (!folder || !mp_git_contains(changed->git, folder))
        return entry->is_checked ? refuse_source(entry, "lies outside this repository", err) : 0;
    if (entry->is_checked && mp_git_ignores(changed->git, folder))
        return refuse_source(entry, "is ignored by git", err);
    if (mp_git_overlay(&overlay, changed->git, folder, err) < 0 ||
        mp_source_open_overlaid(&before, entry->catalog, &overlay, err) < 0)
        return -1;
    MP_PUSH(&changed->arena, &changed->reverted, before);
    entry->before = before;
    /* A mistaken folder would otherwise pass for ever. */
    if (entry->is_checked && mp_catalog_is_empty(entry->catalog) && mp_catalog_is_empty(before))
        return refuse_source(entry, "holds none", err);
    choose(changed, entry);
    return 0;
}

int mp_changed_find(struct mp_changed **out, struct mp_changed_catalogs catalogs, const char *ref,
                    struct mp_error *err) {
    struct mp_changed *changed = mp_alloc(1, sizeof *changed);
    *out = changed;
    changed->catalogs = catalogs;
    changed->earlier_models = mp_model_index_new();
    for (size_t i = 0; i < catalogs.count; i++) {
        const char *folder = mp_catalog_folder(catalogs.items[i].catalog);
        if (catalogs.items[i].is_checked && !folder)
            return refuse_source(&catalogs.items[i], "is none", err);
        if (catalogs.items[i].is_checked && !changed->git && mp_git_open(&changed->git, folder, ref, err) < 0)
            return -1;
    }
    if (!changed->git && mp_git_open(&changed->git, ".", ref, err) < 0) /* there is nothing to check */
        return -1;
    changed->summary.base = mp_git_base(changed->git);
    changed->summary.touched = mp_git_touched(changed->git);
    for (size_t i = 0; i < catalogs.count; i++) {
        if (compare(changed, &catalogs.items[i], err) < 0)
            return -1;
        mp_model_index_add(changed->earlier_models, catalogs.items[i].before);
    }
    return 0;
}

/* The allowed items of a relationship. What a `deny` names may well be absent. */
static struct mp_items items_of(struct mp_arena *arena, const struct mp_definition *definition) {
    const struct mp_relationship *relationship = mp_relationship_read(arena, definition->packed);
    struct mp_items all = {0};
    for (size_t i = 0; i < relationship->sets.count; i++) {
        const struct mp_items sides[] = {relationship->sets.items[i].from, relationship->sets.items[i].to};
        for (size_t side = 0; side < MP_COUNT(sides); side++)
            for (size_t k = 0; k < sides[side].count; k++)
                if (!mp_selector_is_wildcard(sides[side].items[k].model))
                    MP_PUSH(arena, &all, sides[side].items[k]);
    }
    return all;
}

struct search {
    const struct mp_changed *changed;
    const struct mp_catalog *catalog;
    struct choice *choices;
    atomic_size_t found;
};

/* A version of a model turns to its other versions only for the kinds that it lacks. */
static bool points_into_change(struct mp_arena *arena, const struct search *search, const struct mp_package *package,
                               size_t index) {
    struct mp_map own_files = {0};
    add_file_names(arena, &own_files, package->name, mp_catalog_paths(arena, search->catalog, index));
    for (size_t i = 0; i < package->relationships.count; i++) {
        struct mp_items items = items_of(arena, package->relationships.items[i]);
        for (size_t k = 0; k < items.count; k++) {
            const struct mp_item *item = &items.items[k];
            if (!mp_map_get(&search->changed->names, item->model))
                continue;
            const char *key = file_key(arena, item->model, mp_item_kind(item));
            if (!mp_text_equal(item->model, package->name) ||
                (!mp_map_get(&own_files, key) && mp_map_get(&search->changed->file_names, key)))
                return true;
        }
    }
    return false;
}

static void search_model(void *context, size_t index) {
    struct search *search = context;
    struct mp_package *package = NULL;
    struct mp_arena scratch = {0};
    struct mp_error ignored; /* a model that cannot be read is no fault of the change */
    if (!search->choices[index].is_taken &&
        mp_catalog_load_relationships(&package, search->catalog, index, &ignored) == 0 && package &&
        points_into_change(&scratch, search, package, index)) {
        search->choices[index].is_taken = true;
        search->found++;
    }
    mp_package_free(package);
    mp_arena_free(&scratch);
}

void mp_changed_add_dependents(struct mp_changed *changed) {
    for (size_t i = 0; changed->names.count && i < changed->catalogs.count; i++) {
        const struct mp_catalog *catalog = changed->catalogs.items[i].catalog;
        struct search search = {changed, catalog, mp_map_get_ptr(&changed->choices, catalog)};
        if (search.choices)
            mp_workers_run(mp_catalog_count(catalog), search_model, &search);
        changed->summary.dependent += search.found;
    }
}

void mp_changed_free(struct mp_changed *changed) {
    if (!changed)
        return;
    mp_model_index_free(changed->earlier_models);
    for (size_t i = 0; i < changed->reverted.count; i++)
        mp_catalog_free(changed->reverted.items[i]);
    mp_git_free(changed->git);
    mp_arena_free(&changed->arena);
    free(changed);
}

const struct mp_changed_summary *mp_changed_summary(const struct mp_changed *changed) {
    return &changed->summary;
}

bool mp_changed_takes(const struct mp_changed *changed, const struct mp_catalog *catalog, size_t index) {
    const struct choice *choices = mp_map_get_ptr(&changed->choices, catalog);
    return !choices || choices[index].is_taken;
}

bool mp_changed_differs(const struct mp_changed *changed, const struct mp_catalog *catalog, size_t index) {
    const struct choice *choices = mp_map_get_ptr(&changed->choices, catalog);
    return !choices || choices[index].differs;
}

static bool has_model(struct mp_arena *arena, struct mp_model_index *index, const char *name) {
    struct mp_model_locations versions = {0};
    mp_model_index_locate(&versions, arena, index, name);
    return versions.count > 0;
}

/* Validation alone only notes that such a model is not loaded. */
static void report_deleted_models(struct mp_findings *findings, const struct mp_changed *changed,
                                  const struct mp_changed_model *model) {
    struct mp_arena scratch = {0};
    for (size_t i = 0; i < model->package->relationships.count; i++) {
        const struct mp_definition *definition = model->package->relationships.items[i];
        struct mp_items items = items_of(&scratch, definition);
        struct mp_map seen = {0};
        for (size_t k = 0; k < items.count; k++) {
            const char *name = items.items[k].model;
            if (!mp_map_get(&changed->names, name) || mp_map_get(&seen, name) ||
                mp_text_equal(name, model->package->name))
                continue;
            mp_map_put(&scratch, &seen, name, name);
            if (has_model(&scratch, model->options->model_index, name))
                continue;
            mp_findings_add(findings, &mp_rule_deleted_model,
                            mp_at_value(definition, mp_node_get_nocase(items.items[k].node, "model")),
                            "this change deletes or renames model %s, so the selector matches nothing", name);
            mp_findings_help(findings,
                             "name another model or remove the item; if %s now lies elsewhere, load it "
                             "with --with SOURCE",
                             name);
        }
    }
    mp_arena_free(&scratch);
}

struct bump {
    const struct mp_package *package;
    const char *earlier_version;
    size_t places;
};

static bool states_earlier_version(const struct mp_finding *finding, void *context) {
    struct bump *bump = context;
    bool states = finding->rule == &mp_rule_model_mismatch && mp_text_equal(finding->value, bump->earlier_version) &&
                  !mp_text_equal(finding->file, bump->package->model->file->display);
    bump->places += states;
    return states;
}

/* The server goes by the model file, so a version that was raised only there breaks nothing. One note says it. */
static void fold_version_bump(struct mp_findings *findings, const struct mp_package *package,
                              const struct mp_package *earlier) {
    struct bump bump = {package, earlier->version};
    if (package->model)
        mp_findings_drop(findings, 0, states_earlier_version, &bump);
    if (!bump.places)
        return;
    mp_findings_add(findings, &mp_rule_model_mismatch, mp_at_pointer(package->model, "/model/version"),
                    "the version was raised here, and the other files still say %s in %zu place%s", earlier->version,
                    bump.places, mp_plural(bump.places))
        ->severity = MP_SEVERITY_NOTE;
    mp_findings_help(findings,
                     "a full check warns of each; `meshpack validate --fix --rule %s` on this folder mends them",
                     mp_rule_model_mismatch.id);
}

size_t mp_changed_keep_new(struct mp_findings *findings, const struct mp_changed *changed,
                           const struct mp_changed_model *model) {
    const struct mp_changed_catalog *entry = mp_map_get_ptr(&changed->entries, model->catalog);
    const struct choice *choices = mp_map_get_ptr(&changed->choices, model->catalog);
    struct mp_package *earlier = NULL;
    struct mp_error ignored; /* then every finding is new */
    mp_catalog_loader *load = model->judge ? mp_catalog_load : mp_catalog_load_lean;
    size_t inherited = 0;
    if (choices && findings->count && choices[model->index].before != MP_NO_MODEL &&
        load(&earlier, entry->before, choices[model->index].before, &ignored) == 0) {
        struct mp_findings old = {0};
        struct mp_validate_options options = *model->options;
        options.model_index = changed->earlier_models;
        if (model->judge)
            model->judge(&old, earlier, &options, model->context);
        else
            mp_validate(&old, earlier, &options);
        inherited = mp_findings_drop_inherited((struct mp_model_findings){model->package, findings},
                                               (struct mp_model_findings){earlier, &old}, model->errors_too);
        mp_findings_free(&old);
        fold_version_bump(findings, model->package, earlier);
    }
    mp_package_free(earlier);
    if (!mp_strings_contain(&model->options->disabled, mp_rule_deleted_model.id))
        report_deleted_models(findings, changed, model);
    mp_findings_sort(findings);
    return inherited;
}
