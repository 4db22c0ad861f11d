// SPDX-License-Identifier: Apache-2.0
/* Lists every field path that a schema declares. */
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

struct listing {
    struct mp_arena *arena;
    struct mp_schema *schema;
    struct mp_schema_paths paths;
    size_t bytes;
    size_t depth;
};

static void list_below(struct listing *listing, const char *text, struct mp_schema_node *position);

static void list_step(struct listing *listing, const char *parent, const char *segment, struct mp_schema_step *step) {
    listing->paths.cut_short |= listing->paths.count == MAX_PATHS || listing->bytes > MP_LIMIT_FILE_BYTES / 2;
    struct mp_schema_node *position = listing->paths.cut_short ? NULL : mp_schema_follow(listing->schema, step);
    if (!position)
        return;
    struct mp_schema_path path = {.types = position->types,
                                  .description = position->description ? position->description : ""};
    path.text = mp_arena_printf(listing->arena, "%s.%s", parent,
                                mp_field_path_format(listing->arena, &(struct mp_strings){&segment, 1}));
    path.is_open = !position->is_closed && mp_schema_types_agree(position->types, MP_TYPE_OBJECT);
    listing->bytes += strlen(path.text);
    MP_PUSH(listing->arena, &listing->paths, path);
    /* An empty key has a dot of its own only at the end of a path. */
    list_below(listing, *segment ? path.text : mp_arena_printf(listing->arena, "%s.", parent), position);
}

static void list_below(struct listing *listing, const char *text, struct mp_schema_node *position) {
    listing->paths.cut_short |= listing->depth == MP_LIMIT_DEPTH;
    if (position->is_being_listed || listing->paths.cut_short)
        return;
    position->is_being_listed = true;
    listing->depth++;
    for (size_t i = 0; i < position->fields.count; i++)
        if (listing->depth > 1 || strcmp(position->fields.items[i]->name, "metadata") != 0)
            list_step(listing, text, position->fields.items[i]->name, position->fields.items[i]);
    list_step(listing, text, "0", &position->element);
    listing->depth--;
    position->is_being_listed = false;
}

struct mp_schema_paths mp_schema_list(struct mp_arena *arena, struct mp_schema *schema) {
    struct listing listing = {.arena = arena, .schema = schema};
    for (size_t i = 0; i < MP_COUNT(common_paths); i++)
        MP_PUSH(arena, &listing.paths, common_paths[i]);
    if (schema)
        list_below(&listing, "configuration", mp_schema_top(schema));
    return listing.paths;
}
