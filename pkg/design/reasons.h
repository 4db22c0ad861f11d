// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "design/convert.h"
#include "design/readers.h"

/* A field that names another object, and that nothing linked. */
struct mp_unlinked {
    const struct mp_design_object *object, *target;
    const struct mp_field_reference *reference;
    struct mp_strings path;
    const struct mp_node *node;      /* the name, in the manifest */
    struct mp_field_readers readers; /* of that field, for any target */
};

/* Adds the finding, with the reason and what to do. */
void mp_unlinked_report(struct mp_findings *findings, struct mp_arena *arena, const struct mp_eval_models *models,
                        const struct mp_unlinked *unlinked);
