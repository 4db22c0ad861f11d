// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "eval/state.h"

/* What each policy finds, and what it then does. */

/* An instance that holds. It lives in the scratch arena. */
struct mp_proposal {
    const struct mp_item *from, *to;
    const char *from_id, *to_id;
    const char *third_id;          /* of a binding */
    const struct mp_strings *path; /* of an alias: it replaces the items' paths */
    const char *patch_strategy;    /* that goes with that path, or NULL */
    const char *label;             /* of a group, whose members replace the items */
    struct mp_design_components members;
};

struct mp_proposals {
    struct mp_proposal *items;
    size_t count;
};

/* Edges, and under the go engine inventory and wallets: the pair test. */
void mp_eval_find_pairs(struct mp_proposals *out, struct mp_evaluation *ev, const struct mp_relationship *relationship,
                        const struct mp_selector_set *set, const struct mp_pair_policy *pair_policy);
/* Hierarchies, as the first stage finds them. `samples` comes from mp_eval_samples(). */
void mp_eval_find_children(struct mp_proposals *out, struct mp_evaluation *ev,
                           const struct mp_relationship *relationship, const struct mp_selector_set *set,
                           struct mp_design_components samples);
void mp_eval_find_bindings(struct mp_proposals *out, struct mp_evaluation *ev,
                           const struct mp_relationship *relationship, const struct mp_selector_set *set);
/* Leaves one binding for each three components. */
void mp_eval_bind_once(struct mp_proposals *bindings, struct mp_evaluation *ev);
void mp_eval_find_aliases(struct mp_proposals *out, struct mp_evaluation *ev,
                          const struct mp_relationship *relationship);
void mp_eval_find_groups(struct mp_proposals *out, struct mp_evaluation *ev,
                         const struct mp_relationship *relationship);
void mp_eval_add_parents(struct mp_evaluation *ev);

/* Equal for proposals whose filled-in sets are equal. */
const char *mp_proposal_text(struct mp_arena *arena, const struct mp_proposal *proposal);
/* The filled-in `from` or `to` list of its instance. */
struct mp_node *mp_proposal_items(struct mp_arena *arena, const struct mp_proposal *proposal, bool from_side);

/* Side effects. Writes wait for mp_eval_apply_writes(). */
void mp_eval_patch(struct mp_evaluation *ev, const struct mp_instance *instance);
/* The first stage's. False, with nothing planned, if one of its writes would fail. */
bool mp_eval_patch_inventory(struct mp_evaluation *ev, const struct mp_instance *instance);
void mp_eval_apply_writes(struct mp_evaluation *ev);
void mp_eval_add_alias_component(struct mp_evaluation *ev, const struct mp_instance *instance);

/* metadata.resolvedAliases: written after each pass, and read before the next. */
void mp_eval_record_aliases(struct mp_evaluation *ev);
void mp_eval_read_aliases(struct mp_evaluation *ev);

void mp_eval_first_stage(struct mp_evaluation *ev);
void mp_eval_pass(struct mp_evaluation *ev);
