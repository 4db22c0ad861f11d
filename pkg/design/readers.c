// SPDX-License-Identifier: Apache-2.0
/* Indexes the fields in which the loaded relationships look for another component's name. */
#include "design/readers.h"

#include "base/text.h"
#include "jsonschema/schema.h"

static const char *key_of(struct mp_arena *arena, const char *kind, const struct mp_strings *path) {
    return mp_arena_printf(arena, "%s\n%s", kind, mp_reference_path_text(arena, path));
}

static void add_reference(struct mp_arena *arena, struct mp_reader_index *index, const char *kind,
                          const struct mp_strings *path) {
    struct mp_references *references = mp_map_ensure(arena, &index->references, kind, sizeof *references);
    struct mp_field_reference reference = {.is_sure = true};
    for (size_t i = 0; i < path->count; i++)
        MP_PUSH(arena, &reference.path, mp_field_path_is_index(path->items[i]) ? "_" : path->items[i]);
    MP_PUSH(arena, references, reference);
}

static bool is_name(const struct mp_strings *path) {
    if (path->count == 1)
        return mp_text_equal(path->items[0], "displayName");
    return path->count == 3 && mp_text_equal(path->items[1], "metadata") && mp_text_equal(path->items[2], "name");
}

/* An object's own labels and annotations are no references, whatever they equal. */
static bool is_field(const struct mp_strings *path) {
    return path->count > 1 && mp_text_equal(path->items[0], "configuration") &&
           !mp_text_equal(path->items[1], "metadata");
}

/* `reader` has the relationship and the pairs. */
static void add_readers(struct mp_arena *arena, struct mp_reader_index *index, struct mp_field_reader reader,
                        const char *first_kind, const char *second_kind) {
    const char *kind = reader.pairs.reversed ? first_kind : second_kind;
    reader.target_kind = reader.pairs.reversed ? second_kind : first_kind;
    for (size_t i = 0; i < reader.pairs.count; i++) {
        if (mp_text_equal(mp_field_path_format(arena, &reader.pairs.sources[i]), "component.kind"))
            reader.guard = &reader.pairs.sinks[i];
    }
    for (size_t i = 0; kind && i < reader.pairs.count; i++) {
        reader.path = &reader.pairs.sinks[i];
        if (!is_name(&reader.pairs.sources[i]) || !is_field(reader.path))
            continue;
        struct mp_field_readers *readers =
            mp_map_ensure(arena, &index->readers, key_of(arena, kind, reader.path), sizeof *readers);
        if (!readers->count && reader.relationship->policy == MP_POLICY_EDGE)
            add_reference(arena, index, kind, reader.path);
        struct mp_field_reader *kept = mp_arena_alloc(arena, 1, sizeof *kept);
        *kept = reader;
        MP_PUSH(arena, readers, kept);
    }
}

static void add_binding_items(struct mp_arena *arena, struct mp_reader_index *index,
                              const struct mp_relationship *relationship, const struct mp_items *items) {
    for (size_t i = 0; i < items->count; i++) {
        const struct mp_item *item = &items->items[i];
        const struct mp_match_entry *first = &item->match_from, *second = &item->match_to;
        struct mp_field_reader reader = {relationship, .pairs = mp_refs_pair(&first->refs, &second->refs, true)};
        add_readers(arena, index, reader, mp_match_entry_is_self(first) ? item->kind : first->kind,
                    mp_match_entry_is_self(second) ? item->kind : second->kind);
    }
}

static void add_set(struct mp_arena *arena, struct mp_reader_index *index, const struct mp_relationship *relationship,
                    const struct mp_selector_set *set) {
    if (relationship->policy == MP_POLICY_BINDING) {
        add_binding_items(arena, index, relationship, &set->from);
        add_binding_items(arena, index, relationship, &set->to);
    }
    for (size_t i = 0; i < set->from.count; i++) {
        for (size_t j = 0; j < set->to.count; j++) {
            const struct mp_item *from = &set->from.items[i], *to = &set->to.items[j];
            struct mp_field_reader reader = {relationship, .pairs = mp_refs_pair(&from->patch, &to->patch, true)};
            add_readers(arena, index, reader, from->kind, to->kind);
        }
    }
}

struct mp_reader_index mp_reader_index_of(struct mp_arena *arena, const struct mp_eval_models *models) {
    struct mp_reader_index index = {0};
    for (size_t i = 0; i < models->scope.definitions.count; i++) {
        const struct mp_eval_definition *definition = &models->scope.definitions.items[i];
        const struct mp_relationship *relationship =
            mp_relationship_of_definition(arena, definition->root, definition->model, definition->origin);
        for (size_t k = 0; k < relationship->sets.count; k++)
            add_set(arena, &index, relationship, &relationship->sets.items[k]);
    }
    return index;
}

struct mp_field_readers mp_readers_of(struct mp_arena *arena, const struct mp_reader_index *index, const char *kind,
                                      const struct mp_strings *path) {
    const struct mp_field_readers *readers = mp_map_get(&index->readers, key_of(arena, kind, path));
    return readers ? *readers : (struct mp_field_readers){0};
}

struct mp_references mp_references_in_use(const struct mp_reader_index *index, const char *kind) {
    const struct mp_references *references = mp_map_get(&index->references, kind);
    return references ? *references : (struct mp_references){0};
}
