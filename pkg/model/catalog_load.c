// SPDX-License-Identifier: Apache-2.0
/* Reads a listed model of a catalog into a package, whole or in part. */
#include "base/fs.h"
#include "base/limits.h"
#include "base/version.h"
#include "base/workers.h"
#include "model/catalog_internal.h"
#include "model/file.h"
#include "model/identity.h"
#include "model/ignore.h"
#include "model/lean.h"

#include <pthread.h>
#include <string.h>

struct load {
    const struct mp_catalog *catalog;
    const struct listed_model *model;
    struct mp_listing listing;
    struct mp_lean_strings *lean; /* NULL for a whole package */
    struct mp_file *files;
    pthread_mutex_t lock;
    size_t first_failure;
    struct mp_error *err;
    atomic_size_t values;
};

static void load_file(void *context, size_t index) {
    struct load *load = context;
    struct mp_error err;
    if (load->values > MP_LIMIT_VALUES)
        return;
    if (mp_file_load(&load->files[index], &load->listing.items[index], load->model->root, load->catalog->lone_file,
                     &load->values, &err) == 0) {
        if (load->lean)
            mp_lean_shrink(&load->files[index], load->lean);
        return;
    }
    pthread_mutex_lock(&load->lock);
    if (index < load->first_failure) {
        load->first_failure = index;
        *load->err = err;
    }
    pthread_mutex_unlock(&load->lock);
}

static struct mp_package *new_package(const struct mp_catalog *catalog, const struct listed_model *model) {
    struct mp_package *package =
        mp_package_new(catalog->contents && catalog->models.count == 1 ? catalog->source : model->display);
    package->lone_file = catalog->lone_file;
    package->folder = catalog->real_folder ? package->display : NULL;
    package->root = mp_path_join(&package->arena, catalog->real_folder ? catalog->real_folder : "", model->root);
    package->contents = catalog->contents;
    if (package->contents)
        atomic_fetch_add(&package->contents->users, 1);
    return package;
}

static int fail_past_limit(const struct listed_model *model, const char *limit, struct mp_error *err) {
    mp_error_format(err, MP_ERR_INVALID, "%s is past the limit of %s for one model", model->display, limit);
    return mp_error_help(err, "split the model, or list what does not belong to it in " MP_IGNORE_FILE);
}

static int load_files(struct mp_package **out, const struct mp_catalog *catalog, const struct listed_model *model,
                      struct mp_listing listing, bool lean, struct mp_error *err) {
    size_t bytes = 0;
    for (size_t i = 0; i < listing.count; i++)
        if (listing.items[i].guess != MP_GUESS_SKIPPED && listing.items[i].size <= MP_LIMIT_FILE_BYTES)
            bytes += listing.items[i].size;
    *out = NULL;
    if (listing.count > MP_LIMIT_FILES || bytes > MP_LIMIT_MODEL_BYTES)
        return fail_past_limit(model, bytes > MP_LIMIT_MODEL_BYTES ? "1 GiB" : "100,000 files", err);
    struct mp_package *package = new_package(catalog, model);
    struct mp_lean_strings shared = {.lock = PTHREAD_MUTEX_INITIALIZER, .arena = &package->arena};
    struct load load = {.catalog = catalog,
                        .model = model,
                        .listing = listing,
                        .lean = lean && bytes > MP_LEAN_WORTHWHILE_BYTES ? &shared : NULL,
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .first_failure = listing.count,
                        .err = err};
    load.files = mp_arena_alloc(&package->arena, listing.count, sizeof *load.files);
    for (size_t i = 0; i < listing.count; i++) {
        load.files[i].path = mp_arena_strdup(&package->arena, mp_catalog_path_in_model(model, listing.items[i].path));
        load.files[i].display = mp_catalog_display_of(&package->arena, catalog, listing.items[i].path);
        load.files[i].disk_path = catalog->contents || listing.items[i].data ? NULL : load.files[i].display;
    }
    mp_workers_run_if(bytes > MP_WORTHWHILE_BYTES, listing.count, load_file, &load);
    for (size_t i = 0; i < listing.count; i++)
        mp_package_add_file(package, &load.files[i]);
    if (load.first_failure < listing.count || load.values > MP_LIMIT_VALUES) {
        mp_package_free(package);
        return load.values > MP_LIMIT_VALUES ? fail_past_limit(model, "10 million values", err) : -1;
    }
    *out = package;
    return 0;
}

static int load_model(struct mp_package **out, const struct mp_catalog *catalog, size_t index, bool lean,
                      struct mp_error *err) {
    const struct listed_model *model = catalog->models.items[index];
    mp_catalog_loader *load_nested = lean ? mp_catalog_load_lean : mp_catalog_load;
    int rc = model->nested ? mp_nested_load(out, model->nested, load_nested, err)
                           : load_files(out, catalog, model, model->files, lean, err);
    for (size_t i = 0; rc == 0 && index == 0 && i < catalog->left_out.count; i++) {
        struct mp_arena *arena = &(*out)->arena;
        const struct mp_listed *stray = &catalog->left_out.items[i];
        struct mp_file *file = mp_arena_alloc(arena, 1, sizeof *file);
        *file = (struct mp_file){.path = mp_arena_strdup(arena, stray->path),
                                 .display = mp_catalog_display_of(arena, catalog, stray->path),
                                 .role = MP_FILE_SKIPPED,
                                 .reason = stray->reason};
        mp_package_add_file(*out, file);
    }
    return rc;
}

int mp_catalog_load(struct mp_package **out, const struct mp_catalog *catalog, size_t index, struct mp_error *err) {
    return load_model(out, catalog, index, false, err);
}

int mp_catalog_load_lean(struct mp_package **out, const struct mp_catalog *catalog, size_t index,
                         struct mp_error *err) {
    return load_model(out, catalog, index, true, err);
}

int mp_catalog_peek(struct mp_package **out, const struct mp_catalog *catalog, size_t index, struct mp_error *err) {
    const struct listed_model *model = catalog->models.items[index];
    if (model->nested)
        return mp_nested_load(out, model->nested, mp_catalog_peek, err);
    for (size_t i = 0; i < model->files.count; i++) {
        struct mp_listed *listed = &model->files.items[i];
        if (listed->guess == MP_GUESS_DOCUMENT && mp_kind_by_path(listed->path) == MP_KIND_MODEL)
            return load_files(out, catalog, model, (struct mp_listing){listed, 1}, false, err);
    }
    return mp_catalog_load(out, catalog, index, err);
}

int mp_catalog_load_relationships(struct mp_package **out, const struct mp_catalog *catalog, size_t index,
                                  struct mp_error *err) {
    const struct listed_model *model = catalog->models.items[index];
    if (model->nested)
        return mp_nested_load(out, model->nested, mp_catalog_load_relationships, err);
    struct mp_arena scratch = {0};
    struct mp_listing wanted = {0};
    bool has_more = false;
    for (size_t i = 0; i < model->files.count; i++) {
        enum mp_kind kind = mp_kind_by_path(model->files.items[i].path);
        if (model->files.items[i].guess != MP_GUESS_DOCUMENT || kind == MP_KIND_COMPONENT)
            continue;
        MP_PUSH(&scratch, &wanted, model->files.items[i]);
        has_more |= kind != MP_KIND_MODEL;
    }
    *out = NULL;
    int rc = has_more ? load_files(out, catalog, model, wanted, false, err) : 0;
    mp_arena_free(&scratch);
    return rc;
}

/* The newest version of the first model, which is the one that an author works on. */
static size_t index_to_suggest(const struct mp_catalog *catalog) {
    struct mp_arena arena = {0};
    struct mp_identity newest = mp_catalog_identity(&arena, catalog, 0);
    size_t index = 0;
    for (size_t i = 1; i < catalog->models.count; i++) {
        struct mp_identity next = mp_catalog_identity(&arena, catalog, i);
        if (strcmp(next.name, newest.name) != 0)
            break;
        if (mp_semver_compare(next.version, newest.version) > 0) {
            newest = next;
            index = i;
        }
    }
    mp_arena_free(&arena);
    return index;
}

int mp_catalog_load_only(struct mp_package **out, const struct mp_catalog *catalog, struct mp_error *err) {
    if (catalog->models.count == 1)
        return mp_catalog_load(out, catalog, 0, err);
    *out = NULL;
    mp_error_format(err, MP_ERR_USAGE, "%s holds %zu models, and one is needed", catalog->source,
                    catalog->models.count);
    return mp_error_help(err, "name one, such as %s", mp_catalog_display(catalog, index_to_suggest(catalog)));
}
