// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/error.h"
#include "model/relationship.h"

/* Relationship evaluation as Meshery's two engines do it. Everything lives in the caller's arena. */

/* The zero value is what a stock server runs. */
enum mp_engine { MP_ENGINE_REGO, MP_ENGINE_GO };
enum { MP_ENGINE_COUNT = 2 };

/* "rego" and "go". */
const char *mp_engine_name(enum mp_engine engine);
bool mp_engine_parse(enum mp_engine *out, const char *name);

struct mp_eval_definition {
    const struct mp_node *root;         /* a relationship as it is registered */
    const struct mp_node *model;        /* the definition of the model that owns it; NULL means root's own `model` */
    const char *origin;                 /* names it in messages; may be NULL */
    const struct mp_relationship *view; /* from mp_relationship_of_definition(), if the caller has it; else NULL */
};

/* An enabled component. `root` is NULL when there is none. */
struct mp_eval_registered_component {
    const struct mp_node *root;
    const struct mp_node *model; /* NULL means root's own `model` */
};

/* What is registered. The trees must outlive the result. */
struct mp_eval_scope {
    MP_VEC(struct mp_eval_definition) definitions; /* those of enabled models; the engine picks the ones in scope */
    /* The first hit; an empty model or API version does not filter. Asked once for each question. May be NULL. */
    struct mp_eval_registered_component (*find_component)(void *context, const char *kind, const char *model,
                                                          const char *api_version);
    void *context;
    bool is_unfiltered; /* as in 2024: every definition runs on every design, also one that repeats another */
};

/* One value that a relationship wrote. */
struct mp_eval_copy {
    const char *triple;
    const char *source_id, *source_path; /* a component's id, and a dotted path */
    const char *sink_id, *sink_path;
    const struct mp_node *value; /* NULL when the sink was removed */
    bool undone;                 /* the relationship was deleted, and the sink went back to its default */
};

struct mp_eval_result {
    struct mp_node *response; /* the body of the server's answer: design, actions, trace */
    MP_VEC(struct mp_eval_copy) copies;
    size_t definitions_in_scope;
    size_t without_model; /* components that are not registered, and whose `modelReference` the engine does not read */
    struct mp_strings split_keys; /* that a server returned in words, and that could not be restored */
    size_t passes;
    bool settled; /* false when the last allowed pass still asked for another */
};

/* Whether a server could decode the design; if not, MP_ERR_INVALID with a JSON pointer. A server answers 400. */
int mp_eval_check_design(struct mp_arena *arena, const struct mp_node *design, struct mp_error *err);
/* The same check, giving the value at fault, or NULL. */
const struct mp_node *mp_eval_find_undecodable(struct mp_arena *arena, const struct mp_node *design,
                                               struct mp_error *err);

/*
 * Checks and evaluates the `design` of a request, which stays unchanged. For a design that passes the check, a failure
 * (MP_ERR_INVALID) is a definition that stops the rego engine or a result past the limit. A server answers 500.
 */
int mp_eval_run(struct mp_eval_result *out, struct mp_arena *arena, const struct mp_node *design,
                const struct mp_eval_scope *scope, enum mp_engine engine, struct mp_error *err);
