// SPDX-License-Identifier: Apache-2.0
/* Evaluates a design in passes until it stops changing, and makes the response. */
#include "eval/eval.h"

#include "base/text.h"
#include "eval/policies.h"

#include <string.h>
#include <time.h>

static bool is_switched_off(struct mp_evaluation *ev, const struct mp_relationship *relationship) {
    struct mp_strings parts = mp_text_split(&ev->scratch, relationship->lower_triple, '/');
    const struct mp_node *layer = mp_node_get(mp_node_find(ev->design, "preferences.layers.relationships"),
                                              mp_text_join(&ev->scratch, &parts, "-"));
    return mp_node_is(layer, MP_BOOL) && !mp_node_is_true(layer);
}

static void choose_definitions(struct mp_evaluation *ev) {
    struct mp_map models = {0};
    for (size_t i = 0; i < ev->classes.count; i++) {
        const struct mp_design_component_class *class = ev->classes.items[i];
        if (class->model && class->members.count)
            mp_map_put(&ev->scratch, &models, class->model, class);
    }
    ev->in_scope.items = NULL;
    ev->in_scope.count = 0;
    for (size_t i = 0; i < ev->scope->definitions.count; i++) {
        const struct mp_eval_definition *given = &ev->scope->definitions.items[i];
        const char *owner = mp_node_string(given->model ? given->model : mp_node_get(given->root, "model"), "name");
        if (!ev->scope->is_unfiltered && !mp_map_get(&models, owner))
            continue;
        if (given->view)
            ev->definitions[i] = given->view;
        else if (!ev->definitions[i])
            ev->definitions[i] = mp_relationship_of_definition(&ev->arena, given->root, given->model, given->origin);
        if (!is_switched_off(ev, ev->definitions[i]))
            MP_PUSH(&ev->arena, &ev->in_scope, ev->definitions[i]);
    }
    ev->result->definitions_in_scope = ev->in_scope.count;
}

/* A version that is no semantic version counts as 0.0.0. A pre-release is raised to its release. */
static void raise_version(struct mp_evaluation *ev) {
    const char *text = mp_node_string(ev->design, "version");
    if (*text == 'v')
        text++;
    size_t core_len = strcspn(text, "-+"), numbers[3] = {0};
    struct mp_strings parts = mp_text_split(&ev->scratch, mp_arena_strndup(&ev->scratch, text, core_len), '.');
    bool parses = parts.count && parts.count <= MP_COUNT(numbers);
    for (size_t i = 0; parses && i < parts.count; i++)
        parses = mp_text_to_size(&numbers[i], parts.items[i]);
    if (!parses)
        memset(numbers, 0, sizeof numbers);
    if (!parses || text[core_len] != '-')
        numbers[2]++;
    mp_node_set_string(&ev->arena, ev->design, "version",
                       mp_arena_printf(&ev->scratch, "%zu.%zu.%zu", numbers[0], numbers[1], numbers[2]));
}

static void load(struct mp_evaluation *ev, const struct mp_node *design) {
    ev->design = mp_node_borrow(&ev->arena, design);
    ev->definitions = mp_arena_alloc(&ev->arena, ev->scope->definitions.count + 1, sizeof *ev->definitions);
    mp_eval_start_report(ev);
    mp_eval_load_components(ev);
    MP_FOR_EACH (instance, mp_node_get(design, "relationships")) {
        if (instance->type == MP_OBJECT)
            mp_eval_keep_instance(ev, mp_node_borrow(&ev->arena, instance));
    }
    mp_eval_index(ev);
}

static struct mp_node *make_response(struct mp_evaluation *ev) {
    char timestamp[32] = "";
    time_t now = time(NULL);
    struct tm parts;
    if (gmtime_r(&now, &parts))
        (void)strftime(timestamp, sizeof timestamp, "%Y-%m-%dT%H:%M:%SZ", &parts);
    mp_eval_finish_report(ev);
    struct mp_node *response = mp_node_new(&ev->arena, MP_OBJECT);
    mp_node_set(&ev->arena, response, "design", ev->design);
    mp_node_set_string(&ev->arena, response, "schemaVersion", "");
    mp_node_set_string(&ev->arena, response, "timestamp", timestamp);
    mp_node_set(&ev->arena, response, "actions", ev->actions);
    mp_node_set(&ev->arena, response, "trace", ev->trace);
    return response;
}

int mp_eval_run(struct mp_eval_result *out, struct mp_arena *arena, const struct mp_node *design,
                const struct mp_eval_scope *scope, enum mp_engine engine, struct mp_error *err) {
    *out = (struct mp_eval_result){0};
    if (mp_eval_check_design(arena, design, err) < 0)
        return -1;
    struct mp_evaluation ev = {.traits = mp_engine_traits_of(engine), .scope = scope, .result = out, .err = err};
    load(&ev, mp_node_is_null(design) ? mp_node_new(arena, MP_OBJECT) : design);
    do {
        ev.needs_pass = false;
        mp_value_index_free(&ev.index);
        mp_eval_read_aliases(&ev);
        choose_definitions(&ev);
        mp_eval_pass(&ev);
        raise_version(&ev);
        mp_eval_complete_components(&ev);
        mp_eval_index(&ev);
        mp_eval_record_aliases(&ev);
        out->passes++;
    } while (ev.needs_pass && !ev.failed && out->passes < MP_EVAL_MAX_PASSES);
    out->settled = !ev.needs_pass;
    if (ev.failed)
        *out = (struct mp_eval_result){0};
    else
        out->response = make_response(&ev);
    mp_value_index_free(&ev.index);
    mp_arena_free(&ev.scratch);
    mp_arena_adopt(arena, &ev.arena);
    return ev.failed ? -1 : 0;
}
