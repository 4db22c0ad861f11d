// SPDX-License-Identifier: Apache-2.0
/* Checks the relationships that point into single component files, so that an edit shows what it breaks. */
#include "source/inbound.h"

#include "base/fs.h"
#include "base/text.h"
#include "model/catalog.h"
#include "model/home.h"
#include "model/names.h"
#include "model/relationship.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

struct inbound {
    struct mp_arena arena;
    const struct mp_map *named; /* the real paths of the sources */
    const struct mp_package *package;
    struct mp_map kinds;
    struct mp_map places; /* "FILE\nRULE\nPOINTER": a finding of that rule at or below it is about those kinds */
};

static bool is_named(const struct inbound *inbound, const struct mp_file *file) {
    char real[PATH_MAX];
    return realpath(file->display, real) && mp_map_get(inbound->named, real);
}

static void find_kinds(struct inbound *inbound) {
    for (size_t i = 0; i < inbound->package->components.count; i++) {
        const struct mp_definition *component = inbound->package->components.items[i];
        const char *base = mp_path_base(component->file->path);
        if (!is_named(inbound, component->file))
            continue;
        mp_map_put(&inbound->arena, &inbound->kinds, component->name, component);
        /* After a kind was renamed, the file's name still tells the old one. */
        mp_map_put(&inbound->arena, &inbound->kinds, mp_arena_strndup(&inbound->arena, base, strcspn(base, ".")),
                   component);
    }
}

static const char *place_key(struct mp_arena *arena, const char *file, const char *rule, const char *pointer) {
    return mp_arena_printf(arena, "%s\n%s\n%s", file, rule, pointer);
}

static void add_place(struct inbound *inbound, const struct mp_definition *definition, const char *rule,
                      const struct mp_node *node) {
    struct mp_arena *arena = &inbound->arena;
    mp_map_put(arena, &inbound->places, place_key(arena, definition->file->display, rule, mp_node_pointer(arena, node)),
               node);
}

static bool points_in(const struct inbound *inbound, const struct mp_item *item, const char *kind) {
    return mp_map_get(&inbound->kinds, kind) && mp_selector_selects(item->model, inbound->package->name, NULL);
}

static void find_places(struct inbound *inbound, const struct mp_definition *definition) {
    const struct mp_relationship *relationship = mp_relationship_read(&inbound->arena, definition->packed);
    struct mp_path_uses uses = mp_relationship_paths(&inbound->arena, relationship);
    for (size_t i = 0; i < uses.count; i++) {
        if (!uses.items[i].kind || !points_in(inbound, uses.items[i].item, uses.items[i].kind))
            continue;
        add_place(inbound, definition, "unknown-path", uses.items[i].node);
        add_place(inbound, definition, "path-wildcard", uses.items[i].node);
    }
    for (size_t i = 0; i < relationship->sets.count; i++) {
        const struct mp_selector_set *set = &relationship->sets.items[i];
        const struct mp_items sides[] = {set->from, set->to};
        for (size_t side = 0; side < MP_COUNT(sides); side++)
            for (size_t k = 0; k < sides[side].count; k++) {
                const struct mp_item *item = &sides[side].items[k];
                if (!points_in(inbound, item, mp_item_kind(item)))
                    continue;
                add_place(inbound, definition, "unknown-component", item->node);
                /* It is reported at the sink, also when the source has changed. */
                add_place(inbound, definition, "type-mismatch", set->node);
            }
    }
}

static bool is_unrelated(const struct mp_finding *finding, void *context) {
    struct inbound *inbound = context;
    for (const char *pointer = finding->pointer; strlen(pointer) > 1;
         pointer = mp_path_folder(&inbound->arena, pointer))
        if (mp_map_get(&inbound->places, place_key(&inbound->arena, finding->file, finding->rule->id, pointer)))
            return false;
    return true;
}

static void check_model(struct mp_findings *findings, const char *folder, const struct mp_map *named,
                        const struct mp_validate_options *options) {
    struct mp_catalog *catalog = NULL;
    struct mp_package *package = NULL;
    struct mp_error ignored; /* the user did not name this model, so a fault in it fails nothing */
    if (mp_catalog_open_path(&catalog, folder, &ignored) == 0 &&
        mp_catalog_load_only(&package, catalog, &ignored) == 0 && package->relationships.count) {
        struct inbound inbound = {.named = named, .package = package};
        struct mp_findings found = {0};
        mp_validate(&found, package, options);
        find_kinds(&inbound);
        for (size_t i = 0; i < package->relationships.count; i++)
            if (!is_named(&inbound, package->relationships.items[i]->file))
                find_places(&inbound, package->relationships.items[i]);
        mp_findings_drop(&found, 0, is_unrelated, &inbound);
        found.unmatchable = 0;
        mp_findings_merge(findings, &found);
        mp_arena_free(&inbound.arena);
    }
    mp_package_free(package);
    mp_catalog_free(catalog);
}

void mp_check_inbound(struct mp_findings *findings, struct mp_strings sources,
                      const struct mp_validate_options *options) {
    struct mp_arena arena = {0};
    struct mp_map named = {0}, homes = {0};
    struct mp_strings folders = {0};
    for (size_t i = 0; i < sources.count; i++) {
        char real[PATH_MAX];
        const char *home = mp_model_home(&arena, sources.items[i]);
        if (!home || !realpath(sources.items[i], real))
            continue;
        mp_map_put(&arena, &named, mp_arena_strdup(&arena, real), home);
        if (mp_kind_by_path(real) != MP_KIND_COMPONENT || mp_map_get(&homes, home))
            continue;
        mp_map_put(&arena, &homes, home, home);
        /* Findings name their files in the way that the user does. */
        const char *typed = mp_path_clean(&arena, mp_path_join(&arena, sources.items[i], "../.."));
        typed = *typed ? typed : ".";
        MP_PUSH(&arena, &folders, mp_fs_same_file(typed, home) ? typed : home);
    }
    for (size_t i = 0; i < folders.count; i++)
        check_model(findings, folders.items[i], &named, options);
    mp_arena_free(&arena);
}
