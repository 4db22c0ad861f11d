// SPDX-License-Identifier: Apache-2.0
/* The table of report formats. */
#include "report/report.h"

#include "base/text.h"

static const struct mp_report_format formats[] = {
    {"text", mp_report_text},   {"json", mp_report_json},     {"sarif", mp_report_sarif},
    {"junit", mp_report_junit}, {"github", mp_report_github},
};

const struct mp_report_format *mp_report_format_find(const char *name) {
    for (size_t i = 0; i < MP_COUNT(formats); i++)
        if (mp_text_equal(formats[i].name, name))
            return &formats[i];
    return NULL;
}
