// SPDX-License-Identifier: Apache-2.0
/* Reads and writes the list of references that inference is not to write again. */
#include "infer/settled.h"

#include "base/fs.h"
#include "base/limits.h"
#include "doc/write.h"
#include "model/ignore.h"

static const char heading[] = "# References that `meshpack relationship infer` has written, or that were declined.\n"
                              "# It writes none of them again, unless its line is deleted here.\n";

int mp_settled_read(struct mp_settled *out, struct mp_arena *arena, const char *folder, struct mp_error *err) {
    *out = (struct mp_settled){arena};
    struct mp_file *file = &out->file;
    file->disk_path = folder ? mp_path_join(arena, folder, MP_SETTLED_FILE) : NULL;
    if (!folder || !mp_fs_exists(file->disk_path))
        return 0;
    if (mp_fs_read(&file->bytes, file->disk_path, MP_LIMIT_FILE_BYTES, err) < 0)
        return -1;
    file->data = mp_buffer_text(&file->bytes);
    file->size = file->bytes.len;
    file->doc = mp_doc_parse(file->data, file->size, MP_YAML);
    if (mp_doc_check(file->doc, file->disk_path, err) < 0)
        return -1;
    bool is_list = true;
    for (size_t i = 0; i < file->doc->roots.count; i++) {
        is_list &= mp_node_is(file->doc->roots.items[i], MP_ARRAY);
        MP_FOR_EACH (entry, file->doc->roots.items[i]) {
            is_list &= entry->type == MP_STRING;
            mp_settled_add(out, entry->text);
        }
    }
    out->has_changed = false;
    if (is_list)
        return 0;
    mp_error_format(err, MP_ERR_INVALID, "%s is not a list of references", file->disk_path);
    return mp_error_help(err, "write each line like `- App spec.secretName kubernetes/Secret`, or delete the file");
}

bool mp_settled_has(const struct mp_settled *settled, const char *entry) {
    return mp_map_get(&settled->listed, entry) != NULL;
}

void mp_settled_add(struct mp_settled *settled, const char *entry) {
    if (mp_settled_has(settled, entry))
        return;
    mp_map_put(settled->arena, &settled->listed, entry, entry);
    MP_PUSH(settled->arena, &settled->entries, entry);
    settled->has_changed = true;
}

void mp_settled_plan(struct mp_changes *changes, struct mp_settled *settled) {
    if (!settled->has_changed)
        return;
    struct mp_arena *arena = settled->arena;
    mp_strings_sort(&settled->entries);
    struct mp_buffer text = {0};
    mp_buffer_puts(&text, heading);
    mp_doc_write(&text, mp_node_new_strings(arena, &settled->entries), MP_YAML);
    struct mp_change change = {settled->file.disk_path, settled->file.doc ? &settled->file : NULL, .len = text.len};
    change.text = mp_buffer_finish(&text, arena);
    MP_PUSH(arena, changes, change);
}

void mp_settled_free(struct mp_settled *settled) {
    mp_doc_free(settled->file.doc);
    mp_buffer_free(&settled->file.bytes);
}
