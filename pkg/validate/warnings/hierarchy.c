// SPDX-License-Identifier: Apache-2.0
/* Parents and children: which is which, which way values go, and whether one can end up inside itself. */
#include "base/text.h"
#include "validate/warnings/context.h"

#include <string.h>

/* A kind of one model, in the graph of who may lie in whom. */
struct vertex {
    MP_VEC(struct containment) parents;
    size_t next_parent;
    enum { UNSEEN, ON_THE_WAY, DONE } state;
    struct vertex *came_from;
};

struct containment {
    struct vertex *parent;
    struct mp_lint_pair pair;
};

struct graph {
    struct mp_map by_name;
    MP_VEC(struct vertex *) vertices;
};

static bool writes_namespace(const struct mp_lint_end *end) {
    for (size_t i = 0; i < end->sinks.count; i++) {
        const struct mp_strings *path = &end->sinks.items[i].segments;
        if (path->count == 3 && !strcmp(path->items[1], "metadata") && !strcmp(path->items[2], "namespace"))
            return true;
    }
    return false;
}

static bool gives_only_its_name(const struct mp_lint_end *end) {
    const struct mp_strings *path = end->sources.count == 1 ? &end->sources.items[0].segments : NULL;
    return path && path->count == 1 && !strcmp(path->items[0], "displayName");
}

/* A Namespace may be a child of what groups clusters, or of a parent whose value it takes. */
static bool is_inverted(struct mp_lint_pair pair) {
    if (!strcmp(pair.from->kind, pair.to->kind) || pair.to->relationship->is_annotation)
        return false;
    if (!strcmp(pair.from->kind, "Namespace"))
        return !pair.from->sinks.count && !mp_text_starts_with(pair.to->model, "meshery-") &&
               !strstr(pair.to->kind, "Cluster");
    return pair.to->relationship->view->policy == MP_POLICY_INVENTORY && !mp_selector_is_wildcard(pair.from->kind) &&
           gives_only_its_name(pair.from) &&
           (writes_namespace(pair.to) || (!strcmp(pair.to->kind, "*") && pair.to->sinks.count));
}

static void check_flow(struct mp_lint *lint, struct mp_lint_pair pair) {
    const struct mp_lint_relationship *relationship = pair.to->relationship;
    enum mp_policy policy = relationship->view->policy;
    bool goes_down = policy == MP_POLICY_INVENTORY;
    struct mp_lint_end *source = goes_down ? pair.to : pair.from, *sink = goes_down ? pair.from : pair.to;
    if (policy == MP_POLICY_NONE || relationship->is_annotation || mp_lint_transfer(source, sink).source != sink ||
        !mp_lint_first(lint, &mp_rule_swapped_refs, source->sinks.node))
        return;
    mp_findings_add(lint->findings, &mp_rule_swapped_refs, mp_at_key(relationship->definition, source->sinks.node),
                    "in %s %s the %s gives the values, but here %s (`%s`) takes them from %s",
                    policy == MP_POLICY_WALLET ? "a" : "an", mp_policy_name(policy), goes_down ? "parent" : "child",
                    mp_lint_kind_text(source), goes_down ? "to" : "from", mp_lint_kind_text(sink));
    mp_findings_help(lint->findings,
                     "use subType %s, or edge/non-binding/reference if neither contains the other; else swap "
                     "mutatorRef and mutatedRef",
                     goes_down ? "wallet" : "inventory");
}

static bool is_denied_in_itself(struct mp_lint *lint, const struct mp_lint_set *set, const struct mp_lint_end *end) {
    return mp_deny_selects(&set->from_denials, end->model, end->kind, &lint->pattern_steps_left) &&
           mp_deny_selects(&set->to_denials, end->model, end->kind, &lint->pattern_steps_left);
}

static void check_contains_itself(struct mp_lint *lint, const struct mp_lint_set *set, struct mp_lint_pair pair) {
    const struct mp_lint_end *both = !strcmp(pair.to->kind, "*") ? pair.from : pair.to;
    bool is_both = *both->kind && (both == pair.from ||
                                   mp_selector_selects(pair.from->kind, pair.to->kind, &lint->pattern_steps_left));
    bool may_be_same_model = mp_selector_is_wildcard(pair.to->model) ||
                             mp_selector_selects(pair.from->model, pair.to->model, &lint->pattern_steps_left);
    if (!is_both || !may_be_same_model || is_denied_in_itself(lint, set, both) ||
        !mp_lint_first(lint, &mp_rule_hierarchy_cycle, pair.to->node))
        return;
    const char *kind = mp_lint_kind_text(both);
    mp_findings_add(lint->findings, &mp_rule_hierarchy_cycle, mp_lint_at_kind(pair.to),
                    "%s is selected as both child and parent, so it can contain its own kind", kind);
    if (mp_selector_is_wildcard(both->kind) || !strcmp(pair.from->kind, pair.to->kind))
        mp_findings_help(lint->findings, "name a parent in `to` that `from` does not select");
    else
        mp_findings_help(lint->findings, "add a deny with %s in both `from` and `to`", kind);
}

static struct vertex *vertex_of(struct mp_lint *lint, struct graph *graph, const struct mp_lint_end *end) {
    const char *model = mp_selector_is_wildcard(end->model) ? lint->home->name : end->model;
    void **slot = mp_map_slot(&lint->arena, &graph->by_name, mp_arena_printf(&lint->arena, "%s\n%s", model, end->kind));
    if (!*slot) {
        *slot = mp_arena_alloc(&lint->arena, 1, sizeof(struct vertex));
        MP_PUSH(&lint->arena, &graph->vertices, *slot);
    }
    return *slot;
}

static void add_containment(struct mp_lint *lint, struct graph *graph, struct mp_lint_pair pair) {
    if (mp_selector_is_wildcard(pair.from->kind) || mp_selector_is_wildcard(pair.to->kind))
        return;
    struct vertex *child = vertex_of(lint, graph, pair.from), *parent = vertex_of(lint, graph, pair.to);
    if (child != parent)
        MP_PUSH(&lint->arena, &child->parents, (struct containment){parent, pair});
}

static void check_competing_parents(struct mp_lint *lint, const struct vertex *child) {
    const struct containment *first = NULL;
    for (size_t i = 0; i < child->parents.count; i++) {
        const struct containment *next = &child->parents.items[i];
        if (next->pair.to->relationship->view->policy != MP_POLICY_INVENTORY)
            continue;
        if (!first)
            first = next;
        if (!strcmp(next->pair.to->kind, first->pair.to->kind))
            continue;
        mp_findings_add(lint->findings, &mp_rule_competing_parents, mp_lint_at_kind(next->pair.from),
                        "%s has two inventory parents, %s here and %s in %s, and can be drawn in only one",
                        next->pair.from->kind, next->pair.to->kind, first->pair.to->kind,
                        first->pair.to->relationship->definition->file->path);
        mp_findings_help(
            lint->findings,
            "if one component can name both, keep the closer parent and make the other edge/non-binding/reference");
        return;
    }
}

static void report_cycle(struct mp_lint *lint, const struct containment *last) {
    const struct containment *first = &last->parent->parents.items[last->parent->next_parent - 1];
    if (!mp_lint_first(lint, &mp_rule_hierarchy_cycle, last->pair.to->node))
        return;
    mp_findings_add(lint->findings, &mp_rule_hierarchy_cycle, mp_lint_at_kind(last->pair.to),
                    "%s contains %s here, and itself lies within it, by way of %s", last->pair.to->kind,
                    last->pair.from->kind, first->pair.to->relationship->definition->file->path);
    mp_findings_help(lint->findings, "make one of the two an edge, or swap its `from` and `to`");
}

/* Depth first, without recursion: a chain may be as long as the input. */
static void find_cycles_from(struct mp_lint *lint, struct vertex *at) {
    while (at) {
        if (at->next_parent == at->parents.count) {
            at->state = DONE;
            at = at->came_from;
            continue;
        }
        at->state = ON_THE_WAY;
        const struct containment *step = &at->parents.items[at->next_parent++];
        if (step->parent->state == ON_THE_WAY) {
            report_cycle(lint, step);
        } else if (step->parent->state == UNSEEN) {
            step->parent->came_from = at;
            at = step->parent;
        }
    }
}

static void check_pair(struct mp_lint *lint, struct graph *graph, const struct mp_lint_set *set,
                       struct mp_lint_pair pair) {
    if (is_inverted(pair)) {
        if (!mp_lint_first(lint, &mp_rule_inverted_hierarchy, pair.from->node))
            return;
        mp_findings_add(lint->findings, &mp_rule_inverted_hierarchy, mp_lint_at_kind(pair.from),
                        "%s is in `from`, which makes it the child of %s", pair.from->kind, mp_lint_kind_text(pair.to));
        mp_findings_help(lint->findings, "swap `from` and `to`: the parent belongs in `to`");
        return;
    }
    check_flow(lint, pair);
    /* A frame that someone draws around others may lie in another frame. */
    bool is_frame = pair.to->subject->is_annotation && !mp_lint_has_paths(pair.from) && !mp_lint_has_paths(pair.to);
    if (set->relationship->is_annotation || is_frame)
        return;
    check_contains_itself(lint, set, pair);
    add_containment(lint, graph, pair);
}

void mp_lint_hierarchy(struct mp_lint *lint, const struct mp_lint_relationships *relationships) {
    struct graph graph = {0};
    for (size_t i = 0; i < relationships->count; i++) {
        const struct mp_lint_relationship *relationship = relationships->items[i];
        for (size_t k = 0; relationship->is_hierarchy && k < relationship->sets.count; k++) {
            const struct mp_lint_set *set = relationship->sets.items[k];
            for (size_t n = 0; n < set->pairs.count; n++)
                check_pair(lint, &graph, set, set->pairs.items[n]);
        }
    }
    for (size_t i = 0; i < graph.vertices.count; i++) {
        check_competing_parents(lint, graph.vertices.items[i]);
        find_cycles_from(lint, graph.vertices.items[i]);
    }
}
