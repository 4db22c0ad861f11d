// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "doc/node.h"
#include "scheme/scheme.h"

/*
 * A draft-07 JSON Schema for the files of a model, component or relationship. It refuses values that a server cannot
 * decode, and only suggests where a server stores anything.
 */
MP_NEVER_NULL struct mp_node *mp_editor_schema(struct mp_arena *arena, enum mp_kind kind);
