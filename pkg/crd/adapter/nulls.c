// SPDX-License-Identifier: Apache-2.0
/*
 * Lets null through where a schema allows it. The API server never finds null in an enum, even of a nullable field, but
 * it skips junctors for null. So such an enum moves into a junctor.
 */
#include "base/text.h"
#include "crd/adapter/adapter.h"

static bool lists_null(const struct mp_node *values) {
    MP_FOR_EACH (value, values)
        if (value->type == MP_NULL)
            return true;
    return false;
}

bool mp_nulls_allowed_by_enum(const struct mp_node *node) {
    const struct mp_node *values = mp_node_get(node, "enum");
    return !values || lists_null(values);
}

void mp_nulls_allow(struct mp_adapter *adapter, struct mp_node *node) {
    mp_node_set_bool(adapter->arena, node, "nullable", true);
    if (adapter->origin != MP_ORIGIN_CRD && !mp_nulls_allowed_by_enum(node))
        mp_node_append(mp_node_get(node, "enum"), mp_node_new(adapter->arena, MP_NULL));
}

static void move_into_junctor(struct mp_adapter *adapter, struct mp_node *node, struct mp_node *values) {
    struct mp_node *others = mp_node_new(adapter->arena, MP_ARRAY), *member = mp_node_new(adapter->arena, MP_OBJECT);
    MP_FOR_EACH (value, values)
        if (value->type != MP_NULL)
            mp_node_append(others, mp_node_borrow(adapter->arena, value));
    if (others->count)
        mp_node_add(adapter->arena, member, "enum", others);
    else
        mp_node_ensure(adapter->arena, member, "not", MP_OBJECT);
    mp_node_remove(values);
    mp_node_append(mp_node_ensure(adapter->arena, node, "allOf", MP_ARRAY), member);
}

void mp_nulls_rewrite_enums(struct mp_adapter *adapter, struct mp_node *node) {
    static const char *const one_schema[] = {"items", "additionalProperties", "not", NULL};
    MP_FOR_EACH (keyword, node) {
        if (mp_text_in(keyword->key, one_schema))
            mp_nulls_rewrite_enums(adapter, keyword);
        else if (mp_text_equal(keyword->key, "properties") || mp_keyword_role(keyword->key) == MP_KEYWORD_JUNCTOR)
            MP_FOR_EACH (schema, keyword)
                mp_nulls_rewrite_enums(adapter, schema);
    }
    if (lists_null(mp_node_get(node, "enum")))
        move_into_junctor(adapter, node, mp_node_get(node, "enum"));
}
