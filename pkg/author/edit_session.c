// SPDX-License-Identifier: Apache-2.0
/* Adds a definition to a model, and finds the problems that it brings. */
#include "author/edit_session.h"

#include "base/fs.h"
#include "base/text.h"
#include "doc/write.h"

#include <string.h>

enum { MAX_SLUG = 64 };

static const char *key_of(struct mp_arena *arena, const struct mp_finding *finding) {
    return mp_arena_printf(arena, "%s\n%s\n%s\n%s", finding->rule->id, finding->file, finding->pointer,
                           finding->message);
}

struct mp_edit_session mp_edit_session_start(struct mp_arena *arena, struct mp_package *package,
                                             const struct mp_validate_options *options) {
    struct mp_edit_session session = {arena, package, *options};
    struct mp_findings findings = {0};
    session.options.verbose = true; /* for engine-mismatch */
    mp_validate(&findings, package, &session.options);
    for (size_t i = 0; i < findings.count; i++)
        mp_map_put(arena, &session.known_findings, key_of(arena, findings.items[i]), package);
    mp_findings_free(&findings);
    return session;
}

static bool is_known(const struct mp_finding *finding, void *context) {
    const struct mp_edit_session *session = context;
    return mp_map_get(&session->known_findings, key_of(session->arena, finding)) != NULL;
}

void mp_edit_session_review(struct mp_findings *findings, struct mp_edit_session *session) {
    struct mp_findings found = {0};
    mp_validate(&found, session->package, &session->options);
    mp_findings_drop(&found, 0, is_known, session);
    for (size_t i = 0; i < found.count; i++) {
        struct mp_finding *finding = found.items[i];
        /* A mismatch that lies in the triple itself is what was asked for. */
        bool splits_engines = !strcmp(finding->rule->id, "engine-mismatch") && strcmp(finding->pointer, "/type") != 0;
        if (splits_engines || mp_finding_breaks_relationship(finding))
            finding->severity = MP_SEVERITY_ERROR;
        finding->file = "";
        finding->line = finding->column = 0;
        finding->excerpt = NULL;
    }
    mp_findings_merge(findings, &found);
}

static bool is_taken(struct mp_edit_session *session, const char *name, const char *path) {
    for (; session->files_indexed < session->package->files.count; session->files_indexed++) {
        const struct mp_file *file = session->package->files.items[session->files_indexed];
        mp_map_put(session->arena, &session->files, file->path, file);
    }
    return mp_map_get(&session->files, name) || mp_fs_exists(path);
}

struct mp_change mp_edit_session_add(struct mp_edit_session *session, enum mp_kind kind, const char *stem,
                                     struct mp_node *root, enum mp_syntax syntax) {
    const char *name = NULL, *path = NULL;
    for (size_t number = 1; !path || is_taken(session, name, path); number++) {
        name = mp_arena_printf(session->arena, "%s/%s%s.%s", mp_kind_plural(kind), stem,
                               number > 1 ? mp_arena_printf(session->arena, "-%zu", number) : "",
                               mp_syntax_extension(syntax));
        path = mp_path_join(session->arena, session->package->folder, name);
    }
    mp_package_add_tree(session->package, name, root);
    return mp_change_of_trees(session->arena, path, NULL, &root, 1, syntax);
}

struct mp_definitions mp_components_of_kind(struct mp_arena *arena, const struct mp_package *package,
                                            const char *kind) {
    struct mp_definitions found = {0};
    for (size_t i = 0; i < package->components.count; i++)
        if (!strcmp(package->components.items[i]->name, kind))
            MP_PUSH(arena, &found, package->components.items[i]);
    return found;
}

const char *mp_slug(struct mp_arena *arena, const char *text) {
    struct mp_buffer slug = {0};
    bool after_gap = false;
    for (; *text && slug.len < MAX_SLUG; text++) {
        char lower = (char)(*text >= 'A' && *text <= 'Z' ? *text - 'A' + 'a' : *text);
        bool is_kept = (lower >= 'a' && lower <= 'z') || (lower >= '0' && lower <= '9');
        if (is_kept && after_gap && slug.len)
            mp_buffer_putc(&slug, '-');
        if (is_kept)
            mp_buffer_putc(&slug, lower);
        after_gap = !is_kept;
    }
    return mp_buffer_finish(&slug, arena);
}
