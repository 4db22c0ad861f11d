// SPDX-License-Identifier: Apache-2.0
/* Plans the changes to `registries`, whose rows decide how often a model is listed and what a registrant counts. */
#include "base/map.h"
#include "base/text.h"
#include "repair/plan.h"

/* A model, a component or a relationship. */
struct entity {
    const char *id;
    const char *type;
    const char *model_id;
    bool is_removed;
    bool is_registered;
};

struct census {
    struct mp_arena arena;
    struct mp_repair_plan *plan;
    MP_VEC(struct entity *) entities;
    struct mp_map by_id;
    struct mp_map registrants; /* the id of each, by its model's */
};

static void add_entity(void *context, const struct mp_node *row) {
    struct census *census = context;
    struct mp_arena *arena = &census->arena;
    struct entity *entity = mp_arena_alloc(arena, 1, sizeof *entity);
    entity->id = mp_arena_strdup(arena, mp_node_string(row, "id"));
    entity->type = mp_arena_strdup(arena, mp_node_string(row, "type"));
    entity->model_id = mp_arena_strdup(arena, mp_node_string(row, "modelId"));
    MP_PUSH(arena, &census->entities, entity);
    mp_map_put(arena, &census->by_id, entity->id, entity);
}

static void check_registration(void *context, const struct mp_node *row) {
    struct census *census = context;
    const char *id = mp_node_string(row, "id");
    struct entity *entity = mp_map_get(&census->by_id, mp_node_string(row, "entity"));
    if (!entity || entity->is_removed || entity->is_registered) {
        mp_repair_plan_add(census->plan, (struct mp_repair_step){MP_REPAIR_REMOVE_REGISTRATION, id});
        return;
    }
    entity->is_registered = true;
    const char *registrant = mp_map_get(&census->registrants, entity->model_id);
    if (registrant && !mp_text_equal(registrant, mp_node_string(row, "registrantId")))
        mp_repair_plan_add(census->plan, (struct mp_repair_step){MP_REPAIR_MOVE_REGISTRATION, id, registrant});
}

static void foresee_steps(struct census *census) {
    for (size_t i = 0; i < census->plan->steps.count; i++) {
        const struct mp_repair_step *step = &census->plan->steps.items[i];
        struct entity *entity = mp_map_get(&census->by_id, step->id);
        if (entity && step->action == MP_REPAIR_ATTACH)
            entity->model_id = step->value;
        else if (entity)
            entity->is_removed = true;
    }
}

int mp_repair_plan_registrations(struct mp_repair_plan *plan, struct mp_database *database, struct mp_error *err) {
    static const char entities[] = "SELECT id, 'model' AS type, id AS model_id FROM model_dbs "
                                   "UNION ALL SELECT id, 'component', model_id FROM component_definition_dbs "
                                   "UNION ALL SELECT id, 'relationship', model_id FROM relationship_definition_dbs";
    static const char registrations[] = "SELECT id, entity, registrant_id FROM registries "
                                        "WHERE type IN ('model', 'component', 'relationship') ORDER BY rowid";
    struct census census = {.plan = plan};
    struct mp_registered_models models = mp_database_models(database);
    for (size_t i = 0; i < models.count; i++)
        if (*models.items[i].registrant_id)
            mp_map_put(&census.arena, &census.registrants, models.items[i].id, models.items[i].registrant_id);
    size_t steps_before = plan->steps.count;
    int rc = mp_database_each_row(database, entities, add_entity, &census, err);
    foresee_steps(&census);
    if (rc == 0)
        rc = mp_database_each_row(database, registrations, check_registration, &census, err);
    for (size_t i = 0; rc == 0 && i < census.entities.count; i++) {
        const struct entity *entity = census.entities.items[i];
        const char *registrant = mp_map_get(&census.registrants, entity->model_id);
        if (registrant && !entity->is_removed && !entity->is_registered)
            mp_repair_plan_add(
                plan, (struct mp_repair_step){MP_REPAIR_ADD_REGISTRATION, entity->id, registrant, entity->type});
    }
    plan->registrations = plan->steps.count - steps_before;
    mp_arena_free(&census.arena);
    return rc;
}
