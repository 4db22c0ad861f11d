// SPDX-License-Identifier: Apache-2.0
/* Sources and sinks: whether they pair up, agree in type, and copy the right way. */
#include "base/text.h"
#include "validate/warnings/context.h"

#include <string.h>

static const char *const identities[] = {"displayName", "component.kind", "component.version",
                                         "configuration.metadata.name", NULL};
static const char *const own_names[] = {"configuration.name", "configuration.spec.name", NULL};

static const char *text_of(struct mp_lint *lint, const struct mp_lint_ref *ref) {
    return mp_field_path_format(&lint->arena, &ref->segments);
}

static void report_unpaired(struct mp_lint *lint, const struct mp_lint_end *end, const struct mp_lint_refs *refs,
                            const char *problem, const char *help) {
    if (!mp_lint_first(lint, &mp_rule_unpaired_refs, refs->node))
        return;
    mp_findings_add(lint->findings, &mp_rule_unpaired_refs, mp_at_key(end->relationship->definition, refs->node), "%s",
                    problem);
    mp_findings_help(lint->findings, "%s", help);
}

static void report_no_transfer(struct mp_lint *lint, const struct mp_lint_end *from, const struct mp_lint_end *to) {
    struct mp_arena *arena = &lint->arena;
    if (from->sources.count && to->sources.count) {
        report_unpaired(lint, to, &to->sources, "both sides have a mutatorRef, so nothing receives a value",
                        "rename it to mutatedRef on the side that is written to");
    } else if (from->sinks.count && to->sinks.count) {
        report_unpaired(lint, to, &to->sinks, "both sides have a mutatedRef, so nothing gives a value",
                        "rename it to mutatorRef on the side that is read from");
    } else {
        const struct mp_lint_end *lone = mp_lint_has_paths(from) ? from : to;
        const char *missing = lone->sources.count ? "mutatedRef" : "mutatorRef";
        const struct mp_lint_refs *refs = lone->sources.count ? &lone->sources : &lone->sinks;
        report_unpaired(lint, lone, refs, mp_arena_printf(arena, "the other side has no %s to pair this with", missing),
                        mp_arena_printf(arena, "give %s a %s of %zu path%s",
                                        mp_lint_kind_text(lone == from ? to : from), missing, refs->count,
                                        mp_plural(refs->count)));
    }
}

static bool is_all_paths(const struct mp_lint_refs *refs) {
    for (size_t i = 0; i < refs->count; i++)
        if (refs->items[i].node->type != MP_ARRAY)
            return false;
    return true;
}

static void check_lengths(struct mp_lint *lint, struct mp_transfer transfer) {
    const struct mp_lint_refs *sources = &transfer.source->sources, *sinks = &transfer.sink->sinks;
    if (sources->count == sinks->count || !is_all_paths(sources) || !is_all_paths(sinks))
        return;
    const struct mp_lint_refs *longer = sources->count > sinks->count ? sources : sinks;
    report_unpaired(lint, transfer.sink, longer,
                    mp_arena_printf(&lint->arena,
                                    "mutatorRef has %zu path%s and mutatedRef has %zu; they pair by position",
                                    sources->count, mp_plural(sources->count), sinks->count),
                    mp_arena_printf(&lint->arena, "give %s a partner, or remove it",
                                    text_of(lint, &longer->items[transfer.count])));
}

static void check_types(struct mp_lint *lint, struct mp_transfer transfer, size_t index, bool as_text) {
    const struct mp_lint_ref *source = &transfer.source->sources.items[index];
    const struct mp_lint_ref *sink = &transfer.sink->sinks.items[index];
    bool are_scalars = !((source->types | sink->types) & (MP_TYPE_OBJECT | MP_TYPE_ARRAY));
    bool agree = mp_schema_types_agree(source->types, sink->types) || (as_text && are_scalars);
    if ((agree && sink->types != MP_TYPE_ARRAY) || !mp_lint_first(lint, &mp_rule_type_mismatch, sink->node))
        return;
    struct mp_location location = mp_at_value(transfer.sink->relationship->definition, sink->node->last);
    if (agree)
        mp_findings_add(lint->findings, &mp_rule_type_mismatch, location,
                        "the sink %s is an array, which %s would replace whole", text_of(lint, sink),
                        text_of(lint, source));
    else
        mp_findings_add(lint->findings, &mp_rule_type_mismatch, location,
                        "the source %s is of type %s, but the sink %s is of type %s", text_of(lint, source),
                        mp_schema_types_text(&lint->arena, source->types), text_of(lint, sink),
                        mp_schema_types_text(&lint->arena, sink->types));
    if (sink->types == MP_TYPE_ARRAY)
        mp_findings_help(lint->findings, "go on to one element, or to a field of it: %s.0", text_of(lint, sink));
    else
        mp_findings_help(lint->findings,
                         "pair it with a field of the same type; `meshpack component paths` lists them");
}

static bool check_identity(struct mp_lint *lint, struct mp_transfer transfer, size_t index) {
    const struct mp_lint_ref *source = &transfer.source->sources.items[index];
    const struct mp_lint_ref *sink = &transfer.sink->sinks.items[index];
    const char *read = text_of(lint, source), *written = text_of(lint, sink);
    bool is_reference =
        mp_text_starts_with(read, "configuration.") && !mp_text_in(read, identities) && !mp_text_in(read, own_names);
    if (!is_reference || !mp_text_in(written, identities))
        return false;
    if (!mp_lint_first(lint, &mp_rule_swapped_refs, transfer.sink->sinks.node))
        return true;
    mp_findings_add(lint->findings, &mp_rule_swapped_refs,
                    mp_at_value(transfer.sink->relationship->definition, sink->node),
                    "%s of %s would overwrite the identity of %s, %s", read, mp_lint_kind_text(transfer.source),
                    mp_lint_kind_text(transfer.sink), written);
    mp_findings_help(lint->findings, "swap them: make %s the mutatorRef, and %s the mutatedRef", written, read);
    return true;
}

static void check_ends(struct mp_lint *lint, struct mp_lint_end *from, struct mp_lint_end *to) {
    struct mp_transfer transfer = mp_lint_transfer(from, to);
    if (!transfer.source) {
        if (mp_lint_has_paths(from) || mp_lint_has_paths(to))
            report_no_transfer(lint, from, to);
        return;
    }
    check_lengths(lint, transfer);
    /* The paths of an alias say where the child lies; nothing is copied. */
    if (transfer.sink->relationship->view->policy == MP_POLICY_ALIAS)
        return;
    const struct mp_node *row = mp_node_first(from->item ? from->item->matrix : NULL);
    for (size_t i = 0; i < transfer.count; i++, row = row ? row->next : NULL)
        if (!check_identity(lint, transfer, i) && transfer.sink->sinks.items[i].types)
            check_types(lint, transfer, i, mp_lint_has_strategy(row, "equal_as_strings"));
}

static void check_matches(struct mp_lint *lint, const struct mp_lint_ends *items) {
    for (size_t i = 0; i < items->count; i++) {
        const struct mp_lint_end *item = items->items[i];
        struct mp_lint_end absent = {.subject = &(struct mp_subject){.kind = "the other entry of this match"}};
        check_ends(lint, item->match_from.count ? item->match_from.items[0] : &absent,
                   item->match_to.count ? item->match_to.items[0] : &absent);
    }
}

static const struct mp_node *first_paths(const struct mp_lint_end *item) {
    const struct mp_lint_end *ends[] = {item, item->match_from.count ? item->match_from.items[0] : item,
                                        item->match_to.count ? item->match_to.items[0] : item};
    for (size_t i = 0; i < MP_COUNT(ends); i++)
        if (mp_lint_has_paths(ends[i]))
            return ends[i]->sources.count ? ends[i]->sources.node : ends[i]->sinks.node;
    return NULL;
}

static void check_annotation(struct mp_lint *lint, const struct mp_lint_ends *items) {
    for (size_t i = 0; i < items->count; i++) {
        const struct mp_node *paths = first_paths(items->items[i]);
        if (!paths)
            continue;
        mp_findings_add(lint->findings, &mp_rule_annotation_patch,
                        mp_at_key(items->items[i]->relationship->definition, paths),
                        "an annotation is only drawn, but this one has a %s", paths->key);
        mp_findings_help(lint->findings,
                         "remove the paths; or, to copy values, use another subType with isAnnotation: false");
    }
}

void mp_lint_pairs(struct mp_lint *lint, const struct mp_lint_relationship *relationship) {
    for (size_t i = 0; i < relationship->sets.count; i++) {
        const struct mp_lint_set *set = relationship->sets.items[i];
        if (relationship->is_annotation) {
            check_annotation(lint, &set->from);
            check_annotation(lint, &set->to);
            continue;
        }
        check_matches(lint, &set->from);
        check_matches(lint, &set->to);
        for (size_t k = 0; k < set->pairs.count; k++) {
            check_ends(lint, set->pairs.items[k].from, set->pairs.items[k].to);
            mp_lint_unset(lint, set->pairs.items[k]);
        }
    }
}
