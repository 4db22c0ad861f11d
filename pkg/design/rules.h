// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "findings/rule.h"

extern const struct mp_rule mp_rule_unlinked_reference, mp_rule_kind_without_model, mp_rule_other_api_version,
    mp_rule_unreadable_manifest, mp_rule_repeated_component, mp_rule_split_keys;
/* Ends with NULL. */
extern const struct mp_rule *const mp_design_rules[];
