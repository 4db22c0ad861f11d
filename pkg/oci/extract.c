// SPDX-License-Identifier: Apache-2.0
#include "oci/extract.h"

#include "base/digest.h"
#include "base/fs.h"
#include "base/limits.h"
#include "base/map.h"
#include "base/outfile.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>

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

static int write_folder(struct mp_arena *arena, struct mp_entries entries, const char *folder, struct mp_error *err) {
    struct mp_map by_path = {0};
    for (size_t i = 0; i < entries.count; i++)
        mp_map_put(arena, &by_path, entries.items[i].path, &entries.items[i]);
    struct mp_outdir *dir = NULL;
    int rc = mp_outdir_open(&dir, folder, err);
    if (rc == 0)
        rc = write_entries(dir, entries, &by_path, err);
    mp_outdir_free(dir);
    return rc;
}

/* As rename(), but EEXIST where that would replace something. */
static int move(struct mp_arena *arena, const char *name, const char *from, const char *to) {
    const char *source = mp_path_join(arena, from, name), *target = mp_path_join(arena, to, name);
    struct stat existing;
    if (lstat(target, &existing) == 0) {
        errno = EEXIST;
        return -1;
    }
#ifdef RENAME_NOREPLACE
    if (renameat2(AT_FDCWD, source, AT_FDCWD, target, RENAME_NOREPLACE) == 0)
        return 0;
    if (errno != EINVAL && errno != ENOSYS) /* some file systems lack the flag */
        return -1;
#endif
    return rename(source, target);
}

/* Moves all that `from` holds, or nothing. */
static int move_contents(struct mp_arena *arena, const char *from, const char *to, struct mp_error *err) {
    struct mp_strings names;
    if (mp_fs_list(&names, arena, from, err) < 0)
        return -1;
    size_t moved = 0;
    while (moved < names.count && move(arena, names.items[moved], from, to) == 0)
        moved++;
    if (moved == names.count)
        return 0;
    int code = errno;
    for (size_t i = 0; i < moved; i++)
        move(arena, names.items[i], to, from);
    const char *target = mp_path_join(arena, to, names.items[moved]);
    errno = code;
    if (code != EEXIST)
        return mp_error_errno(err, "cannot write %s", target);
    mp_error_format(err, MP_ERR_INVALID, "%s already exists", target);
    return mp_error_help(err, "nothing was written; choose another folder, or remove that first");
}

/* The folder itself stays, even an empty one: it may be the current folder or a mount point, and has its own mode. */
static int add_to_folder(struct mp_arena *arena, struct mp_entries entries, const char *folder, struct mp_error *err) {
    struct mp_uuid unique = mp_uuid_random();
    const char *hidden = mp_path_join(arena, folder, mp_arena_printf(arena, ".meshpack-%.8s.tmp", unique.text));
    if (write_folder(arena, entries, hidden, err) < 0)
        return -1;
    int rc = move_contents(arena, hidden, folder, err);
    mp_fs_remove_tree(hidden);
    return rc;
}

int mp_entries_extract(struct mp_entries entries, const char *folder, struct mp_error *err) {
    struct mp_arena arena = {0};
    int rc = (mp_fs_is_folder(folder) ? add_to_folder : write_folder)(&arena, entries, folder, err);
    mp_arena_free(&arena);
    return rc < 0 ? mp_error_wrap(err, "cannot extract to %s", folder) : 0;
}
