// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "validate/validate.h"

/* The rules for definitions that register but do not do what they say. */

/* Ends with NULL. */
extern const struct mp_rule *const mp_warning_rules[];

/* Called after the gate, also for a package with errors. Reads the `packed` trees. */
void mp_lint_package(struct mp_findings *findings, const struct mp_package *package,
                     const struct mp_validate_options *options);
