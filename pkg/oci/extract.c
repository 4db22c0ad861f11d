// SPDX-License-Identifier: Apache-2.0
#include "oci/extract.h"

#include "base/fs.h"
#include "base/limits.h"
#include "base/map.h"
#include "base/outfile.h"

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

static int check_entries(struct mp_entries entries, const struct mp_map *by_path, struct mp_error *err) {
    size_t total = 0;
    for (size_t i = 0; i < entries.count; i++) {
        const struct mp_entry *entry = &entries.items[i];
        const struct mp_entry *file = follow(by_path, entry);
        if (!file) {
            mp_error_format(err, MP_ERR_INVALID, "%s is a link to %s, which is no file of the archive", entry->path,
                            entry->link);
            return mp_error_help(err, "pack the archive again with the file itself in place of the link");
        }
        if (file->too_large)
            return mp_error_set(err, MP_ERR_INVALID, "%s is larger than the limit of %zu MiB", entry->path,
                                MP_LIMIT_FILE_BYTES >> 20);
        if ((total += file->size) > MP_LIMIT_MODEL_BYTES)
            return mp_error_set(err, MP_ERR_INVALID, "its links unpack to more than the limit of %zu GiB",
                                MP_LIMIT_MODEL_BYTES >> 30);
    }
    return 0;
}

static int write_folder(struct mp_arena *arena, struct mp_entries entries, const char *folder, struct mp_error *err) {
    struct mp_map by_path = {0};
    for (size_t i = 0; i < entries.count; i++)
        mp_map_put(arena, &by_path, entries.items[i].path, &entries.items[i]);
    if (check_entries(entries, &by_path, err) < 0)
        return -1;
    struct mp_outdir *dir = NULL;
    int rc = mp_outdir_open(&dir, folder, err);
    for (size_t i = 0; rc == 0 && i < entries.count; i++) {
        const struct mp_entry *file = follow(&by_path, &entries.items[i]);
        rc = mp_outdir_write(dir, entries.items[i].path, file->data, file->size, err);
    }
    if (rc == 0)
        rc = mp_outdir_commit(dir, err);
    mp_outdir_free(dir);
    return rc;
}

int mp_entries_extract(struct mp_entries entries, const char *folder, struct mp_error *err) {
    struct mp_arena arena = {0};
    int rc = write_folder(&arena, entries, folder, err);
    mp_arena_free(&arena);
    return rc < 0 ? mp_error_wrap(err, "cannot extract to %s", folder) : 0;
}
