// SPDX-License-Identifier: Apache-2.0
#include "oci/extract.h"

#include "base/fs.h"
#include "base/limits.h"
#include "base/map.h"
#include "base/outfile.h"
#include "base/text.h"

enum { MAX_LINK_HOPS = 8 }; /* ends a cycle */

/* The path that a link leads to within the archive, or NULL if it leaves it. */
static const char *link_target(struct mp_arena *arena, const struct mp_entry *link) {
    if (link->link[0] == '/')
        return NULL;
    struct mp_strings parts =
        mp_text_split(arena, mp_path_join(arena, mp_path_folder(arena, link->path), link->link), '/');
    struct mp_strings kept = {.items = parts.items};
    for (size_t i = 0; i < parts.count; i++) {
        const char *part = parts.items[i];
        if (mp_text_equal(part, "..") && kept.count-- == 0)
            return NULL;
        if (!mp_text_in(part, (const char *const[]){"", ".", "..", NULL}))
            kept.items[kept.count++] = part;
    }
    return mp_text_join(arena, &kept, "/");
}

static const struct mp_entry *follow(const struct mp_map *by_path, const struct mp_entry *entry) {
    struct mp_arena arena = {0};
    for (int hops = 0; entry && entry->link; hops++) {
        const char *target = hops < MAX_LINK_HOPS ? link_target(&arena, entry) : NULL;
        entry = target ? mp_map_get(by_path, target) : NULL;
    }
    mp_arena_free(&arena);
    return entry;
}

static int write_entries(struct mp_outdir *dir, struct mp_entries entries, const struct mp_map *by_path,
                         struct mp_error *err) {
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
        if (mp_outdir_write(dir, entry->path, file->data, file->size, err) < 0)
            return -1;
    }
    return mp_outdir_commit(dir, err);
}

int mp_entries_extract(struct mp_entries entries, const char *folder, struct mp_error *err) {
    struct mp_arena arena = {0};
    struct mp_map by_path = {0};
    for (size_t i = 0; i < entries.count; i++)
        mp_map_put(&arena, &by_path, entries.items[i].path, &entries.items[i]);
    struct mp_outdir *dir = NULL;
    int rc = mp_outdir_open(&dir, folder, err);
    if (rc == 0)
        rc = write_entries(dir, entries, &by_path, err);
    mp_outdir_free(dir);
    mp_arena_free(&arena);
    return rc < 0 ? mp_error_wrap(err, "cannot extract") : 0;
}
