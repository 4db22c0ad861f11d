// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "doc/node.h"

/*
 * At each start, Meshery overwrites the name, type and subType of its github and artifacthub registrants. A model's id
 * still hashes the block as it was uploaded. Both functions take the tree of a model.
 */

bool mp_registrant_is_rewritten(const struct mp_node *model);
/* Gives a rewritten registrant the values that it has in the files of Meshery's own catalog. */
void mp_registrant_restore(struct mp_arena *arena, struct mp_node *model);
