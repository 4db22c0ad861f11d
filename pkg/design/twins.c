// SPDX-License-Identifier: Apache-2.0
/* Makes a reference mean one object where several manifests have the same name. */
#include "design/twins.h"

#include "base/text.h"

struct mp_node *mp_twins_hide(struct mp_arena *arena, const struct mp_made_design *conversion) {
    struct mp_node *design = mp_node_borrow(arena, conversion->design);
    MP_FOR_EACH (component, mp_node_get(design, "components")) {
        const struct mp_design_object *object = mp_map_get(&conversion->by_id, mp_node_string(component, "id"));
        if (object->first != object)
            mp_node_set_string(arena, component, "displayName",
                               mp_arena_printf(arena, "%s (%zu)", object->name, object->number));
    }
    return design;
}

static const char *key_in_file(struct mp_arena *arena, const struct mp_design_object *twin, const char *file) {
    return mp_arena_printf(arena, "%s %s", twin->first->id, file);
}

static bool gives_name(const struct mp_item *item) {
    for (size_t i = 0; i < item->patch.sources.count; i++) {
        const struct mp_strings *path = &item->patch.sources.items[i];
        if (path->count == 1 && mp_text_equal(path->items[0], "displayName"))
            return true;
    }
    return false;
}

/* False if the reference turns out to be an object's own name. */
static bool prefer_own_file(struct mp_arena *arena, const struct mp_made_design *conversion,
                            const struct mp_map *by_file, const struct mp_item *named, const struct mp_item *naming) {
    const struct mp_design_object *target = mp_map_get(&conversion->by_id, named->id);
    const struct mp_design_object *referrer = mp_map_get(&conversion->by_id, naming->id);
    if (!target || !referrer || !gives_name(named))
        return true;
    if (referrer->first == target->first)
        return false;
    const struct mp_design_object *twin = mp_map_get(by_file, key_in_file(arena, target, referrer->file));
    if (twin)
        mp_node_set_string(arena, (struct mp_node *)named->node, "id", twin->id);
    return true;
}

void mp_twins_restore(struct mp_arena *arena, struct mp_node *evaluated, const struct mp_made_design *conversion) {
    if (!conversion->twins)
        return;
    struct mp_map by_file = {0};
    MP_FOR_EACH (component, mp_node_get(evaluated, "components")) {
        const struct mp_design_object *object = mp_map_get(&conversion->by_id, mp_node_string(component, "id"));
        if (!object)
            continue;
        if (object->first != object)
            mp_node_set_string(arena, component, "displayName", object->name);
        mp_map_put(arena, &by_file, key_in_file(arena, object, object->file), object);
    }
    struct mp_node *list = mp_node_get(evaluated, "relationships");
    for (struct mp_node **instance = mp_node_take_children(arena, list); *instance; instance++) {
        const struct mp_relationship *relationship = mp_relationship_read(arena, *instance);
        const struct mp_item *from = mp_relationship_from(relationship), *to = mp_relationship_to(relationship);
        if (relationship->policy == MP_POLICY_LABELS || (prefer_own_file(arena, conversion, &by_file, from, to) &&
                                                         prefer_own_file(arena, conversion, &by_file, to, from)))
            mp_node_append(list, *instance);
    }
}
