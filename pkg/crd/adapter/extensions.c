// SPDX-License-Identifier: Apache-2.0
/* Drops the x-kubernetes keywords whose conditions a node does not meet. */
#include "base/text.h"
#include "crd/adapter/adapter.h"

#include <string.h>

static bool has_scalar_keys(struct mp_adapter *adapter, const struct mp_node *items, const struct mp_node *keys) {
    struct mp_map required = {0}, seen = {0};
    MP_FOR_EACH (name, mp_node_get(items, "required"))
        mp_map_put(adapter->arena, &required, name->text, name);
    MP_FOR_EACH (key, keys) {
        const struct mp_node *field = mp_ref_child(&adapter->refs, mp_node_get(items, "properties"), key->text);
        if (key->type != MP_STRING || !field || !mp_adapter_is_new(adapter, &seen, key))
            return false;
        unsigned types = mp_types_of_node(field);
        if (types == MP_TYPE_OBJECT || types == MP_TYPE_ARRAY || mp_node_get(field, "nullable"))
            return false;
        if (!mp_map_get(&required, key->text) && !mp_node_get(field, "default"))
            return false;
    }
    return mp_node_is(keys, MP_ARRAY) && keys->count > 0;
}

static bool is_atomic(const struct mp_node *node) {
    if (mp_types_of_node(node) == MP_TYPE_OBJECT)
        return mp_text_equal(mp_node_string(node, MP_KEY_MAP_TYPE), "atomic");
    return mp_text_equal(mp_node_text(mp_node_get(node, MP_KEY_LIST_TYPE), "atomic"), "atomic");
}

static bool list_type_holds(struct mp_adapter *adapter, const struct mp_node *node, const char *list_type) {
    const struct mp_node *items = mp_node_get(node, "items");
    if (mp_types_of_node(node) != MP_TYPE_ARRAY)
        return false;
    if (mp_text_equal(list_type, "atomic"))
        return true;
    if (mp_node_get(items, "nullable"))
        return false;
    if (mp_text_equal(list_type, "set"))
        return is_atomic(items);
    return mp_text_equal(list_type, "map") && mp_types_of_node(items) == MP_TYPE_OBJECT &&
           has_scalar_keys(adapter, items, mp_node_get(node, MP_KEY_LIST_KEYS));
}

static void check_list(struct mp_adapter *adapter, struct mp_node *node, const struct mp_node *at) {
    struct mp_node *list_type = mp_node_get(node, MP_KEY_LIST_TYPE);
    if (list_type && !list_type_holds(adapter, node, list_type->text)) {
        mp_adapter_loosen(adapter, at, "`" MP_KEY_LIST_TYPE ": %.20s` is dropped: the items do not meet its conditions",
                          list_type->text);
        mp_node_remove(list_type);
    }
    if (!mp_text_equal(mp_node_string(node, MP_KEY_LIST_TYPE), "map"))
        mp_node_remove(mp_node_get(node, MP_KEY_LIST_KEYS));
}

static bool can_embed(const struct mp_node *node) {
    static const struct {
        const char *path;
        unsigned types;
    } fields[] = {{"properties.apiVersion", MP_TYPE_STRING},
                  {"properties.kind", MP_TYPE_STRING},
                  {"properties.metadata", MP_TYPE_OBJECT}};
    for (size_t i = 0; i < MP_COUNT(fields); i++) {
        const struct mp_node *field = mp_node_find(node, fields[i].path);
        if (field && mp_types_of_node(field) != fields[i].types)
            return false;
    }
    return mp_types_of_node(node) == MP_TYPE_OBJECT && !mp_node_get(node, "additionalProperties") &&
           (mp_node_get(node, MP_KEY_FREE_FORM) || mp_node_count(mp_node_get(node, "properties")));
}

static void check_object(struct mp_adapter *adapter, struct mp_node *node, const struct mp_node *at) {
    static const char *const map_types[] = {"atomic", "granular", NULL};
    if (mp_types_of_node(node) != MP_TYPE_OBJECT || !mp_text_in(mp_node_string(node, MP_KEY_MAP_TYPE), map_types))
        mp_node_remove(mp_node_get(node, MP_KEY_MAP_TYPE));
    struct mp_node *embedded = mp_node_get(node, MP_KEY_EMBEDDED);
    if (mp_node_is_true(embedded) && can_embed(node))
        return;
    if (mp_node_is_true(embedded))
        mp_adapter_loosen(adapter, at, "`" MP_KEY_EMBEDDED "` is dropped: this is not the schema of a resource");
    mp_node_remove(embedded);
}

static bool names_any(struct mp_adapter *adapter, const char *expression, const struct mp_map *fields) {
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    for (const char *dot = strchr(expression, '.'); dot && fields->count; dot = strchr(dot + 1, '.'))
        if (mp_map_get(fields, mp_arena_strndup(adapter->arena, dot + 1, strspn(dot + 1, letters))))
            return true;
    return false;
}

void mp_extensions_drop_rules(struct mp_adapter *adapter, struct mp_node *node, const struct mp_map *fields,
                              const struct mp_node *at) {
    struct mp_node *rules = mp_node_get(node, MP_KEY_RULES);
    if (!rules)
        return;
    bool is_typed = mp_types_are_single(mp_types_of_node(node));
    struct mp_node *kept = mp_node_new(adapter->arena, MP_ARRAY);
    MP_FOR_EACH (rule, rules) {
        const char *text = mp_node_string(rule, "rule");
        if (is_typed && *text && !names_any(adapter, text, fields) &&
            !names_any(adapter, mp_node_string(rule, "messageExpression"), fields))
            mp_node_append(kept, mp_adapter_take(adapter, rule));
        else
            mp_adapter_loosen(adapter, at, "CEL rules that read a free-form node are dropped, such as `%.200s`", text);
    }
    mp_node_assign(rules, kept);
    if (rules->count == 0)
        mp_node_remove(rules);
}

void mp_extensions_drop_invalid(struct mp_adapter *adapter, struct mp_node *node, const struct mp_node *at) {
    check_list(adapter, node, at);
    check_object(adapter, node, at);
    mp_extensions_drop_rules(adapter, node, &adapter->untyped, at);
}
