// SPDX-License-Identifier: Apache-2.0
/* Changes a file's tree and its text in step. */
#include "author/rewrite.h"

const char *mp_file_location(struct mp_arena *arena, const struct mp_file *file) {
    return mp_arena_strdup(arena, file->disk_path ? file->disk_path : file->display);
}

struct mp_rewrite mp_rewrite_start(struct mp_arena *arena, const struct mp_package *package,
                                   const struct mp_file *file) {
    struct mp_rewrite rewrite = {arena, file, package->definitions.items + file->first_definition};
    rewrite.roots = mp_arena_alloc(arena, file->definition_count, sizeof *rewrite.roots);
    for (size_t i = 0; i < file->definition_count; i++)
        rewrite.roots[i] = mp_node_borrow(arena, rewrite.definitions[i]->root);
    return rewrite;
}

static struct mp_editor next_step(struct mp_rewrite *rewrite) {
    rewrite->steps++;
    return (struct mp_editor){rewrite->arena, rewrite->file->doc, &rewrite->edits};
}

void mp_rewrite_set(struct mp_rewrite *rewrite, struct mp_node *node, struct mp_node *value) {
    mp_edit_set(next_step(rewrite), node, value);
    mp_node_assign(node, value);
}

void mp_rewrite_rename_key(struct mp_rewrite *rewrite, struct mp_node *member, const char *key) {
    mp_edit_rename_key(next_step(rewrite), member, key);
    mp_node_rename(rewrite->arena, member, key);
}

void mp_rewrite_add(struct mp_rewrite *rewrite, struct mp_node *container, const char *key,
                    const struct mp_node *value) {
    mp_edit_append(next_step(rewrite), container, key, value);
    struct mp_node *copy = mp_node_copy(rewrite->arena, value);
    copy->end = 0; /* it has no text in this file */
    if (key)
        mp_node_add(rewrite->arena, container, key, copy);
    else
        mp_node_append(container, copy);
}

void mp_rewrite_append(struct mp_rewrite *rewrite, struct mp_node *array, const struct mp_node *value) {
    mp_rewrite_add(rewrite, array, NULL, value);
}

void mp_rewrite_remove(struct mp_rewrite *rewrite, struct mp_node *node) {
    rewrite->steps++;
    mp_node_remove(node);
}

static bool reads_as_roots(const struct mp_buffer *text, const struct mp_rewrite *rewrite) {
    struct mp_doc *doc = mp_doc_parse(mp_buffer_text(text), text->len, rewrite->file->doc->syntax);
    bool same = !doc->error.message && doc->roots.count == rewrite->file->definition_count;
    for (size_t i = 0; same && i < doc->roots.count; i++)
        same = mp_node_equal(doc->roots.items[i], rewrite->roots[i]);
    mp_doc_free(doc);
    return same;
}

struct mp_change mp_rewrite_finish(struct mp_rewrite *rewrite) {
    const struct mp_file *file = rewrite->file;
    struct mp_change change = {mp_file_location(rewrite->arena, file), file};
    struct mp_buffer text = {0};
    if (rewrite->steps) {
        mp_edits_apply(&text, file->doc, &rewrite->edits, 1);
        change.len = text.len;
        rewrite->is_afresh = !reads_as_roots(&text, rewrite);
        if (!rewrite->is_afresh)
            change.text = mp_buffer_finish(&text, rewrite->arena);
        else
            change = mp_change_of_trees(rewrite->arena, change.path, file, rewrite->roots, file->definition_count,
                                        file->doc->syntax);
    }
    mp_buffer_free(&text);
    return change;
}
