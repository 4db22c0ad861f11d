// SPDX-License-Identifier: Apache-2.0
/* Turns a validated package into the files of its archive. */
#include "model/entries.h"

#include "base/fs.h"
#include "base/map.h"
#include "base/text.h"
#include "doc/write.h"
#include "model/lean.h"

#include <string.h>

struct packing {
    struct mp_arena *arena;
    struct mp_entries entries;
    struct mp_map taken;       /* paths */
    struct mp_map next_number; /* for each stem, so that many documents of one file are not named in quadratic time */
};

static bool is_plain_json(const struct mp_definition *definition) {
    const struct mp_doc *doc = definition->file->doc;
    return doc && doc->syntax == MP_JSON && doc->encoding == MP_UTF8 && !definition->rewrite &&
           definition->packed == definition->root;
}

static bool has_packed_name(const struct mp_file *file) {
    return mp_text_ends_with_nocase(file->path, ".json") && *mp_path_base(file->path) != '.' && file->doc;
}

/* The path with .json for its ending, numbered where that is taken. */
static const char *json_path(struct packing *packing, const char *path) {
    const char *name = mp_path_base(path), *visible = name + strspn(name, "."), *ending = strrchr(visible, '.');
    int name_len = (int)(ending ? (size_t)(ending - visible) : strlen(visible));
    const char *stem = mp_arena_printf(packing->arena, "%.*s%.*s", (int)(name - path), path, name_len, visible);
    size_t *number = mp_map_ensure(packing->arena, &packing->next_number, stem, sizeof *number);
    do {
        ++*number;
        const char *suffix = *number == 1 ? "" : mp_arena_printf(packing->arena, "-%zu", *number);
        path = mp_arena_printf(packing->arena, "%s%s.json", stem, suffix);
    } while (mp_map_get(&packing->taken, path));
    mp_map_put(packing->arena, &packing->taken, path, path);
    return path;
}

static void add_definition(struct packing *packing, const struct mp_definition *definition) {
    const struct mp_file *file = definition->file;
    struct mp_entry entry = {.data = file->data, .size = file->size};
    entry.path = has_packed_name(file) ? file->path : json_path(packing, file->path);
    if (!is_plain_json(definition)) {
        struct mp_buffer text = {0};
        struct mp_arena scratch = {0};
        mp_doc_write(&text, mp_lean_whole_tree(&scratch, definition), MP_JSON);
        mp_arena_free(&scratch);
        entry.size = text.len;
        entry.data = mp_buffer_finish(&text, packing->arena);
    }
    MP_PUSH(packing->arena, &packing->entries, entry);
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(((const struct mp_entry *)a)->path, ((const struct mp_entry *)b)->path);
}

void mp_entries_sort(struct mp_entries entries) {
    mp_sort(entries.items, entries.count, sizeof *entries.items, compare_paths);
}

struct mp_entries mp_package_entries(struct mp_arena *arena, const struct mp_package *package) {
    struct packing packing = {.arena = arena};
    for (size_t i = 0; i < package->files.count; i++) {
        const struct mp_file *file = package->files.items[i];
        if (file->role == MP_FILE_ASSET)
            MP_PUSH(arena, &packing.entries,
                    (struct mp_entry){.path = file->path, .data = file->data, .size = file->size});
        else if (has_packed_name(file))
            mp_map_put(arena, &packing.taken, file->path, file);
    }
    for (size_t i = 0; i < package->definitions.count; i++)
        add_definition(&packing, package->definitions.items[i]);
    mp_entries_sort(packing.entries);
    return packing.entries;
}
