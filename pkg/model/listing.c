// SPDX-License-Identifier: Apache-2.0
/* Lists the files of a folder or an archive, and marks those that are left out. */
#include "model/listing.h"

#include "base/fs.h"
#include "base/limits.h"
#include "base/text.h"
#include "model/ignore.h"
#include "model/overlay.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_LINK_HOPS = 8 };

struct walk {
    struct mp_arena *arena;
    struct mp_listing listing;
    struct mp_map ignore_rules;
    const char *real_folder;
    const struct mp_overlay *overlay;
    struct mp_map overlaid;  /* its entries by path */
    struct mp_listing today; /* without the overlay; empty if other rules left files out */
};

static struct mp_listed guess(const struct walk *walk, const char *path, bool is_folder) {
    struct mp_listed listed = {.path = path, .guess = MP_GUESS_SKIPPED, .reason = MP_IGNORE_FILE " names it"};
    if (mp_ignore_matches(&walk->ignore_rules, path, is_folder))
        return listed;
    listed.guess = mp_guess_by_name(&listed.reason, mp_path_base(path), is_folder);
    listed.is_archive = !is_folder && mp_name_is_archive(mp_path_base(path));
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
    listed->link_resolves = listed->target_is_folder || S_ISREG(target.st_mode);
    if (mp_path_within(text, walk->real_folder) && listed->link_resolves) {
        const char *within = text + strlen(walk->real_folder);
        listed->target = mp_arena_strdup(walk->arena, within + (*within == '/'));
    }
}

/* Outside the folder, the overlay has no earlier content to offer, so a link to what differs there is left out. */
static bool overlay_link(const struct walk *walk, struct mp_listed *listed, const char *disk_path) {
    char real[PATH_MAX];
    if (!listed->target)
        return !realpath(disk_path, real) || !mp_map_get(walk->overlay->touched, real);
    const struct mp_entry *target = mp_map_get(&walk->overlaid, listed->target);
    if (target) {
        listed->data = target->data;
        listed->size = target->size;
    }
    return !target || target->data;
}

/* The files of an OCI layout are read from disk as a whole, so one that differs is left out too. */
static bool is_overlaid(struct walk *walk, const struct mp_fs_entry *entry) {
    if (!walk->overlay)
        return false;
    if (mp_text_equal(entry->name, "oci-layout"))
        return mp_map_get(walk->overlay->touched,
                          mp_path_join(walk->arena, walk->real_folder, mp_path_folder(walk->arena, entry->path)));
    return mp_map_get(&walk->overlaid, entry->path);
}

/* A folder in which nothing differs needs no second walk. */
static bool reuse_folder(struct walk *walk, const char *path) {
    if (!walk->today.count || mp_map_get(walk->overlay->touched, mp_path_join(walk->arena, walk->real_folder, path)))
        return false;
    const char *prefix = mp_arena_printf(walk->arena, "%s/", path);
    size_t first = 0;
    for (size_t end = walk->today.count; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (strcmp(walk->today.items[middle].path, prefix) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    for (size_t i = first; i < walk->today.count && mp_text_starts_with(walk->today.items[i].path, prefix); i++) {
        struct mp_listed listed = walk->today.items[i];
        if (!listed.link || overlay_link(walk, &listed, mp_path_join(walk->arena, walk->real_folder, listed.path)))
            MP_PUSH(walk->arena, &walk->listing, listed);
    }
    return true;
}

static int read_ignore_file(struct walk *walk, const char *folder, const char *disk_folder, struct mp_error *err) {
    struct mp_buffer text = {0};
    const char *path = mp_path_join(walk->arena, disk_folder, MP_IGNORE_FILE);
    if (walk->overlay && mp_map_get(&walk->overlaid, mp_path_join(walk->arena, folder, MP_IGNORE_FILE)))
        return 0;
    if (!mp_fs_is_file(path))
        return 0;
    int rc = mp_fs_read(&text, path, MP_LIMIT_FILE_BYTES, err);
    if (rc == 0)
        mp_ignore_add(walk->arena, &walk->ignore_rules, folder, text.data, text.len);
    mp_buffer_free(&text);
    return rc;
}

static int visit(void *context, const struct mp_fs_entry *entry, struct mp_error *err) {
    struct walk *walk = context;
    mode_t mode = entry->status.st_mode;
    if (mp_is_settings_file(entry->name) || is_overlaid(walk, entry))
        return MP_WALK_SKIP;
    const char *path = mp_arena_strdup(walk->arena, entry->path);
    struct mp_listed listed = guess(walk, path, S_ISDIR(mode));
    listed.size = (size_t)entry->status.st_size;
    if (listed.guess != MP_GUESS_SKIPPED || listed.is_archive) {
        if (S_ISDIR(mode))
            return reuse_folder(walk, path) ? MP_WALK_SKIP : read_ignore_file(walk, path, entry->disk_path, err);
        if (S_ISLNK(mode))
            resolve_disk_link(walk, &listed, entry->disk_path);
        else if (!S_ISREG(mode))
            listed = (struct mp_listed){.path = path, .guess = MP_GUESS_SKIPPED, .reason = "it is not a regular file"};
    }
    if (!walk->overlay || !listed.link || overlay_link(walk, &listed, entry->disk_path))
        MP_PUSH(walk->arena, &walk->listing, listed);
    return MP_WALK_SKIP;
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
    listed->link_resolves = listed->link != NULL;
    listed->origins = entry->origins;
    listed->data = entry->data ? entry->data : "";
    listed->size = entry->too_large ? MP_LIMIT_FILE_BYTES + 1 : entry->size;
}

/* The entry itself, or the topmost of its folders that is skipped. */
static struct mp_listed guess_entry(const struct walk *walk, const char *path) {
    char *folder = mp_strdup(path);
    struct mp_listed listed = guess(walk, path, false);
    for (char *slash = strchr(folder, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        struct mp_listed parent = guess(walk, folder, true);
        if (parent.guess == MP_GUESS_SKIPPED) {
            listed = parent;
            listed.path = mp_arena_strdup(walk->arena, folder);
            break;
        }
        *slash = '/';
    }
    free(folder);
    return listed;
}

static void index_entries(struct mp_map *by_path, struct walk *walk, struct mp_entries entries) {
    for (size_t i = 0; i < entries.count; i++) {
        const struct mp_entry *entry = &entries.items[i];
        mp_map_put(walk->arena, by_path, entry->path, entry);
        if (entry->data && mp_text_equal(mp_path_base(entry->path), MP_IGNORE_FILE))
            mp_ignore_add(walk->arena, &walk->ignore_rules, mp_path_folder(walk->arena, entry->path), entry->data,
                          entry->size);
    }
}

/* Adds the overlay's files to those found on disk. Its links cannot be followed there. */
static void add_overlay(struct walk *walk) {
    struct mp_map skipped = {0};
    for (size_t i = 0; i < walk->listing.count; i++)
        if (walk->listing.items[i].guess == MP_GUESS_SKIPPED)
            mp_map_put(walk->arena, &skipped, walk->listing.items[i].path, walk);
    for (size_t i = 0; i < walk->overlay->entries.count; i++) {
        const struct mp_entry *entry = &walk->overlay->entries.items[i];
        struct mp_listed listed = guess_entry(walk, entry->path);
        if ((!entry->data && !entry->link) || mp_is_settings_file(mp_path_base(listed.path)) ||
            mp_map_get(&skipped, listed.path))
            continue;
        if (entry->link)
            listed = (struct mp_listed){.path = listed.path, .guess = MP_GUESS_SKIPPED, .reason = "it was a link"};
        if (listed.guess == MP_GUESS_SKIPPED && !listed.is_archive)
            mp_map_put(walk->arena, &skipped, listed.path, walk);
        else
            resolve_entry(walk->arena, &listed, entry, &walk->overlaid);
        MP_PUSH(walk->arena, &walk->listing, listed);
    }
}

static int list_folder(struct mp_listing *out, struct walk *walk, const char *folder, struct mp_error *err) {
    if (read_ignore_file(walk, "", folder, err) < 0 || mp_fs_walk(folder, visit, walk, err) < 0)
        return -1;
    if (walk->overlay)
        add_overlay(walk);
    *out = sorted(walk->listing);
    return 0;
}

int mp_listing_of_folder(struct mp_listing *out, struct mp_arena *arena, const char *folder, const char *real_folder,
                         struct mp_error *err) {
    return list_folder(out, &(struct walk){.arena = arena, .real_folder = real_folder}, folder, err);
}

int mp_listing_of_overlay(struct mp_listing *out, struct mp_arena *arena, const char *folder, const char *real_folder,
                          const struct mp_overlay *overlay, struct mp_listing today, struct mp_error *err) {
    struct walk walk = {.arena = arena, .real_folder = real_folder, .overlay = overlay, .today = today};
    index_entries(&walk.overlaid, &walk, overlay->entries);
    for (size_t i = 0; i < overlay->entries.count; i++)
        if (mp_text_equal(mp_path_base(overlay->entries.items[i].path), MP_IGNORE_FILE))
            walk.today.count = 0;
    return list_folder(out, &walk, folder, err);
}

struct mp_listing mp_listing_of_entries(struct mp_arena *arena, struct mp_entries entries) {
    struct walk walk = {.arena = arena};
    struct mp_map by_path = {0}, skipped = {0};
    index_entries(&by_path, &walk, entries);
    for (size_t i = 0; i < entries.count; i++) {
        struct mp_listed listed = guess_entry(&walk, entries.items[i].path);
        if (mp_is_settings_file(mp_path_base(listed.path)) || mp_map_get(&skipped, listed.path))
            continue;
        if (listed.guess == MP_GUESS_SKIPPED && !listed.is_archive)
            mp_map_put(arena, &skipped, listed.path, listed.path);
        else
            resolve_entry(arena, &listed, &entries.items[i], &by_path);
        MP_PUSH(arena, &walk.listing, listed);
    }
    return sorted(walk.listing);
}
