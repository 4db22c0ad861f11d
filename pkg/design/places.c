// SPDX-License-Identifier: Apache-2.0
/* Adds to the rows of a report where in the manifests they come from. */
#include "design/places.h"

#include "base/text.h"
#include "eval/value.h"
#include "jsonschema/schema.h"

static void set_place(struct mp_arena *arena, struct mp_node *out, const struct mp_document *document,
                      const struct mp_node *node) {
    mp_node_set_string(arena, out, "file", document->file);
    mp_node_set_integer(arena, out, "line", (long long)mp_doc_position(document->doc, node->start).line);
}

static void place_end(struct mp_arena *arena, struct mp_node *end, const struct mp_made_design *conversion) {
    const struct mp_design_object *object = mp_map_get(&conversion->by_id, mp_node_string(end, "id"));
    if (!object)
        return;
    set_place(arena, end, object->document, object->document->root);
    if (*object->namespace)
        mp_node_set_string(arena, end, "namespace", object->namespace);
}

/* Gives the first, or NULL if evaluation added it. */
static const struct mp_design_object *place_ends(struct mp_arena *arena, struct mp_node *ends,
                                                 const struct mp_made_design *conversion) {
    MP_FOR_EACH (end, ends)
        place_end(arena, end, conversion);
    return mp_map_get(&conversion->by_id, mp_node_string(mp_node_first(ends), "id"));
}

size_t mp_design_add_places(struct mp_arena *arena, struct mp_node *rows, const struct mp_made_design *conversion) {
    struct mp_value_index values = {0};
    size_t across = 0;
    MP_FOR_EACH (row, rows) {
        const struct mp_design_object *from = place_ends(arena, mp_node_get(row, "from"), conversion);
        const struct mp_design_object *to = place_ends(arena, mp_node_get(row, "to"), conversion);
        place_end(arena, mp_node_get(row, "via"), conversion);
        const struct mp_design_object *holder = mp_map_get(&conversion->by_id, mp_node_string(row, "pathsOf"));
        if (!holder)
            continue;
        struct mp_strings path = mp_field_path_parse(arena, mp_node_first(mp_node_get(row, "paths"))->text);
        const struct mp_node *root = holder->document->root;
        const struct mp_node *field = mp_value_in_configuration(&path) ? mp_value_walk(&values, root, &path, 1) : NULL;
        set_place(arena, row, holder->document, field ? field : root);
        bool states_namespace = field && mp_node_get(field->parent, "namespace");
        if (from && to && *from->namespace && *to->namespace && !mp_text_equal(from->namespace, to->namespace))
            across += !states_namespace;
    }
    mp_value_index_free(&values);
    return across;
}
