// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "doc/node.h"
#include "scheme/scheme.h"

/*
 * Meshery keeps definitions as Go structs, so some keys that were absent come back with a zero value, and others that
 * were null do not come back. This does the same to a tree from mp_shape_store().
 */
void mp_go_defaults_fill(struct mp_arena *arena, enum mp_kind kind, struct mp_node *root);

/* The structs of 2024 cannot hold some keys. This takes those out of a definition that is to be stored. */
void mp_go_defaults_lose_2024(struct mp_arena *arena, enum mp_kind kind, struct mp_node *root);
/* Gives a stored definition the keys that those structs write. */
void mp_go_defaults_show_2024(struct mp_arena *arena, enum mp_kind kind, struct mp_node *root);
