// SPDX-License-Identifier: Apache-2.0
/* Reads a kustomize folder, and tells its patches from CRDs. */
#include "generate/kustomize.h"

#include "base/fs.h"
#include "base/pattern.h"
#include "base/process.h"
#include "base/text.h"
#include "crd/read.h"
#include "crd/rules.h"
#include "doc/write.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static const char *const file_names[] = {"kustomization.yaml", "kustomization.yml", "Kustomization", NULL};
static const char *const patch_lists[] = {"patches", "patchesStrategicMerge", "patchesJson6902", NULL};

struct tree {
    struct mp_documents *documents;
    struct mp_map visited;  /* by real path */
    bool needs_tool;        /* it does more than list local files */
    struct mp_strings gaps; /* what only the tool can read: remote resources, and steps other than patches */
};

bool mp_kustomize_names_file(const char *name) {
    return mp_text_in(name, file_names);
}

static const char *kustomization_in(struct mp_arena *arena, const char *folder) {
    for (const char *const *name = file_names; *name; name++)
        if (mp_fs_exists(mp_path_join(arena, folder, *name)))
            return mp_path_join(arena, folder, *name);
    return NULL;
}

/* The file that an item of a list of patches names, or NULL if the patch is written in place. */
static const char *patch_path(const struct mp_node *item) {
    const char *path = mp_node_text(item->type == MP_OBJECT ? mp_node_get(item, "path") : item, NULL);
    return path && *path && !strchr(path, '\n') ? path : NULL;
}

static bool is_remote(const char *resource) {
    return strstr(resource, "://") || mp_text_starts_with(resource, "git@") ||
           mp_text_starts_with(resource, "github.com/");
}

static int read_resource(struct tree *tree, const char *path, struct mp_error *err);

static int read_member(struct tree *tree, const char *folder, const struct mp_node *member, struct mp_error *err) {
    static const char *const resource_lists[] = {"resources", "bases", "components", NULL};
    static const char *const steps[] = {"transformers", "generators", "helmCharts", NULL};
    struct mp_arena *arena = &tree->documents->arena;
    bool lists_patches = mp_text_in(member->key, patch_lists), is_step = mp_text_in(member->key, steps);
    tree->needs_tool |= member->count && (lists_patches || is_step);
    if (is_step && member->count)
        MP_PUSH(arena, &tree->gaps, mp_arena_printf(arena, "`%s`", member->key));
    if (!lists_patches && !mp_text_in(member->key, resource_lists))
        return 0;
    MP_FOR_EACH (item, member) {
        const char *path = patch_path(item);
        if (path && is_remote(path)) {
            tree->needs_tool = true;
            MP_PUSH(arena, &tree->gaps, "a remote resource");
        } else if (path && read_resource(tree, mp_path_join(arena, folder, path), err) < 0) {
            return -1;
        }
    }
    return 0;
}

static int read_resource(struct tree *tree, const char *path, struct mp_error *err) {
    struct mp_documents *documents = tree->documents;
    struct mp_arena *arena = &documents->arena;
    const char *file = mp_fs_is_folder(path) ? kustomization_in(arena, path) : path;
    char real[PATH_MAX];
    if (!file || !realpath(file, real)) {
        mp_error_format(err, MP_ERR_INVALID, "a kustomization lists %s, which %s", path,
                        file ? "does not exist" : "has no kustomization.yaml");
        return mp_error_help(err, "mend the list, or give --from the CRDs themselves");
    }
    if (mp_map_get(&tree->visited, real))
        return 0;
    mp_map_put(arena, &tree->visited, mp_arena_strdup(arena, real), tree);
    size_t first = documents->items.count;
    if (mp_documents_add_file(documents, file, true, err) < 0)
        return -1;
    if (file == path || documents->items.count == first)
        return 0;
    MP_FOR_EACH (member, documents->items.items[first].root)
        if (read_member(tree, path, member, err) < 0)
            return -1;
    return 0;
}

/* Returns 1 if neither program is installed. */
static int build(struct mp_documents *documents, size_t first, const char *folder, struct mp_error *err) {
    static const char *const commands[][4] = {{"kustomize", "build", "."}, {"kubectl", "kustomize", "."}};
    int rc = 1;
    for (size_t i = 0; rc == 1 && i < MP_COUNT(commands); i++) {
        struct mp_process process;
        rc = mp_process_run(&process, &(struct mp_process_options){commands[i], folder}, err);
        if (process.outcome == MP_PROCESS_NOT_INSTALLED) {
            rc = 1;
        } else if (rc < 0) {
            /* It writes its notices of deprecation first, and then "Error: " or "error: ". */
            const char *cause = strstr(mp_buffer_text(&process.errors), "rror: ");
            if (cause)
                mp_error_format(err, MP_ERR_INVALID, "%s failed: %.*s", commands[i][0],
                                (int)strcspn(cause + strlen("rror: "), "\r\n"), cause + strlen("rror: "));
            mp_error_format_context(err, "cannot build %s", folder);
            mp_error_format_help(err, "mend the kustomization, or give --from the folder of its bases");
        } else {
            documents->items.count = first;
            const char *name = mp_arena_printf(&documents->arena, "<%s %s %s>", commands[i][0], commands[i][1], folder);
            rc = mp_documents_add_text(documents, name, mp_buffer_text(&process.out), process.out.len, true, err);
        }
        mp_process_free(&process);
    }
    return rc;
}

int mp_kustomize_read(struct mp_documents *documents, const char *folder, struct mp_findings *findings,
                      struct mp_error *err) {
    const char *file = kustomization_in(&documents->arena, folder);
    struct tree tree = {documents};
    size_t first = documents->items.count, unreadable = documents->unreadable.count;
    if (!file)
        return 0;
    if (read_resource(&tree, folder, err) < 0)
        return -1;
    bool may_have_crds = tree.gaps.count > 0 || documents->unreadable.count > unreadable;
    for (size_t i = first; i < documents->items.count; i++)
        may_have_crds |= mp_text_equal(documents->items.items[i].kind, MP_KIND_CRD);
    if (!may_have_crds) {
        documents->items.count = first;
        return 0;
    }
    int rc = tree.needs_tool ? build(documents, first, folder, err) : 0;
    if (rc == 1 && tree.gaps.count) {
        mp_findings_add(findings, &mp_rule_patch_not_applied, mp_at_name(file),
                        "this kustomization uses %s, which only kustomize can read", tree.gaps.items[0]);
        mp_findings_help(findings, "put kustomize or kubectl on PATH");
    }
    return rc < 0 ? -1 : 0;
}

/* The name of the document's file up to its own, if that is a kustomization; else NULL. */
static const char *kustomization_prefix(struct mp_arena *arena, const struct mp_document *document) {
    for (const char *const *name = file_names; *name; name++)
        if (mp_text_ends_with(document->file, *name))
            return mp_arena_strndup(arena, document->file, strlen(document->file) - strlen(*name));
    return NULL;
}

/* The text is a JSON patch, or a patch in the form of a CRD. */
static bool changes_component(const char *patch) {
    return mp_pattern_search("/spec/(versions?|validation|names|scope|group)\\b", patch) ||
           (strstr(patch, MP_KIND_CRD) && mp_pattern_search("\\b(versions|validation|names|scope)\"?:", patch));
}

static void warn_of_patch(struct mp_findings *findings, struct mp_location place) {
    mp_findings_add(findings, &mp_rule_patch_not_applied, place,
                    "this patch changes the schema or the names of a CRD, and is not applied");
    mp_findings_help(findings, "give --from the kustomization's own folder, with kustomize or kubectl on PATH");
}

void mp_kustomize_drop_patches(struct mp_documents *documents, struct mp_findings *findings) {
    struct mp_arena arena = {0};
    struct mp_map patch_files = {0}, whole_crds = {0};
    bool has_kustomization = false;
    for (size_t i = 0; i < documents->items.count; i++) {
        const struct mp_document *document = &documents->items.items[i];
        const char *prefix = kustomization_prefix(&arena, document);
        has_kustomization |= prefix != NULL;
        if (mp_node_find(document->root, "spec.names"))
            mp_map_put(&arena, &whole_crds, mp_node_string(document->root, "metadata.name"), document);
        for (const char *const *list = patch_lists; prefix && *list; list++) {
            MP_FOR_EACH (item, mp_node_get(document->root, *list)) {
                if (patch_path(item))
                    mp_map_put(&arena, &patch_files,
                               mp_path_clean(&arena, mp_arena_printf(&arena, "%s%s", prefix, patch_path(item))), item);
                else if (changes_component(mp_node_text(item, mp_node_string(item, "patch"))))
                    warn_of_patch(findings, mp_at_document(document, item));
            }
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < documents->items.count; i++) {
        const struct mp_document *document = &documents->items.items[i];
        bool is_listed = mp_map_get(&patch_files, mp_path_clean(&arena, document->file)) != NULL;
        /* kubebuilder leaves patches that are commented out of the list. */
        bool is_partial =
            mp_text_equal(document->kind, MP_KIND_CRD) && !mp_node_find(document->root, "spec.names") &&
            !mp_node_find(document->root, "spec.group") &&
            (has_kustomization || mp_map_get(&whole_crds, mp_node_string(document->root, "metadata.name")));
        if (!is_listed && !is_partial)
            documents->items.items[kept++] = *document;
        else if ((is_listed || !has_kustomization) && changes_component(mp_json_text(&arena, document->root)))
            warn_of_patch(findings, mp_at_document(document, document->root));
    }
    documents->items.count = kept;
    mp_arena_free(&arena);
}
