// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "validate/validate.h"

/* The rules that decide whether a server takes a package whole, and the conversions that make it do so. */

/* Ends with NULL. */
extern const struct mp_rule *const mp_error_rules[];

/* Called once for each file, from any thread. Sets its definitions' `packed` (in doc->arena) and `rewrite`. */
void mp_errors_check_file(struct mp_findings *findings, const struct mp_package *package, struct mp_file *file,
                          const struct mp_validate_options *options);
/* Called after all the files. */
void mp_errors_check_package(struct mp_findings *findings, struct mp_package *package,
                             const struct mp_validate_options *options);
