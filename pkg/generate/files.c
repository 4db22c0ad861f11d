// SPDX-License-Identifier: Apache-2.0
/* Holds the files of a model while `generate` edits them, and turns them into changes. */
#include "generate/files.h"

#include "base/fs.h"
#include "base/text.h"
#include "doc/write.h"

/* The model names its version as `model.version` beside its `name`, and so does each reference to it. */
static void set_version(struct mp_generation *generation, struct mp_rewrite *rewrite, struct mp_node *node) {
    const struct mp_package *base = generation->base;
    if (mp_text_equal(node->key, "version") && mp_text_equal(node->parent->key, "model") && *base->version &&
        mp_text_equal(node->text, base->version) &&
        mp_text_equal(mp_node_string(node->parent->parent, "name"), base->name))
        mp_rewrite_set(rewrite, node, mp_node_new_string(&generation->arena, generation->version));
    MP_FOR_EACH (child, node)
        set_version(generation, rewrite, child);
}

/* Whether the path was free. Some file systems ignore case. */
static bool take_path(struct mp_working_files *files, const char *path) {
    struct mp_arena *arena = &files->generation->arena;
    void **slot = mp_map_slot(arena, &files->taken, mp_text_lower(arena, path));
    bool was_free = !*slot;
    *slot = files->generation;
    return was_free;
}

static struct mp_working_file *push_file(struct mp_working_files *files, struct mp_working_file value) {
    struct mp_working_file *file = mp_arena_alloc(&files->generation->arena, 1, sizeof *file);
    *file = value;
    MP_PUSH(&files->generation->arena, &files->files, file);
    return file;
}

struct mp_working_files mp_working_files_open(struct mp_generation *generation) {
    struct mp_working_files files = {generation};
    for (size_t i = 0; generation->base && i < generation->base->files.count; i++) {
        const struct mp_file *before = generation->base->files.items[i];
        struct mp_working_file *file = push_file(&files, (struct mp_working_file){before->path, before});
        take_path(&files, before->path);
        if (!before->doc)
            continue;
        file->syntax = before->doc->syntax;
        file->rewrite = mp_rewrite_start(&generation->arena, generation->base, before);
        for (size_t k = 0; k < before->definition_count; k++) {
            MP_PUSH(&generation->arena, &file->roots, file->rewrite.roots[k]);
            if (generation->is_new_version)
                set_version(generation, &file->rewrite, file->rewrite.roots[k]);
        }
    }
    return files;
}

struct mp_working_file *mp_working_files_add(struct mp_working_files *files, const char *const *stems, size_t count,
                                             struct mp_node *root) {
    struct mp_arena *arena = &files->generation->arena;
    enum mp_syntax syntax = files->generation->syntax;
    const char *extension = mp_syntax_extension(syntax);
    const char *path = NULL;
    for (size_t i = 0; !path || !take_path(files, path); i++) {
        if (i < count)
            path = mp_arena_printf(arena, "%s.%s", stems[i], extension);
        else
            path = mp_arena_printf(arena, "%s-%zu.%s", stems[count - 1], i - count + 2, extension);
    }
    struct mp_working_file *file = push_file(files, (struct mp_working_file){path, .syntax = syntax, .edited = true});
    MP_PUSH(arena, &file->roots, root);
    return file;
}

static struct mp_change change_of(struct mp_arena *arena, struct mp_working_file *file) {
    if (!file->edited) {
        struct mp_change change = mp_rewrite_finish(&file->rewrite);
        change.path = file->path;
        return change;
    }
    size_t kept = 0;
    for (size_t i = 0; i < file->roots.count; i++)
        if (file->roots.items[i])
            file->roots.items[kept++] = file->roots.items[i];
    if (!kept)
        return (struct mp_change){file->path, file->before};
    return mp_change_of_trees(arena, file->path, file->before, file->roots.items, kept, file->syntax);
}

/* Parsed again, so that findings point at the lines that the files will have. */
static void add_to_result(struct mp_generation *generation, const char *path, const char *data, size_t size) {
    struct mp_package *result = generation->result;
    struct mp_file *file = mp_arena_alloc(&result->arena, 1, sizeof *file);
    *file = (struct mp_file){.path = path,
                             .display = mp_path_join(&result->arena, generation->folder, path),
                             .data = data,
                             .size = size,
                             .doc = mp_doc_parse_named(path, data, size)};
    mp_package_add_file(result, file);
}

void mp_working_files_finish(struct mp_working_files *files) {
    struct mp_generation *generation = files->generation;
    generation->result = mp_package_new(generation->folder);
    generation->result->root = generation->folder;
    for (size_t i = 0; i < files->files.count; i++) {
        struct mp_working_file *file = files->files.items[i];
        if (file->edited || file->rewrite.steps) {
            struct mp_change change = change_of(&generation->arena, file);
            MP_PUSH(&generation->arena, &generation->changes, change);
            if (change.text)
                add_to_result(generation, file->path, change.text, change.len);
        } else if (file->before->doc) {
            add_to_result(generation, file->path, file->before->data, file->before->size);
        }
    }
}
