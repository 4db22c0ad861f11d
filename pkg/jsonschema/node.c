// SPDX-License-Identifier: Apache-2.0
#include "jsonschema/node.h"

#include "base/text.h"
#include "doc/doc.h"
#include "jsonschema/keywords.h"
#include "jsonschema/ref.h"

#include <string.h>

enum {
    MAX_NESTING = 128,   /* of allOf, anyOf, oneOf and $ref at one place; bounds the recursion */
    SPARE_STEPS = 50000, /* a schema may cost this much beyond its size, so that $ref cannot multiply the work */
};

struct mp_schema {
    struct mp_arena *arena;
    struct mp_ref_resolver refs;
    struct mp_schema_step top;
    struct mp_map places; /* by the address of their one subschema, so that a cycle comes back to the same place */
    size_t steps_left;
};

/* What one subschema says of a value. */
struct claim {
    unsigned types;
    bool lists_fields;
};

/* The work of making one place. */
struct merge {
    struct mp_schema *schema;
    struct mp_schema_node *place;
    struct mp_map claims_by_target;
    bool takes_any_key;
    bool is_text_area;
    size_t depth;
};

struct mp_schema *mp_schema_parse(struct mp_arena *arena, const char *text, size_t len) {
    const struct mp_node *root = len ? mp_json_parse(arena, text, len, NULL) : NULL;
    if (!mp_node_is(root, MP_OBJECT))
        return NULL;
    struct mp_schema *schema = mp_arena_alloc(arena, 1, sizeof *schema);
    *schema = (struct mp_schema){.arena = arena, .refs = {arena, root}, .steps_left = SPARE_STEPS + len / 2};
    MP_PUSH(arena, &schema->top.nodes, root);
    return schema;
}

static bool spend(struct merge *merge, size_t steps) {
    bool affordable = steps <= merge->schema->steps_left;
    merge->schema->steps_left -= affordable ? steps : merge->schema->steps_left;
    merge->place->is_unchecked |= !affordable;
    return affordable;
}

/* Both hold. Types that contradict each other are all let through, since the schema is at fault and not the path. */
static struct claim both(struct claim a, struct claim b) {
    unsigned shared = a.types & b.types;
    return (struct claim){shared ? shared : a.types | b.types, a.lists_fields || b.lists_fields};
}

static struct claim read_subschema(struct merge *merge, const struct mp_node *node);

static struct claim read_all(struct merge *merge, const struct mp_node *parts) {
    struct claim claim = {0};
    MP_FOR_EACH (part, parts)
        claim = both(claim, read_subschema(merge, part));
    return claim;
}

static struct claim read_alternatives(struct merge *merge, const struct mp_node *alternatives) {
    struct claim claim = {0};
    bool any_type = false;
    bool any_field = false;
    MP_FOR_EACH (alternative, alternatives) {
        struct claim one = read_subschema(merge, alternative);
        if (!strcmp(mp_node_string(alternative, "type"), "null"))
            continue;
        claim.types |= one.types;
        claim.lists_fields |= one.lists_fields;
        any_type |= !one.types;
        any_field |= !one.lists_fields && mp_schema_types_agree(one.types, MP_TYPE_OBJECT);
    }
    return (struct claim){any_type ? 0 : claim.types, claim.lists_fields && !any_field};
}

static struct claim read_reference(struct merge *merge, const struct mp_node *ref) {
    if (!spend(merge, 1 + ref->len / 8))
        return (struct claim){0};
    const struct mp_node *target = mp_ref_resolve(&merge->schema->refs, ref);
    if (!target) {
        merge->place->is_unchecked = true;
        return (struct claim){0};
    }
    struct claim *claim = mp_map_get_ptr(&merge->claims_by_target, target);
    if (!claim) {
        /* The claim is stored while it is still empty, which ends a cycle. */
        claim = mp_arena_alloc(merge->schema->arena, 1, sizeof *claim);
        *mp_map_slot_ptr(merge->schema->arena, &merge->claims_by_target, target) = claim;
        *claim = read_subschema(merge, target);
    }
    return *claim;
}

static void add_fields(struct merge *merge, const struct mp_node *properties) {
    struct mp_arena *arena = merge->schema->arena;
    MP_FOR_EACH (property, properties) {
        void **slot = mp_map_slot(arena, &merge->place->fields_by_name, property->key);
        struct mp_schema_step *field = *slot;
        if (!field) {
            field = *slot = mp_arena_alloc(arena, 1, sizeof *field);
            field->name = property->key;
            MP_PUSH(arena, &merge->place->fields, field);
        }
        MP_PUSH(arena, &field->nodes, property);
    }
}

/* `items` is one subschema, or a list of them for a tuple. */
static void add_elements(struct merge *merge, const struct mp_node *items) {
    struct mp_subschemas *nodes = &merge->place->element.nodes;
    if (items->type != MP_ARRAY) {
        MP_PUSH(merge->schema->arena, nodes, items);
        return;
    }
    MP_FOR_EACH (item, items)
        MP_PUSH(merge->schema->arena, nodes, item);
}

static struct claim read_other_keys(struct merge *merge, const struct mp_node *keyword) {
    if (keyword->type == MP_BOOL && !mp_node_is_true(keyword))
        return (struct claim){.lists_fields = true};
    merge->takes_any_key |= keyword->type != MP_NULL;
    if (keyword->type == MP_OBJECT)
        MP_PUSH(merge->schema->arena, &merge->place->other.nodes, keyword);
    return (struct claim){0};
}

static void read_remark(struct merge *merge, const struct mp_node *keyword) {
    const char *key = keyword->key;
    if (!strcmp(key, "description") && !merge->place->description)
        merge->place->description = keyword->text;
    else if (!strcmp(key, "format")) /* Meshery's stand-in for a node that keeps unknown fields */
        merge->is_text_area |= !strcmp(keyword->text, "textarea");
    else if (!strcmp(key, MP_KEY_FREE_FORM) || !strcmp(key, MP_KEY_EMBEDDED))
        merge->takes_any_key |= mp_node_is_true(keyword);
    else if (!strcmp(key, "patternProperties"))
        merge->takes_any_key |= keyword->count > 0;
    else if (!strcmp(key, "then") || !strcmp(key, "else"))
        read_subschema(merge, keyword);
}

static struct claim read_keyword(struct merge *merge, const struct mp_node *keyword) {
    const char *key = keyword->key;
    if (!strcmp(key, "allOf"))
        return read_all(merge, keyword);
    if (!strcmp(key, "anyOf") || !strcmp(key, "oneOf"))
        return read_alternatives(merge, keyword);
    if (!strcmp(key, "$ref"))
        return read_reference(merge, keyword);
    if (!strcmp(key, "additionalProperties") || !strcmp(key, "unevaluatedProperties"))
        return read_other_keys(merge, keyword);
    if (!strcmp(key, "properties") && keyword->type == MP_OBJECT) {
        add_fields(merge, keyword);
        return (struct claim){.lists_fields = keyword->count > 0};
    }
    if (!strcmp(key, "items") || !strcmp(key, "prefixItems"))
        add_elements(merge, keyword);
    else
        read_remark(merge, keyword);
    return (struct claim){0};
}

static struct claim read_subschema(struct merge *merge, const struct mp_node *node) {
    struct claim claim = {0};
    if (node->type != MP_OBJECT)
        return claim;
    if (merge->depth == MAX_NESTING) {
        merge->place->is_unchecked = true;
        return claim;
    }
    claim.types = mp_types_stated(node) & ~MP_TYPE_NULL;
    merge->depth++;
    for (const struct mp_node *keyword = node->first; keyword && spend(merge, 1 + keyword->count);
         keyword = keyword->next)
        claim = both(claim, read_keyword(merge, keyword));
    merge->depth--;
    return claim;
}

/* Several subschemas of one field may come from alternatives, so whatever one of them allows is allowed. */
static struct mp_schema_node *new_place(struct mp_schema *schema, const struct mp_subschemas *nodes) {
    struct mp_schema_node *place = mp_arena_alloc(schema->arena, 1, sizeof *place);
    struct merge merge = {.schema = schema, .place = place};
    place->node = nodes->items[0];
    for (size_t i = 0; i < nodes->count; i++) {
        struct claim claim = read_subschema(&merge, nodes->items[i]);
        place->types |= claim.types;
        place->is_closed |= claim.lists_fields;
        merge.takes_any_key |= (claim.types & MP_TYPE_OBJECT) && !claim.lists_fields;
    }
    if (merge.takes_any_key || merge.is_text_area || place->is_unchecked)
        place->is_closed = false;
    if (merge.is_text_area || place->is_unchecked)
        place->types = 0;
    else if (!place->types && place->is_closed != (place->element.nodes.count > 0))
        place->types = place->is_closed ? MP_TYPE_OBJECT : MP_TYPE_ARRAY;
    return place;
}

struct mp_schema_node *mp_schema_follow(struct mp_schema *schema, struct mp_schema_step *step) {
    if (step->place || step->nodes.count == 0)
        return step->place;
    if (step->nodes.count > 1)
        return step->place = new_place(schema, &step->nodes);
    void **slot = mp_map_slot_ptr(schema->arena, &schema->places, step->nodes.items[0]);
    if (!*slot)
        *slot = new_place(schema, &step->nodes);
    return step->place = *slot;
}

struct mp_schema_node *mp_schema_top(struct mp_schema *schema) {
    return mp_schema_follow(schema, &schema->top);
}
