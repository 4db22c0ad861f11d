// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "registry/inquiry.h"

/* Turns comparisons into the findings and counts of an inquiry. */

struct mp_verdict_options {
    bool planned;      /* an import is about to mend the differences, so they are only notes */
    bool pruning;      /* likewise for the extras */
    bool refused;      /* an import was refused, so another would not upload what is missing */
    bool near_orphans; /* a missing relationship is probably one of them */
};

void mp_verdict_add(struct mp_inquiry *inquiry, const struct mp_snapshot *snapshot, struct mp_verdict_options options);
/* For models that share a name and version. */
void mp_verdict_add_twins(struct mp_inquiry *inquiry, struct mp_place place, struct mp_registered_models twins);
/* For the result of mp_compare_with_itself(). */
void mp_verdict_add_repeats(struct mp_inquiry *inquiry, const struct mp_registered_model *model,
                            const struct mp_comparison *comparison);
