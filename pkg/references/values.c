// SPDX-License-Identifier: Apache-2.0
/* Reads the names that an object gives in a reference's field, and shows that field's path. */
#include "base/text.h"
#include "jsonschema/node.h"
#include "references/references.h"

#include <string.h>

const char *mp_reference_path_text(struct mp_arena *arena, const struct mp_strings *path) {
    struct mp_buffer text = {0};
    size_t first = path->count && mp_text_equal(path->items[0], "configuration") ? 1 : 0;
    for (size_t i = first; i < path->count; i++) {
        if (mp_field_path_is_index(path->items[i]))
            mp_buffer_puts(&text, "[]");
        else
            mp_buffer_printf(&text, "%s%s", text.len ? "." : "",
                             mp_field_path_format(arena, &(struct mp_strings){&path->items[i], 1}));
    }
    return mp_buffer_finish(&text, arena);
}

struct reading {
    struct mp_arena *arena;
    const struct mp_field_reference *reference;
    struct mp_reference_values values;
};

static void read_from(struct reading *reading, const struct mp_node *node, struct mp_strings path, size_t at) {
    const struct mp_strings *kind_path = &reading->reference->kind_path;
    if (!node)
        return;
    if (at == path.count) {
        const struct mp_node *kind =
            kind_path->count ? mp_node_get(node->parent, kind_path->items[kind_path->count - 1]) : NULL;
        if (node->type == MP_STRING && node->len)
            MP_PUSH(reading->arena, &reading->values,
                    (struct mp_reference_value){path, node->text, mp_node_text(kind, NULL)});
    } else if (strcmp(path.items[at], "_") != 0) {
        read_from(reading, mp_node_get(node, path.items[at]), path, at + 1);
    } else if (node->type == MP_ARRAY) {
        size_t index = 0;
        MP_FOR_EACH (element, node) {
            const char *segment = mp_arena_printf(reading->arena, "%zu", index++);
            read_from(reading, element, mp_field_path_replace(reading->arena, &path, at, 1, segment), at + 1);
        }
    }
}

struct mp_reference_values mp_reference_values(struct mp_arena *arena, const struct mp_field_reference *reference,
                                               const struct mp_node *configuration) {
    struct reading reading = {arena, reference};
    read_from(&reading, configuration, reference->path, 1);
    return reading.values;
}
