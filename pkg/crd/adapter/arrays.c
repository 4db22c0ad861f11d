// SPDX-License-Identifier: Apache-2.0
/* Builds the one schema that Kubernetes takes for the elements of an array. */
#include "base/text.h"
#include "crd/adapter/adapter.h"

#include <limits.h>

/* What the parts of a conjunction say about an array's elements. */
struct elements {
    struct mp_conjunction_parts positions; /* of a tuple */
    struct mp_conjunction_parts rest;      /* schemas for all the others, all of which hold */
    const struct mp_node *tuple;
    const struct mp_node *unique;
};

static void collect(struct mp_adapter *adapter, struct elements *elements, struct mp_conjunction_part part) {
    const struct mp_node *items = mp_node_get(part.node, "items");
    const struct mp_node *tuple = mp_node_get(part.node, "prefixItems");
    if (mp_node_is(items, MP_ARRAY)) {
        tuple = items;
        items = mp_node_get(part.node, "additionalItems");
    }
    if (mp_node_is(tuple, MP_ARRAY) && tuple->count) {
        elements->tuple = tuple;
        MP_FOR_EACH (position, tuple)
            MP_PUSH(adapter->arena, &elements->positions, (struct mp_conjunction_part){position, part.trail});
    }
    if (items)
        MP_PUSH(adapter->arena, &elements->rest, (struct mp_conjunction_part){items, part.trail});
    if (mp_node_is_true(mp_node_get(part.node, "uniqueItems")))
        elements->unique = mp_node_get(part.node, "uniqueItems");
}

static struct mp_node *one_item_schema(struct mp_adapter *adapter, struct mp_nodes members,
                                       const struct mp_node *tuple) {
    if (members.count == 0)
        return mp_types_new_node(adapter, MP_TYPE_ANY);
    for (size_t i = 1; i < members.count; i++) {
        if (!mp_node_equal(members.items[0], members.items[i])) {
            mp_adapter_loosen(adapter, tuple, "Kubernetes has no tuples, so one schema covers every position");
            return mp_union_join(adapter, members, tuple);
        }
    }
    return members.items[0];
}

/* A set is the one list whose elements the server keeps distinct. It must compare them as wholes. */
static void make_set(struct mp_adapter *adapter, struct mp_node *out, struct mp_node *items, const struct mp_node *at) {
    const char *list_type = mp_node_string(out, MP_KEY_LIST_TYPE);
    if (mp_text_equal(list_type, "set") || mp_text_equal(list_type, "map"))
        return;
    if (*list_type || mp_node_get(items, "nullable") || mp_types_of_node(out) != MP_TYPE_ARRAY) {
        mp_adapter_loosen(adapter, at, "`uniqueItems` is dropped: this list cannot be a Kubernetes set");
        return;
    }
    mp_node_set_string(adapter->arena, out, MP_KEY_LIST_TYPE, "set");
    if (mp_types_of_node(items) == MP_TYPE_OBJECT)
        mp_node_set_string(adapter->arena, items, MP_KEY_MAP_TYPE, "atomic");
}

void mp_build_items(struct mp_adapter *adapter, struct mp_node *out, const struct mp_conjunction *all) {
    struct elements elements = {0};
    for (size_t i = 0; i < all->parts.count; i++)
        collect(adapter, &elements, all->parts.items[i]);
    if (mp_types_of_node(out) != MP_TYPE_ARRAY && !elements.rest.count && !elements.tuple)
        return;

    struct mp_nodes members = {0};
    for (size_t i = 0; i < elements.positions.count; i++) {
        struct mp_node *member = mp_build_parts(adapter, &elements.positions.items[i], 1);
        if (member)
            MP_PUSH(adapter->arena, &members, member);
    }
    struct mp_node *rest =
        elements.rest.count ? mp_build_parts(adapter, elements.rest.items, elements.rest.count) : NULL;
    long long max_items = mp_node_integer(mp_node_get(out, "maxItems"), LLONG_MAX);
    if (rest)
        MP_PUSH(adapter->arena, &members, rest);
    else if (elements.rest.count && max_items >= (long long)elements.positions.count)
        mp_node_set_integer(adapter->arena, out, "maxItems", (long long)elements.positions.count);
    else if (!elements.rest.count && elements.tuple && max_items > elements.tuple->count)
        mp_adapter_note(adapter, elements.tuple, "elements past the end of this tuple must fit its schema too");

    struct mp_node *items =
        mp_node_add(adapter->arena, out, "items", one_item_schema(adapter, members, elements.tuple));
    if (elements.unique)
        make_set(adapter, out, items, elements.unique);
}
