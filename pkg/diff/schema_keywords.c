// SPDX-License-Identifier: Apache-2.0
/* Compares the keywords of one value in two schemas, and names the changed ones that it cannot judge. */
#include "base/text.h"
#include "diff/schema_walk.h"
#include "doc/write.h"

#include <string.h>

enum { BYTES_PER_WORK = 4 };

static const char *sorted_text(struct mp_diff_walk *walk, const struct mp_node *value) {
    struct mp_buffer text = {0};
    mp_json_write_sorted(&text, value);
    mp_diff_spend(walk, text.len / BYTES_PER_WORK);
    return mp_buffer_finish(&text, &walk->scratch);
}

/* Adds `text` to the set, and tells whether the set lacked it. */
static bool is_new(struct mp_diff_walk *walk, struct mp_map *set, const char *text) {
    void **slot = mp_map_slot(&walk->scratch, set, text);
    bool lacked = !*slot;
    *slot = set;
    return lacked;
}

/* A $ref that only one side has hides what changed. One that both have only hides what it points to. */
static bool compare_unresolved(struct mp_diff_walk *walk, const struct mp_value_schema *own,
                               const struct mp_value_schema *other) {
    struct mp_map known = {0};
    for (size_t i = 0; i < other->unresolved.count; i++)
        is_new(walk, &known, other->unresolved.items[i].node->text);
    for (size_t i = 0; i < own->unresolved.count; i++) {
        const struct mp_node *ref = own->unresolved.items[i].node;
        if (is_new(walk, &known, ref->text)) {
            mp_diff_add_break(walk, "not-compared", ref, NULL,
                              mp_arena_printf(&walk->scratch, "changed, and %.200s is not in its schema", ref->text));
            return false;
        }
    }
    return true;
}

/* Where no type was stated, the values in use had the types that the other keywords suggest. */
static unsigned types_in_use(const struct mp_value_schema *value) {
    unsigned types = 0;
    for (size_t i = 0; i < value->parts.count && value->types == MP_TYPE_ANY; i++) {
        unsigned stated = mp_types_stated(value->parts.items[i].node);
        types |= stated ? stated : mp_types_suggested(value->parts.items[i].node);
    }
    return types ? types : value->types;
}

/* A type that only widens, such as integer to number, breaks nothing. */
static bool compare_types(struct mp_diff_walk *walk, const struct mp_value_schema *before,
                          const struct mp_value_schema *after) {
    if (!after->types) {
        mp_diff_add_break(walk, "removed-field", after->at, NULL, "no longer accepts any value");
        return false;
    }
    unsigned old_types = types_in_use(before);
    /* A configuration was always an object, and a textarea stands for any value. */
    if (old_types == MP_TYPE_ANY && walk->depth == 0 && (after->types & MP_TYPE_OBJECT))
        return true;
    if (old_types == MP_TYPE_ANY && mp_text_equal(mp_node_text(mp_diff_keyword(after, "format"), ""), "textarea"))
        return true;
    if (!(old_types & ~after->types))
        return true;
    const struct mp_node *type = mp_diff_keyword(after, "type");
    mp_diff_add_break(walk, "changed-type", type ? type : after->at, NULL,
                      mp_arena_printf(&walk->scratch, "changes its type from %s to %s",
                                      mp_schema_types_text(&walk->scratch, old_types),
                                      mp_schema_types_text(&walk->scratch, after->types)));
    return false;
}

static const struct mp_node *required_of(struct mp_subschema part) {
    const struct mp_node *names = mp_node_get(part.node, "required");
    return part.binding && mp_node_is(names, MP_ARRAY) ? names : NULL;
}

static void compare_required(struct mp_diff_walk *walk, const struct mp_value_schema *before,
                             const struct mp_value_schema *after) {
    struct mp_map known = {0};
    for (size_t i = 0; i < before->parts.count && walk->work_left; i++)
        MP_FOR_EACH (name, required_of(before->parts.items[i]))
            is_new(walk, &known, sorted_text(walk, name));
    for (size_t i = 0; i < after->parts.count && walk->work_left; i++)
        MP_FOR_EACH (name, required_of(after->parts.items[i]))
            if (is_new(walk, &known, sorted_text(walk, name)))
                mp_diff_add_break(walk, "newly-required", name->parent, name->text, "is newly required");
}

/* What the `enum` and `const` keywords of a value list. */
struct listed {
    const struct mp_node *keyword; /* the first, or NULL */
    MP_VEC(const struct mp_node *) values;
    struct mp_map votes; /* by the text of a value: how many of the keywords that always hold list it */
    size_t voters;
};

static void add_listed(struct mp_diff_walk *walk, struct listed *listed, const struct mp_node *value, bool always) {
    void **slot = mp_map_slot(&walk->scratch, &listed->votes, sorted_text(walk, value));
    if (!*slot) {
        *slot = mp_arena_alloc(&walk->scratch, 1, sizeof(size_t));
        MP_PUSH(&walk->scratch, &listed->values, value);
    }
    size_t *votes = *slot;
    if (always && *votes + 1 == listed->voters)
        *votes = listed->voters;
}

static struct listed listed_of(struct mp_diff_walk *walk, const struct mp_value_schema *value, bool only_binding) {
    struct listed listed = {0};
    for (size_t i = 0; i < value->parts.count && walk->work_left; i++) {
        struct mp_subschema part = value->parts.items[i];
        MP_FOR_EACH (keyword, part.node) {
            bool is_enum = keyword->type == MP_ARRAY && mp_text_equal(keyword->key, "enum");
            if ((only_binding && !part.binding) || (!is_enum && !mp_text_equal(keyword->key, "const")))
                continue;
            if (!listed.keyword)
                listed.keyword = keyword;
            listed.voters += part.always;
            if (!is_enum) {
                add_listed(walk, &listed, keyword, part.always);
                continue;
            }
            MP_FOR_EACH (element, keyword)
                add_listed(walk, &listed, element, part.always);
        }
    }
    return listed;
}

static bool allows(const struct listed *listed, const char *text) {
    const size_t *votes = mp_map_get(&listed->votes, text);
    return votes && *votes == listed->voters;
}

static void compare_enums(struct mp_diff_walk *walk, const struct mp_value_schema *before,
                          const struct mp_value_schema *after) {
    struct mp_arena *scratch = &walk->scratch;
    struct listed old_list = listed_of(walk, before, false);
    struct listed new_list = listed_of(walk, after, !old_list.keyword);
    if (!new_list.keyword)
        return;
    if (!old_list.keyword)
        mp_diff_add_break(
            walk, "removed-value", new_list.keyword, NULL,
            mp_arena_printf(scratch, "now accepts only %s", mp_difference_text(scratch, new_list.keyword)));
    for (size_t i = 0; i < old_list.values.count; i++) {
        const struct mp_node *value = old_list.values.items[i];
        const char *text = sorted_text(walk, value);
        if (allows(&old_list, text) && !allows(&new_list, text))
            mp_diff_add_break(walk, "removed-value", new_list.keyword, NULL,
                              mp_arena_printf(scratch, "no longer accepts %s", mp_difference_text(scratch, value)));
    }
}

/* Whether the keyword may refuse a value in a way that no comparison here would find. */
static bool is_unjudged(const struct mp_node *keyword, bool binding) {
    static const char *const of_structure[] = {"then", "else", "propertyNames", "prefixItems", "additionalItems", NULL};
    const char *key = keyword->key;
    switch (mp_keyword_role(key)) {
    case MP_KEYWORD_CONDITION:
    case MP_KEYWORD_ADVANCED:
        return true;
    case MP_KEYWORD_EXTENSION:
        return !mp_text_equal(key, MP_KEY_MAP_TYPE) && !mp_text_equal(keyword->text, "atomic");
    case MP_KEYWORD_JUNCTOR:
        return !mp_text_equal(key, "allOf") && !mp_types_of_bare_union(keyword);
    case MP_KEYWORD_CONSTRAINT:
        if (mp_text_equal(key, "format"))
            return !mp_text_equal(keyword->text, "int-or-string") && !mp_text_equal(keyword->text, "textarea");
        return !binding || mp_text_equal(key, "pattern");
    case MP_KEYWORD_STRUCTURE:
        if (mp_text_equal(key, "items"))
            return !binding || keyword->type == MP_ARRAY;
        if (mp_text_equal(key, "uniqueItems") || mp_text_equal(key, "additionalProperties"))
            return !binding;
        return mp_text_in(key, of_structure);
    default:
        return false;
    }
}

/* The members of a union are parts themselves, so only their number stands for it. */
static const char *keyword_text(struct mp_diff_walk *walk, const struct mp_node *keyword) {
    if (mp_keyword_role(keyword->key) == MP_KEYWORD_JUNCTOR)
        return mp_arena_printf(&walk->scratch, "%s %u", keyword->key, keyword->count);
    return mp_arena_printf(&walk->scratch, "%s %s", keyword->key, sorted_text(walk, keyword));
}

/* A keyword that is only taken away lets more values through, so just those of the newer schema are named. */
static void name_unjudged(struct mp_diff_walk *walk, const struct mp_value_schema *before,
                          const struct mp_value_schema *after) {
    struct mp_map known = {0};
    for (size_t i = 0; i < before->parts.count && walk->work_left; i++)
        MP_FOR_EACH (keyword, before->parts.items[i].node)
            if (is_unjudged(keyword, before->parts.items[i].binding))
                is_new(walk, &known, keyword_text(walk, keyword));
    bool had_pattern = mp_diff_keyword(before, "pattern") != NULL;
    bool had_list_keys = mp_diff_keyword(before, MP_KEY_LIST_KEYS) != NULL;
    for (size_t i = 0; i < after->parts.count && walk->work_left; i++) {
        struct mp_subschema part = after->parts.items[i];
        MP_FOR_EACH (keyword, part.node) {
            /* A first pattern is a break, and the first keys of a list come with its new list type. */
            bool is_reported = (part.binding && !had_pattern && mp_text_equal(keyword->key, "pattern")) ||
                               (!had_list_keys && mp_text_equal(keyword->key, MP_KEY_LIST_KEYS));
            if (is_reported || !is_unjudged(keyword, part.binding) || !mp_keyword_applies(keyword->key, before->types))
                continue;
            const char *text = keyword_text(walk, keyword);
            if (is_new(walk, &known, text))
                mp_diff_add_not_compared(walk, "changed-keyword", keyword,
                                         mp_arena_printf(&walk->scratch, "has a new or changed `%s`", keyword->key));
            else if (strstr(text, "\"$ref\":"))
                mp_diff_add_not_compared(walk, "unfollowed-ref", keyword,
                                         mp_arena_printf(&walk->scratch, "has a $ref inside `%s`", keyword->key));
        }
    }
    for (size_t i = 0; i < after->unresolved.count; i++) {
        const struct mp_node *ref = after->unresolved.items[i].node;
        mp_diff_add_not_compared(
            walk, "unresolved-ref", ref,
            mp_arena_printf(&walk->scratch, "refers to %.200s, which is not in its schema", ref->text));
    }
}

bool mp_diff_keywords(struct mp_diff_walk *walk, const struct mp_value_schema *before,
                      const struct mp_value_schema *after) {
    if (!compare_unresolved(walk, after, before) || !compare_unresolved(walk, before, after) ||
        !compare_types(walk, before, after))
        return false;
    compare_required(walk, before, after);
    compare_enums(walk, before, after);
    mp_diff_bounds(walk, before, after);
    name_unjudged(walk, before, after);
    return true;
}
