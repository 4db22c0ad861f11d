// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "findings/rule.h"

/* What comparing a package with a registry can find. No file shows one of these alone, so they have no examples. */

extern const struct mp_rule mp_rule_missing, mp_rule_changed, mp_rule_duplicated, mp_rule_orphaned, mp_rule_rejected,
    mp_rule_refused, mp_rule_concurrent_import, mp_rule_extra, mp_rule_unattributed, mp_rule_stale_icon,
    mp_rule_dropped, mp_rule_incomplete_backup, mp_rule_missing_wal, mp_rule_drift, mp_rule_extra_model,
    mp_rule_unchecked_icon;

/* Ends with NULL. */
extern const struct mp_rule *const mp_registry_rules[];
