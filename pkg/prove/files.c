// SPDX-License-Identifier: Apache-2.0
/* Chooses the relationships to prove, and the findings that bear on them. */
#include "prove/files.h"

#include "base/fs.h"
#include "base/map.h"
#include "base/text.h"
#include "model/catalog.h"
#include "model/views.h"

#include <stdint.h>
#include <string.h>
#include <sys/stat.h>

struct fault_list {
    const struct mp_finding **items;
    size_t count;
};

struct choice {
    struct mp_proof_files *files;
    const struct mp_package *package;
    const struct mp_validate_options *checks;
    struct mp_findings found;
    struct mp_map by_name;       /* the model's files, under every name that a user may give */
    struct mp_map chosen;        /* files, by their display name */
    struct mp_map faults;        /* errors by file, and unknown kinds by position */
    struct mp_map engine_faults; /* by file, each a fault_list */
    struct mp_map kinds; /* of the model, each to a component; to one that a server registers, if there is any */
    bool model_has_error;
};

/* Equal for all paths to one file; "" if there is none. */
static const char *identity_of(struct mp_arena *arena, const char *path) {
    struct stat status;
    if (!path || stat(path, &status) != 0)
        return "";
    return mp_arena_printf(arena, "\n%ju %ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
}

static void index_files(struct choice *choice) {
    struct mp_arena *arena = &choice->files->arena;
    for (size_t i = 0; i < choice->package->files.count; i++) {
        const struct mp_file *file = choice->package->files.items[i];
        const char *names[] = {file->path, file->display, mp_path_base(file->path),
                               identity_of(arena, file->disk_path)};
        for (size_t j = 0; j < MP_COUNT(names); j++) {
            if (*names[j])
                mp_map_put(arena, &choice->by_name, names[j], file);
        }
    }
}

static int load_external(const struct mp_package **out, struct choice *choice, const char *path, struct mp_error *err) {
    struct mp_catalog *catalog = NULL;
    struct mp_package *package = NULL;
    if (mp_catalog_open_path(&catalog, path, err) < 0)
        return -1;
    int rc = mp_catalog_load_only(&package, catalog, err);
    mp_catalog_free(catalog);
    if (rc < 0)
        return -1;
    MP_PUSH(&choice->files->arena, &choice->files->external, package);
    mp_validate(&choice->found, package, choice->checks);
    *out = package;
    return 0;
}

static int refuse_name(const struct choice *choice, const char *name, struct mp_error *err) {
    struct mp_nearest nearest = {.word = mp_path_base(name)};
    for (size_t i = 0; i < choice->package->relationships.count; i++)
        mp_nearest_offer(&nearest, mp_path_base(choice->package->relationships.items[i]->file->path));
    mp_error_format(err, MP_ERR_USAGE, "there is no file %s, on disk or in %s", name, choice->package->display);
    return nearest.best ? mp_error_help(err, "did you mean %s?", nearest.best)
                        : mp_error_help(err, "name a relationship's file, or none to prove them all");
}

/* A file that cannot be read may well be a relationship, and its finding says what is wrong. */
static bool may_hold_relationship(const struct mp_package *package, const struct mp_file *file) {
    for (size_t i = 0; i < file->definition_count; i++) {
        if (package->definitions.items[file->first_definition + i]->kind == MP_KIND_RELATIONSHIP)
            return true;
    }
    return file->doc && file->doc->error.message;
}

static int choose_name(struct choice *choice, const char *name, struct mp_error *err) {
    struct mp_arena *arena = &choice->files->arena;
    const struct mp_package *package = choice->package;
    const char *identity = identity_of(arena, name);
    const struct mp_file *file = mp_map_get(&choice->by_name, *identity ? identity : name);
    if (!file && (!*identity || mp_fs_is_folder(name)))
        return refuse_name(choice, name, err);
    if (!file && load_external(&package, choice, name, err) < 0)
        return -1;
    if (!file && package->files.count) {
        file = package->files.items[0];
        mp_map_put(arena, &choice->by_name, identity, file);
    }
    if (file && mp_map_get(&choice->chosen, file->display))
        return 0;
    if (!file || !may_hold_relationship(package, file)) {
        mp_error_format(err, MP_ERR_USAGE, "%s holds no relationship", name);
        return mp_error_help(err, "name a relationship's file, or none to prove them all");
    }
    mp_map_put(arena, &choice->chosen, file->display, file);
    return 0;
}

static bool stops_model(const struct choice *choice, const struct mp_finding *finding) {
    const struct mp_definition *model = choice->package->model;
    return model && finding->severity == MP_SEVERITY_ERROR &&
           (finding->effect == MP_EFFECT_REFUSES || strcmp(finding->file, model->file->display) == 0);
}

static bool is_unrelated(const struct mp_finding *finding, void *context) {
    const struct choice *choice = context;
    bool is_chosen = mp_map_get(&choice->chosen, finding->file);
    if (finding->severity == MP_SEVERITY_ERROR)
        return !is_chosen && choice->package->model && !stops_model(choice, finding);
    /* Its warnings become verdicts. */
    if (strcmp(finding->rule->id, "engine-fault") == 0)
        return !is_chosen || finding->severity != MP_SEVERITY_NOTE;
    /* A made-up design sets any path, with any type, so findings about real values are shown with the verdict. */
    static const char *const about_schemas[] = {"unknown-path", "type-mismatch", "matches-unset", "name-source", NULL};
    return !is_chosen || !(finding->lacks_model || mp_text_in(finding->rule->id, about_schemas));
}

static const char *position_key(struct choice *choice, const char *file, size_t line, size_t column) {
    return mp_arena_printf(&choice->files->arena, "%s\n%zu %zu", file, line, column);
}

static struct mp_reason reason_of(struct mp_arena *arena, const struct mp_finding *finding,
                                  const struct mp_node *node) {
    return (struct mp_reason){mp_arena_strdup(arena, finding->message), mp_arena_strdup(arena, finding->help), node};
}

static void index_kinds(struct choice *choice) {
    for (size_t i = 0; i < choice->package->components.count; i++) {
        const struct mp_definition *component = choice->package->components.items[i];
        if (!mp_definition_is_ignored(component) || !mp_map_get(&choice->kinds, component->name))
            mp_map_put(&choice->files->arena, &choice->kinds, component->name, component);
    }
}

static struct mp_reason check_ignored(struct choice *choice, const struct mp_node *kind) {
    const struct mp_definition *component = mp_map_get(&choice->kinds, kind->text);
    const char *model = mp_node_string(kind->parent, "model.name");
    if (!component || !mp_definition_is_ignored(component) || !(mp_text_equal(model, choice->package->name) || !*model))
        return (struct mp_reason){0};
    struct mp_arena *arena = &choice->files->arena;
    return (struct mp_reason){
        mp_arena_printf(arena, "%s has the status `ignored`, so a server does not register it", kind->text),
        mp_arena_printf(arena, "set its status to \"enabled\" in %s, or remove this item", component->file->path),
        kind};
}

/* No design can hold a kind that its model lacks or ignores. Findings are tied to nodes by position. */
static struct mp_reason find_unknown_kind(struct choice *choice, const struct mp_file *file,
                                          const struct mp_node *node) {
    struct mp_arena *arena = &choice->files->arena;
    struct mp_reason reason = {0};
    if (mp_text_equal(node->key, "kind") && file->doc) {
        struct mp_position at = mp_doc_position(file->doc, node->start);
        const struct mp_finding *finding =
            mp_map_get(&choice->faults, position_key(choice, file->display, at.line, at.column));
        reason = finding ? reason_of(arena, finding, node) : check_ignored(choice, node);
    }
    for (const struct mp_node *child = node->first; child && !reason.text; child = child->next) {
        if (!mp_text_equal(child->key, "deny"))
            reason = find_unknown_kind(choice, file, child);
    }
    return reason;
}

static struct mp_reason fault_of(struct choice *choice, const struct mp_definition *definition) {
    if (mp_map_get(&choice->faults, definition->file->display))
        return (struct mp_reason){"its file has an error", "mend that first"};
    if (choice->model_has_error)
        return (struct mp_reason){"its model has an error", "mend that first"};
    return find_unknown_kind(choice, definition->file, definition->root);
}

static struct mp_reason engine_fault_of(struct choice *choice, const struct mp_definition *definition) {
    const struct mp_doc *doc = definition->file->doc;
    const struct fault_list *faults = mp_map_get(&choice->engine_faults, definition->file->display);
    for (size_t i = 0; doc && faults && i < faults->count; i++) {
        const struct mp_finding *finding = faults->items[i];
        if (mp_doc_root_at(doc, finding->line) ==
            mp_doc_root_at(doc, mp_doc_position(doc, definition->root->start).line))
            return reason_of(&choice->files->arena, finding, mp_node_at_pointer(definition->root, finding->pointer));
    }
    return (struct mp_reason){0};
}

static void note_engine_fault(struct choice *choice, const struct mp_finding *finding) {
    struct mp_arena *arena = &choice->files->arena;
    struct fault_list *faults = mp_map_ensure(arena, &choice->engine_faults, finding->file, sizeof *faults);
    MP_PUSH(arena, faults, finding);
}

static void add_chosen(struct choice *choice, const struct mp_package *package) {
    for (size_t i = 0; i < package->relationships.count; i++) {
        const struct mp_definition *definition = package->relationships.items[i];
        if (mp_map_get(&choice->chosen, definition->file->display))
            MP_PUSH(&choice->files->arena, choice->files,
                    (struct mp_proof_candidate){definition, fault_of(choice, definition),
                                                engine_fault_of(choice, definition)});
    }
}

static void note_faults(struct choice *choice) {
    struct mp_arena *arena = &choice->files->arena;
    for (size_t i = 0; i < choice->found.count; i++) {
        const struct mp_finding *finding = choice->found.items[i];
        choice->model_has_error |= stops_model(choice, finding);
        if (finding->severity == MP_SEVERITY_ERROR)
            mp_map_put(arena, &choice->faults, finding->file, finding);
        else if (strcmp(finding->rule->id, "engine-fault") == 0 && finding->severity == MP_SEVERITY_WARNING)
            note_engine_fault(choice, finding);
        else if (strcmp(finding->rule->id, "unknown-component") == 0)
            mp_map_put(arena, &choice->faults, position_key(choice, finding->file, finding->line, finding->column),
                       finding);
    }
}

int mp_proof_files_choose(struct mp_proof_files *files, struct mp_findings *findings, struct mp_package *package,
                          struct mp_strings names, const struct mp_validate_options *checks, struct mp_error *err) {
    struct choice choice = {files, package, checks};
    int rc = 0;
    mp_validate(&choice.found, package, checks);
    if (names.count)
        index_files(&choice);
    for (size_t i = 0; !names.count && i < package->files.count; i++) {
        const struct mp_file *file = package->files.items[i];
        if (mp_text_starts_with(file->path, "relationships/") || may_hold_relationship(package, file))
            mp_map_put(&files->arena, &choice.chosen, file->display, file);
    }
    for (size_t i = 0; rc == 0 && i < names.count; i++)
        rc = choose_name(&choice, names.items[i], err);
    if (rc == 0) {
        note_faults(&choice);
        index_kinds(&choice);
        add_chosen(&choice, package);
        for (size_t i = 0; i < files->external.count; i++)
            add_chosen(&choice, files->external.items[i]);
        mp_findings_drop(&choice.found, 0, is_unrelated, &choice);
        mp_findings_merge(findings, &choice.found);
    }
    mp_findings_free(&choice.found);
    return rc;
}

void mp_proof_files_free(struct mp_proof_files *files) {
    for (size_t i = 0; i < files->external.count; i++)
        mp_package_free(files->external.items[i]);
    mp_arena_free(&files->arena);
}
