// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "validate/validate.h"

/*
 * For the sources that are single component files: adds the findings about their kinds and fields that the
 * relationships of their models have. Relationship files that are sources themselves are left out.
 */
void mp_check_inbound(struct mp_findings *findings, struct mp_strings sources,
                      const struct mp_validate_options *options);
