// SPDX-License-Identifier: Apache-2.0
/* Splits the files of a source into models. */
#include "model/catalog.h"

#include "base/fs.h"
#include "base/text.h"
#include "model/catalog_internal.h"
#include "model/ignore.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

const char *mp_catalog_display_of(struct mp_arena *arena, const struct mp_catalog *catalog, const char *path) {
    if (catalog->lone_file || !*path)
        return mp_arena_strdup(arena, catalog->source);
    return catalog->contents ? mp_arena_printf(arena, "%s:%s", catalog->source, path)
                             : mp_path_join(arena, catalog->source, path);
}

static struct listed_model *add_model(struct mp_catalog *catalog, const char *root) {
    struct listed_model *model = mp_arena_alloc(&catalog->arena, 1, sizeof *model);
    model->root = root;
    model->display = mp_catalog_display_of(&catalog->arena, catalog, root);
    MP_PUSH(&catalog->arena, &catalog->models, model);
    return model;
}

/* The folders that a file's path shows to be a model's, each mapped to its own path. */
static struct mp_map find_roots(struct mp_arena *arena, struct mp_listing listing) {
    struct mp_map roots = {0};
    for (size_t i = 0; i < listing.count; i++) {
        enum mp_kind kind = mp_kind_by_path(listing.items[i].path);
        if (listing.items[i].guess != MP_GUESS_DOCUMENT || kind == MP_KIND_UNKNOWN || kind == MP_KIND_CONNECTION)
            continue;
        const char *folder = mp_path_folder(arena, listing.items[i].path);
        const char *root = kind == MP_KIND_MODEL ? folder : mp_path_folder(arena, folder);
        mp_map_put(arena, &roots, root, root);
    }
    return roots;
}

static const char *topmost_root(const struct mp_map *roots, const char *path) {
    const char *root = mp_map_get(roots, "");
    char *folder = mp_strdup(path);
    for (char *slash = strchr(folder, '/'); slash && !root; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        root = mp_map_get(roots, folder);
        *slash = '/';
    }
    free(folder);
    return root;
}

/* Gives the files that lie in no model. The listing is sorted, so a model's files are neighbours. */
static struct mp_listing split_into_models(struct mp_catalog *catalog, struct mp_listing listing) {
    struct mp_arena scratch = {0};
    struct mp_map roots = find_roots(&scratch, listing);
    struct mp_listing strays = {0};
    struct listed_model *model = NULL;
    for (size_t i = 0; i < listing.count; i++) {
        const char *root = topmost_root(&roots, listing.items[i].path);
        if (root && (!model || !mp_text_equal(model->root, root)))
            model = add_model(catalog, mp_arena_strdup(&catalog->arena, root));
        if (root)
            MP_PUSH(&catalog->arena, &model->files, listing.items[i]);
        else
            MP_PUSH(&catalog->arena, &strays, listing.items[i]);
    }
    mp_arena_free(&scratch);
    return strays;
}

static void leave_out(struct mp_catalog *catalog, const char *path, const char *reason) {
    MP_PUSH(&catalog->arena, &catalog->left_out,
            (struct mp_listed){.path = path, .guess = MP_GUESS_SKIPPED, .reason = reason});
}

/* Whether a file outside every model's folder deserves a note. */
static bool is_notable(const struct mp_catalog *catalog, const struct mp_listed *stray) {
    return stray->guess == MP_GUESS_DOCUMENT || stray->link || (catalog->contents && stray->guess != MP_GUESS_SKIPPED);
}

static void note_stray(struct mp_catalog *catalog, const struct mp_listed *stray) {
    if (is_notable(catalog, stray))
        leave_out(catalog, stray->path,
                  stray->link ? "it is a symbolic link outside any model's folder"
                              : "it lies outside any model's folder");
}

static void arrange(struct mp_catalog *catalog, struct mp_listing listing, bool one_model) {
    struct mp_listing strays = split_into_models(catalog, listing);
    for (size_t i = 0; i < strays.count; i++)
        note_stray(catalog, &strays.items[i]);
    if (!one_model) {
        catalog->strays = strays;
        catalog->folders = catalog->models;
    }
    /* A server takes all of an archive for one model, whatever its folders. */
    size_t count = catalog->models.count;
    if (count == 0 || (one_model && count > 1) || (catalog->contents && count == 1 && catalog->left_out.count)) {
        catalog->models = (struct listed_models){0};
        catalog->left_out = (struct mp_listing){0};
        add_model(catalog, "")->files = listing;
    }
}

/* Whether a link is only another name for something that is listed, such as `latest` for a version's folder. */
static bool is_alias(struct mp_catalog *catalog, const struct mp_listed *stray, const struct mp_map *archives) {
    struct mp_arena *arena = &catalog->arena;
    char real[PATH_MAX];
    if (!stray->link)
        return false;
    if (!catalog->contents && realpath(mp_catalog_display_of(arena, catalog, stray->path), real) &&
        mp_path_within(catalog->real_folder, real))
        return true;
    const char *target = stray->target;
    if (!target && catalog->contents)
        target = mp_path_clean(arena, mp_path_join(arena, mp_path_folder(arena, stray->path), stray->link));
    for (size_t i = 0; target && i < catalog->folders.count; i++) {
        const char *root = catalog->folders.items[i]->root;
        if (mp_path_within(root, target) || mp_path_within(target, root))
            return true;
    }
    return target && mp_map_get(archives, target);
}

/* Gives the strays that are no such source. */
static struct mp_listing find_nested_sources(struct mp_catalog *catalog, mp_archive_reader *read_archive,
                                             size_t depth) {
    struct mp_arena *arena = &catalog->arena;
    struct mp_listing others = {0};
    struct mp_map archives = {0}; /* with the folders that they lie in */
    for (size_t i = 0; i < catalog->strays.count; i++) {
        const struct mp_listed *stray = &catalog->strays.items[i];
        const char *path = stray->is_archive && !stray->link ? stray->path : "";
        for (; *path; path = mp_path_folder(arena, path))
            mp_map_put(arena, &archives, path, stray);
    }
    for (size_t i = 0; i < catalog->strays.count; i++) {
        struct mp_listed stray = catalog->strays.items[i];
        /* An OCI layout is an archive in the form of a folder. */
        if (!catalog->contents && mp_text_ends_with(stray.path, "/oci-layout"))
            stray = (struct mp_listed){.path = mp_path_folder(arena, stray.path), .is_archive = true};
        if (!mp_nested_may_hold_models(&stray) || is_alias(catalog, &stray, &archives)) {
            MP_PUSH(arena, &others, stray);
            continue;
        }
        MP_PUSH(arena, &catalog->nested,
                (struct mp_nested_source){.listed = stray,
                                          .display = mp_catalog_display_of(arena, catalog, stray.path),
                                          .read_archive = read_archive,
                                          .depth = depth + 1,
                                          .in_archive = catalog->contents != NULL});
    }
    return others;
}

/* Whether the source is one model whose files have no usual names. */
static bool is_flat_model(const struct mp_catalog *catalog) {
    struct mp_package *package = NULL;
    struct mp_error ignored; /* loading the model reports it */
    bool is_flat =
        catalog->folders.count == 0 && mp_catalog_load(&package, catalog, 0, &ignored) == 0 && package->model;
    mp_package_free(package);
    return is_flat;
}

static int compare_models(const void *left, const void *right) {
    const struct listed_model *a = *(struct listed_model *const *)left, *b = *(struct listed_model *const *)right;
    return strcmp(a->display, b->display);
}

void mp_catalog_add_nested(struct mp_catalog *catalog, mp_archive_reader *read_archive, size_t depth) {
    struct mp_listing others = find_nested_sources(catalog, read_archive, depth);
    if (catalog->nested.count == 0 || is_flat_model(catalog))
        return;
    struct listed_models without_nested = catalog->models;
    catalog->models = catalog->folders;
    struct mp_nested_models found = mp_nested_find(&catalog->arena, catalog->nested, catalog);
    if (found.count == 0 && without_nested.items != catalog->folders.items) {
        catalog->models = without_nested;
        return;
    }
    for (size_t i = 0; i < found.count; i++) {
        struct listed_model *model = add_model(catalog, "");
        model->display = found.items[i].display;
        model->nested = &found.items[i];
    }
    if (found.count > 0)
        mp_sort(catalog->models.items, catalog->models.count, sizeof *catalog->models.items, compare_models);
    catalog->left_out = (struct mp_listing){0};
    for (size_t i = 0; i < others.count; i++)
        note_stray(catalog, &others.items[i]);
    for (size_t i = 0; i < catalog->nested.count; i++)
        if (catalog->nested.items[i].listed.reason)
            leave_out(catalog, catalog->nested.items[i].listed.path, catalog->nested.items[i].listed.reason);
}

static struct mp_catalog *new_catalog(const char *source) {
    struct mp_catalog *catalog = mp_alloc(1, sizeof *catalog);
    catalog->source = mp_arena_strdup(&catalog->arena, source);
    return catalog;
}

static int list_path(struct mp_catalog *catalog, struct mp_error *err) {
    char real[PATH_MAX];
    struct mp_listing listing = {0};
    if (!realpath(catalog->source, real)) {
        if (errno == ENOENT || errno == ENOTDIR)
            return mp_error_set(err, MP_ERR_USAGE, "%s does not exist", catalog->source);
        return mp_error_errno(err, "cannot read %s", catalog->source);
    }
    if (!mp_fs_is_folder(real) && mp_text_equal(mp_path_base(catalog->source), MP_PROJECT_FILE)) {
        mp_error_format(err, MP_ERR_USAGE, "%s holds settings, not definitions", catalog->source);
        return mp_error_help(err, "name the folder of the models; the file is found from there");
    }
    if (!mp_fs_is_folder(real)) {
        catalog->lone_file = true;
        MP_PUSH(&catalog->arena, &listing, (struct mp_listed){.path = catalog->source, .guess = MP_GUESS_DOCUMENT});
        add_model(catalog, "")->files = listing;
        return 0;
    }
    catalog->real_folder = mp_arena_strdup(&catalog->arena, real);
    if (mp_listing_of_folder(&listing, &catalog->arena, catalog->source, real, err) < 0)
        return -1;
    catalog->listing = listing;
    arrange(catalog, listing, false);
    return 0;
}

int mp_catalog_open_path(struct mp_catalog **out, const char *path, struct mp_error *err) {
    *out = new_catalog(path);
    if (list_path(*out, err) == 0)
        return 0;
    mp_catalog_free(*out);
    *out = NULL;
    return -1;
}

int mp_catalog_open_overlaid(struct mp_catalog **out, const struct mp_catalog *today, const struct mp_overlay *overlay,
                             struct mp_error *err) {
    struct mp_catalog *catalog = new_catalog(today->source);
    catalog->real_folder = today->real_folder;
    *out = NULL;
    if (mp_listing_of_overlay(&catalog->listing, &catalog->arena, today->source, today->real_folder, overlay,
                              today->listing, err) < 0) {
        mp_catalog_free(catalog);
        return -1;
    }
    arrange(catalog, catalog->listing, false);
    *out = catalog;
    return 0;
}

struct mp_catalog *mp_catalog_from_entries(const char *display, struct mp_entries entries, struct mp_arena *arena,
                                           bool one_model) {
    struct mp_catalog *catalog = new_catalog(display);
    catalog->contents = mp_alloc(1, sizeof *catalog->contents);
    atomic_init(&catalog->contents->users, 1);
    mp_arena_adopt(&catalog->contents->arena, arena);
    arrange(catalog, mp_listing_of_entries(&catalog->arena, entries), one_model);
    return catalog;
}

void mp_catalog_free(struct mp_catalog *catalog) {
    if (!catalog)
        return;
    for (size_t i = 0; i < catalog->nested.count; i++)
        mp_catalog_free(catalog->nested.items[i].kept);
    mp_shared_arena_release(catalog->contents);
    mp_arena_free(&catalog->arena);
    free(catalog);
}

size_t mp_catalog_count(const struct mp_catalog *catalog) {
    return catalog->models.count;
}

const char *mp_catalog_display(const struct mp_catalog *catalog, size_t index) {
    return catalog->models.items[index]->display;
}

const char *mp_catalog_folder(const struct mp_catalog *catalog) {
    return catalog->real_folder;
}

const char *mp_catalog_path(const struct mp_catalog *catalog, size_t index) {
    const struct listed_model *model = catalog->models.items[index];
    if (!model->nested)
        return model->root;
    const struct mp_nested_source *source = model->nested->source;
    return model->display + strlen(source->display) - strlen(source->listed.path);
}

bool mp_catalog_is_empty(const struct mp_catalog *catalog) {
    if (catalog->models.count > 1 || catalog->folders.count || catalog->models.items[0]->nested)
        return false;
    struct mp_package *package = NULL;
    struct mp_error ignored; /* loading the model reports it */
    bool is_empty = mp_catalog_load(&package, catalog, 0, &ignored) == 0 && package->definitions.count == 0;
    mp_package_free(package);
    return is_empty;
}

static struct mp_listing files_of(const struct listed_model *model) {
    return model->nested ? (struct mp_listing){&model->nested->source->listed, 1} : model->files;
}

bool mp_catalog_same_files(const struct mp_catalog *a, size_t a_index, const struct mp_catalog *b, size_t b_index) {
    struct mp_listing left = files_of(a->models.items[a_index]), right = files_of(b->models.items[b_index]);
    bool is_same = a->real_folder && mp_text_equal(a->real_folder, b->real_folder) && left.count == right.count;
    for (size_t i = 0; is_same && i < left.count; i++)
        is_same = !left.items[i].data && !right.items[i].data && left.items[i].guess == right.items[i].guess &&
                  mp_text_equal(left.items[i].path, right.items[i].path);
    return is_same;
}

bool mp_catalog_is_archive(const struct mp_catalog *catalog, size_t index) {
    const struct mp_nested_model *nested = catalog->models.items[index]->nested;
    return nested && nested->is_archive;
}

bool mp_catalog_has_unread_layers(const struct mp_catalog *catalog, size_t index) {
    const struct mp_nested_model *nested = catalog->models.items[index]->nested;
    return nested ? nested->has_unread_layers : catalog->has_unread_layers;
}

void mp_catalog_set_unread_layers(struct mp_catalog *catalog) {
    catalog->has_unread_layers = true;
}

const char *mp_catalog_path_in_model(const struct listed_model *model, const char *path) {
    return *model->root && mp_path_within(path, model->root) ? path + strlen(model->root) + 1 : path;
}

struct mp_strings mp_catalog_paths(struct mp_arena *arena, const struct mp_catalog *catalog, size_t index) {
    const struct listed_model *model = catalog->models.items[index];
    struct mp_strings paths = {0};
    for (size_t i = 0; model->nested && i < model->nested->paths.count; i++)
        MP_PUSH(arena, &paths, model->nested->paths.items[i]);
    for (size_t i = 0; i < model->files.count; i++)
        if (model->files.items[i].guess != MP_GUESS_SKIPPED)
            MP_PUSH(arena, &paths, mp_catalog_path_in_model(model, model->files.items[i].path));
    return paths;
}
