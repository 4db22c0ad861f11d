// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "design/input.h"
#include "eval/models.h"

/* A manifest that became a component. */
struct mp_design_object {
    const struct mp_document *document;
    const char *id, *file, *kind, *name;
    const char *group;
    const char *namespace; /* "" for a kind that is not namespaced */
    /* `root` is NULL for one of Kubernetes' own kinds that no loaded model has. */
    struct mp_eval_registered_component definition;
    const struct mp_node *component;
    const struct mp_design_object *first; /* of its twins (see twins.h); itself if it has none */
    size_t number;                        /* among them, from 1 */
};

struct mp_design_objects {
    const struct mp_design_object **items;
    size_t count;
};

struct mp_made_design {
    struct mp_node *design;
    struct mp_design_objects objects;
    struct mp_map by_id;
    struct mp_map left_out; /* the kinds that no model has */
    size_t twins;           /* objects that are not the first of their name */
};

/* The models to load for these manifests. */
struct mp_eval_needs mp_design_needs(struct mp_arena *arena, const struct mp_design_input *input);
/* The same manifests always give the same design. It borrows from them and from the models. */
struct mp_made_design mp_design_convert(struct mp_arena *arena, struct mp_findings *findings,
                                        const struct mp_design_input *input, const struct mp_eval_models *models);
/* Puts back what evaluation takes from each component and a stored design has. */
void mp_design_complete(struct mp_arena *arena, struct mp_node *evaluated, const struct mp_made_design *conversion);
