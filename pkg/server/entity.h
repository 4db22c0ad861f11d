// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "server/call.h"

/* Stored rows as the routes show them. Call these inside a transaction; a row that is not there gives NULL. */

struct mp_node *mp_entity_registrant(struct mp_call *call, const char *id);
struct mp_node *mp_entity_category(struct mp_call *call, const char *id);
/* With its registrant and category; its counts are 0, and its lists null. */
struct mp_node *mp_entity_model(struct mp_call *call, const char *id);
/* Fills the counts of such a model. */
void mp_entity_count_attached(struct mp_call *call, struct mp_node *model);
/* With its whole model. */
struct mp_node *mp_entity_component(struct mp_call *call, const char *id);
struct mp_node *mp_entity_relationship(struct mp_call *call, const char *id);
struct mp_node *mp_entity_connection(struct mp_call *call, const char *id);

/* Gives a definition the keys that the profile's structs write, and returns it. The readers above have done so. */
struct mp_node *mp_entity_shown(struct mp_call *call, enum mp_kind kind, struct mp_node *definition);

/* An array of the entities with these ids, each read by one of the functions above. */
typedef struct mp_node *mp_entity_reader(struct mp_call *call, const char *id);
struct mp_node *mp_entity_list(struct mp_call *call, struct mp_strings ids, mp_entity_reader *read);
/* An array of all of a model's components or relationships, hidden ones too; null if there is none. */
struct mp_node *mp_entity_attached(struct mp_call *call, const struct mp_table *table, const char *model_id);

/* The reference to a model (or NULL, for an empty one). Its id is always nil, as on Meshery. */
struct mp_node *mp_entity_reference(struct mp_arena *arena, const struct mp_node *model);
