// SPDX-License-Identifier: Apache-2.0
/* The table of differences between Meshery's two engines. */
#include "eval/engine_traits.h"

#include <string.h>

static const struct mp_engine_traits traits[MP_ENGINE_COUNT] = {
    [MP_ENGINE_REGO] =
        {
            .name = "rego",
            .has_first_stage = true,
            .fails_on_ambiguity = true,
            .has_known_faults = true,
            .edges_take_any_type = true,
            .edge = {MP_NAME_EXACT, false, MP_DENY_IGNORED},
            .binding = {MP_NAME_EXACT, false, MP_DENY_STRICT},
            .inventory = {MP_NAME_STAR, true, MP_DENY_STRICT},
            .wallet = {MP_NAME_STAR, true, MP_DENY_STRICT},
            .third_kind = MP_NAME_EXACT,
            .needs_deny_key = true,
            .contains_array_runs = true,
            .link_pairs = 3,
            .shares_parents = true,
            .parents_as_sets = true,
            .writes_any_field = true,
            .labels_use_first_ref = true,
            .fails_on_label_arrays = true,
            .loses_bare_aliases = true,
            .alias_patch_strategy = "replace",
            .writes_null = true,
        },
    [MP_ENGINE_GO] =
        {
            .name = "go",
            .reports_additions = true,
            .merges_by_items = true,
            .folds_case = true,
            .edge = {MP_NAME_LOOSE, false, MP_DENY_IGNORED},
            .binding = {MP_NAME_EXACT, false, MP_DENY_THIS_SET},
            .inventory = {MP_NAME_LOOSE, true, MP_DENY_ANY_SET},
            .wallet = {MP_NAME_LOOSE, false, MP_DENY_IGNORED},
            .third_kind = MP_NAME_LOOSE,
            .absent_matches_all = true,
            .reads_model_reference = true,
            .tries_reverse = true,
            .pairs_shorter_list = true,
            .unknown_strategy_is_equal = true,
            .prints_like_go = true,
            .link_passes_missing = true,
            .link_pairs = SIZE_MAX,
            .fills_links = true,
            .binds_once = true,
            .indexes_are_keys = true,
            .labels_by_print = true,
            .aliases_are_annotations = true,
            .reads_through_aliases = true,
            .derives_alias_ids = true,
            .undoes_deleted = true,
        },
};

const struct mp_engine_traits *mp_engine_traits_of(enum mp_engine engine) {
    return &traits[engine];
}

const char *mp_engine_name(enum mp_engine engine) {
    return traits[engine].name;
}

bool mp_engine_parse(enum mp_engine *out, const char *name) {
    for (size_t i = 0; name && i < MP_COUNT(traits); i++) {
        if (strcmp(name, traits[i].name) == 0) {
            *out = (enum mp_engine)i;
            return true;
        }
    }
    return false;
}
