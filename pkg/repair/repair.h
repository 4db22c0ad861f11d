// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "repair/plan.h"

struct mp_repair {
    struct mp_repair_plan plan;
    struct mp_findings findings;
    const char *backup; /* NULL if none was written; it lives in the plan's arena */
};

/*
 * Mends the orphans and repeats of a Meshery database in one transaction, after a backup. A server may be running on
 * it. A dry run only reads. The caller calls mp_repair_free() whatever the result.
 */
int mp_repair(struct mp_repair *out, const char *path, const struct mp_repair_options *options, struct mp_error *err);
void mp_repair_free(struct mp_repair *repair);
