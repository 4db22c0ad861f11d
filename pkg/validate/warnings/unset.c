// SPDX-License-Identifier: Apache-2.0
/* Finds pairs that match when neither component sets any of the compared fields, and adds the guard. */
#include "validate/warnings/context.h"

static bool may_be_unset(const struct mp_lint_ref *ref) {
    return !ref->is_faulty && ref->segments.count > 1 && mp_lint_is_in_configuration(ref);
}

static bool matches_unset(const struct mp_lint_end *from, struct mp_transfer transfer) {
    const struct mp_node *row = mp_node_first(from->item->matrix);
    for (size_t i = 0; i < transfer.count; i++, row = row ? row->next : NULL)
        if (mp_lint_has_strategy(row, "not_null") || !may_be_unset(&transfer.source->sources.items[i]) ||
            !may_be_unset(&transfer.sink->sinks.items[i]))
            return false;
    return true;
}

/* One guarded pair is enough, and leaves the others free to be unset on both sides, as a namespace often is. */
static bool guard_first_row(struct mp_editor editor, const struct mp_node *item, const char *key) {
    const char *strategies[] = {"equal", "not_null"};
    const struct mp_node *matrix = mp_node_get(item, key), *row = mp_node_first(matrix);
    struct mp_node *guarded = mp_node_new_strings(editor.arena, &(struct mp_strings){strategies, MP_COUNT(strategies)});
    if (mp_node_is(row, MP_ARRAY))
        return mp_edit_append(editor, row, NULL, mp_node_new_string(editor.arena, "not_null"));
    if (row)
        return mp_edit_set(editor, row, guarded);
    struct mp_node *rows = mp_node_new(editor.arena, MP_ARRAY);
    mp_node_append(rows, guarded);
    return mp_edit_put(editor, item, key, rows);
}

static void repair(struct mp_lint *lint, const struct mp_lint_end *from) {
    const struct mp_definition *definition = from->relationship->definition;
    const struct mp_node *item = mp_lint_as_written(lint, definition, from->node);
    struct mp_editor editor = mp_findings_repair(lint->findings, definition->file);
    bool has_newer_key = mp_node_get(item, "matchStrategyMatrix") != NULL;
    if (has_newer_key && !guard_first_row(editor, item, "matchStrategyMatrix"))
        return;
    if (item && (!has_newer_key || mp_node_get(item, "match_strategy_matrix")))
        guard_first_row(editor, item, "match_strategy_matrix");
}

/* Who compares its paths by the matrix, or NULL. */
static const char *who_compares(struct mp_lint_pair pair, struct mp_transfer transfer) {
    enum mp_policy policy = pair.from->relationship->view->policy;
    bool suits_rego = transfer.source == pair.from;
    MP_FOR_EACH (row, pair.from->item->matrix)
        suits_rego = suits_rego && !mp_lint_has_strategy(row, "to_contains_from");
    if (policy == MP_POLICY_INVENTORY || policy == MP_POLICY_WALLET || (policy == MP_POLICY_EDGE && !suits_rego))
        return "the Go engine";
    if (policy == MP_POLICY_BINDING && suits_rego)
        return "a stock server";
    return policy == MP_POLICY_EDGE ? "this" : NULL;
}

void mp_lint_unset(struct mp_lint *lint, struct mp_lint_pair pair) {
    struct mp_transfer transfer = mp_lint_transfer(pair.from, pair.to);
    const char *who = transfer.source ? who_compares(pair, transfer) : NULL;
    if (!who || !matches_unset(pair.from, transfer) || !mp_lint_first(lint, &mp_rule_matches_unset, pair.from->node))
        return;
    const struct mp_lint_refs *own = transfer.source == pair.from ? &pair.from->sources : &pair.from->sinks;
    mp_findings_add(lint->findings, &mp_rule_matches_unset, mp_at_key(pair.from->relationship->definition, own->node),
                    "%s joins %s and %s whenever both leave these fields unset, since two missing values are equal",
                    who, mp_lint_kind_text(pair.from), mp_lint_kind_text(pair.to));
    mp_findings_help(lint->findings,
                     "add not_null on this item, as in \"match_strategy_matrix\": [[\"equal\", \"not_null\"]]");
    repair(lint, pair.from);
}
