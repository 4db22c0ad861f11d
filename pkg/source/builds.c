// SPDX-License-Identifier: Apache-2.0
/* Finds, among the folders that a baseline names, the one that each archive of a catalog is a build of. */
#include "source/builds.h"

#include "base/fs.h"
#include "model/home.h"
#include "model/identity.h"
#include "model/names.h"

static const char *key_of(struct mp_arena *arena, const struct mp_catalog *catalog, size_t index) {
    struct mp_identity model = mp_catalog_identity(arena, catalog, index);
    return *model.name ? mp_arena_printf(arena, "%s\n%s", model.name, model.version) : NULL;
}

/* By name and version. Each is spelt as in the baseline, whose paths may lead through links. */
static struct mp_map find_folders(struct mp_arena *arena, const struct mp_baseline *baseline) {
    struct mp_strings files = mp_baseline_files(arena, baseline);
    struct mp_map folders = {0}, seen = {0};
    for (size_t i = 0; i < files.count; i++) {
        const char *folder = mp_path_folder(arena, files.items[i]);
        if (mp_kind_by_path(files.items[i]) != MP_KIND_MODEL)
            folder = mp_path_folder(arena, folder);
        if (mp_map_get(&seen, folder) || !mp_model_home(arena, files.items[i]))
            continue;
        mp_map_put(arena, &seen, folder, folder);
        struct mp_catalog *catalog = NULL;
        struct mp_error ignored; /* then its entries accept nothing in an archive */
        const char *key = mp_catalog_open_path(&catalog, folder, &ignored) == 0 ? key_of(arena, catalog, 0) : NULL;
        if (key)
            mp_map_put(arena, &folders, key, folder);
        mp_catalog_free(catalog);
    }
    return folders;
}

void mp_builds_share_baseline(struct mp_baseline *baseline, const struct mp_catalog *catalog) {
    struct mp_arena arena = {0};
    MP_VEC(size_t) archives = {0};
    for (size_t i = 0; i < mp_catalog_count(catalog); i++)
        if (!mp_catalog_folder(catalog) || mp_catalog_is_archive(catalog, i))
            MP_PUSH(&arena, &archives, i);
    struct mp_map folders = archives.count ? find_folders(&arena, baseline) : (struct mp_map){0};
    for (size_t i = 0; folders.count && i < archives.count; i++) {
        const char *key = key_of(&arena, catalog, archives.items[i]);
        const char *folder = key ? mp_map_get(&folders, key) : NULL;
        if (folder)
            mp_baseline_add_build(baseline, mp_catalog_display(catalog, archives.items[i]), folder);
    }
    mp_arena_free(&arena);
}
