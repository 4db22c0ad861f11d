// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "import/snapshot.h"

struct mp_icon_drift {
    const char *file; /* from mp_icons_file(); "" if the row differs, and not a file that versions share */
    const char *text;
};

/* How a registered model differs from its package, in words that outlive the snapshot. */
struct mp_import_drift {
    const char *text; /* the first difference, and how many more there are; "" for none */
    size_t extras;    /* the registered definitions that the package lacks, connection definitions too */
    MP_VEC(struct mp_icon_drift) icons;
};

/* Describes the comparison of a snapshot. The result lives in the session's arena. */
struct mp_import_drift mp_drift_describe(struct mp_import_session *session, const struct mp_snapshot *snapshot);
/* Adds the icons that differ, and gives a warning if the server will not show some. */
int mp_drift_find_icons(struct mp_import_drift *drift, struct mp_import_session *session, struct mp_snapshot *snapshot,
                        struct mp_error *err);
