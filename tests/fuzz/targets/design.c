// SPDX-License-Identifier: Apache-2.0
/* The first part is a design, and the others are the registered relationships and components. Both engines run. */
#include "base/text.h"
#include "doc/write.h"
#include "eval/eval.h"
#include "fuzz.h"
#include "parts.h"

static struct mp_eval_registered_component find_component(void *components, const char *kind, const char *model,
                                                          const char *api_version) {
    (void)model, (void)api_version;
    MP_FOR_EACH (component, components)
        if (mp_text_equal(mp_node_string(component, "component.kind"), kind))
            return (struct mp_eval_registered_component){component};
    return (struct mp_eval_registered_component){0};
}

static void evaluate(const struct mp_node *design, const struct mp_eval_scope *registry, enum mp_engine engine) {
    struct mp_arena arena = {0};
    struct mp_eval_result result;
    struct mp_error err = {0};
    const char *before = mp_json_text(&arena, design);
    if (fuzz_ok(mp_eval_run(&result, &arena, design, registry, engine, &err), &err)) {
        struct mp_buffer text = {0};
        mp_json_write(&text, result.response, 0);
        FUZZ_REQUIRE(mp_json_is_valid(text.data, text.len, NULL));
        mp_buffer_free(&text);
    }
    FUZZ_REQUIRE(mp_text_equal(before, mp_json_text(&arena, design)));
    mp_arena_free(&arena);
}

void fuzz_design(const char *data, size_t size) {
    struct mp_arena arena = {0};
    struct mp_entries parts = fuzz_parts(&arena, data, size);
    struct mp_node *components = mp_node_new(&arena, MP_ARRAY);
    struct mp_eval_scope registry = {.find_component = find_component, .context = components};
    for (size_t i = 1; i < parts.count; i++) {
        struct mp_node *root = fuzz_part_tree(&arena, &parts.items[i]);
        if (mp_node_get(root, "component"))
            mp_node_append(components, root);
        else if (mp_node_is(root, MP_OBJECT))
            MP_PUSH(&arena, &registry.definitions, (struct mp_eval_definition){.root = root});
    }
    const struct mp_node *design = parts.count ? fuzz_part_tree(&arena, &parts.items[0]) : NULL;
    if (mp_node_is(design, MP_OBJECT)) {
        evaluate(design, &registry, MP_ENGINE_REGO);
        evaluate(design, &registry, MP_ENGINE_GO);
    }
    mp_arena_free(&arena);
}
