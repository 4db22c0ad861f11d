// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "findings/findings.h"

/* Something that was checked. As a JUnit case, it fails if an error (or with `strict` a warning) names its file. */
struct mp_report_case {
    const char *suite; /* the model */
    const char *name;
    const char *file;
    size_t line; /* where it starts, or 0: a finding belongs to the last case that starts at or before it */
};

struct mp_report {
    const char *command;
    bool ok;
    bool strict;
    bool colour;
    const struct mp_finding *const *findings;
    size_t finding_count;
    const struct mp_report_case *cases;
    size_t case_count;
    const struct mp_node *summary;  /* an object of counts */
    const struct mp_node *result;   /* an object of the command's own keys */
    const char *transcript;         /* what the command printed for people, or NULL */
    const struct mp_error *failure; /* what stopped the command, or NULL */
};

struct mp_report_format {
    const char *name;
    void (*write)(struct mp_buffer *out, const struct mp_report *report);
};

#define MP_REPORT_FORMATS "text|json|sarif|junit|github|markdown"
/* NULL for any other name. */
const struct mp_report_format *mp_report_format_find(const char *name);

/* How often one rule was found at one severity. */
struct mp_rule_count {
    const struct mp_rule *rule;
    enum mp_severity severity;
    size_t count;
};
struct mp_rule_counts {
    struct mp_rule_count *items;
    size_t count;
};
/* The worst severity comes first, and within it the commonest rule. */
struct mp_rule_counts mp_report_count_rules(struct mp_arena *arena, const struct mp_report *report);

/* What stopped a command, as text. */
void mp_report_failure(struct mp_buffer *out, const struct mp_error *failure, bool colour);

void mp_report_text(struct mp_buffer *out, const struct mp_report *report);
void mp_report_json(struct mp_buffer *out, const struct mp_report *report);
void mp_report_sarif(struct mp_buffer *out, const struct mp_report *report);
void mp_report_junit(struct mp_buffer *out, const struct mp_report *report);
void mp_report_markdown(struct mp_buffer *out, const struct mp_report *report);
void mp_report_github(struct mp_buffer *out, const struct mp_report *report);
