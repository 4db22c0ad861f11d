// SPDX-License-Identifier: Apache-2.0
/* Holds one model with its files and definitions. */
#include "model/package.h"

#include "base/pattern.h"
#include "base/text.h"
#include "model/names.h"
#include "model/views.h"

#include <stdlib.h>
#include <string.h>

struct mp_package *mp_package_new(const char *display) {
    struct mp_package *package = mp_alloc(1, sizeof *package);
    package->display = mp_arena_strdup(&package->arena, display);
    package->root = "";
    package->name = "";
    package->version = "";
    return package;
}

void mp_shared_arena_release(struct mp_shared_arena *shared) {
    if (shared && atomic_fetch_sub(&shared->users, 1) == 1) {
        mp_arena_free(&shared->arena);
        free(shared);
    }
}

void mp_package_free(struct mp_package *package) {
    if (!package)
        return;
    for (size_t i = 0; i < package->files.count; i++) {
        mp_doc_free(package->files.items[i]->doc);
        mp_buffer_free(&package->files.items[i]->bytes);
    }
    mp_shared_arena_release(package->contents);
    mp_arena_free(&package->arena);
    free(package);
}

enum mp_kind mp_definition_kind_of(const struct mp_node *root) {
    enum mp_kind kind = mp_scheme_kind_of(mp_node_text(mp_node_get_nocase(root, "schemaVersion"), ""));
    if (kind != MP_KIND_UNKNOWN)
        return kind;
    if (mp_node_find(root, "component.kind"))
        return MP_KIND_COMPONENT;
    if (mp_node_get(root, "kind") && (mp_node_get(root, "subType") || mp_node_get(root, "selectors")))
        return MP_KIND_RELATIONSHIP;
    return mp_node_get(root, "registrant") ? MP_KIND_MODEL : MP_KIND_UNKNOWN;
}

static const char *name_of(struct mp_arena *arena, const struct mp_definition *definition) {
    if (definition->kind == MP_KIND_COMPONENT)
        return mp_component_view(definition->packed).kind;
    if (definition->kind != MP_KIND_RELATIONSHIP)
        return mp_node_string(definition->packed, "name");
    const struct mp_node *root = definition->packed;
    return mp_arena_printf(arena, "%s/%s/%s", mp_node_string(root, "kind"), mp_node_string(root, "type"),
                           mp_node_string(root, "subType"));
}

static void read_names(struct mp_package *package, struct mp_definition *definition) {
    definition->name = name_of(&package->arena, definition);
    if (definition == package->model) {
        package->name = definition->name;
        package->version = mp_model_view(definition->packed).version;
    }
}

void mp_package_refresh_names(struct mp_package *package) {
    for (size_t i = 0; i < package->definitions.count; i++)
        read_names(package, package->definitions.items[i]);
}

static struct mp_definition *add_definition(struct mp_package *package, struct mp_file *file, struct mp_node *root) {
    struct mp_definitions *const by_kind[] = {[MP_KIND_MODEL] = &package->models,
                                              [MP_KIND_COMPONENT] = &package->components,
                                              [MP_KIND_RELATIONSHIP] = &package->relationships,
                                              [MP_KIND_CONNECTION] = &package->connections};
    struct mp_definition *definition = mp_arena_alloc(&package->arena, 1, sizeof *definition);
    definition->kind = mp_definition_kind_of(root);
    if (definition->kind == MP_KIND_UNKNOWN)
        definition->kind = mp_kind_by_path(file->path);
    definition->type = mp_scheme_find(mp_node_text(mp_node_get_nocase(root, "schemaVersion"), ""));
    definition->file = file;
    definition->root = root;
    definition->packed = root;
    file->definition_count++;
    MP_PUSH(&package->arena, &package->definitions, definition);
    if (by_kind[definition->kind])
        MP_PUSH(&package->arena, by_kind[definition->kind], definition);
    if (definition->kind == MP_KIND_MODEL && !package->model)
        package->model = definition;
    read_names(package, definition);
    return definition;
}

void mp_package_add_file(struct mp_package *package, struct mp_file *file) {
    file->first_definition = package->definitions.count;
    file->definition_count = 0;
    MP_PUSH(&package->arena, &package->files, file);
    for (size_t i = 0; file->doc && file->role != MP_FILE_SKIPPED && i < file->doc->roots.count; i++)
        add_definition(package, file, file->doc->roots.items[i]);
}

struct mp_definition *mp_package_add_tree(struct mp_package *package, const char *path, struct mp_node *root) {
    struct mp_file *file = mp_arena_alloc(&package->arena, 1, sizeof *file);
    file->path = mp_arena_strdup(&package->arena, path);
    file->display = mp_arena_printf(&package->arena, "%s:%s", package->display, path);
    mp_package_add_file(package, file);
    return add_definition(package, file, root);
}

bool mp_package_has_file_like(const struct mp_package *package, const char *pattern) {
    for (size_t i = 0; i < package->files.count; i++)
        if (mp_pattern_search(pattern, package->files.items[i]->path))
            return true;
    return false;
}

static bool is_same_file(const struct mp_file *a, const struct mp_file *b) {
    if (!mp_text_equal(a->path, b->path) || a->role != b->role)
        return false;
    if (a->role == MP_FILE_SKIPPED)
        return true;
    return a->data && b->data && a->size == b->size && memcmp(a->data, b->data, a->size) == 0;
}

bool mp_package_same_bytes(const struct mp_package *a, const struct mp_package *b) {
    bool is_same = a->files.count == b->files.count;
    for (size_t i = 0; is_same && i < a->files.count; i++)
        is_same = is_same_file(a->files.items[i], b->files.items[i]);
    return is_same;
}
