// SPDX-License-Identifier: Apache-2.0
/* Says what is wrong with a field path, and looks for the path that was meant. */
#include "base/text.h"
#include "jsonschema/node.h"

#include <string.h>

enum {
    MAX_CANDIDATES = 1000, /* fields compared with a bad segment; real objects have under 200 */
    MAX_LISTED = 8,        /* fields named in a help line */
    MAX_SKIPPED = 2,       /* levels that a path may have left out */
    MAX_VISITS = 400,      /* fields looked into in the search for them */
    MAX_MENDED = 16,       /* segments of one path whose case is mended at once */
};

/* A path with a segment that `position` lacks. */
struct miss {
    struct mp_arena *arena;
    struct mp_schema *schema;
    const struct mp_strings *path;
    const struct mp_schema_node *position;
    size_t at;
    const char *segment;
    struct mp_field_path_result *result;
};

static size_t candidate_count(const struct mp_schema_node *position) {
    return position->fields.count < MAX_CANDIDATES ? position->fields.count : MAX_CANDIDATES;
}

/* NULL unless exactly one field differs from `name` in case alone. */
static const char *other_case(const struct mp_schema_node *position, const char *name) {
    const char *found = NULL;
    for (size_t i = 0; i < candidate_count(position); i++) {
        if (!mp_text_equal_nocase(position->fields.items[i]->name, name))
            continue;
        if (found)
            return NULL;
        found = position->fields.items[i]->name;
    }
    return found;
}

static bool suggest(const struct miss *miss, const char *reason, struct mp_strings path) {
    miss->result->suggestion = path;
    miss->result->help = mp_arena_printf(miss->arena, "%suse %s", reason, mp_field_path_format(miss->arena, &path));
    return true;
}

static bool suggest_if_found(const struct miss *miss, const char *reason, struct mp_strings path) {
    return mp_schema_walk(miss->schema, &path).result.status == MP_FIELD_PATH_FOUND && suggest(miss, reason, path);
}

static bool try_case(const struct miss *miss) {
    struct mp_strings path = *miss->path;
    for (size_t i = 0; i < MAX_MENDED; i++) {
        struct mp_schema_walk walk = mp_schema_walk(miss->schema, &path);
        size_t at = walk.result.segment;
        const char *meant = walk.position ? other_case(walk.position, path.items[at]) : NULL;
        if (!meant && walk.position && at == 1 && mp_text_equal_nocase(path.items[at], "metadata"))
            meant = "metadata";
        if (!meant)
            break;
        path = mp_field_path_replace(miss->arena, &path, at, 1, meant);
        miss->result->certain = true;
    }
    return miss->result->certain && suggest(miss, "case matters: ", path);
}

static bool try_spec(const struct miss *miss) {
    if (miss->at != 1)
        return false;
    if (!strcmp(miss->segment, "spec"))
        return suggest_if_found(miss, "drop `spec`: ", mp_field_path_splice(miss->arena, miss->path, 1, 1, NULL));
    const struct mp_schema_node *top = miss->position;
    return mp_map_get(&top->fields_by_name, "spec") &&
           suggest_if_found(miss, "add `spec`: ", mp_field_path_replace(miss->arena, miss->path, 1, 0, "spec"));
}

static bool try_index(const struct miss *miss) {
    return miss->position->types == MP_TYPE_ARRAY &&
           suggest_if_found(miss,
                            "name an element: ", mp_field_path_replace(miss->arena, miss->path, miss->at, 0, "0"));
}

/* Tries `service.name` for `serviceName`, which is the commonest change between API versions. */
static bool try_nested(const struct miss *miss) {
    size_t head = strcspn(miss->segment, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    if (head == 0 || !miss->segment[head])
        return false;
    char *tail = mp_arena_strdup(miss->arena, miss->segment + head);
    *tail = (char)(*tail - 'A' + 'a');
    const char *pieces[] = {mp_arena_strndup(miss->arena, miss->segment, head), tail};
    return suggest_if_found(
        miss, "", mp_field_path_splice(miss->arena, miss->path, miss->at, 1, &(struct mp_strings){pieces, 2}));
}

static bool try_dropping(const struct miss *miss) {
    return miss->at + 1 < miss->path->count && strcmp(miss->path->items[miss->at + 1], "metadata") != 0 &&
           suggest_if_found(miss, mp_arena_printf(miss->arena, "drop `%s`: ", miss->segment),
                            mp_field_path_splice(miss->arena, miss->path, miss->at, 1, NULL));
}

/* The positions below the bad segment's where the rest of the path is declared. */
struct search {
    const char *skipped[MAX_SKIPPED];
    size_t visits;
    size_t found;
    struct mp_strings path;
};

static void search_below(const struct miss *miss, struct search *search, const struct mp_schema_node *position,
                         size_t depth) {
    for (size_t i = 0; i < position->fields.count; i++) {
        search->visits++;
        if (search->visits > MAX_VISITS)
            return;
        const struct mp_schema_node *below = mp_schema_follow(miss->schema, position->fields.items[i]);
        search->skipped[depth] = position->fields.items[i]->name;
        if (mp_map_get(&below->fields_by_name, miss->segment)) {
            struct mp_strings path = mp_field_path_splice(miss->arena, miss->path, miss->at, 0,
                                                          &(struct mp_strings){search->skipped, depth + 1});
            if (mp_schema_walk(miss->schema, &path).result.status == MP_FIELD_PATH_FOUND) {
                search->found++;
                search->path = path;
            }
        }
        if (depth + 1 < MAX_SKIPPED)
            search_below(miss, search, below, depth + 1);
    }
}

/* Looks for skipped levels: a CronJob has `spec.template` under `spec.jobTemplate.spec`. */
static bool try_deeper(const struct miss *miss) {
    struct search search = {0};
    search_below(miss, &search, miss->position, 0);
    return search.found == 1 && search.visits <= MAX_VISITS && suggest(miss, "it lies deeper: ", search.path);
}

static const char *describe_choices(const struct miss *miss, const char *parent) {
    const struct mp_schema_node *position = miss->position;
    if (miss->at == 1 && !strcmp(miss->segment, "status"))
        return "a cluster writes the status, and a design has none; use a field that the author sets";
    if (position->types == MP_TYPE_ARRAY)
        return "put an index, such as 0, before it";
    if (position->fields.count == 0)
        return mp_arena_printf(miss->arena, "end the path at %s", parent);
    struct mp_strings names = {0};
    for (size_t i = 0; i < position->fields.count && i < MAX_LISTED; i++)
        MP_PUSH(miss->arena, &names, position->fields.items[i]->name);
    size_t more = position->fields.count - names.count;
    return mp_arena_printf(miss->arena, "use one of its fields: %s%s", mp_text_join(miss->arena, &names, ", "),
                           more ? mp_arena_printf(miss->arena, " and %zu more", more) : "");
}

static void find_help(const struct miss *miss, const char *parent) {
    if (try_case(miss))
        return;
    struct mp_nearest nearest = {.word = miss->segment};
    for (size_t i = 0; i < candidate_count(miss->position); i++)
        mp_nearest_offer(&nearest, miss->position->fields.items[i]->name);
    if (miss->at == 1)
        mp_nearest_offer(&nearest, "metadata");
    const char *near = nearest.best;
    struct mp_strings renamed =
        mp_field_path_replace(miss->arena, miss->path, miss->at, 1, near ? near : miss->segment);
    if (try_spec(miss) || try_index(miss) || try_nested(miss) || (near && suggest_if_found(miss, "", renamed)) ||
        try_dropping(miss) || try_deeper(miss))
        return;
    miss->result->help =
        near ? mp_arena_printf(miss->arena, "did you mean `%s`?", near) : describe_choices(miss, parent);
}

void mp_schema_advise(struct mp_arena *arena, struct mp_schema *schema, const struct mp_strings *path,
                      struct mp_schema_walk *walk) {
    size_t at = walk->result.segment;
    const struct miss miss = {arena, schema, path, walk->position, at, path->items[at], &walk->result};
    const char *parent = mp_field_path_format(arena, &(struct mp_strings){path->items, at});
    if (mp_schema_types_agree(walk->position->types, MP_TYPE_OBJECT))
        walk->result.problem = mp_arena_printf(arena, "%s has no field `%s`", parent, miss.segment);
    else
        walk->result.problem = mp_arena_printf(arena, "%s is of type %s, and has no field `%s`", parent,
                                               mp_schema_types_text(arena, walk->position->types), miss.segment);
    find_help(&miss, parent);
}
