// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "design/convert.h"

/*
 * Adds `file` and `line` to the relationships of mp_eval_describe() and to their ends. A relationship is where its
 * first path is. Gives the number of those that join two namespaces, though the field names no namespace.
 */
size_t mp_design_add_places(struct mp_arena *arena, struct mp_node *rows, const struct mp_made_design *conversion);
