// SPDX-License-Identifier: Apache-2.0
/* Turns the repairs that findings carry into changes to files. */
#include "validate/fix.h"

#include "base/fs.h"
#include "base/map.h"

#include <string.h>

struct repairs {
    struct mp_edits *items;
    size_t count;
};

/* YAML has more layouts than any edit foresees; a file is better left unrepaired than broken. */
static bool still_parses(const struct mp_buffer *repaired, const struct mp_doc *before) {
    struct mp_doc *after = mp_doc_parse(mp_buffer_text(repaired), repaired->len, before->syntax);
    bool sound = !after->error.message && after->roots.count == before->roots.count &&
                 after->quirks.count <= before->quirks.count;
    mp_doc_free(after);
    return sound;
}

/* A file and a link to it are both in the package, and are repaired once. */
static bool is_planned(const struct mp_fix *fix, const struct mp_file *file) {
    for (size_t i = 0; i < fix->changes.count; i++) {
        const struct mp_file *other = fix->changes.items[i].before;
        if (other->size == file->size && !memcmp(other->data, file->data, file->size) &&
            mp_fs_same_file(other->disk_path, file->disk_path))
            return true;
    }
    return false;
}

struct mp_fix mp_fix_plan(struct mp_arena *arena, const struct mp_package *package,
                          const struct mp_findings *findings) {
    struct mp_map by_file = {0};
    for (size_t i = 0; i < findings->count; i++) {
        const struct mp_finding *finding = findings->items[i];
        if (!finding->edits.count)
            continue;
        void **slot = mp_map_slot(arena, &by_file, finding->file);
        if (!*slot)
            *slot = mp_arena_alloc(arena, 1, sizeof(struct repairs));
        struct repairs *repairs = *slot;
        MP_PUSH(arena, repairs, finding->edits);
    }

    struct mp_fix fix = {0};
    for (size_t i = 0; i < package->files.count; i++) {
        const struct mp_file *file = package->files.items[i];
        const struct repairs *repairs = mp_map_get(&by_file, file->display);
        if (!repairs || !file->disk_path || !file->data || !file->doc || is_planned(&fix, file))
            continue;
        struct mp_buffer text = {0};
        size_t applied = mp_edits_apply(&text, file->doc, repairs->items, repairs->count);
        bool differs = text.len != file->doc->len || memcmp(mp_buffer_text(&text), file->doc->text, text.len) != 0;
        if (differs && still_parses(&text, file->doc)) {
            struct mp_change change = {file->disk_path, file, .len = text.len};
            change.text = mp_buffer_finish(&text, arena);
            MP_PUSH(arena, &fix.changes, change);
            fix.repairs += applied;
        }
        mp_buffer_free(&text);
    }
    return fix;
}
