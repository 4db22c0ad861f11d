// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "doc/node.h"

/*
 * At each start, Meshery overwrites the name, type and subType of its github and artifacthub registrants. A model's id
 * still hashes the block as it was uploaded. `model` is the tree of a model.
 */

/* What Meshery's own catalog calls one of those two kinds; NULL for any other. */
const char *mp_registrant_name(const char *kind);
bool mp_registrant_is_rewritten(const struct mp_node *model);
/* Gives a rewritten registrant the values that it has in the files of Meshery's own catalog. */
void mp_registrant_restore(struct mp_arena *arena, struct mp_node *model);
