// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "eval/eval.h"
#include "findings/rule.h"
#include "meshery/client.h"
#include "model/package.h"
#include "prove/excerpt.h"

/* Proof that a definition fires: small designs that must match, and changes to them that must not. */

extern const struct mp_rule mp_rule_not_proven;

/* What a restart costs depends on how the server is stopped. */
#define MP_RESTART_ADVICE                                                                                              \
    "stop it with SIGTERM and not with Ctrl-C, which drops every import; it then seeds its own models a second time, " \
    "so run `meshpack repair --db FILE` afterwards"

/* Why a definition is not proven, and what to do. `text` is NULL when nothing is wrong. */
struct mp_reason {
    const char *text;
    const char *help;
    const struct mp_node *node; /* in the definition; NULL for all of it */
};

/* One change that must end the match. */
struct mp_control {
    const char *component_id;
    struct mp_strings path;
    bool removes;
    size_t position;           /* of the pair of paths that it breaks */
    const struct mp_node *row; /* of the matrix, for that pair; may be NULL */
};

/* A design for one `from` item and one `to` item. */
struct mp_trial {
    const struct mp_selector_set *set;
    const struct mp_item *from, *to;
    const char *from_id, *to_id, *third_id; /* NULL where the design has no such component */
    struct mp_strings alias_path;
    struct mp_node *design;
    MP_VEC(struct mp_control) controls;
    struct mp_reason obstacle; /* why no such design can be made */
    bool has_bystander;        /* a component that only brings the definition's own model into the design */
};

struct mp_proof {
    const struct mp_package *package;
    const struct mp_relationship *relationship;
    bool has_excerpts;                 /* see mp_excerpt_is_possible() */
    const struct mp_item_index *index; /* NULL when every trial needs all items */
    MP_VEC(struct mp_trial) trials;    /* enough to use every item once */
    struct mp_reason obstacle;         /* why no trial can succeed */
    struct mp_reason fault;            /* set by the caller: what fails even a definition that is never evaluated */
    struct mp_reason engine_fault;     /* likewise: what a stock server does wrong beyond the match */
    struct mp_reason unregistered;     /* likewise: why the server's instances cannot be this definition's */
    bool needs_bystander;              /* in every trial */
};

/* Hands out values that are distinct across all the proofs of one package. Set `arena` and `package`. */
struct mp_proof_planner {
    struct mp_arena *arena;
    const struct mp_package *package;
    size_t serial;
};

struct mp_proof mp_proof_plan(struct mp_proof_planner *planner, const struct mp_definition *definition);
/* The trial for one pair of items. */
struct mp_trial mp_proof_plan_trial(struct mp_proof_planner *planner, const struct mp_relationship *relationship,
                                    const struct mp_selector_set *set, size_t from, size_t to);
/* A design without components. */
struct mp_node *mp_proof_new_design(struct mp_arena *arena);
/* Adds copies of the components of all trials. */
void mp_proof_add_to_design(struct mp_arena *arena, struct mp_node *design, const struct mp_proof *proof);

/* Whether two items have the same paths, which tell an item's instance from those of others. */
bool mp_proof_same_paths(struct mp_arena *arena, const struct mp_item *a, const struct mp_item *b);

enum mp_verdict_kind { MP_VERDICT_PROVEN, MP_VERDICT_FAILED, MP_VERDICT_ANNOTATION, MP_VERDICT_NOT_EVALUATED };
/* "proven", "failed", "annotation" or "not-evaluated". */
const char *mp_verdict_name(enum mp_verdict_kind kind);

struct mp_verdict {
    enum mp_verdict_kind kind;
    struct mp_reason reason;
    size_t controls; /* that were run */
};

struct mp_verdict mp_proof_offline(struct mp_arena *arena, const struct mp_proof *proof, enum mp_engine engine);
/* Fails only when the server cannot be asked. */
int mp_proof_remote(struct mp_verdict *out, struct mp_arena *arena, const struct mp_proof *proof,
                    struct mp_client *client, struct mp_error *err);

/* Why the engine did not approve a trial; or, given the control, why it still did. */
struct mp_reason mp_proof_explain(struct mp_arena *arena, const struct mp_relationship *relationship,
                                  const struct mp_trial *trial, const struct mp_control *control,
                                  enum mp_engine engine);
