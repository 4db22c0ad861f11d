// SPDX-License-Identifier: Apache-2.0
/* Finds the `$ref`s of a component's schema that lead nowhere. */
#include "jsonschema/inline.h"
#include "model/views.h"
#include "validate/warnings/context.h"

void mp_lint_refs(struct mp_lint *lint, const struct mp_definition *component) {
    const struct mp_node *text = mp_component_view(component->packed).schema;
    if (!mp_node_is(text, MP_STRING) || !mp_schema_may_have_refs(text->text))
        return;
    struct mp_arena arena = {0};
    struct mp_strings refs = mp_schema_dangling_refs(&arena, mp_json_parse(&arena, text->text, text->len, NULL));
    if (refs.count) {
        const char *more = refs.count > 1 ? mp_arena_printf(&arena, ", as do %zu more", refs.count - 1) : "";
        mp_findings_add(lint->findings, &mp_rule_dangling_ref, mp_at_value(component, text),
                        "the schema's $ref `%.200s` leads nowhere%s", refs.items[0], more);
        mp_findings_help(lint->findings, "put the schema that it names in its place, or under `definitions`");
    }
    mp_arena_free(&arena);
}
