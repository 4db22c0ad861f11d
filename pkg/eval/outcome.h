// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/map.h"
#include "eval/eval.h"

struct mp_map mp_components_by_id(struct mp_arena *arena, const struct mp_node *design);

/*
 * Adds to `out` what a result means, with each component as {id, kind, displayName}:
 * relationships [{triple, status, from: [], to: [], via, label}], addedComponents, removedComponents and
 * copies [{triple, from, fromPath, to, toPath, value, undone}]. It borrows nothing.
 */
void mp_eval_describe(struct mp_node *out, struct mp_arena *arena, const struct mp_node *design,
                      const struct mp_eval_result *result);
