// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "findings/rule.h"

extern const struct mp_rule mp_rule_unknown_path;
extern const struct mp_rule mp_rule_path_root;
extern const struct mp_rule mp_rule_path_wildcard;
extern const struct mp_rule mp_rule_type_mismatch;
extern const struct mp_rule mp_rule_unpaired_refs;
extern const struct mp_rule mp_rule_swapped_refs;
extern const struct mp_rule mp_rule_annotation_patch;
extern const struct mp_rule mp_rule_patch_strategy;
extern const struct mp_rule mp_rule_inverted_hierarchy;
extern const struct mp_rule mp_rule_unknown_component;
extern const struct mp_rule mp_rule_unknown_triple;
extern const struct mp_rule mp_rule_mixed_sibling_encoding;
extern const struct mp_rule mp_rule_allow_deny_overlap;
extern const struct mp_rule mp_rule_evaluation_query;
extern const struct mp_rule mp_rule_no_selectors;
extern const struct mp_rule mp_rule_hierarchy_cycle;
extern const struct mp_rule mp_rule_never_matches;
extern const struct mp_rule mp_rule_engine_fault;
extern const struct mp_rule mp_rule_matches_unset;
extern const struct mp_rule mp_rule_name_source;
extern const struct mp_rule mp_rule_duplicate_definition;
extern const struct mp_rule mp_rule_unknown_field;
extern const struct mp_rule mp_rule_dangling_ref;
extern const struct mp_rule mp_rule_invalid_icon;
extern const struct mp_rule mp_rule_invalid_color;
extern const struct mp_rule mp_rule_unknown_shape;
extern const struct mp_rule mp_rule_ignored_status;
extern const struct mp_rule mp_rule_hidden_status;
extern const struct mp_rule mp_rule_model_mismatch;
extern const struct mp_rule mp_rule_not_checked;
extern const struct mp_rule mp_rule_competing_parents;
extern const struct mp_rule mp_rule_dotted_key;
extern const struct mp_rule mp_rule_engine_mismatch;
extern const struct mp_rule mp_rule_file_name;
