// SPDX-License-Identifier: Apache-2.0
/* Applies lists of edits to a document's text. */
#include "doc/edit.h"

#include <string.h>

/* An insertion goes before a replacement that starts at its place, and after earlier insertions there. */
static int compare_edits(const void *left, const void *right) {
    const struct mp_edit *a = *(const struct mp_edit *const *)left;
    const struct mp_edit *b = *(const struct mp_edit *const *)right;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    if (a->end != b->end)
        return a->end < b->end ? -1 : 1;
    return (a > b) - (a < b);
}

/* An insertion claims the byte after it, so that two lists never insert at one place. */
static size_t claimed_bytes(const struct mp_edit *edit) {
    return edit->end > edit->start ? edit->end - edit->start : 1;
}

/* A YAML anchor and its alias have one text, so the same replacement may be asked for twice. */
static bool repeats(const struct mp_edit *edit, const struct mp_edit *previous) {
    return edit->start == previous->start && edit->end == previous->end && !strcmp(edit->text, previous->text);
}

static bool fits(const struct mp_edit **edits, size_t count, const bool *claimed, size_t len) {
    mp_sort(edits, count, sizeof *edits, compare_edits);
    for (size_t i = 0; i < count; i++) {
        const struct mp_edit *edit = edits[i];
        if (edit->start > edit->end || edit->end > len || memchr(claimed + edit->start, true, claimed_bytes(edit)))
            return false;
        if (i > 0 && edit->start < edits[i - 1]->end && !repeats(edit, edits[i - 1]))
            return false;
    }
    return true;
}

size_t mp_edits_apply(struct mp_buffer *out, const struct mp_doc *doc, const struct mp_edits *lists, size_t count) {
    struct mp_arena arena = {0};
    bool *claimed = mp_arena_alloc(&arena, doc->len + 1, sizeof *claimed);
    MP_VEC(const struct mp_edit *) accepted = {0};
    size_t applied = 0;
    for (size_t i = 0; i < count; i++) {
        const struct mp_edits *list = &lists[i];
        const struct mp_edit **edits = mp_arena_alloc(&arena, list->count, sizeof *edits);
        for (size_t k = 0; k < list->count; k++)
            edits[k] = &list->items[k];
        if (!fits(edits, list->count, claimed, doc->len))
            continue;
        for (size_t k = 0; k < list->count; k++) {
            memset(claimed + edits[k]->start, true, claimed_bytes(edits[k]));
            MP_PUSH(&arena, &accepted, edits[k]);
        }
        applied++;
    }

    mp_sort(accepted.items, accepted.count, sizeof *accepted.items, compare_edits);
    size_t done = 0;
    for (size_t i = 0; i < accepted.count; i++) {
        const struct mp_edit *edit = accepted.items[i];
        if (edit->start < done) /* a repeat */
            continue;
        mp_buffer_add(out, doc->text + done, edit->start - done);
        mp_buffer_puts(out, edit->text);
        done = edit->end;
    }
    mp_buffer_add(out, doc->text + done, doc->len - done);
    mp_arena_free(&arena);
    return applied;
}
