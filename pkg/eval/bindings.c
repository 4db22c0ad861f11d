// SPDX-License-Identifier: Apache-2.0
/* Finds bindings, which link two components through a third. */
#include "base/text.h"
#include "eval/match.h"
#include "eval/policies.h"
#include "eval/select.h"

/* The link test of one item's `match` block, whose `from` entry is read on the first component of each pair. */
static struct mp_design_component_pairs find_links(struct mp_evaluation *ev, const struct mp_relationship *relationship,
                                                   const struct mp_item *item, struct mp_design_components first,
                                                   struct mp_design_components second) {
    const struct mp_engine_traits *traits = ev->traits;
    struct mp_match match = {
        .paths = mp_refs_pair(&item->match_from.refs, &item->match_to.refs, true),
        .tests = traits->link_passes_missing ? MP_TEST_EQUAL_OR_MISSING : MP_TEST_EQUAL,
        .mode = traits->has_first_stage ? MP_READ_FIRST_STAGE : MP_READ_LAST,
        .missing_source_is_empty = !traits->link_passes_missing,
        .missing_sink_is_empty = !traits->link_passes_missing,
    };
    if (match.paths.count > traits->link_pairs)
        match.paths.count = traits->link_pairs;
    if (first.count && second.count) {
        mp_eval_check_wildcards(ev, relationship, match.paths.sources, match.paths.count);
        mp_eval_check_wildcards(ev, relationship, match.paths.sinks, match.paths.count);
    }
    return mp_eval_match(ev, &match, first, second);
}

/* The components on the `to` side, by the id of the third component that is linked to them. */
static struct mp_map find_ends(struct mp_evaluation *ev, const struct mp_relationship *relationship,
                               const struct mp_item *to, struct mp_design_components thirds) {
    struct mp_design_component_pairs links =
        find_links(ev, relationship, to, thirds, mp_eval_select(ev, ev->traits->binding.kind, to->kind));
    struct mp_map ends = {0};
    for (size_t i = 0; i < links.count; i++) {
        struct mp_design_components *linked =
            mp_map_ensure(&ev->scratch, &ends, links.items[i].first->id, sizeof *linked);
        MP_PUSH(&ev->scratch, linked, links.items[i].second);
    }
    return ends;
}

static void propose_through(struct mp_proposals *out, struct mp_evaluation *ev,
                            const struct mp_relationship *relationship, const struct mp_selector_set *set,
                            struct mp_proposal proposal, struct mp_design_components thirds,
                            const struct mp_map *ends) {
    const struct mp_pair_policy *pair_policy = &ev->traits->binding;
    struct mp_design_component_pairs links =
        find_links(ev, relationship, proposal.from, mp_eval_select(ev, pair_policy->kind, proposal.from->kind), thirds);
    for (size_t i = 0; i < links.count && mp_eval_has_room(ev, out->count); i++) {
        const struct mp_design_component *from = links.items[i].first, *third = links.items[i].second;
        const struct mp_design_components *linked = mp_map_get(ends, third->id);
        for (size_t j = 0; linked && j < linked->count; j++) {
            if (!mp_eval_allows(ev, pair_policy, relationship, set, from->class, linked->items[j]->class))
                continue;
            proposal.from_id = from->id;
            proposal.third_id = third->id;
            proposal.to_id = linked->items[j]->id;
            MP_PUSH(&ev->scratch, out, proposal);
        }
    }
}

static const char *to_key(struct mp_evaluation *ev, const struct mp_item *item, const char *third_kind) {
    return mp_arena_printf(&ev->scratch, "%s\n%s", item->kind, third_kind);
}

/* Both engines index the items by kind, so that only the last of a kind counts. */
struct item_index {
    struct mp_map from, to, third_kinds;
};

static struct item_index index_items(struct mp_evaluation *ev, const struct mp_selector_set *set) {
    struct item_index index = {0};
    for (size_t i = 0; i < set->from.count; i++) {
        const struct mp_item *item = &set->from.items[i];
        const char *third_kind = mp_item_third_kind(item);
        if (item->kind)
            mp_map_put(&ev->scratch, &index.from, item->kind, item);
        if (third_kind)
            mp_map_put(&ev->scratch, &index.third_kinds, third_kind, item);
    }
    for (size_t i = 0; i < set->to.count; i++) {
        const struct mp_item *item = &set->to.items[i];
        const char *third_kind = mp_item_third_kind(item);
        if (item->kind && third_kind)
            mp_map_put(&ev->scratch, &index.to, to_key(ev, item, third_kind), item);
    }
    return index;
}

void mp_eval_find_bindings(struct mp_proposals *out, struct mp_evaluation *ev,
                           const struct mp_relationship *relationship, const struct mp_selector_set *set) {
    struct item_index index = index_items(ev, set);
    for (size_t i = 0; i < set->to.count; i++) {
        const struct mp_item *to = &set->to.items[i];
        const char *third_kind = mp_item_third_kind(to);
        if (!to->kind || !third_kind || !mp_map_get(&index.third_kinds, third_kind) ||
            mp_map_get(&index.to, to_key(ev, to, third_kind)) != to)
            continue;
        struct mp_design_components thirds = mp_eval_select(ev, ev->traits->third_kind, third_kind);
        struct mp_map ends = find_ends(ev, relationship, to, thirds);
        for (size_t j = 0; thirds.count && j < set->from.count; j++) {
            const struct mp_item *from = &set->from.items[j];
            if (from->kind && mp_map_get(&index.from, from->kind) == from)
                propose_through(out, ev, relationship, set, (struct mp_proposal){.from = from, .to = to}, thirds,
                                &ends);
        }
    }
}

void mp_eval_bind_once(struct mp_proposals *bindings, struct mp_evaluation *ev) {
    struct mp_map by_components = {0};
    size_t count = 0;
    for (size_t i = 0; i < bindings->count; i++) {
        struct mp_proposal binding = bindings->items[i];
        void **kept =
            mp_map_slot(&ev->scratch, &by_components,
                        mp_arena_printf(&ev->scratch, "%s %s %s", binding.from_id, binding.third_id, binding.to_id));
        /* A server keeps any of them. The one that names the third component's own kind says the most. */
        const struct mp_design_component *third = mp_eval_find_component(ev, binding.third_id);
        bool is_exact = third && mp_text_equal(mp_item_third_kind(binding.to), third->class->kind);
        if (*kept && !is_exact)
            continue;
        if (!*kept)
            *kept = &bindings->items[count++];
        *(struct mp_proposal *)*kept = binding;
    }
    bindings->count = count;
}
