// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "meshery/paging.h"
#include "model/package.h"

/* The models that a server holds. */

struct mp_registered_model {
    const char *id;
    const char *name;
    const char *version; /* model.version */
    const char *registrant_id;
    const char *registrant_kind;
    size_t components; /* attached rows, hidden ones too */
    size_t relationships;
    size_t listed;       /* how often the server lists it: once for each import */
    struct mp_node *row; /* as listed */
};

struct mp_registered_models {
    struct mp_registered_model *items;
    size_t count;
};

/* Each is exact, and NULL means any. */
struct mp_model_filter {
    const char *name;
    const char *version;
    const char *id;
};

/*
 * Servers from before February 2025 list only enabled models, unless they are asked for one other status. This says
 * whether a model of this status is found there by the functions below.
 */
bool mp_registered_finds_status(const char *status);
/* The rows of a list of models. From an old server, also the hidden ones of the same version (or NULL), of any name. */
int mp_registered_list(struct mp_rows *out, struct mp_arena *arena, struct mp_client *client, const char *path,
                       const char *version, struct mp_error *err);

/* Each matching model once, in the server's order, without its definitions. All of it lives in `arena`. */
int mp_registered_find(struct mp_registered_models *out, struct mp_arena *arena, struct mp_client *client,
                       struct mp_model_filter filter, struct mp_error *err);
struct mp_registered_models mp_registered_filter(struct mp_arena *arena, struct mp_registered_models models,
                                                 struct mp_model_filter filter);
/* By name, then from the oldest version to the newest, then by id. */
void mp_registered_sort(struct mp_registered_models models);
/* The distinct models among the rows of a list. */
struct mp_registered_models mp_registered_distinct(struct mp_arena *arena, const struct mp_node *rows);

/* The model with every attached definition, hidden ones and connections too. The caller frees the package. */
int mp_registered_load(struct mp_package **out, struct mp_client *client, const char *id, struct mp_error *err);

/*
 * As mp_registered_find() for a name, a version and perhaps an id. Where the server allows, the same request also gives
 * the package of one of the models, which borrows from `arena` and is for the caller to free; else *loaded is NULL.
 */
int mp_registered_find_and_load(struct mp_registered_models *out, struct mp_package **loaded, struct mp_arena *arena,
                                struct mp_client *client, struct mp_model_filter filter, struct mp_error *err);

/* The package of a model's row that embeds its definitions. It takes over `arena`, which holds the row. */
MP_NEVER_NULL struct mp_package *mp_registered_unpack(struct mp_arena *arena, const char *origin, struct mp_node *row);
