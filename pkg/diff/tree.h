// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "diff/release.h"

/*
 * Where two contents of a definition differ in meaning. A registry must keep every list in order, so mp_compare() goes
 * position by position; between releases, a list whose order means nothing is compared by its members.
 */

/* Fills change->differences and change->unlisted. A pointer leads into `after`, or for what was removed `before`. */
void mp_diff_values(struct mp_diff_change *change, struct mp_arena *arena, const struct mp_node *before,
                    const struct mp_node *after);
