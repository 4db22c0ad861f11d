// SPDX-License-Identifier: Apache-2.0
/* Runs one pass: checks the instances, identifies new ones, and acts on them. */
#include "base/text.h"
#include "base/uuid.h"
#include "eval/policies.h"

#include <string.h>

static const enum mp_policy policy_order[] = {MP_POLICY_LABELS,  MP_POLICY_ALIAS,     MP_POLICY_EDGE,
                                              MP_POLICY_BINDING, MP_POLICY_INVENTORY, MP_POLICY_WALLET};

/* The policy that claims a definition or an instance, outside the first stage. */
static enum mp_policy claimed_by(const struct mp_engine_traits *traits, const struct mp_relationship *relationship) {
    if (traits->folds_case || relationship->policy == MP_POLICY_ALIAS)
        return relationship->policy;
    if (strcmp(relationship->type, "sibling") == 0)
        return MP_POLICY_LABELS;
    if (traits->edges_take_any_type && strcmp(relationship->kind, "edge") == 0)
        return MP_POLICY_EDGE;
    return strcmp(relationship->triple, "hierarchical/parent/inventory") == 0 ? MP_POLICY_INVENTORY : MP_POLICY_NONE;
}

static bool has_status(const struct mp_instance *instance, const char *status) {
    return strcmp(instance->status, status) == 0;
}

static void validate(struct mp_evaluation *ev) {
    for (size_t i = 0; i < ev->instances.count; i++) {
        struct mp_instance *instance = ev->instances.items[i];
        enum mp_policy policy = claimed_by(ev->traits, instance->relationship);
        if (policy == MP_POLICY_NONE || (policy == MP_POLICY_ALIAS && has_status(instance, "pending")))
            continue;
        if (!mp_eval_find_component(ev, mp_relationship_from(instance->relationship)->id) ||
            !mp_eval_find_component(ev, mp_relationship_to(instance->relationship)->id))
            mp_eval_set_status(ev, instance, "deleted");
    }
}

static void add_item_keys(struct mp_buffer *key, struct mp_arena *arena, const struct mp_items *items) {
    struct mp_strings keys = {0};
    for (size_t i = 0; i < items->count; i++) {
        const struct mp_item *item = &items->items[i];
        MP_PUSH(arena, &keys,
                mp_arena_printf(arena, "%s %s %s %s", item->kind ? item->kind : "", item->id,
                                mp_node_text(item->patch_strategy, ""), mp_refs_text(arena, &item->patch)));
    }
    mp_strings_sort(&keys);
    mp_buffer_printf(key, "\n%s", mp_text_join(arena, &keys, "\t"));
}

/* Equal for instances of which the second would add nothing. An alias is known by its parent's side alone. */
static const char *equivalence_key(struct mp_arena *arena, const struct mp_engine_traits *traits,
                                   const struct mp_relationship *relationship, const struct mp_selector_set *set) {
    struct mp_buffer key = {0};
    mp_buffer_puts(&key, traits->folds_case || relationship->policy == MP_POLICY_ALIAS ? relationship->lower_triple
                                                                                       : relationship->triple);
    if (relationship->policy != MP_POLICY_ALIAS)
        add_item_keys(&key, arena, &set->from);
    add_item_keys(&key, arena, &set->to);
    return mp_buffer_finish(&key, arena);
}

static struct mp_proposals propose(struct mp_evaluation *ev, const struct mp_relationship *relationship,
                                   enum mp_policy policy) {
    const struct mp_engine_traits *traits = ev->traits;
    struct mp_proposals found = {0};
    if (policy == MP_POLICY_LABELS)
        mp_eval_find_groups(&found, ev, relationship);
    if (policy == MP_POLICY_ALIAS)
        mp_eval_find_aliases(&found, ev, relationship);
    for (size_t i = 0; i < relationship->sets.count; i++) {
        const struct mp_selector_set *set = &relationship->sets.items[i];
        if (policy == MP_POLICY_EDGE)
            mp_eval_find_pairs(&found, ev, relationship, set, &traits->edge);
        else if (policy == MP_POLICY_BINDING)
            mp_eval_find_bindings(&found, ev, relationship, set);
        else if (policy == MP_POLICY_WALLET)
            mp_eval_find_pairs(&found, ev, relationship, set, &traits->wallet);
        else if (policy == MP_POLICY_INVENTORY && !traits->has_first_stage)
            mp_eval_find_pairs(&found, ev, relationship, set, &traits->inventory);
    }
    if (policy == MP_POLICY_BINDING && traits->binds_once)
        mp_eval_bind_once(&found, ev);
    return found;
}

/* What one round of identification has seen. */
struct known {
    struct mp_arena arena;
    struct mp_map live, proposed;
};

/* Equal for definitions that give one instance between them where their proposals are equal. */
static uint64_t merge_key(const struct mp_evaluation *ev, size_t definition, enum mp_policy policy) {
    const struct mp_relationship *relationship = ev->in_scope.items[definition];
    if (policy == MP_POLICY_BINDING || ev->scope->is_unfiltered)
        return mp_value_hash_text(definition, relationship->lower_triple);
    if (ev->traits->merges_by_items)
        return policy == MP_POLICY_LABELS ? mp_value_hash_text(0, relationship->lower_triple) : 0;
    if (ev->in_scope.count == 1) /* a proof evaluates one large definition many times */
        return 0;
    uint64_t key = mp_value_hash_text(0, mp_node_string(relationship->model, "name"));
    key = mp_value_hash_text(key, mp_node_string(relationship->model, "model.version"));
    MP_FOR_EACH (member, relationship->root) {
        if (strcmp(member->key, "id") != 0 && strcmp(member->key, "model") != 0)
            key += mp_value_hash_text(mp_value_hash(member), member->key);
    }
    return key;
}

/* The id of a proposal that is new, else NULL. `origin` stands for its policy and its definition. */
static const char *id_if_new(struct mp_evaluation *ev, struct known *known, const struct mp_relationship *relationship,
                             const char *origin, const struct mp_proposal *proposal) {
    struct mp_arena *scratch = &ev->scratch;
    struct mp_selector_set set = {.from = mp_items_read(scratch, mp_proposal_items(scratch, proposal, true)),
                                  .to = mp_items_read(scratch, mp_proposal_items(scratch, proposal, false))};
    if (mp_map_get(&known->live, equivalence_key(scratch, ev->traits, relationship, &set)))
        return NULL;
    const char *seed = mp_arena_printf(&known->arena, "%s %s", origin, mp_proposal_text(scratch, proposal));
    if (!mp_eval_first_time(&known->arena, &known->proposed, seed))
        return NULL;
    struct mp_uuid id = mp_uuid_of(seed, strlen(seed));
    return ev->traits->merges_by_items ? mp_arena_strdup(scratch, id.text) : mp_eval_fresh_id(ev);
}

static void identify_with(struct mp_evaluation *ev, struct known *known, size_t definition, enum mp_policy policy) {
    const struct mp_relationship *relationship = ev->in_scope.items[definition];
    bool starts_approved = policy == MP_POLICY_BINDING || policy == MP_POLICY_INVENTORY;
    struct mp_proposals found = propose(ev, relationship, policy);
    unsigned long long key = found.count ? merge_key(ev, definition, policy) : 0;
    const char *origin = mp_arena_printf(&ev->scratch, "%s %llx", mp_policy_name(policy), key);
    for (size_t i = 0; i < found.count && !ev->failed; i++) {
        const char *id = id_if_new(ev, known, relationship, origin, &found.items[i]);
        if (id)
            mp_eval_add_instance(ev, relationship, id, starts_approved ? "approved" : "identified",
                                 mp_proposal_items(&ev->arena, &found.items[i], true),
                                 mp_proposal_items(&ev->arena, &found.items[i], false));
    }
    mp_arena_free(&ev->scratch);
}

static void identify(struct mp_evaluation *ev) {
    struct known known = {0};
    for (size_t i = 0; i < ev->instances.count; i++) {
        const struct mp_relationship *relationship = ev->instances.items[i]->relationship;
        if (relationship->sets.count && !has_status(ev->instances.items[i], "deleted"))
            mp_map_put(&known.arena, &known.live,
                       equivalence_key(&known.arena, ev->traits, relationship, relationship->sets.items), relationship);
    }
    for (size_t i = 0; i < MP_COUNT(policy_order); i++) {
        for (size_t j = 0; j < ev->in_scope.count; j++) {
            if (claimed_by(ev->traits, ev->in_scope.items[j]) == policy_order[i])
                identify_with(ev, &known, j, policy_order[i]);
        }
    }
    mp_arena_free(&known.arena);
}

static bool is_patched(const struct mp_engine_traits *traits, enum mp_policy policy) {
    return policy == MP_POLICY_EDGE || policy == MP_POLICY_BINDING || policy == MP_POLICY_WALLET ||
           (policy == MP_POLICY_INVENTORY && !traits->has_first_stage);
}

static void settle_policy(struct mp_evaluation *ev, enum mp_policy policy) {
    size_t approvals = 0;
    for (size_t i = 0; i < ev->instances.count; i++) {
        struct mp_instance *instance = ev->instances.items[i];
        if (claimed_by(ev->traits, instance->relationship) != policy)
            continue;
        if (policy == MP_POLICY_ALIAS && (has_status(instance, "identified") || has_status(instance, "pending")))
            mp_eval_add_alias_component(ev, instance);
        if (has_status(instance, "deleted"))
            mp_eval_remove_instance(ev, instance);
        else if (has_status(instance, "identified") && approvals++ < MP_EVAL_MAX_APPROVALS)
            mp_eval_set_status(ev, instance, "approved");
    }
}

/* Everything is read before anything changes, and components are deleted before any is added. */
static void act(struct mp_evaluation *ev) {
    for (size_t i = 0; i < MP_COUNT(policy_order); i++) {
        for (size_t j = 0; is_patched(ev->traits, policy_order[i]) && j < ev->instances.count; j++) {
            if (claimed_by(ev->traits, ev->instances.items[j]->relationship) == policy_order[i])
                mp_eval_patch(ev, ev->instances.items[j]);
        }
    }
    for (size_t i = 0; i < ev->instances.count; i++) {
        const struct mp_instance *instance = ev->instances.items[i];
        if (instance->relationship->policy != MP_POLICY_ALIAS || !has_status(instance, "deleted"))
            continue;
        struct mp_design_component *alias =
            mp_eval_find_component(ev, mp_relationship_from(instance->relationship)->id);
        if (alias)
            mp_eval_remove_component(ev, alias);
    }
    for (size_t i = 0; i < MP_COUNT(policy_order); i++)
        settle_policy(ev, policy_order[i]);
    mp_eval_apply_writes(ev);
}

void mp_eval_pass(struct mp_evaluation *ev) {
    bool has_first_stage = ev->traits->has_first_stage;
    ev->quiet = has_first_stage;
    if (has_first_stage)
        mp_eval_first_stage(ev);
    validate(ev);
    identify(ev);
    if (!has_first_stage)
        mp_eval_add_parents(ev);
    ev->quiet = false;
    act(ev);
}
