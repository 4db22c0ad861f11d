// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "doc/node.h"

/* Both change every key below `node`, which may be NULL: "databaseName" to "database Name", and back. */
void mp_form_keys_split(struct mp_arena *arena, struct mp_node *node);
void mp_form_keys_join(struct mp_arena *arena, struct mp_node *node);
