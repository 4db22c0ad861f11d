// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "design/convert.h"

/*
 * Twins are manifests of one kind, namespace and name, as a folder of samples has them. Each is a component, but a
 * reference to the name means one of them: that of its own file, else the first. The engines would link it to all.
 */

/* A copy of the design to evaluate, in which only the first of any twins has its name. */
struct mp_node *mp_twins_hide(struct mp_arena *arena, const struct mp_made_design *conversion);
/* Gives the names back in the evaluated design, and moves each reference to the twin of its own file. */
void mp_twins_restore(struct mp_arena *arena, struct mp_node *evaluated, const struct mp_made_design *conversion);
