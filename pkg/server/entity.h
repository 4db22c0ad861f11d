// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "server/call.h"

/* Stored rows as the routes show them. Call these inside a transaction; a row that is not there gives NULL. */

struct mp_node *mp_entity_registrant(struct mp_call *call, const char *id);
/* With its registrant and category; its counts are 0, and its lists null. */
struct mp_node *mp_entity_model(struct mp_call *call, const char *id);
/* Fills the counts of such a model. */
void mp_entity_count_attached(struct mp_call *call, struct mp_node *model);
/* `model` is the whole model, or null without `with_model`. */
struct mp_node *mp_entity_component(struct mp_call *call, const char *id, bool with_model);
struct mp_node *mp_entity_relationship(struct mp_call *call, const char *id);
/* Every row attached to a model, hidden ones too, as an array; null if there is none. */
struct mp_node *mp_entity_attached_components(struct mp_call *call, const char *model_id);
struct mp_node *mp_entity_attached_relationships(struct mp_call *call, const char *model_id);

/* The reference to a model (or NULL, for an empty one). Its id is always nil, as on Meshery. */
struct mp_node *mp_entity_reference(struct mp_arena *arena, const struct mp_node *model);
