// SPDX-License-Identifier: Apache-2.0
/* Visits every field that a schema declares, and lists their paths. */
#include "base/limits.h"
#include "jsonschema/node.h"

#include <string.h>

enum { MAX_PATHS = 200000 }; /* a few $ref can describe billions; the largest real schema has under 10,000 */

static const struct mp_schema_path common_paths[] = {
    {"displayName", MP_TYPE_STRING, false, "The component's name in a design"},
    {"component.kind", MP_TYPE_STRING, false, "Its kind"},
    {"component.version", MP_TYPE_STRING, false, "Its API version"},
    {"configuration.metadata.name", MP_TYPE_STRING, false, "The name in its manifest; not tied to displayName"},
    {"configuration.metadata.namespace", MP_TYPE_STRING, false, "Its namespace"},
    {"configuration.metadata.labels", MP_TYPE_OBJECT, true, "Its labels"},
    {"configuration.metadata.annotations", MP_TYPE_OBJECT, true, "Its annotations"},
};

struct visit {
    struct mp_schema *schema;
    mp_schema_visitor *visitor;
    void *context;
    size_t fields, bytes, depth;
    bool cut_short;
};

static void visit_below(struct visit *visit, const struct mp_schema_field *field, size_t path_len);

static void visit_step(struct visit *visit, const struct mp_schema_field *parent, struct mp_schema_step *step,
                       size_t path_len) {
    visit->cut_short |= visit->fields == MAX_PATHS || visit->bytes > MP_LIMIT_FILE_BYTES / 2;
    struct mp_schema_node *position = visit->cut_short ? NULL : mp_schema_follow(visit->schema, step);
    if (!position)
        return;
    struct mp_schema_field field = {parent, step->name, position};
    path_len += 1 + (step->name ? strlen(step->name) : 1);
    visit->fields++;
    visit->bytes += path_len;
    if (visit->visitor(visit->context, &field))
        visit_below(visit, &field, path_len);
}

static void visit_below(struct visit *visit, const struct mp_schema_field *field, size_t path_len) {
    struct mp_schema_node *position = field->position;
    visit->cut_short |= visit->depth == MP_LIMIT_DEPTH;
    if (position->is_being_visited || visit->cut_short)
        return;
    position->is_being_visited = true;
    visit->depth++;
    for (size_t i = 0; i < position->fields.count; i++)
        if (field->parent || strcmp(position->fields.items[i]->name, "metadata") != 0)
            visit_step(visit, field, position->fields.items[i], path_len);
    visit_step(visit, field, &position->element, path_len);
    visit->depth--;
    position->is_being_visited = false;
}

bool mp_schema_visit(struct mp_schema *schema, mp_schema_visitor *visitor, void *context) {
    struct visit visit = {schema, visitor, context, .fields = MP_COUNT(common_paths)};
    struct mp_schema_field top = {NULL, "configuration", mp_schema_top(schema)};
    visit_below(&visit, &top, strlen(top.name));
    return !visit.cut_short;
}

struct mp_strings mp_schema_field_path(struct mp_arena *arena, const struct mp_schema_field *field, const char *index) {
    struct mp_strings path = {0};
    if (field->parent)
        path = mp_schema_field_path(arena, field->parent, index);
    MP_PUSH(arena, &path, field->name ? field->name : index);
    return path;
}

struct listing {
    struct mp_arena *arena;
    struct mp_schema_paths paths;
};

static bool list_field(void *context, const struct mp_schema_field *field) {
    struct listing *listing = context;
    const struct mp_schema_node *position = field->position;
    struct mp_arena scratch = {0};
    struct mp_strings segments = mp_schema_field_path(&scratch, field, "0");
    struct mp_schema_path path = {.text = mp_field_path_format(listing->arena, &segments),
                                  .types = position->types,
                                  .description = position->description ? position->description : ""};
    path.is_open = !position->is_closed && mp_schema_types_agree(position->types, MP_TYPE_OBJECT);
    MP_PUSH(listing->arena, &listing->paths, path);
    mp_arena_free(&scratch);
    return true;
}

struct mp_schema_paths mp_schema_list(struct mp_arena *arena, struct mp_schema *schema) {
    struct listing listing = {.arena = arena};
    for (size_t i = 0; i < MP_COUNT(common_paths); i++)
        MP_PUSH(arena, &listing.paths, common_paths[i]);
    if (schema)
        listing.paths.cut_short = !mp_schema_visit(schema, list_field, &listing);
    return listing.paths;
}
