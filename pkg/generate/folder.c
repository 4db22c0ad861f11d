// SPDX-License-Identifier: Apache-2.0
/* Finds the model that `generate` starts from, and writes the result. */
#include "author/scaffold.h"
#include "base/fs.h"
#include "base/limits.h"
#include "base/text.h"
#include "base/version.h"
#include "chart/chart.h"
#include "generate/generate.h"

#include <string.h>
#include <sys/stat.h>

#define FIRST_VERSION "v0.1.0"

static bool has_content(struct mp_arena *arena, const char *folder) {
    struct mp_strings names = {0};
    struct mp_error ignored;
    return mp_fs_is_folder(folder) && (mp_fs_list(&names, arena, folder, &ignored) < 0 || names.count > 0);
}

/* The newest version in NAME/ that is not past the one asked for, or NULL. */
static int find_newest(const char **out, struct mp_generation *generation, const char *home, struct mp_error *err) {
    struct mp_arena *arena = &generation->arena;
    struct mp_strings names = {0};
    *out = NULL;
    if (mp_fs_is_folder(home) && mp_fs_list(&names, arena, home, err) < 0)
        return -1;
    for (size_t i = 0; i < names.count; i++) {
        const char *version = names.items[i];
        struct mp_error no_version;
        if (mp_scaffold_check_names(generation->name, version, &no_version) < 0 ||
            !has_content(arena, mp_path_join(arena, home, version)))
            continue;
        if (generation->version && mp_semver_compare(version, generation->version) > 0)
            continue;
        if (!*out || mp_semver_compare(version, *out) > 0)
            *out = version;
    }
    return 0;
}

static bool holds_model_file(struct mp_arena *arena, const char *folder) {
    static const char *const names[] = {"model.json", "model.yaml", "model.yml"};
    for (size_t i = 0; i < MP_COUNT(names); i++)
        if (mp_fs_exists(mp_path_join(arena, folder, names[i])))
            return true;
    return false;
}

static int open_base(struct mp_generation *generation, const char *folder, bool in_place, struct mp_error *err) {
    if (mp_package_open_folder(&generation->base, folder, err) < 0)
        return -1;
    generation->in_place = in_place;
    generation->is_new_version = !in_place;
    if (in_place)
        generation->folder = generation->base->folder;
    /* A new version keeps a layout such as Meshery's NAME/VERSION/DEFINITION-VERSION/. */
    else if (mp_path_within(generation->base->folder, folder))
        generation->folder =
            mp_arena_printf(&generation->arena, "%s%s", generation->folder, generation->base->folder + strlen(folder));
    generation->syntax = generation->base->model->file->doc->syntax;
    return 0;
}

/* A model without folders for its versions, as --extract writes it, takes a new version where it is. */
static int open_unversioned(struct mp_generation *generation, const char *home, struct mp_error *err) {
    if (open_base(generation, home, true, err) < 0)
        return -1;
    if (!generation->version)
        generation->version = generation->base->version;
    generation->is_new_version = !mp_text_equal(generation->version, generation->base->version);
    return 0;
}

int mp_generation_check_names(const struct mp_generation *generation, struct mp_error *err) {
    return mp_scaffold_check_names(generation->name, generation->version ? generation->version : FIRST_VERSION, err);
}

int mp_generation_open(struct mp_generation *generation, struct mp_error *err) {
    struct mp_arena *arena = &generation->arena;
    const char *home = mp_path_join(arena, generation->parent, generation->name), *newest = NULL;
    if (mp_generation_check_names(generation, err) < 0)
        return -1;
    if (holds_model_file(arena, home))
        return open_unversioned(generation, home, err);
    if (find_newest(&newest, generation, home, err) < 0)
        return -1;
    if (!generation->version)
        generation->version = newest ? newest : FIRST_VERSION;
    generation->folder = mp_path_join(arena, home, generation->version);
    if (!newest && mp_fs_exists(mp_path_join(arena, home, MP_CHART_FILE))) {
        mp_error_format(err, MP_ERR_USAGE, "%s is a Helm chart, and helm would pack a model inside it", home);
        return mp_error_help(err, "put the model elsewhere, as with --path models");
    }
    if (!newest)
        return 0;
    return open_base(generation, mp_path_join(arena, home, newest), mp_text_equal(newest, generation->version), err);
}

struct copy {
    struct mp_generation *generation;
    struct mp_changes changes;
    struct mp_map changed;
};

/* Notes and ignore files come along too. Hidden folders, such as .git, and links to folders stay behind. */
static int copy_unchanged(void *context, const struct mp_fs_entry *entry, struct mp_error *err) {
    struct copy *copy = context;
    struct stat target;
    if (S_ISDIR(entry->status.st_mode))
        return *entry->name == '.' ? MP_WALK_SKIP : 0;
    if (stat(entry->disk_path, &target) < 0 || !S_ISREG(target.st_mode) || mp_map_get(&copy->changed, entry->path))
        return 0;
    struct mp_arena *arena = &copy->generation->arena;
    struct mp_buffer bytes = {0};
    int rc = mp_fs_read(&bytes, entry->disk_path, MP_LIMIT_MODEL_BYTES, err);
    struct mp_change change = {mp_arena_strdup(arena, entry->path), .len = bytes.len};
    change.like = mp_arena_strdup(arena, entry->disk_path);
    change.text = mp_buffer_finish(&bytes, arena);
    MP_PUSH(arena, &copy->changes, change);
    return rc;
}

int mp_generation_check(struct mp_generation *generation, struct mp_error *err) {
    for (size_t i = 0; i < generation->changes.count; i++) {
        const struct mp_change *change = &generation->changes.items[i];
        /* A schema grows when it is escaped into a string, and no command would read the file. */
        if (change->len > MP_LIMIT_FILE_BYTES) {
            mp_error_format(err, MP_ERR_INVALID, "%s would be past the limit of %zu MiB for one file", change->path,
                            MP_LIMIT_FILE_BYTES >> 20);
            return mp_error_help(err, "shorten the CRD's descriptions, or leave it out");
        }
        if (!generation->base || change->before)
            continue;
        const char *path = mp_path_join(&generation->arena, generation->base->folder, change->path);
        if (mp_fs_exists(path)) {
            mp_error_format(err, MP_ERR_INVALID, "%s already exists, in a folder that is left out of the model", path);
            return mp_error_help(err, "nothing was written; move the file, or take its folder out of .meshpackignore");
        }
    }
    return 0;
}

int mp_generation_write(struct mp_generation *generation, struct mp_error *err) {
    struct mp_arena *arena = &generation->arena;
    struct copy copy = {generation};
    for (size_t i = 0; i < generation->changes.count; i++) {
        struct mp_change change = generation->changes.items[i];
        mp_map_put(arena, &copy.changed, change.path, generation);
        if (generation->in_place)
            change.path = mp_path_join(arena, generation->folder, change.path);
        MP_PUSH(arena, &copy.changes, change);
    }
    if (!generation->in_place) {
        copy.changes.new_folder = generation->folder;
        if (generation->base && mp_fs_walk(generation->base->folder, copy_unchanged, &copy, err) < 0)
            return -1;
    }
    return mp_changes_apply(copy.changes, err);
}

void mp_generation_free(struct mp_generation *generation) {
    mp_package_free(generation->result);
    mp_package_free(generation->base);
    mp_arena_free(&generation->arena);
}
