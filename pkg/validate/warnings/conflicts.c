// SPDX-License-Identifier: Apache-2.0
/* Shapes for which a Rego function has two results, so that the server answers a whole evaluation with an error. */
#include "base/pattern.h"
#include "validate/warnings/context.h"

#include <string.h>

struct search {
    struct mp_lint *lint;
    bool supposes_repair; /* reads a hierarchy as if it had `deny` and isAnnotation, and reports nothing */
    bool found;
};

static void report(struct search *search, struct mp_location location, const char *cause, const char *help) {
    search->found = true;
    if (search->supposes_repair)
        return;
    mp_findings_add(search->lint->findings, &mp_rule_never_matches, location,
                    "this makes evaluation fail on a stock server: %s", cause);
    mp_findings_help(search->lint->findings, "%s", help);
}

/* Rego reads a hierarchy only if it states that it is no annotation. */
static bool is_read(const struct search *search, const struct mp_lint_relationship *relationship) {
    const struct mp_node *flag = relationship->view->is_annotation;
    return search->supposes_repair || !relationship->is_hierarchy ||
           (mp_node_is(flag, MP_BOOL) && !mp_node_is_true(flag));
}

/* Whether the set can yield anything in the stage whose results must agree. */
static bool can_yield(const struct search *search, const struct mp_lint_set *set) {
    if (!set->from.count || !set->to.count)
        return false;
    if (set->relationship->view->policy == MP_POLICY_BINDING)
        return set->from.items[0]->third != NULL;
    return is_read(search, set->relationship) && (set->view->has_deny || search->supposes_repair);
}

static void check_sets(struct search *search, const struct mp_lint_relationship *relationship) {
    const struct mp_lint_set *different = NULL;
    bool yields = false;
    for (size_t i = 0; i < relationship->sets.count; i++) {
        const struct mp_lint_set *set = relationship->sets.items[i];
        yields |= can_yield(search, set);
        if (!different && i > 0 && !mp_node_equal(set->view->node, relationship->sets.items[0]->view->node))
            different = set;
    }
    if (yields && different)
        report(search, mp_at_value(relationship->definition, different->view->node),
               "a hierarchy or a binding has several selector sets, and one can match without the others",
               "keep one set in each file");
}

/* Items are indexed by kind; those in a binding's `to` by their third kind too. */
static bool clash(const struct mp_lint_end *a, const struct mp_lint_end *b, bool by_third) {
    if (by_third && strcmp(a->third ? a->third->kind : "", b->third ? b->third->kind : "") != 0)
        return false;
    return *a->kind && !strcmp(a->kind, b->kind) && !mp_node_equal(a->node, b->node);
}

static bool also_selects(struct mp_lint *lint, const struct mp_lint_end *wide, const struct mp_lint_end *item) {
    bool takes_kind = !strcmp(wide->kind, "*") ||
                      (*wide->kind && mp_pattern_is_literal(wide->kind) && strstr(item->kind, wide->kind));
    return takes_kind && *item->kind && mp_selector_selects(wide->model, item->model, &lint->pattern_steps_left) &&
           !mp_node_equal(wide->node, item->node);
}

static bool check_two(struct search *search, const struct mp_lint_set *set, const struct mp_lint_end *first,
                      const struct mp_lint_end *second, bool is_to) {
    const struct mp_lint_relationship *relationship = set->relationship;
    enum mp_policy policy = relationship->view->policy;
    bool is_binding = policy == MP_POLICY_BINDING;
    if ((is_binding || relationship->is_hierarchy) && is_read(search, relationship) &&
        clash(first, second, is_binding && is_to)) {
        report(search, mp_lint_at_kind(second),
               mp_arena_printf(&search->lint->arena, "`%s` has two different items of kind %s", is_to ? "to" : "from",
                               second->kind),
               "move one of them to a file of its own");
        return true;
    }
    const struct mp_lint_end *wide = also_selects(search->lint, first, second) ? first : second;
    const struct mp_lint_end *narrow = wide == first ? second : first;
    /* Only these policies ask which item of the set selects a component. */
    bool looks_up_items = policy == MP_POLICY_ALIAS || policy == MP_POLICY_LABELS ||
                          ((policy == MP_POLICY_INVENTORY || policy == MP_POLICY_WALLET) && can_yield(search, set));
    if (!looks_up_items || !also_selects(search->lint, wide, narrow))
        return false;
    report(search, mp_lint_at_kind(second),
           mp_arena_printf(&search->lint->arena,
                           "kinds match anywhere in a name, so two items, `%s` and `%s`, select a %s", wide->kind,
                           narrow->kind, narrow->kind),
           "move one of them to a file of its own");
    return true;
}

static void check_list(struct search *search, const struct mp_lint_set *set, bool is_to) {
    const struct mp_lint_ends *items = is_to ? &set->to : &set->from;
    for (size_t second = 1; second < items->count; second++)
        for (size_t first = 0; first < second; first++)
            if (check_two(search, set, items->items[first], items->items[second], is_to))
                break;
}

static void check_roles(struct search *search, struct mp_lint_pair pair) {
    const struct mp_lint_refs *twice = NULL;
    if (pair.from->sources.count && pair.to->sources.count)
        twice = &pair.to->sources;
    else if (pair.from->sinks.count && pair.to->sinks.count)
        twice = &pair.to->sinks;
    if (twice && (search->supposes_repair || mp_lint_first(search->lint, &mp_rule_never_matches, twice->node)))
        report(search, mp_at_key(pair.to->relationship->definition, twice->node),
               mp_arena_printf(&search->lint->arena, "child and parent both have a %s", twice->node->key),
               "give one side only a mutatorRef, and the other only a mutatedRef");
}

/* Labels look for a component's item in all sets at once. */
static void check_across_sets(struct search *search, const struct mp_lint_relationship *relationship, bool is_to) {
    struct mp_lint_ends earlier = {0};
    for (size_t i = 0; i < relationship->sets.count; i++) {
        const struct mp_lint_set *set = relationship->sets.items[i];
        const struct mp_lint_ends *items = is_to ? &set->to : &set->from;
        size_t count = earlier.count;
        if (!mp_selector_spend(&search->lint->pair_steps_left, count * items->count))
            return;
        for (size_t second = 0; second < items->count; second++) {
            for (size_t first = 0; first < count; first++)
                if (check_two(search, set, earlier.items[first], items->items[second], is_to))
                    break;
            MP_PUSH(&search->lint->arena, &earlier, items->items[second]);
        }
    }
}

/* The rule path-wildcard has reported it. */
static bool has_two_wildcards(const struct mp_lint_refs *refs) {
    for (size_t i = 0; i < refs->count; i++)
        if (mp_field_path_wildcards(&refs->items[i].segments) > 1)
            return true;
    return false;
}

static bool reads_two_wildcards(struct mp_lint_pair pair) {
    struct mp_transfer transfer = mp_lint_transfer(pair.from, pair.to);
    return transfer.source &&
           (has_two_wildcards(&transfer.source->sources) || has_two_wildcards(&transfer.sink->sinks));
}

static bool finds_conflict(struct search *search, const struct mp_lint_relationship *relationship) {
    bool has_one_result = relationship->is_hierarchy || relationship->view->policy == MP_POLICY_BINDING;
    if (relationship->is_annotation || (!has_one_result && relationship->view->policy != MP_POLICY_LABELS))
        return false;
    if (has_one_result) {
        check_sets(search, relationship);
    } else {
        check_across_sets(search, relationship, false);
        check_across_sets(search, relationship, true);
    }
    for (size_t i = 0; i < relationship->sets.count; i++) {
        const struct mp_lint_set *set = relationship->sets.items[i];
        if (!set->is_compared)
            continue;
        check_list(search, set, false);
        check_list(search, set, true);
        bool reads_roles = relationship->is_hierarchy && can_yield(search, set);
        for (size_t k = 0; reads_roles && k < set->pairs.count; k++) {
            check_roles(search, set->pairs.items[k]);
            search->found |= reads_two_wildcards(set->pairs.items[k]);
        }
    }
    return search->found;
}

void mp_lint_conflicts(struct mp_lint *lint, struct mp_lint_relationship *relationship) {
    relationship->fails_design = finds_conflict(&(struct search){lint}, relationship);
    relationship->must_stay_unread =
        relationship->is_hierarchy && finds_conflict(&(struct search){lint, .supposes_repair = true}, relationship);
}
