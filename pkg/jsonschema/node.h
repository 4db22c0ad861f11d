// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/map.h"
#include "jsonschema/schema.h"

struct mp_subschemas {
    const struct mp_node **items;
    size_t count;
};

/* A step down from a node: the subschemas that describe what is there, merged on first use. */
struct mp_schema_step {
    const char *name;
    struct mp_subschemas nodes;
    struct mp_schema_node *position;
};

/* One position in a value, with allOf, anyOf, oneOf and $ref flattened. */
struct mp_schema_node {
    unsigned types;
    bool is_closed;    /* as an object, it has only its `fields` */
    bool is_unchecked; /* part of its description could not be read */
    const struct mp_node *first_schema;
    const char *description;
    MP_VEC(struct mp_schema_step *) fields;
    struct mp_map fields_by_name;
    struct mp_schema_step element; /* of an array */
    struct mp_schema_step other;   /* under any other key */
    bool is_being_visited;
};

/* The node of `configuration`. */
struct mp_schema_node *mp_schema_top(struct mp_schema *schema);
/* NULL when nothing describes it. */
struct mp_schema_node *mp_schema_follow(struct mp_schema *schema, struct mp_schema_step *step);

/* A declared field, or an array's element. It is valid only during its visit. */
struct mp_schema_field {
    const struct mp_schema_field *parent; /* NULL for `configuration` */
    const char *name;                     /* NULL for an element */
    struct mp_schema_node *position;
};

/* Returns whether to visit what lies below the field. */
typedef bool mp_schema_visitor(void *context, const struct mp_schema_field *field);
/*
 * Visits the fields below `configuration` in the schema's order, each before those inside it, and without the top-level
 * `metadata`. A $ref cycle ends a path. False if it stopped at the limit of work.
 */
bool mp_schema_visit(struct mp_schema *schema, mp_schema_visitor *visitor, void *context);
/* The field's segments from `configuration` on, with `index` for each element. */
struct mp_strings mp_schema_field_path(struct mp_arena *arena, const struct mp_schema_field *field, const char *index);

/* How far a path gets. */
struct mp_schema_walk {
    struct mp_field_path_result result;    /* without the texts */
    const struct mp_schema_node *position; /* that lacks the bad segment */
};

/* `path` starts with `configuration`. */
struct mp_schema_walk mp_schema_walk(struct mp_schema *schema, const struct mp_strings *path);
/* Fills in the texts and the suggestion of a walk that met an unknown segment. */
void mp_schema_advise(struct mp_arena *arena, struct mp_schema *schema, const struct mp_strings *path,
                      struct mp_schema_walk *walk);
/* A copy of `path` with `removed` segments at `at` replaced by `added`, which may be NULL. */
struct mp_strings mp_field_path_splice(struct mp_arena *arena, const struct mp_strings *path, size_t at, size_t removed,
                                       const struct mp_strings *added);
struct mp_strings mp_field_path_replace(struct mp_arena *arena, const struct mp_strings *path, size_t at,
                                        size_t removed, const char *segment);
