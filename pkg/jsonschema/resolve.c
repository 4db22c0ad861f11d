// SPDX-License-Identifier: Apache-2.0
/* Follows a field path through a component and its schema. */
#include "base/text.h"
#include "jsonschema/node.h"

#include <string.h>

/* The fields of a component itself, where every path starts. Those without a type are not looked into. */
static const struct root {
    const char *name;
    unsigned types;
} roots[] = {
    {"configuration", 0},
    {"displayName", MP_TYPE_STRING},
    {"component", MP_TYPE_OBJECT},
    {"id", MP_TYPE_STRING},
    {"description", MP_TYPE_STRING},
    {"format", MP_TYPE_STRING},
    {"schemaVersion", MP_TYPE_STRING},
    {"status", MP_TYPE_STRING},
    {"version", MP_TYPE_STRING},
    {"capabilities", 0},
    {"metadata", 0},
    {"model", 0},
    {"modelReference", 0},
    {"styles", 0},
};

static const char *const component_fields[] = {"kind", "version", "schema", NULL};
/* A component has a `metadata` of its own, which holds none of these. */
static const char *const manifest_metadata[] = {"name",         "namespace",  "labels",          "annotations", "uid",
                                                "generateName", "finalizers", "ownerReferences", NULL};

/* Where a component keeps what a manifest has at its top, or in its metadata. */
static const struct {
    const char *field;
    const char *path;
} equivalents[] = {
    {"name", "displayName"},
    {"displayName", "displayName"},
    {"kind", "component.kind"},
    {"apiVersion", "component.version"},
    {"settings", "configuration"},
    {"namespace", "configuration.metadata.namespace"},
    {"labels", "configuration.metadata.labels"},
    {"annotations", "configuration.metadata.annotations"},
    {"ownerReferences", "configuration.metadata.ownerReferences"},
};

/* The path with the segments up to `at` replaced by the equivalent of that one; empty if it has none. */
static struct mp_strings equivalent_path(struct mp_arena *arena, const struct mp_strings *path, size_t at) {
    for (size_t i = 0; i < MP_COUNT(equivalents); i++)
        if (!strcmp(path->items[at], equivalents[i].field)) {
            struct mp_strings equivalent = mp_field_path_parse(arena, equivalents[i].path);
            return mp_field_path_splice(arena, path, 0, at + 1, &equivalent);
        }
    return (struct mp_strings){0};
}

/* NULL when the position has nothing of that name. */
static struct mp_schema_step *step_for(struct mp_schema_node *position, const char *segment) {
    struct mp_schema_step *field = mp_map_get(&position->fields_by_name, segment);
    bool may_be_array = position->types ? (position->types & MP_TYPE_ARRAY) != 0 : !position->other.nodes.count;
    if (field)
        return field;
    if (may_be_array && mp_field_path_is_index(segment))
        return &position->element;
    return !position->is_closed && mp_schema_types_agree(position->types, MP_TYPE_OBJECT) ? &position->other : NULL;
}

struct mp_schema_walk mp_schema_walk(struct mp_schema *schema, const struct mp_strings *path) {
    struct mp_schema_walk walk = {0};
    if (path->count > 1 && !strcmp(path->items[1], "metadata")) /* every component has it, undeclared */
        return walk;
    struct mp_schema_node *position = schema ? mp_schema_top(schema) : NULL;
    bool unchecked = !schema && path->count > 1;
    for (size_t i = 1; position && i < path->count; i++) {
        struct mp_schema_step *step = step_for(position, path->items[i]);
        bool is_stray = position->types && (!step || step == &position->other) && !strcmp(path->items[i], "_");
        if (is_stray && !walk.result.stray_wildcard)
            walk.result.stray_wildcard = i;
        if (!step) {
            walk.result.status = unchecked ? MP_FIELD_PATH_UNCHECKED : MP_FIELD_PATH_UNKNOWN;
            walk.result.segment = i;
            walk.position = position;
            return walk;
        }
        unchecked |= position->is_unchecked;
        position = mp_schema_follow(schema, step);
    }
    walk.result.status = unchecked ? MP_FIELD_PATH_UNCHECKED : MP_FIELD_PATH_FOUND;
    walk.result.types = position && !unchecked ? position->types : 0;
    walk.result.schema = position ? position->first_schema : NULL;
    return walk;
}

static struct mp_field_path_result advice(struct mp_arena *arena, enum mp_field_path_status status, size_t segment,
                                          const char *problem, struct mp_strings suggestion) {
    const char *help = mp_arena_printf(arena, "use %s", mp_field_path_format(arena, &suggestion));
    return (struct mp_field_path_result){
        .status = status, .segment = segment, .problem = problem, .help = help, .suggestion = suggestion};
}

static struct mp_field_path_result joined_segments(struct mp_arena *arena, const struct mp_strings *path, size_t at) {
    struct mp_field_path_result result = {.status = MP_FIELD_PATH_BAD_ROOT, .segment = at};
    struct mp_strings pieces = mp_field_path_parse(arena, path->items[at]);
    result.suggestion = mp_field_path_splice(arena, path, at, 1, &pieces);
    if (result.suggestion.count && !strcmp(result.suggestion.items[0], "spec"))
        result.suggestion = mp_field_path_replace(arena, &result.suggestion, 0, 0, "configuration");
    result.problem = mp_arena_printf(arena, "`%s` is read as one key, dots and brackets included", path->items[at]);
    result.help = mp_arena_printf(arena, "write a string for each segment: [\"%s\"]",
                                  mp_text_join(arena, &result.suggestion, "\", \""));
    return result;
}

/* A dot may be part of a map's key, so it only counts where the piece before it is a field. */
static bool is_joined(struct mp_arena *arena, const struct mp_schema_node *position, const char *segment) {
    struct mp_strings pieces = mp_field_path_parse(arena, segment);
    bool has_brackets = strchr(segment, '[') && strchr(segment, ']');
    return has_brackets ||
           (position && pieces.count > 1 &&
            (mp_map_get(&position->fields_by_name, pieces.items[0]) || !strcmp(pieces.items[0], "metadata")));
}

static struct mp_field_path_result resolve_configuration(struct mp_arena *arena, struct mp_schema *schema,
                                                         const struct mp_strings *path) {
    struct mp_schema_walk walk = mp_schema_walk(schema, path);
    for (size_t i = 1; walk.result.status == MP_FIELD_PATH_UNCHECKED && i < path->count; i++)
        if (is_joined(arena, NULL, path->items[i]))
            return joined_segments(arena, path, i);
    if (walk.result.status != MP_FIELD_PATH_UNKNOWN)
        return walk.result;
    if (is_joined(arena, walk.position, path->items[walk.result.segment]))
        return joined_segments(arena, path, walk.result.segment);
    mp_schema_advise(arena, schema, path, &walk);
    struct mp_strings equivalent = equivalent_path(arena, path, 1);
    if (walk.result.segment == 1 && !walk.result.suggestion.count && equivalent.count)
        return advice(arena, MP_FIELD_PATH_UNKNOWN, 1, walk.result.problem, equivalent);
    return walk.result;
}

static struct mp_field_path_result misspelt(struct mp_arena *arena, const struct mp_strings *path, size_t at,
                                            const char *meant) {
    const char *problem =
        mp_arena_printf(arena, "%s has no field `%s`", at ? "`component`" : "a component", path->items[at]);
    struct mp_field_path_result result =
        advice(arena, MP_FIELD_PATH_UNKNOWN, at, problem, mp_field_path_replace(arena, path, at, 1, meant));
    result.certain = mp_text_equal_nocase(meant, path->items[at]);
    return result;
}

static struct mp_field_path_result resolve_own_field(struct mp_arena *arena, const struct root *root,
                                                     const struct mp_strings *path) {
    size_t depth = root->types == MP_TYPE_OBJECT ? 2 : 1;
    if (!root->types || path->count == 1)
        return (struct mp_field_path_result){.types = root->types};
    if (depth == 2 && !mp_text_in(path->items[1], component_fields)) {
        struct mp_nearest nearest = {.word = path->items[1]};
        for (const char *const *field = component_fields; *field; field++)
            mp_nearest_offer(&nearest, *field);
        if (nearest.best || !strcmp(path->items[1], "apiVersion"))
            return misspelt(arena, path, 1, nearest.best ? nearest.best : "version");
        return (struct mp_field_path_result){
            .status = MP_FIELD_PATH_UNKNOWN,
            .segment = 1,
            .problem = mp_arena_printf(arena, "`component` has no field `%s`", path->items[1]),
            .help = "use component.kind or component.version; a manifest lies under `configuration`"};
    }
    if (path->count == depth)
        return (struct mp_field_path_result){.types = MP_TYPE_STRING};
    const char *problem = mp_arena_printf(arena, "`%s` is a string, and has no fields", path->items[depth - 1]);
    return advice(arena, MP_FIELD_PATH_UNKNOWN, depth, problem, (struct mp_strings){path->items, depth});
}

/* `rooted` is the path with `configuration` before it, and `inner` what that resolves to. */
static struct mp_field_path_result missing_root(struct mp_arena *arena, struct mp_strings rooted,
                                                const struct mp_field_path_result *inner) {
    const char *first = rooted.items[1];
    const char *problem = mp_arena_printf(arena, "it starts at `%s`, but a manifest lies under `configuration`", first);
    struct mp_field_path_result result =
        advice(arena, MP_FIELD_PATH_BAD_ROOT, 0, problem, inner->certain ? inner->suggestion : rooted);
    result.certain = !strcmp(first, "spec") || inner->certain || inner->status == MP_FIELD_PATH_FOUND;
    bool is_wrong = inner->status == MP_FIELD_PATH_UNKNOWN || inner->status == MP_FIELD_PATH_BAD_ROOT;
    if (is_wrong && !inner->certain)
        result.help =
            mp_arena_printf(arena, "start it at `configuration`; even then %s: %s", inner->problem, inner->help);
    return result;
}

static bool is_manifest_metadata(const struct mp_strings *metadata_path) {
    return metadata_path->count > 1 && mp_text_in(metadata_path->items[1], manifest_metadata);
}

static struct mp_field_path_result resolve_rootless(struct mp_arena *arena, struct mp_schema *schema,
                                                    const struct mp_strings *path) {
    const char *first = path->items[0];
    struct mp_strings rooted = mp_field_path_replace(arena, path, 0, 0, "configuration");
    struct mp_field_path_result inner = resolve_configuration(arena, schema, &rooted);
    bool is_declared = schema && mp_map_get(&mp_schema_top(schema)->fields_by_name, first);
    if (is_declared || !strcmp(first, "spec") ||
        (mp_text_equal_nocase(first, "metadata") && is_manifest_metadata(path)))
        return missing_root(arena, rooted, &inner);
    if (strpbrk(first, ".["))
        return joined_segments(arena, path, 0);
    struct mp_strings equivalent = equivalent_path(arena, path, 0);
    if (equivalent.count) {
        const char *problem = mp_arena_printf(arena, "it starts at `%s`, which is no field of a component", first);
        return advice(arena, MP_FIELD_PATH_BAD_ROOT, 0, problem, equivalent);
    }
    struct mp_nearest nearest = {.word = first};
    for (size_t i = 0; i < MP_COUNT(roots); i++)
        mp_nearest_offer(&nearest, roots[i].name);
    if (nearest.best && strcmp(nearest.best, first) != 0)
        return misspelt(arena, path, 0, nearest.best);
    return missing_root(arena, rooted, &inner);
}

static const struct root *root_of(const struct mp_strings *path) {
    const char *first = path->items[0];
    if ((path->count > 1 && !strcmp(first, "status")) || (!strcmp(first, "metadata") && is_manifest_metadata(path)))
        return NULL;
    for (size_t i = 0; i < MP_COUNT(roots); i++)
        if (!strcmp(first, roots[i].name))
            return &roots[i];
    return NULL;
}

struct mp_field_path_result mp_schema_resolve(struct mp_arena *arena, struct mp_schema *schema,
                                              const struct mp_strings *path) {
    if (path->count == 0)
        return (struct mp_field_path_result){.status = MP_FIELD_PATH_BAD_ROOT,
                                             .problem = "it has no segments",
                                             .help = "start it at `configuration` or `displayName`"};
    if (!strcmp(path->items[0], "configuration"))
        return resolve_configuration(arena, schema, path);
    const struct root *root = root_of(path);
    if (root)
        return resolve_own_field(arena, root, path);
    return resolve_rootless(arena, schema, path);
}
