// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "jsonschema/ref.h"

/*
 * A copy of `schema` in `arena`, with each `$ref` replaced by its target and without `definitions`. A target is sought
 * in the schema, then through `document`. A cycle ends in a free-form object, and a `$ref` that leads nowhere stays.
 * Targets are charged to `*growth`, in bytes; NULL if that or the limit on depth does not suffice.
 */
struct mp_node *mp_schema_inline(struct mp_arena *arena, const struct mp_node *schema, struct mp_ref_resolver *document,
                                 size_t *growth);

/* A quick look at a schema's text. Few have a `$ref`, and parsing the others would cost more than all other checks. */
bool mp_schema_may_have_refs(const char *text);
/* The texts of the `$ref`s of a schema that lead nowhere in it. */
struct mp_strings mp_schema_dangling_refs(struct mp_arena *arena, const struct mp_node *schema);
