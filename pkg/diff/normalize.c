// SPDX-License-Identifier: Apache-2.0
#include "diff/normalize.h"

#include "base/digest.h"
#include "base/text.h"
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

static void trim_items(const struct trimming *state, const struct mp_shape *shape, struct mp_node *list) {
    enum mp_type type = shape->form == MP_FORM_LIST ? MP_ARRAY : shape->form == MP_FORM_OBJECT ? MP_OBJECT : MP_STRING;
    MP_FOR_EACH (item, list) {
        if (item->type == MP_NULL)
            mp_node_assign(item, mp_node_new(state->arena, type));
        trim(state, shape, item);
    }
}

static bool counts(const struct trimming *state, const struct mp_shape *shape, struct mp_node *member) {
    const struct mp_field *field = mp_shape_field(shape, member->key);
    if (!field) /* kept as written, though another release may know the key and leave it blank */
        return !mp_node_is_blank(member);
    if (field->servers_own || (field->icon && !state->keep_icons))
        return false;
    trim(state, field->shape, member);
    return !is_filler(field->shape, member);
}

/* Builds the members anew, since removing each one would walk the list again. */
static void trim_members(const struct trimming *state, const struct mp_shape *shape, struct mp_node *object) {
    struct mp_node *member = object->first;
    object->first = object->last = NULL;
    object->count = 0;
    for (struct mp_node *next; member; member = next) {
        next = member->next;
        member->next = member->parent = NULL;
        if (counts(state, shape, member))
            mp_node_append(object, member);
    }
}

/* An object with no fields of its own is free-form: there, null, false and 0 are content. */
static void trim(const struct trimming *state, const struct mp_shape *shape, struct mp_node *node) {
    if (node->type == MP_ARRAY && shape->item)
        trim_items(state, shape->item, node);
    else if (node->type == MP_OBJECT && shape->fields && shape->fields[0].key)
        trim_members(state, shape, node);
}

static void keep_only(struct mp_node *object, const char *const *keys) {
    MP_FOR_EACH (member, mp_node_is(object, MP_OBJECT) ? object : NULL)
        if (!mp_text_in(member->key, keys))
            mp_node_remove(member);
}

static void settle_model(struct mp_arena *arena, struct mp_node *model, struct mp_compare_options options) {
    mp_node_remove(mp_node_get(model, "components"));
    mp_node_remove(mp_node_get(model, "relationships"));
    if (!*mp_node_string(model, "category.name"))
        mp_node_set_string(arena, mp_node_ensure(arena, model, "category", MP_OBJECT), "name", "Uncategorized");
    if (options.both_files)
        return;
    /* Models share a category's row, and releases differ in what else they keep of a registrant. */
    keep_only(mp_node_get(model, "category"), (const char *const[]){"name", NULL});
    keep_only(mp_node_get(model, "registrant"), (const char *const[]){"kind", "name", "type", "metadata", NULL});
}

static void lower_schema_version(struct mp_arena *arena, struct mp_node *root) {
    const struct mp_scheme_type *type = mp_scheme_find(mp_node_string(root, "schemaVersion"));
    type = type ? mp_scheme_packed_as(type, MP_TARGET_V0_8) : NULL;
    if (type)
        mp_node_set_string(arena, root, "schemaVersion", type->schema_version);
}

struct mp_node *mp_normalize(struct mp_arena *arena, const struct mp_definition *definition,
                             struct mp_compare_options options) {
    struct mp_node *root = mp_shape_store(arena, definition->kind, definition->packed);
    if (root->type != MP_OBJECT)
        return root;
    if (definition->kind == MP_KIND_MODEL)
        settle_model(arena, root, options);
    if (definition->kind == MP_KIND_COMPONENT) {
        mp_node_remove(mp_node_get(root, "modelReference"));
        mp_node_remove(mp_node_find(root, "metadata.hasInvalidSchema"));
    }
    if (options.old_server)
        lower_schema_version(arena, root);
    trim(&(struct trimming){arena, options.both_files}, mp_shape_of(definition->kind), root);
    return root;
}
