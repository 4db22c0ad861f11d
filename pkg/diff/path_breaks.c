// SPDX-License-Identifier: Apache-2.0
/* Finds the paths of relationships that a new release of the components breaks. */
#include "diff/breaks.h"
#include "jsonschema/schema.h"
#include "model/relationship.h"
#include "model/views.h"

/* One kind may come in several API versions; a path resolves if any of them has it. */
struct component {
    const struct mp_node *root;
    struct mp_schema *schema;
    bool parsed;
    struct component *next;
};

struct mp_release mp_release_of(struct mp_arena *arena, const struct mp_package *package) {
    struct mp_release release = {.model = package->name};
    for (size_t i = 0; i < package->components.count; i++) {
        const struct mp_definition *definition = package->components.items[i];
        if (mp_definition_is_ignored(definition))
            continue;
        void **head = mp_map_slot(arena, &release.kinds, mp_component_view(definition->packed).kind);
        struct component *component = mp_arena_alloc(arena, 1, sizeof *component);
        *component = (struct component){.root = definition->packed, .next = *head};
        *head = component;
    }
    return release;
}

/* Why the path does not resolve, or NULL. */
static const char *problem_of(struct mp_arena *arena, const struct mp_release *release, struct mp_path_use use) {
    const char *problem = "the model has no such component";
    for (struct component *component = mp_map_get(&release->kinds, use.kind); component; component = component->next) {
        if (!component->parsed)
            component->schema = mp_schema_of(arena, component->root);
        component->parsed = true;
        struct mp_field_path_result result = mp_schema_resolve(arena, component->schema, use.segments);
        if (result.status == MP_FIELD_PATH_FOUND || result.status == MP_FIELD_PATH_UNCHECKED)
            return NULL;
        problem = result.problem;
    }
    return problem;
}

/* The paths that may be written for the components of this model. */
static struct mp_path_uses paths_of(struct mp_arena *arena, const struct mp_definition *definition, const char *model) {
    const struct mp_relationship *relationship = mp_relationship_read(arena, definition ? definition->packed : NULL);
    struct mp_path_uses all = mp_relationship_paths(arena, relationship), own = {0};
    for (size_t i = 0; i < all.count; i++)
        if (mp_selector_selects(all.items[i].item->model, model, NULL))
            MP_PUSH(arena, &own, all.items[i]);
    return own;
}

static const char *use_text(struct mp_arena *arena, struct mp_path_use use) {
    return mp_arena_printf(arena, "%s of %s", mp_field_path_format(arena, use.segments), use.kind);
}

void mp_diff_path_breaks(struct mp_breaks *breaks, struct mp_arena *arena, const struct mp_pair *relationship,
                         const struct mp_release *before, const struct mp_release *after) {
    struct mp_path_uses old_uses = paths_of(arena, relationship->actual, before->model);
    struct mp_path_uses new_uses = paths_of(arena, relationship->expected, after->model);
    struct mp_map skipped = {0};
    for (size_t i = 0; i < old_uses.count; i++)
        if (problem_of(arena, before, old_uses.items[i]))
            mp_map_put(arena, &skipped, use_text(arena, old_uses.items[i]), &skipped);
    for (size_t i = 0; i < new_uses.count; i++) {
        struct mp_path_use use = new_uses.items[i];
        const char *text = use_text(arena, use);
        /* A kind that the model never had is a wildcard, or another model's. */
        if (!mp_map_get(&before->kinds, use.kind) || mp_map_get(&skipped, text))
            continue;
        mp_map_put(arena, &skipped, text, &skipped);
        const char *problem = problem_of(arena, after, use);
        /* A relationship that gains a kind counts as a new one, and still has the paths that used to work. */
        if (problem && (relationship->actual || !problem_of(arena, before, use)))
            MP_PUSH(arena, breaks,
                    (struct mp_break){"broken-path", mp_node_pointer(arena, use.node),
                                      mp_arena_printf(arena, "%s no longer resolves: %s", text, problem)});
    }
}
