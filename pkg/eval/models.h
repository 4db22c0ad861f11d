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
    MP_VEC(struct mp_package *) packages;
    struct mp_map components;
    struct mp_map needed;      /* the names of the models that the design needs */
    struct mp_strings pending; /* those of them that have not been looked up yet */
};

struct mp_catalogs {
    const struct mp_catalog **items;
    size_t count;
};

/* Of a catalog with several models, only those are read that the design names or that its relationships can add. */
int mp_eval_models_load(struct mp_eval_models *models, struct mp_catalogs catalogs, const struct mp_node *design,
                        struct mp_error *err);
void mp_eval_models_free(struct mp_eval_models *models);
