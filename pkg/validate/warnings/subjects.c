// SPDX-License-Identifier: Apache-2.0
/* Finds the component that a selector names: in the package, else among the other models. */
#include "base/pattern.h"
#include "base/text.h"
#include "model/index.h"
#include "model/lean.h"
#include "references/kubernetes.h"
#include "validate/warnings/context.h"

#include <string.h>

enum { MAX_API_VERSIONS = 16 }; /* of one kind that a path is tried on; with more, it is not checked */

void mp_lint_index_kinds(struct mp_lint *lint) {
    const struct mp_definitions *components = &lint->home->components;
    lint->is_incomplete = mp_model_index_is_incomplete(lint->home);
    for (size_t i = 0; i < components->count; i++) {
        struct mp_definitions *same_kind = mp_map_ensure(
            &lint->arena, &lint->own_kinds, mp_component_view(components->items[i]->packed).kind, sizeof *same_kind);
        MP_PUSH(&lint->arena, same_kind, components->items[i]);
    }
}

const char *mp_lint_kind_text(const struct mp_lint_end *end) {
    return mp_selector_is_wildcard(end->subject->kind) ? "any component" : end->subject->kind;
}

static bool take_own(struct mp_lint *lint, struct mp_subject *subject) {
    const struct mp_definitions *own = mp_map_get(&lint->own_kinds, subject->kind);
    if (!own)
        return false;
    subject->own = *own;
    for (size_t i = 0; i < own->count; i++)
        subject->is_annotation |= mp_component_view(own->items[i]->packed).is_annotation;
    return true;
}

/* Once the steps are used up, a pattern is taken to match. */
static bool matches_some_kind(struct mp_lint *lint, const struct mp_subject *subject, bool is_own) {
    if (mp_pattern_is_literal(subject->kind))
        return false;
    if (!mp_selector_spend(&lint->pattern_steps_left, strlen(subject->kind)))
        return true;
    struct mp_strings kinds = {0};
    for (size_t i = 0; is_own && i < lint->home->components.count; i++)
        MP_PUSH(&lint->arena, &kinds, lint->home->components.items[i]->name);
    if (kinds.count == 0)
        kinds = mp_model_index_kinds(&lint->arena, lint->options->model_index, subject->model);
    struct mp_pattern *pattern = mp_pattern_new(subject->kind);
    bool matches = false;
    for (size_t i = 0; !matches && i < kinds.count; i++)
        matches = !mp_selector_spend(&lint->pattern_steps_left, 1 + strlen(kinds.items[i])) ||
                  mp_pattern_matches(pattern, kinds.items[i]);
    mp_pattern_free(pattern);
    return matches;
}

/* A package may be a part of its model, so the model index is asked for what the package lacks. */
static enum mp_presence find(struct mp_lint *lint, struct mp_subject *subject, const char *version) {
    const struct mp_package *package = lint->home;
    struct mp_model_index *model_index = lint->options->model_index;
    if (mp_selector_is_wildcard(subject->kind))
        return MP_SUBJECT_SEVERAL;
    bool is_own = !strcmp(subject->model, package->name) && *package->name;
    if (mp_selector_selects(subject->model, package->name, &lint->pattern_steps_left) && take_own(lint, subject))
        return MP_SUBJECT_FOUND;
    if (mp_selector_is_wildcard(subject->model))
        return MP_SUBJECT_SEVERAL;

    bool has_model = is_own && package->components.count > 0;
    bool is_incomplete = is_own && lint->is_incomplete;
    if (!has_model || mp_model_index_may_have(model_index, subject->model, subject->kind)) {
        struct mp_model_index_component found =
            mp_model_index_find(&lint->arena, model_index, subject->model, version, subject->kind);
        subject->schema_texts = found.schemas;
        subject->is_annotation = found.is_annotation;
        has_model |= found.has_model;
        is_incomplete |= found.is_incomplete;
        if (found.has_kind)
            return MP_SUBJECT_FOUND;
    }
    if (has_model && matches_some_kind(lint, subject, is_own))
        return MP_SUBJECT_SEVERAL;
    if (is_incomplete)
        return MP_SUBJECT_UNREADABLE;
    if (!has_model && !strcmp(subject->model, MP_KUBERNETES) && mp_pattern_is_literal(subject->kind)) {
        subject->is_known_by_name = true;
        has_model = !mp_text_in(subject->kind, mp_kubernetes_kinds);
    }
    return has_model ? MP_SUBJECT_MISSING : MP_SUBJECT_NOT_LOADED;
}

struct mp_subject *mp_lint_subject(struct mp_lint *lint, const char *model, const char *version, const char *kind) {
    if (!strcmp(model, lint->home->name) || mp_selector_is_wildcard(version))
        version = "";
    const char *key = mp_arena_printf(&lint->arena, "%s\n%s\n%s", model, version, kind);
    struct mp_subject *subject = mp_map_get(&lint->subjects, key);
    if (!subject) {
        subject = mp_arena_alloc(&lint->arena, 1, sizeof *subject);
        *subject = (struct mp_subject){.model = model, .kind = kind};
        subject->presence = find(lint, subject, version);
        mp_map_put(&lint->arena, &lint->subjects, key, subject);
    }
    return subject;
}

static size_t schema_count(const struct mp_subject *subject) {
    return subject->own.count + subject->schema_texts.count;
}

static struct mp_schema *parse_schema(struct mp_lint *lint, const char *text) {
    return mp_schema_parse(&lint->arena, text, strlen(text));
}

/* A component that two subjects share is parsed once. */
static void parse_schemas(struct mp_lint *lint, struct mp_subject *subject) {
    subject->schemas = mp_arena_alloc(&lint->arena, schema_count(subject), sizeof *subject->schemas);
    for (size_t i = 0; i < subject->schema_texts.count; i++)
        subject->schemas[i] = parse_schema(lint, subject->schema_texts.items[i]);
    for (size_t i = 0; i < subject->own.count; i++) {
        void **slot = mp_map_slot_ptr(&lint->arena, &lint->schemas, subject->own.items[i]);
        struct mp_arena scratch = {0};
        if (!*slot)
            *slot = parse_schema(lint, mp_lean_schema_text(&scratch, subject->own.items[i]));
        subject->schemas[i] = *slot;
        mp_arena_free(&scratch);
    }
}

static bool is_better(const struct mp_field_path_result *a, const struct mp_field_path_result *b) {
    bool both_wrong = a->status >= MP_FIELD_PATH_UNKNOWN && b->status >= MP_FIELD_PATH_UNKNOWN;
    return both_wrong ? a->segment > b->segment : a->status < b->status;
}

struct mp_field_path_result mp_lint_resolve(struct mp_lint *lint, struct mp_subject *subject,
                                            const struct mp_strings *path) {
    struct mp_field_path_result best = mp_schema_resolve(&lint->arena, NULL, path);
    if (best.status == MP_FIELD_PATH_FOUND || schema_count(subject) > MAX_API_VERSIONS)
        return best;
    if (!subject->schemas)
        parse_schemas(lint, subject);
    for (size_t i = 0; i < schema_count(subject); i++) {
        struct mp_field_path_result result = mp_schema_resolve(&lint->arena, subject->schemas[i], path);
        if (i == 0 || is_better(&result, &best))
            best = result;
        else if (result.status == MP_FIELD_PATH_FOUND && result.types != best.types)
            best.types = 0;
    }
    return best;
}
