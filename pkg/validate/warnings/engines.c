// SPDX-License-Identifier: Apache-2.0
/* What keeps each of Meshery's two engines from matching a pair. */
#include "base/pattern.h"
#include "base/text.h"
#include "validate/warnings/context.h"

#include <string.h>

static const char *const match_strategies[] = {"equal", "not_null", "equal_as_strings", "to_contains_from", NULL};

struct obstacle {
    const char *cause;
    const char *help;
    struct mp_location location;
    bool is_wildcard; /* wildcards and absent models are ordinary filler, and never earn a warning */
    const struct mp_lint_set *lacks_keys; /* the set, if `deny` or isAnnotation is what is missing */
};

/* The obstacle that each engine meets first in one pair. */
struct check {
    const struct mp_lint_relationship *relationship;
    struct obstacle go, rego;
    bool is_unlinked; /* no values can agree, which the rules for paths report */
};

static const char wildcard_cause[] = "`_` is read as a plain key here, so the path finds nothing";

enum engines { GO = 1, REGO = 2, BOTH = GO | REGO };

static void block(struct check *check, enum engines engines, struct obstacle obstacle) {
    if ((engines & GO) && (!check->go.cause || (check->go.is_wildcard && !obstacle.is_wildcard)))
        check->go = obstacle;
    if ((engines & REGO) && (!check->rego.cause || (check->rego.is_wildcard && !obstacle.is_wildcard)))
        check->rego = obstacle;
}

static struct obstacle obstacle_at(const struct check *check, const struct mp_node *node, const char *cause,
                                   const char *help) {
    const struct mp_definition *definition = check->relationship->definition;
    struct mp_location location = node && node->key ? mp_at_key(definition, node) : mp_at_value(definition, node);
    return (struct obstacle){cause, help, location};
}

static void block_at(struct check *check, enum engines engines, const struct mp_node *node, const char *cause,
                     const char *help) {
    block(check, engines, obstacle_at(check, node, cause, help));
}

/* The first `_` among the first `count` paths that have no finding of their own; a final one only if asked. */
static const struct mp_node *wildcard_in(const struct mp_lint_refs *refs, size_t count, bool final_too) {
    for (size_t i = 0; i < count && i < refs->count; i++)
        MP_FOR_EACH (segment, refs->items[i].is_faulty ? NULL : refs->items[i].node)
            if (!strcmp(segment->text, "_") && (final_too || segment->next))
                return segment;
    return NULL;
}

static void need_plain_paths(struct check *check, enum engines engines, struct mp_transfer transfer) {
    const struct mp_node *wildcard = wildcard_in(&transfer.sink->sinks, transfer.count, true);
    if (!wildcard)
        wildcard = wildcard_in(&transfer.source->sources, transfer.count, true);
    if (wildcard)
        block_at(check, engines, wildcard, wildcard_cause, "use an index, such as 0");
}

static void need_kinds(struct check *check, enum engines engines, struct mp_lint_pair pair, bool star_will_do) {
    const struct mp_lint_end *ends[] = {pair.from, pair.to};
    for (size_t i = 0; i < MP_COUNT(ends); i++) {
        const char *kind = ends[i]->kind;
        bool is_exact = *kind && (mp_pattern_is_literal(kind) || ends[i]->subject->presence == MP_SUBJECT_FOUND);
        if (!is_exact && !(star_will_do && !strcmp(kind, "*")))
            block(check, engines,
                  (struct obstacle){"kinds are compared letter for letter here", "name each kind in an item of its own",
                                    mp_lint_at_kind(ends[i]), true});
    }
}

static void need_model(struct check *check, const struct mp_lint_end *end) {
    if (!end->item->model)
        block(check, REGO,
              (struct obstacle){"an item without a model selects nothing", "give it a model.name, or `*` for any",
                                mp_lint_at_kind(end), true});
}

static void need_known_strategies(struct check *check, const struct mp_lint_end *from) {
    MP_FOR_EACH (row, from->item->matrix)
        MP_FOR_EACH (strategy, row)
            if (!mp_text_in(strategy->text, match_strategies))
                block_at(check, REGO, strategy, "this match strategy is unknown",
                         "use equal, not_null, equal_as_strings or to_contains_from");
}

static void check_edge(struct check *check, struct mp_lint_pair pair, struct mp_transfer transfer) {
    need_plain_paths(check, BOTH, transfer);
    if (transfer.source != pair.from)
        block_at(check, REGO, pair.to->sources.node, "the mutatorRef of an edge must be on `from`",
                 "swap `from` and `to`");
    if (transfer.source->sources.count > transfer.count)
        block_at(check, REGO, transfer.sink->sinks.node, "there are fewer sinks than sources",
                 "give each source a sink");
    need_known_strategies(check, pair.from);
    need_kinds(check, REGO, pair, false);
}

static void need_self_in_place(struct check *check, const struct mp_lint_ends *own, const struct mp_lint_ends *third) {
    if (own->count && third->count && !own->items[0]->is_self && third->items[0]->is_self)
        block_at(check, BOTH, mp_node_get_nocase(third->items[0]->node, "kind"),
                 "a match is read by position, so this entry is read from the third component",
                 "put `self` in match.from of a `from` item, and in match.to of a `to` item");
}

static void need_same_third(struct check *check, const struct mp_lint_end *item, const struct mp_lint_ends *others) {
    const struct mp_lint_end *third = item->third;
    if (!third || mp_selector_is_wildcard(third->kind))
        return;
    for (size_t i = 0; i < others->count; i++) {
        const struct mp_lint_end *other = others->items[i]->third;
        if (other && (mp_selector_is_wildcard(other->kind) || !strcmp(other->kind, third->kind)))
            return;
    }
    block_at(check, BOTH, mp_node_get_nocase(third->node, "kind"),
             "no item on the other side has a match with this kind",
             "name the same third component in the match of both sides");
}

static void check_binding(struct check *check, const struct mp_lint_set *set, struct mp_lint_pair pair) {
    struct mp_transfer transfer = mp_lint_transfer(pair.from, pair.to);
    if (transfer.source && (!pair.from->third || !pair.to->third)) {
        block_at(check, GO, transfer.sink->sinks.node, "a binding needs match blocks that name a third component",
                 "write match blocks, or make it edge/non-binding");
        check_edge(check, pair, transfer);
        return;
    }
    need_self_in_place(check, &pair.from->match_from, &pair.from->match_to);
    need_self_in_place(check, &pair.to->match_to, &pair.to->match_from);
    if (pair.to == set->to.items[0])
        need_same_third(check, pair.from, &set->to);
    if (pair.from == set->from.items[0])
        need_same_third(check, pair.to, &set->from);
    if (pair.from->third)
        need_kinds(check, BOTH, pair, false);
}

static void check_hierarchy(struct check *check, const struct mp_lint_set *set, struct mp_lint_pair pair,
                            struct mp_transfer transfer) {
    const struct mp_relationship *view = check->relationship->view;
    need_plain_paths(check, GO, transfer);
    struct obstacle missing;
    if (!set->view->has_deny)
        missing = obstacle_at(check, mp_node_get_nocase(set->view->node, "allow"), "the set has no `deny`",
                              "add \"deny\": {\"from\": [], \"to\": []}");
    else
        missing = obstacle_at(check, mp_node_get_nocase(view->root, "metadata"), "metadata.isAnnotation is not stated",
                              "set metadata.isAnnotation to false");
    missing.lacks_keys = set;
    if (mp_lint_lacks_keys(set))
        block(check, REGO, missing);
    need_kinds(check, REGO, pair, true);
    need_model(check, pair.from);
    need_model(check, pair.to);
}

static bool is_linked(enum mp_policy policy, struct mp_lint_pair pair, struct mp_transfer transfer) {
    if (policy == MP_POLICY_LABELS)
        return pair.from->labels.count > 0;
    if (policy == MP_POLICY_ALIAS)
        return pair.from->sources.count > 0;
    if (policy == MP_POLICY_BINDING && pair.from->third && pair.to->third)
        return true;
    for (size_t i = 0; i < transfer.count; i++)
        if (transfer.source->sources.items[i].is_rootless != transfer.sink->sinks.items[i].is_rootless)
            return false;
    return transfer.count > 0;
}

static void check_pair(struct check *check, const struct mp_lint_set *set, struct mp_lint_pair pair) {
    enum mp_policy policy = check->relationship->view->policy;
    struct mp_transfer transfer = mp_lint_transfer(pair.from, pair.to);
    check->is_unlinked = !is_linked(policy, pair, transfer);
    if (check->is_unlinked && !mp_lint_has_paths(pair.from) && !mp_lint_has_paths(pair.to))
        block(check, BOTH,
              (struct obstacle){"no paths link the two sides",
                                "give it paths, or set metadata.isAnnotation to true if it is only drawn",
                                mp_lint_at_kind(pair.from), true});
    if (policy == MP_POLICY_BINDING) {
        check_binding(check, set, pair);
    } else if (policy == MP_POLICY_EDGE && transfer.source) {
        check_edge(check, pair, transfer);
    } else if ((policy == MP_POLICY_INVENTORY || policy == MP_POLICY_WALLET) && transfer.source) {
        check_hierarchy(check, set, pair, transfer);
    } else if (policy == MP_POLICY_ALIAS || policy == MP_POLICY_LABELS) {
        bool is_alias = policy == MP_POLICY_ALIAS;
        const struct mp_node *wildcard = wildcard_in(is_alias ? &pair.from->sources : &pair.from->labels, 1, !is_alias);
        if (wildcard)
            block_at(check, BOTH, wildcard, wildcard_cause, "use an index, such as 0");
        need_model(check, pair.to);
        if (!is_alias)
            need_model(check, pair.from);
    }
}

static void add_missing_key(struct mp_lint *lint, const struct mp_lint_set *set) {
    const struct mp_definition *definition = set->relationship->definition;
    struct mp_editor editor = mp_findings_repair(lint->findings, definition->file);
    struct mp_node *value = mp_node_new(editor.arena, MP_OBJECT);
    const struct mp_node *metadata = mp_node_get_nocase(definition->root, "metadata");
    if (!set->view->has_deny) {
        const struct mp_node *written = mp_lint_as_written(lint, definition, set->view->node);
        mp_node_ensure(editor.arena, value, "from", MP_ARRAY);
        mp_node_ensure(editor.arena, value, "to", MP_ARRAY);
        if (written)
            mp_edit_put(editor, written, "deny", value);
    } else if (mp_node_is_null(metadata)) {
        mp_node_set_bool(editor.arena, value, "isAnnotation", false);
        mp_edit_put(editor, definition->root, "metadata", value);
    } else if (metadata->type == MP_OBJECT && !set->relationship->view->is_annotation) {
        mp_edit_put(editor, metadata, "isAnnotation", mp_node_new_bool(editor.arena, false));
    }
}

/* Completes the last finding. A hierarchy that Rego passes over is better than one that fails every design. */
static void advise(struct mp_lint *lint, const struct obstacle *obstacle, const char *help) {
    const struct mp_lint_set *set = obstacle->lacks_keys;
    if (set && set->relationship->must_stay_unread)
        mp_findings_help(lint->findings, "%s; a stock server would then fail on it or mishandle it, so validate again",
                         help);
    else
        mp_findings_help(lint->findings, "%s", help);
    if (set && !set->relationship->must_stay_unread)
        add_missing_key(lint, set);
}

static void note_mismatch(struct mp_lint *lint, const char *who_fails, const struct obstacle *obstacle) {
    if (!obstacle->cause || !lint->options->verbose ||
        !mp_lint_first(lint, &mp_rule_engine_mismatch, obstacle->location.node))
        return;
    mp_findings_add(lint->findings, &mp_rule_engine_mismatch, obstacle->location, "%s match this: %s", who_fails,
                    obstacle->cause);
    advise(lint, obstacle, obstacle->help);
}

static void report(struct mp_lint *lint, const struct check *check) {
    const struct obstacle *go = &check->go, *rego = &check->rego;
    bool has_one_cause = mp_text_equal(go->cause, rego->cause);
    if (!go->cause || !rego->cause || go->is_wildcard || rego->is_wildcard) {
        note_mismatch(lint, has_one_cause ? "neither engine can" : "the Go engine cannot", go);
        note_mismatch(lint, "the Rego engine of a stock server cannot", rego);
        return;
    }
    if (!mp_lint_first(lint, &mp_rule_never_matches, go->location.node))
        return;
    if (has_one_cause) {
        mp_findings_add(lint->findings, &mp_rule_never_matches, go->location, "neither engine can match this: %s",
                        go->cause);
        mp_findings_help(lint->findings, "%s", go->help);
        return;
    }
    mp_findings_add(lint->findings, &mp_rule_never_matches, go->location,
                    "neither engine can match this: for Go, %s; for Rego, %s", go->cause, rego->cause);
    advise(lint, rego, mp_arena_printf(&lint->arena, "for Go, %s; for Rego, %s", go->help, rego->help));
}

/* Returns whether Rego may match one of its pairs. */
static bool check_sets(struct mp_lint *lint, const struct mp_lint_relationship *relationship) {
    bool may_match = false;
    for (size_t i = 0; i < relationship->sets.count; i++) {
        const struct mp_lint_set *set = relationship->sets.items[i];
        may_match |= !set->is_compared;
        for (size_t k = 0; k < set->pairs.count; k++) {
            struct check check = {.relationship = relationship};
            check_pair(&check, set, set->pairs.items[k]);
            report(lint, &check);
            may_match |= !check.rego.cause && !check.is_unlinked;
        }
    }
    return may_match;
}

void mp_lint_engines(struct mp_lint *lint, const struct mp_lint_relationship *relationship) {
    const struct mp_relationship *view = relationship->view;
    if (view->policy == MP_POLICY_NONE && mp_triple_find(view->kind, view->type, view->sub_type)) {
        struct obstacle unclaimed = {"no policy takes up this triple", "use hierarchical/sibling/matchlabels",
                                     mp_at_value(relationship->definition, mp_node_get(view->root, "type"))};
        note_mismatch(lint, "neither engine can", &unclaimed);
    }
    if (relationship->is_annotation)
        return;
    /* Rego takes up an edge or a hierarchy of any name. */
    bool is_unknown = view->policy == MP_POLICY_NONE;
    bool may_match =
        is_unknown ? relationship->is_hierarchy || !strcmp(view->kind, "edge") : check_sets(lint, relationship);
    if (!may_match || relationship->fails_design)
        lint->findings->unmatchable++;
}
