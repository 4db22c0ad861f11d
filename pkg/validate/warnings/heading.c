// SPDX-License-Identifier: Apache-2.0
/* Checks the top-level fields of a relationship. */
#include "base/fs.h"
#include "base/text.h"
#include "validate/warnings/context.h"

#include <string.h>

static const char *const kinds[] = {"edge", "hierarchical", "sibling", NULL};

/* The subTypes that are known for this kind and type; with `whole`, the triples that are known for this kind. */
static struct mp_strings known_triples_like(struct mp_lint *lint, const struct mp_relationship *view, bool whole) {
    struct mp_strings names = {0};
    size_t count = 0;
    const struct mp_triple *triples = mp_triples(&count);
    for (size_t i = 0; i < count; i++)
        if (!strcmp(triples[i].kind, view->kind) && (whole || !strcmp(triples[i].type, view->type)))
            MP_PUSH(&lint->arena, &names, whole ? triples[i].name : triples[i].sub_type);
    return names;
}

static void check_triple(struct mp_lint *lint, const struct mp_lint_relationship *relationship) {
    const struct mp_relationship *view = relationship->view;
    bool has_error = !mp_text_in(view->kind, kinds) || !*view->type || !*view->sub_type;
    if (has_error || mp_triple_find(view->kind, view->type, view->sub_type))
        return;
    struct mp_strings known = known_triples_like(lint, view, false);
    const char *part = known.count ? "subType" : "type";
    if (!known.count)
        known = known_triples_like(lint, view, true);
    const struct mp_triple *meant = mp_triple_nearest(view->kind, view->type, view->sub_type);
    mp_findings_add(lint->findings, &mp_rule_unknown_triple,
                    mp_at_value(relationship->definition, mp_node_get(view->root, part)),
                    "%s is not a kind/type/subType that Meshery knows", view->triple);
    if (meant)
        mp_findings_help(lint->findings, "use %s; `meshpack relationship triples` lists them all", meant->name);
    else
        mp_findings_help(lint->findings, "use one of %s", mp_text_join(&lint->arena, &known, ", "));
}

static void check_query(struct mp_lint *lint, const struct mp_definition *definition) {
    const struct mp_node *query = mp_node_get(definition->packed, "evaluationQuery");
    if (!*mp_node_text(query, ""))
        return;
    mp_findings_add(lint->findings, &mp_rule_evaluation_query, mp_at_value(definition, query),
                    "evaluationQuery is never read; the triple alone chooses the policy");
    mp_findings_help(lint->findings, "set it to \"\"");
    mp_edit_set(mp_findings_repair(lint->findings, definition->file), query,
                mp_node_new_string(&lint->findings->arena, ""));
}

static void check_selects_something(struct mp_lint *lint, const struct mp_lint_relationship *relationship) {
    const struct mp_definition *definition = relationship->definition;
    const struct mp_node *selectors = mp_node_get_nocase(definition->packed, "selectors");
    bool has_error = mp_node_get_nocase(definition->root, "selector") ||
                     (!mp_node_is_null(selectors) && !mp_node_is(selectors, MP_ARRAY));
    for (size_t i = 0; i < relationship->sets.count; i++)
        if (relationship->sets.items[i]->from.count && relationship->sets.items[i]->to.count)
            return;
    if (has_error)
        return;
    mp_findings_add(lint->findings, &mp_rule_no_selectors,
                    selectors ? mp_at_key(definition, selectors) : mp_at_value(definition, NULL),
                    "this relationship selects nothing: %s",
                    relationship->sets.count ? "no set has both an allow.from and an allow.to item"
                                             : "it has no selectors");
    mp_findings_help(lint->findings, "add a set with allow.from and allow.to, as `meshpack relationship new` does, or "
                                     "delete the file");
}

static void check_file_name(struct mp_lint *lint, const struct mp_lint_relationship *relationship) {
    const struct mp_relationship *view = relationship->view;
    const struct mp_file *file = relationship->definition->file;
    const char *prefix = mp_arena_printf(&lint->arena, "%s-%s-%s-", view->kind, view->type, view->sub_type);
    const char *name = mp_path_base(file->path);
    if (file->definition_count > 1 || (mp_text_starts_with(name, prefix) && name[strlen(prefix)] != '.'))
        return;
    mp_findings_add(lint->findings, &mp_rule_file_name, mp_at_value(relationship->definition, NULL),
                    "the file's name does not tell its triple");
    mp_findings_help(lint->findings, "name it %s<suffix>.json", prefix);
}

void mp_lint_heading(struct mp_lint *lint, const struct mp_lint_relationship *relationship) {
    check_triple(lint, relationship);
    check_query(lint, relationship->definition);
    check_selects_something(lint, relationship);
    if (lint->options->verbose)
        check_file_name(lint, relationship);
}
