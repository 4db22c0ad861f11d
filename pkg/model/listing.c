// SPDX-License-Identifier: Apache-2.0
#include "model/listing.h"

#include "base/fs.h"
#include "base/limits.h"
#include "base/text.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINK_HOPS = 8 };

struct walk {
    struct mp_arena *arena;
    struct mp_listing listing;
    struct mp_map ignore_rules;
    const char *real_folder;
};

static struct mp_listed guess(const struct walk *walk, const char *path, bool is_folder) {
    struct mp_listed listed = {.path = path, .guess = MP_GUESS_SKIPPED, .reason = MP_IGNORE_FILE " names it"};
    if (!mp_ignore_matches(&walk->ignore_rules, path, is_folder))
        listed.guess = mp_guess_by_name(&listed.reason, mp_path_base(path), is_folder);
    return listed;
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(((const struct mp_listed *)a)->path, ((const struct mp_listed *)b)->path);
}

static struct mp_listing sorted(struct mp_listing listing) {
    mp_sort(listing.items, listing.count, sizeof *listing.items, compare_paths);
    return listing;
}

static void resolve_disk_link(struct walk *walk, struct mp_listed *listed, const char *disk_path) {
    char text[PATH_MAX];
    struct stat target;
    ssize_t len = readlink(disk_path, text, sizeof text);
    listed->link = mp_arena_strndup(walk->arena, text, len > 0 ? (size_t)len : 0);
    if (!realpath(disk_path, text) || stat(text, &target) < 0)
        return;
    listed->target_is_folder = S_ISDIR(target.st_mode);
    listed->size = (size_t)target.st_size;
    if (mp_path_within(text, walk->real_folder) && (listed->target_is_folder || S_ISREG(target.st_mode))) {
        const char *within = text + strlen(walk->real_folder);
        listed->target = mp_arena_strdup(walk->arena, within + (*within == '/'));
    }
}

static int read_ignore_file(struct walk *walk, const char *folder, const char *disk_folder, struct mp_error *err) {
    struct mp_buffer text = {0};
    struct stat status;
    const char *path = mp_path_join(walk->arena, disk_folder, MP_IGNORE_FILE);
    if (stat(path, &status) < 0 || !S_ISREG(status.st_mode))
        return 0;
    int rc = mp_fs_read(&text, path, MP_LIMIT_FILE_BYTES, err);
    if (rc == 0)
        mp_ignore_add(walk->arena, &walk->ignore_rules, folder, text.data, text.len);
    mp_buffer_free(&text);
    return rc;
}

static int walk_folder(struct walk *walk, const char *folder, const char *disk_folder, struct mp_error *err);

static int visit(struct walk *walk, const char *path, const char *disk_path, struct mp_error *err) {
    struct stat status;
    if (lstat(disk_path, &status) < 0)
        return mp_error_errno(err, "cannot read %s", disk_path);
    struct mp_listed listed = guess(walk, path, S_ISDIR(status.st_mode));
    listed.size = (size_t)status.st_size;
    if (listed.guess != MP_GUESS_SKIPPED && S_ISDIR(status.st_mode))
        return walk_folder(walk, path, disk_path, err);
    if (listed.guess != MP_GUESS_SKIPPED && S_ISLNK(status.st_mode))
        resolve_disk_link(walk, &listed, disk_path);
    else if (listed.guess != MP_GUESS_SKIPPED && !S_ISREG(status.st_mode))
        listed = (struct mp_listed){.path = path, .guess = MP_GUESS_SKIPPED, .reason = "it is not a regular file"};
    MP_PUSH(walk->arena, &walk->listing, listed);
    return 0;
}

/* The longest path that the system accepts bounds the recursion. */
static int walk_folder(struct walk *walk, const char *folder, const char *disk_folder, struct mp_error *err) {
    struct mp_arena scratch = {0};
    struct mp_strings names;
    int rc = mp_fs_list(&names, &scratch, disk_folder, err);
    for (size_t i = 0; rc == 0 && i < names.count; i++)
        if (mp_text_equal(names.items[i], MP_IGNORE_FILE))
            rc = read_ignore_file(walk, folder, disk_folder, err);
    for (size_t i = 0; rc == 0 && i < names.count; i++)
        if (!mp_text_equal(names.items[i], MP_IGNORE_FILE))
            rc = visit(walk, mp_path_join(walk->arena, folder, names.items[i]),
                       mp_path_join(&scratch, disk_folder, names.items[i]), err);
    mp_arena_free(&scratch);
    return rc;
}

int mp_listing_of_folder(struct mp_listing *out, struct mp_arena *arena, const char *folder, const char *real_folder,
                         struct mp_error *err) {
    struct walk walk = {.arena = arena, .real_folder = real_folder};
    int rc = walk_folder(&walk, "", folder, err);
    *out = sorted(walk.listing);
    return rc;
}

static void resolve_entry(struct mp_arena *arena, struct mp_listed *listed, const struct mp_entry *entry,
                          const struct mp_map *by_path) {
    listed->link = entry->link;
    for (size_t hops = 0; entry && entry->link; hops++) {
        const char *path = mp_path_clean(arena, mp_path_join(arena, mp_path_folder(arena, entry->path), entry->link));
        entry = hops < MOST_LINK_HOPS ? mp_map_get(by_path, path) : NULL;
    }
    if (!entry)
        return;
    listed->target = listed->link ? entry->path : NULL;
    listed->data = entry->data ? entry->data : "";
    listed->size = entry->too_large ? MP_LIMIT_FILE_BYTES + 1 : entry->size;
}

/* The entry itself, or the topmost of its folders that is skipped. */
static struct mp_listed guess_entry(const struct walk *walk, const char *path) {
    char *folder = mp_strdup(path);
    struct mp_listed listed = {0};
    for (char *slash = folder; listed.guess != MP_GUESS_SKIPPED && (slash = strchr(slash, '/')); *slash++ = '/') {
        *slash = '\0';
        listed = guess(walk, folder, true);
        listed.path = listed.guess == MP_GUESS_SKIPPED ? mp_arena_strdup(walk->arena, folder) : NULL;
    }
    free(folder);
    return listed.guess == MP_GUESS_SKIPPED ? listed : guess(walk, path, false);
}

struct mp_listing mp_listing_of_entries(struct mp_arena *arena, struct mp_entries entries) {
    struct walk walk = {.arena = arena};
    struct mp_map by_path = {0}, skipped = {0};
    for (size_t i = 0; i < entries.count; i++) {
        const struct mp_entry *entry = &entries.items[i];
        mp_map_put(arena, &by_path, entry->path, entry);
        if (entry->data && mp_text_equal(mp_path_base(entry->path), MP_IGNORE_FILE))
            mp_ignore_add(arena, &walk.ignore_rules, mp_path_folder(arena, entry->path), entry->data, entry->size);
    }
    for (size_t i = 0; i < entries.count; i++) {
        struct mp_listed listed = guess_entry(&walk, entries.items[i].path);
        if (mp_text_equal(mp_path_base(listed.path), MP_IGNORE_FILE) || mp_map_get(&skipped, listed.path))
            continue;
        if (listed.guess == MP_GUESS_SKIPPED)
            mp_map_put(arena, &skipped, listed.path, listed.path);
        else
            resolve_entry(arena, &listed, &entries.items[i], &by_path);
        MP_PUSH(arena, &walk.listing, listed);
    }
    return sorted(walk.listing);
}
