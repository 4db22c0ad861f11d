// SPDX-License-Identifier: Apache-2.0
/* Guesses the field in which one component most likely names, or holds, another. */
#include "author/component.h"
#include "author/relationship.h"
#include "base/text.h"
#include "model/index.h"
#include "model/views.h"
#include "references/references.h"

#include <string.h>

/* What may follow a kind in the path of a part that holds it, best first. */
static const char *const part_endings[] = {"s.0", "es.0", "", "Spec", "Config", NULL};

static struct mp_strings schemas_of(const struct mp_edit_session *session, const struct mp_endpoint *endpoint) {
    struct mp_strings schemas = {0};
    struct mp_error not_own;
    if (strcmp(endpoint->model, session->package->name) != 0 ||
        mp_component_schemas(&schemas, session->arena, session->package, endpoint->kind, NULL, &not_own) < 0)
        schemas =
            mp_model_index_find(session->arena, session->options.model_index, endpoint->model, NULL, endpoint->kind)
                .schemas;
    return schemas;
}

static struct mp_schema_paths paths_of(const struct mp_edit_session *session, const struct mp_endpoint *endpoint) {
    struct mp_strings schemas = schemas_of(session, endpoint);
    return mp_component_paths(session->arena, &schemas);
}

static size_t depth_of(const char *path) {
    size_t dots = 0;
    for (; *path; path++)
        dots += *path == '.';
    return dots;
}

/* The shallowest path of an object which ends in the kind and one of the endings, or NULL. */
static const char *find_part(struct mp_arena *arena, struct mp_schema_paths paths, const char *kind) {
    const char *best = NULL;
    for (const char *const *endings = part_endings; *endings; endings++) {
        const char *tail = mp_arena_printf(arena, ".%s%s", kind, *endings);
        for (size_t i = 0; i < paths.count; i++) {
            const char *text = paths.items[i].text;
            bool fits = (paths.items[i].types & MP_TYPE_OBJECT) && mp_text_ends_with_nocase(text, tail) &&
                        mp_text_starts_with(text, "configuration.") &&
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

static bool refers_to(const struct mp_field_reference *reference, const char *kind) {
    for (size_t i = 0; i < reference->targets.count; i++)
        if (!strcmp(reference->targets.items[i]->kind, kind))
            return true;
    return false;
}

static bool is_better(const struct mp_field_reference *reference, const struct mp_field_reference *best) {
    if (!best || reference->is_sure != best->is_sure)
        return !best || reference->is_sure;
    return reference->path.count < best->path.count;
}

/* Only an edge can have an item for each element. */
static struct mp_strings sink_at(struct mp_arena *arena, const struct mp_draft *draft, const struct mp_strings *path) {
    return draft->elements ? *path : mp_field_path_indexed(arena, path, 0, 1, mp_field_path_wildcards(path));
}

/* The sink's likeliest reference to the source's kind, or NULL. */
static const struct mp_field_reference *find_reference(const struct mp_edit_session *session,
                                                       const struct mp_draft *draft, const struct mp_endpoint *source,
                                                       const char *taken) {
    struct mp_arena *arena = session->arena;
    const struct mp_endpoint *sink = mp_draft_sink(draft, source);
    struct mp_definitions own = mp_components_of_kind(arena, session->package, sink->kind);
    const char *api_version = own.count ? mp_component_view(own.items[0]->packed).api_version : "";
    struct mp_referents referents = mp_referents_new(arena);
    /* The author says that the two are related, so the source counts as a close neighbour. */
    mp_referents_add_kind(&referents, source->model, source->kind, api_version);
    mp_referents_add(&referents, session->package);

    const struct mp_field_reference *best = NULL;
    struct mp_strings schemas = schemas_of(session, sink);
    for (size_t i = 0; i < schemas.count; i++) {
        struct mp_references found =
            mp_references_in_schema(arena, &referents, sink->kind, api_version, schemas.items[i]);
        for (size_t k = 0; k < found.count; k++) {
            struct mp_strings path = sink_at(arena, draft, &found.items[k].path);
            if (refers_to(&found.items[k], source->kind) && is_better(&found.items[k], best) &&
                !mp_text_equal(mp_field_path_format(arena, &path), taken))
                best = &found.items[k];
        }
    }
    return best;
}

static void add_guess(struct mp_arena *arena, struct mp_endpoint *source, const char *read, struct mp_strings sink) {
    MP_PUSH(arena, &source->copies, (struct mp_copy){mp_field_path_parse(arena, read), sink, .is_guess = true});
}

static void guess_name(const struct mp_edit_session *session, const struct mp_draft *draft,
                       struct mp_endpoint *source) {
    struct mp_arena *arena = session->arena;
    const struct mp_endpoint *other = source == &draft->from ? &draft->to : &draft->from;
    const char *taken = other->copies.count ? mp_field_path_format(arena, &other->copies.items[0].sink) : NULL;
    const char *namespace = "configuration.metadata.namespace";
    if (!strcmp(source->kind, "Namespace") && !mp_text_equal(taken, namespace)) {
        add_guess(arena, source, "displayName", mp_field_path_parse(arena, namespace));
        return;
    }
    const struct mp_field_reference *reference = find_reference(session, draft, source, taken);
    if (!reference) {
        add_guess(arena, source, "displayName", mp_field_path_parse(arena, annotation_for(arena, source->kind, taken)));
        source->copies.items[0].is_last_resort = true;
        return;
    }
    add_guess(arena, source, "displayName", sink_at(arena, draft, &reference->path));
    if (!reference->kind_path.count || draft->triple->policy == MP_POLICY_ALIAS)
        return;
    /* Manifests leave out a kind that is the default. */
    if (mp_text_equal(reference->default_kind, source->kind))
        source->copies.items[0].ignores_kind = true;
    else
        add_guess(arena, source, "component.kind", sink_at(arena, draft, &reference->kind_path));
}

void mp_draft_guess(const struct mp_edit_session *session, const struct mp_draft *draft, struct mp_endpoint *source) {
    struct mp_arena *arena = session->arena;
    enum mp_policy policy = draft->triple->policy;
    const char *part = NULL;
    if (policy == MP_POLICY_ALIAS || (policy == MP_POLICY_WALLET && has_spec(paths_of(session, source))))
        part = find_part(arena, paths_of(session, mp_draft_sink(draft, source)), source->kind);
    if (part)
        add_guess(arena, source, "configuration.spec", mp_field_path_parse(arena, part));
    else
        guess_name(session, draft, source);
    if (policy != MP_POLICY_ALIAS)
        return;
    struct mp_copy *copy = &source->copies.items[0];
    if (!strcmp(copy->sink.items[copy->sink.count - 1], "0"))
        copy->sink.items[copy->sink.count - 1] = "_";
    copy->source = copy->sink;
}
