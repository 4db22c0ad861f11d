// SPDX-License-Identifier: Apache-2.0
/* Finds components and relationships that a package defines twice. */
#include "validate/warnings/context.h"

#include <string.h>

/* Gives the definition that the slot already has. If it has none, it takes this one. */
static const struct mp_definition *earlier_in(void **slot, const struct mp_definition *definition) {
    const struct mp_definition *earlier = *slot;
    if (!earlier)
        *slot = (void *)definition;
    return earlier;
}

static void check_components(struct mp_lint *lint) {
    struct mp_map seen = {0};
    for (size_t i = 0; i < lint->package->components.count; i++) {
        const struct mp_definition *component = lint->package->components.items[i];
        struct mp_component_view view = mp_component_view(component->packed);
        if (!*view.kind || mp_definition_is_ignored(component))
            continue;
        const char *key = mp_arena_printf(&lint->arena, "%s\n%s", view.kind, view.api_version);
        const struct mp_definition *earlier = earlier_in(mp_map_slot(&lint->arena, &seen, key), component);
        if (!earlier)
            continue;
        mp_findings_add(lint->findings, &mp_rule_duplicate_definition,
                        mp_at_value(component, mp_node_find(component->packed, "component.kind")),
                        "%s is already defined with this API version, in %s; the server stores both", view.kind,
                        earlier->file->path);
        mp_findings_help(lint->findings, "delete one of the two");
    }
}

/* Paths have a direction of their own, so the same pair may be restated with `from` and `to` exchanged. */
static void **pair_slot(struct mp_lint *lint, struct mp_map *seen, struct mp_lint_pair pair) {
    struct mp_transfer transfer = mp_lint_transfer(pair.from, pair.to);
    if (transfer.source)
        pair = (struct mp_lint_pair){transfer.source, transfer.sink};
    bool says_little =
        !transfer.source && mp_selector_is_wildcard(pair.from->kind) && mp_selector_is_wildcard(pair.to->kind);
    bool is_apart = says_little || pair.to->relationship->is_annotation || pair.from->labels.count;
    const char *key[] = {pair.from->signature, pair.to->signature, is_apart ? pair.to->relationship->triple : NULL};
    return mp_map_slot_bytes(&lint->arena, seen, key, sizeof key);
}

static void check_pairs(struct mp_lint *lint, struct mp_map *seen, const struct mp_lint_set *set) {
    for (size_t i = 0; i < set->pairs.count; i++) {
        struct mp_lint_pair pair = set->pairs.items[i];
        const struct mp_definition *earlier = earlier_in(pair_slot(lint, seen, pair), set->relationship->definition);
        if (!earlier || !mp_lint_first(lint, &mp_rule_duplicate_definition, pair.to->node))
            continue;
        mp_findings_add(lint->findings, &mp_rule_duplicate_definition, mp_lint_at_kind(pair.to),
                        "the pair of %s and %s is already stated with the same paths, as %s in %s",
                        mp_lint_kind_text(pair.from), mp_lint_kind_text(pair.to), earlier->name, earlier->file->path);
        mp_findings_help(lint->findings, "keep one of the two");
    }
}

/* With no pair to go by, the description tells one relationship from another. */
static void check_empty(struct mp_lint *lint, struct mp_map *seen, const struct mp_definition *definition) {
    const char *key = mp_arena_printf(&lint->arena, "%s\n%s", definition->name,
                                      mp_node_string(definition->packed, "metadata.description"));
    const struct mp_definition *earlier = earlier_in(mp_map_slot(&lint->arena, seen, key), definition);
    if (!earlier)
        return;
    mp_findings_add(lint->findings, &mp_rule_duplicate_definition, mp_at_value(definition, NULL),
                    "this relationship repeats %s; the server stores both", earlier->file->path);
    mp_findings_help(lint->findings, "delete one of the two");
}

static void check_sibling_encodings(struct mp_lint *lint, const struct mp_lint_relationships *relationships) {
    const struct mp_definition *evaluated = NULL;
    for (size_t i = 0; !evaluated && i < relationships->count; i++)
        if (!strcmp(relationships->items[i]->definition->name, "hierarchical/sibling/matchlabels"))
            evaluated = relationships->items[i]->definition;
    for (size_t i = 0; evaluated && i < relationships->count; i++) {
        const struct mp_definition *definition = relationships->items[i]->definition;
        if (strcmp(definition->name, "sibling/matchlabels/tagsets") != 0)
            continue;
        mp_findings_add(lint->findings, &mp_rule_mixed_sibling_encoding,
                        mp_at_value(definition, mp_node_get(definition->packed, "kind")),
                        "this is %s, but %s spells siblings as %s", definition->name, evaluated->file->path,
                        evaluated->name);
        mp_findings_help(lint->findings, "use %s throughout; it is the one that the engines evaluate", evaluated->name);
    }
}

void mp_lint_duplicates(struct mp_lint *lint, const struct mp_lint_relationships *relationships) {
    struct mp_map empty = {0}, pairs = {0};
    check_components(lint);
    check_sibling_encodings(lint, relationships);
    for (size_t i = 0; i < relationships->count; i++) {
        const struct mp_lint_relationship *relationship = relationships->items[i];
        if (relationship->sets.count == 0)
            check_empty(lint, &empty, relationship->definition);
        for (size_t k = 0; k < relationship->sets.count; k++)
            check_pairs(lint, &pairs, relationship->sets.items[k]);
    }
}
