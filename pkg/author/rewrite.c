// SPDX-License-Identifier: Apache-2.0
#include "author/rewrite.h"

#include "doc/write.h"
#include "validate/edit.h"
#include "validate/errors/rules.h"

#include <string.h>

const char *mp_file_location(struct mp_arena *arena, const struct mp_file *file) {
    return mp_arena_strdup(arena, file->disk_path ? file->disk_path : file->display);
}

struct mp_rewrite mp_rewrite_start(struct mp_arena *arena, const struct mp_package *package,
                                   const struct mp_file *file) {
    struct mp_rewrite rewrite = {arena, file, package->definitions.items + file->first_definition};
    rewrite.roots = mp_arena_alloc(arena, file->definition_count, sizeof *rewrite.roots);
    for (size_t i = 0; i < file->definition_count; i++)
        rewrite.roots[i] = mp_node_borrow(arena, rewrite.definitions[i]->root);
    mp_findings_add(&rewrite.edits, &mp_rule_converted, mp_at_name(""), "holds the edits");
    return rewrite;
}

void mp_rewrite_set_string(struct mp_rewrite *rewrite, struct mp_node *scalar, const char *text) {
    mp_edit_set_string(&rewrite->edits, rewrite->definitions[0], scalar, text);
    mp_node_assign(scalar, mp_node_new_string(rewrite->arena, text));
    rewrite->steps++;
}

void mp_rewrite_rename_key(struct mp_rewrite *rewrite, struct mp_node *member, const char *key) {
    mp_edit_rename_key(&rewrite->edits, rewrite->definitions[0], member, key);
    mp_node_rename(rewrite->arena, member, key);
    rewrite->steps++;
}

/* What stands before an offset on its line. */
static const char *line_before(struct mp_arena *arena, const struct mp_doc *doc, size_t offset) {
    size_t start = mp_doc_position(doc, offset).line_start;
    return mp_arena_strndup(arena, doc->text + start, offset - start);
}

static void add_indented(struct mp_buffer *out, const char *text, const char *new_line) {
    for (; *text; text++) {
        if (*text != '\n')
            mp_buffer_putc(out, *text);
        else if (text[1])
            mp_buffer_puts(out, new_line);
    }
}

/* Writes `value` as the item after `last`, laid out like it, and gives the offset at which that text belongs. */
static size_t write_item(struct mp_buffer *out, const struct mp_rewrite *rewrite, const struct mp_node *last,
                         const struct mp_node *value) {
    const struct mp_doc *doc = rewrite->file->doc;
    const char *lead = line_before(rewrite->arena, doc, last->start),
               *line_end = strchr(doc->text, '\r') ? "\r\n" : "\n";
    struct mp_buffer text = {0};
    size_t at = last->end;
    if (doc->text[last->parent->start] != '[') {
        int dash = (int)strlen(lead) - 2;
        mp_yaml_write(&text, value);
        mp_buffer_printf(out, "%s%*s- ", line_end, dash, "");
        add_indented(out, text.data, mp_arena_printf(rewrite->arena, "%s%*s  ", line_end, dash, ""));
        while (last->last && doc->text[last->start] != '[' && doc->text[last->start] != '{')
            last = last->last;
        at = last->end + strcspn(doc->text + last->end, "\r\n");
    } else if (lead[strspn(lead, " \t")]) {
        mp_buffer_printf(out, ", %s", mp_json_text(rewrite->arena, value));
    } else {
        const char *new_line = mp_arena_printf(rewrite->arena, "%s%s", line_end, lead);
        mp_json_write(&text, value, 2);
        mp_buffer_printf(out, ",%s", new_line);
        add_indented(out, text.data, new_line);
    }
    mp_buffer_free(&text);
    return at;
}

void mp_rewrite_append(struct mp_rewrite *rewrite, struct mp_node *array, const struct mp_node *value) {
    const struct mp_node *last_written = NULL;
    MP_FOR_EACH (item, array)
        last_written = item->end ? item : last_written;
    if (last_written) {
        struct mp_buffer text = {0};
        size_t at = write_item(&text, rewrite, last_written, value);
        mp_findings_edit(&rewrite->edits, at, at, text.data);
        mp_buffer_free(&text);
    }
    struct mp_node *copy = mp_node_copy(rewrite->arena, value);
    copy->key = NULL;
    mp_node_append(array, copy);
    rewrite->steps++;
}

/* Insertions at one place keep the order of their steps. */
static int by_place(const void *left, const void *right) {
    const struct mp_edit *a = *(const struct mp_edit *const *)left, *b = *(const struct mp_edit *const *)right;
    return a->start != b->start ? (a->start < b->start ? -1 : 1) : (a > b) - (a < b);
}

static void write_edited(struct mp_buffer *out, const struct mp_rewrite *rewrite) {
    const struct mp_doc *doc = rewrite->file->doc;
    const struct mp_finding *carrier = rewrite->edits.items[0];
    MP_VEC(const struct mp_edit *) edits = {0};
    for (size_t i = 0; i < carrier->edits.count; i++)
        MP_PUSH(rewrite->arena, &edits, &carrier->edits.items[i]);
    mp_sort(edits.items, edits.count, sizeof *edits.items, by_place);
    size_t done = 0;
    for (size_t i = 0; i < edits.count; i++) {
        if (edits.items[i]->start < done)
            continue;
        mp_buffer_add(out, doc->text + done, edits.items[i]->start - done);
        mp_buffer_puts(out, edits.items[i]->text);
        done = edits.items[i]->end;
    }
    mp_buffer_add(out, doc->text + done, doc->len - done);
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
        write_edited(&text, rewrite);
        change.len = text.len;
        if (reads_as_roots(&text, rewrite))
            change.text = mp_buffer_finish(&text, rewrite->arena);
        else
            change = mp_change_of_trees(rewrite->arena, change.path, file, rewrite->roots, file->definition_count,
                                        file->doc->syntax);
    }
    mp_buffer_free(&text);
    mp_findings_free(&rewrite->edits);
    return change;
}
