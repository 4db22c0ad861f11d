// SPDX-License-Identifier: Apache-2.0
/* What keeps each of Meshery's two engines from matching a pair. */
#include "base/pattern.h"
#include "base/text.h"
#include "validate/warnings/context.h"
#include "validate/warnings/rules.h"

#include <string.h>

static const char *const match_strategies[] = {"equal", "not_null", "equal_as_strings", "to_contains_from", NULL};

struct obstacle {
    const char *cause;
    const char *help;
    struct mp_location place;
    bool is_wildcard; /* wildcards and absent models are ordinary filler, and never earn a warning */
};

struct verdict {
    const struct mp_lint_relationship *relationship;
    struct obstacle go, rego;
};

enum engines { GO = 1, REGO = 2, BOTH = GO | REGO };

static void block(struct verdict *verdict, enum engines engines, struct obstacle obstacle) {
    if ((engines & GO) && (!verdict->go.cause || (verdict->go.is_wildcard && !obstacle.is_wildcard)))
        verdict->go = obstacle;
    if ((engines & REGO) && (!verdict->rego.cause || (verdict->rego.is_wildcard && !obstacle.is_wildcard)))
        verdict->rego = obstacle;
}

static void block_at(struct verdict *verdict, enum engines engines, const struct mp_node *node, const char *cause,
                     const char *help) {
    const struct mp_definition *definition = verdict->relationship->definition;
    struct mp_location place = node && node->key ? mp_at_key(definition, node) : mp_at_value(definition, node);
    block(verdict, engines, (struct obstacle){cause, help, place, false});
}

/* The first `_` among the first `count` paths that have no finding of their own; a final one only if asked. */
static const struct mp_node *wildcard_in(const struct mp_lint_refs *refs, size_t count, bool final_too) {
    for (size_t i = 0; i < count && i < refs->count; i++)
        MP_FOR_EACH (segment, refs->items[i].is_faulty ? NULL : refs->items[i].node)
            if (!strcmp(segment->text, "_") && (final_too || segment->next))
                return segment;
    return NULL;
}

static void need_plain_paths(struct verdict *verdict, enum engines engines, struct mp_transfer transfer) {
    const struct mp_node *wildcard = wildcard_in(&transfer.sink->sinks, transfer.count, true);
    if (!wildcard)
        wildcard = wildcard_in(&transfer.source->sources, transfer.count, true);
    if (wildcard)
        block_at(verdict, engines, wildcard, "`_` is read as a plain key here, so the path finds nothing",
                 "use an index, such as 0");
}

static void need_kinds(struct verdict *verdict, enum engines engines, struct mp_lint_pair pair, bool star_will_do) {
    const struct mp_lint_end *ends[] = {pair.from, pair.to};
    for (size_t i = 0; i < MP_COUNT(ends); i++) {
        const char *kind = ends[i]->kind;
        bool is_exact = *kind && (mp_pattern_is_literal(kind) || ends[i]->subject->presence == MP_SUBJECT_FOUND);
        if (!is_exact && !(star_will_do && !strcmp(kind, "*")))
            block(verdict, engines,
                  (struct obstacle){"kinds are compared letter for letter here", "name each kind in an item of its own",
                                    mp_lint_at_kind(verdict->relationship, ends[i]), true});
    }
}

static void need_model(struct verdict *verdict, const struct mp_lint_end *end) {
    if (mp_node_is_null(mp_node_get(end->node, "model")))
        block(verdict, REGO,
              (struct obstacle){"an item without a model selects nothing", "give it a model.name, or `*` for any",
                                mp_lint_at_kind(verdict->relationship, end), true});
}

static void need_known_strategies(struct verdict *verdict, const struct mp_lint_end *from) {
    MP_FOR_EACH (row, mp_node_get(from->node, "match_strategy_matrix"))
        MP_FOR_EACH (strategy, row)
            if (!mp_text_in(strategy->text, match_strategies))
                block_at(verdict, REGO, strategy, "this match strategy is unknown",
                         "use equal, not_null, equal_as_strings or to_contains_from");
}

static void judge_edge(struct verdict *verdict, struct mp_lint_pair pair, struct mp_transfer transfer) {
    need_plain_paths(verdict, BOTH, transfer);
    if (transfer.source != pair.from)
        block_at(verdict, REGO, pair.to->sources.node, "the mutatorRef of an edge must be on `from`",
                 "swap `from` and `to`");
    if (transfer.source->sources.count > transfer.count)
        block_at(verdict, REGO, transfer.sink->sinks.node, "there are fewer sinks than sources",
                 "give each source a sink");
    need_known_strategies(verdict, pair.from);
    need_kinds(verdict, REGO, pair, false);
}

static void need_self_in_place(struct verdict *verdict, const struct mp_lint_ends *own,
                               const struct mp_lint_ends *third) {
    if (own->count && third->count && !mp_lint_is_self(own->items[0]) && mp_lint_is_self(third->items[0]))
        block_at(verdict, BOTH, mp_node_get(third->items[0]->node, "kind"),
                 "a match is read by position, so this entry is read from the third component",
                 "put `self` in match.from of a `from` item, and in match.to of a `to` item");
    else if (own->count && mp_lint_is_self(own->items[0]) && strcmp(own->items[0]->kind, "self") != 0)
        block_at(verdict, REGO, mp_node_get(own->items[0]->node, "kind"), "`self` must be in lower case", "write self");
}

static void need_same_third(struct verdict *verdict, const struct mp_lint_end *item,
                            const struct mp_lint_ends *others) {
    const struct mp_lint_end *third = mp_lint_third(item);
    if (!third || mp_lint_is_wildcard(third->kind))
        return;
    for (size_t i = 0; i < others->count; i++) {
        const struct mp_lint_end *other = mp_lint_third(others->items[i]);
        if (other && (mp_lint_is_wildcard(other->kind) || !strcmp(other->kind, third->kind)))
            return;
    }
    block_at(verdict, BOTH, mp_node_get(third->node, "kind"), "no item on the other side has a match with this kind",
             "name the same third component in the match of both sides");
}

static void judge_binding(struct verdict *verdict, const struct mp_lint_set *set, struct mp_lint_pair pair) {
    struct mp_transfer transfer = mp_lint_transfer(pair.from, pair.to);
    if (transfer.source && (!mp_lint_third(pair.from) || !mp_lint_third(pair.to))) {
        block_at(verdict, GO, transfer.sink->sinks.node, "a binding needs match blocks that name a third component",
                 "write match blocks, or make it edge/non-binding");
        judge_edge(verdict, pair, transfer);
        return;
    }
    need_self_in_place(verdict, &pair.from->match_from, &pair.from->match_to);
    need_self_in_place(verdict, &pair.to->match_to, &pair.to->match_from);
    if (pair.to == set->to.items[0])
        need_same_third(verdict, pair.from, &set->to);
    if (pair.from == set->from.items[0])
        need_same_third(verdict, pair.to, &set->from);
    if (mp_lint_third(pair.from))
        need_kinds(verdict, BOTH, pair, false);
}

static void judge_hierarchy(struct verdict *verdict, const struct mp_lint_set *set, struct mp_lint_pair pair,
                            struct mp_transfer transfer) {
    const struct mp_node *root = verdict->relationship->definition->packed;
    need_plain_paths(verdict, GO, transfer);
    if (mp_node_is_null(mp_node_get(set->node, "deny")))
        block_at(verdict, REGO, mp_node_get(set->node, "allow"), "the set has no `deny`",
                 "add \"deny\": {\"from\": [], \"to\": []}");
    if (!mp_node_is(mp_node_find(root, "metadata.isAnnotation"), MP_BOOL))
        block_at(verdict, REGO, mp_node_get(root, "metadata"), "metadata.isAnnotation is not stated",
                 "set metadata.isAnnotation to false");
    need_kinds(verdict, REGO, pair, true);
    need_model(verdict, pair.from);
    need_model(verdict, pair.to);
}

static void judge_pair(struct verdict *verdict, const struct mp_lint_set *set, struct mp_lint_pair pair) {
    enum mp_policy policy = verdict->relationship->policy;
    struct mp_transfer transfer = mp_lint_transfer(pair.from, pair.to);
    if (policy == MP_POLICY_BINDING) {
        judge_binding(verdict, set, pair);
    } else if (policy == MP_POLICY_EDGE && transfer.source) {
        judge_edge(verdict, pair, transfer);
    } else if ((policy == MP_POLICY_INVENTORY || policy == MP_POLICY_WALLET) && transfer.source) {
        judge_hierarchy(verdict, set, pair, transfer);
    } else if (policy == MP_POLICY_ALIAS || policy == MP_POLICY_LABELS) {
        bool is_alias = policy == MP_POLICY_ALIAS;
        const struct mp_node *wildcard = wildcard_in(is_alias ? &pair.from->sources : &pair.from->labels, 1, !is_alias);
        if (wildcard)
            block_at(verdict, BOTH, wildcard, "`_` is read as a plain key here, so the path finds nothing",
                     "use an index, such as 0");
        need_model(verdict, pair.to);
        if (!is_alias)
            need_model(verdict, pair.from);
    }
}

static void note_mismatch(struct mp_lint *lint, const char *who_fails, const struct obstacle *obstacle) {
    if (!obstacle->cause || !lint->options->verbose ||
        !mp_lint_first(lint, &mp_rule_engine_mismatch, obstacle->place.node))
        return;
    mp_findings_add(lint->findings, &mp_rule_engine_mismatch, obstacle->place, "%s match this: %s", who_fails,
                    obstacle->cause);
    mp_findings_help(lint->findings, "%s", obstacle->help);
}

static void report(struct mp_lint *lint, const struct verdict *verdict) {
    const struct obstacle *go = &verdict->go, *rego = &verdict->rego;
    bool has_one_cause = mp_text_equal(go->cause, rego->cause);
    if (!go->cause || !rego->cause || go->is_wildcard || rego->is_wildcard) {
        note_mismatch(lint, has_one_cause ? "neither engine can" : "the Go engine cannot", go);
        note_mismatch(lint, "the Rego engine of a stock server cannot", rego);
        return;
    }
    if (!mp_lint_first(lint, &mp_rule_never_matches, go->place.node))
        return;
    if (has_one_cause) {
        mp_findings_add(lint->findings, &mp_rule_never_matches, go->place, "neither engine can match this: %s",
                        go->cause);
        mp_findings_help(lint->findings, "%s", go->help);
        return;
    }
    mp_findings_add(lint->findings, &mp_rule_never_matches, go->place,
                    "neither engine can match this: for Go, %s; for Rego, %s", go->cause, rego->cause);
    mp_findings_help(lint->findings, "for Go, %s; for Rego, %s", go->help, rego->help);
}

void mp_lint_engines(struct mp_lint *lint, const struct mp_lint_relationship *relationship) {
    const struct mp_relationship_view *view = &relationship->view;
    if (relationship->policy == MP_POLICY_NONE && mp_triple_find(view->kind, view->type, view->sub_type)) {
        struct obstacle unclaimed = {
            "no policy takes up this triple", "use hierarchical/sibling/matchlabels",
            mp_at_value(relationship->definition, mp_node_get(relationship->definition->packed, "type"))};
        note_mismatch(lint, "neither engine can", &unclaimed);
    }
    for (size_t i = 0; !relationship->is_annotation && i < relationship->sets.count; i++) {
        const struct mp_lint_set *set = relationship->sets.items[i];
        for (size_t k = 0; k < set->pairs.count; k++) {
            struct verdict verdict = {.relationship = relationship};
            judge_pair(&verdict, set, set->pairs.items[k]);
            report(lint, &verdict);
        }
    }
}
