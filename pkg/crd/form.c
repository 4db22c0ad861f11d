// SPDX-License-Identifier: Apache-2.0
/* Rewrites the schema of a CRD into one that Meshery can show as a form. */
#include "crd/form.h"

#include "base/text.h"
#include "jsonschema/keywords.h"
#include "jsonschema/types.h"

/* Meshery's forms draw a oneOf of the two types, which is what Kubernetes' own schemas have. */
static void offer_both_types(struct mp_arena *arena, struct mp_node *node) {
    mp_node_remove(mp_node_get(node, "type"));
    if (mp_types_of_bare_union(mp_node_get(node, "anyOf")))
        mp_node_remove(mp_node_get(node, "anyOf"));
    struct mp_node *all = mp_node_get(node, "allOf"), *first = mp_node_first(all);
    if (mp_node_count(first) == 1 && mp_types_of_bare_union(mp_node_get(first, "anyOf")))
        mp_node_remove(all->count == 1 ? all : first);
    struct mp_node *choice = mp_node_get(node, "oneOf");
    if (mp_types_of_bare_union(choice))
        return;
    /* A oneOf that only constrains makes room. */
    if (choice) {
        struct mp_node *holder = mp_node_new(arena, MP_OBJECT);
        mp_node_append(holder, mp_node_borrow(arena, choice));
        mp_node_append(mp_node_ensure(arena, node, "allOf", MP_ARRAY), holder);
    }
    choice = mp_node_set(arena, node, "oneOf", mp_node_new(arena, MP_ARRAY));
    mp_node_set_string(arena, mp_node_append(choice, mp_node_new(arena, MP_OBJECT)), "type", "integer");
    mp_node_set_string(arena, mp_node_append(choice, mp_node_new(arena, MP_OBJECT)), "type", "string");
}

static bool is_free_form(const struct mp_node *node) {
    return mp_node_is_true(mp_node_get(node, MP_KEY_FREE_FORM)) &&
           mp_text_equal(mp_node_text(mp_node_get(node, "type"), "object"), "object") &&
           !mp_node_count(mp_node_get(node, "properties")) && !mp_node_count(mp_node_get(node, "additionalProperties"));
}

static void make_textarea(struct mp_arena *arena, struct mp_node *node) {
    struct mp_node *original = mp_node_new(arena, MP_OBJECT), *textarea = mp_node_new(arena, MP_OBJECT);
    MP_FOR_EACH (keyword, node)
        mp_node_append(mp_text_equal(keyword->key, "description") ? textarea : original,
                       mp_node_borrow(arena, keyword));
    mp_node_set_string(arena, textarea, "type", "string");
    mp_node_set_string(arena, textarea, "format", "textarea");
    mp_node_add(arena, textarea, MP_KEY_ORIGINAL, original);
    mp_node_assign(node, textarea);
}

static void rewrite_for_form(struct mp_arena *arena, struct mp_node *node) {
    if (!mp_node_is(node, MP_OBJECT))
        return;
    if (mp_node_is_true(mp_node_get(node, MP_KEY_INT_OR_STRING)))
        offer_both_types(arena, node);
    else if (node->parent && is_free_form(node))
        make_textarea(arena, node);
    MP_FOR_EACH (field, mp_node_get(node, "properties"))
        rewrite_for_form(arena, field);
    /* OpenAPI documents wrap a described reference in an allOf. */
    if (!mp_node_get(node, "type") && mp_node_count(mp_node_get(node, "allOf")) == 1)
        rewrite_for_form(arena, mp_node_first(mp_node_get(node, "allOf")));
    rewrite_for_form(arena, mp_node_get(node, "items"));
    rewrite_for_form(arena, mp_node_get(node, "additionalProperties"));
}

struct mp_node *mp_crd_form_schema(struct mp_arena *arena, const struct mp_node *schema, const char *title) {
    static const char *const common[] = {"apiVersion", "kind", "metadata", "status", NULL};
    struct mp_node *root = schema ? mp_node_copy(arena, schema) : mp_node_new(arena, MP_OBJECT);
    mp_node_set_string(arena, root, "title", title);
    mp_node_set_string(arena, root, "type", "object");
    if (!schema)
        mp_node_set_bool(arena, root, MP_KEY_FREE_FORM, true);
    for (const char *const *name = common; *name; name++)
        mp_node_remove(mp_node_get(mp_node_get(root, "properties"), *name));

    struct mp_node *required = mp_node_new(arena, MP_ARRAY);
    MP_FOR_EACH (name, mp_node_get(root, "required"))
        if (!mp_text_in(name->text, common))
            mp_node_append(required, mp_node_borrow(arena, name));
    mp_node_set(arena, root, "required", required);
    if (required->count == 0)
        mp_node_remove(mp_node_get(root, "required"));
    rewrite_for_form(arena, root);
    return root;
}
