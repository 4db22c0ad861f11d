// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "findings/findings.h"

/*
 * Findings that a project has accepted for now. One is known by its rule, its file (from the baseline's own folder),
 * its pointer without array indexes, and the value there: so it survives moved lines and reworded messages.
 */
struct mp_baseline;

extern const struct mp_rule mp_rule_stale_baseline;

/* A pointer with `*` for each array index. */
const char *mp_baseline_pointer(struct mp_arena *arena, const char *pointer);

/* With `to_update`, a missing file is an empty baseline, and every finding that is offered is accepted. */
int mp_baseline_load(struct mp_baseline **out, const char *path, bool to_update, struct mp_error *err);
void mp_baseline_free(struct mp_baseline *baseline);

/* Says that a source was checked. Entries for other places are neither stale nor removed. */
void mp_baseline_cover(struct mp_baseline *baseline, const char *source);
/* Says which rules the run checks; NULL means all. Entries of the others are neither stale nor removed. */
void mp_baseline_judge_only(struct mp_baseline *baseline, bool (*judges_rule)(const char *id));
/* The absolute paths that the entries name, with repeats. */
struct mp_strings mp_baseline_files(struct mp_arena *arena, const struct mp_baseline *baseline);
/* Says that an archive is a build of a folder, whose entries then accept its findings too. */
void mp_baseline_add_build(struct mp_baseline *baseline, const char *archive, const char *folder);
/* Removes the accepted warnings, and errors too if asked, from `findings`. Gives how many. */
size_t mp_baseline_filter(struct mp_baseline *baseline, struct mp_findings *findings, bool errors_too);
/* Adds a note for each entry that no longer fails. Entries of `disabled` rules were not checked. */
void mp_baseline_report_stale(struct mp_findings *findings, struct mp_baseline *baseline,
                              const struct mp_strings *disabled);
int mp_baseline_save(struct mp_baseline *baseline, const struct mp_strings *disabled, struct mp_error *err);
