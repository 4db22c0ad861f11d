// SPDX-License-Identifier: Apache-2.0
/* Guesses the field in which one component most likely names, or holds, another. */
#include "author/component.h"
#include "author/relationship.h"
#include "base/text.h"
#include "model/index.h"

#include <string.h>

/* What may follow a kind in a path that refers to it, best first. */
static const char *const name_endings[] = {"Name",    "Ref.name",    "KeyRef.name", ".name", "",  "Ref",
                                           "Names.0", "Refs.0.name", "s.0.name",    "s.0",   NULL};
static const char *const part_endings[] = {"s.0", "es.0", "", "Spec", "Config", NULL};

static struct mp_schema_paths paths_of(const struct mp_edit_session *session, const struct mp_endpoint *endpoint) {
    struct mp_strings schemas = {0};
    struct mp_error not_own;
    if (strcmp(endpoint->model, session->package->name) != 0 ||
        mp_component_schemas(&schemas, session->arena, session->package, endpoint->kind, NULL, &not_own) < 0)
        schemas =
            mp_model_index_find(session->arena, session->options.model_index, endpoint->model, NULL, endpoint->kind)
                .schemas;
    return mp_component_paths(session->arena, &schemas);
}

static size_t depth_of(const char *path) {
    size_t dots = 0;
    for (; *path; path++)
        dots += *path == '.';
    return dots;
}

/* The shallowest path of that type which ends in the kind and one of the endings, or NULL. */
static const char *find_field(struct mp_arena *arena, struct mp_schema_paths paths, const char *kind,
                              const char *const *endings, unsigned type, const char *taken) {
    const char *best = NULL;
    for (; *endings; endings++) {
        const char *tail = mp_arena_printf(arena, ".%s%s", kind, *endings);
        for (size_t i = 0; i < paths.count; i++) {
            const char *text = paths.items[i].text;
            bool fits = (paths.items[i].types & type) && mp_text_ends_with_nocase(text, tail) &&
                        mp_text_starts_with(text, "configuration.") && !mp_text_equal(text, taken) &&
                        !mp_text_starts_with(text, "configuration.status.");
            if (fits && (!best || depth_of(text) < depth_of(best)))
                best = text;
        }
    }
    return best;
}

/* Every component has annotations, so one named after the source is a sink that always exists. */
static const char *annotation_for(struct mp_arena *arena, const char *kind, const char *taken) {
    const char *slug = mp_slug(arena, kind);
    const char *path = mp_arena_printf(arena, "configuration.metadata.annotations.%s", *slug ? slug : "name");
    return mp_text_equal(path, taken) ? mp_arena_printf(arena, "%s-2", path) : path;
}

static bool has_spec(struct mp_schema_paths paths) {
    for (size_t i = 0; i < paths.count; i++)
        if (!strcmp(paths.items[i].text, "configuration.spec"))
            return true;
    return false;
}

struct mp_copy mp_draft_guess(const struct mp_edit_session *session, const struct mp_draft *draft,
                              const struct mp_endpoint *source) {
    struct mp_arena *arena = session->arena;
    enum mp_policy policy = draft->triple->policy;
    const struct mp_endpoint *other = source == &draft->from ? &draft->to : &draft->from;
    const char *taken = other->copies.count ? mp_field_path_format(arena, &other->copies.items[0].sink) : NULL;
    struct mp_schema_paths paths = paths_of(session, mp_draft_sink(draft, source));

    const char *read = "configuration.spec", *written = NULL;
    if (policy == MP_POLICY_ALIAS || (policy == MP_POLICY_WALLET && has_spec(paths_of(session, source))))
        written = find_field(arena, paths, source->kind, part_endings, MP_TYPE_OBJECT, taken);
    if (!written) {
        read = "displayName";
        written = find_field(arena, paths, source->kind, name_endings, MP_TYPE_STRING, taken);
    }
    if (!written)
        written = annotation_for(arena, source->kind, taken);

    struct mp_copy copy = {mp_field_path_parse(arena, read), mp_field_path_parse(arena, written), true};
    if (policy == MP_POLICY_ALIAS) {
        if (mp_text_ends_with(written, ".0"))
            copy.sink.items[copy.sink.count - 1] = "_";
        copy.source = copy.sink;
    }
    return copy;
}
