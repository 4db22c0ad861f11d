// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "findings/findings.h"
#include "model/changes.h"

struct mp_fix {
    struct mp_changes changes;
    size_t repairs; /* how many findings they mend */
};

/*
 * Plans the repairs that the findings carry. One that overlaps an earlier one is left out, and one repair may uncover
 * another, so the caller applies the changes, then loads and validates again until there are none.
 */
struct mp_fix mp_fix_plan(struct mp_arena *arena, const struct mp_package *package, const struct mp_findings *findings);
