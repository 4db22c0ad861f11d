// SPDX-License-Identifier: Apache-2.0
/* Finds the models of a catalog that are archives or lie behind symbolic links, and leaves out earlier builds. */
#include "model/nested.h"

#include "base/fs.h"
#include "base/limits.h"
#include "base/text.h"
#include "base/workers.h"
#include "model/identity.h"
#include "model/ignore.h"

#include <stdlib.h>

enum { MAX_DEPTH = 2 }; /* such as a folder, of a CI system's zip, of builds; it also ends a cycle of links */

struct found_model {
    struct mp_nested_model model;
    const char *name;
    const char *version;
};

/* What one source turned out to hold. */
struct survey {
    struct mp_arena arena;
    struct mp_nested_source *source;
    MP_VEC(struct found_model) models;
};

bool mp_nested_may_hold_models(const struct mp_listed *stray) {
    bool is_broken_link = stray->link && !stray->link_resolves && stray->guess == MP_GUESS_OTHER;
    return stray->is_archive || stray->target_is_folder || is_broken_link;
}

static int open_source(struct mp_catalog **out, const struct mp_nested_source *source, struct mp_error *err) {
    const struct mp_listed *listed = &source->listed;
    *out = NULL;
    if (listed->link && !listed->link_resolves) {
        mp_error_format(err, MP_ERR_INVALID, "%s is a symbolic link to %s, which is not there", source->display,
                        listed->link);
        return mp_error_help(err, "mend the link; if it stands for no model, name it in " MP_IGNORE_FILE);
    }
    if (source->depth > MAX_DEPTH || (source->in_archive && listed->size > MP_LIMIT_FILE_BYTES)) {
        mp_error_format(err, MP_ERR_INVALID, "%s is past the limit of %s", source->display,
                        source->depth > MAX_DEPTH ? "2 archives or links inside each other" : "64 MiB for one file");
        return mp_error_help(err, "put its models into the catalog's own folder");
    }
    if (source->read_archive(out, source->display, listed->data, listed->size, err) < 0) {
        struct mp_error cause = *err;
        return mp_error_help(err, "%s%sif it is no model, name it in " MP_IGNORE_FILE, cause.help,
                             *cause.help ? "; " : "");
    }
    mp_catalog_add_nested(*out, source->read_archive, source->depth);
    return 0;
}

/* A chart or a folder of documentation is none. */
static bool is_meant_as_model(const struct mp_package *package) {
    for (size_t i = 0; i < package->definitions.count; i++)
        if (mp_definition_kind_of(package->definitions.items[i]->root) != MP_KIND_UNKNOWN)
            return true;
    for (size_t i = 0; i < package->files.count; i++)
        if (mp_kind_by_path(package->files.items[i]->path) == MP_KIND_MODEL)
            return true;
    return false;
}

static void survey_model(struct survey *survey, const struct mp_catalog *catalog, size_t index) {
    struct mp_arena *arena = &survey->arena;
    struct mp_package *package = NULL;
    struct mp_error ignored; /* loading the model reports it */
    bool is_read = mp_catalog_peek(&package, catalog, index, &ignored) == 0;
    if (!is_read || is_meant_as_model(package)) {
        bool is_only_archive = survey->source->listed.is_archive && mp_catalog_count(catalog) == 1;
        struct found_model found = {
            .model = {.source = survey->source, .index = index, .paths = mp_catalog_paths(arena, catalog, index)},
            .name = mp_arena_strdup(arena, is_read ? package->name : ""),
            .version = mp_arena_strdup(arena, is_read ? package->version : "")};
        found.model.display =
            is_only_archive ? survey->source->display : mp_arena_strdup(arena, mp_catalog_display(catalog, index));
        found.model.is_archive = survey->source->listed.is_archive || mp_catalog_is_archive(catalog, index);
        found.model.has_unread_layers = mp_catalog_has_unread_layers(catalog, index);
        for (size_t i = 0; i < found.model.paths.count; i++)
            found.model.paths.items[i] = mp_arena_strdup(arena, found.model.paths.items[i]);
        MP_PUSH(arena, &survey->models, found);
    }
    mp_package_free(package);
}

static void survey_source(void *context, size_t index) {
    struct survey *survey = (struct survey *)context + index;
    struct mp_nested_source *source = survey->source;
    struct mp_catalog *catalog = NULL;
    struct mp_error ignored; /* loading the model reports it */
    if (open_source(&catalog, source, &ignored) < 0) {
        struct mp_nested_model model = {source, .display = source->display, .is_archive = source->listed.is_archive};
        MP_PUSH(&survey->arena, &survey->models, (struct found_model){model, "", ""});
        return;
    }
    for (size_t i = 0; i < mp_catalog_count(catalog); i++)
        survey_model(survey, catalog, i);
    /* Unpacking an archive once for each of its models would take quadratic time. */
    if (mp_catalog_count(catalog) > 1 || !source->listed.is_archive)
        source->kept = catalog;
    else
        mp_catalog_free(catalog);
}

/* The models that are there as folders: for each name, its versions. */
struct originals {
    struct mp_arena arena;
    struct mp_map versions;
    size_t count;
};

static void add_original(struct originals *originals, const char *name, const char *version) {
    struct mp_arena *arena = &originals->arena;
    struct mp_strings *versions = mp_map_ensure(arena, &originals->versions, name, sizeof *versions);
    MP_PUSH(arena, versions, version);
    originals->count++;
}

static struct originals find_originals(const struct mp_catalog *folders, const struct survey *surveys, size_t count) {
    struct originals originals = {0};
    for (size_t i = 0; i < mp_catalog_count(folders); i++) {
        struct mp_identity model = mp_catalog_identity(&originals.arena, folders, i);
        add_original(&originals, model.name, model.version);
    }
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < surveys[i].models.count; k++) {
            const struct found_model *found = &surveys[i].models.items[k];
            if (!found->model.is_archive)
                add_original(&originals, found->name, found->version);
        }
    return originals;
}

/*
 * Beside a single model, a build of any version is an earlier one, since its version is raised in place. So is every
 * build when that model is too broken to give its name.
 */
static bool is_earlier_build(const struct originals *originals, const struct found_model *found) {
    if (!found->model.is_archive || !*found->name)
        return false;
    const struct mp_strings *versions = mp_map_get(&originals->versions, found->name);
    if (originals->count == 1)
        return versions || mp_map_get(&originals->versions, "");
    return versions && mp_strings_contain(versions, found->version);
}

struct mp_nested_models mp_nested_find(struct mp_arena *arena, struct mp_nested_sources sources,
                                       const struct mp_catalog *folders) {
    struct survey *surveys = mp_alloc(sources.count, sizeof *surveys);
    for (size_t i = 0; i < sources.count; i++)
        surveys[i].source = &sources.items[i];
    mp_workers_run(sources.count, survey_source, surveys);
    struct originals originals = find_originals(folders, surveys, sources.count);

    struct mp_nested_models models = {0};
    for (size_t i = 0; i < sources.count; i++) {
        struct survey *survey = &surveys[i];
        size_t before = models.count;
        for (size_t k = 0; k < survey->models.count; k++)
            if (!is_earlier_build(&originals, &survey->models.items[k]))
                MP_PUSH(arena, &models, survey->models.items[k].model);
        survey->source->listed.reason = NULL;
        if (models.count == before) {
            survey->source->listed.reason =
                survey->models.count ? "it is an earlier build of a model that is here too" : "it holds no model";
            mp_catalog_free(survey->source->kept);
            survey->source->kept = NULL;
        }
        mp_arena_adopt(arena, &survey->arena);
    }
    mp_arena_free(&originals.arena);
    free(surveys);
    return models;
}

int mp_nested_load(struct mp_package **out, const struct mp_nested_model *model, mp_catalog_loader *load,
                   struct mp_error *err) {
    if (model->source->kept)
        return load(out, model->source->kept, model->index, err);
    struct mp_catalog *catalog = NULL;
    *out = NULL;
    if (open_source(&catalog, model->source, err) < 0)
        return -1;
    /* It had one model when it was listed, so several mean that it was replaced since. */
    int rc = mp_catalog_count(catalog) == 1 ? load(out, catalog, 0, err) : mp_catalog_load_only(out, catalog, err);
    mp_catalog_free(catalog);
    return rc;
}
