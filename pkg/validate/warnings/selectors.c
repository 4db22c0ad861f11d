// SPDX-License-Identifier: Apache-2.0
/* What the items of a selector name, and what `deny` leaves of them. */
#include "base/pattern.h"
#include "base/text.h"
#include "model/index.h"
#include "references/kubernetes.h"
#include "validate/warnings/context.h"

#include <string.h>

enum { MAX_CANDIDATES = 1000 }; /* kinds compared with an unknown one; the largest real model has 358 */

static const char *const strategies[] = {"merge", "strategic", "add",  "remove", "replace",
                                         "copy",  "move",      "test", NULL};

static const char *nearest_kind(struct mp_lint *lint, const struct mp_subject *subject) {
    const struct mp_definitions *own = &lint->home->components;
    struct mp_nearest nearest = {.word = subject->kind};
    if (!strcmp(subject->model, lint->home->name) && own->count > 0) {
        for (size_t i = 0; i < own->count && i < MAX_CANDIDATES; i++)
            mp_nearest_offer(&nearest, own->items[i]->name);
        return nearest.best;
    }
    for (size_t i = 0; subject->is_known_by_name && mp_kubernetes_kinds[i]; i++)
        mp_nearest_offer(&nearest, mp_kubernetes_kinds[i]);
    struct mp_arena scratch = {0};
    struct mp_strings kinds = mp_model_index_kinds(&scratch, lint->options->model_index, subject->model);
    for (size_t i = 0; i < kinds.count && i < MAX_CANDIDATES; i++)
        mp_nearest_offer(&nearest, kinds.items[i]);
    const char *best = nearest.best ? mp_arena_strdup(&lint->arena, nearest.best) : NULL;
    mp_arena_free(&scratch);
    return best;
}

static struct mp_strings owners_of(struct mp_lint *lint, const char *kind) {
    struct mp_strings owners = mp_model_index_owners(&lint->arena, lint->options->model_index, kind);
    if (mp_map_get(&lint->own_kinds, kind) && *lint->home->name && !mp_strings_contain(&owners, lint->home->name))
        MP_PUSH(&lint->arena, &owners, lint->home->name);
    mp_strings_sort(&owners);
    return owners;
}

static void report_missing(struct mp_lint *lint, const struct mp_lint_end *end) {
    const struct mp_subject *subject = end->subject;
    const char *near = nearest_kind(lint, subject);
    struct mp_strings owners = {0};
    if (!mp_text_equal_nocase(near, subject->kind))
        owners = owners_of(lint, subject->kind);
    if (!owners.count && strcmp(subject->model, MP_KUBERNETES) != 0 && mp_text_in(subject->kind, mp_kubernetes_kinds))
        MP_PUSH(&lint->arena, &owners, MP_KUBERNETES);
    const char *elsewhere = "";
    if (owners.count)
        elsewhere = mp_arena_printf(&lint->arena, "; %s %s", mp_text_join(&lint->arena, &owners, " and "),
                                    owners.count > 1 ? "have" : "has");
    const char *problem = mp_pattern_problem(subject->kind);
    mp_findings_add(lint->findings, &mp_rule_unknown_component, mp_lint_at_kind(end),
                    "model %s has no component of kind `%s`%s", subject->model, subject->kind, elsewhere);
    if (owners.count)
        mp_findings_help(lint->findings, "set the selector's model.name to %s",
                         mp_text_join(&lint->arena, &owners, " or "));
    else if (near)
        mp_findings_help(lint->findings, "%suse %s", mp_text_equal_nocase(near, subject->kind) ? "case matters: " : "",
                         near);
    else if (problem)
        mp_findings_help(lint->findings, "as a pattern it has %s, so it matches nothing; name a kind", problem);
    else if (subject->is_known_by_name)
        mp_findings_help(lint->findings, "name the model that has it; if it is new in Kubernetes, load that model "
                                         "with --with SOURCE");
    else
        mp_findings_help(lint->findings, "add that component, or name the model that has it");
}

static bool needs_schema(struct mp_lint *lint, const struct mp_lint_end *end) {
    const struct mp_lint_refs *lists[] = {&end->sources, &end->sinks, &end->labels};
    for (size_t i = 0; i < MP_COUNT(lists); i++)
        for (size_t k = 0; k < lists[i]->count; k++)
            if (mp_schema_resolve(&lint->arena, NULL, &lists[i]->items[k].segments).status == MP_FIELD_PATH_UNCHECKED)
                return true;
    /* The paths of `self` in a `match` are the item's too. */
    return end->match_from.count || end->match_to.count;
}

/* One note for each model that a relationship names. */
static void report_not_loaded(struct mp_lint *lint, const struct mp_lint_end *end) {
    const struct mp_subject *subject = end->subject;
    if (mp_map_get(&lint->unloaded_models, subject->model) || (subject->is_known_by_name && !needs_schema(lint, end)))
        return;
    mp_map_put(&lint->arena, &lint->unloaded_models, subject->model, end);
    bool is_own = !strcmp(subject->model, lint->home->name);
    struct mp_finding *note =
        mp_findings_add(lint->findings, &mp_rule_not_checked, mp_lint_at_kind(end),
                        is_own ? "the components of model %s are not loaded, so `%s` and its paths are not checked"
                               : "model %s is not loaded, so `%s` and its paths are not checked",
                        subject->model, subject->kind);
    note->lacks_model = true;
    if (!is_own && mp_map_get(&lint->own_kinds, subject->kind))
        mp_findings_help(lint->findings, "load it with --with SOURCE; or, to mean the %s of %s, name that model",
                         subject->kind, lint->home->name);
    else
        mp_findings_help(lint->findings, "load it with --with SOURCE");
}

static void report_unreadable(struct mp_lint *lint, const struct mp_lint_end *end) {
    struct mp_finding *note =
        mp_findings_add(lint->findings, &mp_rule_not_checked, mp_lint_at_kind(end),
                        "`%s` and its paths are not checked: it may be a component of model %s that cannot be read",
                        end->subject->kind, end->subject->model);
    note->lacks_model = true;
    mp_findings_help(lint->findings, "correct the errors that `meshpack validate` finds in that model");
}

static void check_subject(struct mp_lint *lint, const struct mp_lint_end *end) {
    if (!end->subject)
        return;
    if (end->subject->presence == MP_SUBJECT_MISSING)
        report_missing(lint, end);
    else if (end->subject->presence == MP_SUBJECT_NOT_LOADED)
        report_not_loaded(lint, end);
    else if (end->subject->presence == MP_SUBJECT_UNREADABLE)
        report_unreadable(lint, end);
}

static void check_strategy(struct mp_lint *lint, const struct mp_lint_end *end) {
    const struct mp_node *strategy = end->item->patch_strategy;
    struct mp_nearest nearest = {.word = mp_node_text(strategy, "")};
    if (!*nearest.word || mp_text_in(nearest.word, strategies))
        return;
    for (const char *const *known = strategies; *known; known++)
        mp_nearest_offer(&nearest, *known);
    mp_findings_add(lint->findings, &mp_rule_patch_strategy, mp_at_value(end->relationship->definition, strategy),
                    "`%s` is not a patch strategy", nearest.word);
    mp_findings_help(lint->findings, "use %s",
                     nearest.best ? nearest.best
                                  : "replace, or one of merge, strategic, add, remove, copy, move, test");
}

static void check_items(struct mp_lint *lint, const struct mp_lint_ends *items) {
    for (size_t i = 0; i < items->count; i++) {
        const struct mp_lint_end *item = items->items[i];
        const struct mp_lint_ends *lists[] = {&item->match_from, &item->match_to};
        check_subject(lint, item);
        check_strategy(lint, item);
        for (size_t side = 0; side < MP_COUNT(lists); side++)
            for (size_t k = 0; k < lists[side]->count; k++)
                if (!lists[side]->items[k]->is_self)
                    check_subject(lint, lists[side]->items[k]);
    }
}

/* Counts the denied items, and gives the first. */
static size_t count_denied(const struct mp_lint_end **first, const struct mp_lint_ends *items) {
    size_t count = 0;
    for (size_t i = 0; i < items->count; i++) {
        if (items->items[i]->is_denied && !count)
            *first = items->items[i];
        count += items->items[i]->is_denied;
    }
    return count;
}

/* Taking one pair out of several is what `deny` is for; the fault is an item that is left with no partner. */
static void check_overlap(struct mp_lint *lint, const struct mp_lint_set *set) {
    const struct mp_lint_end *from = NULL, *to = NULL;
    size_t denied_from = count_denied(&from, &set->from), denied_to = count_denied(&to, &set->to);
    if (!from || !to || (denied_from < set->from.count && denied_to < set->to.count))
        return;
    mp_findings_add(lint->findings, &mp_rule_allow_deny_overlap,
                    mp_at_key(set->relationship->definition, mp_node_get_nocase(set->view->node, "deny")),
                    "deny takes back the pair from %s to %s, which allow names", mp_lint_kind_text(from),
                    mp_lint_kind_text(to));
    mp_findings_help(lint->findings, "remove the pair from one of them");
}

void mp_lint_selectors(struct mp_lint *lint, const struct mp_lint_relationship *relationship) {
    lint->unloaded_models = (struct mp_map){0};
    for (size_t i = 0; i < relationship->sets.count; i++) {
        const struct mp_lint_set *set = relationship->sets.items[i];
        check_items(lint, &set->from);
        check_items(lint, &set->to);
        check_items(lint, &set->deny_from);
        check_items(lint, &set->deny_to);
        check_overlap(lint, set);
    }
}
