// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "model/changes.h"
#include "validate/validate.h"

struct mp_fix {
    struct mp_changes changes;
    size_t repairs; /* how many findings they mend */
    size_t hidden;  /* how many of those the options do not show */
};

/*
 * Validates a package and plans the repairs that its findings carry: those of `rules`, or of all if that is empty. It
 * includes the repairs that others uncover, and writes nothing. The plan lives in the package's arena.
 */
struct mp_fix mp_fix_plan(struct mp_package *package, const struct mp_validate_options *options,
                          const struct mp_strings *rules);
