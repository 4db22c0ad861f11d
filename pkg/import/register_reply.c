// SPDX-License-Identifier: Apache-2.0
/* Reads the failures out of the register route's reply. */
#include "import/register_reply.h"

#include "base/fs.h"
#include "base/map.h"
#include "base/text.h"
#include "import/rules.h"
#include "meshery/client.h"

/* A plain Go error arrives as {}. */
static const char *reason_of(struct mp_arena *arena, const struct mp_node *error) {
    static const char *const keys[] = {"ShortDescription", "LongDescription"};
    struct mp_strings parts = {0};
    for (size_t i = 0; i < MP_COUNT(keys); i++)
        MP_FOR_EACH (line, mp_node_get_nocase(error, keys[i]))
            if (*mp_node_text(line, ""))
                MP_PUSH(arena, &parts, line->text);
    return parts.count ? mp_text_join(arena, &parts, "; ") : mp_node_text(error, "it gave no reason");
}

void mp_register_reply_add_rejections(struct mp_findings *findings, const struct mp_node *reply,
                                      const struct mp_package *package, bool old_server) {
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

    const char *help = old_server ? "this server seems to be of the v0.8 line: import again with `--target v0.8`"
                                  : "the server's log has the cause; if it is of the v0.8 line, give `--target v0.8`";
    size_t before = findings->count, errors = mp_reply_count(mp_reply_get(reply, "entity_count"), "total_err_count");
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
            mp_findings_help(findings, "%s", help);
        }
    }
    if (findings->count == before && errors > 0) {
        mp_findings_add(findings, &mp_rule_rejected, mp_at_name(package->display), "the server counted %zu error%s: %s",
                        errors, mp_plural(errors), mp_node_text(mp_reply_get(reply, "err_msg"), "it gave no reason"));
        mp_findings_help(findings, "%s", help);
    }
    mp_arena_free(&arena);
}
