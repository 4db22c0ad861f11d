// SPDX-License-Identifier: Apache-2.0
/* Checks a default against its structural node, as the API server does. */
#include "base/pattern.h"
#include "base/text.h"
#include "crd/adapter/adapter.h"

#include <math.h>

static bool is_within(const struct mp_node *schema, const char *min_key, const char *max_key, size_t count) {
    return (double)count >= mp_node_double(mp_node_get(schema, min_key), 0) &&
           (double)count <= mp_node_double(mp_node_get(schema, max_key), INFINITY);
}

static bool number_passes(const struct mp_node *schema, double number) {
    double least = mp_node_double(mp_node_get(schema, "minimum"), -INFINITY);
    double most = mp_node_double(mp_node_get(schema, "maximum"), INFINITY);
    const struct mp_node *step = mp_node_get(schema, "multipleOf");
    double steps = step ? number / mp_node_double(step, 1) : 0;
    return (mp_node_get(schema, "exclusiveMinimum") ? number > least : number >= least) &&
           (mp_node_get(schema, "exclusiveMaximum") ? number < most : number <= most) &&
           fabs(steps - round(steps)) < 1e-9;
}

static bool string_passes(const struct mp_node *schema, const struct mp_node *value) {
    size_t characters = mp_utf8_count(value->text, value->len);
    const struct mp_node *pattern = mp_node_get(schema, "pattern");
    return is_within(schema, "minLength", "maxLength", characters) &&
           (!pattern || mp_pattern_search(pattern->text, value->text));
}

/* What must be distinct among the elements of a set or a map. */
static const struct mp_node *identity_of(struct mp_adapter *adapter, const struct mp_node *schema,
                                         const struct mp_node *element) {
    const struct mp_node *keys = mp_node_get(schema, MP_KEY_LIST_KEYS);
    if (!keys)
        return element;
    struct mp_node *identity = mp_node_new(adapter->arena, MP_OBJECT);
    MP_FOR_EACH (key, keys) {
        const struct mp_node *field = mp_ref_child(&adapter->refs, element, key->text);
        if (field)
            mp_node_append(identity, mp_adapter_take(adapter, field));
    }
    return identity;
}

static bool array_passes(struct mp_adapter *adapter, const struct mp_node *schema, const struct mp_node *array) {
    bool is_distinct = !mp_text_equal(mp_node_text(mp_node_get(schema, MP_KEY_LIST_TYPE), "atomic"), "atomic");
    struct mp_map seen = {0};
    MP_FOR_EACH (element, array)
        if (!mp_adapter_value_fits(adapter, mp_node_get(schema, "items"), element) ||
            (is_distinct && !mp_adapter_is_new(adapter, &seen, identity_of(adapter, schema, element))))
            return false;
    return is_within(schema, "minItems", "maxItems", array->count);
}

static bool object_passes(struct mp_adapter *adapter, const struct mp_node *schema, const struct mp_node *object) {
    bool is_resource = mp_node_get(schema, MP_KEY_EMBEDDED) != NULL;
    if (is_resource && (!*mp_node_string(object, "apiVersion") || !*mp_node_string(object, "kind")))
        return false;
    /* A default must not hold a field that would be pruned. Junctors, which have no type, prune nothing. */
    bool prunes = mp_node_get(schema, "type") && !mp_node_get(schema, MP_KEY_FREE_FORM);
    MP_FOR_EACH (member, object) {
        const struct mp_node *field = mp_ref_child(&adapter->refs, mp_node_get(schema, "properties"), member->key);
        if (!field)
            field = mp_node_get(schema, "additionalProperties");
        if (field ? !mp_adapter_value_fits(adapter, field, member) : prunes)
            return false;
    }
    MP_FOR_EACH (name, mp_node_get(schema, "required"))
        if (!mp_ref_child(&adapter->refs, object, name->text))
            return false;
    return is_within(schema, "minProperties", "maxProperties", object->count);
}

static size_t count_passed(struct mp_adapter *adapter, const struct mp_node *list, const struct mp_node *value) {
    size_t count = 0;
    MP_FOR_EACH (member, list)
        count += mp_adapter_value_fits(adapter, member, value);
    return count;
}

static bool junctors_pass(struct mp_adapter *adapter, const struct mp_node *schema, const struct mp_node *value) {
    const struct mp_node *all = mp_node_get(schema, "allOf"), *any = mp_node_get(schema, "anyOf");
    const struct mp_node *one = mp_node_get(schema, "oneOf"), *none = mp_node_get(schema, "not");
    return count_passed(adapter, all, value) == mp_node_count(all) && (!any || count_passed(adapter, any, value) > 0) &&
           (!one || count_passed(adapter, one, value) == 1) && (!none || !mp_adapter_value_fits(adapter, none, value));
}

static bool is_listed(const struct mp_node *values, const struct mp_node *value) {
    MP_FOR_EACH (listed, values)
        if (mp_node_equal(listed, value))
            return value->type != MP_NULL; /* the server never finds null in an enum */
    return values == NULL;
}

static bool value_passes(struct mp_adapter *adapter, const struct mp_node *schema, const struct mp_node *value) {
    if (!is_listed(mp_node_get(schema, "enum"), value))
        return false;
    if (value->type == MP_NULL)
        return mp_node_get(schema, "nullable") || !mp_types_are_single(mp_types_of_node(schema));
    if (mp_types_of_value(value) & ~mp_types_of_node(schema))
        return false;
    /* A default that came from a CRD has passed the server's own check of its format. */
    const struct mp_node *format = mp_node_get(schema, "format");
    if (format && adapter->origin != MP_ORIGIN_CRD && !mp_format_accepts(format->text, value->text))
        return false;
    return (value->type != MP_NUMBER || number_passes(schema, mp_node_double(value, 0))) &&
           (value->type != MP_STRING || string_passes(schema, value)) &&
           (value->type != MP_ARRAY || array_passes(adapter, schema, value)) &&
           (value->type != MP_OBJECT || object_passes(adapter, schema, value)) && junctors_pass(adapter, schema, value);
}

bool mp_adapter_value_fits(struct mp_adapter *adapter, const struct mp_node *schema, const struct mp_node *value) {
    if (!schema)
        return true;
    mp_adapter_charge(adapter, schema);
    adapter->charged += value->len + value->count;
    return !mp_adapter_exhausted(adapter) && value_passes(adapter, schema, value);
}
