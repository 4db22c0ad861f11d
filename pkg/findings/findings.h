// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "doc/edit.h"
#include "findings/rule.h"
#include "model/package.h"

/* A finding owns copies of its text, so it outlives its package. */
struct mp_finding {
    const struct mp_rule *rule;
    enum mp_severity severity; /* the rule's, unless the finder changes it */
    enum mp_effect effect;     /* likewise */
    const char *file;          /* as the user would open it; "" for none */
    size_t line, column;       /* from 1; 0 for none */
    const char *pointer;       /* "" for the whole document */
    const char *value;         /* the start of the scalar that it points at, or "" */
    const char *message;
    const char *help;            /* the fix, or "" */
    const char *excerpt;         /* the source line, cut short around the place; or NULL */
    size_t mark_start, mark_len; /* the place, in bytes of the excerpt */
    struct mp_edits edits;       /* the repair, where there is one right answer */
    bool lacks_model;            /* it notes that kinds and paths went unchecked because a model is missing */
};

/* Zeroed, it is empty. One thread adds at a time: parallel work fills a list each, and merges them in order. */
struct mp_findings {
    struct mp_arena arena;
    struct mp_finding **items;
    size_t count;
    size_t unmatchable; /* relationships that a stock server cannot match, whether or not their findings are shown */
};

/* Where a finding points. Make one with the functions below. */
struct mp_location {
    const char *display;
    const struct mp_doc *doc;
    const struct mp_node *node;
    size_t start, end;
    const struct mp_origin *origins; /* if set, the one that covers `node` is the place */
};

/* A value of the definition's `root` or `packed` tree; NULL for the whole definition. */
struct mp_location mp_at_value(const struct mp_definition *definition, const struct mp_node *node);
/* The value at a JSON pointer into the `packed` tree, or else the closest one above it. */
struct mp_location mp_at_pointer(const struct mp_definition *definition, const char *pointer);
struct mp_location mp_at_key(const struct mp_definition *definition, const struct mp_node *member);
struct mp_location mp_at_offset(const struct mp_file *file, size_t offset);
/* A file, folder, archive or server as a whole. */
struct mp_location mp_at_name(const char *display);

MP_NEVER_NULL MP_PRINTF(4, 5) struct mp_finding *mp_findings_add(struct mp_findings *findings,
                                                                 const struct mp_rule *rule, struct mp_location place,
                                                                 const char *format, ...);
/* These two complete the finding that was added last. */
MP_PRINTF(2, 3) void mp_findings_help(struct mp_findings *findings, const char *format, ...);
struct mp_editor mp_findings_repair(struct mp_findings *findings, const struct mp_file *file);

/* Moves all of `from` to the end of `findings`. */
void mp_findings_merge(struct mp_findings *findings, struct mp_findings *from);
/* By file, line, column, rule and message. */
void mp_findings_sort(struct mp_findings *findings);
/* Removes the findings from `from` on that `should_drop` picks. */
void mp_findings_drop(struct mp_findings *findings, size_t from,
                      bool (*should_drop)(const struct mp_finding *, void *context), void *context);
/* Removes the warnings and notes from `from` on. */
void mp_findings_keep_errors(struct mp_findings *findings, size_t from);
size_t mp_findings_count(const struct mp_findings *findings, enum mp_severity severity);
void mp_findings_free(struct mp_findings *findings);

/* Whether a finding says that a relationship does not do what it states, and not merely that it is untidy. */
bool mp_finding_breaks_relationship(const struct mp_finding *finding);
