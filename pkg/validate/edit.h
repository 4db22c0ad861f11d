// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "findings/findings.h"

/*
 * Repairs, attached to the finding that was added last. Nodes are of the definition's `root` or `packed` tree. Each
 * follows the file's own syntax, quoting, indentation and line endings, and returns false, attaching nothing, where it
 * cannot be made safely (a value that comes through a YAML alias, a block scalar, a tree with no text).
 */

/* Gives a scalar a new string value. */
bool mp_edit_set_string(struct mp_findings *findings, const struct mp_definition *definition,
                        const struct mp_node *scalar, const char *text);
bool mp_edit_rename_key(struct mp_findings *findings, const struct mp_definition *definition,
                        const struct mp_node *member, const char *key);
/* Puts a new string into an array, before `item`. */
bool mp_edit_insert_string(struct mp_findings *findings, const struct mp_definition *definition,
                           const struct mp_node *item, const char *text);
/* Puts a new member with a string value into an object, before `member`. */
bool mp_edit_insert_member(struct mp_findings *findings, const struct mp_definition *definition,
                           const struct mp_node *member, const char *key, const char *text);
/* Makes an array or object the only item of a new array. */
bool mp_edit_wrap_in_array(struct mp_findings *findings, const struct mp_definition *definition,
                           const struct mp_node *container);
