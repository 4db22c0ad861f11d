// SPDX-License-Identifier: Apache-2.0
#include "base/text.h"
#include "diff/breaks.h"
#include "jsonschema/schema.h"
#include "model/views.h"

/* One kind may come in several API versions; a path resolves if any of them has it. */
struct component {
    const struct mp_node *root;
    struct mp_schema *schema;
    bool parsed;
    struct component *next;
};

struct path_use {
    const struct mp_node *path;
    const char *kind;
};

struct path_uses {
    struct path_use *items;
    size_t count;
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
static const char *problem_of(struct mp_arena *arena, const struct mp_release *release, struct path_use use) {
    struct mp_strings segments = mp_field_path_segments(arena, use.path);
    const char *problem = "the model has no such component";
    for (struct component *component = mp_map_get(&release->kinds, use.kind); component; component = component->next) {
        if (!component->parsed)
            component->schema = mp_schema_of(arena, component->root);
        component->parsed = true;
        struct mp_field_path_result result = mp_schema_resolve(arena, component->schema, &segments);
        if (result.status == MP_FIELD_PATH_FOUND || result.status == MP_FIELD_PATH_UNCHECKED)
            return NULL;
        problem = result.problem;
    }
    return problem;
}

static void add_paths(struct path_uses *uses, struct mp_arena *arena, const struct mp_node *holder, const char *kind) {
    MP_FOR_EACH (path, mp_node_get(holder, "mutatorRef"))
        MP_PUSH(arena, uses, (struct path_use){path, kind});
    MP_FOR_EACH (path, mp_node_get(holder, "mutatedRef"))
        MP_PUSH(arena, uses, (struct path_use){path, kind});
}

static void add_selector(struct path_uses *uses, struct mp_arena *arena, const struct mp_node *item,
                         const char *model) {
    struct mp_selector_view selector = mp_selector_view(item);
    if (!mp_text_in(selector.model, (const char *const[]){"", "*", model, NULL}))
        return;
    add_paths(uses, arena, mp_node_get(item, "patch"), selector.kind);
    MP_FOR_EACH (path, mp_node_get(selector.match, "refs"))
        MP_PUSH(arena, uses, (struct path_use){path, selector.kind});
    for (int side = 0; side < 2; side++)
        MP_FOR_EACH (matched, mp_node_get(selector.match, side ? "to" : "from")) {
            const char *kind = mp_node_string(matched, "kind");
            add_paths(uses, arena, matched, mp_text_equal(kind, "self") ? selector.kind : kind);
        }
}

static struct path_uses paths_of(struct mp_arena *arena, const struct mp_definition *relationship, const char *model) {
    struct path_uses uses = {0};
    MP_FOR_EACH (set, relationship ? mp_relationship_view(relationship->packed).selectors : NULL)
        for (int side = 0; side < 2; side++)
            MP_FOR_EACH (item, mp_node_find(set, side ? "allow.to" : "allow.from"))
                add_selector(&uses, arena, item, model);
    return uses;
}

static const char *use_text(struct mp_arena *arena, struct path_use use) {
    return mp_arena_printf(arena, "%s of %s", mp_field_path_text(arena, use.path), use.kind);
}

void mp_diff_path_breaks(struct mp_breaks *breaks, struct mp_arena *arena, const struct mp_pair *relationship,
                         const struct mp_release *before, const struct mp_release *after) {
    struct path_uses old_uses = paths_of(arena, relationship->actual, before->model);
    struct path_uses new_uses = paths_of(arena, relationship->expected, after->model);
    struct mp_map settled = {0};
    for (size_t i = 0; i < old_uses.count; i++)
        if (problem_of(arena, before, old_uses.items[i]))
            mp_map_put(arena, &settled, use_text(arena, old_uses.items[i]), &settled);
    for (size_t i = 0; i < new_uses.count; i++) {
        struct path_use use = new_uses.items[i];
        const char *text = use_text(arena, use);
        /* A kind that the model never had is a wildcard, or another model's. */
        if (!mp_map_get(&before->kinds, use.kind) || mp_map_get(&settled, text))
            continue;
        mp_map_put(arena, &settled, text, &settled);
        const char *problem = problem_of(arena, after, use);
        /* A relationship that gains a kind counts as a new one, and still has the paths that used to work. */
        if (problem && (relationship->actual || !problem_of(arena, before, use)))
            MP_PUSH(arena, breaks,
                    (struct mp_break){"broken-path", mp_node_pointer(arena, use.path),
                                      mp_arena_printf(arena, "%s no longer resolves: %s", text, problem)});
    }
}
