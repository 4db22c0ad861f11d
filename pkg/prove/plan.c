// SPDX-License-Identifier: Apache-2.0
/* Makes the designs that a definition must match, and the controls that must end each match. */
#include "base/pattern.h"
#include "base/text.h"
#include "base/uuid.h"
#include "eval/match.h"
#include "eval/value.h"
#include "model/views.h"
#include "prove/proof.h"

#include <string.h>

struct builder {
    struct mp_proof_planner *planner;
    struct mp_arena *arena;
    const struct mp_relationship *relationship;
    struct mp_trial *trial;
    struct mp_value_index *index;
};

/* One field of one component. */
struct slot {
    struct mp_node *component;
    struct mp_strings path;
    const struct mp_node *written; /* the path in the definition */
};

struct mp_node *mp_proof_new_design(struct mp_arena *arena) {
    struct mp_node *design = mp_node_new(arena, MP_OBJECT);
    mp_node_set_string(arena, design, "id", mp_uuid_of("proof", strlen("proof")).text);
    mp_node_set_string(arena, design, "name", "proof");
    mp_node_set_string(arena, design, "schemaVersion", "designs.meshery.io/v1beta1");
    mp_node_set_string(arena, design, "version", "0.0.1");
    mp_node_ensure(arena, design, "components", MP_ARRAY);
    mp_node_ensure(arena, design, "relationships", MP_ARRAY);
    return design;
}

void mp_proof_add_to_design(struct mp_arena *arena, struct mp_node *design, const struct mp_proof *proof) {
    for (size_t i = 0; i < proof->trials.count; i++) {
        MP_FOR_EACH (component, mp_node_get(proof->trials.items[i].design, "components"))
            mp_node_append(mp_node_get(design, "components"), mp_node_copy(arena, component));
    }
}

static const char *fresh_text(const struct builder *builder, const char *stem) {
    return mp_arena_printf(builder->arena, "%s-%zu", mp_text_lower(builder->arena, stem), ++builder->planner->serial);
}

/* A kind that the item stands for; for an expression, one of the model's own. */
static const char *kind_for(const struct builder *builder, const char *pattern) {
    if (mp_selector_is_wildcard(pattern))
        return "AnyKind";
    const struct mp_definitions *components = &builder->planner->package->components;
    for (size_t i = 0; !mp_pattern_is_literal(pattern) && i < components->count; i++) {
        const char *kind = mp_component_view(components->items[i]->packed).kind;
        if (mp_pattern_search(pattern, kind))
            return kind;
    }
    return pattern;
}

static struct mp_node *model_for(const struct builder *builder, const struct mp_item *item) {
    const struct mp_node *owner = builder->relationship->model;
    bool is_own =
        !item || mp_selector_is_wildcard(item->model) || strcmp(item->model, mp_node_string(owner, "name")) == 0 ||
        (!mp_pattern_is_literal(item->model) && mp_pattern_search(item->model, mp_node_string(owner, "name")));
    struct mp_node *model =
        mp_model_reference(builder->arena, is_own ? owner : mp_node_get_nocase(item->node, "model"));
    mp_node_set_string(builder->arena, model, "id", MP_NIL_UUID);
    return model;
}

static struct mp_node *add_component(const struct builder *builder, const char *kind, const struct mp_item *item) {
    struct mp_arena *arena = builder->arena;
    const char *seed = fresh_text(builder, "component");
    struct mp_node *node =
        mp_node_append(mp_node_get(builder->trial->design, "components"), mp_node_new(arena, MP_OBJECT));
    mp_node_set_string(arena, node, "id", mp_uuid_of(seed, strlen(seed)).text);
    mp_node_ensure(arena, node, "displayName", MP_NULL);
    mp_node_set_string(arena, mp_node_ensure(arena, node, "component", MP_OBJECT), "kind", kind_for(builder, kind));
    mp_node_set(arena, node, "model", model_for(builder, item));
    mp_node_set(arena, node, "modelReference", model_for(builder, item));
    mp_node_ensure(arena, node, "configuration", MP_OBJECT);
    return node;
}

/* Whether a design may put any value there. */
static bool is_free(const struct mp_strings *path) {
    static const char *const texts[] = {"displayName", "description", "version", NULL};
    if (path->count == 2 && strcmp(path->items[0], "component") == 0)
        return strcmp(path->items[1], "version") == 0;
    return mp_value_in_configuration(path) || (path->count == 1 && mp_text_in(path->items[0], texts)) ||
           (path->count > 1 && strcmp(path->items[0], "metadata") == 0);
}

/* Real components have an array where a path has `_`. */
static struct slot slot_at(const struct builder *builder, struct mp_node *component, const struct mp_field_paths *paths,
                           size_t index) {
    const struct mp_strings *path = &paths->items[index];
    struct slot slot = {component, {0}, paths->nodes[index]};
    for (size_t i = 0; i < path->count; i++)
        MP_PUSH(builder->arena, &slot.path, strcmp(path->items[i], "_") == 0 ? "0" : path->items[i]);
    return slot;
}

static const struct mp_node *value_in(const struct builder *builder, const struct slot *slot) {
    const struct mp_node *value =
        slot->path.count ? mp_value_walk(builder->index, slot->component, &slot->path, 0) : NULL;
    return mp_node_is(value, MP_OBJECT) && !value->count ? NULL : value;
}

static void obstruct(const struct builder *builder, const struct slot *slot, const char *problem, const char *help) {
    if (!builder->trial->obstacle.text)
        builder->trial->obstacle = (struct mp_reason){
            mp_arena_printf(builder->arena, "the path `%s` on %s %s", mp_field_path_format(builder->arena, &slot->path),
                            mp_node_string(slot->component, "component.kind"), problem),
            help, slot->written};
}

static void fill(const struct builder *builder, const struct slot *slot, const struct mp_node *value) {
    if (value_in(builder, slot))
        return;
    bool needs_object = slot->path.count == 1 && mp_value_in_configuration(&slot->path);
    bool needs_text = !mp_value_in_configuration(&slot->path);
    if (!is_free(&slot->path))
        obstruct(builder, slot, "names no field that a component has",
                 "start it at `configuration`, or use displayName or component.kind");
    else if ((needs_object && value->type != MP_OBJECT) || (needs_text && value->type != MP_STRING) ||
             !mp_value_write(builder->arena, builder->index, slot->component, &slot->path, 0,
                             mp_node_copy(builder->arena, value)))
        obstruct(builder, slot, "cannot hold the value that is paired with it",
                 "pair values of one type, and do not use one field as both an array and an object");
}

static struct mp_node *fresh_object(const struct builder *builder) {
    struct mp_node *object = mp_node_new(builder->arena, MP_OBJECT);
    const char *key = fresh_text(builder, "key");
    mp_node_set_string(builder->arena, object, key, fresh_text(builder, "value"));
    return object;
}

static const struct mp_node *fresh_value(const struct builder *builder, const struct slot *source,
                                         const struct slot *sink, unsigned tests) {
    const struct slot *slots[] = {source, sink};
    for (size_t i = 0; i < MP_COUNT(slots); i++) {
        if (!mp_value_in_configuration(&slots[i]->path))
            return mp_node_new_string(builder->arena,
                                      fresh_text(builder, mp_node_string(slots[i]->component, "component.kind")));
    }
    if ((tests & MP_TEST_CONTAINS) || source->path.count == 1 || sink->path.count == 1)
        return fresh_object(builder);
    return mp_node_new_string(builder->arena, fresh_text(builder, "value"));
}

struct slot_pair {
    struct slot source, sink;
    unsigned tests;
    size_t position;
    const struct mp_node *row;
};

static void fill_pair(const struct builder *builder, const struct slot_pair *pair) {
    const struct slot *source = &pair->source, *sink = &pair->sink;
    const struct mp_node *value = value_in(builder, source);
    if (!value)
        value = value_in(builder, sink);
    if (!value)
        value = fresh_value(builder, source, sink, pair->tests);
    fill(builder, source, value);
    fill(builder, sink, value);
    /* A pair that is only required to be there is broken by removing it, and one with no strategy not at all. */
    bool removes = pair->tests == MP_TEST_NOT_NULL;
    bool (*may_change)(const struct mp_strings *) = removes ? mp_value_in_configuration : is_free;
    const struct slot *changed = may_change(&sink->path) ? sink : source;
    if (pair->tests && may_change(&changed->path))
        MP_PUSH(builder->arena, &builder->trial->controls,
                (struct mp_control){mp_node_string(changed->component, "id"), changed->path, removes, pair->position,
                                    pair->row});
}

/* Deep paths go first, so that a path above them takes what they made. */
static int compare_depth(const void *a, const void *b) {
    const struct slot_pair *first = a, *second = b;
    size_t one = first->source.path.count + first->sink.path.count;
    size_t other = second->source.path.count + second->sink.path.count;
    if (one != other)
        return one > other ? -1 : 1;
    return first->position < second->position ? -1 : 1;
}

static void fill_pairs(const struct builder *builder, struct mp_node *first, struct mp_node *second,
                       const struct mp_refs *first_refs, const struct mp_refs *second_refs,
                       const struct mp_node *matrix) {
    struct mp_pairs_of_paths paths = mp_refs_pair(first_refs, second_refs, true);
    const struct mp_field_paths *sources = &(paths.reversed ? second_refs : first_refs)->sources;
    const struct mp_field_paths *sinks = &(paths.reversed ? first_refs : second_refs)->sinks;
    MP_VEC(struct slot_pair) pairs = {0};
    const struct mp_node *row = mp_node_first(matrix);
    for (size_t i = 0; i < paths.count; i++, row = row ? row->next : NULL)
        MP_PUSH(builder->arena, &pairs,
                (struct slot_pair){slot_at(builder, paths.reversed ? second : first, sources, i),
                                   slot_at(builder, paths.reversed ? first : second, sinks, i),
                                   mp_match_tests_of(mp_engine_traits_of(MP_ENGINE_GO), row), i, row});
    mp_sort(pairs.items, pairs.count, sizeof *pairs.items, compare_depth);
    for (size_t i = 0; i < pairs.count; i++)
        fill_pair(builder, &pairs.items[i]);
}

static void build_alias(const struct builder *builder, struct mp_node *parent) {
    const struct mp_field_paths *sources = &builder->trial->from->patch.sources;
    if (!sources->count || !sources->items[0].count)
        return;
    builder->trial->alias_path = slot_at(builder, parent, sources, 0).path;
    struct slot slot = slot_at(builder, parent, sources, 0);
    slot.path.items[0] = "configuration";
    fill(builder, &slot, fresh_object(builder));
    MP_PUSH(builder->arena, &builder->trial->controls,
            (struct mp_control){builder->trial->to_id, slot.path, .removes = true});
}

static void build_labels(const struct builder *builder, struct mp_node *from, struct mp_node *to) {
    const struct mp_field_paths *from_refs = &builder->trial->from->label_refs,
                                *to_refs = &builder->trial->to->label_refs;
    if (!from_refs->count)
        return;
    const struct mp_node *labels = fresh_object(builder);
    struct slot own = slot_at(builder, from, from_refs, 0);
    struct slot other = slot_at(builder, to, to_refs->count ? to_refs : from_refs, 0);
    fill(builder, &own, labels);
    fill(builder, &other, labels);
    MP_PUSH(builder->arena, &own.path, labels->first->key);
    MP_PUSH(builder->arena, &builder->trial->controls, (struct mp_control){builder->trial->from_id, own.path});
}

/* A definition is only considered when the design has a component of the model that owns it. */
static void finish_components(const struct builder *builder) {
    const struct mp_node *components = mp_node_get(builder->trial->design, "components");
    bool in_scope = false;
    MP_FOR_EACH (component, components)
        in_scope |=
            !strcmp(mp_node_string(component, "model.name"), mp_node_string(builder->relationship->model, "name"));
    builder->trial->has_bystander = !in_scope;
    if (!in_scope)
        add_component(builder, "Bystander", NULL);
    MP_FOR_EACH (component, components) {
        if (!*mp_node_string(component, "displayName"))
            mp_node_set_string(builder->arena, component, "displayName",
                               fresh_text(builder, mp_node_string(component, "component.kind")));
    }
}

struct mp_trial mp_proof_plan_trial(struct mp_proof_planner *planner, const struct mp_relationship *relationship,
                                    const struct mp_selector_set *set, size_t from, size_t to) {
    struct mp_trial trial = {set, &set->from.items[from], &set->to.items[to],
                             .design = mp_proof_new_design(planner->arena)};
    struct mp_value_index index = {0};
    struct builder builder = {planner, planner->arena, relationship, &trial, &index};
    struct mp_node *first = NULL;
    if (relationship->policy != MP_POLICY_ALIAS) {
        first = add_component(&builder, trial.from->kind, trial.from);
        trial.from_id = mp_node_string(first, "id");
    }
    struct mp_node *second = add_component(&builder, trial.to->kind, trial.to);
    trial.to_id = mp_node_string(second, "id");
    const char *third_kind = mp_item_third_kind(trial.from);
    if (relationship->policy == MP_POLICY_ALIAS) {
        build_alias(&builder, second);
    } else if (relationship->policy == MP_POLICY_LABELS) {
        build_labels(&builder, first, second);
    } else if (relationship->policy == MP_POLICY_BINDING && third_kind) {
        struct mp_node *third = add_component(&builder, third_kind, trial.from);
        trial.third_id = mp_node_string(third, "id");
        fill_pairs(&builder, first, third, &trial.from->match_from.refs, &trial.from->match_to.refs, NULL);
        fill_pairs(&builder, third, second, &trial.to->match_from.refs, &trial.to->match_to.refs, NULL);
    } else {
        fill_pairs(&builder, first, second, &trial.from->patch, &trial.to->patch, trial.from->matrix);
    }
    mp_value_index_free(&index);
    finish_components(&builder);
    return trial;
}

static bool lists_kind(const struct mp_items *items, const char *kind) {
    for (size_t i = 0; i < items->count; i++) {
        if (mp_selector_is_wildcard(items->items[i].kind) || mp_text_equal(items->items[i].kind, kind))
            return true;
    }
    return false;
}

static bool belong_together(const struct mp_selector_set *set, const struct mp_item *from, const struct mp_item *to) {
    return !(lists_kind(&set->deny_from, from->kind) && lists_kind(&set->deny_to, to->kind)) &&
           mp_text_equal(mp_item_third_kind(from), mp_item_third_kind(to));
}

/* The position of an item on the other side that is meant to go with this one, if any is. */
static size_t partner_of(const struct mp_selector_set *set, size_t index, bool is_from) {
    const struct mp_items *others = is_from ? &set->to : &set->from;
    for (size_t step = 0; step < others->count; step++) {
        size_t other = (index + step) % others->count;
        if (belong_together(set, &set->from.items[is_from ? index : other], &set->to.items[is_from ? other : index]))
            return other;
    }
    return 0;
}

static void add_trial(struct mp_proof *proof, struct mp_proof_planner *planner, const struct mp_selector_set *set,
                      size_t from, size_t to) {
    struct mp_trial trial = mp_proof_plan_trial(planner, proof->relationship, set, from, to);
    proof->needs_bystander = trial.has_bystander && (proof->needs_bystander || !proof->trials.count);
    MP_PUSH(planner->arena, &proof->trials, trial);
}

static void plan_set(struct mp_proof *proof, struct mp_proof_planner *planner, const struct mp_selector_set *set) {
    if (!set->from.count || !set->to.count) {
        proof->obstacle = (struct mp_reason){"a selector set has an empty side",
                                             "give it an item in allow.from and in allow.to", set->node};
        return;
    }
    bool *used = mp_arena_alloc(planner->arena, set->to.count, sizeof *used);
    for (size_t from = 0; from < set->from.count; from++) {
        size_t to = partner_of(set, from, true);
        used[to] = true;
        add_trial(proof, planner, set, from, to);
    }
    for (size_t to = 0; to < set->to.count; to++) {
        if (!used[to])
            add_trial(proof, planner, set, partner_of(set, to, false), to);
    }
}

struct mp_proof mp_proof_plan(struct mp_proof_planner *planner, const struct mp_definition *definition) {
    const struct mp_node *model = planner->package->model ? planner->package->model->packed : NULL;
    struct mp_proof proof = {planner->package,
                             mp_relationship_of_definition(planner->arena, definition->packed, model, "")};
    for (size_t i = 0; i < proof.relationship->sets.count; i++)
        plan_set(&proof, planner, &proof.relationship->sets.items[i]);
    proof.has_excerpts = mp_excerpt_is_possible(proof.relationship);
    if (proof.has_excerpts && proof.trials.count > 1)
        proof.index = mp_item_index_new(planner->arena, proof.relationship);
    if (!proof.relationship->sets.count)
        proof.obstacle = (struct mp_reason){"it has no selectors", "add a set with allow.from and allow.to"};
    if (model && strcmp(mp_model_view(model).status, "enabled") != 0)
        proof.obstacle = (struct mp_reason){"its model is not enabled, and a server evaluates no other",
                                            "set the model's status to \"enabled\""};
    return proof;
}
