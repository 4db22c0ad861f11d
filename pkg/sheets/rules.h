// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "findings/rule.h"

extern const struct mp_rule mp_rule_invalid_row, mp_rule_formula_error, mp_rule_sheet_ignored, mp_rule_version_assumed;
/* Ends with NULL. */
extern const struct mp_rule *const mp_sheet_rules[];
