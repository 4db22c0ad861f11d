// SPDX-License-Identifier: Apache-2.0
/* Reduces a definition to what counts in a comparison. */
#include "diff/normalize.h"

#include "base/text.h"
#include "base/uuid.h"
#include "scheme/shape.h"

#include <string.h>

struct trimming {
    struct mp_arena *arena;
    bool keep_icons;
};

/* Go's zero value, which a server does not tell from an absent key. Its floats are pointers, and keep their 0. */
static bool is_filler(const struct mp_shape *shape, const struct mp_node *value) {
    switch (shape->form) {
    case MP_FORM_BOOL:
        return mp_node_is_blank(value) || strcmp(value->text, "false") == 0;
    case MP_FORM_UUID:
        return mp_node_is_blank(value) || strcmp(value->text, MP_NIL_UUID) == 0;
    case MP_FORM_DOUBLE:
        return mp_node_is_blank(value) || mp_node_double(value, 1) == 0;
    default:
        return mp_node_is_blank(value) || ((value->type == MP_ARRAY || value->type == MP_OBJECT) && value->count == 0);
    }
}

static void trim(const struct trimming *state, const struct mp_shape *shape, struct mp_node *node);

static bool counts(const struct trimming *state, const struct mp_shape *shape, struct mp_node *member) {
    const struct mp_field *field = mp_shape_field(shape, member->key);
    if (!field) /* kept as written, though another release may know the key and leave it blank */
        return !mp_node_is_blank(member);
    if (field->servers_own || (field->icon && !state->keep_icons))
        return false;
    trim(state, field->shape, member);
    return field->kept_empty ? member->type != MP_NULL : !is_filler(field->shape, member);
}

/* An object with no fields of its own is free-form: there, null, false and 0 are content. */
static void trim(const struct trimming *state, const struct mp_shape *shape, struct mp_node *node) {
    if (shape->item && node->type == (shape->form == MP_FORM_LIST ? MP_ARRAY : MP_OBJECT)) {
        MP_FOR_EACH (item, node) {
            /* mp_shape_store() has filled the null items of every other form. */
            if (item->type == MP_NULL)
                mp_node_assign(item, mp_node_new(state->arena, MP_ARRAY));
            trim(state, shape->item, item);
        }
    } else if (node->type == MP_OBJECT && shape->fields && shape->fields[0].key) {
        for (struct mp_node **member = mp_node_take_children(state->arena, node); *member; member++)
            if (counts(state, shape, *member))
                mp_node_append(node, *member);
    }
}

static void keep_only(struct mp_node *object, const char *const *keys) {
    MP_FOR_EACH (member, mp_node_is(object, MP_OBJECT) ? object : NULL)
        if (!mp_text_in(member->key, keys))
            mp_node_remove(member);
}

static void normalize_model(struct mp_arena *arena, struct mp_node *model, struct mp_compare_options options) {
    mp_node_remove(mp_node_get(model, "components"));
    mp_node_remove(mp_node_get(model, "relationships"));
    if (!*mp_node_string(model, "category.name"))
        mp_node_set_string(arena, mp_node_ensure(arena, model, "category", MP_OBJECT), "name", "Uncategorized");
    if (options.both_files)
        return;
    /* Models share a category's row, and releases differ in what else they keep of a registrant. */
    keep_only(mp_node_get(model, "category"), (const char *const[]){"name", NULL});
    keep_only(mp_node_get(model, "registrant"), (const char *const[]){"kind", "name", "type", "metadata", NULL});
    if (options.rewritten_registrant)
        keep_only(mp_node_get(model, "registrant"), (const char *const[]){"kind", NULL});
}

struct mp_node *mp_normalize(struct mp_arena *arena, const struct mp_definition *definition,
                             struct mp_compare_options options) {
    struct mp_node *root = mp_shape_store(arena, definition->kind, definition->packed);
    if (root->type != MP_OBJECT)
        return root;
    if (definition->kind == MP_KIND_MODEL)
        normalize_model(arena, root, options);
    if (definition->kind == MP_KIND_COMPONENT) {
        mp_node_remove(mp_node_get(root, "modelReference"));
        mp_node_remove(mp_node_find(root, "metadata.hasInvalidSchema"));
    }
    if (!options.both_files) {
        const struct mp_scheme_type *type = mp_scheme_find(mp_node_string(root, "schemaVersion"));
        const struct mp_scheme_type *packed =
            mp_scheme_packed_as(type, options.old_server ? MP_TARGET_V0_8 : MP_TARGET_V1);
        if (packed)
            mp_node_set_string(arena, root, "schemaVersion", packed->schema_version);
    }
    /* A server lists the icons of a connection definition, and only the paths of any other's. */
    bool keep_icons = options.both_files || definition->kind == MP_KIND_CONNECTION;
    trim(&(struct trimming){arena, keep_icons}, mp_shape_of(definition->kind), root);
    return root;
}
