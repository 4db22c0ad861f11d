// SPDX-License-Identifier: Apache-2.0
/* Adds the zero values, and drops the nulls, that a trip through Meshery's Go structs would. */
#include "server/go_defaults.h"

#include "base/text.h"
#include "base/uuid.h"
#include "scheme/shape.h"

#include <string.h>

/* The keys that an object always has. In a path, "*" is every child. A parent's row comes before its children's. */
struct defaults {
    enum mp_kind kind;
    const char *path;
    const char *texts;   /* become "" */
    const char *nulls;   /* become null */
    const char *flags;   /* become false */
    const char *objects; /* become {} */
    const char *numbers; /* become 0 */
    const char *ids;     /* become the nil UUID */
};

#define CAPABILITY                                                                                                     \
    .texts = "description displayName key kind schemaVersion status subType type version", .nulls = "entityState"
#define ITEM "selectors.*.*.*.*"

static const struct defaults defaults[] = {
    {MP_KIND_MODEL, "", .objects = "model category registrant", .ids = "id"},
    {MP_KIND_MODEL, "model", .texts = "version"},
    {MP_KIND_MODEL, "category", .texts = "name", .ids = "id"},
    {MP_KIND_MODEL, "registrant", .texts = "name type subType kind schemaVersion", .ids = "id"},
    {MP_KIND_MODEL, "metadata", .texts = "svgColor svgWhite"},
    {MP_KIND_MODEL, "metadata.capabilities.*", CAPABILITY},

    {MP_KIND_COMPONENT, "", .objects = "metadata component"},
    {MP_KIND_COMPONENT, "component", .texts = "version kind schema"},
    {MP_KIND_COMPONENT, "metadata", .texts = "configurationUISchema genealogy", .nulls = "instanceDetails",
     .flags = "isAnnotation isNamespaced published"},
    {MP_KIND_COMPONENT, "styles", .texts = "primaryColor svgColor svgComplete svgWhite"},
    {MP_KIND_COMPONENT, "styles.position", .numbers = "x y"},
    {MP_KIND_COMPONENT, "capabilities.*", CAPABILITY},

    {MP_KIND_RELATIONSHIP, "capabilities.*", CAPABILITY},
    {MP_KIND_RELATIONSHIP, "metadata.styles", .texts = "primaryColor svgColor svgWhite"},
    {MP_KIND_RELATIONSHIP, "selectors.*", .objects = "allow"},
    {MP_KIND_RELATIONSHIP, "selectors.*.*", .nulls = "from to"},
    {MP_KIND_RELATIONSHIP, ITEM, .nulls = "id kind match_strategy_matrix patch"},
    {MP_KIND_RELATIONSHIP, ITEM ".model", .texts = "displayName name version", .objects = "model registrant",
     .ids = "id"},
    {MP_KIND_RELATIONSHIP, ITEM ".model.model", .texts = "version"},
    {MP_KIND_RELATIONSHIP, ITEM ".model.registrant", .texts = "kind"},
    {MP_KIND_RELATIONSHIP, ITEM ".match.*.*", .texts = "kind", .nulls = "id"},
};

/* A null field is an absent one, and a null item of a list is an empty one. */
static void drop_nulls(struct mp_arena *arena, const struct mp_shape *shape, struct mp_node *node) {
    MP_FOR_EACH (child, node) {
        const struct mp_field *field = child->key ? mp_shape_field(shape, child->key) : NULL;
        const struct mp_shape *inner = field ? field->shape : shape->item;
        if (!inner || (child->key && !field))
            continue;
        if (child->type != MP_NULL)
            drop_nulls(arena, inner, child);
        else if (field)
            mp_node_remove(child);
        else if (inner->form == MP_FORM_OBJECT || inner->form == MP_FORM_STRING)
            mp_node_assign(child, mp_node_new(arena, inner->form == MP_FORM_OBJECT ? MP_OBJECT : MP_STRING));
    }
}

static void add_absent(struct mp_arena *arena, struct mp_node *object, const char *keys, enum mp_type type,
                       const char *text) {
    struct mp_strings names = keys ? mp_text_split(arena, keys, ' ') : (struct mp_strings){0};
    for (size_t i = 0; i < names.count; i++)
        if (!mp_node_get(object, names.items[i]))
            mp_node_add(arena, object, names.items[i],
                        text ? mp_node_new_string(arena, text) : mp_node_new(arena, type));
}

static void fill_at(struct mp_arena *arena, const struct defaults *row, struct mp_node *node, const char *path) {
    if (*path) {
        size_t len = strcspn(path, ".");
        MP_FOR_EACH (child, node)
            if (*path == '*' || (child->key_len == len && memcmp(child->key, path, len) == 0))
                fill_at(arena, row, child, path + len + (path[len] == '.'));
    } else if (node->type == MP_OBJECT) {
        add_absent(arena, node, row->texts, MP_STRING, NULL);
        add_absent(arena, node, row->nulls, MP_NULL, NULL);
        add_absent(arena, node, row->flags, MP_BOOL, NULL);
        add_absent(arena, node, row->objects, MP_OBJECT, NULL);
        add_absent(arena, node, row->numbers, MP_NUMBER, NULL);
        add_absent(arena, node, row->ids, MP_STRING, MP_NIL_UUID);
    }
}

void mp_go_defaults_fill(struct mp_arena *arena, enum mp_kind kind, struct mp_node *root) {
    drop_nulls(arena, mp_shape_of(kind), root);
    for (size_t i = 0; i < MP_COUNT(defaults); i++)
        if (defaults[i].kind == kind)
            fill_at(arena, &defaults[i], root, defaults[i].path);
}
