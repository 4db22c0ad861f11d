// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "eval/state.h"

/* Which components a selector item stands for. Lists live in the scratch arena. */

bool mp_eval_name_fits(struct mp_evaluation *ev, enum mp_name_test test, const char *pattern, const char *name);
/* The first item that is feasible, or NULL. */
const struct mp_item *mp_eval_first_feasible(struct mp_evaluation *ev, const struct mp_items *items,
                                             const struct mp_design_component_class *class);
struct mp_design_components mp_eval_select(struct mp_evaluation *ev, enum mp_name_test test, const char *kind);

bool mp_eval_admits(struct mp_evaluation *ev, const struct mp_relationship *relationship,
                    const struct mp_design_component_class *from, const struct mp_design_component_class *to);
/* Admission and `deny`, as far as the policy asks for them. */
bool mp_eval_allows(struct mp_evaluation *ev, const struct mp_pair_policy *pair_policy,
                    const struct mp_relationship *relationship, const struct mp_selector_set *set,
                    const struct mp_design_component_class *from, const struct mp_design_component_class *to);

/* The first feasible item on one side of all sets, or NULL. A second, different one is a conflict. */
const struct mp_item *mp_eval_item_for(struct mp_evaluation *ev, const struct mp_relationship *relationship,
                                       const struct mp_design_component_class *class, bool is_from);
/* Fails where a hierarchy admits two of the samples through two different pairs of items. */
void mp_eval_check_overlap(struct mp_evaluation *ev, const struct mp_relationship *relationship,
                           struct mp_design_components samples);
/* Fails where a list has two different items of one kind. */
void mp_eval_check_repeats(struct mp_evaluation *ev, const struct mp_relationship *relationship,
                           const struct mp_items *items, bool with_third_kind);
/* One or two components for each way in which the definition's items can fit: enough to try every kind of pair. */
struct mp_design_components mp_eval_samples(struct mp_evaluation *ev, const struct mp_relationship *relationship);
