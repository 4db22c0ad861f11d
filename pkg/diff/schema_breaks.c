// SPDX-License-Identifier: Apache-2.0
/* Walks two schemas field by field, so that moving a field behind an allOf or a $ref is no change. */
#include "base/limits.h"
#include "base/text.h"
#include "diff/breaks.h"
#include "diff/schema_walk.h"
#include "doc/doc.h"
#include "doc/write.h"
#include "model/views.h"

#include <string.h>

enum {
    MAX_REPORTS = 1000, /* in one component: nobody reads more */
    MAX_NESTING = 128,  /* of $refs and junctors at one value; bounds the recursion */
    WORK_FOR_ANY_SCHEMA = 10000,
    WORK_PER_BYTE = 2, /* bounds the walk where $refs multiply it */
};

/* The schemas on the way to a part of a value, innermost first. */
struct trail {
    const struct mp_node *schema;
    const struct trail *outer;
};

void mp_diff_spend(struct mp_diff_walk *walk, size_t work) {
    walk->work_left -= work < walk->work_left ? work : walk->work_left;
}

static void report(struct mp_diff_walk *walk, struct mp_breaks *list, const char *reason, const struct mp_node *at,
                   const char *member, const char *what) {
    if (list->count >= MAX_REPORTS || !walk->work_left)
        return;
    const char *field = mp_buffer_text(&walk->field);
    if (member)
        field = mp_arena_printf(&walk->scratch, "%s%s%s", field, *field ? "." : "", member);
    const char *pointer = mp_arena_printf(walk->arena, "/component/schema%s", mp_node_pointer(&walk->scratch, at));
    const char *message = mp_arena_printf(walk->arena, "%s %s", *field ? field : "the configuration", what);
    MP_PUSH(walk->arena, list, (struct mp_break){reason, pointer, message});
}

void mp_diff_add_break(struct mp_diff_walk *walk, const char *reason, const struct mp_node *at, const char *member,
                       const char *what) {
    report(walk, &walk->change->breaks, reason, at, member, what);
}

void mp_diff_add_not_compared(struct mp_diff_walk *walk, const char *reason, const struct mp_node *at,
                              const char *what) {
    report(walk, &walk->change->not_compared, reason, at, NULL, what);
}

const struct mp_node *mp_diff_keyword(const struct mp_value_schema *value, const char *key) {
    const struct mp_node *found = NULL;
    for (size_t i = 0; i < value->parts.count && !found; i++)
        found = mp_node_get(value->parts.items[i].node, key);
    return found;
}

/* Adds `part` and all that it includes to the parts of `value`, and returns the types that it allows. */
static unsigned flatten(struct mp_diff_walk *walk, struct mp_ref_resolver *refs, struct mp_value_schema *value,
                        struct mp_subschema part, const struct trail *outer) {
    size_t nesting = 0;
    for (const struct trail *step = outer; step; step = step->outer, nesting++)
        if (step->schema == part.node)
            return MP_TYPE_ANY;
    mp_diff_spend(walk, nesting < MAX_NESTING ? 1 + part.node->count : walk->work_left);
    if (part.node->type == MP_BOOL && !mp_node_is_true(part.node))
        return 0;
    if (part.node->type != MP_OBJECT || !walk->work_left)
        return MP_TYPE_ANY;
    const struct mp_node *values = mp_node_get(part.node, "enum");
    if (mp_schema_accepts_anything(mp_node_get(part.node, "not")) || (mp_node_is(values, MP_ARRAY) && !values->count))
        return 0;

    MP_PUSH(&walk->scratch, &value->parts, part);
    const struct trail trail = {part.node, outer};
    unsigned stated = mp_types_stated(part.node);
    unsigned types = stated ? stated : MP_TYPE_ANY;
    MP_FOR_EACH (keyword, part.node) {
        mp_diff_spend(walk, keyword->count);
        if (mp_text_equal(keyword->key, "$ref")) {
            mp_diff_spend(walk, keyword->len / 16);
            const struct mp_node *target = mp_ref_resolve(refs, keyword);
            if (target)
                types &= flatten(walk, refs, value, (struct mp_subschema){target, part.binding, part.always}, &trail);
            else
                MP_PUSH(&walk->scratch, &value->unresolved, (struct mp_subschema){keyword});
        } else if (mp_text_equal(keyword->key, "allOf")) {
            MP_FOR_EACH (member, keyword)
                types &= flatten(walk, refs, value, (struct mp_subschema){member, part.binding, part.always}, &trail);
        } else if (keyword->count && mp_keyword_role(keyword->key) == MP_KEYWORD_JUNCTOR) {
            unsigned either = 0;
            MP_FOR_EACH (member, keyword)
                either |= flatten(walk, refs, value, (struct mp_subschema){member}, &trail);
            types &= either;
        }
    }
    if (types && mp_node_is_true(mp_node_get(part.node, "nullable")))
        types |= MP_TYPE_NULL;
    return types;
}

/* Schemas that always hold narrow the types together. Without any, a type of one of the others is enough. */
static void describe(struct mp_diff_walk *walk, struct mp_ref_resolver *refs, struct mp_value_schema *value,
                     const struct mp_node *schema, bool always) {
    unsigned types = flatten(walk, refs, value, (struct mp_subschema){schema, true, always}, NULL);
    if (always)
        value->types = value->types_always_hold ? value->types & types : types;
    else if (!value->types_always_hold)
        value->types |= types;
    value->types_always_hold |= always;
    if (!value->at)
        value->at = schema;
}

/* The value that `key` describes, such as an element for "items". */
static struct mp_value_schema value_below(struct mp_diff_walk *walk, struct mp_ref_resolver *refs,
                                          const struct mp_value_schema *value, const char *key, bool only_binding) {
    struct mp_value_schema below = {0};
    for (size_t i = 0; i < value->parts.count; i++) {
        struct mp_subschema part = value->parts.items[i];
        const struct mp_node *schema = mp_node_get(part.node, key);
        if (schema && (part.binding || !only_binding))
            describe(walk, refs, &below, schema, part.always);
    }
    if (!below.at)
        below.types = MP_TYPE_ANY;
    return below;
}

/* The members of `properties` or of `patternProperties`. */
struct fields {
    MP_VEC(struct mp_value_schema *) in_order;
    struct mp_map by_name;
};

static struct fields fields_of(struct mp_diff_walk *walk, struct mp_ref_resolver *refs,
                               const struct mp_value_schema *value, const char *key) {
    struct fields fields = {0};
    for (size_t i = 0; i < value->parts.count && walk->work_left; i++) {
        const struct mp_node *members = mp_node_get(value->parts.items[i].node, key);
        if (!mp_node_is(members, MP_OBJECT))
            continue;
        MP_FOR_EACH (member, members) {
            void **slot = mp_map_slot(&walk->scratch, &fields.by_name, member->key);
            if (!*slot) {
                *slot = mp_arena_alloc(&walk->scratch, 1, sizeof(struct mp_value_schema));
                MP_PUSH(&walk->scratch, &fields.in_order, *slot);
            }
            describe(walk, refs, *slot, member, value->parts.items[i].always);
        }
    }
    return fields;
}

static void compare(struct mp_diff_walk *walk, const struct mp_value_schema *before,
                    const struct mp_value_schema *after);

static void compare_below(struct mp_diff_walk *walk, const char *separator, const char *name,
                          const struct mp_value_schema *before, const struct mp_value_schema *after) {
    size_t len = walk->field.len;
    mp_buffer_printf(&walk->field, "%s%s", len ? separator : "", name);
    walk->depth++;
    compare(walk, before, after);
    walk->depth--;
    mp_buffer_set_len(&walk->field, len);
}

static void compare_fields(struct mp_diff_walk *walk, const char *key, const struct mp_value_schema *before,
                           const struct mp_value_schema *after) {
    bool are_patterns = mp_text_equal(key, "patternProperties");
    struct fields old_fields = fields_of(walk, &walk->old_refs, before, key);
    struct fields new_fields = fields_of(walk, &walk->new_refs, after, key);
    for (size_t i = 0; i < old_fields.in_order.count; i++) {
        const struct mp_value_schema *old_field = old_fields.in_order.items[i];
        const struct mp_value_schema *new_field = mp_map_get(&new_fields.by_name, old_field->at->key);
        if (new_field)
            compare_below(walk, ".", old_field->at->key, old_field, new_field);
        else if (are_patterns)
            mp_diff_add_not_compared(walk, "changed-keyword", old_field->at, "loses one of its `patternProperties`");
        else if (old_field->types)
            mp_diff_add_break(walk, "removed-field", old_field->at, old_field->at->key, "is removed");
    }
    /* A new field of what was a map of typed values may have been in use as one of its keys. */
    struct mp_value_schema other = value_below(walk, &walk->old_refs, before, "additionalProperties", false);
    for (size_t i = 0; i < new_fields.in_order.count; i++) {
        const struct mp_value_schema *new_field = new_fields.in_order.items[i];
        if (mp_map_get(&old_fields.by_name, new_field->at->key))
            continue;
        if (are_patterns)
            mp_diff_add_not_compared(walk, "changed-keyword", new_field->at, "gains one of its `patternProperties`");
        else if (other.types != MP_TYPE_ANY)
            compare_below(walk, ".", new_field->at->key, &other, new_field);
    }
}

static struct mp_value_schema other_keys_of(struct mp_diff_walk *walk, struct mp_ref_resolver *refs,
                                            const struct mp_value_schema *value, bool only_binding) {
    struct mp_value_schema other = value_below(walk, refs, value, "additionalProperties", only_binding);
    return other.at ? other : value_below(walk, refs, value, "unevaluatedProperties", only_binding);
}

static void compare_other_keys(struct mp_diff_walk *walk, const struct mp_value_schema *before,
                               const struct mp_value_schema *after) {
    struct mp_value_schema old_other = other_keys_of(walk, &walk->old_refs, before, false);
    struct mp_value_schema new_other = other_keys_of(walk, &walk->new_refs, after, !old_other.at);
    if (!old_other.types)
        return;
    /* Kubernetes prunes the other keys of an object that lists its fields, unless it is marked free-form. */
    bool prunes = !new_other.at && mp_node_count(mp_diff_keyword(after, "properties")) &&
                  !mp_node_is_true(mp_diff_keyword(after, MP_KEY_FREE_FORM));
    if (!new_other.types)
        mp_diff_add_break(walk, "closed-object", new_other.at, NULL, "no longer accepts other keys than its fields");
    else if (prunes && mp_node_is_true(mp_diff_keyword(before, MP_KEY_FREE_FORM)))
        mp_diff_add_break(walk, "closed-object", after->at, NULL, "no longer keeps other keys than its fields");
    else if (prunes && old_other.at)
        mp_diff_add_not_compared(walk, "changed-keyword", old_other.at, "no longer says that it takes other keys");
    else
        compare_below(walk, ".", "*", &old_other, &new_other);
}

static bool was_compared(struct mp_diff_walk *walk, const struct mp_value_schema *before,
                         const struct mp_value_schema *after) {
    /* A resolver has no URIs until it meets a $ref, and without one no pair comes twice. */
    if (!walk->old_refs.uris.count && !walk->new_refs.uris.count)
        return false;
    const uintptr_t pair[] = {(uintptr_t)before->at, before->parts.count, (uintptr_t)after->at, after->parts.count};
    void **slot = mp_map_slot_bytes(&walk->scratch, &walk->compared, pair, sizeof pair);
    bool known = *slot != NULL;
    *slot = walk;
    return known;
}

static bool is_malformed(const struct mp_node *schema) {
    return schema && schema->type != MP_OBJECT && schema->type != MP_BOOL;
}

static void compare(struct mp_diff_walk *walk, const struct mp_value_schema *before,
                    const struct mp_value_schema *after) {
    if (walk->depth >= MP_LIMIT_DEPTH)
        walk->work_left = 0;
    if (is_malformed(before->at) || is_malformed(after->at)) {
        /* An array is a tuple in `items`, which is named with the other keywords. */
        if (after->at && after->at->type != MP_ARRAY && !mp_node_equal(before->at, after->at))
            mp_diff_add_not_compared(walk, "not-a-schema", after->at, "is not described by a schema in both releases");
        return;
    }
    /* Nothing breaks where no value fitted before, or where the newer schema takes any. */
    bool takes_any = !after->parts.count && after->types == MP_TYPE_ANY;
    if (!before->types || takes_any || !walk->work_left || was_compared(walk, before, after))
        return;
    if (!mp_diff_keywords(walk, before, after))
        return;
    compare_fields(walk, "properties", before, after);
    compare_fields(walk, "patternProperties", before, after);
    if (before->types & MP_TYPE_ARRAY) {
        struct mp_value_schema old_element = value_below(walk, &walk->old_refs, before, "items", false);
        struct mp_value_schema new_element = value_below(walk, &walk->new_refs, after, "items", !old_element.at);
        compare_below(walk, "", "[]", &old_element, &new_element);
    }
    if (before->types & MP_TYPE_OBJECT)
        compare_other_keys(walk, before, after);
}

/* NULL if the schema is unreadable. A component without one takes any configuration. */
static const struct mp_node *parse_schema(struct mp_arena *arena, const struct mp_node *schema) {
    if (mp_node_is_blank(schema))
        return mp_node_new(arena, MP_OBJECT);
    const char *text = schema->type == MP_STRING ? schema->text : mp_json_text(arena, schema);
    const struct mp_node *root = mp_json_parse(arena, text, strlen(text), NULL);
    return mp_node_is(root, MP_OBJECT) || mp_node_is(root, MP_BOOL) ? root : NULL;
}

void mp_diff_schema_breaks(struct mp_diff_change *change, struct mp_arena *arena, const struct mp_node *before,
                           const struct mp_node *after) {
    const struct mp_node *old_text = mp_component_view(before).schema, *new_text = mp_component_view(after).schema;
    if (mp_node_equal(old_text, new_text))
        return;
    struct mp_diff_walk walk = {.arena = arena, .change = change};
    const struct mp_node *old_root = parse_schema(&walk.scratch, old_text);
    const struct mp_node *new_root = parse_schema(&walk.scratch, new_text);
    const char *problem = NULL;
    if (!new_root) {
        problem = "the schema changed, and the newer one is not a JSON Schema";
    } else if (!old_root) {
        problem = "the schema changed, and the older one is not a JSON Schema";
    } else {
        walk.old_refs = (struct mp_ref_resolver){&walk.scratch, old_root};
        walk.new_refs = (struct mp_ref_resolver){&walk.scratch, new_root};
        walk.work_left = WORK_FOR_ANY_SCHEMA + WORK_PER_BYTE * ((size_t)old_root->end + new_root->end);
        struct mp_value_schema old_value = {0}, new_value = {0};
        describe(&walk, &walk.old_refs, &old_value, old_root, true);
        describe(&walk, &walk.new_refs, &new_value, new_root, true);
        compare(&walk, &old_value, &new_value);
        if (!walk.work_left)
            problem = "the schema changed, and its $refs multiply too much to tell what that breaks";
    }
    /* This counts as a break, since silence would pass for "nothing breaks". */
    if (problem)
        MP_PUSH(arena, &change->breaks, (struct mp_break){"not-compared", "/component/schema", problem});
    mp_buffer_free(&walk.field);
    mp_arena_free(&walk.scratch);
}
