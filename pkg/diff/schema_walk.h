// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "diff/release.h"
#include "jsonschema/keywords.h"
#include "jsonschema/ref.h"
#include "jsonschema/types.h"

/* What schema_breaks.c, which walks two schemas, shares with the files that compare the keywords of one value. */

struct mp_subschema {
    const struct mp_node *node;
    bool binding; /* it is not one of several alternatives for this value */
    bool always;  /* nor is it inside an alternative for a value around this one */
};

struct mp_subschema_list {
    struct mp_subschema *items;
    size_t count;
};

/* All that one schema says about one value, with allOf, anyOf, oneOf and $ref flattened. */
struct mp_value_schema {
    const struct mp_node *at; /* where it is first described; NULL if nowhere */
    struct mp_subschema_list parts;
    struct mp_subschema_list unresolved; /* $ref keywords without a target */
    unsigned types;                      /* 0 if no value fits */
    bool types_always_hold;
};

struct mp_diff_walk {
    struct mp_arena *arena;
    struct mp_arena scratch;
    struct mp_diff_change *change;
    struct mp_ref_resolver old_refs, new_refs;
    struct mp_map compared; /* pairs of schemas that a $ref may lead back to */
    struct mp_buffer field; /* such as spec.ports[].name */
    size_t work_left;
    size_t depth;
};

void mp_diff_spend(struct mp_diff_walk *walk, size_t work);
/* The message is the current field, or its `member` if that is not NULL, followed by `what`. */
void mp_diff_add_break(struct mp_diff_walk *walk, const char *reason, const struct mp_node *at, const char *member,
                       const char *what);
void mp_diff_add_not_compared(struct mp_diff_walk *walk, const char *reason, const struct mp_node *at,
                              const char *what);
/* The keyword in the first part that has it, or NULL. */
const struct mp_node *mp_diff_keyword(const struct mp_value_schema *value, const char *key);

/* schema_keywords.c. False if the values differ so much that their fields are not worth comparing. */
bool mp_diff_keywords(struct mp_diff_walk *walk, const struct mp_value_schema *before,
                      const struct mp_value_schema *after);
/* bounds.c */
void mp_diff_bounds(struct mp_diff_walk *walk, const struct mp_value_schema *before,
                    const struct mp_value_schema *after);
