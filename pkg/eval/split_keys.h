// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "doc/node.h"

/*
 * Servers of the v0.7 line return `databaseName` as `database Name`. This gives each such key of `returned` the
 * spelling that `sent` or a relationship's path has. The result lists the keys with a space that neither accounts for.
 */
struct mp_strings mp_design_restore_keys(struct mp_arena *arena, struct mp_node *returned, const struct mp_node *sent);
