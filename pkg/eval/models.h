// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/map.h"
#include "eval/eval.h"
#include "model/catalog.h"

/* Models from disk, standing in for a server's registry. Zeroed, it is empty; it must not move once loaded. */
struct mp_eval_models {
    struct mp_arena arena;
    struct mp_eval_scope scope;
    struct mp_strings notes; /* a line for each thing that a server would leave out */
    bool is_from_server;
    MP_VEC(struct mp_package *) packages;
    struct mp_map components;
    struct mp_map kinds;
    struct mp_map needed;      /* the names of the models that the design needs */
    struct mp_strings pending; /* those of them that have not been looked up yet */
};

/* What decides which models of a catalog are read. */
struct mp_eval_needs {
    struct mp_strings models; /* by name */
    struct mp_strings kinds;  /* every model that has one of them */
};
struct mp_eval_needs mp_eval_needs_of(struct mp_arena *arena, const struct mp_node *design);

/* Of a catalog with several models, only those are read that are needed or that their relationships can add. */
int mp_eval_models_load(struct mp_eval_models *models, struct mp_catalogs catalogs, struct mp_eval_needs needs,
                        struct mp_error *err);
/* Takes over a model that a server has registered already. */
void mp_eval_models_adopt(struct mp_eval_models *models, struct mp_package *package);

struct mp_eval_registered_components {
    struct mp_eval_registered_component *items;
    size_t count;
};
/* The enabled components of this kind, in any model and API group. */
struct mp_eval_registered_components mp_eval_models_of_kind(const struct mp_eval_models *models, const char *kind);
void mp_eval_models_free(struct mp_eval_models *models);
