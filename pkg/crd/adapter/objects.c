// SPDX-License-Identifier: Apache-2.0
/* Builds the fields of an object, or the values of a map. */
#include "base/text.h"
#include "crd/adapter/adapter.h"

/* What the parts of a conjunction say about an object's members. */
struct members {
    MP_VEC(struct mp_conjunction_parts *) fields; /* in the order of first mention */
    struct mp_map by_name;
    struct mp_conjunction_parts others;   /* schemas for every other key, all of which hold */
    struct mp_conjunction_parts patterns; /* schemas for some keys each */
    const struct mp_node *closed;
    const struct mp_node *open;
};

static void add_field(struct mp_adapter *adapter, struct members *members, struct mp_conjunction_part field) {
    adapter->charged += field.node->key_len;
    void **slot = mp_map_slot(adapter->arena, &members->by_name, field.node->key);
    if (!*slot) {
        *slot = mp_arena_alloc(adapter->arena, 1, sizeof(struct mp_conjunction_parts));
        MP_PUSH(adapter->arena, &members->fields, *slot);
    }
    struct mp_conjunction_parts *parts = *slot;
    MP_PUSH(adapter->arena, parts, field);
}

static void collect(struct mp_adapter *adapter, struct members *members, struct mp_conjunction_part part) {
    MP_FOR_EACH (keyword, part.node) {
        bool is_fields = mp_text_equal(keyword->key, "properties");
        if (is_fields || mp_text_equal(keyword->key, "patternProperties")) {
            if (keyword->type != MP_OBJECT) {
                mp_adapter_loosen(adapter, keyword, "`%s` is dropped: it is not an object", keyword->key);
                continue;
            }
            MP_FOR_EACH (child, keyword) {
                if (is_fields)
                    add_field(adapter, members, (struct mp_conjunction_part){child, part.trail});
                else
                    MP_PUSH(adapter->arena, &members->patterns, (struct mp_conjunction_part){child, part.trail});
            }
        } else if (mp_text_equal(keyword->key, "additionalProperties") ||
                   mp_text_equal(keyword->key, "unevaluatedProperties")) {
            if (mp_schema_accepts_anything(keyword))
                members->open = keyword;
            else if (keyword->type == MP_BOOL)
                members->closed = keyword;
            else
                MP_PUSH(adapter->arena, &members->others, (struct mp_conjunction_part){keyword, part.trail});
        } else if (mp_text_equal(keyword->key, "propertyNames") &&
                   keyword->count > (mp_node_get(keyword, "type") ? 1 : 0)) {
            mp_adapter_loosen(adapter, keyword, "`propertyNames` is dropped: Kubernetes does not check keys");
        }
    }
}

static void add_properties(struct mp_adapter *adapter, struct mp_node *out, const struct members *members) {
    struct mp_node *properties = mp_node_ensure(adapter->arena, out, "properties", MP_OBJECT);
    for (size_t i = 0; i < members->fields.count && !mp_adapter_exhausted(adapter); i++) {
        const struct mp_conjunction_parts *parts = members->fields.items[i];
        const struct mp_node *first = parts->items[0].node;
        struct mp_node *field = mp_build_parts(adapter, parts->items, parts->count);
        if (!field) {
            mp_adapter_loosen(adapter, first, "no value fits this field, so it is left out");
            continue;
        }
        mp_node_add(adapter->arena, properties, first->key, field);
        if (adapter->origin != MP_ORIGIN_CRD && !mp_types_are_single(mp_types_of_node(field)))
            mp_map_put(adapter->arena, &adapter->untyped, first->key, first);
    }
}

static void build_record(struct mp_adapter *adapter, struct mp_node *out, const struct members *members) {
    add_properties(adapter, out, members);
    /* The server prunes before it validates, so a required field that is not declared could never be given. */
    MP_FOR_EACH (name, mp_node_get(out, "required"))
        if (adapter->origin != MP_ORIGIN_CRD && !mp_map_get(&members->by_name, name->text))
            mp_node_add(adapter->arena, mp_node_get(out, "properties"), name->text,
                        mp_types_new_node(adapter, MP_TYPE_ANY));
    const struct mp_conjunction_parts *lost[] = {&members->others, &members->patterns};
    for (size_t list = 0; list < MP_COUNT(lost); list++) {
        for (size_t i = 0; i < lost[list]->count; i++) {
            mp_node_set_bool(adapter->arena, out, MP_KEY_FREE_FORM, true);
            mp_adapter_loosen(adapter, lost[list]->items[i].node,
                              "Kubernetes takes no schema for other keys beside `properties`; they are kept unchecked");
        }
    }
    if ((members->open || adapter->keeps_unknown_fields) && !members->closed)
        mp_node_set_bool(adapter->arena, out, MP_KEY_FREE_FORM, true);
}

static void build_map(struct mp_adapter *adapter, struct mp_node *out, const struct members *members) {
    static const char *const any_key[] = {"", ".*", "^.*$", "^(.*)$", NULL};
    struct mp_nodes values = {0};
    struct mp_node *others =
        members->others.count ? mp_build_parts(adapter, members->others.items, members->others.count) : NULL;
    if (others)
        MP_PUSH(adapter->arena, &values, others);
    for (size_t i = 0; i < members->patterns.count; i++) {
        const struct mp_conjunction_part *pattern = &members->patterns.items[i];
        if (!mp_text_in(pattern->node->key, any_key))
            mp_adapter_loosen(adapter, pattern->node, "Kubernetes does not check keys, so this holds for every key");
        struct mp_node *value = mp_build_parts(adapter, pattern, 1);
        if (value)
            MP_PUSH(adapter->arena, &values, value);
    }
    const struct mp_conjunction_parts *first = members->patterns.count ? &members->patterns : &members->others;
    if (values.count)
        mp_node_add(adapter->arena, out, "additionalProperties", mp_union_join(adapter, values, first->items[0].node));
}

void mp_build_fields(struct mp_adapter *adapter, struct mp_node *out, const struct mp_conjunction *all) {
    struct members members = {0};
    for (size_t i = 0; i < all->parts.count; i++)
        collect(adapter, &members, all->parts.items[i]);
    if (members.closed)
        mp_adapter_note(adapter, members.closed,
                        "Kubernetes prunes unknown fields, and refuses them only if the client asks");
    if (members.fields.count)
        build_record(adapter, out, &members);
    else if (members.others.count || members.patterns.count)
        build_map(adapter, out, &members);
    else if (members.open || (!members.closed && adapter->origin != MP_ORIGIN_CRD))
        mp_node_set_bool(adapter->arena, out, MP_KEY_FREE_FORM, true);
}
