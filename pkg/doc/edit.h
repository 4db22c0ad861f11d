// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "doc/doc.h"

/* Edits to the text of a JSON or YAML document that leave every other byte alone. */

/* Replaces bytes [start, end) of the document's text. */
struct mp_edit {
    size_t start;
    size_t end;
    const char *text;
};

/* Edits that belong together: they are applied all or not at all. */
struct mp_edits {
    struct mp_edit *items;
    size_t count;
};

/*
 * Appends the document's text with the lists applied, and returns how many were. A list that overlaps itself or an
 * earlier list is left out. Within a list, insertions at one place keep their order.
 */
size_t mp_edits_apply(struct mp_buffer *out, const struct mp_doc *doc, const struct mp_edits *lists, size_t count);

/* Adds edits of `doc` to `edits`, with their text in `arena`. */
struct mp_editor {
    struct mp_arena *arena;
    const struct mp_doc *doc;
    struct mp_edits *edits;
};

void mp_edit_replace(struct mp_editor editor, size_t start, size_t end, const char *text);

/*
 * These take a node of the document's tree, or of a copy of it, and any value. They follow the file's syntax, quoting,
 * indentation and line endings. They return false and add nothing where the edit is not safe: a node that comes
 * through a YAML alias, a block scalar with a comment, a tree with no text.
 */
bool mp_edit_set(struct mp_editor editor, const struct mp_node *node, const struct mp_node *value);
bool mp_edit_rename_key(struct mp_editor editor, const struct mp_node *member, const char *key);
/* Adds a member before `sibling`; with a NULL key, an item of an array. */
bool mp_edit_insert(struct mp_editor editor, const struct mp_node *sibling, const char *key,
                    const struct mp_node *value);
/* Adds a member at the end of an object; with a NULL key, an item at the end of an array. */
bool mp_edit_append(struct mp_editor editor, const struct mp_node *container, const char *key,
                    const struct mp_node *value);
/* Sets a member of an object, or adds it at the end. */
bool mp_edit_put(struct mp_editor editor, const struct mp_node *object, const char *key, const struct mp_node *value);
/* Makes an array or object the only item of a new array. */
bool mp_edit_wrap_in_array(struct mp_editor editor, const struct mp_node *container);
