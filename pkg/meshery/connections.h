// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "meshery/client.h"

/*
 * Connection definitions, which have routes of their own. A server ties one to a model only by the model's name and
 * version, so it outlives that model, and models that share both share their connection definitions.
 */

/* Whether the server has the routes. If that is not known yet, it is asked for those of `model`. */
int mp_connections_served(bool *out, struct mp_client *client, const struct mp_node *model, struct mp_error *err);

/* Sets `connections` in a model's row to its connection definitions; a server without the routes has none. */
int mp_connections_embed(struct mp_node *model, struct mp_arena *arena, struct mp_client *client, struct mp_error *err);
/* The same, taking the model's own out of `rows`, which may be of any model. */
void mp_connections_embed_rows(struct mp_node *model, struct mp_arena *arena, struct mp_node *rows);

/* Stores a definition for `model`: in place of the one with this `id`, or as a new one if `id` is NULL. */
int mp_connections_store(enum mp_write_outcome *outcome, struct mp_client *client, const char *id,
                         const struct mp_node *definition, const struct mp_node *model, struct mp_error *err);
int mp_connections_delete(enum mp_write_outcome *outcome, struct mp_client *client, const char *id,
                          struct mp_error *err);
/* Deletes those that a deleted model left behind, unless another model has its name and version, and counts them. */
int mp_connections_delete_left(size_t *count, struct mp_client *client, const struct mp_node *model,
                               struct mp_error *err);
