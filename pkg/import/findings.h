// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "import/plan.h"
#include "meshery/icons.h"

/* Turns comparisons and refusals into the findings and counts of a session. */

struct mp_import_findings_options {
    bool planned;      /* an import is about to mend the differences, so they are only notes */
    bool pruning;      /* likewise for the extras */
    bool explained;    /* another finding gives the cause and its cure, so the differences have no help */
    bool refused;      /* an import was refused, so another would not upload what is missing */
    bool near_orphans; /* a missing relationship is probably one of them */
};

void mp_import_findings_add(struct mp_import_session *session, const struct mp_snapshot *snapshot,
                            struct mp_import_findings_options options);
void mp_import_findings_add_refusal(struct mp_import_session *session, const struct mp_snapshot *snapshot,
                                    enum mp_import_refusal refusal, bool dry_run);
/* `shared` says that other versions of the model use the same icon files. */
void mp_import_findings_add_icons(struct mp_import_session *session, struct mp_stale_icons stale, bool shared);
/* For models that share a name and version. */
void mp_import_findings_add_twins(struct mp_import_session *session, struct mp_location place,
                                  struct mp_registered_models twins);
/* For the result of mp_compare_with_itself(). */
void mp_import_findings_add_repeats(struct mp_import_session *session, const struct mp_registered_model *model,
                                    const struct mp_comparison *comparison);
