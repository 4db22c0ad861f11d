// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "model/catalog.h"

/* Other models, found by name and read only when a selector asks for them. Look-ups are safe from several threads. */
struct mp_model_index;

MP_NEVER_NULL struct mp_model_index *mp_model_index_new(void);
/* Reads nothing yet. The catalog must outlive the index. Adding it again does nothing. */
void mp_model_index_add(struct mp_model_index *index, const struct mp_catalog *catalog);
void mp_model_index_free(struct mp_model_index *index);

/* Whether a faulty file of the package may be a component, so that a kind which seems absent may be there. */
bool mp_model_index_is_incomplete(const struct mp_package *package);

/* What the index knows of one kind. It lives in the caller's arena. */
struct mp_model_index_component {
    bool has_model;
    bool has_kind;
    bool is_annotation;
    bool is_incomplete;        /* a version that was asked has a component that cannot be read */
    const char *version;       /* of the model that answered */
    struct mp_strings schemas; /* one for each component of that kind; see mp_schema_parse() */
};

/*
 * Asks the model of that name: in the given version if that is loaded, else the newest version that has the kind.
 * `index` and `version` may be NULL.
 */
struct mp_model_index_component mp_model_index_find(struct mp_arena *arena, struct mp_model_index *index,
                                                    const char *model, const char *version, const char *kind);
/* The kinds of the newest version of a model, sorted; none if it is not loaded. */
struct mp_strings mp_model_index_kinds(struct mp_arena *arena, struct mp_model_index *index, const char *model);
/* The names of the models that have this kind. In a large catalog it goes by the names of the files. */
struct mp_strings mp_model_index_owners(struct mp_arena *arena, struct mp_model_index *index, const char *kind);
/* False when mp_model_index_find() is not worth asking, as far as can be told without reading a model. */
bool mp_model_index_may_have(struct mp_model_index *index, const char *model, const char *kind);

/* Where one version of a model is. */
struct mp_model_location {
    const struct mp_catalog *catalog;
    size_t index;
};
struct mp_model_locations {
    struct mp_model_location *items;
    size_t count;
};
/* Adds every version of the model to `out`. The name "" gives the models whose name cannot be read, and NULL all. */
void mp_model_index_locate(struct mp_model_locations *out, struct mp_arena *arena, struct mp_model_index *index,
                           const char *model);
