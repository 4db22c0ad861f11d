// SPDX-License-Identifier: Apache-2.0
/* Checks and writes design files. */
#include "design/file.h"

#include "base/map.h"
#include "base/text.h"
#include "base/uuid.h"
#include "design/rules.h"
#include "doc/write.h"
#include "eval/eval.h"

#include <string.h>

/* A server does not ask for ids, but without them its result means nothing. */
static const struct mp_node *find_missing_id(struct mp_arena *arena, const struct mp_node *design,
                                             struct mp_error *err) {
    MP_FOR_EACH (node, mp_node_get(design, "components")) {
        if (!*mp_node_string(node, "id")) {
            mp_error_format(err, MP_ERR_INVALID, "%s has no id", mp_node_pointer(arena, node));
            mp_error_format_help(err, "give each component a UUID of its own, such as %s", mp_uuid_random().text);
            return node;
        }
    }
    return NULL;
}

static void part_repeated_ids(struct mp_doc *doc, const char *name, struct mp_findings *findings) {
    struct mp_arena *arena = &doc->arena;
    struct mp_node *list = mp_node_get(doc->roots.items[0], "components");
    struct mp_map first_by_id = {0};
    MP_VEC(struct mp_node *) kept = {0};
    MP_FOR_EACH (component, list) {
        const struct mp_node *id = mp_node_get(component, "id");
        void **slot = mp_map_slot(arena, &first_by_id, mp_text_lower(arena, id->text));
        const struct mp_node *first = *slot;
        bool is_copy = mp_node_equal(first, component);
        if (!is_copy)
            MP_PUSH(arena, &kept, component);
        if (!first) {
            *slot = component;
            continue;
        }
        mp_findings_add(findings, &mp_rule_repeated_component, (struct mp_location){name, doc, id, id->start, id->end},
                        "%s \"%s\" has the id of an earlier component, %s; %s",
                        mp_node_string(component, "component.kind"), mp_node_string(component, "displayName"),
                        mp_node_pointer(arena, first),
                        is_copy ? "it is an exact copy, and is left out" : "it is evaluated under a new id");
        mp_findings_help(findings, "%s, or use the design that --output saves",
                         is_copy ? "remove it" : "give it a UUID of its own");
        const char *seed = mp_arena_printf(arena, "%s %u", id->text, component->index);
        if (!is_copy)
            mp_node_set_string(arena, component, "id", mp_uuid_of(seed, strlen(seed)).text);
    }
    (void)mp_node_take_children(arena, list);
    for (size_t i = 0; i < kept.count; i++)
        mp_node_append(list, kept.items[i]);
}

int mp_design_check(struct mp_doc *doc, const char *name, struct mp_findings *findings, struct mp_error *err) {
    if (mp_doc_check(doc, name, err) < 0)
        return -1;
    const struct mp_node *fault = mp_eval_find_undecodable(&doc->arena, doc->roots.items[0], err);
    if (!fault)
        fault = find_missing_id(&doc->arena, doc->roots.items[0], err);
    if (fault) {
        struct mp_position position = mp_doc_position(doc, fault->start);
        return mp_error_wrap(err, "%s:%zu:%zu", name, position.line, position.column);
    }
    part_repeated_ids(doc, name, findings);
    return 0;
}

int mp_design_save(const char *path, const struct mp_node *design, struct mp_error *err) {
    if (mp_text_equal(path, "-")) {
        mp_error_format(err, MP_ERR_USAGE, "the design cannot go to standard output, which has the report");
        return mp_error_help(err, "name a file");
    }
    bool is_yaml = mp_text_ends_with_nocase(path, ".yaml") || mp_text_ends_with_nocase(path, ".yml");
    return mp_doc_save(path, design, is_yaml ? MP_YAML : MP_JSON, err);
}
