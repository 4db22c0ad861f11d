// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "diff/compare.h"

/*
 * What counts of a definition in a comparison: the tree that a server would store, without the server's own values and
 * without the filler (null, "", false, nil ids) that it adds and removes at will. It borrows from the definition.
 */
MP_NEVER_NULL struct mp_node *mp_normalize(struct mp_arena *arena, const struct mp_definition *definition,
                                           struct mp_compare_options options);
