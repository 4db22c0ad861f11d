// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/map.h"
#include "diff/release.h"

/* The parts of mp_diff() that judge. Each appends to what it is given. */

/* What a configuration that fitted the older component may no longer fit, and what was not compared. */
void mp_diff_schema_breaks(struct mp_diff_change *change, struct mp_arena *arena, const struct mp_node *before,
                           const struct mp_node *after);

/* The components of one release by kind, whose schemas are parsed when a path first needs them. */
struct mp_release {
    const char *model;
    struct mp_map kinds;
};
struct mp_release mp_release_of(struct mp_arena *arena, const struct mp_package *package);

/* The paths of a relationship that the newer release's components lack, but for those that were broken already. */
void mp_diff_path_breaks(struct mp_breaks *breaks, struct mp_arena *arena, const struct mp_pair *relationship,
                         const struct mp_release *before, const struct mp_release *after);
