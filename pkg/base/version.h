// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/memory.h"

/*
 * Negative, zero or positive as `a` is older than, the same text as, or newer than `b`. This is a total order.
 *
 * Semantic versions, with or without a leading v, follow the precedence of semver.org. The same rules cover versions
 * with fewer or more numbers (1.2 ranks as 1.2.0) or with leading zeros. Any other text, such as "latest", is older
 * than all of those. What precedence leaves equal is ordered by its text, with runs of digits compared as numbers.
 */
int mp_semver_compare(const char *a, const char *b);
void mp_semver_sort_newest_first(struct mp_strings versions);
/* With zeros for a missing minor or patch number, so 1.2-rc.1 gives 1.2.0-rc.1. Any other text comes back as it is. */
const char *mp_semver_complete(struct mp_arena *arena, const char *text);
