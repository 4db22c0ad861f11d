// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "import/session.h"

/* Turns comparisons into the findings and counts of an inquiry. */

struct mp_import_findings_options {
    bool planned;      /* an import is about to mend the differences, so they are only notes */
    bool pruning;      /* likewise for the extras */
    bool refused;      /* an import was refused, so another would not upload what is missing */
    bool near_orphans; /* a missing relationship is probably one of them */
};

void mp_import_findings_add(struct mp_import_session *session, const struct mp_snapshot *snapshot,
                            struct mp_import_findings_options options);
/* For models that share a name and version. */
void mp_import_findings_add_twins(struct mp_import_session *session, struct mp_location place,
                                  struct mp_registered_models twins);
/* For the result of mp_compare_with_itself(). */
void mp_import_findings_add_repeats(struct mp_import_session *session, const struct mp_registered_model *model,
                                    const struct mp_comparison *comparison);
