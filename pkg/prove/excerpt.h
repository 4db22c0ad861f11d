// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "model/relationship.h"

/* The sets and items of a definition, filed by what a design must have for them to match. */
struct mp_item_index;

/* False for a definition that every trial and control must evaluate whole. */
bool mp_excerpt_is_possible(const struct mp_relationship *relationship);

MP_NEVER_NULL const struct mp_item_index *mp_item_index_new(struct mp_arena *arena,
                                                            const struct mp_relationship *relationship);
/* The definition without the sets and items that cannot match in this design, in time that follows what is left. */
MP_NEVER_NULL const struct mp_relationship *
mp_excerpt_for_design(struct mp_arena *arena, const struct mp_item_index *index, const struct mp_node *design);

/* A definition of just these two items, each list of paths cut to the one at `position`. `row` is its matrix row. */
MP_NEVER_NULL const struct mp_relationship *mp_excerpt_for_path(struct mp_arena *arena,
                                                                const struct mp_relationship *relationship,
                                                                const struct mp_item *from, const struct mp_item *to,
                                                                size_t position, const struct mp_node *row);
