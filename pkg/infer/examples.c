// SPDX-License-Identifier: Apache-2.0
/* Learns from example manifests which fields name other objects, and how long their arrays get. */
#include "author/component.h"
#include "base/text.h"
#include "infer/infer.h"
#include "references/conventions.h"

#include <string.h>

struct lesson {
    struct mp_inference *inference;
    struct mp_map kinds_by_name; /* of struct mp_strings: the kinds of the examples that have the name */
    struct mp_map schemas;       /* by the address of their text */
    const char *kind, *name;     /* of the example at hand */
    struct mp_map known_paths;   /* of its kind's references */
};

/* The kinds of the other examples that have this name. */
static struct mp_strings kinds_called(struct lesson *lesson, const char *name) {
    const struct mp_strings *all = mp_map_get(&lesson->kinds_by_name, name);
    struct mp_strings others = {0};
    for (size_t i = 0; all && i < all->count; i++)
        if (strcmp(name, lesson->name) != 0 || strcmp(all->items[i], lesson->kind) != 0)
            MP_PUSH(&lesson->inference->arena, &others, all->items[i]);
    return others;
}

static void confirm(struct mp_inference *inference, struct mp_link *link) {
    if (!link->is_sure && strcmp(link->evidence, "example") != 0)
        link->evidence = mp_arena_printf(&inference->arena, "%s, example", link->evidence);
    link->is_sure = true;
}

static void learn_value(struct lesson *lesson, const struct mp_field_reference *reference,
                        struct mp_reference_value value) {
    struct mp_inference *inference = lesson->inference;
    struct mp_strings called = kinds_called(lesson, value.name);
    const char *stated = value.kind ? value.kind : reference->default_kind;
    bool is_listed = false;
    for (size_t i = 0; i < reference->targets.count; i++) {
        const struct mp_referent *target = reference->targets.items[i];
        if (reference->kind_path.count && !mp_text_equal(stated, target->kind))
            continue;
        struct mp_link *link = mp_inference_link(inference, lesson->kind, reference, target);
        bool is_shown = value.kind || mp_strings_contain(&called, target->kind);
        if (is_shown)
            confirm(inference, link);
        MP_PUSH(&inference->arena, &link->seen, value.path);
        is_listed |= is_shown || reference->is_sure;
    }
    const char *kind = value.kind;
    if (!reference->kind_path.count && called.count == 1)
        kind = called.items[0];
    const struct mp_referent *target = kind && !is_listed ? mp_referents_find(&inference->referents, kind) : NULL;
    if (!target)
        return;
    struct mp_link *link = mp_inference_link(inference, lesson->kind, reference, target);
    link->evidence = "example";
    /* Where the schema points to another kind, the same name may be a coincidence. */
    link->is_sure |= value.kind || !reference->targets.count;
    MP_PUSH(&inference->arena, &link->seen, value.path);
}

static bool is_declared(struct lesson *lesson, const struct mp_strings *path) {
    struct mp_arena *arena = &lesson->inference->arena;
    struct mp_strings texts;
    struct mp_error ignored;
    if (mp_component_schemas(&texts, arena, lesson->inference->package, lesson->kind, NULL, &ignored) < 0)
        return false;
    for (size_t i = 0; i < texts.count; i++) {
        void **slot = mp_map_slot_ptr(arena, &lesson->schemas, texts.items[i]);
        if (!*slot)
            *slot = mp_schema_parse(arena, texts.items[i], strlen(texts.items[i]));
        struct mp_field_path_result result = mp_schema_resolve(arena, *slot, path);
        if (result.status == MP_FIELD_PATH_FOUND && !mp_node_get(result.schema, "enum"))
            return true;
    }
    return false;
}

/* Names repeat by chance, so a field that only an example speaks for is doubtful, unless it states the kind too. */
static void learn_string(struct lesson *lesson, const struct mp_node *node, const struct mp_strings *path) {
    struct mp_inference *inference = lesson->inference;
    struct mp_arena *arena = &inference->arena;
    struct mp_strings called = kinds_called(lesson, node->text);
    const char *stated = mp_text_equal(node->key, "name") ? mp_node_string(node->parent, "kind") : "";
    bool is_stated = mp_strings_contain(&called, stated);
    if ((called.count != 1 && !is_stated) || mp_map_get(&lesson->known_paths, mp_reference_path_text(arena, path)))
        return;
    const struct mp_referent *target = mp_referents_find(&inference->referents, is_stated ? stated : called.items[0]);
    if (!target || !is_declared(lesson, path))
        return;
    struct mp_field_reference *reference = mp_arena_alloc(arena, 1, sizeof *reference);
    struct mp_strings seen = {0};
    reference->evidence = "example";
    for (size_t i = 0; i < path->count; i++) {
        const char *segment = mp_arena_strdup(arena, path->items[i]);
        const char *general = mp_field_path_is_index(segment) ? "_" : segment;
        MP_PUSH(arena, &seen, segment);
        MP_PUSH(arena, &reference->path, general);
        if (is_stated)
            MP_PUSH(arena, &reference->kind_path, i + 1 < path->count ? general : "kind");
    }
    struct mp_link *link = mp_inference_link(inference, lesson->kind, reference, target);
    link->is_sure |= is_stated;
    MP_PUSH(arena, &link->seen, seen);
}

static bool holds_no_names(const char *key) {
    return mp_text_in(key, mp_conventions.skipped) || mp_field_path_is_index(key) ||
           mp_text_ends_with_nocase(key, "labels") || mp_text_ends_with_nocase(key, "selector") ||
           mp_text_ends_with_nocase(key, "namespace");
}

static void learn_below(struct lesson *lesson, const struct mp_node *node, struct mp_strings *path) {
    struct mp_arena *arena = &lesson->inference->arena;
    size_t index = 0;
    if (node->type == MP_STRING && node->len)
        learn_string(lesson, node, path);
    MP_FOR_EACH (child, node) {
        bool is_element = node->type == MP_ARRAY;
        if (!is_element && holds_no_names(child->key))
            continue;
        MP_PUSH(arena, path, is_element ? mp_arena_printf(arena, "%zu", index++) : child->key);
        learn_below(lesson, child, path);
        path->count--;
    }
}

static void learn_example(struct lesson *lesson, size_t schema_links, const struct mp_node *root) {
    struct mp_inference *inference = lesson->inference;
    struct mp_arena *arena = &inference->arena;
    lesson->known_paths = (struct mp_map){0};
    for (size_t i = 0; i < schema_links; i++) {
        const struct mp_link *link = inference->links.items[i];
        if (strcmp(link->kind, lesson->kind) != 0 || mp_map_get(&lesson->known_paths, link->path))
            continue;
        mp_map_put(arena, &lesson->known_paths, link->path, link);
        struct mp_reference_values values = mp_reference_values(arena, link->reference, root);
        for (size_t k = 0; k < values.count; k++)
            learn_value(lesson, link->reference, values.items[k]);
    }
    struct mp_strings path = {0};
    MP_PUSH(arena, &path, "configuration");
    learn_below(lesson, root, &path);
}

size_t mp_inference_learn(struct mp_inference *inference, const struct mp_documents *examples) {
    struct mp_arena *arena = &inference->arena;
    struct lesson lesson = {inference};
    for (size_t i = 0; i < examples->items.count; i++) {
        const struct mp_document *example = &examples->items.items[i];
        struct mp_strings *kinds =
            mp_map_ensure(arena, &lesson.kinds_by_name, mp_node_string(example->root, "metadata.name"), sizeof *kinds);
        if (!mp_strings_contain(kinds, example->kind))
            MP_PUSH(arena, kinds, example->kind);
    }
    size_t schema_links = inference->links.count, used = 0;
    for (size_t i = 0; i < examples->items.count; i++) {
        const struct mp_document *example = &examples->items.items[i];
        struct mp_definitions own = mp_components_of_kind(arena, inference->package, example->kind);
        if (!own.count)
            continue;
        lesson.kind = own.items[0]->name;
        lesson.name = mp_node_string(example->root, "metadata.name");
        learn_example(&lesson, schema_links, example->root);
        used++;
    }
    mp_inference_set_states(inference);
    return used;
}
