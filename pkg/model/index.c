// SPDX-License-Identifier: Apache-2.0
#include "model/index.h"

#include "base/fs.h"
#include "base/map.h"
#include "base/text.h"
#include "model/views.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    FEW_MODELS = 16,        /* up to here any model may be read in a search; beyond, file names guide it */
    CACHE_BYTES = 48 << 20, /* of schemas; twice the largest real model */
};

struct kind {
    bool is_annotation;
    struct mp_strings schemas;
};

/* One version of one model. */
struct indexed_model {
    const struct mp_catalog *catalog;
    size_t index;
    size_t order;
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

struct model_versions {
    struct indexed_model **items;
    size_t count;
};

struct mp_model_index {
    pthread_mutex_t lock;
    struct mp_arena arena;
    struct mp_map catalogs; /* those that were added */
    struct model_versions all;
    size_t indexed;        /* how many of `all` are in `by_name` */
    struct mp_map by_name; /* of struct shelf, newest first */
    struct mp_map by_file; /* of struct shelf: the models with a file of that name */
    size_t filed;          /* how many of `all` are in `by_file` */
    struct model_versions cached;
    size_t clock;
};

struct mp_model_index *mp_model_index_new(void) {
    struct mp_model_index *model_index = mp_alloc(1, sizeof *model_index);
    pthread_mutex_init(&model_index->lock, NULL);
    return model_index;
}

void mp_model_index_add(struct mp_model_index *model_index, const struct mp_catalog *catalog) {
    pthread_mutex_lock(&model_index->lock);
    void **added = mp_map_slot_ptr(&model_index->arena, &model_index->catalogs, catalog);
    for (size_t i = 0; !*added && i < mp_catalog_count(catalog); i++) {
        struct indexed_model *model = mp_arena_alloc(&model_index->arena, 1, sizeof *model);
        *model = (struct indexed_model){.catalog = catalog, .index = i, .order = model_index->all.count};
        MP_PUSH(&model_index->arena, &model_index->all, model);
    }
    *added = (void *)catalog;
    pthread_mutex_unlock(&model_index->lock);
}

void mp_model_index_free(struct mp_model_index *model_index) {
    if (!model_index)
        return;
    for (size_t i = 0; i < model_index->cached.count; i++)
        mp_arena_free(&model_index->cached.items[i]->cache);
    mp_arena_free(&model_index->arena);
    pthread_mutex_destroy(&model_index->lock);
    free(model_index);
}

static bool is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

/* Runs of digits count as numbers, and a pre-release comes before its release. */
static int compare_versions(const char *a, const char *b) {
    a += *a == 'v';
    b += *b == 'v';
    while (*a && *b) {
        size_t a_len = strspn(a, "0123456789"), b_len = strspn(b, "0123456789");
        if (is_digit(*a) && is_digit(*b) && a_len != b_len)
            return a_len < b_len ? -1 : 1;
        size_t len = a_len && b_len ? a_len : 1;
        int order = strncmp(a, b, len);
        if (order != 0)
            return order;
        a += len;
        b += len;
    }
    if (*a)
        return *a == '-' ? -1 : 1;
    return *b ? (*b == '-' ? 1 : -1) : 0;
}

static int newest_first(const void *left, const void *right) {
    const struct indexed_model *a = *(struct indexed_model *const *)left, *b = *(struct indexed_model *const *)right;
    int order = compare_versions(b->version, a->version);
    return order ? order : (a->order > b->order) - (a->order < b->order);
}

static struct model_versions *shelf_at(struct mp_model_index *model_index, struct mp_map *versions_by_name,
                                       const char *key) {
    struct model_versions *model_versions = mp_map_get(versions_by_name, key);
    if (!model_versions) {
        model_versions = mp_arena_alloc(&model_index->arena, 1, sizeof *model_versions);
        mp_map_put(&model_index->arena, versions_by_name, mp_arena_strdup(&model_index->arena, key), model_versions);
    }
    return model_versions;
}

static void read_name(struct mp_model_index *model_index, struct indexed_model *model) {
    struct mp_package *package = NULL;
    struct mp_error ignored; /* a fault in another model fails nothing */
    bool is_named = mp_catalog_peek(&package, model->catalog, model->index, &ignored) == 0;
    model->name = mp_arena_strdup(&model_index->arena, is_named ? package->name : "");
    model->version = mp_arena_strdup(&model_index->arena, is_named ? package->version : "");
    mp_package_free(package);
}

static void index_names(struct mp_model_index *model_index) {
    if (model_index->indexed == model_index->all.count)
        return;
    for (; model_index->indexed < model_index->all.count; model_index->indexed++)
        read_name(model_index, model_index->all.items[model_index->indexed]);
    mp_sort(model_index->all.items, model_index->all.count, sizeof *model_index->all.items, newest_first);
    model_index->by_name = model_index->by_file = (struct mp_map){0};
    model_index->filed = 0;
    for (size_t i = 0; i < model_index->all.count; i++) {
        struct indexed_model *model = model_index->all.items[i];
        struct model_versions *model_versions = shelf_at(model_index, &model_index->by_name, model->name);
        MP_PUSH(&model_index->arena, model_versions, model);
    }
}

static struct model_versions versions_of(struct mp_model_index *model_index, const char *name) {
    index_names(model_index);
    const struct model_versions *model_versions = *name ? mp_map_get(&model_index->by_name, name) : NULL;
    return model_versions ? *model_versions : (struct model_versions){0};
}

static struct mp_strings file_names_of(struct mp_arena *arena, const struct indexed_model *model) {
    struct mp_strings names = mp_catalog_paths(arena, model->catalog, model->index);
    for (size_t i = 0; i < names.count; i++) {
        const char *base = mp_path_base(names.items[i]);
        const char *extension = strrchr(base, '.');
        names.items[i] = extension ? mp_arena_strndup(arena, base, (size_t)(extension - base)) : base;
    }
    return names;
}

/* The same whatever has been read so far, so that answers do not depend on the order of the questions. */
static bool may_have(struct mp_model_index *model_index, struct indexed_model *model, const char *kind) {
    if (model_index->all.count <= FEW_MODELS)
        return true;
    if (!model->has_file_names) {
        struct mp_arena scratch = {0};
        struct mp_strings names = file_names_of(&scratch, model);
        for (size_t i = 0; i < names.count; i++)
            mp_map_put(&model_index->arena, &model->file_names, mp_arena_strdup(&model_index->arena, names.items[i]),
                       model);
        mp_arena_free(&scratch);
        model->has_file_names = true;
    }
    return mp_map_get(&model->file_names, kind) != NULL;
}

/* Drops the schemas of the models that were used longest ago, but never those of the last. */
static void make_room(struct mp_model_index *model_index) {
    struct model_versions *cached = &model_index->cached;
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

static void keep_component(struct mp_model_index *model_index, struct indexed_model *model,
                           const struct mp_node *root) {
    struct mp_component_view component = mp_component_view(root);
    struct kind *kind = mp_map_get(&model->kinds, component.kind);
    if (!kind) {
        const char *name = mp_arena_strdup(&model_index->arena, component.kind);
        kind = mp_arena_alloc(&model_index->arena, 1, sizeof *kind);
        kind->is_annotation = component.is_annotation;
        mp_map_put(&model_index->arena, &model->kinds, name, kind);
        MP_PUSH(&model_index->arena, &model->kind_names, name);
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

static void read_model(struct mp_model_index *model_index, struct indexed_model *model) {
    struct mp_package *package = NULL;
    struct mp_error ignored;
    for (size_t i = 0; i < model->kind_names.count; i++)
        ((struct kind *)mp_map_get(&model->kinds, model->kind_names.items[i]))->schemas = (struct mp_strings){0};
    bool is_loaded = mp_catalog_load(&package, model->catalog, model->index, &ignored) == 0;
    for (size_t i = 0; is_loaded && i < package->components.count; i++)
        keep_component(model_index, model, package->components.items[i]->packed);
    model->is_incomplete = is_loaded && mp_model_index_is_incomplete(package);
    mp_package_free(package);
    mp_strings_sort(&model->kind_names);
    model->is_read = model->is_cached = true;
    model->last_use = ++model_index->clock;
    MP_PUSH(&model_index->arena, &model_index->cached, model);
    make_room(model_index);
}

static const struct kind *kind_in(struct mp_model_index *model_index, struct indexed_model *model, const char *name) {
    if (!model->is_read)
        read_model(model_index, model);
    return mp_map_get(&model->kinds, name);
}

static bool ask(struct mp_model_index_component *out, struct mp_arena *arena, struct mp_model_index *model_index,
                struct indexed_model *model, const char *name) {
    const struct kind *kind = kind_in(model_index, model, name);
    out->has_model |= model->kinds.count > 0;
    out->is_incomplete |= model->is_incomplete;
    if (!kind)
        return false;
    if (!model->is_cached)
        read_model(model_index, model);
    model->last_use = ++model_index->clock;
    out->has_kind = true;
    out->is_annotation = kind->is_annotation;
    out->version = mp_arena_strdup(arena, model->version);
    for (size_t i = 0; i < kind->schemas.count; i++)
        MP_PUSH(arena, &out->schemas, mp_arena_strdup(arena, kind->schemas.items[i]));
    return true;
}

struct mp_model_index_component mp_model_index_find(struct mp_arena *arena, struct mp_model_index *model_index,
                                                    const char *model, const char *version, const char *kind) {
    struct mp_model_index_component found = {.version = ""};
    if (!model_index)
        return found;
    pthread_mutex_lock(&model_index->lock);
    struct model_versions versions = versions_of(model_index, model);
    for (size_t i = 0; version && *version && !found.has_kind && i < versions.count; i++)
        if (compare_versions(versions.items[i]->version, version) == 0)
            ask(&found, arena, model_index, versions.items[i], kind);
    for (size_t i = 0; !found.has_kind && i < versions.count; i++)
        if (!found.has_model || may_have(model_index, versions.items[i], kind))
            ask(&found, arena, model_index, versions.items[i], kind);
    pthread_mutex_unlock(&model_index->lock);
    return found;
}

bool mp_model_index_may_have(struct mp_model_index *model_index, const char *model, const char *kind) {
    bool possible = false;
    if (!model_index)
        return false;
    pthread_mutex_lock(&model_index->lock);
    struct model_versions versions = versions_of(model_index, model);
    for (size_t i = 0; !possible && i < versions.count; i++)
        possible = may_have(model_index, versions.items[i], kind);
    pthread_mutex_unlock(&model_index->lock);
    return possible;
}

struct mp_strings mp_model_index_kinds(struct mp_arena *arena, struct mp_model_index *model_index, const char *model) {
    struct mp_strings kinds = {0};
    if (!model_index)
        return kinds;
    pthread_mutex_lock(&model_index->lock);
    struct model_versions versions = versions_of(model_index, model);
    for (size_t i = 0; kinds.count == 0 && i < versions.count; i++) {
        if (!versions.items[i]->is_read)
            read_model(model_index, versions.items[i]);
        const struct mp_strings *names = &versions.items[i]->kind_names;
        for (size_t k = 0; k < names->count; k++)
            MP_PUSH(arena, &kinds, mp_arena_strdup(arena, names->items[k]));
    }
    pthread_mutex_unlock(&model_index->lock);
    return kinds;
}

static struct model_versions likely_owners(struct mp_model_index *model_index, const char *kind) {
    index_names(model_index);
    if (model_index->all.count <= FEW_MODELS)
        return model_index->all;
    for (; model_index->filed < model_index->all.count; model_index->filed++) {
        struct indexed_model *model = model_index->all.items[model_index->filed];
        struct mp_arena scratch = {0};
        struct mp_strings names = file_names_of(&scratch, model);
        for (size_t i = 0; i < names.count; i++) {
            struct model_versions *model_versions = shelf_at(model_index, &model_index->by_file, names.items[i]);
            if (model_versions->count < FEW_MODELS)
                MP_PUSH(&model_index->arena, model_versions, model);
        }
        mp_arena_free(&scratch);
    }
    const struct model_versions *model_versions = mp_map_get(&model_index->by_file, kind);
    return model_versions ? *model_versions : (struct model_versions){0};
}

const char *mp_model_index_owner(struct mp_arena *arena, struct mp_model_index *model_index, const char *kind) {
    const char *owner = NULL;
    if (!model_index)
        return NULL;
    pthread_mutex_lock(&model_index->lock);
    struct model_versions candidates = likely_owners(model_index, kind);
    for (size_t i = 0; !owner && i < candidates.count; i++)
        if (*candidates.items[i]->name && kind_in(model_index, candidates.items[i], kind))
            owner = mp_arena_strdup(arena, candidates.items[i]->name);
    pthread_mutex_unlock(&model_index->lock);
    return owner;
}

void mp_model_index_locate(struct mp_model_locations *out, struct mp_arena *arena, struct mp_model_index *model_index,
                           const char *model) {
    pthread_mutex_lock(&model_index->lock);
    index_names(model_index);
    const struct model_versions *versions = mp_map_get(&model_index->by_name, model);
    for (size_t i = 0; versions && i < versions->count; i++)
        MP_PUSH(arena, out, (struct mp_model_location){versions->items[i]->catalog, versions->items[i]->index});
    pthread_mutex_unlock(&model_index->lock);
}
