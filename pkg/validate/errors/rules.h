// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "findings/rule.h"

extern const struct mp_rule mp_rule_syntax, mp_rule_unknown_schema_version, mp_rule_wrong_type, mp_rule_missing_field,
    mp_rule_model_count, mp_rule_empty_model, mp_rule_empty_schema, mp_rule_invalid_schema, mp_rule_unknown_kind,
    mp_rule_singular_selector, mp_rule_flat_path, mp_rule_long_key, mp_rule_unsafe_link, mp_rule_limit_exceeded,
    mp_rule_converted, mp_rule_skipped_file, mp_rule_embedded_definition, mp_rule_definition_in_asset,
    mp_rule_old_component;

#define MP_OLD_COMPONENT_HELP                                                                                          \
    "`meshpack convert SOURCE --to components.meshery.io/v1beta1 --write` moves it to today's form"
