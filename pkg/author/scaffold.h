// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "author/style.h"

/* New definitions that a server takes as they are. */

/* Refuses, as MP_ERR_USAGE, a name outside ^[a-z0-9-]+$ and a version that is not semver (the `v` is optional). */
int mp_scaffold_check_names(const char *name, const char *version, struct mp_error *err);

struct mp_node *mp_scaffold_model(struct mp_arena *arena, const char *name, const char *version);
/* The schema tree becomes the component's schema string. */
struct mp_node *mp_scaffold_component(struct mp_arena *arena, const struct mp_node *model, const char *kind,
                                      const char *api_version, const struct mp_node *schema);
/* How a component, a relationship or a selector names its model. */
struct mp_node *mp_scaffold_model_reference(struct mp_arena *arena, const struct mp_node *model);

/* The files of a new model: two components and a relationship between them. */
struct mp_changes mp_scaffold_files(struct mp_arena *arena, const char *name, const char *version,
                                    const struct mp_style *style, enum mp_syntax syntax);
