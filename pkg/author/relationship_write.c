// SPDX-License-Identifier: Apache-2.0
/* Builds the definition of a drafted relationship. */
#include "author/relationship.h"
#include "author/scaffold.h"
#include "base/uuid.h"
#include "jsonschema/schema.h"
#include "model/relationship.h"

#include <string.h>

static struct mp_node *append_new(struct mp_arena *arena, struct mp_node *array, enum mp_type type) {
    return mp_node_append(array, mp_node_new(arena, type));
}

static void add_row(struct mp_arena *arena, struct mp_node *object, const char *key, const struct mp_strings *texts) {
    mp_node_append(mp_node_ensure(arena, object, key, MP_ARRAY), mp_node_new_strings(arena, texts));
}

static void add_paths(struct mp_arena *arena, struct mp_node *reader, struct mp_node *writer,
                      const struct mp_endpoint *source) {
    for (size_t i = 0; i < source->copies.count; i++) {
        add_row(arena, reader, "mutatorRef", &source->copies.items[i].source);
        add_row(arena, writer, "mutatedRef", &source->copies.items[i].sink);
    }
}

static struct mp_node *new_item(struct mp_arena *arena, const struct mp_endpoint *endpoint) {
    struct mp_node *item = mp_node_new(arena, MP_OBJECT);
    mp_node_set_string(arena, item, "kind", endpoint->kind);
    mp_node_set_string(arena, mp_node_ensure(arena, item, "model", MP_OBJECT), "name", endpoint->model);
    return item;
}

static struct mp_node *add_patch(struct mp_arena *arena, struct mp_node *item) {
    struct mp_node *patch = mp_node_ensure(arena, item, "patch", MP_OBJECT);
    mp_node_set_string(arena, patch, "patchStrategy", "replace");
    return patch;
}

/*
 * Without not_null, two components that both lack a value match. The engines read the matrix on `from`, whichever way
 * values go. v1beta2 spells it in camel case, and servers keep only the other spelling.
 */
static void add_matrix(struct mp_arena *arena, struct mp_node *from, const struct mp_endpoint *source) {
    static const char *const keys[] = {"matchStrategyMatrix", "match_strategy_matrix"};
    const char *strategies[] = {"equal", "not_null"};
    for (size_t i = 0; i < source->copies.count; i++) {
        struct mp_strings row = {strategies, source->copies.items[i].wants_unset ? 1 : MP_COUNT(strategies)};
        for (size_t k = 0; k < MP_COUNT(keys); k++)
            add_row(arena, from, keys[k], &row);
    }
}

/* A match is read by position: `self` comes first in a `from` item, and last in a `to` item. */
static void add_match(struct mp_arena *arena, struct mp_node *item, const struct mp_draft *draft, bool is_from) {
    struct mp_node *match = mp_node_ensure(arena, item, "match", MP_OBJECT);
    struct mp_node *first = append_new(arena, mp_node_ensure(arena, match, "from", MP_ARRAY), MP_OBJECT);
    struct mp_node *last = append_new(arena, mp_node_ensure(arena, match, "to", MP_ARRAY), MP_OBJECT);
    struct mp_node *self = is_from ? first : last, *third = is_from ? last : first;
    mp_node_set_string(arena, self, "kind", "self");
    mp_node_set_string(arena, third, "kind", draft->via.kind);
    add_paths(arena, self, third, is_from ? &draft->from : &draft->to);
}

static void fill_items(struct mp_arena *arena, struct mp_node *from, struct mp_node *to, const struct mp_draft *draft) {
    enum mp_flow flow = draft->triple->flow;
    if (flow == MP_FLOW_VIA) {
        add_match(arena, from, draft, true);
        add_match(arena, to, draft, false);
    } else if (flow != MP_FLOW_NONE) {
        bool forward = flow == MP_FLOW_FORWARD;
        const struct mp_endpoint *source = forward ? &draft->from : &draft->to;
        if (draft->triple->policy != MP_POLICY_ALIAS)
            add_matrix(arena, from, source);
        add_paths(arena, add_patch(arena, forward ? from : to), add_patch(arena, forward ? to : from), source);
    } else if (draft->labels.count) {
        add_row(arena, mp_node_ensure(arena, from, "match", MP_OBJECT), "refs", &draft->labels);
        add_row(arena, mp_node_ensure(arena, to, "match", MP_OBJECT), "refs", &draft->labels);
    }
}

struct mp_node *mp_draft_sink_item(struct mp_arena *arena, const struct mp_draft *draft) {
    struct mp_node *item = new_item(arena, &draft->to), *patch = add_patch(arena, item);
    for (size_t i = 0; i < draft->from.copies.count; i++)
        add_row(arena, patch, "mutatedRef", &draft->from.copies.items[i].sink);
    return item;
}

size_t mp_draft_wildcards(const struct mp_draft *draft) {
    size_t most = 0;
    for (size_t i = 0; i < draft->from.copies.count; i++) {
        size_t count = mp_field_path_wildcards(&draft->from.copies.items[i].sink);
        most = count > most ? count : most;
    }
    return most;
}

/* Sinks that lie in one array get the same index. */
static void add_elements(struct mp_arena *arena, struct mp_node *items, const struct mp_draft *draft) {
    size_t digits = mp_draft_wildcards(draft), count = 1;
    for (size_t i = 0; i < digits; i++)
        count *= draft->elements;
    struct mp_draft element = *draft;
    element.from.copies.items = mp_arena_alloc(arena, draft->from.copies.count, sizeof(struct mp_copy));
    for (size_t number = 0; number < count; number++) {
        for (size_t i = 0; i < draft->from.copies.count; i++)
            element.from.copies.items[i].sink =
                mp_field_path_indexed(arena, &draft->from.copies.items[i].sink, number, draft->elements, digits);
        mp_node_append(items, mp_draft_sink_item(arena, &element));
    }
}

/* The rego engine admits no hierarchy through a set without `deny`. */
struct mp_node *mp_draft_set(struct mp_arena *arena, const struct mp_draft *draft) {
    struct mp_node *set = mp_node_new(arena, MP_OBJECT);
    struct mp_node *allow = mp_node_ensure(arena, set, "allow", MP_OBJECT);
    struct mp_node *deny = mp_node_ensure(arena, set, "deny", MP_OBJECT);
    struct mp_node *from = new_item(arena, &draft->from), *to = new_item(arena, &draft->to);
    fill_items(arena, from, to, draft);
    mp_node_append(mp_node_ensure(arena, allow, "from", MP_ARRAY), from);
    if (draft->elements)
        add_elements(arena, mp_node_ensure(arena, allow, "to", MP_ARRAY), draft);
    else
        mp_node_append(mp_node_ensure(arena, allow, "to", MP_ARRAY), to);
    mp_node_ensure(arena, deny, "from", MP_ARRAY);
    mp_node_ensure(arena, deny, "to", MP_ARRAY);
    return set;
}

static const char *noun_for(const struct mp_endpoint *endpoint) {
    return strcmp(endpoint->kind, "*") ? endpoint->kind : "any component";
}

static const char *describe(struct mp_arena *arena, const struct mp_draft *draft) {
    const char *from = noun_for(&draft->from), *to = noun_for(&draft->to), *sub_type = draft->triple->sub_type;
    if (draft->description)
        return draft->description;
    if (draft->labels.count)
        return mp_arena_printf(arena, "Groups %s and %s by their labels.", from, to);
    if (draft->triple->policy == MP_POLICY_BINDING)
        return mp_arena_printf(arena, "Binds %s to %s through %s (%s).", from, to, noun_for(&draft->via), sub_type);
    if (draft->triple->policy == MP_POLICY_EDGE)
        return mp_arena_printf(arena, "Links %s to %s (%s).", from, to, sub_type);
    return mp_arena_printf(arena, "Makes %s a child of %s (%s).", from, to, sub_type);
}

struct mp_node *mp_draft_heading(struct mp_arena *arena, const struct mp_draft *draft, const struct mp_node *model) {
    const struct mp_triple *triple = draft->triple;
    const char *const heading[][2] = {
        {"id", MP_NIL_UUID},
        {"schemaVersion", mp_scheme_preferred(MP_KIND_RELATIONSHIP, MP_TARGET_V1)->schema_version},
        {"version", "v1.0.0"},
        {"kind", triple->kind},
        {"type", triple->type},
        {"subType", triple->sub_type},
        {"status", "enabled"},
        {"evaluationQuery", ""},
    };
    struct mp_node *root = mp_node_new(arena, MP_OBJECT);
    for (size_t i = 0; i < MP_COUNT(heading); i++)
        mp_node_set_string(arena, root, heading[i][0], heading[i][1]);
    struct mp_node *metadata = mp_node_ensure(arena, root, "metadata", MP_OBJECT);
    mp_node_set_string(arena, metadata, "description", describe(arena, draft));
    mp_node_set_bool(arena, metadata, "isAnnotation", triple->is_annotation);
    /* Only the model file states the version, so that a release changes one line. */
    struct mp_node *reference = mp_node_set(arena, root, "model", mp_scaffold_model_reference(arena, model));
    mp_node_set_string(arena, mp_node_get(reference, "model"), "version", "");
    mp_node_ensure(arena, root, "selectors", MP_ARRAY);
    return root;
}

struct mp_node *mp_draft_definition(struct mp_arena *arena, const struct mp_draft *draft, const struct mp_node *model) {
    struct mp_node *root = mp_draft_heading(arena, draft, model);
    mp_node_append(mp_node_get(root, "selectors"), mp_draft_set(arena, draft));
    return root;
}
