// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "jsonschema/types.h"

/* Paths of relationships, checked against the JSON Schema of a component. A path starts at the component itself. */

/* A parsed schema. It indexes itself in its arena as it is used, so one thread uses it at a time. */
struct mp_schema;
/* From a component's schema string. NULL when that is empty or no JSON object. */
struct mp_schema *mp_schema_parse(struct mp_arena *arena, const char *text, size_t len);

enum mp_field_path_status {
    MP_FIELD_PATH_FOUND,     /* declared, or below a free-form node */
    MP_FIELD_PATH_UNCHECKED, /* no schema, a $ref that leads elsewhere, or a schema past the limit of work */
    MP_FIELD_PATH_UNKNOWN,   /* a segment that the schema lacks */
    MP_FIELD_PATH_BAD_ROOT,  /* empty, not starting at a field of the component, or several segments written as one */
};

struct mp_field_path_result {
    enum mp_field_path_status status;
    unsigned types;               /* of the value, without null; 0 if anything may be there */
    const struct mp_node *schema; /* that describes the value (for its enum or default), or NULL */
    size_t stray_wildcard;        /* the index of the first `_` that stands on something other than an array, or 0 */
    /* The rest says what is wrong. Its text lives in the arena. */
    size_t segment;               /* the first bad one */
    const char *problem;          /* such as "spec.backend has no field `serviceName`" */
    const char *help;             /* such as "use configuration.spec.backend.service.name" */
    struct mp_strings suggestion; /* a whole path to use instead; may be empty */
    bool certain;                 /* the suggestion only mends case or adds the root, so it is the one right answer */
};

/* An array takes digits or `_`. With a NULL schema, all but the inside of `configuration` is still checked. */
struct mp_field_path_result mp_schema_resolve(struct mp_arena *arena, struct mp_schema *schema,
                                              const struct mp_strings *path);
/* The segments of a path in a definition; they borrow from it. */
struct mp_strings mp_field_path_segments(struct mp_arena *arena, const struct mp_node *path);
/* The segments of a typed path: `a.b[0].c` and `a.b.0.c` are the same, `[]` is `_`, and `\.` is a dot in a key. */
struct mp_strings mp_field_path_parse(struct mp_arena *arena, const char *text);
/* Whether a segment is an array position: digits, or `_`. */
bool mp_field_path_is_index(const char *segment);
/* How many of its segments are `_`. */
size_t mp_field_path_wildcards(const struct mp_strings *path);
/* The path with an index for each `_`: the digits of `number` in base `elements`, of which there are `digits`. */
struct mp_strings mp_field_path_indexed(struct mp_arena *arena, const struct mp_strings *path, size_t number,
                                        size_t elements, size_t digits);
/* The text that mp_field_path_parse() reads back. */
const char *mp_field_path_format(struct mp_arena *arena, const struct mp_strings *path);

struct mp_schema_path {
    const char *text; /* as mp_field_path_format() writes it, with 0 for an array's element */
    unsigned types;
    bool is_open; /* a map or a free-form node: any key may follow */
    const char *description;
};

struct mp_schema_paths {
    struct mp_schema_path *items;
    size_t count;
    bool cut_short; /* at the limit of work */
};

/* The usual fields of the component, then every declared path in the schema's order. A $ref cycle ends a path. */
struct mp_schema_paths mp_schema_list(struct mp_arena *arena, struct mp_schema *schema);
