// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "source/documents.h"

/* Finds the CRDs of a Helm chart, whatever its switches. */

#define MP_CHART_FILE "Chart.yaml"

/* What `helm template` is given, if it has to run. */
struct mp_helm_options {
    struct mp_strings set, values;
};

struct mp_chart_summary {
    const char *name, *version, *description;
    bool was_rendered; /* helm ran */
};

/* The folders with a Chart.yaml that lie in no other such folder. The top is "". */
struct mp_strings mp_chart_folders(struct mp_arena *arena, struct mp_entries entries);

/*
 * Adds the CRDs of the chart in `folder` of a source to `documents`. The summary lives in `arena`. If helm is
 * needed and not installed, each template that needs it is an error among the findings.
 */
int mp_chart_read(struct mp_chart_summary *out, struct mp_arena *arena, struct mp_documents *documents,
                  const struct mp_source_files *source, const char *folder, const struct mp_helm_options *helm,
                  struct mp_findings *findings, struct mp_error *err);
