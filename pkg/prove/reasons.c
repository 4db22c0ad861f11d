// SPDX-License-Identifier: Apache-2.0
/* Explains a failed proof with the first cause that applies; the verdict comes from evaluation alone. */
#include "base/pattern.h"
#include "base/text.h"
#include "eval/match.h"
#include "eval/value.h"
#include "jsonschema/schema.h"
#include "prove/proof.h"

#include <string.h>

struct subject {
    struct mp_arena *arena;
    const struct mp_engine_traits *traits;
    const struct mp_relationship *relationship;
    const struct mp_trial *trial;
    const struct mp_item *ends[2];
    const struct mp_pair_policy *pair_policy; /* NULL for aliases and labels */
    bool uses_pair_test;
};

#define NO_REASON ((struct mp_reason){0})

static struct mp_reason check_triple(const struct subject *subject) {
    const struct mp_relationship *relationship = subject->relationship;
    if (relationship->policy == MP_POLICY_NONE)
        return (struct mp_reason){mp_arena_printf(subject->arena, "no policy evaluates %s", relationship->triple),
                                  "`meshpack relationship triples` lists those that are",
                                  mp_node_get(relationship->root, "subType")};
    bool needs_lower_case = relationship->policy == MP_POLICY_LABELS
                                ? strcmp(relationship->type, "sibling") != 0
                                : subject->uses_pair_test && strcmp(relationship->kind, "edge") != 0;
    if (!subject->traits->folds_case && needs_lower_case)
        return (struct mp_reason){"the triple is not in lower case",
                                  mp_arena_printf(subject->arena, "write %s", relationship->lower_triple),
                                  mp_node_get(relationship->root, "type")};
    return NO_REASON;
}

static struct mp_reason check_item(const struct subject *subject, const struct mp_item *item) {
    const struct mp_pair_policy *pair_policy = subject->pair_policy;
    enum mp_name_test test = pair_policy ? pair_policy->kind : MP_NAME_LOOSE;
    bool is_literal = item->kind && *item->kind && mp_pattern_is_literal(item->kind);
    if (!item->kind && !subject->traits->absent_matches_all)
        return (struct mp_reason){"an item has no kind", "name a kind", item->node};
    if (!is_literal && (test == MP_NAME_EXACT || (test == MP_NAME_STAR && !mp_text_equal(item->kind, "*"))))
        return (struct mp_reason){
            mp_arena_printf(subject->arena, "the kind `%s` is compared letter for letter here, and is no wildcard",
                            item->kind ? item->kind : ""),
            "name each kind in an item of its own", item->node};
    if (!item->model && !subject->traits->absent_matches_all && (!pair_policy || pair_policy->admits))
        return (struct mp_reason){mp_arena_printf(subject->arena, "the item %s has no model", mp_item_kind(item)),
                                  "add \"model\": {\"name\": …}; the name may be *", item->node};
    return NO_REASON;
}

static struct mp_reason check_items(const struct subject *subject) {
    struct mp_reason reason = check_item(subject, subject->trial->to);
    if (reason.text || subject->relationship->policy == MP_POLICY_ALIAS)
        return reason;
    return check_item(subject, subject->trial->from);
}

static struct mp_reason check_links(const struct subject *subject) {
    if (subject->relationship->policy != MP_POLICY_BINDING || subject->uses_pair_test)
        return NO_REASON;
    for (size_t i = 0; i < MP_COUNT(subject->ends); i++) {
        const struct mp_item *item = subject->ends[i];
        if (!mp_item_third_kind(item) || !mp_refs_pair(&item->match_from.refs, &item->match_to.refs, true).count)
            return (struct mp_reason){
                mp_arena_printf(subject->arena, "the item %s has no `match` block that links it to a third component",
                                mp_item_kind(item)),
                "give it match.from and match.to, one with a mutatorRef and one with a mutatedRef, as "
                "`relationship new --via` does; or make it a non-binding edge",
                item->node};
    }
    const char *first = mp_item_third_kind(subject->ends[0]);
    const char *second = mp_item_third_kind(subject->ends[1]);
    if (!mp_text_equal(first, second))
        return (struct mp_reason){
            mp_arena_printf(subject->arena, "`from` links through %s and `to` through %s", first, second),
            "name the same third kind on both sides", subject->trial->to->node};
    return NO_REASON;
}

static struct mp_reason check_labels_and_aliases(const struct subject *subject) {
    const struct mp_item *from = subject->trial->from, *to = subject->trial->to;
    enum mp_policy policy = subject->relationship->policy;
    if (policy == MP_POLICY_LABELS && (!from->label_refs.count || !to->label_refs.count))
        return (struct mp_reason){
            "an item has no match.refs to say where the labels are",
            "add \"refs\": [[\"configuration\", \"metadata\", \"labels\"]] to `match` on both sides",
            (from->label_refs.count ? to : from)->node};
    if (policy == MP_POLICY_LABELS && subject->traits->labels_use_first_ref &&
        !mp_node_equal(from->label_refs.node->first, to->label_refs.node->first))
        return (struct mp_reason){"the first path of `from` is read on both sides, and `to` has another",
                                  "use the same path on both sides", to->label_refs.node};
    if (policy == MP_POLICY_ALIAS && !from->patch.sources.count)
        return (struct mp_reason){"the child has no mutatorRef to say which part of the parent it stands for",
                                  "give `from` the parent's path as its mutatorRef", from->node};
    return NO_REASON;
}

static struct mp_reason check_roles(const struct subject *subject) {
    static const char help[] = "give one side a patch.mutatorRef and the other a patch.mutatedRef";
    const struct mp_item *from = subject->trial->from, *to = subject->trial->to;
    if (!subject->pair_policy || subject->trial->third_id || mp_refs_pair(&from->patch, &to->patch, true).count)
        return NO_REASON;
    const struct mp_field_paths *twice = NULL;
    if (from->patch.sources.count && to->patch.sources.count)
        twice = &to->patch.sources;
    else if (from->patch.sinks.count && to->patch.sinks.count)
        twice = &to->patch.sinks;
    if (twice)
        return (struct mp_reason){mp_arena_printf(subject->arena, "both %s and %s have a %s", mp_item_kind(from),
                                                  mp_item_kind(to), twice->node->key),
                                  help, twice->node};
    return (struct mp_reason){
        mp_arena_printf(subject->arena, "no value links %s and %s", mp_item_kind(from), mp_item_kind(to)), help,
        from->node};
}

static struct mp_reason check_direction(const struct subject *subject) {
    const struct mp_refs *from = &subject->trial->from->patch, *to = &subject->trial->to->patch;
    if (!subject->uses_pair_test)
        return NO_REASON;
    if (!subject->traits->tries_reverse && mp_refs_pair(from, to, true).reversed)
        return (struct mp_reason){"the mutatorRef is on `to`, and an edge is only read from `from` to `to`",
                                  "swap the two sides", to->sources.node};
    if (!subject->traits->pairs_shorter_list && to->sinks.count < from->sources.count)
        return (struct mp_reason){mp_arena_printf(subject->arena, "mutatorRef has %zu paths and mutatedRef only %zu",
                                                  from->sources.count, to->sinks.count),
                                  "make the lists equally long", to->sinks.node};
    return NO_REASON;
}

static struct mp_reason wildcard_in(const struct subject *subject, const struct mp_field_paths *paths, size_t count,
                                    bool allowed_once, bool allowed_last) {
    for (size_t i = 0; i < paths->count && i < count; i++) {
        const struct mp_strings *path = &paths->items[i];
        bool ends_in_one = path->count && strcmp(path->items[path->count - 1], "_") == 0;
        if (mp_field_path_wildcards(path) > (size_t)(allowed_once || (allowed_last && ends_in_one)))
            return (struct mp_reason){mp_arena_printf(subject->arena, "`_` in %s is read as a key, which no array has",
                                                      mp_field_path_format(subject->arena, path)),
                                      "write an index such as 0", paths->nodes[i]};
    }
    return NO_REASON;
}

static struct mp_reason check_wildcards(const struct subject *subject) {
    enum mp_policy policy = subject->relationship->policy;
    if (policy == MP_POLICY_ALIAS)
        return wildcard_in(subject, &subject->trial->from->patch.sources, 1, false, true);
    struct mp_reason reason = NO_REASON;
    for (size_t i = 0; i < MP_COUNT(subject->ends); i++) {
        const struct mp_item *item = subject->ends[i];
        const struct mp_field_paths *lists[] = {
            &item->patch.sources,           &item->patch.sinks,           &item->label_refs,
            &item->match_from.refs.sources, &item->match_from.refs.sinks, &item->match_to.refs.sources,
            &item->match_to.refs.sinks};
        for (size_t j = 0; j < MP_COUNT(lists) && !reason.text; j++)
            reason = wildcard_in(subject, lists[j], SIZE_MAX, subject->pair_policy && !subject->uses_pair_test, false);
    }
    return reason;
}

static struct mp_reason check_strategies(const struct subject *subject) {
    struct mp_pairs_of_paths paths = mp_refs_pair(&subject->trial->from->patch, &subject->trial->to->patch, true);
    const struct mp_node *row = subject->uses_pair_test ? mp_node_first(subject->trial->from->matrix) : NULL;
    for (size_t i = 0; row && i < paths.count; i++, row = row->next) {
        unsigned tests = mp_match_tests_of(subject->traits, row);
        bool is_text = !mp_value_in_configuration(&paths.sources[i]) || !mp_value_in_configuration(&paths.sinks[i]);
        if (tests & MP_TEST_NEVER)
            return (struct mp_reason){"a match strategy is unknown",
                                      "use equal, not_null, equal_as_strings or to_contains_from", row};
        if ((tests & MP_TEST_CONTAINS) && is_text && subject->traits->contains_array_runs)
            return (struct mp_reason){"to_contains_from compares only objects and arrays, and this value is text",
                                      "use equal", row};
    }
    return NO_REASON;
}

static struct mp_reason check_admission(const struct subject *subject) {
    const struct mp_selector_set *set = subject->trial->set;
    const struct mp_node *is_annotation = subject->relationship->is_annotation;
    if (!subject->pair_policy)
        return NO_REASON;
    if (subject->pair_policy->admits && subject->traits->needs_deny_key && !set->has_deny)
        return (struct mp_reason){"the selector set has no `deny` key, without which no pair is admitted",
                                  "add \"deny\": {\"from\": [], \"to\": []} beside `allow`", set->node};
    if (subject->pair_policy->admits && subject->traits->has_first_stage &&
        (!is_annotation || mp_node_is_true(is_annotation)))
        return (struct mp_reason){"a hierarchy is only evaluated when metadata.isAnnotation is stated to be false",
                                  "set \"isAnnotation\": false in `metadata`", is_annotation};
    if (subject->pair_policy->deny != MP_DENY_IGNORED && set->deny_from.count && set->deny_to.count)
        return (struct mp_reason){mp_arena_printf(subject->arena, "`deny` takes away the pair %s and %s",
                                                  mp_item_kind(subject->trial->from), mp_item_kind(subject->trial->to)),
                                  "narrow `deny`; a kind there also covers every kind that contains it",
                                  mp_node_get_nocase(set->node, "deny")};
    return NO_REASON;
}

static struct mp_reason why_no_match(const struct subject *subject) {
    static struct mp_reason (*const causes[])(const struct subject *) = {
        check_triple,    check_links,     check_labels_and_aliases, check_roles,    check_items,
        check_direction, check_wildcards, check_strategies,         check_admission};
    for (size_t i = 0; i < MP_COUNT(causes); i++) {
        struct mp_reason reason = causes[i](subject);
        if (reason.text)
            return reason;
    }
    return (struct mp_reason){mp_arena_printf(subject->arena, "no relationship from %s to %s was approved",
                                              mp_item_kind(subject->trial->from), mp_item_kind(subject->trial->to)),
                              "look for paths that contradict each other, or items that repeat a kind; --save-design "
                              "FILE keeps the design that was tried",
                              subject->trial->from->node};
}

static struct mp_reason why_still_a_match(const struct subject *subject, const struct mp_control *control) {
    struct mp_reason cause = check_wildcards(subject);
    if (cause.text)
        cause.text = mp_arena_printf(subject->arena, "%s, and two missing values are equal", cause.text);
    else if (subject->trial->third_id && subject->traits->link_pairs != SIZE_MAX)
        cause = (struct mp_reason){mp_arena_printf(subject->arena, "only the first %zu paths of a link are compared",
                                                   subject->traits->link_pairs),
                                   "keep the paths that matter among them", subject->trial->set->node};
    else
        cause = (struct mp_reason){"that value is not compared", "check the paths and their match strategies",
                                   subject->trial->from->node};
    cause.text = mp_arena_printf(subject->arena, "it still matches after %s is %s: %s",
                                 mp_field_path_format(subject->arena, &control->path),
                                 control->removes ? "removed" : "changed", cause.text);
    return cause;
}

struct mp_reason mp_proof_explain(struct mp_arena *arena, const struct mp_relationship *relationship,
                                  const struct mp_trial *trial, const struct mp_control *control,
                                  enum mp_engine engine) {
    const struct mp_engine_traits *traits = mp_engine_traits_of(engine);
    struct subject subject = {arena, traits, relationship, trial, {trial->from, trial->to}};
    enum mp_policy policy = relationship->policy;
    if (policy == MP_POLICY_BINDING && !trial->third_id && traits->edges_take_any_type)
        policy = MP_POLICY_EDGE;
    if (policy == MP_POLICY_INVENTORY || policy == MP_POLICY_WALLET) {
        subject.pair_policy = policy == MP_POLICY_WALLET ? &traits->wallet : &traits->inventory;
        subject.uses_pair_test = !traits->has_first_stage;
    } else if (policy == MP_POLICY_EDGE || policy == MP_POLICY_BINDING) {
        subject.pair_policy = policy == MP_POLICY_EDGE ? &traits->edge : &traits->binding;
        subject.uses_pair_test = policy == MP_POLICY_EDGE;
    }
    if (control)
        return why_still_a_match(&subject, control);
    return why_no_match(&subject);
}
