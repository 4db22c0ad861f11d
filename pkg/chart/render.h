// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/process.h"
#include "chart/chart.h"
#include "chart/files.h"

/*
 * Runs `helm template` on a copy of the chart that has all subcharts enabled, and of the templates only the helpers
 * and those marked `is_rendered`. So a value that only a Deployment requires need not be given. With `switch_on`, their
 * switches are true whatever the values. Call mp_process_free() whatever the result.
 */
int mp_chart_render(struct mp_process *process, const struct mp_chart_files *files,
                    const struct mp_helm_options *options, bool switch_on, struct mp_error *err);
