// SPDX-License-Identifier: Apache-2.0
/* Adds the zero values, and drops the nulls, that a trip through Meshery's Go structs would. */
#include "server/go_defaults.h"

#include "base/text.h"
#include "base/uuid.h"
#include "scheme/shape.h"
#include "server/tables.h"

#include <string.h>

/* The keys that an object always has. In a path, "*" is every child. A parent's row comes before its children's. */
struct defaults {
    const char *path;
    enum mp_kind kind;
    bool is_model;       /* the object is a whole model, to which the table's rows for models apply */
    const char *texts;   /* become "" */
    const char *nulls;   /* become null */
    const char *flags;   /* become false */
    const char *objects; /* become {} */
    const char *numbers; /* become 0 */
    const char *ids;     /* become the nil UUID */
    const char *times;   /* become the zero time */
    const char *dropped; /* are taken out, before any of the above is added */
    const char *omitted; /* are taken out if they are null or "" */
};

#define CAPABILITY                                                                                                     \
    .texts = "description displayName key kind schemaVersion status subType type version", .nulls = "entityState"
#define ITEM "selectors.*.*.*.*"

static const struct defaults defaults[] = {
    {"", MP_KIND_MODEL, .objects = "model category registrant", .ids = "id"},
    {"model", MP_KIND_MODEL, .texts = "version"},
    {"category", MP_KIND_MODEL, .texts = "name", .ids = "id"},
    {"registrant", MP_KIND_MODEL, .texts = "name type subType kind schemaVersion", .ids = "id"},
    {"metadata", MP_KIND_MODEL, .texts = "svgColor svgWhite"},
    {"metadata.capabilities.*", MP_KIND_MODEL, CAPABILITY},

    {"", MP_KIND_COMPONENT, .objects = "metadata component"},
    {"component", MP_KIND_COMPONENT, .texts = "version kind schema"},
    {"metadata", MP_KIND_COMPONENT, .texts = "configurationUISchema genealogy", .nulls = "instanceDetails",
     .flags = "isAnnotation isNamespaced published"},
    {"styles", MP_KIND_COMPONENT, .texts = "primaryColor svgColor svgComplete svgWhite"},
    {"styles.position", MP_KIND_COMPONENT, .numbers = "x y"},
    {"capabilities.*", MP_KIND_COMPONENT, CAPABILITY},

    {"capabilities.*", MP_KIND_RELATIONSHIP, CAPABILITY},
    {"metadata.styles", MP_KIND_RELATIONSHIP, .texts = "primaryColor svgColor svgWhite"},
    {"selectors.*", MP_KIND_RELATIONSHIP, .objects = "allow"},
    {"selectors.*.*", MP_KIND_RELATIONSHIP, .nulls = "from to"},
    {ITEM, MP_KIND_RELATIONSHIP, .nulls = "id kind match_strategy_matrix patch"},
    {ITEM ".model", MP_KIND_RELATIONSHIP, .texts = "displayName name version", .objects = "model registrant",
     .ids = "id"},
    {ITEM ".model.model", MP_KIND_RELATIONSHIP, .texts = "version"},
    {ITEM ".model.registrant", MP_KIND_RELATIONSHIP, .texts = "kind"},
    {ITEM ".match.*.*", MP_KIND_RELATIONSHIP, .texts = "kind", .nulls = "id"},

    {"styles", MP_KIND_CONNECTION, .texts = "primaryColor svgColor svgComplete svgWhite"},
    {0},
};

static const struct defaults lost_2024[] = {
    {"metadata", MP_KIND_MODEL, .dropped = "svgWhite", .texts = "svgWhite"},
    {"styles", MP_KIND_COMPONENT, .dropped = "x y background-image-containment"},
    {"styles.data", MP_KIND_COMPONENT, .omitted = "label"},
    {"metadata", MP_KIND_RELATIONSHIP, .dropped = "isAnnotation"},
    {ITEM, MP_KIND_RELATIONSHIP, .dropped = "match_strategy_matrix"},
    {0},
};

static const struct defaults shown_2024[] = {
    {"", MP_KIND_MODEL, .dropped = "created_at updated_at", .omitted = "subCategory metadata",
     .texts = "displayName name schemaVersion status version", .nulls = "components relationships",
     .objects = "category model registrant", .numbers = "components_count relationships_count",
     .ids = "id connection_id"},
    {"model", MP_KIND_MODEL, .texts = "version"},
    {"category", MP_KIND_MODEL, .dropped = "id", .texts = "name"},
    {"registrant", MP_KIND_MODEL, .dropped = "schemaVersion", .omitted = "deleted_at",
     .texts = "kind name status sub_type type", .ids = "id credential_id user_id",
     .times = "created_at updated_at deleted_at"},

    {"", MP_KIND_COMPONENT, .dropped = "createdAt updatedAt deletedAt", .omitted = "capabilities model",
     .objects = "model"},
    {"model", MP_KIND_COMPONENT, .is_model = true},
    {"metadata", MP_KIND_COMPONENT, .omitted = "configurationUISchema instanceDetails"},
    {"styles", MP_KIND_COMPONENT, .omitted = "svgComplete"},

    {"", MP_KIND_RELATIONSHIP, .omitted = "model", .objects = "model"},
    {"model", MP_KIND_RELATIONSHIP, .is_model = true},
    {"metadata", MP_KIND_RELATIONSHIP, .nulls = "styles"},
    {ITEM, MP_KIND_RELATIONSHIP, .objects = "match"},
    {ITEM ".model", MP_KIND_RELATIONSHIP, .is_model = true},
    {0},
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

static void take_out(struct mp_arena *arena, struct mp_node *object, const char *keys, bool only_blank) {
    struct mp_strings names = keys ? mp_text_split(arena, keys, ' ') : (struct mp_strings){0};
    for (size_t i = 0; i < names.count; i++) {
        struct mp_node *member = mp_node_get(object, names.items[i]);
        if (!only_blank || mp_node_is_blank(member))
            mp_node_remove(member);
    }
}

static void apply(struct mp_arena *arena, const struct defaults *table, enum mp_kind kind, struct mp_node *root);

static void fill(struct mp_arena *arena, const struct defaults *table, const struct defaults *row,
                 struct mp_node *node) {
    take_out(arena, node, row->dropped, false);
    take_out(arena, node, row->omitted, true);
    add_absent(arena, node, row->texts, MP_STRING, NULL);
    add_absent(arena, node, row->nulls, MP_NULL, NULL);
    add_absent(arena, node, row->flags, MP_BOOL, NULL);
    add_absent(arena, node, row->objects, MP_OBJECT, NULL);
    add_absent(arena, node, row->numbers, MP_NUMBER, NULL);
    add_absent(arena, node, row->ids, MP_STRING, MP_NIL_UUID);
    add_absent(arena, node, row->times, MP_STRING, MP_ZERO_TIME);
    if (row->is_model)
        apply(arena, table, MP_KIND_MODEL, node);
}

static void apply(struct mp_arena *arena, const struct defaults *table, enum mp_kind kind, struct mp_node *root) {
    for (const struct defaults *row = table; row->path; row++) {
        struct mp_nodes found = {0};
        if (row->kind == kind)
            mp_node_find_all(&found, arena, root, row->path);
        for (size_t i = 0; i < found.count; i++)
            if (found.items[i]->type == MP_OBJECT)
                fill(arena, table, row, found.items[i]);
    }
}

void mp_go_defaults_fill(struct mp_arena *arena, enum mp_kind kind, struct mp_node *root) {
    drop_nulls(arena, mp_shape_of(kind), root);
    apply(arena, defaults, kind, root);
}

void mp_go_defaults_lose_2024(struct mp_arena *arena, enum mp_kind kind, struct mp_node *root) {
    apply(arena, lost_2024, kind, root);
}

void mp_go_defaults_show_2024(struct mp_arena *arena, enum mp_kind kind, struct mp_node *root) {
    apply(arena, shown_2024, kind, root);
}
