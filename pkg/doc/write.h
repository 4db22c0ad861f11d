// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "doc/doc.h"

/*
 * All of these append to `out`, and write NULL as null. JSON is escaped so that a YAML parser reads it too, since
 * Meshery passes JSON files through one. Invalid UTF-8 becomes U+FFFD.
 */

/* `indent` spaces a level; 0 gives one line. No newline at the end. */
void mp_json_write(struct mp_buffer *out, const struct mp_node *node, size_t indent);
/* One line with sorted keys: equal text means equal trees. */
void mp_json_write_sorted(struct mp_buffer *out, const struct mp_node *node);
void mp_json_write_string(struct mp_buffer *out, const char *text, size_t len);
/* One line, in the arena. */
const char *mp_json_text(struct mp_arena *arena, const struct mp_node *node);

/* Block style, with strings quoted wherever YAML 1.1 or 1.2 would read something else. No `---`. */
void mp_yaml_write(struct mp_buffer *out, const struct mp_node *node);

/* A whole file: indented by two, with a newline at the end. */
void mp_doc_write(struct mp_buffer *out, const struct mp_node *node, enum mp_syntax syntax);
/* The same, written to disk whole or not at all. */
int mp_doc_save(const char *path, const struct mp_node *node, enum mp_syntax syntax, struct mp_error *err);
/* "json" or "yaml". */
const char *mp_syntax_extension(enum mp_syntax syntax);
