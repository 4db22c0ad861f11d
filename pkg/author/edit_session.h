// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/map.h"
#include "model/changes.h"
#include "validate/validate.h"

/* What adding a component and adding a relationship have in common. */

/* A model that is about to be edited, with the findings that it already has. */
struct mp_edit_session {
    struct mp_arena *arena;
    struct mp_package *package;
    struct mp_validate_options options;
    struct mp_map known_findings;
    struct mp_map files;  /* the package's, by path */
    size_t files_indexed; /* how many of them are in that map */
};

/* Validates the package, so that its `packed` trees can be read. */
struct mp_edit_session mp_edit_session_start(struct mp_arena *arena, struct mp_package *package,
                                             const struct mp_validate_options *options);
/*
 * Validates again, and appends the findings that an edit brought. They name no place, since their text is not on disk.
 * A warning that the definition would not work becomes an error.
 */
void mp_edit_session_review(struct mp_findings *findings, struct mp_edit_session *session);

/* A new file in the folder of `kind`, named after `stem` and numbered if that is taken. It joins the package. */
struct mp_change mp_edit_session_add(struct mp_edit_session *session, enum mp_kind kind, const char *stem,
                                     struct mp_node *root, enum mp_syntax syntax);

/* The components of exactly this kind, one for each API version. */
struct mp_definitions mp_components_of_kind(struct mp_arena *arena, const struct mp_package *package, const char *kind);
/* Lower-case letters and digits, with one dash for each run of anything else; "" if nothing is left. */
const char *mp_slug(struct mp_arena *arena, const char *text);
