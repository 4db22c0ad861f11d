// SPDX-License-Identifier: Apache-2.0
/* Joins the members of an anyOf or oneOf into one node that accepts them all. */
#include "base/text.h"
#include "crd/adapter/adapter.h"

/* A member of a join. Its `residue` collects the constraints that it has beyond the joined node. */
struct member {
    struct mp_node *node;
    struct mp_node *residue;
    struct mp_node *owner; /* the residue of the enclosing member, or NULL */
};

struct members {
    struct member *items;
    size_t count;
};

static struct mp_node *join(struct mp_adapter *adapter, struct members members, const struct mp_node *at);

static void add_member(struct mp_adapter *adapter, struct members *members, struct mp_node *node,
                       struct mp_node *owner) {
    mp_node_remove(node);
    MP_PUSH(adapter->arena, members, (struct member){node, mp_node_new(adapter->arena, MP_OBJECT), owner});
}

static bool any_has(struct members members, const char *key) {
    for (size_t i = 0; i < members.count; i++)
        if (mp_node_get(members.items[i].node, key))
            return true;
    return false;
}

static bool all_have(struct members members, const char *key) {
    for (size_t i = 0; i < members.count; i++)
        if (!mp_node_get(members.items[i].node, key))
            return false;
    return true;
}

static bool is_shared(struct members members, const struct mp_node *keyword) {
    /* A bound and the flag that excludes it stand or fall together. */
    static const char *const partners[][2] = {{"minimum", "exclusiveMinimum"},
                                              {"exclusiveMinimum", "minimum"},
                                              {"maximum", "exclusiveMaximum"},
                                              {"exclusiveMaximum", "maximum"}};
    const char *partner = keyword->key;
    for (size_t i = 0; i < MP_COUNT(partners); i++)
        if (mp_text_equal(keyword->key, partners[i][0]))
            partner = partners[i][1];
    for (size_t i = 0; i < members.count; i++) {
        const struct mp_node *node = members.items[i].node;
        if (mp_keyword_applies(keyword->key, mp_types_of_node(node)) &&
            (!mp_node_equal(mp_node_get(node, keyword->key), keyword) ||
             !mp_node_equal(mp_node_get(node, partner), mp_node_get(keyword->parent, partner))))
            return false;
    }
    return true;
}

static void add_shared_keywords(struct mp_adapter *adapter, struct mp_node *out, struct members members) {
    struct mp_map decided = {0};
    for (size_t i = 0; i < members.count; i++) {
        MP_FOR_EACH (keyword, members.items[i].node) {
            if (mp_keyword_role(keyword->key) == MP_KEYWORD_STRUCTURE || mp_map_get(&decided, keyword->key))
                continue;
            mp_map_put(adapter->arena, &decided, keyword->key, keyword);
            if (is_shared(members, keyword))
                mp_node_append(out, mp_adapter_take(adapter, keyword));
        }
    }
}

static void add_all_values(struct mp_adapter *adapter, struct mp_node *out, struct members members) {
    struct mp_map seen = {0};
    struct mp_node *values = mp_node_set(adapter->arena, out, "enum", mp_node_new(adapter->arena, MP_ARRAY));
    for (size_t i = 0; i < members.count; i++)
        MP_FOR_EACH (value, mp_node_get(members.items[i].node, "enum"))
            if (mp_adapter_is_new(adapter, &seen, value))
                mp_node_append(values, mp_adapter_take(adapter, value));
}

static void add_common_required(struct mp_adapter *adapter, struct mp_node *out, struct members members) {
    struct mp_map counts = {0};
    struct mp_node *common = mp_node_new(adapter->arena, MP_ARRAY);
    for (size_t i = 0; i < members.count; i++) {
        MP_FOR_EACH (name, mp_node_get(members.items[i].node, "required")) {
            size_t *count = mp_map_ensure(adapter->arena, &counts, name->text, sizeof *count);
            (*count)++;
            if (*count == members.count)
                mp_node_append(common, mp_adapter_take(adapter, name));
        }
    }
    if (common->count)
        mp_node_set(adapter->arena, out, "required", common);
}

static void record_residue(struct mp_adapter *adapter, const struct mp_node *out, const struct member *member) {
    MP_FOR_EACH (keyword, member->node) {
        enum mp_keyword_role role = mp_keyword_role(keyword->key);
        bool constrains = role == MP_KEYWORD_CONSTRAINT || role == MP_KEYWORD_JUNCTOR || role == MP_KEYWORD_CONDITION;
        if (mp_text_equal(keyword->key, "format"))
            constrains = mp_types_of_node(out) == MP_TYPE_STRING;
        if (constrains && !mp_node_equal(mp_node_get(out, keyword->key), keyword))
            mp_node_append(member->residue, mp_adapter_take(adapter, keyword));
    }
    if (mp_types_of_node(member->node) == MP_TYPE_INTEGER && mp_types_of_node(out) == MP_TYPE_NUMBER &&
        !mp_node_get(member->node, "enum"))
        mp_keyword_add(adapter, member->residue, "multipleOf", mp_node_new_integer(adapter->arena, 1));
}

/* Joins what the members have under one key, which is `items` or `additionalProperties`. */
static void join_nested(struct mp_adapter *adapter, struct mp_node *out, struct members members, const char *key,
                        const struct mp_node *at) {
    struct members nested = {0};
    for (size_t i = 0; i < members.count; i++)
        if (mp_node_get(members.items[i].node, key))
            add_member(adapter, &nested, mp_node_get(members.items[i].node, key), members.items[i].residue);
    mp_node_add(adapter->arena, out, key, join(adapter, nested, at));
    for (size_t i = 0; i < nested.count && mp_text_equal(key, "items"); i++)
        if (nested.items[i].residue->count)
            mp_node_add(adapter->arena, nested.items[i].owner, key, nested.items[i].residue);
}

static void remove_required(struct mp_node *schema, const char *name) {
    struct mp_node *names = mp_node_get(schema, "required");
    MP_FOR_EACH (each, names)
        if (mp_text_equal(each->text, name))
            mp_node_remove(each);
    if (mp_node_count(names) == 0)
        mp_node_remove(names);
}

/* The server would have filled the field before checking that it is there. zod lists such a field as required. */
static void drop_defaults(struct mp_adapter *adapter, struct mp_node *out, struct mp_node *joined, struct members field,
                          const struct mp_node *at) {
    if (!any_has(field, "default"))
        return;
    for (size_t i = 0; i < field.count; i++)
        if (mp_node_get(field.items[i].node, "default"))
            remove_required(field.items[i].owner, joined->key);
    remove_required(out, joined->key);
    mp_node_remove(mp_node_get(joined, "default"));
    mp_adapter_loosen(adapter, at, "defaults that the members do not all share are dropped, such as that of `%.200s`",
                      joined->key);
}

static void join_field(struct mp_adapter *adapter, struct mp_node *properties, struct members field, size_t total,
                       const struct mp_node *at) {
    const char *name = field.items[0].node->key;
    struct mp_node *joined = mp_node_add(adapter->arena, properties, name, join(adapter, field, at));
    /* One member's default would be written into the others. */
    if (field.count < total || !mp_node_get(joined, "default"))
        drop_defaults(adapter, properties->parent, joined, field, at);
    for (size_t i = 0; i < field.count && !mp_text_equal(name, "metadata"); i++)
        if (field.items[i].residue->count)
            mp_node_add(adapter->arena, mp_node_ensure(adapter->arena, field.items[i].owner, "properties", MP_OBJECT),
                        name, field.items[i].residue);
}

static void join_fields(struct mp_adapter *adapter, struct mp_node *out, struct members members,
                        const struct mp_node *at) {
    MP_VEC(struct members *) fields = {0};
    struct mp_map by_name = {0};
    for (size_t i = 0; i < members.count; i++) {
        MP_FOR_EACH (field, mp_node_get(members.items[i].node, "properties")) {
            void **slot = mp_map_slot(adapter->arena, &by_name, field->key);
            if (!*slot) {
                *slot = mp_arena_alloc(adapter->arena, 1, sizeof(struct members));
                MP_PUSH(adapter->arena, &fields, *slot);
            }
            add_member(adapter, *slot, field, members.items[i].residue);
        }
    }
    struct mp_node *properties = mp_node_ensure(adapter->arena, out, "properties", MP_OBJECT);
    for (size_t i = 0; i < fields.count; i++)
        join_field(adapter, properties, *fields.items[i], members.count, at);
}

static void join_objects(struct mp_adapter *adapter, struct mp_node *out, struct members members,
                         const struct mp_node *at) {
    bool has_fields = any_has(members, "properties"), has_map = any_has(members, "additionalProperties");
    if (any_has(members, MP_KEY_FREE_FORM) || (has_fields && has_map))
        mp_node_set_bool(adapter->arena, out, MP_KEY_FREE_FORM, true);
    else if (has_map)
        join_nested(adapter, out, members, "additionalProperties", at);
    if (has_fields)
        join_fields(adapter, out, members, at);
}

static struct mp_node *join(struct mp_adapter *adapter, struct members members, const struct mp_node *at) {
    if (members.count == 1)
        return members.items[0].node;
    unsigned types = 0;
    for (size_t i = 0; i < members.count; i++)
        types |= mp_types_of_node(members.items[i].node);
    struct mp_node *out = mp_types_new_node(adapter, types);
    if (any_has(members, "nullable"))
        mp_node_set_bool(adapter->arena, out, "nullable", true);
    add_shared_keywords(adapter, out, members);
    add_common_required(adapter, out, members);
    if (all_have(members, "enum"))
        add_all_values(adapter, out, members);
    else if (!mp_types_are_single(types))
        mp_adapter_loosen(adapter, at, "where the members' types differ, every type is accepted");

    for (size_t i = 0; i < members.count; i++)
        record_residue(adapter, out, &members.items[i]);
    if (types == MP_TYPE_OBJECT)
        join_objects(adapter, out, members, at);
    if (types == MP_TYPE_ARRAY)
        join_nested(adapter, out, members, "items", at);
    mp_extensions_drop_invalid(adapter, out, at);
    return out;
}

struct mp_node *mp_union_join(struct mp_adapter *adapter, struct mp_nodes members, const struct mp_node *at) {
    struct members joining = {0};
    for (size_t i = 0; i < members.count; i++)
        add_member(adapter, &joining, members.items[i], NULL);
    return join(adapter, joining, at);
}

/* Keeps what tells the members apart as an anyOf. Without their types, a oneOf would refuse too much. */
static void add_residues(struct mp_adapter *adapter, struct mp_node *out, struct members members,
                         const struct mp_node *at) {
    unsigned types = mp_types_of_node(out);
    if (mp_node_get(out, "enum") || !mp_types_are_single(types))
        return;
    struct mp_node *residues = mp_node_new(adapter->arena, MP_ARRAY);
    for (size_t i = 0; i < members.count; i++)
        if (members.items[i].residue->count)
            mp_node_append(residues, members.items[i].residue);
    if (types == MP_TYPE_OBJECT || types == MP_TYPE_ARRAY)
        mp_adapter_loosen(adapter, at, "the members are merged, so each also accepts the fields of the others");
    else if (types == MP_TYPE_INT_OR_STRING ? residues->count > 0 : mp_text_equal(at->key, "oneOf"))
        mp_adapter_loosen(adapter, at, "the members are merged, and not all that told them apart can be kept");
    if (residues->count == members.count && types != MP_TYPE_INT_OR_STRING)
        mp_keyword_add(adapter, out, "anyOf", residues);
}

/* All that holds for one member of the union at `index`. */
static struct mp_conjunction with_member(struct mp_adapter *adapter, const struct mp_conjunction *all, size_t index,
                                         const struct mp_node *member) {
    struct mp_conjunction one = {.at = member, .inherited = all->parts.count, .types = all->types, .open = all->open};
    for (size_t i = 0; i < all->parts.count; i++) {
        MP_PUSH(adapter->arena, &one.parts, all->parts.items[i]);
        mp_adapter_charge(adapter, all->parts.items[i].node);
    }
    for (size_t i = 0; i < all->unions.count; i++)
        if (i != index)
            MP_PUSH(adapter->arena, &one.unions, all->unions.items[i]);
    mp_conjunction_add(adapter, &one, (struct mp_conjunction_part){member, all->unions.items[index].trail});
    mp_conjunction_infer_types(&one);
    return one;
}

struct mp_node *mp_build_union(struct mp_adapter *adapter, const struct mp_conjunction *all, size_t index) {
    const struct mp_node *list = all->unions.items[index].node;
    struct members members = {0};
    size_t nulls = 0; /* members that take null */
    MP_FOR_EACH (member, list) {
        if (mp_adapter_exhausted(adapter))
            return NULL;
        struct mp_conjunction one = with_member(adapter, all, index, member);
        struct mp_node *node = one.types == MP_TYPE_NULL ? NULL : mp_build_conjunction(adapter, &one);
        nulls += one.types == MP_TYPE_NULL || mp_node_get(node, "nullable");
        if (node)
            add_member(adapter, &members, node, NULL);
    }
    if (members.count == 0)
        return NULL;
    if (nulls > 1 && mp_text_equal(list->key, "oneOf"))
        mp_adapter_loosen(adapter, list, "null fits several members, and is accepted all the same");
    struct mp_node *out = join(adapter, members, list);
    if (members.count > 1)
        add_residues(adapter, out, members, list);
    if (all->nullable || nulls)
        mp_nulls_allow(adapter, out);
    return out;
}
