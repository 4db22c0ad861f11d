// SPDX-License-Identifier: Apache-2.0
/* Finds the warnings about relationships that the new CRDs cause. */
#include "generate/generate.h"
#include "model/views.h"

static struct mp_map files_by_display(struct mp_arena *arena, const struct mp_package *package) {
    struct mp_map files = {0};
    for (size_t i = 0; i < package->files.count; i++)
        mp_map_put(arena, &files, package->files.items[i]->display, package->files.items[i]);
    return files;
}

/* The relationship that a warning is about, or NULL. */
static const struct mp_definition *relationship_of(const struct mp_package *package, const struct mp_map *files,
                                                   const struct mp_finding *finding) {
    const struct mp_file *file = mp_map_get(files, finding->file);
    if (!file || !file->definition_count || finding->severity != MP_SEVERITY_WARNING)
        return NULL;
    size_t index = file->first_definition + mp_doc_root_at(file->doc, finding->line);
    const struct mp_definition *definition = package->definitions.items[index];
    return definition->kind == MP_KIND_RELATIONSHIP ? definition : NULL;
}

static const char *subject_of(struct mp_arena *arena, const struct mp_definition *relationship,
                              const struct mp_finding *finding) {
    const struct mp_node *node = mp_node_at_pointer(relationship->root, finding->pointer);
    if (mp_node_is(node, MP_STRING) && mp_node_is(node->parent, MP_ARRAY))
        node = node->parent;
    if (!mp_node_is(node, MP_ARRAY))
        return mp_node_text(node, finding->pointer);
    struct mp_strings path = mp_field_path_segments(arena, node);
    return mp_field_path_format(arena, &path);
}

static const char *key_of(struct mp_arena *arena, const struct mp_definition *relationship,
                          const struct mp_finding *finding) {
    return mp_arena_printf(arena, "%s %s %s %s", finding->rule->id, finding->pointer, relationship->file->path,
                           subject_of(arena, relationship, finding));
}

struct mp_breakages mp_generation_breakages(struct mp_generation *generation, const struct mp_findings *before,
                                            const struct mp_findings *after) {
    struct mp_arena *arena = &generation->arena;
    struct mp_map known = {0}, files = files_by_display(arena, generation->base);
    for (size_t i = 0; i < before->count; i++) {
        const struct mp_definition *relationship = relationship_of(generation->base, &files, before->items[i]);
        if (relationship)
            mp_map_put(arena, &known, key_of(arena, relationship, before->items[i]), relationship);
    }
    struct mp_breakages breakages = {0};
    files = files_by_display(arena, generation->result);
    for (size_t i = 0; i < after->count; i++) {
        const struct mp_finding *finding = after->items[i];
        const struct mp_definition *relationship = relationship_of(generation->result, &files, finding);
        if (relationship && !mp_map_get(&known, key_of(arena, relationship, finding)))
            MP_PUSH(arena, &breakages, (struct mp_breakage){finding, subject_of(arena, relationship, finding)});
    }
    return breakages;
}
