// SPDX-License-Identifier: Apache-2.0
/* Reads and writes the type of a structural node. */
#include "crd/adapter/adapter.h"

unsigned mp_types_of_node(const struct mp_node *node) {
    const struct mp_node *type = mp_node_get(node, "type");
    if (type)
        return mp_types_named(type);
    return mp_node_get(node, MP_KEY_INT_OR_STRING) ? MP_TYPE_INT_OR_STRING : MP_TYPE_ANY & ~MP_TYPE_NULL;
}

bool mp_types_are_single(unsigned types) {
    return mp_types_name(types & ~MP_TYPE_NULL) || (types & ~MP_TYPE_NULL) == MP_TYPE_INT_OR_STRING;
}

struct mp_node *mp_types_new_node(struct mp_adapter *adapter, unsigned types) {
    struct mp_node *node = mp_node_new(adapter->arena, MP_OBJECT);
    const char *name = mp_types_name(types & ~MP_TYPE_NULL);
    if (name)
        mp_node_set_string(adapter->arena, node, "type", name);
    else
        mp_node_set_bool(adapter->arena, node, mp_types_are_single(types) ? MP_KEY_INT_OR_STRING : MP_KEY_FREE_FORM,
                         true);
    return node;
}
