// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "findings/rule.h"

/* What reading and writing CRDs can find. They are about no file of a model, so they have no examples. */

extern const struct mp_rule mp_rule_invalid_crd, mp_rule_crd_refused, mp_rule_schema_loosened, mp_rule_crd_too_large,
    mp_rule_schema_adapted, mp_rule_stale_component, mp_rule_ambiguous_yaml, mp_rule_crd_left_out,
    mp_rule_patch_not_applied, mp_rule_chart_unverified;

/* Ends with NULL. */
extern const struct mp_rule *const mp_crd_rules[];
