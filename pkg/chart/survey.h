// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "chart/files.h"

/* Reads every template of a chart, links each file to a template that loads it, and marks what needs helm. */
void mp_chart_survey(struct mp_chart_files *files);
/* Marks a file for helm, with the templates that write it. `cause` says what is at that line. */
void mp_chart_require_helm(struct mp_chart_files *files, struct mp_chart_file *file, size_t line, const char *cause);
/* Whether its text has the kind of a CRD and a plural, which a patch, a policy or a role lacks. */
bool mp_chart_spells_out_crd(const struct mp_chart_file *file);
/* Whether it is documentation, an example or a test. */
bool mp_chart_is_sample(const struct mp_chart_file *file);
/* Whether it is read as a template, and not as it is. */
bool mp_chart_is_template(const struct mp_chart_file *file);
/* The file itself, or the template that loads it. */
const struct mp_chart_file *mp_chart_writer(const struct mp_chart_file *file);
