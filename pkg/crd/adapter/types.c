// SPDX-License-Identifier: Apache-2.0
#include "base/text.h"
#include "crd/adapter/adapter.h"

#include <math.h>

static const struct {
    const char *name;
    unsigned types;
} names[] = {
    {"string", MP_TYPE_STRING}, {"integer", MP_TYPE_INTEGER}, {"number", MP_TYPE_NUMERIC}, {"boolean", MP_TYPE_BOOLEAN},
    {"object", MP_TYPE_OBJECT}, {"array", MP_TYPE_ARRAY},     {"null", MP_TYPE_NULL},
};

unsigned mp_types_of_value(const struct mp_node *value) {
    static const unsigned by_type[] = {
        [MP_NULL] = MP_TYPE_NULL,     [MP_BOOL] = MP_TYPE_BOOLEAN, [MP_NUMBER] = MP_TYPE_NUMERIC,
        [MP_STRING] = MP_TYPE_STRING, [MP_ARRAY] = MP_TYPE_ARRAY,  [MP_OBJECT] = MP_TYPE_OBJECT};
    if (value->type == MP_NUMBER && fmod(mp_node_double(value, 0), 1) == 0)
        return MP_TYPE_INTEGER;
    return by_type[value->type];
}

static unsigned one_named(const struct mp_node *name) {
    /* YAML reads an unquoted `null` as the value, whose text is the same. */
    for (size_t i = 0; i < MP_COUNT(names); i++)
        if (mp_text_equal(name->text, names[i].name))
            return names[i].types;
    return 0;
}

unsigned mp_types_named(const struct mp_node *type) {
    if (type->type != MP_ARRAY)
        return one_named(type);
    unsigned types = 0;
    MP_FOR_EACH (name, type) {
        if (!one_named(name))
            return 0;
        types |= one_named(name);
    }
    return types;
}

unsigned mp_types_of_node(const struct mp_node *node) {
    const struct mp_node *type = mp_node_get(node, "type");
    if (type)
        return mp_types_named(type);
    return mp_node_get(node, MP_KEY_INT_OR_STRING) ? MP_TYPE_INT_OR_STRING : MP_TYPE_ANY & ~MP_TYPE_NULL;
}

static const char *name_of(unsigned types) {
    for (size_t i = 0; i < MP_COUNT(names); i++)
        if (names[i].types == (types & ~MP_TYPE_NULL))
            return names[i].name;
    return NULL;
}

bool mp_types_are_single(unsigned types) {
    return name_of(types) || (types & ~MP_TYPE_NULL) == MP_TYPE_INT_OR_STRING;
}

struct mp_node *mp_types_new_node(struct mp_adapter *adapter, unsigned types) {
    struct mp_node *node = mp_node_new(adapter->arena, MP_OBJECT);
    if (name_of(types))
        mp_node_set_string(adapter->arena, node, "type", name_of(types));
    else
        mp_node_set_bool(adapter->arena, node, mp_types_are_single(types) ? MP_KEY_INT_OR_STRING : MP_KEY_FREE_FORM,
                         true);
    return node;
}
