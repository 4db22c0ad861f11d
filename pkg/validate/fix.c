// SPDX-License-Identifier: Apache-2.0
#include "validate/fix.h"

#include "base/fs.h"
#include "base/limits.h"
#include "base/map.h"
#include "base/outfile.h"

#include <stdlib.h>
#include <string.h>

/* The repairs of one file that do not overlap. */
struct plan {
    MP_VEC(const struct mp_edit *) edits;
    bool *taken; /* for each byte of the text, and its end */
    size_t repairs;
};

/* An insertion claims the byte after it, so that two at one place never meet. */
static size_t claimed_end(const struct mp_edit *edit) {
    return edit->end > edit->start ? edit->end : edit->start + 1;
}

static bool is_free(const struct plan *plan, const struct mp_doc *doc, const struct mp_edit *edit) {
    return edit->start <= edit->end && edit->end <= doc->len &&
           !memchr(plan->taken + edit->start, true, claimed_end(edit) - edit->start);
}

/* A repair is made whole or not at all. */
static void plan_repair(struct mp_arena *arena, struct plan *plan, const struct mp_doc *doc,
                        const struct mp_finding *finding) {
    if (!plan->taken)
        plan->taken = mp_arena_alloc(arena, doc->len + 1, sizeof *plan->taken);
    for (size_t i = 0; i < finding->edits.count; i++)
        if (!is_free(plan, doc, &finding->edits.items[i]))
            return;
    for (size_t i = 0; i < finding->edits.count; i++) {
        const struct mp_edit *edit = &finding->edits.items[i];
        memset(plan->taken + edit->start, true, claimed_end(edit) - edit->start);
        MP_PUSH(arena, &plan->edits, edit);
    }
    plan->repairs++;
}

/* Edits that start at one place are of one finding, and keep its order. */
static int by_place(const void *left, const void *right) {
    const struct mp_edit *a = *(const struct mp_edit *const *)left;
    const struct mp_edit *b = *(const struct mp_edit *const *)right;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return (a > b) - (a < b);
}

static void apply(struct mp_buffer *out, struct plan *plan, const struct mp_doc *doc) {
    struct mp_buffer text = {0};
    size_t done = 0;
    mp_sort(plan->edits.items, plan->edits.count, sizeof *plan->edits.items, by_place);
    for (size_t i = 0; i < plan->edits.count; i++) {
        const struct mp_edit *edit = plan->edits.items[i];
        if (edit->start > done)
            mp_buffer_add(&text, doc->text + done, edit->start - done);
        mp_buffer_puts(&text, edit->text);
        done = edit->end > done ? edit->end : done;
    }
    mp_buffer_add(&text, doc->text + done, doc->len - done);
    mp_doc_encode(out, doc, mp_buffer_text(&text), text.len);
    mp_buffer_free(&text);
}

/* UTF-16 is encoded with a byte-order mark, which the file may not have had. */
static void drop_added_mark(struct mp_buffer *repaired, const struct mp_file *file) {
    enum { MARK_BYTES = 2 };
    bool wide = file->doc->encoding == MP_UTF16_LE || file->doc->encoding == MP_UTF16_BE;
    if (!wide || memcmp(repaired->data, file->data, MARK_BYTES) == 0)
        return;
    memmove(repaired->data, repaired->data + MARK_BYTES, repaired->len - MARK_BYTES);
    mp_buffer_set_len(repaired, repaired->len - MARK_BYTES);
}

static bool has_bytes(const struct mp_buffer *buffer, const struct mp_file *file) {
    return buffer->len == file->size && memcmp(mp_buffer_text(buffer), file->data, file->size) == 0;
}

/* YAML has more layouts than any edit foresees; a file is better left unrepaired than broken. */
static bool still_parses(const struct mp_buffer *repaired, const struct mp_doc *before) {
    struct mp_doc *after = mp_doc_parse(mp_buffer_text(repaired), repaired->len, before->syntax);
    bool sound = !after->error.message && after->roots.count == before->roots.count &&
                 after->quirks.count <= before->quirks.count;
    mp_doc_free(after);
    return sound;
}

static int fix_file(size_t *repairs, struct plan *plan, const struct mp_file *file, struct mp_error *err) {
    struct mp_buffer repaired = {0};
    struct mp_buffer on_disk = {0};
    apply(&repaired, plan, file->doc);
    drop_added_mark(&repaired, file);
    int rc = mp_fs_read(&on_disk, file->disk_path, MP_LIMIT_FILE_BYTES, err);
    /* A file that changed since it was read, in an editor or through a link to it, waits for the next round. */
    if (rc == 0 && has_bytes(&on_disk, file) && !has_bytes(&repaired, file) && still_parses(&repaired, file->doc)) {
        rc = mp_outfile_write(file->disk_path, repaired.data, repaired.len, err);
        if (rc == 0)
            *repairs += plan->repairs;
    }
    mp_buffer_free(&on_disk);
    mp_buffer_free(&repaired);
    return rc;
}

static bool is_repairable(const struct mp_file *file) {
    return file->disk_path && file->data && file->doc;
}

int mp_fix_package(size_t *repairs, const struct mp_package *package, const struct mp_findings *findings,
                   struct mp_error *err) {
    struct mp_arena arena = {0};
    struct mp_map places = {0};
    struct mp_file **files = package->files.items;
    struct plan *plans = mp_arena_alloc(&arena, package->files.count, sizeof *plans);
    for (size_t i = 0; i < package->files.count; i++)
        if (is_repairable(files[i]))
            mp_map_put(&arena, &places, files[i]->display, &plans[i]);

    for (size_t i = 0; i < findings->count; i++) {
        const struct mp_finding *finding = findings->items[i];
        struct plan *plan = finding->edits.count ? mp_map_get(&places, finding->file) : NULL;
        if (plan)
            plan_repair(&arena, plan, files[plan - plans]->doc, finding);
    }

    int rc = 0;
    *repairs = 0;
    for (size_t i = 0; rc == 0 && i < package->files.count; i++)
        if (plans[i].repairs && is_repairable(files[i]))
            rc = fix_file(repairs, &plans[i], files[i], err);
    mp_arena_free(&arena);
    return rc;
}
