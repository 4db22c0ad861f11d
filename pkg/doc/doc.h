// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/error.h"
#include "doc/node.h"

enum mp_syntax { MP_JSON, MP_YAML };
enum mp_encoding { MP_UTF8, MP_UTF8_BOM, MP_UTF16_LE, MP_UTF16_BE };

/* Something odd in a text that still has a tree. Validation decides what each one means. */
enum mp_quirk_kind {
    MP_QUIRK_DUPLICATE_KEY, /* both members are in the tree */
    /* The rest are found in JSON only. */
    MP_QUIRK_TRAILING_COMMA,
    MP_QUIRK_COMMENT,
    MP_QUIRK_ESCAPED_SLASH,
    MP_QUIRK_SURROGATE_PAIR,
    MP_QUIRK_RAW_CONTROL,   /* U+007F to U+009F, U+FFFE or U+FFFF, unescaped */
    MP_QUIRK_RAW_SEPARATOR, /* U+2028 or U+2029, unescaped */
    MP_QUIRK_BREAK_BEFORE_COLON,
    MP_QUIRK_LONG_KEY, /* over 1,024 bytes from the key's opening quote to its colon */
};

struct mp_quirk {
    enum mp_quirk_kind kind;
    size_t offset;
    const struct mp_node *node; /* the member, for a quirk of a key; else NULL */
};

/* Why a text has no tree. `message` is NULL when it has one. */
struct mp_syntax_error {
    const char *message;
    const char *help;
    size_t offset;
    bool past_limit;
};

/* One parsed file. */
struct mp_doc {
    struct mp_arena arena;
    enum mp_syntax syntax;
    enum mp_encoding encoding;
    bool has_mark;    /* it was saved with a byte-order mark */
    const char *text; /* UTF-8 without a byte-order mark: what offsets count in */
    size_t len;
    MP_VEC(struct mp_node *) roots; /* one in JSON; in YAML, one for each document that is not empty */
    MP_VEC(struct mp_quirk) quirks; /* the first hundred duplicate keys; the first of each other kind */
    size_t values;                  /* that were read, also before an error; what an alias adds counts by its size */
    struct mp_syntax_error error;
    struct mp_line_index *lines;
};

/*
 * Always gives a document: look at its `error`. `data` is borrowed, and data[len] must be a NUL. YAML is read by the
 * 1.2 core schema, with aliases and `<<` merges expanded. The caller calls mp_doc_free().
 */
MP_NEVER_NULL struct mp_doc *mp_doc_parse(const char *data, size_t len, enum mp_syntax syntax);
/* The same for a text of another syntax: it is decoded and has positions, but no roots. */
MP_NEVER_NULL struct mp_doc *mp_doc_of_text(const char *data, size_t len);
void mp_doc_free(struct mp_doc *doc);
/* The first root, or NULL. */
struct mp_node *mp_doc_root(const struct mp_doc *doc);
/* JSON for a .json name; for any other name (or NULL), JSON if the text is JSON, and YAML if not. */
MP_NEVER_NULL struct mp_doc *mp_doc_parse_named(const char *name, const char *data, size_t len);
/* Fails with "NAME:LINE:COLUMN: cause" (MP_ERR_INVALID) on a syntax error or a duplicate key. */
int mp_doc_check(const struct mp_doc *doc, const char *name, struct mp_error *err);
/* The same for any error in its text. */
int mp_doc_fail_at(const struct mp_doc *doc, const char *name, struct mp_syntax_error error, struct mp_error *err);
/* Reads a file ("-" is standard input) within the file limit, parses it by its name and checks it. */
int mp_doc_load(struct mp_doc **out, const char *path, struct mp_error *err);
/* Appends `text`, an edited doc->text, in the document's encoding. */
void mp_doc_encode(struct mp_buffer *out, const struct mp_doc *doc, const char *text, size_t len);

/* Reads an unquoted scalar again as Kubernetes and Helm do, by YAML 1.1: `yes`, `off`, 1_000 and 0b11 are no text. */
void mp_yaml_11_value(struct mp_arena *arena, struct mp_node *node);
/* The same for the key of a member of `doc`, so that `on` becomes "true". Says whether that changed the key. */
bool mp_yaml_11_key(struct mp_arena *arena, const struct mp_doc *doc, struct mp_node *member);

struct mp_position {
    size_t line;   /* from 1 */
    size_t column; /* from 1, in characters */
    size_t line_start;
};
/* Safe from several threads. */
struct mp_position mp_doc_position(const struct mp_doc *doc, size_t offset);
/* The index of the root that a line lies in. */
size_t mp_doc_root_at(const struct mp_doc *doc, size_t line);

/*
 * Strict JSON (the last of two equal keys is not merged or refused) into the caller's arena: for replies, schema
 * strings and templates. text[len] must be a NUL. Gives NULL on failure, and fills `error` if there is one to fill.
 */
struct mp_node *mp_json_parse(struct mp_arena *arena, const char *text, size_t len, struct mp_syntax_error *error);
/* The same answer without building a tree, and so with no limit on values; several times as fast. */
bool mp_json_is_valid(const char *text, size_t len, struct mp_syntax_error *error);
