// SPDX-License-Identifier: Apache-2.0
/* Collects all the schemas that hold for a value, through $ref and allOf. */
#include "base/text.h"
#include "crd/adapter/adapter.h"

static bool is_on_trail(const struct mp_trail *trail, const struct mp_node *target) {
    while (trail && trail->target != target)
        trail = trail->outer;
    return trail != NULL;
}

static void add_reference(struct mp_adapter *adapter, struct mp_conjunction *all, const struct mp_node *reference,
                          const struct mp_trail *trail) {
    const struct mp_node *target = mp_ref_resolve(&adapter->refs, reference);
    if (!target) {
        all->open = true;
        mp_adapter_loosen(adapter, reference, "%.200s is not in this schema, so any value is accepted",
                          reference->text);
    } else if (is_on_trail(trail, target)) {
        all->open = true;
        if (mp_text_equal(mp_node_string(target, "type"), "object"))
            all->types &= MP_TYPE_OBJECT;
        all->nullable |= mp_node_is_true(mp_node_get(target, "nullable"));
        mp_adapter_loosen(adapter, reference, "%.200s contains itself, so it is free-form from here on",
                          reference->text);
    } else {
        struct mp_trail *inner = mp_arena_alloc(adapter->arena, 1, sizeof *inner);
        *inner = (struct mp_trail){target, trail};
        mp_conjunction_add(adapter, all, (struct mp_conjunction_part){target, inner});
    }
}

static void add_list(struct mp_adapter *adapter, struct mp_conjunction *all, struct mp_conjunction_part list) {
    if (list.node->type != MP_ARRAY || list.node->count == 0) {
        mp_adapter_loosen(adapter, list.node, "`%s` is not a list of schemas, and is dropped", list.node->key);
    } else if (mp_text_equal(list.node->key, "allOf")) {
        MP_FOR_EACH (member, list.node)
            mp_conjunction_add(adapter, all, (struct mp_conjunction_part){member, list.trail});
    } else if (mp_types_of_bare_union(list.node)) {
        all->types &= mp_types_of_bare_union(list.node);
    } else {
        MP_PUSH(adapter->arena, &all->unions, list);
    }
}

static void add_type(struct mp_adapter *adapter, struct mp_conjunction *all, struct mp_conjunction_part part) {
    const struct mp_node *type = mp_node_get(part.node, "type");
    const struct mp_node *original = mp_node_get(part.node, MP_KEY_ORIGINAL);
    bool may_stand_in = adapter->origin == MP_ORIGIN_COMPONENT || (adapter->origin == MP_ORIGIN_CRD && original);
    bool is_textarea = may_stand_in && mp_text_equal(mp_node_string(part.node, "format"), "textarea");
    if (is_textarea && original) {
        mp_conjunction_add(adapter, all, (struct mp_conjunction_part){original, part.trail});
    } else if (is_textarea) {
        all->open = true;
        mp_adapter_note(adapter, part.node, "a textarea stands for a free-form node, and becomes one again");
    } else if (mp_types_stated(part.node)) {
        all->types &= mp_types_stated(part.node);
    } else if (type) {
        mp_adapter_loosen(adapter, type, "this is not a type of JSON Schema, and is dropped");
    }
}

static void add_keywords(struct mp_adapter *adapter, struct mp_conjunction *all, struct mp_conjunction_part part) {
    MP_PUSH(adapter->arena, &all->parts, part);
    add_type(adapter, all, part);
    MP_FOR_EACH (keyword, part.node) {
        if (mp_text_equal(keyword->key, "$ref"))
            add_reference(adapter, all, keyword, part.trail);
        else if (mp_keyword_role(keyword->key) == MP_KEYWORD_JUNCTOR)
            add_list(adapter, all, (struct mp_conjunction_part){keyword, part.trail});
        else if (mp_text_equal(keyword->key, "not") && mp_schema_accepts_anything(keyword))
            all->types = 0;
        else if (mp_text_equal(keyword->key, "nullable"))
            all->nullable |= mp_node_is_true(keyword);
        else if (mp_text_equal(keyword->key, MP_KEY_FREE_FORM))
            all->open |= mp_node_is_true(keyword);
        else if (mp_text_equal(keyword->key, MP_KEY_EMBEDDED) && mp_node_is_true(keyword))
            all->types &= MP_TYPE_OBJECT;
    }
}

void mp_conjunction_add(struct mp_adapter *adapter, struct mp_conjunction *all, struct mp_conjunction_part part) {
    if (!mp_adapter_enter(adapter, part.node))
        return;
    if (part.node->type == MP_OBJECT)
        add_keywords(adapter, all, part);
    else if (part.node->type != MP_BOOL)
        mp_adapter_loosen(adapter, part.node, "%s is not a schema, so any value is accepted",
                          mp_type_name(part.node->type));
    else if (!mp_node_is_true(part.node))
        all->types = 0;
    mp_adapter_leave(adapter);
}

void mp_conjunction_infer_types(struct mp_conjunction *all) {
    for (size_t i = 0; i < all->parts.count && !all->open && all->types == MP_TYPE_ANY; i++) {
        unsigned suggested = mp_types_suggested(all->parts.items[i].node);
        if (suggested)
            all->types = suggested;
    }
}
