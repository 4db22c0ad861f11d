// SPDX-License-Identifier: Apache-2.0
/* Adds what the rules need to the view of a relationship: components, marks on paths, and the pairs to check. */
#include "base/text.h"
#include "validate/warnings/context.h"

#include <string.h>

enum {
    SIGNATURE_BYTES_PER_STEP = 32,
    FREE_PARTNERS = 16, /* items with up to this many are checked whatever is left of the package's steps */
};

/* The server reads a null segment as "", and a null path as an empty one. */
static bool is_path(const struct mp_node *node) {
    MP_FOR_EACH (segment, node)
        if (segment->type != MP_STRING && segment->type != MP_NUMBER && segment->type != MP_NULL)
            return false;
    return node->type == MP_ARRAY || node->type == MP_NULL;
}

/* A value that is no path already has an error, and only keeps its position. */
static struct mp_lint_refs mark_paths(struct mp_lint *lint, struct mp_field_paths paths) {
    struct mp_lint_refs refs = {.node = paths.node};
    for (size_t i = 0; i < paths.count; i++) {
        struct mp_lint_ref ref = {.node = paths.nodes[i], .is_faulty = !is_path(paths.nodes[i])};
        if (!ref.is_faulty)
            ref.segments = paths.items[i];
        MP_PUSH(&lint->arena, &refs, ref);
    }
    return refs;
}

static struct mp_lint_end *new_end(struct mp_lint *lint, const struct mp_node *node, const char *kind,
                                   const struct mp_refs *refs) {
    struct mp_lint_end *end = mp_arena_alloc(&lint->arena, 1, sizeof *end);
    *end = (struct mp_lint_end){.node = node, .kind = kind ? kind : "", .model = ""};
    end->refs = mp_refs_without_filler(refs);
    end->sources = mark_paths(lint, end->refs.sources);
    end->sinks = mark_paths(lint, end->refs.sinks);
    return end;
}

bool mp_lint_has_paths(const struct mp_lint_end *end) {
    return end->sources.count > 0 || end->sinks.count > 0;
}

bool mp_lint_lacks_keys(const struct mp_lint_set *set) {
    const struct mp_relationship *view = set->relationship->view;
    return (view->policy == MP_POLICY_INVENTORY || view->policy == MP_POLICY_WALLET) &&
           (!set->view->has_deny || !mp_node_is(view->is_annotation, MP_BOOL));
}

bool mp_lint_is_in_configuration(const struct mp_lint_ref *ref) {
    return ref->segments.count && !strcmp(ref->segments.items[0], "configuration");
}

bool mp_lint_has_strategy(const struct mp_node *row, const char *strategy) {
    MP_FOR_EACH (each, row)
        if (!strcmp(each->text, strategy))
            return true;
    return false;
}

const struct mp_node *mp_lint_as_written(struct mp_lint *lint, const struct mp_definition *definition,
                                         const struct mp_node *node) {
    const struct mp_node *written = mp_node_at_pointer(definition->root, mp_node_pointer(&lint->arena, node));
    return mp_node_is(written, node->type) ? written : NULL;
}

struct mp_transfer mp_lint_transfer(struct mp_lint_end *from, struct mp_lint_end *to) {
    struct mp_pairs_of_paths pairs = mp_refs_pair(&from->refs, &to->refs, true);
    if (!pairs.count)
        return (struct mp_transfer){0};
    return pairs.reversed ? (struct mp_transfer){to, from, pairs.count} : (struct mp_transfer){from, to, pairs.count};
}

struct mp_location mp_lint_at_kind(const struct mp_lint_end *end) {
    const struct mp_node *kind = mp_node_get_nocase(end->node, "kind");
    return mp_at_value(end->relationship->definition, kind ? kind : end->node);
}

/* Leaves out entries that say nothing, and sets the owner's `third`. */
static struct mp_lint_ends mark_entries(struct mp_lint *lint, struct mp_lint_end *owner,
                                        const struct mp_match_entries *entries) {
    const struct mp_match_entry *third = mp_item_third(owner->item);
    struct mp_lint_ends ends = {0};
    for (size_t i = 0; i < entries->count; i++) {
        const struct mp_match_entry *entry = &entries->items[i];
        struct mp_lint_end *end = new_end(lint, entry->node, entry->kind, &entry->refs);
        if (!*end->kind && !mp_lint_has_paths(end))
            continue;
        end->relationship = owner->relationship;
        end->is_self = mp_match_entry_is_self(entry);
        if (third && third->node == entry->node)
            owner->third = end;
        MP_PUSH(&lint->arena, &ends, end);
    }
    return ends;
}

static const char *intern(struct mp_lint *lint, const char *text) {
    void **slot = mp_map_slot(&lint->arena, &lint->signatures, text);
    if (!*slot)
        *slot = (void *)text;
    return *slot;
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
    return intern(lint, mp_buffer_finish(&text, &lint->arena));
}

static struct mp_lint_ends mark_items(struct mp_lint *lint, const struct mp_lint_relationship *relationship,
                                      const struct mp_items *items) {
    struct mp_lint_ends ends = {0};
    for (size_t i = 0; i < items->count; i++) {
        const struct mp_item *item = &items->items[i];
        struct mp_lint_end *end = new_end(lint, item->node, item->kind, &item->patch);
        end->relationship = relationship;
        end->item = item;
        end->model = item->model ? item->model : "";
        end->subject = mp_lint_subject(lint, end->model, item->model_version, end->kind);
        end->labels = mark_paths(lint, mp_field_paths_without_filler(&item->label_refs));
        end->match_from = mark_entries(lint, end, &item->from_entries);
        end->match_to = mark_entries(lint, end, &item->to_entries);
        end->signature = signature_of(lint, end);
        MP_PUSH(&lint->arena, &ends, end);
    }
    return ends;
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
                entry->subject = entry->is_self ? item->subject : third_subject(lint, entry->kind, item, others);
            }
    }
}

/* How many others an item is compared with. Those of a plain edge meet only the other side. */
static size_t count_partners(const struct mp_lint_set *set) {
    enum mp_policy policy = set->relationship->view->policy;
    size_t denied = set->deny_from.count + set->deny_to.count;
    if (set->relationship->is_hierarchy || policy == MP_POLICY_BINDING || policy == MP_POLICY_LABELS)
        return denied + set->from.count + set->to.count;
    return denied + (set->from.count < set->to.count ? set->from.count : set->to.count);
}

/* Comparing takes time in the square of the number of items, so a package has a limited number of steps for it. */
static bool afford_comparing(struct mp_lint *lint, const struct mp_lint_set *set) {
    const struct mp_lint_ends *lists[] = {&set->from, &set->to, &set->deny_from, &set->deny_to};
    size_t weight = 0, count = count_partners(set);
    if (count <= FREE_PARTNERS)
        return true;
    for (size_t side = 0; side < MP_COUNT(lists); side++)
        for (size_t i = 0; i < lists[side]->count; i++)
            weight += 1 + strlen(lists[side]->items[i]->signature) / SIGNATURE_BYTES_PER_STEP;
    if (weight > lint->pair_steps_left / count)
        return false;
    lint->pair_steps_left -= weight * count;
    return true;
}

static void mark_denied(struct mp_lint *lint, const struct mp_lint_ends *ends, const struct mp_deny *deny) {
    for (size_t i = 0; i < ends->count; i++) {
        struct mp_lint_end *end = ends->items[i];
        end->is_denied = mp_deny_selects(deny, end->model, end->kind, &lint->pattern_steps_left);
    }
}

static void make_pairs(struct mp_lint *lint, struct mp_lint_set *set) {
    mark_denied(lint, &set->from, &set->from_denials);
    mark_denied(lint, &set->to, &set->to_denials);
    for (size_t i = 0; i < set->from.count; i++)
        for (size_t k = 0; k < set->to.count; k++)
            if (!set->from.items[i]->is_denied || !set->to.items[k]->is_denied)
                MP_PUSH(&lint->arena, &set->pairs, (struct mp_lint_pair){set->from.items[i], set->to.items[k]});
}

static struct mp_lint_set *mark_set(struct mp_lint *lint, const struct mp_lint_relationship *relationship,
                                    const struct mp_selector_set *view) {
    struct mp_lint_set *set = mp_arena_alloc(&lint->arena, 1, sizeof *set);
    set->relationship = relationship;
    set->view = view;
    set->from = mark_items(lint, relationship, &view->from);
    set->to = mark_items(lint, relationship, &view->to);
    set->deny_from = mark_items(lint, relationship, &view->deny_from);
    set->deny_to = mark_items(lint, relationship, &view->deny_to);
    set->from_denials = mp_deny_index(&lint->arena, &view->deny_from, lint->home->name);
    set->to_denials = mp_deny_index(&lint->arena, &view->deny_to, lint->home->name);
    find_entry_subjects(lint, &set->from, &set->to);
    find_entry_subjects(lint, &set->to, &set->from);
    set->is_compared = afford_comparing(lint, set);
    if (set->is_compared) {
        make_pairs(lint, set);
        return set;
    }
    mp_findings_add(lint->findings, &mp_rule_not_checked, mp_at_value(relationship->definition, view->node),
                    "this set has too many items to check each of its %zu by %zu pairs", set->from.count,
                    set->to.count);
    mp_findings_help(lint->findings, "select the kinds with `*` or a pattern");
    return set;
}

struct mp_lint_relationship *mp_lint_read_relationship(struct mp_lint *lint, const struct mp_definition *definition) {
    struct mp_lint_relationship *relationship = mp_arena_alloc(&lint->arena, 1, sizeof *relationship);
    const struct mp_relationship *view = mp_relationship_read(&lint->arena, definition->packed);
    relationship->definition = definition;
    relationship->view = view;
    relationship->triple = intern(lint, definition->name);
    relationship->is_hierarchy = mp_text_starts_with(view->lower_triple, "hierarchical/parent/");
    relationship->is_annotation = mp_relationship_is_only_drawn(view);
    for (size_t i = 0; i < view->sets.count; i++) {
        struct mp_lint_set *set = mark_set(lint, relationship, &view->sets.items[i]);
        MP_PUSH(&lint->arena, &relationship->sets, set);
    }
    return relationship;
}
