// SPDX-License-Identifier: Apache-2.0
/* Writes the entries of an archive into a folder. */
#include "oci/extract.h"

#include "base/fs.h"
#include "base/limits.h"
#include "base/map.h"
#include "model/changes.h"

enum { MAX_LINK_HOPS = 8 }; /* ends a cycle */

static const struct mp_entry *follow(const struct mp_map *by_path, const struct mp_entry *entry) {
    struct mp_arena arena = {0};
    for (int hops = 0; entry && entry->link; hops++) {
        const char *target = mp_path_join(&arena, mp_path_folder(&arena, entry->path), entry->link);
        bool leads_on = hops < MAX_LINK_HOPS && *entry->link != '/';
        entry = leads_on ? mp_map_get(by_path, mp_path_clean(&arena, target)) : NULL;
    }
    mp_arena_free(&arena);
    return entry;
}

static int plan(struct mp_changes *changes, struct mp_arena *arena, struct mp_entries entries, struct mp_error *err) {
    struct mp_map by_path = {0};
    for (size_t i = 0; i < entries.count; i++)
        mp_map_put(arena, &by_path, entries.items[i].path, &entries.items[i]);
    size_t total = 0;
    for (size_t i = 0; i < entries.count; i++) {
        const struct mp_entry *entry = &entries.items[i];
        const struct mp_entry *file = follow(&by_path, entry);
        if (!file) {
            mp_error_format(err, MP_ERR_INVALID, "%s is a link to %s, which is no file of the archive", entry->path,
                            entry->link);
            return mp_error_help(err, "pack the archive again with the file itself in place of the link");
        }
        if (file->too_large)
            return mp_error_set(err, MP_ERR_INVALID, "%s is larger than the limit of %zu MiB", entry->path,
                                MP_LIMIT_FILE_BYTES >> 20);
        total += file->size;
        if (total > MP_LIMIT_MODEL_BYTES)
            return mp_error_set(err, MP_ERR_INVALID, "its links unpack to more than the limit of %zu GiB",
                                MP_LIMIT_MODEL_BYTES >> 30);
        MP_PUSH(arena, changes,
                (struct mp_change){entry->path, .text = file->data ? file->data : "", .len = file->size});
    }
    return 0;
}

int mp_entries_extract(struct mp_entries entries, const char *folder, struct mp_error *err) {
    struct mp_arena arena = {0};
    struct mp_changes changes = {.new_folder = folder};
    int rc = plan(&changes, &arena, entries, err);
    if (rc == 0)
        rc = mp_changes_apply(changes, err);
    mp_arena_free(&arena);
    return rc < 0 ? mp_error_wrap(err, "cannot extract to %s", folder) : 0;
}
