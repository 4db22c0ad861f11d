// SPDX-License-Identifier: Apache-2.0
/* Turns a match into the selector items of its instance. */
#include "eval/policies.h"

const char *mp_proposal_text(struct mp_arena *arena, const struct mp_proposal *proposal) {
    struct mp_buffer text = {0};
    if (proposal->label)
        mp_buffer_puts(&text, proposal->label);
    else
        mp_buffer_printf(&text, "%s %s %s %s %s", proposal->from->text, proposal->to->text, proposal->from_id,
                         proposal->to_id, proposal->third_id ? proposal->third_id : "");
    for (size_t i = 0; i < proposal->members.count; i++)
        mp_buffer_printf(&text, " %s", proposal->members.items[i]->id);
    return mp_buffer_finish(&text, arena);
}

static void set_only_path(struct mp_arena *arena, struct mp_node *item, const char *key,
                          const struct mp_strings *path) {
    struct mp_node *patch = mp_node_ensure(arena, item, "patch", MP_OBJECT);
    mp_node_append(mp_node_set(arena, patch, key, mp_node_new(arena, MP_ARRAY)), mp_node_new_strings(arena, path));
}

static struct mp_node *member_item(struct mp_arena *arena, const struct mp_design_component *member,
                                   const char *label) {
    const struct mp_node *model = mp_node_get(member->node, "model");
    struct mp_node *item = mp_node_new(arena, MP_OBJECT);
    mp_node_set_string(arena, item, "id", member->id);
    mp_node_set_string(arena, item, "kind", member->class->kind);
    mp_node_set(
        arena, item, "model",
        mp_model_reference(arena, mp_node_is_null(model) ? mp_node_get(member->node, "modelReference") : model));
    set_only_path(arena, item, "mutatorRef", &(struct mp_strings){&label, 1});
    return item;
}

static void set_entry_id(struct mp_arena *arena, struct mp_node *item, const char *side, const char *id) {
    struct mp_node *entry = mp_node_first(mp_node_get_nocase(mp_node_get_nocase(item, "match"), side));
    if (mp_node_is(entry, MP_OBJECT))
        mp_node_set_string(arena, entry, "id", id);
}

/* Instances spell the matrix as v1beta2 does, and have only the one that registration kept. */
static void respell_matrix(struct mp_arena *arena, struct mp_node *item) {
    mp_node_remove(mp_node_get(item, "matchStrategyMatrix"));
    struct mp_node *matrix = mp_node_get(item, "match_strategy_matrix");
    if (matrix)
        mp_node_rename(arena, matrix, "matchStrategyMatrix");
}

struct mp_node *mp_proposal_items(struct mp_arena *arena, const struct mp_proposal *proposal, bool from_side) {
    struct mp_node *list = mp_node_new(arena, MP_ARRAY);
    for (size_t i = 0; i < proposal->members.count; i++)
        mp_node_append(list, member_item(arena, proposal->members.items[i], proposal->label));
    if (proposal->label)
        return list;
    struct mp_node *item =
        mp_node_append(list, mp_node_borrow(arena, (from_side ? proposal->from : proposal->to)->node));
    mp_node_set_string(arena, item, "id", from_side ? proposal->from_id : proposal->to_id);
    respell_matrix(arena, item);
    if (proposal->path) {
        mp_node_remove(mp_node_get_nocase(item, "patch"));
        if (proposal->patch_strategy)
            mp_node_set_string(arena, mp_node_ensure(arena, item, "patch", MP_OBJECT), "patchStrategy",
                               proposal->patch_strategy);
        set_only_path(arena, item, "mutatorRef", proposal->path);
        set_only_path(arena, item, "mutatedRef", proposal->path);
    }
    if (proposal->third_id) {
        set_entry_id(arena, item, "from", from_side ? proposal->from_id : proposal->third_id);
        set_entry_id(arena, item, "to", from_side ? proposal->third_id : proposal->to_id);
    }
    return list;
}
