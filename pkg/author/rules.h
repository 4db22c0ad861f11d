// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "findings/rule.h"

/* What keeps an edit from being made. They are about no one file of a model, so they have no examples. */

extern const struct mp_rule mp_rule_file_in_the_way;
extern const struct mp_rule mp_rule_guessed_annotation;

/* Ends with NULL. */
extern const struct mp_rule *const mp_author_rules[];
