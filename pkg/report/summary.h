// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "model/catalog.h"
#include "report/report.h"

/*
 * Counts a report's findings, which were made in these catalogs, and adds the lists `byRule` and `byModel` to `out`.
 * A finding that several versions of a model share is one `distinct` finding.
 */
void mp_report_summarise(struct mp_node *out, struct mp_arena *arena, const struct mp_report *report,
                         struct mp_catalogs catalogs);
