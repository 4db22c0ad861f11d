// SPDX-License-Identifier: Apache-2.0
/* Translates unions and conditions into junctors, where Kubernetes takes only keywords that constrain. */
#include "base/text.h"
#include "crd/adapter/adapter.h"

static struct mp_node *constraint_of(struct mp_adapter *adapter, const struct mp_node *schema, unsigned types);

static struct mp_node *constraints_of(struct mp_adapter *adapter, const struct mp_node *container, enum mp_type type,
                                      unsigned types) {
    if (container->type != type)
        return NULL;
    struct mp_node *out = mp_node_new(adapter->arena, type);
    MP_FOR_EACH (child, container) {
        struct mp_node *constraint = constraint_of(adapter, child, types);
        /* The server refuses a field of this name in any junctor. */
        if (!constraint || mp_text_equal(child->key, "metadata"))
            return NULL;
        if (type == MP_OBJECT)
            mp_node_add(adapter->arena, out, child->key, constraint);
        else
            mp_node_append(out, constraint);
    }
    return out;
}

static struct mp_node *nested_constraint(struct mp_adapter *adapter, const struct mp_node *keyword, unsigned types) {
    if (mp_keyword_role(keyword->key) == MP_KEYWORD_JUNCTOR)
        return constraints_of(adapter, keyword, MP_ARRAY, types);
    if (mp_text_equal(keyword->key, "properties"))
        return constraints_of(adapter, keyword, MP_OBJECT, MP_TYPE_ANY);
    if (mp_text_equal(keyword->key, "items"))
        return constraint_of(adapter, keyword, MP_TYPE_ANY);
    return mp_text_equal(keyword->key, "not") ? constraint_of(adapter, keyword, types) : NULL;
}

static bool add_constraint(struct mp_adapter *adapter, struct mp_node *out, const struct mp_node *keyword,
                           unsigned types) {
    enum mp_keyword_role role = mp_keyword_role(keyword->key);
    if (role == MP_KEYWORD_LABEL || role == MP_KEYWORD_ANNOTATION || role == MP_KEYWORD_BOOKKEEPING)
        return true;
    if (role == MP_KEYWORD_CONSTRAINT)
        return !mp_keyword_merge(adapter, out, keyword, types == MP_TYPE_STRING ? types : MP_TYPE_ANY);
    if (mp_text_equal(keyword->key, "type"))
        return (types & ~mp_types_named(keyword)) == 0;
    struct mp_node *nested = nested_constraint(adapter, keyword, types);
    if (nested)
        mp_keyword_add(adapter, out, keyword->key, nested);
    return nested != NULL;
}

/* NULL if the schema does more than constrain a value of these types. */
static struct mp_node *constraint_of(struct mp_adapter *adapter, const struct mp_node *schema, unsigned types) {
    if ((schema->type != MP_OBJECT && !mp_node_is_true(schema)) || !mp_adapter_enter(adapter, schema))
        return NULL;
    struct mp_node *out = mp_node_new(adapter->arena, MP_OBJECT);
    MP_FOR_EACH (keyword, schema)
        if (out && !add_constraint(adapter, out, keyword, types))
            out = NULL;
    mp_adapter_leave(adapter);
    return out;
}

static bool declares(struct mp_adapter *adapter, const struct mp_conjunction *all, const char *name) {
    adapter->charged += all->parts.count;
    for (size_t i = 0; i < all->parts.count && !mp_adapter_exhausted(adapter); i++)
        if (mp_ref_child(&adapter->refs, mp_node_get(all->parts.items[i].node, "properties"), name))
            return true;
    return false;
}

struct mp_node *mp_junctor_of_union(struct mp_adapter *adapter, const struct mp_conjunction *all,
                                    const struct mp_node *list) {
    /* Members that only constrain may still be all that tells the type, or the fields that must not be pruned. */
    if (all->types == MP_TYPE_ANY && !all->open)
        return NULL;
    if (adapter->origin != MP_ORIGIN_CRD && !all->open)
        MP_FOR_EACH (member, list)
            MP_FOR_EACH (field, mp_node_get(member, "properties"))
                if (!field->key || !declares(adapter, all, field->key))
                    return NULL;
    return constraints_of(adapter, list, MP_ARRAY, all->types);
}

static struct mp_node *wrapped(struct mp_adapter *adapter, const char *key, struct mp_node *value) {
    struct mp_node *object = mp_node_new(adapter->arena, MP_OBJECT);
    mp_node_add(adapter->arena, object, key, value);
    return object;
}

static void add_either(struct mp_adapter *adapter, struct mp_node *out, struct mp_node *a, struct mp_node *b) {
    struct mp_node *list = mp_node_new(adapter->arena, MP_ARRAY);
    mp_node_append(list, a);
    mp_node_append(list, b);
    mp_keyword_add(adapter, out, "anyOf", list);
}

/* "If A then B" is "not A, or B"; its `else` C is "A, or C". */
static bool add_branch(struct mp_adapter *adapter, struct mp_node *out, const struct mp_node *condition,
                       const char *name, unsigned types) {
    const struct mp_node *branch = mp_node_get(condition->parent, name);
    if (!branch)
        return true;
    struct mp_node *test = constraint_of(adapter, condition, types), *result = constraint_of(adapter, branch, types);
    if (test && result)
        add_either(adapter, out, mp_text_equal(name, "then") ? wrapped(adapter, "not", test) : test, result);
    return test && result;
}

static bool add_dependency(struct mp_adapter *adapter, struct mp_node *out, const struct mp_node *dependency,
                           unsigned types) {
    const struct mp_node *schema =
        dependency->type == MP_ARRAY ? wrapped(adapter, "required", mp_adapter_take(adapter, dependency)) : dependency;
    struct mp_node *result = constraint_of(adapter, schema, types);
    if (!result)
        return false;
    struct mp_node *names = mp_node_new(adapter->arena, MP_ARRAY);
    mp_node_append(names, mp_node_new_string(adapter->arena, dependency->key));
    add_either(adapter, out, wrapped(adapter, "not", wrapped(adapter, "required", names)), result);
    return true;
}

static bool add_condition(struct mp_adapter *adapter, struct mp_node *out, const struct mp_node *keyword,
                          unsigned types) {
    if (mp_text_equal(keyword->key, "not"))
        return add_constraint(adapter, out, keyword, types);
    if (mp_text_equal(keyword->key, "if")) {
        bool has_then = add_branch(adapter, out, keyword, "then", types);
        return add_branch(adapter, out, keyword, "else", types) && has_then;
    }
    if (keyword->type != MP_OBJECT)
        return false;
    bool kept_all = true;
    MP_FOR_EACH (dependency, keyword)
        kept_all &= add_dependency(adapter, out, dependency, types);
    return kept_all;
}

void mp_junctor_add_condition(struct mp_adapter *adapter, struct mp_node *out, const struct mp_node *keyword,
                              unsigned types) {
    if (add_condition(adapter, out, keyword, types))
        return;
    mp_adapter_loosen(adapter, keyword, "`%s` is dropped: Kubernetes keeps a condition only if it names no types",
                      keyword->key);
    /* The fields that only the condition declared would be pruned. */
    if ((types & MP_TYPE_OBJECT) && !mp_text_equal(keyword->key, "not"))
        mp_node_set_bool(adapter->arena, out, MP_KEY_FREE_FORM, true);
}
