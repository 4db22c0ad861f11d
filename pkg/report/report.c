// SPDX-License-Identifier: Apache-2.0
/* The table of report formats, and the counts that they share. */
#include "report/report.h"

#include "base/text.h"

#include <string.h>

static const struct mp_report_format formats[] = {
    {"text", mp_report_text},   {"json", mp_report_json},     {"sarif", mp_report_sarif},
    {"junit", mp_report_junit}, {"github", mp_report_github}, {"markdown", mp_report_markdown},
};

const struct mp_report_format *mp_report_format_find(const char *name) {
    for (size_t i = 0; i < MP_COUNT(formats); i++)
        if (mp_text_equal(formats[i].name, name))
            return &formats[i];
    return NULL;
}

static int compare_counts(const void *left, const void *right) {
    const struct mp_rule_count *a = left, *b = right;
    if (a->severity != b->severity)
        return a->severity < b->severity ? -1 : 1;
    if (a->count != b->count)
        return a->count > b->count ? -1 : 1;
    return strcmp(a->rule->id, b->rule->id);
}

struct mp_rule_counts mp_report_count_rules(struct mp_arena *arena, const struct mp_report *report) {
    struct mp_rule_counts counts = {0};
    for (size_t i = 0; i < report->finding_count; i++) {
        const struct mp_finding *finding = report->findings[i];
        size_t at = 0;
        while (at < counts.count &&
               (counts.items[at].rule != finding->rule || counts.items[at].severity != finding->severity))
            at++;
        if (at == counts.count)
            MP_PUSH(arena, &counts, (struct mp_rule_count){finding->rule, finding->severity, 0});
        counts.items[at].count++;
    }
    mp_sort(counts.items, counts.count, sizeof *counts.items, compare_counts);
    return counts;
}
