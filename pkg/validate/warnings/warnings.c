// SPDX-License-Identifier: Apache-2.0
/* Runs the rules for warnings on one package. */
#include "validate/warnings/warnings.h"

#include "validate/warnings/context.h"

const struct mp_rule *const mp_warning_rules[] = {
    &mp_rule_unknown_path,
    &mp_rule_path_root,
    &mp_rule_path_wildcard,
    &mp_rule_type_mismatch,
    &mp_rule_unpaired_refs,
    &mp_rule_swapped_refs,
    &mp_rule_annotation_patch,
    &mp_rule_patch_strategy,
    &mp_rule_inverted_hierarchy,
    &mp_rule_unknown_component,
    &mp_rule_unknown_triple,
    &mp_rule_mixed_sibling_encoding,
    &mp_rule_allow_deny_overlap,
    &mp_rule_evaluation_query,
    &mp_rule_no_selectors,
    &mp_rule_hierarchy_cycle,
    &mp_rule_never_matches,
    &mp_rule_engine_fault,
    &mp_rule_matches_unset,
    &mp_rule_name_source,
    &mp_rule_duplicate_definition,
    &mp_rule_unknown_field,
    &mp_rule_dangling_ref,
    &mp_rule_invalid_icon,
    &mp_rule_invalid_color,
    &mp_rule_unknown_shape,
    &mp_rule_ignored_status,
    &mp_rule_hidden_status,
    &mp_rule_model_mismatch,
    &mp_rule_not_checked,
    &mp_rule_competing_parents,
    &mp_rule_dotted_key,
    &mp_rule_engine_mismatch,
    &mp_rule_file_name,
    NULL,
};

/* Every `from` meets every `to`, and every pattern every kind. These keep both products linear in the input. */
enum {
    SPARE_PAIR_STEPS = 1000000,
    PATTERN_STEPS = 200000, /* bytes of text that regular expressions may read */
};

bool mp_lint_first(struct mp_lint *lint, const struct mp_rule *rule, const struct mp_node *node) {
    const void *key[] = {rule, node};
    void **seen = mp_map_slot_bytes(&lint->arena, &lint->reported, key, sizeof key);
    bool is_first = !*seen;
    *seen = lint;
    return is_first;
}

static void check_relationships(struct mp_lint *lint) {
    const struct mp_definitions *definitions = &lint->package->relationships;
    struct mp_lint_relationships relationships = {0};
    for (size_t i = 0; i < definitions->count; i++) {
        if (!mp_node_is(definitions->items[i]->packed, MP_OBJECT))
            continue;
        struct mp_lint_relationship *relationship = mp_lint_read_relationship(lint, definitions->items[i]);
        mp_lint_heading(lint, relationship);
        mp_lint_selectors(lint, relationship);
        mp_lint_paths(lint, relationship);
        mp_lint_pairs(lint, relationship);
        mp_lint_conflicts(lint, relationship);
        mp_lint_faults(lint, relationship);
        mp_lint_engines(lint, relationship);
        MP_PUSH(&lint->arena, &relationships, relationship);
    }
    mp_lint_hierarchy(lint, &relationships);
    mp_lint_duplicates(lint, &relationships);
}

const struct mp_package *mp_lint_home(const struct mp_package *package, const struct mp_validate_options *options) {
    return package->lone_file && options->home ? options->home : package;
}

void mp_lint_package(struct mp_findings *findings, const struct mp_package *package,
                     const struct mp_validate_options *options) {
    struct mp_lint lint = {.findings = findings,
                           .package = package,
                           .home = mp_lint_home(package, options),
                           .options = options,
                           .pair_steps_left = SPARE_PAIR_STEPS,
                           .pattern_steps_left = PATTERN_STEPS};
    for (size_t i = 0; i < package->definitions.count; i++)
        mp_lint_fields(&lint, package->definitions.items[i]);
    for (size_t i = 0; i < package->components.count; i++)
        mp_lint_refs(&lint, package->components.items[i]);
    mp_lint_looks(&lint);
    mp_lint_identity(&lint);
    mp_lint_index_kinds(&lint);
    mp_lint_index_aliases(&lint);
    check_relationships(&lint);
    mp_arena_free(&lint.arena);
}
