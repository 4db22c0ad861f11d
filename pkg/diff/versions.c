// SPDX-License-Identifier: Apache-2.0
/* Finds, for each model of a catalog, the model of an earlier catalog that it continues. */
#include "diff/versions.h"

#include "base/map.h"
#include "base/text.h"
#include "base/version.h"
#include "model/identity.h"

#include <string.h>

struct model {
    size_t index;
    const char *path;
    const char *name, *version; /* NULL until they are read */
    bool is_paired;
};

struct models {
    struct model **items;
    size_t count;
};

struct side {
    struct mp_arena *arena;
    const struct mp_catalog *catalog;
    struct models all;
    struct mp_map by_path;
    struct mp_map families; /* of struct models, oldest first; filled when first needed */
};

static struct side side_of(struct mp_arena *arena, const struct mp_catalog *catalog) {
    struct side side = {arena, catalog};
    for (size_t i = 0; !mp_catalog_is_empty(catalog) && i < mp_catalog_count(catalog); i++) {
        struct model *model = mp_arena_alloc(arena, 1, sizeof *model);
        *model = (struct model){.index = i, .path = mp_catalog_path(catalog, i)};
        MP_PUSH(arena, &side.all, model);
        mp_map_put(arena, &side.by_path, model->path, model);
    }
    return side;
}

static void read_name(const struct side *side, struct model *model) {
    if (model->name)
        return;
    struct mp_identity identity = mp_catalog_identity(side->arena, side->catalog, model->index);
    model->name = identity.name;
    model->version = identity.version;
}

/* Models whose names cannot be read are related by their topmost folder. */
static const char *family_name(const struct side *side, struct model *model) {
    read_name(side, model);
    return *model->name ? model->name
                        : mp_arena_printf(side->arena, "/%.*s", (int)strcspn(model->path, "/"), model->path);
}

static int oldest_first(const void *left, const void *right) {
    const struct model *a = *(struct model *const *)left, *b = *(struct model *const *)right;
    int order = mp_semver_compare(a->version, b->version);
    return order ? order : mp_semver_compare(a->path, b->path);
}

static struct models family_in(struct side *side, const char *name) {
    if (!side->families.count) {
        for (size_t i = 0; i < side->all.count; i++)
            read_name(side, side->all.items[i]);
        struct models sorted = {0};
        for (size_t i = 0; i < side->all.count; i++)
            MP_PUSH(side->arena, &sorted, side->all.items[i]);
        mp_sort(sorted.items, sorted.count, sizeof *sorted.items, oldest_first);
        for (size_t i = 0; i < sorted.count; i++) {
            struct models *family =
                mp_map_ensure(side->arena, &side->families, family_name(side, sorted.items[i]), sizeof *family);
            MP_PUSH(side->arena, family, sorted.items[i]);
        }
    }
    const struct models *family = mp_map_get(&side->families, name);
    return family ? *family : (struct models){0};
}

/* The newest one that is not newer than `version`, or NULL. */
static struct model *newest_up_to(struct models family, const char *version) {
    size_t low = 0, high = family.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (mp_semver_compare(family.items[middle]->version, version) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? family.items[low - 1] : NULL;
}

struct mp_model_pairs mp_pair_models(struct mp_arena *arena, const struct mp_catalog *before,
                                     const struct mp_catalog *after) {
    struct side old = side_of(arena, before), new = side_of(arena, after);
    struct mp_model_pairs pairs = {0};
    for (size_t i = 0; i < new.all.count; i++) {
        struct model *model = new.all.items[i], *earlier = mp_map_get(&old.by_path, model->path);
        if (earlier && mp_catalog_same_files(before, earlier->index, after, i)) {
            earlier->is_paired = true;
            continue;
        }
        const char *family = family_name(&new, model);
        if (!earlier)
            earlier = newest_up_to(family_in(&old, family), model->version);
        if (earlier)
            earlier->is_paired = true;
        MP_PUSH(arena, &pairs,
                (struct mp_model_pair){earlier ? earlier->index : MP_NO_MODEL, i, model->name, model->version});
    }
    for (size_t i = 0; i < old.all.count; i++) {
        struct model *model = old.all.items[i];
        if (model->is_paired)
            continue;
        struct models left = family_in(&new, family_name(&old, model));
        bool is_superseded = left.count && mp_semver_compare(left.items[left.count - 1]->version, model->version) >= 0;
        MP_PUSH(arena, &pairs, (struct mp_model_pair){i, MP_NO_MODEL, model->name, model->version, is_superseded});
    }
    return pairs;
}
