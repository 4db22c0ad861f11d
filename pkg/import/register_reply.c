// SPDX-License-Identifier: Apache-2.0
/* Reads the failures out of the register route's reply. */
#include "import/register_reply.h"

#include "base/fs.h"
#include "base/map.h"
#include "base/text.h"
#include "import/rules.h"
#include "meshery/client.h"
#include "model/views.h"

#include <string.h>

static const char see_the_log[] = "the server's log has the cause";

static bool is_path_error(const struct mp_node *error) {
    return *mp_node_string(error, "Op") && *mp_node_string(error, "Path");
}

/* A plain Go error arrives as {}, and one of the file system as an operation, a path and a number. */
static const char *reason_of(struct mp_arena *arena, const struct mp_node *error) {
    if (is_path_error(error)) {
        int number = (int)mp_node_integer(mp_node_get(error, "Err"), 0);
        return mp_arena_printf(arena, "it could not %s %s: %s", mp_node_string(error, "Op"),
                               mp_node_string(error, "Path"), number > 0 ? strerror(number) : "it gave no reason");
    }
    static const char *const keys[] = {"ShortDescription", "LongDescription"};
    struct mp_strings parts = {0};
    for (size_t i = 0; i < MP_COUNT(keys); i++)
        MP_FOR_EACH (line, mp_node_get_nocase(error, keys[i]))
            if (*mp_node_text(line, ""))
                MP_PUSH(arena, &parts, line->text);
    return parts.count ? mp_text_join(arena, &parts, "; ") : mp_node_text(error, "it gave no reason");
}

static const char *help_for(const struct mp_definition *definition, const struct mp_node *error) {
    if (is_path_error(error))
        return "the fault is the server's and not the package's: mend that path on the server, and import again";
    if (definition && mp_definition_needs_old_target(definition))
        return "if the server is too old for this schemaVersion, import again with `--target v0.8`; else its log has "
               "the cause";
    return see_the_log;
}

void mp_register_reply_add_rejections(struct mp_findings *findings, const struct mp_node *reply,
                                      const struct mp_package *package) {
    struct mp_arena arena = {0};
    struct mp_map names = {0}, assets = {0};
    /* The server names a file that it cannot read by its base name, and a row by its display name. */
    for (size_t i = package->definitions.count; i-- > 0;) {
        const struct mp_definition *definition = package->definitions.items[i];
        mp_map_put(&arena, &names, mp_node_string(definition->packed, "displayName"), definition);
        mp_map_put(&arena, &names, mp_path_base(definition->file->path), definition);
    }
    /* Some releases skip assets, and others count each as an error. None stores one, so nothing is lost. */
    for (size_t i = 0; i < package->files.count; i++)
        if (package->files.items[i]->role == MP_FILE_ASSET)
            mp_map_put(&arena, &assets, mp_path_base(package->files.items[i]->path), package->files.items[i]);

    const struct mp_node *counts = mp_reply_get(reply, "entity_count");
    size_t before = findings->count, errors = mp_reply_count(counts, "total_err_count");
    MP_FOR_EACH (failure, mp_reply_get(mp_reply_get(reply, "entity_type_summary"), "unsuccessful_component_names")) {
        const char *reason = reason_of(&arena, mp_node_get(failure, "error"));
        MP_FOR_EACH (item, mp_node_get(failure, "name")) {
            const char *name = mp_node_text(item, "");
            if (mp_map_get(&assets, mp_path_base(name))) {
                errors -= errors > 0;
                continue;
            }
            const struct mp_definition *definition = *name ? mp_map_get(&names, mp_path_base(name)) : NULL;
            mp_findings_add(
                findings, &mp_rule_rejected, definition ? mp_at_value(definition, NULL) : mp_at_name(package->display),
                "the server rejected %s: %s", *name && !mp_text_equal(name, ".") ? name : "the upload", reason);
            mp_findings_help(findings, "%s", help_for(definition, mp_node_get(failure, "error")));
        }
    }
    if (findings->count == before && errors > 0) {
        mp_findings_add(findings, &mp_rule_rejected, mp_at_name(package->display), "the server counted %zu error%s: %s",
                        errors, mp_plural(errors), mp_node_text(mp_reply_get(reply, "err_msg"), "it gave no reason"));
        mp_findings_help(findings, "%s", see_the_log);
    }
    /* Old servers answer so when they find nothing to store. */
    if (findings->count == before && mp_node_integer(mp_reply_get(counts, "model_count"), -1) == 0 &&
        mp_reply_count(counts, "comp_count") + mp_reply_count(counts, "rel_count") == 0) {
        mp_findings_add(findings, &mp_rule_rejected, mp_at_name(package->display),
                        "the server stored nothing of the upload, and reported no error");
        mp_findings_help(findings, "%s", see_the_log);
    }
    mp_arena_free(&arena);
}
