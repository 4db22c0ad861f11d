// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "import/session.h"

/* Finds orphans, ties them to models where that can be done, and adds them to a session's findings and counts. */

struct mp_orphan_policy {
    bool audit;     /* all that the registry has, not only those of the models that the session has checked */
    bool only_made; /* none fail but those that this run made */
    size_t allowed; /* else they fail when there are more than this */
    bool strict;    /* warnings fail the run, so what is allowed must be a note */
};

/* Whether there are orphans that could be this model's. */
int mp_orphans_near(bool *out, struct mp_import_session *session, const struct mp_registered_model *model,
                    struct mp_error *err);
int mp_orphans_report(struct mp_import_session *session, struct mp_orphan_policy policy, struct mp_error *err);
