// SPDX-License-Identifier: Apache-2.0
/* Reads a relationship's selectors into the form that the rules work on. */
#include "base/text.h"
#include "validate/warnings/context.h"
#include "validate/warnings/rules.h"

#include <string.h>

enum {
    SIGNATURE_BYTES_PER_STEP = 32,
    FREE_PARTNERS = 16, /* that every item may be held against, whatever is left of the package's steps */
};

static const struct mp_node *list_at(const struct mp_node *object, const char *path) {
    const struct mp_node *list = mp_node_find(object, path);
    return mp_node_is(list, MP_ARRAY) ? list : NULL;
}

/* The server reads a null segment as "", and a null path as an empty one. */
static bool is_path(const struct mp_node *node) {
    MP_FOR_EACH (segment, node)
        if (segment->type != MP_STRING && segment->type != MP_NUMBER && segment->type != MP_NULL)
            return false;
    return node->type == MP_ARRAY || node->type == MP_NULL;
}

/* What is no path has an error of its own, and only keeps its position. A list of empty paths is filler. */
static struct mp_lint_refs read_refs(struct mp_lint *lint, const struct mp_node *list) {
    struct mp_lint_refs refs = {.node = list};
    bool is_filler = true;
    MP_FOR_EACH (path, list) {
        struct mp_lint_ref ref = {.node = path, .is_faulty = !is_path(path)};
        if (!ref.is_faulty)
            ref.segments = mp_field_path_segments(&lint->arena, path);
        is_filler &= path->type == MP_NULL || (path->type == MP_ARRAY && path->count == 0);
        MP_PUSH(&lint->arena, &refs, ref);
    }
    return is_filler ? (struct mp_lint_refs){0} : refs;
}

static struct mp_lint_end *read_end(struct mp_lint *lint, const struct mp_node *node, const struct mp_node *paths) {
    struct mp_lint_end *end = mp_arena_alloc(&lint->arena, 1, sizeof *end);
    *end = (struct mp_lint_end){.node = node,
                                .kind = mp_node_string(node, "kind"),
                                .model = mp_node_string(node, "model.name"),
                                .sources = read_refs(lint, list_at(paths, "mutatorRef")),
                                .sinks = read_refs(lint, list_at(paths, "mutatedRef"))};
    return end;
}

bool mp_lint_is_self(const struct mp_lint_end *entry) {
    return mp_text_equal_nocase(entry->kind, "self");
}

bool mp_lint_has_paths(const struct mp_lint_end *end) {
    return end->sources.count > 0 || end->sinks.count > 0;
}

struct mp_lint_end *mp_lint_third(const struct mp_lint_end *item) {
    if (item->match_from.count && !mp_lint_is_self(item->match_from.items[0]))
        return item->match_from.items[0];
    return item->match_to.count && !mp_lint_is_self(item->match_to.items[0]) ? item->match_to.items[0] : NULL;
}

struct mp_transfer mp_lint_transfer(struct mp_lint_end *from, struct mp_lint_end *to) {
    struct mp_transfer transfer = {from, to, 0};
    if (!from->sources.count || !to->sinks.count)
        transfer = (struct mp_transfer){to, from, 0};
    size_t sources = transfer.source->sources.count, sinks = transfer.sink->sinks.count;
    transfer.count = sources < sinks ? sources : sinks;
    return transfer.count ? transfer : (struct mp_transfer){0};
}

struct mp_location mp_lint_at_kind(const struct mp_lint_relationship *relationship, const struct mp_lint_end *end) {
    const struct mp_node *kind = mp_node_get(end->node, "kind");
    return mp_at_value(relationship->definition, kind ? kind : end->node);
}

static struct mp_lint_ends read_entries(struct mp_lint *lint, const struct mp_node *list) {
    struct mp_lint_ends entries = {0};
    MP_FOR_EACH (node, list) {
        struct mp_lint_end *entry = read_end(lint, node, node);
        if (*entry->kind || mp_lint_has_paths(entry))
            MP_PUSH(&lint->arena, &entries, entry);
    }
    return entries;
}

static void sign_refs(struct mp_buffer *out, const struct mp_lint_refs *refs) {
    for (size_t i = 0; i < refs->count; i++) {
        for (size_t k = 0; k < refs->items[i].segments.count; k++)
            mp_buffer_printf(out, "%s\t", refs->items[i].segments.items[k]);
        mp_buffer_putc(out, '\v');
    }
    mp_buffer_putc(out, '\n');
}

static void sign_end(struct mp_buffer *out, const struct mp_lint_end *end, const char *model) {
    mp_buffer_printf(out, "%s\n%s\n", model, end->kind);
    sign_refs(out, &end->sources);
    sign_refs(out, &end->sinks);
    sign_refs(out, &end->labels);
}

static const char *signature_of(struct mp_lint *lint, const struct mp_lint_end *item) {
    struct mp_buffer text = {0};
    sign_end(&text, item, *item->model ? item->model : lint->home->name);
    for (size_t i = 0; i < item->match_from.count; i++)
        sign_end(&text, item->match_from.items[i], "from");
    for (size_t i = 0; i < item->match_to.count; i++)
        sign_end(&text, item->match_to.items[i], "to");
    char *signature = mp_buffer_finish(&text, &lint->arena);
    void **slot = mp_map_slot(&lint->arena, &lint->signatures, signature);
    return *slot ? *slot : (*slot = signature);
}

static struct mp_lint_ends read_items(struct mp_lint *lint, const struct mp_node *list) {
    struct mp_lint_ends items = {0};
    MP_FOR_EACH (node, list) {
        if (node->type != MP_OBJECT)
            continue;
        struct mp_lint_end *item = read_end(lint, node, mp_node_get(node, "patch"));
        item->subject = mp_lint_subject(lint, item->model, mp_node_string(node, "model.model.version"), item->kind);
        item->labels = read_refs(lint, list_at(node, "match.refs"));
        item->match_from = read_entries(lint, list_at(node, "match.from"));
        item->match_to = read_entries(lint, list_at(node, "match.to"));
        item->signature = signature_of(lint, item);
        MP_PUSH(&lint->arena, &items, item);
    }
    return items;
}

/* A `match` names no model for its third component, so it is sought in those of both ends and in the package. */
static struct mp_subject *third_subject(struct mp_lint *lint, const char *kind, const struct mp_lint_end *item,
                                        const struct mp_lint_ends *others) {
    const char *models[] = {item->model, lint->home->name, others->count ? others->items[0]->model : item->model};
    struct mp_subject *best = NULL;
    for (size_t i = 0; i < MP_COUNT(models); i++) {
        struct mp_subject *subject = mp_lint_subject(lint, models[i], "", kind);
        if (subject->presence == MP_SUBJECT_FOUND)
            return subject;
        if (!best || (best->presence == MP_SUBJECT_MISSING && subject->presence != MP_SUBJECT_MISSING))
            best = subject;
    }
    return best;
}

static void find_entry_subjects(struct mp_lint *lint, const struct mp_lint_ends *items,
                                const struct mp_lint_ends *others) {
    for (size_t i = 0; i < items->count; i++) {
        const struct mp_lint_end *item = items->items[i];
        const struct mp_lint_ends *lists[] = {&item->match_from, &item->match_to};
        for (size_t side = 0; side < MP_COUNT(lists); side++)
            for (size_t k = 0; k < lists[side]->count; k++) {
                struct mp_lint_end *entry = lists[side]->items[k];
                entry->subject =
                    mp_lint_is_self(entry) ? item->subject : third_subject(lint, entry->kind, item, others);
            }
    }
}

bool mp_lint_denies(struct mp_lint *lint, const struct mp_lint_ends *deny, const struct mp_lint_end *item) {
    for (size_t i = 0; i < deny->count; i++) {
        const struct mp_lint_end *denial = deny->items[i];
        if (*denial->kind && mp_lint_selects(lint, denial->kind, item->kind) &&
            mp_lint_selects(lint, denial->model, *item->model ? item->model : lint->home->name))
            return true;
    }
    return false;
}

static bool afford_comparing(struct mp_lint *lint, const struct mp_lint_set *set) {
    const struct mp_lint_ends *lists[] = {&set->from, &set->to, &set->deny_from, &set->deny_to};
    size_t weight = 0, count = 0;
    for (size_t side = 0; side < MP_COUNT(lists); side++)
        for (size_t i = 0; i < lists[side]->count; i++, count++)
            weight += 1 + strlen(lists[side]->items[i]->signature) / SIGNATURE_BYTES_PER_STEP;
    if (count <= FREE_PARTNERS)
        return true;
    if (weight > lint->pair_steps_left / count)
        return false;
    lint->pair_steps_left -= weight * count;
    return true;
}

static void make_pairs(struct mp_lint *lint, struct mp_lint_set *set) {
    for (size_t i = 0; i < set->from.count; i++)
        set->from.items[i]->is_denied = mp_lint_denies(lint, &set->deny_from, set->from.items[i]);
    for (size_t k = 0; k < set->to.count; k++)
        set->to.items[k]->is_denied = mp_lint_denies(lint, &set->deny_to, set->to.items[k]);
    for (size_t i = 0; i < set->from.count; i++)
        for (size_t k = 0; k < set->to.count; k++)
            if (!set->from.items[i]->is_denied || !set->to.items[k]->is_denied)
                MP_PUSH(&lint->arena, &set->pairs, (struct mp_lint_pair){set->from.items[i], set->to.items[k]});
}

static struct mp_lint_set *read_set(struct mp_lint *lint, const struct mp_definition *definition,
                                    const struct mp_node *node) {
    struct mp_lint_set *set = mp_arena_alloc(&lint->arena, 1, sizeof *set);
    set->node = node;
    set->from = read_items(lint, list_at(node, "allow.from"));
    set->to = read_items(lint, list_at(node, "allow.to"));
    set->deny_from = read_items(lint, list_at(node, "deny.from"));
    set->deny_to = read_items(lint, list_at(node, "deny.to"));
    find_entry_subjects(lint, &set->from, &set->to);
    find_entry_subjects(lint, &set->to, &set->from);
    set->is_compared = afford_comparing(lint, set);
    if (set->is_compared) {
        make_pairs(lint, set);
        return set;
    }
    mp_findings_add(lint->findings, &mp_rule_not_checked, mp_at_value(definition, node),
                    "this set has too many items to check each of its %zu by %zu pairs", set->from.count,
                    set->to.count);
    mp_findings_help(lint->findings, "select the kinds with `*` or a pattern");
    return set;
}

struct mp_lint_relationship *mp_lint_read_relationship(struct mp_lint *lint, const struct mp_definition *definition) {
    struct mp_lint_relationship *relationship = mp_arena_alloc(&lint->arena, 1, sizeof *relationship);
    struct mp_relationship_view view = mp_relationship_view(definition->packed);
    relationship->definition = definition;
    relationship->view = view;
    relationship->policy = mp_policy_of(view.kind, view.type, view.sub_type);
    relationship->is_hierarchy =
        mp_text_equal_nocase(view.kind, "hierarchical") && mp_text_equal_nocase(view.type, "parent");
    /* On an alias, isAnnotation only describes the component that it adds. */
    relationship->is_annotation = mp_text_equal_nocase(view.sub_type, "annotation") ||
                                  (view.is_annotation && relationship->policy != MP_POLICY_ALIAS);
    MP_FOR_EACH (node, list_at(definition->packed, "selectors")) {
        struct mp_lint_set *set = read_set(lint, definition, node);
        MP_PUSH(&lint->arena, &relationship->sets, set);
    }
    return relationship;
}
