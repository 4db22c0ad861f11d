// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "doc/doc.h"

/* What the files of this package share. Each reader fills the document's roots and quirks, or its error. */

void mp_json_read(struct mp_doc *doc);
void mp_yaml_read(struct mp_doc *doc);

/* Sets `text`, `len` and `encoding` from the bytes as saved, or else `error`. */
void mp_doc_decode(struct mp_doc *doc, const char *data, size_t len);
void mp_doc_add_quirk(struct mp_doc *doc, enum mp_quirk_kind kind, size_t offset, const struct mp_node *node);
/* The key as mp_map can hold it: keys that differ only after a NUL stay apart. */
const char *mp_node_index_key(struct mp_arena *arena, const struct mp_node *member);
void mp_doc_note_duplicate_keys(struct mp_doc *doc, const struct mp_node *object);
struct mp_syntax_error mp_doc_too_deep(size_t offset);
struct mp_syntax_error mp_doc_too_many_values(size_t offset);

/* Gives a node whose text is an unquoted YAML scalar the type, and the JSON text, that it stands for. */
void mp_yaml_resolve_plain(struct mp_arena *arena, struct mp_node *node);
