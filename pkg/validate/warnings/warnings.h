// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "validate/validate.h"

/* The rules for definitions that register but do not do what they say. */

/* Ends with NULL. */
extern const struct mp_rule *const mp_warning_rules[];

/* The model that counts as the package's own: itself, or for a lone file the model around it. */
const struct mp_package *mp_lint_home(const struct mp_package *package, const struct mp_validate_options *options);

/* Called after the rules for errors, also for a package with errors. Reads the `packed` trees. */
void mp_lint_package(struct mp_findings *findings, const struct mp_package *package,
                     const struct mp_validate_options *options);
