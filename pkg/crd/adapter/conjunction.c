// SPDX-License-Identifier: Apache-2.0
#include "base/text.h"
#include "crd/adapter/adapter.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static void index_identifiers(struct mp_adapter *adapter, const struct mp_node *node) {
    MP_FOR_EACH (child, node) {
        if (child->type == MP_STRING && mp_text_equal(child->key, "$id"))
            mp_map_put(adapter->arena, &adapter->identifiers, child->text, node);
        if (child->type == MP_STRING && mp_text_equal(child->key, "$anchor"))
            mp_map_put(adapter->arena, &adapter->identifiers, mp_arena_printf(adapter->arena, "#%s", child->text),
                       node);
        index_identifiers(adapter, child);
    }
}

static const struct mp_node *identified(struct mp_adapter *adapter, const char *identifier) {
    if (!adapter->has_identifiers)
        index_identifiers(adapter, adapter->source);
    adapter->has_identifiers = true;
    return mp_map_get(&adapter->identifiers, identifier);
}

/* Undoes the escapes of a URL and of a JSON pointer. */
static const char *decode_segment(struct mp_adapter *adapter, const char *text) {
    struct mp_buffer out = {0};
    for (; *text; text++) {
        if (text[0] == '%' && isxdigit((unsigned char)text[1]) && isxdigit((unsigned char)text[2])) {
            mp_buffer_putc(&out, (char)strtol((char[]){text[1], text[2], '\0'}, NULL, 16));
            text += 2;
        } else if (text[0] == '~' && (text[1] == '0' || text[1] == '1')) {
            mp_buffer_putc(&out, *++text == '0' ? '~' : '/');
        } else {
            mp_buffer_putc(&out, *text);
        }
    }
    return mp_buffer_finish(&out, adapter->arena);
}

static const struct mp_node *resolve(struct mp_adapter *adapter, const char *reference) {
    size_t base_len = strcspn(reference, "#");
    const char *fragment = reference[base_len] ? reference + base_len + 1 : "";
    if (*fragment && *fragment != '/')
        return identified(adapter, reference + base_len);
    const struct mp_node *node =
        base_len ? identified(adapter, mp_arena_strndup(adapter->arena, reference, base_len)) : adapter->source;
    struct mp_strings segments = mp_text_split(adapter->arena, fragment, '/');
    for (size_t i = 1; node && i < segments.count; i++)
        node = mp_adapter_child(adapter, node, decode_segment(adapter, segments.items[i]));
    return node;
}

static bool is_on_trail(const struct mp_trail *trail, const struct mp_node *target) {
    while (trail && trail->target != target)
        trail = trail->outer;
    return trail != NULL;
}

static void add_reference(struct mp_adapter *adapter, struct mp_conjunction *all, const struct mp_node *reference,
                          const struct mp_trail *trail) {
    const struct mp_node *target = reference->type == MP_STRING ? resolve(adapter, reference->text) : NULL;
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

/* The types of a union whose members say nothing else; otherwise 0. */
static unsigned bare_types(const struct mp_node *list) {
    unsigned types = 0;
    MP_FOR_EACH (member, list) {
        const struct mp_node *type = member->count == 1 ? mp_node_get(member, "type") : NULL;
        if (!type || type->type != MP_STRING || !mp_types_named(type))
            return 0;
        if ((types & mp_types_named(type)) && mp_text_equal(list->key, "oneOf"))
            return 0;
        types |= mp_types_named(type);
    }
    return types;
}

static void add_list(struct mp_adapter *adapter, struct mp_conjunction *all, struct mp_conjunction_part list) {
    if (list.node->type != MP_ARRAY || list.node->count == 0) {
        mp_adapter_loosen(adapter, list.node, "`%s` is not a list of schemas, and is dropped", list.node->key);
    } else if (mp_text_equal(list.node->key, "allOf")) {
        MP_FOR_EACH (member, list.node)
            mp_conjunction_add(adapter, all, (struct mp_conjunction_part){member, list.trail});
    } else if (bare_types(list.node)) {
        all->types &= bare_types(list.node);
    } else {
        MP_PUSH(adapter->arena, &all->unions, list);
    }
}

static void add_textarea(struct mp_adapter *adapter, struct mp_conjunction *all, struct mp_conjunction_part part) {
    const struct mp_node *original = mp_node_get(part.node, MP_KEY_ORIGINAL);
    if (original) {
        mp_conjunction_add(adapter, all, (struct mp_conjunction_part){original, part.trail});
        return;
    }
    all->open = true;
    mp_adapter_note(adapter, part.node, "a textarea stands for a free-form node, and becomes one again");
}

static void add_type(struct mp_adapter *adapter, struct mp_conjunction *all, struct mp_conjunction_part part) {
    const struct mp_node *type = mp_node_get(part.node, "type");
    const char *format = mp_node_string(part.node, "format");
    bool may_stand_in = adapter->origin == MP_ORIGIN_COMPONENT ||
                        (adapter->origin == MP_ORIGIN_CRD && mp_node_get(part.node, MP_KEY_ORIGINAL));
    if (may_stand_in && mp_text_equal(format, "textarea")) {
        add_textarea(adapter, all, part);
    } else if (mp_node_is_true(mp_node_get(part.node, MP_KEY_INT_OR_STRING)) ||
               mp_text_equal(format, "int-or-string")) {
        all->types &= MP_TYPE_INT_OR_STRING;
    } else if (type && mp_types_named(type)) {
        all->types &= mp_types_named(type);
    } else if (type) {
        mp_adapter_loosen(adapter, type, "this is not a type of JSON Schema, and is dropped");
    }
}

static bool accepts_anything(const struct mp_node *schema) {
    return mp_node_is_true(schema) || (schema->type == MP_OBJECT && schema->count == 0);
}

static void add_keywords(struct mp_adapter *adapter, struct mp_conjunction *all, struct mp_conjunction_part part) {
    MP_PUSH(adapter->arena, &all->parts, part);
    add_type(adapter, all, part);
    MP_FOR_EACH (keyword, part.node) {
        if (mp_text_equal(keyword->key, "$ref"))
            add_reference(adapter, all, keyword, part.trail);
        else if (mp_keyword_role(keyword->key) == MP_KEYWORD_JUNCTOR)
            add_list(adapter, all, (struct mp_conjunction_part){keyword, part.trail});
        else if (mp_text_equal(keyword->key, "not") && accepts_anything(keyword))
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

/* The types that a keyword suggests, or 0. */
static unsigned suggested_types(const struct mp_node *keyword) {
    static const char *const of_objects[] = {"properties", "additionalProperties", "patternProperties", NULL};
    static const char *const of_arrays[] = {"items", "prefixItems", NULL};
    if (mp_text_in(keyword->key, of_objects))
        return MP_TYPE_OBJECT;
    if (mp_text_in(keyword->key, of_arrays))
        return MP_TYPE_ARRAY;
    if (mp_text_equal(keyword->key, "const"))
        return mp_types_of_value(keyword);
    unsigned types = 0;
    if (mp_text_equal(keyword->key, "enum"))
        MP_FOR_EACH (value, keyword)
            types |= mp_types_of_value(value);
    return types;
}

void mp_conjunction_infer_types(struct mp_conjunction *all) {
    for (size_t i = 0; i < all->parts.count && !all->open; i++)
        MP_FOR_EACH (keyword, all->parts.items[i].node)
            if (all->types == MP_TYPE_ANY && suggested_types(keyword))
                all->types = suggested_types(keyword);
}
