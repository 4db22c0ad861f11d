// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "findings/findings.h"
#include "scheme/shape.h"

/* What the files of the error rules share. */

/* One definition that is being checked. */
struct mp_error_check {
    struct mp_findings *findings;
    struct mp_definition *definition;
    enum mp_target target;
    struct mp_arena *arena;   /* for the packed copy */
    struct mp_arena *scratch; /* for the parts of messages */
};

/* Reports what is wrong with a file's text. Returns whether its bytes may be sent as they are. */
bool mp_errors_check_text(struct mp_findings *findings, const struct mp_file *file);
/* Reports a syntax error by its likely cause, such as a merge conflict. Returns false if it knows of none. */
bool mp_errors_report_syntax_hint(struct mp_findings *findings, const struct mp_file *file);
/* Whether the JSON has a tab outside its value, which a YAML parser takes for indentation. */
bool mp_errors_has_outer_tab(const struct mp_doc *doc, size_t *offset);

/* Sets `packed`, to a converted copy if anything converts. The steps below read it. */
void mp_errors_convert(const struct mp_error_check *check);
/* Returns whether the definition is of a format that the other rules know. */
bool mp_errors_check_version(const struct mp_error_check *check);
void mp_errors_check_types(const struct mp_error_check *check);
void mp_errors_check_fields(const struct mp_error_check *check);
/* Whether a model holds definitions in its own file. */
bool mp_errors_embeds_definitions(const struct mp_node *model);

/* The member that a definition names its version with, in any case; NULL if there is none. */
struct mp_node *mp_errors_version_member(const struct mp_node *root);
/* Such as "metadata.isAnnotation" or "an item of from": where a value stands, for messages. */
const char *mp_errors_name(struct mp_arena *arena, const struct mp_node *node);
/* A scalar as JSON, cut short; or the type of a container. */
const char *mp_errors_quote(struct mp_arena *arena, const struct mp_node *node);
