// SPDX-License-Identifier: Apache-2.0
/* Checks statuses, and the names and versions by which files and folders say what model they belong to. */
#include "base/text.h"
#include "validate/warnings/context.h"

#include <string.h>

static void check_status(struct mp_lint *lint, const struct mp_definition *definition) {
    const struct mp_node *status = mp_node_get(definition->packed, "status");
    bool is_model = definition->kind == MP_KIND_MODEL;
    if (!mp_node_is(status, MP_STRING) || !strcmp(status->text, "enabled") || (is_model && status->len == 0))
        return;
    if (!strcmp(status->text, "ignored")) {
        mp_findings_add(lint->findings, &mp_rule_ignored_status, mp_at_value(definition, status),
                        "the server skips an ignored %s", is_model ? "model, with all that it holds" : "component");
        mp_findings_help(lint->findings, "set status to enabled if it should be registered");
        return;
    }
    mp_findings_add(lint->findings, &mp_rule_hidden_status, mp_at_value(definition, status),
                    "with status `%s` the server stores this %s", status->text,
                    is_model ? "model, but neither lists nor evaluates its relationships"
                             : "component, but does not list it");
    mp_findings_help(lint->findings, "set status to enabled");
}

static bool same_version(const char *a, const char *b) {
    return !strcmp(a + (*a == 'v'), b + (*b == 'v'));
}

static void check_reference(struct mp_lint *lint, const struct mp_definition *definition, const char *key,
                            bool is_version_sure) {
    const struct mp_package *package = lint->package;
    const struct mp_node *reference = mp_node_get(definition->packed, key);
    const struct mp_node *name = mp_node_get(reference, "name"), *version = mp_node_find(reference, "model.version");
    const struct mp_node *wrong = NULL;
    if (!mp_selector_is_wildcard(mp_node_text(name, "")) && *package->name && strcmp(name->text, package->name) != 0)
        wrong = name;
    else if (!mp_selector_is_wildcard(mp_node_text(version, "")) && *package->version &&
             !same_version(version->text, package->version))
        wrong = version;
    if (!wrong)
        return;
    const char *right = wrong == name ? package->name : package->version;
    mp_findings_add(lint->findings, &mp_rule_model_mismatch, mp_at_value(definition, wrong),
                    "this %s says that its model's %s is %s, but %s says %s", mp_kind_name(definition->kind),
                    wrong->key, wrong->text, package->model->file->path, right);
    mp_findings_help(lint->findings, "write %s here, or move the file to the model that it belongs to", right);
    const struct mp_node *written = mp_lint_as_written(lint, definition, wrong);
    if (written && wrong == version && is_version_sure)
        mp_edit_set(mp_findings_repair(lint->findings, definition->file), written,
                    mp_node_new_string(&lint->findings->arena, right));
}

static bool looks_like_version(const char *name) {
    if (*name == 'v')
        name++;
    size_t digits = strspn(name, "0123456789");
    return digits > 0 && name[digits] == '.' && name[digits + 1] >= '0' && name[digits + 1] <= '9';
}

static void report_folder(struct mp_lint *lint, const char *field, const char *folder) {
    const struct mp_definition *model = lint->package->model;
    const struct mp_node *value = mp_node_find(model->packed, field);
    mp_findings_add(lint->findings, &mp_rule_model_mismatch, mp_at_value(model, value),
                    "%s is %s, but the folder is named %s", field, value->text, folder);
    mp_findings_help(
        lint->findings,
        "change one of them; `meshpack build NAME/VERSION` goes by the folders, and the server by this file");
}

/* Which folder may name the model's version: the last, or the one above a DEFINITION-VERSION. */
static size_t version_folder(const struct mp_package *package, const struct mp_strings *folders) {
    size_t last = folders->count - 1;
    if (last == 0 || !looks_like_version(folders->items[last]))
        return last;
    const char *above = folders->items[last - 1];
    bool follows_name =
        last > 1 && !strcmp(folders->items[last - 2], package->name) && strcmp(above, package->name) != 0;
    return looks_like_version(above) || !strcmp(above, package->version) || follows_name ? last - 1 : last;
}

/* Only folders that are laid out as NAME/VERSION or NAME/VERSION/DEFINITION-VERSION say anything. Gives false if they
 * name another version. */
static bool check_folders(struct mp_lint *lint) {
    const struct mp_package *package = lint->package;
    struct mp_strings folders = mp_text_split(&lint->arena, package->root, '/');
    if (!folders.count || !*package->name || !*package->version)
        return true;
    size_t at = version_folder(package, &folders);
    bool is_under_name = at > 0 && !strcmp(folders.items[at - 1], package->name);
    if (same_version(folders.items[at], package->version)) {
        if (at > 0 && !is_under_name && *folders.items[at - 1] && *folders.items[at - 1] != '.')
            report_folder(lint, "name", folders.items[at - 1]);
    } else if (looks_like_version(folders.items[at]) && (is_under_name || package->folder)) {
        report_folder(lint, "model.version", folders.items[at]);
        return false;
    }
    return true;
}

void mp_lint_identity(struct mp_lint *lint) {
    const struct mp_package *package = lint->package;
    /* Where a folder disagrees, the model file may be the one that is wrong. */
    bool is_version_sure = package->models.count == 1 && !package->lone_file && check_folders(lint);
    for (size_t i = 0; i < package->definitions.count; i++) {
        const struct mp_definition *definition = package->definitions.items[i];
        if (definition->kind == MP_KIND_MODEL || definition->kind == MP_KIND_COMPONENT)
            check_status(lint, definition);
        if (package->models.count == 1 &&
            (definition->kind == MP_KIND_COMPONENT || definition->kind == MP_KIND_RELATIONSHIP)) {
            check_reference(lint, definition, "model", is_version_sure);
            check_reference(lint, definition, "modelReference", is_version_sure);
        }
    }
}
