// SPDX-License-Identifier: Apache-2.0
/* Finds edges and hierarchies, which link two components by their values. */
#include "eval/match.h"
#include "eval/policies.h"
#include "eval/select.h"

static void propose_matches(struct mp_proposals *out, struct mp_evaluation *ev,
                            const struct mp_relationship *relationship, const struct mp_selector_set *set,
                            const struct mp_pair_policy *pair_policy, const struct mp_match *match,
                            struct mp_proposal proposal) {
    struct mp_design_components from = mp_eval_select(ev, pair_policy->kind, proposal.from->kind);
    struct mp_design_components to = mp_eval_select(ev, pair_policy->kind, proposal.to->kind);
    struct mp_design_component_pairs pairs = mp_eval_match(ev, match, from, to);
    for (size_t i = 0; i < pairs.count && mp_eval_has_room(ev, out->count); i++) {
        const struct mp_design_component *first = pairs.items[i].first, *second = pairs.items[i].second;
        if (!mp_eval_allows(ev, pair_policy, relationship, set, first->class, second->class))
            continue;
        proposal.from_id = first->id;
        proposal.to_id = second->id;
        MP_PUSH(&ev->scratch, out, proposal);
    }
}

void mp_eval_find_pairs(struct mp_proposals *out, struct mp_evaluation *ev, const struct mp_relationship *relationship,
                        const struct mp_selector_set *set, const struct mp_pair_policy *pair_policy) {
    for (size_t i = 0; i < set->from.count && !ev->failed; i++) {
        if (!mp_eval_select(ev, pair_policy->kind, set->from.items[i].kind).count)
            continue;
        for (size_t j = 0; j < set->to.count; j++) {
            const struct mp_item *from = &set->from.items[i], *to = &set->to.items[j];
            struct mp_match match = {.paths = mp_refs_pair(&from->patch, &to->patch, ev->traits->tries_reverse),
                                     .matrix = from->matrix};
            if (match.paths.count && (ev->traits->pairs_shorter_list || match.paths.count == from->patch.sources.count))
                propose_matches(out, ev, relationship, set, pair_policy, &match,
                                (struct mp_proposal){.from = from, .to = to});
        }
    }
}

/* Whether the design has two components on which the items' paths would be read. */
static bool is_read(struct mp_evaluation *ev, const struct mp_relationship *relationship,
                    const struct mp_selector_set *set, const struct mp_pair_policy *pair_policy,
                    struct mp_design_components samples, const struct mp_proposal *items) {
    for (size_t i = 0; i < samples.count; i++) {
        const struct mp_design_component_class *from = samples.items[i]->class;
        if (!mp_eval_name_fits(ev, pair_policy->kind, items->from->kind, from->kind))
            continue;
        for (size_t j = 0; j < samples.count; j++) {
            const struct mp_design_component_class *to = samples.items[j]->class;
            if (i != j && mp_eval_name_fits(ev, pair_policy->kind, items->to->kind, to->kind) &&
                mp_eval_allows(ev, pair_policy, relationship, set, from, to))
                return true;
        }
    }
    return false;
}

void mp_eval_find_children(struct mp_proposals *out, struct mp_evaluation *ev,
                           const struct mp_relationship *relationship, const struct mp_selector_set *set,
                           struct mp_design_components samples) {
    const struct mp_pair_policy *pair_policy =
        relationship->policy == MP_POLICY_WALLET ? &ev->traits->wallet : &ev->traits->inventory;
    for (size_t i = 0; i < set->from.count && !ev->failed; i++) {
        if (!mp_eval_select(ev, pair_policy->kind, set->from.items[i].kind).count)
            continue;
        for (size_t j = 0; j < set->to.count; j++) {
            struct mp_proposal items = {.from = &set->from.items[i], .to = &set->to.items[j]};
            if (!is_read(ev, relationship, set, pair_policy, samples, &items))
                continue;
            struct mp_match match = {.paths = mp_refs_pair(&items.from->patch, &items.to->patch, true),
                                     .tests = MP_TEST_EQUAL,
                                     .mode = MP_READ_FIRST_STAGE,
                                     .missing_sink_is_empty = true};
            if (items.from->patch.sources.count && items.to->patch.sources.count)
                mp_eval_conflict(ev, relationship, "both sides have a mutatorRef",
                                 "turn one of them into a mutatedRef");
            if (items.from->patch.sinks.count && items.to->patch.sinks.count)
                mp_eval_conflict(ev, relationship, "both sides have a mutatedRef",
                                 "turn one of them into a mutatorRef");
            mp_eval_check_wildcards(ev, relationship, match.paths.sources, match.paths.count);
            mp_eval_check_wildcards(ev, relationship, match.paths.sinks, match.paths.count);
            propose_matches(out, ev, relationship, set, pair_policy, &match, items);
        }
    }
}
