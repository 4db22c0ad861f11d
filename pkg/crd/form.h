// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "doc/node.h"

/*
 * A component's schema from a CRD's openAPIV3Schema (NULL for none): without the fields that every resource has, and
 * with a type on each node, so that Meshery can draw its form. The adapter undoes the latter. It is a copy in `arena`.
 */
MP_NEVER_NULL struct mp_node *mp_crd_form_schema(struct mp_arena *arena, const struct mp_node *schema,
                                                 const char *title);
