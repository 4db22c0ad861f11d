// SPDX-License-Identifier: Apache-2.0
#include "validate/library.h"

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
struct shelved {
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

struct shelf {
    struct shelved **items;
    size_t count;
};

struct mp_library {
    pthread_mutex_t lock;
    struct mp_arena arena;
    struct shelf all;
    size_t indexed;        /* how many of `all` are in `by_name` */
    struct mp_map by_name; /* of struct shelf, newest first */
    struct mp_map by_file; /* of struct shelf: the models with a file of that name */
    size_t filed;          /* how many of `all` are in `by_file` */
    struct shelf cached;
    size_t clock;
};

struct mp_library *mp_library_new(void) {
    struct mp_library *library = mp_alloc(1, sizeof *library);
    pthread_mutex_init(&library->lock, NULL);
    return library;
}

void mp_library_add(struct mp_library *library, const struct mp_catalog *catalog) {
    pthread_mutex_lock(&library->lock);
    for (size_t i = 0; i < mp_catalog_count(catalog); i++) {
        struct shelved *model = mp_arena_alloc(&library->arena, 1, sizeof *model);
        *model = (struct shelved){.catalog = catalog, .index = i, .order = library->all.count};
        MP_PUSH(&library->arena, &library->all, model);
    }
    pthread_mutex_unlock(&library->lock);
}

void mp_library_free(struct mp_library *library) {
    if (!library)
        return;
    for (size_t i = 0; i < library->cached.count; i++)
        mp_arena_free(&library->cached.items[i]->cache);
    mp_arena_free(&library->arena);
    pthread_mutex_destroy(&library->lock);
    free(library);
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
    const struct shelved *a = *(struct shelved *const *)left, *b = *(struct shelved *const *)right;
    int order = compare_versions(b->version, a->version);
    return order ? order : (a->order > b->order) - (a->order < b->order);
}

static struct shelf *shelf_at(struct mp_library *library, struct mp_map *shelves, const char *key) {
    struct shelf *shelf = mp_map_get(shelves, key);
    if (!shelf) {
        shelf = mp_arena_alloc(&library->arena, 1, sizeof *shelf);
        mp_map_put(&library->arena, shelves, mp_arena_strdup(&library->arena, key), shelf);
    }
    return shelf;
}

static void read_name(struct mp_library *library, struct shelved *model) {
    struct mp_package *package = NULL;
    struct mp_error ignored; /* a fault in another model fails nothing */
    bool is_named = mp_catalog_peek(&package, model->catalog, model->index, &ignored) == 0;
    model->name = mp_arena_strdup(&library->arena, is_named ? package->name : "");
    model->version = mp_arena_strdup(&library->arena, is_named ? package->version : "");
    mp_package_free(package);
}

static void index_names(struct mp_library *library) {
    if (library->indexed == library->all.count)
        return;
    for (; library->indexed < library->all.count; library->indexed++)
        read_name(library, library->all.items[library->indexed]);
    mp_sort(library->all.items, library->all.count, sizeof *library->all.items, newest_first);
    library->by_name = library->by_file = (struct mp_map){0};
    library->filed = 0;
    for (size_t i = 0; i < library->all.count; i++) {
        struct shelved *model = library->all.items[i];
        struct shelf *shelf = shelf_at(library, &library->by_name, model->name);
        MP_PUSH(&library->arena, shelf, model);
    }
}

static struct shelf versions_of(struct mp_library *library, const char *name) {
    index_names(library);
    const struct shelf *shelf = *name ? mp_map_get(&library->by_name, name) : NULL;
    return shelf ? *shelf : (struct shelf){0};
}

static struct mp_strings file_names_of(struct mp_arena *arena, const struct shelved *model) {
    struct mp_strings names = mp_catalog_paths(arena, model->catalog, model->index);
    for (size_t i = 0; i < names.count; i++) {
        const char *base = mp_path_base(names.items[i]);
        const char *extension = strrchr(base, '.');
        names.items[i] = extension ? mp_arena_strndup(arena, base, (size_t)(extension - base)) : base;
    }
    return names;
}

/* The same whatever has been read so far, so that answers do not depend on the order of the questions. */
static bool may_have(struct mp_library *library, struct shelved *model, const char *kind) {
    if (library->all.count <= FEW_MODELS)
        return true;
    if (!model->has_file_names) {
        struct mp_arena scratch = {0};
        struct mp_strings names = file_names_of(&scratch, model);
        for (size_t i = 0; i < names.count; i++)
            mp_map_put(&library->arena, &model->file_names, mp_arena_strdup(&library->arena, names.items[i]), model);
        mp_arena_free(&scratch);
        model->has_file_names = true;
    }
    return mp_map_get(&model->file_names, kind) != NULL;
}

/* Drops the schemas of the models that were used longest ago, but never those of the last. */
static void make_room(struct mp_library *library) {
    struct shelf *cached = &library->cached;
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

static void keep_component(struct mp_library *library, struct shelved *model, const struct mp_node *root) {
    struct mp_component_view component = mp_component_view(root);
    struct kind *kind = mp_map_get(&model->kinds, component.kind);
    if (!kind) {
        const char *name = mp_arena_strdup(&library->arena, component.kind);
        kind = mp_arena_alloc(&library->arena, 1, sizeof *kind);
        kind->is_annotation = component.is_annotation;
        mp_map_put(&library->arena, &model->kinds, name, kind);
        MP_PUSH(&library->arena, &model->kind_names, name);
    }
    MP_PUSH(&model->cache, &kind->schemas, mp_arena_strdup(&model->cache, mp_node_text(component.schema, "")));
}

bool mp_library_is_incomplete(const struct mp_package *package) {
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

static void read_model(struct mp_library *library, struct shelved *model) {
    struct mp_package *package = NULL;
    struct mp_error ignored;
    for (size_t i = 0; i < model->kind_names.count; i++)
        ((struct kind *)mp_map_get(&model->kinds, model->kind_names.items[i]))->schemas = (struct mp_strings){0};
    bool is_loaded = mp_catalog_load(&package, model->catalog, model->index, &ignored) == 0;
    for (size_t i = 0; is_loaded && i < package->components.count; i++)
        keep_component(library, model, package->components.items[i]->packed);
    model->is_incomplete = is_loaded && mp_library_is_incomplete(package);
    mp_package_free(package);
    mp_strings_sort(&model->kind_names);
    model->is_read = model->is_cached = true;
    model->last_use = ++library->clock;
    MP_PUSH(&library->arena, &library->cached, model);
    make_room(library);
}

static const struct kind *kind_in(struct mp_library *library, struct shelved *model, const char *name) {
    if (!model->is_read)
        read_model(library, model);
    return mp_map_get(&model->kinds, name);
}

static bool ask(struct mp_library_component *out, struct mp_arena *arena, struct mp_library *library,
                struct shelved *model, const char *name) {
    const struct kind *kind = kind_in(library, model, name);
    out->has_model |= model->kinds.count > 0;
    out->is_incomplete |= model->is_incomplete;
    if (!kind)
        return false;
    if (!model->is_cached)
        read_model(library, model);
    model->last_use = ++library->clock;
    out->has_kind = true;
    out->is_annotation = kind->is_annotation;
    out->version = mp_arena_strdup(arena, model->version);
    for (size_t i = 0; i < kind->schemas.count; i++)
        MP_PUSH(arena, &out->schemas, mp_arena_strdup(arena, kind->schemas.items[i]));
    return true;
}

struct mp_library_component mp_library_find(struct mp_arena *arena, struct mp_library *library, const char *model,
                                            const char *version, const char *kind) {
    struct mp_library_component found = {.version = ""};
    if (!library)
        return found;
    pthread_mutex_lock(&library->lock);
    struct shelf versions = versions_of(library, model);
    for (size_t i = 0; version && *version && !found.has_kind && i < versions.count; i++)
        if (compare_versions(versions.items[i]->version, version) == 0)
            ask(&found, arena, library, versions.items[i], kind);
    for (size_t i = 0; !found.has_kind && i < versions.count; i++)
        if (!found.has_model || may_have(library, versions.items[i], kind))
            ask(&found, arena, library, versions.items[i], kind);
    pthread_mutex_unlock(&library->lock);
    return found;
}

bool mp_library_may_have(struct mp_library *library, const char *model, const char *kind) {
    bool possible = false;
    if (!library)
        return false;
    pthread_mutex_lock(&library->lock);
    struct shelf versions = versions_of(library, model);
    for (size_t i = 0; !possible && i < versions.count; i++)
        possible = may_have(library, versions.items[i], kind);
    pthread_mutex_unlock(&library->lock);
    return possible;
}

struct mp_strings mp_library_kinds(struct mp_arena *arena, struct mp_library *library, const char *model) {
    struct mp_strings kinds = {0};
    if (!library)
        return kinds;
    pthread_mutex_lock(&library->lock);
    struct shelf versions = versions_of(library, model);
    for (size_t i = 0; kinds.count == 0 && i < versions.count; i++) {
        if (!versions.items[i]->is_read)
            read_model(library, versions.items[i]);
        const struct mp_strings *names = &versions.items[i]->kind_names;
        for (size_t k = 0; k < names->count; k++)
            MP_PUSH(arena, &kinds, mp_arena_strdup(arena, names->items[k]));
    }
    pthread_mutex_unlock(&library->lock);
    return kinds;
}

static struct shelf likely_owners(struct mp_library *library, const char *kind) {
    index_names(library);
    if (library->all.count <= FEW_MODELS)
        return library->all;
    for (; library->filed < library->all.count; library->filed++) {
        struct shelved *model = library->all.items[library->filed];
        struct mp_arena scratch = {0};
        struct mp_strings names = file_names_of(&scratch, model);
        for (size_t i = 0; i < names.count; i++) {
            struct shelf *shelf = shelf_at(library, &library->by_file, names.items[i]);
            if (shelf->count < FEW_MODELS)
                MP_PUSH(&library->arena, shelf, model);
        }
        mp_arena_free(&scratch);
    }
    const struct shelf *shelf = mp_map_get(&library->by_file, kind);
    return shelf ? *shelf : (struct shelf){0};
}

const char *mp_library_owner(struct mp_arena *arena, struct mp_library *library, const char *kind) {
    const char *owner = NULL;
    if (!library)
        return NULL;
    pthread_mutex_lock(&library->lock);
    struct shelf candidates = likely_owners(library, kind);
    for (size_t i = 0; !owner && i < candidates.count; i++)
        if (*candidates.items[i]->name && kind_in(library, candidates.items[i], kind))
            owner = mp_arena_strdup(arena, candidates.items[i]->name);
    pthread_mutex_unlock(&library->lock);
    return owner;
}
