// SPDX-License-Identifier: Apache-2.0
/* Runs the error rules on each file, and those about the package as a whole. */
#include "validate/errors/errors.h"

#include "base/fs.h"
#include "base/limits.h"
#include "base/text.h"
#include "model/home.h"
#include "validate/errors/checks.h"
#include "validate/errors/rules.h"

static void check_definition(const struct mp_error_check *check) {
    struct mp_definition *definition = check->definition;
    if (definition->root->type != MP_OBJECT) {
        mp_findings_add(check->findings, &mp_rule_wrong_type, mp_at_value(definition, definition->root),
                        "a definition is an object, not %s; the server would drop this file",
                        mp_type_name(definition->root->type));
        mp_findings_help(check->findings, "put each definition in a file of its own, or in a YAML document of its own");
        return;
    }
    if (!mp_errors_check_version(check))
        return;
    mp_errors_convert(check);
    mp_errors_check_types(check);
    mp_errors_check_fields(check);
}

static void check_definitions(struct mp_findings *findings, const struct mp_package *package,
                              const struct mp_file *file, struct mp_arena *arena, enum mp_target target) {
    bool sendable = !file->doc || mp_errors_check_text(findings, file);
    for (size_t i = 0; i < file->definition_count; i++) {
        struct mp_arena scratch = {0};
        struct mp_definition *definition = package->definitions.items[file->first_definition + i];
        definition->rewrite = !sendable;
        check_definition(&(struct mp_error_check){findings, definition, target, arena, &scratch});
        mp_arena_free(&scratch);
    }
}

static void report_skipped(struct mp_findings *findings, const struct mp_file *file) {
    const struct mp_rule *rule = &mp_rule_skipped_file;
    const char *help = NULL;
    if (file->is_old_component) {
        rule = &mp_rule_old_component;
        help = MP_OLD_COMPONENT_HELP;
    } else if (file->is_false_asset) {
        rule = &mp_rule_definition_in_asset;
        help = "to import a definition, save it as a .json or .yaml file; else name this file in .meshpackignore";
    }
    mp_findings_add(findings, rule, mp_at_name(file->display), "left out: %s", file->reason);
    if (help)
        mp_findings_help(findings, "%s", help);
}

void mp_errors_check_file(struct mp_findings *findings, const struct mp_package *package, struct mp_file *file,
                          const struct mp_validate_options *options) {
    struct mp_location whole = mp_at_name(file->display);
    switch (file->role) {
    case MP_FILE_DEFINITIONS:
        if (file->doc)
            check_definitions(findings, package, file, &file->doc->arena, options->target);
        break;
    case MP_FILE_SKIPPED:
        report_skipped(findings, file);
        break;
    case MP_FILE_UNSAFE_LINK:
        mp_findings_add(findings, &mp_rule_unsafe_link, whole, "not followed: %s", file->reason);
        mp_findings_help(findings, "put a copy of the file in its place, or name the link in .meshpackignore");
        break;
    case MP_FILE_TOO_LARGE:
        mp_findings_add(findings, &mp_rule_limit_exceeded, whole, "the file is past the limit of %zu MiB",
                        MP_LIMIT_FILE_BYTES >> 20);
        mp_findings_help(findings, "make it smaller, or name it in .meshpackignore");
        break;
    case MP_FILE_ASSET:
        break;
    }
}

/* Whether a file that already has an error may be the definition that the package seems to lack. */
static bool has_unread_file(const struct mp_package *package, bool model) {
    for (size_t i = 0; i < package->files.count; i++) {
        const struct mp_file *file = package->files.items[i];
        bool unread = file->role == MP_FILE_UNSAFE_LINK || file->role == MP_FILE_TOO_LARGE ||
                      (file->role == MP_FILE_DEFINITIONS && !file->definition_count);
        if (unread && model == mp_text_starts_with(mp_path_base(file->path), "model."))
            return true;
    }
    return false;
}

static bool is_part_of_model(const struct mp_package *package) {
    struct mp_arena scratch = {0};
    bool is_part = package->folder && package->definitions.count &&
                   mp_model_home(&scratch, package->definitions.items[0]->file->disk_path);
    mp_arena_free(&scratch);
    return is_part;
}

static void check_model_count(struct mp_findings *findings, const struct mp_package *package) {
    if (!package->models.count && !has_unread_file(package, true)) {
        mp_findings_add(findings, &mp_rule_model_count, mp_at_name(package->display),
                        "there is no model definition; the server would store nothing");
        if (is_part_of_model(package))
            mp_findings_help(findings, "name the folder above, which has the model file; or name these files");
        else if (mp_package_has_file_like(package, "(?i)\\.(xlsx?|ods|numbers)$"))
            mp_findings_help(findings, "if the workbook holds the model, save each of its sheets here as a .csv file");
        else
            mp_findings_help(findings, "add a model.json beside components/; `meshpack init` writes one to start from");
    }
    const struct mp_definition *kept = package->model;
    for (size_t i = 0; i < package->models.count; i++)
        if (mp_text_starts_with(package->models.items[i]->file->path, "model.")) {
            kept = package->models.items[i];
            break;
        }
    for (size_t i = 0; i < package->models.count; i++) {
        if (package->models.items[i] == kept)
            continue;
        mp_findings_add(findings, &mp_rule_model_count, mp_at_value(package->models.items[i], NULL),
                        "a second model definition, beside %s; the server would keep only the last", kept->file->path);
        mp_findings_help(findings, "remove one, or give each model a folder of its own");
    }
}

static void check_not_empty(struct mp_findings *findings, const struct mp_package *package) {
    bool only_known = package->definitions.count == package->models.count + package->connections.count;
    if (!package->model || !only_known || has_unread_file(package, false) ||
        mp_errors_embeds_definitions(package->model->packed))
        return;
    mp_findings_add(findings, &mp_rule_empty_model, mp_at_value(package->model, NULL),
                    "the model has no components and no relationships; the server would store nothing");
    mp_findings_help(findings, "add one, with `meshpack component new` or `meshpack relationship new`");
}

void mp_errors_check_package(struct mp_findings *findings, struct mp_package *package,
                             const struct mp_validate_options *options) {
    /* A definition that came as a tree has no arena but the package's, which threads cannot share. */
    for (size_t i = 0; i < package->files.count; i++)
        if (!package->files.items[i]->doc)
            check_definitions(findings, package, package->files.items[i], &package->arena, options->target);
    if (package->lone_file)
        return;
    check_model_count(findings, package);
    check_not_empty(findings, package);
}
