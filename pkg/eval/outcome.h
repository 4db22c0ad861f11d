// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/map.h"
#include "eval/eval.h"

struct mp_map mp_components_by_id(struct mp_arena *arena, const struct mp_node *design);

/*
 * Adds to `out` what a result means, with each component as {id, kind, displayName}:
 * relationships [{triple, status, from: [], to: [], via, label, paths, pathsOf}], addedComponents, removedComponents
 * and copies [{triple, from, fromPath, to, toPath, value, undone}]. `paths` are those that take a value, and `pathsOf`
 * is the id of the component that has the first. What several versions of a model give is listed once. It borrows
 * nothing.
 */
void mp_eval_describe(struct mp_node *out, struct mp_arena *arena, const struct mp_node *design,
                      const struct mp_eval_result *result);
