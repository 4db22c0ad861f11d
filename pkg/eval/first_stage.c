// SPDX-License-Identifier: Apache-2.0
/* The first stage of the rego engine, which ignores aliases and whose actions go unreported. */
#include "base/text.h"
#include "eval/policies.h"
#include "eval/select.h"
#include "eval/value.h"

#include <string.h>

static bool is_hierarchy(const struct mp_relationship *relationship) {
    return mp_text_starts_with(relationship->lower_triple, "hierarchical/parent/");
}

static void patch_inventories(struct mp_evaluation *ev) {
    for (size_t i = 0; i < ev->instances.count; i++) {
        struct mp_instance *instance = ev->instances.items[i];
        const struct mp_relationship *relationship = instance->relationship;
        bool is_live = strcmp(instance->status, "pending") == 0 || strcmp(instance->status, "approved") == 0;
        if (!is_live || !mp_text_equal_nocase(relationship->sub_type, "inventory") ||
            !(is_hierarchy(relationship) || relationship->policy == MP_POLICY_EDGE))
            continue;
        if (mp_eval_patch_inventory(ev, instance))
            mp_eval_set_status(ev, instance, "approved");
        else
            mp_eval_remove_instance(ev, instance);
    }
    mp_eval_apply_writes(ev);
    mp_eval_index(ev);
}

/* What an instance must share with one that holds now. */
static const char *identity_of(struct mp_arena *arena, const struct mp_relationship *relationship, const char *from_id,
                               const char *to_id) {
    return mp_arena_printf(arena, "%s\n%s\n%s\n%s\n%s", relationship->lower_triple,
                           mp_node_string(relationship->model, "name"), mp_node_string(relationship->model, "version"),
                           from_id, to_id);
}

static const char *identity_of_instance(struct mp_arena *arena, const struct mp_instance *instance) {
    const struct mp_relationship *relationship = instance->relationship;
    return identity_of(arena, relationship, mp_relationship_from(relationship)->id,
                       mp_relationship_to(relationship)->id);
}

static struct mp_proposals find_in_set(struct mp_evaluation *ev, const struct mp_relationship *relationship,
                                       const struct mp_selector_set *set, struct mp_design_components samples,
                                       uint64_t *fingerprint) {
    struct mp_proposals found = {0}, distinct = {0};
    mp_eval_check_repeats(ev, relationship, &set->from, false);
    mp_eval_check_repeats(ev, relationship, &set->to, !is_hierarchy(relationship));
    if (is_hierarchy(relationship))
        mp_eval_find_children(&found, ev, relationship, set, samples);
    else
        mp_eval_find_bindings(&found, ev, relationship, set);
    struct mp_map seen = {0};
    for (size_t i = 0; i < found.count; i++) {
        const char *text = mp_proposal_text(&ev->scratch, &found.items[i]);
        if (mp_eval_first_time(&ev->scratch, &seen, text)) {
            *fingerprint += mp_value_hash_text(0, text);
            MP_PUSH(&ev->scratch, &distinct, found.items[i]);
        }
    }
    return distinct;
}

static struct mp_proposals find_all(struct mp_evaluation *ev, const struct mp_relationship *relationship) {
    struct mp_proposals found = {0};
    bool says_no_annotation = relationship->is_annotation && !mp_node_is_true(relationship->is_annotation);
    if (is_hierarchy(relationship) ? !says_no_annotation : relationship->policy != MP_POLICY_BINDING)
        return found;
    struct mp_design_components samples = {0};
    if (is_hierarchy(relationship))
        samples = mp_eval_samples(ev, relationship);
    uint64_t expected = 0;
    for (size_t i = 0; i < relationship->sets.count && !ev->failed; i++) {
        uint64_t fingerprint = 0;
        found = find_in_set(ev, relationship, &relationship->sets.items[i], samples, &fingerprint);
        if (i && fingerprint != expected)
            mp_eval_conflict(ev, relationship, "its selector sets do not all give the same result",
                             "give each selector set a file of its own");
        expected = fingerprint;
    }
    if (relationship->policy == MP_POLICY_INVENTORY || relationship->policy == MP_POLICY_WALLET)
        mp_eval_check_overlap(ev, relationship, samples);
    return found;
}

static bool is_exempt(const struct mp_relationship *relationship) {
    return mp_text_equal_nocase(relationship->sub_type, "annotation") ||
           mp_text_equal_nocase(relationship->sub_type, "alias") ||
           mp_text_equal_nocase(relationship->type, "non-binding") || mp_node_is_true(relationship->is_annotation);
}

static void add_new(struct mp_evaluation *ev, const struct mp_relationship *relationship, const struct mp_map *approved,
                    struct mp_map *reproduced) {
    struct mp_arena *arena = &ev->arena;
    struct mp_proposals found = find_all(ev, relationship);
    for (size_t i = 0; i < found.count && !ev->failed; i++) {
        const struct mp_proposal *proposal = &found.items[i];
        const char *identity = identity_of(arena, relationship, proposal->from_id, proposal->to_id);
        mp_map_put(arena, reproduced, identity, identity);
        if (!mp_map_get(approved, identity))
            mp_eval_add_instance(ev, relationship, mp_eval_fresh_id(ev), "approved",
                                 mp_proposal_items(arena, proposal, true), mp_proposal_items(arena, proposal, false));
    }
    mp_arena_free(&ev->scratch);
}

void mp_eval_first_stage(struct mp_evaluation *ev) {
    patch_inventories(ev);
    mp_eval_add_parents(ev);

    /* An instance that this stage does not find again is deleted. */
    struct mp_map approved = {0}, reproduced = {0};
    size_t existing = ev->instances.count;
    for (size_t i = 0; i < existing; i++) {
        const struct mp_instance *instance = ev->instances.items[i];
        if (strcmp(instance->status, "approved") == 0)
            mp_map_put(&ev->arena, &approved, identity_of_instance(&ev->arena, instance), instance);
    }
    for (size_t i = 0; i < ev->in_scope.count; i++)
        add_new(ev, ev->in_scope.items[i], &approved, &reproduced);
    for (size_t i = 0; i < existing; i++) {
        struct mp_instance *instance = ev->instances.items[i];
        bool holds = strcmp(instance->status, "approved") == 0 &&
                     mp_map_get(&reproduced, identity_of_instance(&ev->scratch, instance));
        if (!holds && !is_exempt(instance->relationship))
            mp_eval_set_status(ev, instance, "deleted");
    }
}
