// SPDX-License-Identifier: Apache-2.0
/* Plans the writing of a model that was made of sheets, beside what an earlier run left. */
#include "base/fs.h"
#include "base/limits.h"
#include "sheets/sheets.h"

#include <string.h>

/* *out is NULL if there is no such file. */
static int read_earlier(struct mp_file **out, struct mp_arena *arena, const char *path, struct mp_error *err) {
    static struct mp_doc plain_utf8; /* the new text owes nothing to the old one */
    struct mp_buffer bytes = {0};
    *out = NULL;
    if (!mp_fs_exists(path))
        return 0;
    int rc = mp_fs_read(&bytes, path, MP_LIMIT_FILE_BYTES, err);
    *out = mp_arena_alloc(arena, 1, sizeof **out);
    **out = (struct mp_file){.path = path, .display = path, .disk_path = path, .size = bytes.len, .doc = &plain_utf8};
    (*out)->data = mp_buffer_finish(&bytes, arena);
    return rc;
}

int mp_sheets_plan(struct mp_changes *out, struct mp_sheets *sheets, const struct mp_sheet_model *model,
                   struct mp_error *err) {
    struct mp_arena *arena = &sheets->arena;
    const char *folder = mp_path_join(arena, sheets->output, model->folder);
    *out = (struct mp_changes){.new_folder = mp_fs_exists(folder) ? NULL : folder};
    bool keeps_components = false;
    for (size_t i = 0; i < model->entries.count; i++) {
        const struct mp_entry *entry = &model->entries.items[i];
        const char *name = entry->path + strlen(model->folder) + 1;
        struct mp_change change = {.path = name, .text = entry->data, .len = entry->size};
        struct mp_file *before = NULL;
        if (!out->new_folder) {
            change.path = mp_path_join(arena, folder, name);
            if (read_earlier(&before, arena, change.path, err) < 0)
                return -1;
        }
        change.before = before;
        bool is_same = before && before->size == entry->size && memcmp(before->data, entry->data, entry->size) == 0;
        if (i == 0)
            keeps_components = is_same && sheets->latest_only && model->has_source;
        if (!is_same && !(keeps_components && mp_path_within(name, "components")))
            MP_PUSH(arena, out, change);
    }
    return 0;
}
