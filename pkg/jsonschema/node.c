// SPDX-License-Identifier: Apache-2.0
/* Merges the subschemas that describe one position in a value, for checking field paths. */
#include "jsonschema/node.h"

#include "base/text.h"
#include "doc/doc.h"
#include "jsonschema/keywords.h"
#include "jsonschema/ref.h"

#include <string.h>

enum {
    MAX_NESTING = 128,   /* of allOf, anyOf, oneOf and $ref at one position; bounds the recursion */
    SPARE_STEPS = 50000, /* a schema may cost this much beyond its size, so that $ref cannot multiply the work */
};

struct mp_schema {
    struct mp_arena *arena;
    struct mp_ref_resolver refs;
    struct mp_schema_step top;
    struct mp_map
        positions; /* by the address of their one subschema, so that a cycle comes back to the same position */
    size_t steps_left;
};

/* What one subschema says of a value. */
struct claim {
    unsigned types;
    bool lists_fields;
};

/* The state while the subschemas of one position are merged. */
struct merge {
    struct mp_schema *schema;
    struct mp_schema_node *position;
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
    if (steps > merge->schema->steps_left) {
        merge->schema->steps_left = 0;
        merge->position->is_unchecked = true;
        return false;
    }
    merge->schema->steps_left -= steps;
    return true;
}

/* Intersects two claims. Contradictory types are all kept, since the schema is at fault and not the path. */
static struct claim both(struct claim a, struct claim b) {
    unsigned shared = a.types & b.types;
    return (struct claim){shared ? shared : a.types | b.types, a.lists_fields || b.lists_fields};
}

static struct claim read_subschema(struct merge *merge, const struct mp_node *node);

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
        merge->position->is_unchecked = true;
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
        void **slot = mp_map_slot(arena, &merge->position->fields_by_name, property->key);
        struct mp_schema_step *field = *slot;
        if (!field) {
            field = mp_arena_alloc(arena, 1, sizeof *field);
            *slot = field;
            field->name = property->key;
            MP_PUSH(arena, &merge->position->fields, field);
        }
        MP_PUSH(arena, &field->nodes, property);
    }
}

/* `items` is one subschema, or a list of them for a tuple. */
static void add_elements(struct merge *merge, const struct mp_node *items) {
    struct mp_subschemas *nodes = &merge->position->element.nodes;
    if (items->type != MP_ARRAY) {
        MP_PUSH(merge->schema->arena, nodes, items);
        return;
    }
    MP_FOR_EACH (item, items)
        MP_PUSH(merge->schema->arena, nodes, item);
}

static struct claim read_keyword(struct merge *merge, const struct mp_node *keyword) {
    const char *key = keyword->key;
    struct claim claim = {0};
    if (!strcmp(key, "description") && !merge->position->description) {
        merge->position->description = keyword->text;
    } else if (!strcmp(key, "properties") && keyword->type == MP_OBJECT) {
        add_fields(merge, keyword);
        claim.lists_fields = keyword->count > 0;
    } else if (!strcmp(key, "items") || !strcmp(key, "prefixItems")) {
        add_elements(merge, keyword);
    } else if (!strcmp(key, "allOf")) {
        MP_FOR_EACH (member, keyword)
            claim = both(claim, read_subschema(merge, member));
    } else if (!strcmp(key, "anyOf") || !strcmp(key, "oneOf")) {
        claim = read_alternatives(merge, keyword);
    } else if (!strcmp(key, "$ref")) {
        claim = read_reference(merge, keyword);
    } else if (!strcmp(key, "additionalProperties") || !strcmp(key, "unevaluatedProperties")) {
        claim.lists_fields = keyword->type == MP_BOOL && !mp_node_is_true(keyword);
        merge->takes_any_key |= !claim.lists_fields && keyword->type != MP_NULL;
        if (keyword->type == MP_OBJECT)
            MP_PUSH(merge->schema->arena, &merge->position->other.nodes, keyword);
    } else if (!strcmp(key, "format")) {
        /* A textarea is Meshery's stand-in for a node that keeps unknown fields. */
        merge->is_text_area |= !strcmp(keyword->text, "textarea");
    } else if (!strcmp(key, MP_KEY_FREE_FORM) || !strcmp(key, MP_KEY_EMBEDDED)) {
        merge->takes_any_key |= mp_node_is_true(keyword);
    } else if (!strcmp(key, "patternProperties")) {
        merge->takes_any_key |= keyword->count > 0;
    } else if (!strcmp(key, "then") || !strcmp(key, "else")) {
        read_subschema(merge, keyword);
    }
    return claim;
}

static struct claim read_subschema(struct merge *merge, const struct mp_node *node) {
    struct claim claim = {0};
    if (node->type != MP_OBJECT)
        return claim;
    if (merge->depth == MAX_NESTING) {
        merge->position->is_unchecked = true;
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
static struct mp_schema_node *merge_subschemas(struct mp_schema *schema, const struct mp_subschemas *nodes) {
    struct mp_schema_node *position = mp_arena_alloc(schema->arena, 1, sizeof *position);
    struct merge merge = {.schema = schema, .position = position};
    position->first_schema = nodes->items[0];
    for (size_t i = 0; i < nodes->count; i++) {
        struct claim claim = read_subschema(&merge, nodes->items[i]);
        position->types |= claim.types;
        position->is_closed |= claim.lists_fields;
        merge.takes_any_key |= (claim.types & MP_TYPE_OBJECT) && !claim.lists_fields;
    }
    if (merge.takes_any_key || merge.is_text_area || position->is_unchecked)
        position->is_closed = false;
    if (merge.is_text_area || position->is_unchecked)
        position->types = 0;
    else if (!position->types && position->is_closed != (position->element.nodes.count > 0))
        position->types = position->is_closed ? MP_TYPE_OBJECT : MP_TYPE_ARRAY;
    return position;
}

struct mp_schema_node *mp_schema_follow(struct mp_schema *schema, struct mp_schema_step *step) {
    if (step->position || step->nodes.count == 0)
        return step->position;
    if (step->nodes.count > 1) {
        step->position = merge_subschemas(schema, &step->nodes);
        return step->position;
    }
    void **slot = mp_map_slot_ptr(schema->arena, &schema->positions, step->nodes.items[0]);
    if (!*slot)
        *slot = merge_subschemas(schema, &step->nodes);
    step->position = *slot;
    return step->position;
}

struct mp_schema_node *mp_schema_top(struct mp_schema *schema) {
    return mp_schema_follow(schema, &schema->top);
}
