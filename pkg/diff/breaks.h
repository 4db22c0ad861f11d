// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/map.h"
#include "diff/release.h"

/* The parts of mp_diff() that judge. Each appends to `breaks`. */

/* What a configuration that fitted the older component may no longer fit. */
void mp_diff_schema_breaks(struct mp_breaks *breaks, struct mp_arena *arena, const struct mp_node *before,
                           const struct mp_node *after);

/* The tightest of each sort of bound on one value. Start zeroed. */
enum { MP_BOUND_COUNT = 9 };
struct mp_bounds {
    struct mp_bound {
        const struct mp_node *keyword; /* NULL where there is none */
        bool excludes;
    } each[MP_BOUND_COUNT];
};
void mp_bounds_add(struct mp_bounds *bounds, const struct mp_node *schema);
/* The type of the values that a sort of bound applies to, such as "string". */
const char *mp_bounds_type(size_t sort);
/* Such as "now needs a length of at most 8", or NULL if that sort of bound is no tighter. */
const char *mp_bounds_tightening(struct mp_arena *arena, const struct mp_bounds *before, const struct mp_bounds *after,
                                 size_t sort);

/* The components of one release by kind, whose schemas are parsed when a path first needs them. */
struct mp_release {
    const char *model;
    struct mp_map kinds;
};
struct mp_release mp_release_of(struct mp_arena *arena, const struct mp_package *package);

/* The paths of a relationship that the newer release's components lack, but for those that were broken already. */
void mp_diff_path_breaks(struct mp_breaks *breaks, struct mp_arena *arena, const struct mp_pair *relationship,
                         const struct mp_release *before, const struct mp_release *after);
