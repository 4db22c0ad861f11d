// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "model/catalog.h"
#include "model/listing.h"

/* An archive or a linked folder that lies in a catalog, outside every model's folder. */
struct mp_nested_source {
    struct mp_listed listed;
    const char *display;
    mp_archive_reader *read_archive;
    size_t depth;            /* 1 in a SOURCE itself */
    bool in_archive;         /* else it is on disk */
    struct mp_catalog *kept; /* NULL if it is opened again for each use, to save memory */
};

struct mp_nested_model {
    struct mp_nested_source *source;
    size_t index; /* in that source */
    const char *display;
    struct mp_strings paths;
    bool is_archive;
    bool has_unread_layers;
};

struct mp_nested_models {
    struct mp_nested_model *items;
    size_t count;
};

struct mp_nested_sources {
    struct mp_nested_source *items;
    size_t count;
};

/* Whether a file outside every model's folder may stand for models. */
bool mp_nested_may_hold_models(const struct mp_listed *stray);

/*
 * The models in `sources`, which lie beside the model folders in `folders`. A source that cannot be opened counts as
 * one model, which then fails to load. One that gives no model gets the reason in its `listed`; the others get NULL.
 * The caller frees each `kept`.
 */
struct mp_nested_models mp_nested_find(struct mp_arena *arena, struct mp_nested_sources sources,
                                       const struct mp_catalog *folders);

/* `load` is mp_catalog_load() or mp_catalog_peek(). */
int mp_nested_load(struct mp_package **out, const struct mp_nested_model *model, mp_catalog_loader *load,
                   struct mp_error *err);
