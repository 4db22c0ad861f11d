// SPDX-License-Identifier: Apache-2.0
/* Builds one structural node from all the schemas that hold for a value. */
#include "base/text.h"
#include "crd/adapter/adapter.h"

static void add_keyword(struct mp_adapter *adapter, struct mp_node *out, const struct mp_node *keyword,
                        unsigned types) {
    const char *problem = NULL;
    switch (mp_keyword_role(keyword->key)) {
    case MP_KEYWORD_CONSTRAINT:
    case MP_KEYWORD_EXTENSION:
        problem = mp_keyword_merge(adapter, out, keyword, types);
        break;
    case MP_KEYWORD_CONDITION:
        mp_junctor_add_condition(adapter, out, keyword, types);
        break;
    case MP_KEYWORD_ANNOTATION:
        mp_adapter_note(adapter, keyword, "`%s` has no place in a CRD, and is dropped", keyword->key);
        break;
    case MP_KEYWORD_ADVANCED:
    case MP_KEYWORD_UNKNOWN:
        problem = "Kubernetes has no such keyword";
        break;
    default:
        break;
    }
    if (problem)
        mp_adapter_loosen(adapter, keyword, "`%.200s` is dropped: %s", keyword->key, problem);
}

static void report_lost_types(struct mp_adapter *adapter, const struct mp_conjunction *all, const struct mp_node *out) {
    if (all->types == MP_TYPE_ANY || mp_types_are_single(all->types))
        return;
    unsigned accepted = mp_node_get(out, "enum") ? 0 : MP_TYPE_ANY;
    MP_FOR_EACH (value, mp_node_get(out, "enum"))
        accepted |= mp_types_of_value(value);
    if (accepted & ~all->types)
        mp_adapter_loosen(adapter, all->at, "Kubernetes cannot express %s, so every type is accepted",
                          all->types == MP_TYPE_NULL ? "the type null" : "a choice of types");
}

static struct mp_node *build_merged(struct mp_adapter *adapter, const struct mp_conjunction *all,
                                    struct mp_nodes junctors) {
    struct mp_node *out = mp_types_new_node(adapter, all->types);
    if (all->open && !mp_node_get(out, MP_KEY_INT_OR_STRING))
        mp_node_set_bool(adapter->arena, out, MP_KEY_FREE_FORM, true);
    for (size_t i = 0; i < all->parts.count; i++)
        MP_FOR_EACH (keyword, all->parts.items[i].node)
            if (mp_keyword_applies(keyword->key, all->types) && !mp_adapter_exhausted(adapter))
                add_keyword(adapter, out, keyword, all->types);
    bool names_null = all->types != MP_TYPE_ANY && (all->types & MP_TYPE_NULL);
    if (all->nullable || (names_null && mp_nulls_allowed_by_enum(out)))
        mp_nulls_allow(adapter, out);
    if (all->types & MP_TYPE_OBJECT)
        mp_build_fields(adapter, out, all);
    if (all->types & MP_TYPE_ARRAY)
        mp_build_items(adapter, out, all);
    for (size_t i = 0; i < junctors.count; i++)
        mp_keyword_add(adapter, out, all->unions.items[i].node->key, junctors.items[i]);
    mp_extensions_drop_invalid(adapter, out, all->at);
    report_lost_types(adapter, all, out);
    return out;
}

static struct mp_node *build_unlabelled(struct mp_adapter *adapter, const struct mp_conjunction *all) {
    struct mp_nodes junctors = {0};
    for (size_t i = 0; i < all->unions.count; i++) {
        struct mp_node *junctor = mp_junctor_of_union(adapter, all, all->unions.items[i].node);
        if (!junctor)
            return mp_build_union(adapter, all, i);
        MP_PUSH(adapter->arena, &junctors, junctor);
    }
    return build_merged(adapter, all, junctors);
}

/* The outermost schema wins. */
static const struct mp_node *own_keyword(const struct mp_conjunction *all, const char *key) {
    const struct mp_node *keyword = NULL;
    for (size_t i = all->inherited; i < all->parts.count && !keyword; i++)
        keyword = mp_node_get(all->parts.items[i].node, key);
    return keyword;
}

/* The same node, with its title and description first. */
static struct mp_node *with_labels(struct mp_adapter *adapter, const struct mp_conjunction *all, struct mp_node *node) {
    static const char *const labels[] = {"title", "description"};
    struct mp_node *out = mp_node_new(adapter->arena, MP_OBJECT);
    for (size_t i = 0; i < MP_COUNT(labels); i++) {
        const struct mp_node *label = own_keyword(all, labels[i]);
        if (mp_node_is(label, MP_STRING))
            mp_node_append(out, mp_adapter_take(adapter, label));
    }
    for (struct mp_node *member = node->first; member; member = node->first) {
        mp_node_remove(member);
        if (!mp_node_get(out, member->key))
            mp_node_append(out, member);
    }
    return out;
}

static void add_default(struct mp_adapter *adapter, const struct mp_conjunction *all, struct mp_node *node) {
    const struct mp_node *value = own_keyword(all, "default");
    if (mp_node_is_null(value))
        return;
    if (mp_adapter_value_fits(adapter, node, value))
        mp_node_set(adapter->arena, node, "default", mp_adapter_take(adapter, value));
    else
        mp_adapter_loosen(adapter, value, "`default` is dropped: it does not pass its own schema");
}

struct mp_node *mp_build_conjunction(struct mp_adapter *adapter, struct mp_conjunction *all) {
    if (all->types == 0 || !mp_adapter_enter(adapter, NULL))
        return NULL;
    struct mp_node *node = build_unlabelled(adapter, all);
    if (node) {
        node = with_labels(adapter, all, node);
        add_default(adapter, all, node);
    }
    mp_adapter_leave(adapter);
    return node;
}

struct mp_node *mp_build_parts(struct mp_adapter *adapter, const struct mp_conjunction_part *parts, size_t count) {
    struct mp_conjunction all = {.at = parts[0].node, .types = MP_TYPE_ANY};
    for (size_t i = 0; i < count; i++)
        mp_conjunction_add(adapter, &all, parts[i]);
    mp_conjunction_infer_types(&all);
    return mp_build_conjunction(adapter, &all);
}
