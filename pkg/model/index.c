// SPDX-License-Identifier: Apache-2.0
/* Looks up the components of other models by name, reading each model only when it is needed. */
#include "model/index.h"

#include "base/fs.h"
#include "base/map.h"
#include "base/text.h"
#include "base/version.h"
#include "model/identity.h"
#include "model/views.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    FEW_MODELS = 16,        /* up to here any model may be read in a search; beyond, file names guide it */
    MOST_OWNERS = 64,       /* models of different names that a search for one kind reads */
    CACHE_BYTES = 48 << 20, /* of schemas; twice the largest real model */
};

struct kind {
    bool is_annotation;
    struct mp_strings schemas;
};

/* One version of one model. */
struct indexed_model {
    const struct mp_catalog *catalog;
    size_t position; /* in its catalog */
    size_t order;    /* in which it was added */
    const char *name;
    const char *version;
    bool has_file_names;
    struct mp_map file_names; /* without folder and extension */
    /* Once it has been read. A model that cannot be read has no kinds. */
    bool is_read;
    bool is_incomplete;
    struct mp_map kinds;
    struct mp_strings kind_names;
    bool is_cached; /* the schemas of `kinds` are in `cache` */
    struct mp_arena cache;
    size_t last_use;
};

struct model_list {
    struct indexed_model **items;
    size_t count;
};

struct mp_model_index {
    pthread_mutex_t lock;
    struct mp_arena arena;
    struct mp_map catalogs; /* those that were added */
    struct model_list all;
    size_t indexed;        /* how many of `all` are in `by_name` */
    struct mp_map by_name; /* of struct model_list, newest first */
    struct mp_map by_file; /* of struct model_list: the models with a file of that name */
    size_t file_indexed;   /* how many of `all` are in `by_file` */
    struct model_list cached;
    size_t clock;
};

struct mp_model_index *mp_model_index_new(void) {
    struct mp_model_index *index = mp_alloc(1, sizeof *index);
    pthread_mutex_init(&index->lock, NULL);
    return index;
}

void mp_model_index_add(struct mp_model_index *index, const struct mp_catalog *catalog) {
    pthread_mutex_lock(&index->lock);
    void **added = mp_map_slot_ptr(&index->arena, &index->catalogs, catalog);
    for (size_t i = 0; !*added && i < mp_catalog_count(catalog); i++) {
        struct indexed_model *model = mp_arena_alloc(&index->arena, 1, sizeof *model);
        *model = (struct indexed_model){.catalog = catalog, .position = i, .order = index->all.count};
        MP_PUSH(&index->arena, &index->all, model);
    }
    *added = (void *)catalog;
    pthread_mutex_unlock(&index->lock);
}

void mp_model_index_free(struct mp_model_index *index) {
    if (!index)
        return;
    for (size_t i = 0; i < index->cached.count; i++)
        mp_arena_free(&index->cached.items[i]->cache);
    mp_arena_free(&index->arena);
    pthread_mutex_destroy(&index->lock);
    free(index);
}

/* A selector may name a version with or without its v. */
static bool is_same_version(const char *a, const char *b) {
    return mp_text_equal(*a == 'v' ? a + 1 : a, *b == 'v' ? b + 1 : b);
}

static int newest_first(const void *left, const void *right) {
    const struct indexed_model *a = *(struct indexed_model *const *)left, *b = *(struct indexed_model *const *)right;
    int order = mp_semver_compare(b->version, a->version);
    return order ? order : (a->order > b->order) - (a->order < b->order);
}

static struct model_list *list_at(struct mp_model_index *index, struct mp_map *lists, const char *key) {
    struct model_list *list = mp_map_get(lists, key);
    if (!list) {
        list = mp_arena_alloc(&index->arena, 1, sizeof *list);
        mp_map_put(&index->arena, lists, mp_arena_strdup(&index->arena, key), list);
    }
    return list;
}

static void read_name(struct mp_model_index *index, struct indexed_model *model) {
    struct mp_identity identity = mp_catalog_identity(&index->arena, model->catalog, model->position);
    model->name = identity.name;
    model->version = identity.version;
}

static void index_names(struct mp_model_index *index) {
    if (index->indexed == index->all.count)
        return;
    for (; index->indexed < index->all.count; index->indexed++)
        read_name(index, index->all.items[index->indexed]);
    mp_sort(index->all.items, index->all.count, sizeof *index->all.items, newest_first);
    index->by_name = (struct mp_map){0};
    index->by_file = (struct mp_map){0};
    index->file_indexed = 0;
    for (size_t i = 0; i < index->all.count; i++) {
        struct indexed_model *model = index->all.items[i];
        struct model_list *list = list_at(index, &index->by_name, model->name);
        MP_PUSH(&index->arena, list, model);
    }
}

static struct model_list versions_of(struct mp_model_index *index, const char *name) {
    index_names(index);
    const struct model_list *list = *name ? mp_map_get(&index->by_name, name) : NULL;
    return list ? *list : (struct model_list){0};
}

static struct mp_strings file_names_of(struct mp_arena *arena, const struct indexed_model *model) {
    struct mp_strings names = mp_catalog_paths(arena, model->catalog, model->position);
    for (size_t i = 0; i < names.count; i++) {
        const char *base = mp_path_base(names.items[i]);
        const char *extension = strrchr(base, '.');
        names.items[i] = extension ? mp_arena_strndup(arena, base, (size_t)(extension - base)) : base;
    }
    return names;
}

/* Goes by file names even for a model that was read, so that the order of look-ups cannot change an answer. */
static bool may_have(struct mp_model_index *index, struct indexed_model *model, const char *kind) {
    if (index->all.count <= FEW_MODELS)
        return true;
    if (!model->has_file_names) {
        struct mp_arena scratch = {0};
        struct mp_strings names = file_names_of(&scratch, model);
        for (size_t i = 0; i < names.count; i++)
            mp_map_put(&index->arena, &model->file_names, mp_arena_strdup(&index->arena, names.items[i]), model);
        mp_arena_free(&scratch);
        model->has_file_names = true;
    }
    return mp_map_get(&model->file_names, kind) != NULL;
}

/* Drops the schemas of the models that were used longest ago, but never those of the last. */
static void make_room(struct mp_model_index *index) {
    struct model_list *cached = &index->cached;
    while (cached->count > 1) {
        size_t total = 0, oldest = 0;
        for (size_t i = 0; i < cached->count; i++) {
            total += cached->items[i]->cache.total;
            oldest = cached->items[i]->last_use < cached->items[oldest]->last_use ? i : oldest;
        }
        if (total <= CACHE_BYTES)
            return;
        mp_arena_free(&cached->items[oldest]->cache);
        cached->items[oldest]->is_cached = false;
        cached->items[oldest] = cached->items[--cached->count];
    }
}

static void keep_component(struct mp_model_index *index, struct indexed_model *model, const struct mp_node *root) {
    struct mp_component_view component = mp_component_view(root);
    struct kind *kind = mp_map_get(&model->kinds, component.kind);
    if (!kind) {
        const char *name = mp_arena_strdup(&index->arena, component.kind);
        kind = mp_arena_alloc(&index->arena, 1, sizeof *kind);
        kind->is_annotation = component.is_annotation;
        mp_map_put(&index->arena, &model->kinds, name, kind);
        MP_PUSH(&index->arena, &model->kind_names, name);
    }
    MP_PUSH(&model->cache, &kind->schemas, mp_arena_strdup(&model->cache, mp_node_text(component.schema, "")));
}

bool mp_model_index_is_incomplete(const struct mp_package *package) {
    for (size_t i = 0; i < package->files.count; i++) {
        const struct mp_file *file = package->files.items[i];
        if (file->role == MP_FILE_ASSET || file->role == MP_FILE_SKIPPED ||
            mp_text_starts_with(file->path, "relationships/") || mp_text_starts_with(file->path, "model."))
            continue;
        if (!file->definition_count)
            return true;
        for (size_t k = 0; k < file->definition_count; k++) {
            const struct mp_definition *definition = package->definitions.items[file->first_definition + k];
            if (definition->kind == MP_KIND_UNKNOWN ||
                (definition->kind == MP_KIND_COMPONENT && !*mp_component_view(definition->packed).kind))
                return true;
        }
    }
    return false;
}

static void read_model(struct mp_model_index *index, struct indexed_model *model) {
    struct mp_package *package = NULL;
    struct mp_error ignored;
    for (size_t i = 0; i < model->kind_names.count; i++)
        ((struct kind *)mp_map_get(&model->kinds, model->kind_names.items[i]))->schemas = (struct mp_strings){0};
    bool is_loaded = mp_catalog_load(&package, model->catalog, model->position, &ignored) == 0;
    for (size_t i = 0; is_loaded && i < package->components.count; i++)
        keep_component(index, model, package->components.items[i]->packed);
    model->is_incomplete = is_loaded && mp_model_index_is_incomplete(package);
    mp_package_free(package);
    mp_strings_sort(&model->kind_names);
    model->is_read = true;
    model->is_cached = true;
    model->last_use = ++index->clock;
    MP_PUSH(&index->arena, &index->cached, model);
    make_room(index);
}

static const struct kind *kind_in(struct mp_model_index *index, struct indexed_model *model, const char *name) {
    if (!model->is_read)
        read_model(index, model);
    return mp_map_get(&model->kinds, name);
}

static bool look_up(struct mp_model_index_component *out, struct mp_arena *arena, struct mp_model_index *index,
                    struct indexed_model *model, const char *name) {
    const struct kind *kind = kind_in(index, model, name);
    out->has_model |= model->kinds.count > 0;
    out->is_incomplete |= model->is_incomplete;
    if (!kind)
        return false;
    if (!model->is_cached)
        read_model(index, model);
    model->last_use = ++index->clock;
    out->has_kind = true;
    out->is_annotation = kind->is_annotation;
    out->version = mp_arena_strdup(arena, model->version);
    for (size_t i = 0; i < kind->schemas.count; i++)
        MP_PUSH(arena, &out->schemas, mp_arena_strdup(arena, kind->schemas.items[i]));
    return true;
}

struct mp_model_index_component mp_model_index_find(struct mp_arena *arena, struct mp_model_index *index,
                                                    const char *model, const char *version, const char *kind) {
    struct mp_model_index_component found = {.version = ""};
    if (!index)
        return found;
    pthread_mutex_lock(&index->lock);
    struct model_list versions = versions_of(index, model);
    for (size_t i = 0; version && *version && !found.has_kind && i < versions.count; i++)
        if (is_same_version(versions.items[i]->version, version))
            look_up(&found, arena, index, versions.items[i], kind);
    for (size_t i = 0; !found.has_kind && i < versions.count; i++)
        if (!found.has_model || may_have(index, versions.items[i], kind))
            look_up(&found, arena, index, versions.items[i], kind);
    pthread_mutex_unlock(&index->lock);
    return found;
}

bool mp_model_index_may_have(struct mp_model_index *index, const char *model, const char *kind) {
    bool possible = false;
    if (!index)
        return false;
    pthread_mutex_lock(&index->lock);
    struct model_list versions = versions_of(index, model);
    for (size_t i = 0; !possible && i < versions.count; i++)
        possible = may_have(index, versions.items[i], kind);
    pthread_mutex_unlock(&index->lock);
    return possible;
}

struct mp_strings mp_model_index_kinds(struct mp_arena *arena, struct mp_model_index *index, const char *model) {
    struct mp_strings kinds = {0};
    if (!index)
        return kinds;
    pthread_mutex_lock(&index->lock);
    struct model_list versions = versions_of(index, model);
    for (size_t i = 0; kinds.count == 0 && i < versions.count; i++) {
        if (!versions.items[i]->is_read)
            read_model(index, versions.items[i]);
        const struct mp_strings *names = &versions.items[i]->kind_names;
        for (size_t k = 0; k < names->count; k++)
            MP_PUSH(arena, &kinds, mp_arena_strdup(arena, names->items[k]));
    }
    pthread_mutex_unlock(&index->lock);
    return kinds;
}

static struct model_list owner_candidates(struct mp_model_index *index, const char *kind) {
    index_names(index);
    if (index->all.count <= FEW_MODELS)
        return index->all;
    for (; index->file_indexed < index->all.count; index->file_indexed++) {
        struct indexed_model *model = index->all.items[index->file_indexed];
        struct mp_arena scratch = {0};
        struct mp_strings names = file_names_of(&scratch, model);
        for (size_t i = 0; i < names.count; i++) {
            struct model_list *list = list_at(index, &index->by_file, names.items[i]);
            bool is_listed = false;
            for (size_t k = 0; !is_listed && k < list->count; k++)
                is_listed = mp_text_equal(list->items[k]->name, model->name);
            if (!is_listed && list->count < MOST_OWNERS)
                MP_PUSH(&index->arena, list, model);
        }
        mp_arena_free(&scratch);
    }
    const struct model_list *list = mp_map_get(&index->by_file, kind);
    return list ? *list : (struct model_list){0};
}

struct mp_strings mp_model_index_owners(struct mp_arena *arena, struct mp_model_index *index, const char *kind) {
    struct mp_strings owners = {0};
    if (!index)
        return owners;
    pthread_mutex_lock(&index->lock);
    struct model_list candidates = owner_candidates(index, kind);
    for (size_t i = 0; i < candidates.count; i++) {
        const char *name = candidates.items[i]->name;
        if (*name && !mp_strings_contain(&owners, name) && kind_in(index, candidates.items[i], kind))
            MP_PUSH(arena, &owners, mp_arena_strdup(arena, name));
    }
    pthread_mutex_unlock(&index->lock);
    return owners;
}

void mp_model_index_locate(struct mp_model_locations *out, struct mp_arena *arena, struct mp_model_index *index,
                           const char *model) {
    pthread_mutex_lock(&index->lock);
    index_names(index);
    const struct model_list *versions = model ? mp_map_get(&index->by_name, model) : &index->all;
    for (size_t i = 0; versions && i < versions->count; i++)
        MP_PUSH(arena, out, (struct mp_model_location){versions->items[i]->catalog, versions->items[i]->position});
    pthread_mutex_unlock(&index->lock);
}
