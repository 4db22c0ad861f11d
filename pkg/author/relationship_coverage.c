// SPDX-License-Identifier: Apache-2.0
/* Whether a model already relates two components, and how that definition would take more paths. */
#include "author/relationship.h"
#include "author/rewrite.h"
#include "base/text.h"
#include "model/relationship.h"

#include <string.h>

/* Two items of one set. */
struct pair {
    const struct mp_item *from, *to;
};

/* Two lists of paths that pair up by position. Either may be NULL. */
struct link {
    const struct mp_node *sources, *sinks;
};

enum { SIDES = 2 }; /* only a binding has a link on both */

/* The item that names the endpoint, else the first that selects it. `via` is NULL unless it has to agree. */
static const struct mp_item *item_for(const struct mp_items *items, const struct mp_endpoint *endpoint,
                                      const char *via) {
    const struct mp_item *first = NULL;
    for (size_t i = 0; i < items->count; i++) {
        const struct mp_item *item = &items->items[i];
        if (!item->kind || !*item->kind || (via && !mp_text_equal(via, mp_item_third_kind(item))))
            continue;
        if (!mp_selector_selects(item->kind, endpoint->kind, NULL) ||
            !mp_selector_selects(item->model, endpoint->model, NULL))
            continue;
        if (!strcmp(item->kind, endpoint->kind))
            return item;
        if (!first)
            first = item;
    }
    return first;
}

static bool is_denied(struct mp_arena *arena, const struct mp_items *items, const struct mp_endpoint *endpoint) {
    struct mp_deny deny = mp_deny_index(arena, items, endpoint->model);
    return mp_deny_selects(&deny, endpoint->model, endpoint->kind, NULL);
}

static bool set_covers(struct pair *out, struct mp_arena *arena, const struct mp_selector_set *set,
                       const struct mp_draft *draft) {
    out->from = item_for(&set->from, &draft->from, draft->via.kind);
    out->to = item_for(&set->to, &draft->to, draft->via.kind);
    if (!out->from || !out->to)
        return false;
    return !is_denied(arena, &set->deny_from, &draft->from) || !is_denied(arena, &set->deny_to, &draft->to);
}

/* The paths that read from one end: side 0 is `from`, and side 1 is `to`. */
static struct link link_of(struct pair pair, const struct mp_draft *draft, size_t side) {
    const struct mp_item *own = side ? pair.to : pair.from, *other = side ? pair.from : pair.to;
    if (draft->labels.count)
        return (struct link){own->label_refs.node, own->label_refs.node};
    if (draft->triple->flow != MP_FLOW_VIA)
        return (struct link){own->patch.sources.node, other->patch.sinks.node};
    const struct mp_match_entry *self = side ? &own->match_to : &own->match_from;
    const struct mp_match_entry *third = side ? &own->match_from : &own->match_to;
    return (struct link){self->refs.sources.node, third->refs.sinks.node};
}

static bool has_copy(struct link link, const struct mp_node *source, const struct mp_node *sink) {
    const struct mp_node *read = mp_node_first(link.sources), *written = mp_node_first(link.sinks);
    for (; read && written; read = read->next, written = written->next)
        if (mp_node_equal(read, source) && mp_node_equal(written, sink))
            return true;
    return false;
}

/* Counts the copies that `link` lacks, and with a rewrite adds them; `link` then lies in the rewrite's own tree. */
static size_t add_missing(struct mp_rewrite *rewrite, struct link link, struct link added) {
    size_t missing = 0;
    const struct mp_node *source = mp_node_first(added.sources), *sink = mp_node_first(added.sinks);
    for (; source && sink; source = source->next, sink = sink->next) {
        if (has_copy(link, source, sink))
            continue;
        missing++;
        if (rewrite) {
            mp_rewrite_append(rewrite, (struct mp_node *)link.sources, source);
            mp_rewrite_append(rewrite, (struct mp_node *)link.sinks, sink);
        }
    }
    return missing;
}

struct search {
    struct mp_edit_session *session;
    const struct mp_draft *draft;
    const struct mp_node *new_set;
    struct pair new_pair;
};

static size_t count_missing(const struct search *search, struct pair pair, size_t side) {
    return add_missing(NULL, link_of(pair, search->draft, side), link_of(search->new_pair, search->draft, side));
}

/* More paths on an item would also bind its other partners, or all that a wildcard stands for. */
static bool takes_more_paths(const struct search *search, struct pair pair) {
    const struct mp_draft *draft = search->draft;
    bool is_alone = pair.from->node->parent->count == 1 && pair.to->node->parent->count == 1;
    bool is_exact = !strcmp(pair.from->kind, draft->from.kind) && !strcmp(pair.to->kind, draft->to.kind);
    if (draft->labels.count || draft->triple->policy == MP_POLICY_ALIAS || !is_alone || !is_exact)
        return false;
    for (size_t side = 0; side < SIDES; side++) {
        struct link link = link_of(pair, draft, side), added = link_of(search->new_pair, draft, side);
        size_t missing = add_missing(NULL, link, added);
        if (!missing)
            continue;
        if (!link.sources || !link.sinks || link.sources->count != link.sinks->count)
            return false;
        if (draft->via.kind && link.sinks->count + missing > MP_BINDING_MAX_COPIES)
            return false;
        /* No sink may get a second source. */
        MP_FOR_EACH (sink, added.sinks)
            MP_FOR_EACH (written, link.sinks)
                if (mp_node_equal(sink, written) && !has_copy(link, mp_node_at(added.sources, sink->index), sink))
                    return false;
    }
    return true;
}

static void add_paths(struct mp_rewrite *rewrite, const struct search *search, struct pair pair) {
    static const char *const matrix_keys[] = {"matchStrategyMatrix", "match_strategy_matrix"};
    for (size_t side = 0; side < SIDES; side++) {
        struct link link = link_of(pair, search->draft, side);
        size_t rows = mp_node_count(link.sources);
        size_t new_rows = add_missing(rewrite, link, link_of(search->new_pair, search->draft, side));
        for (size_t i = 0; i < MP_COUNT(matrix_keys); i++) {
            struct mp_node *matrix = mp_node_get(pair.from->node, matrix_keys[i]);
            const struct mp_node *row = mp_node_first(mp_node_get(search->new_pair.from->node, matrix_keys[i]));
            while (row && mp_node_is(matrix, MP_ARRAY) && matrix->count >= rows && matrix->count < rows + new_rows)
                mp_rewrite_append(rewrite, matrix, row);
        }
    }
}

/* Sets are alternatives, so an edge gains one. In a hierarchy or a binding a second set fails a stock server. */
static struct mp_coverage widen(const struct search *search, struct mp_definition *definition, size_t set_index) {
    struct mp_edit_session *session = search->session;
    struct mp_coverage coverage = {.kind = MP_COVERAGE_FIXED, .by = definition};
    struct mp_rewrite rewrite = mp_rewrite_start(session->arena, session->package, definition->file);
    size_t index = 0;
    while (rewrite.definitions[index] != definition)
        index++;
    struct mp_node *selectors = mp_node_get_nocase(rewrite.roots[index], "selectors");
    const struct mp_relationship *copy = mp_relationship_read(session->arena, rewrite.roots[index]);
    struct pair pair;
    coverage.needs_all_paths = search->draft->triple->policy != MP_POLICY_EDGE;
    if (!coverage.needs_all_paths && mp_node_is(selectors, MP_ARRAY))
        mp_rewrite_append(&rewrite, selectors, search->new_set);
    else if (set_index < copy->sets.count &&
             set_covers(&pair, session->arena, &copy->sets.items[set_index], search->draft) &&
             takes_more_paths(search, pair))
        add_paths(&rewrite, search, pair);
    coverage.widening = mp_rewrite_finish(&rewrite);
    if (coverage.widening.text) {
        coverage.kind = MP_COVERAGE_WIDENABLE;
        definition->root = rewrite.roots[index];
        definition->packed = definition->root;
    }
    return coverage;
}

/* Whether any item of the set's `to` list, and not only the first that fits, has the paths of the new pair. */
static bool has_all_paths(const struct search *search, const struct mp_selector_set *set, struct pair pair) {
    for (size_t i = 0; i < set->to.count; i++) {
        pair.to = item_for(&(struct mp_items){&set->to.items[i], 1}, &search->draft->to, search->draft->via.kind);
        if (pair.to && !count_missing(search, pair, 0) && !count_missing(search, pair, 1))
            return true;
    }
    return false;
}

/* A set that selects the pair. */
struct covering_set {
    struct mp_definition *definition;
    const struct mp_selector_set *set;
    size_t index;
    struct pair pair;
};

struct mp_coverage mp_draft_coverage(struct mp_edit_session *session, const struct mp_draft *draft,
                                     struct mp_node *definition) {
    MP_VEC(struct covering_set) sets = {0};
    for (size_t i = 0; i < session->package->relationships.count; i++) {
        struct mp_definition *other = session->package->relationships.items[i];
        if (strcmp(other->name, draft->triple->name) != 0)
            continue;
        const struct mp_relationship *relationship = mp_relationship_read(session->arena, other->packed);
        for (size_t k = 0; k < relationship->sets.count; k++) {
            struct covering_set found = {other, &relationship->sets.items[k], k};
            if (set_covers(&found.pair, session->arena, found.set, draft))
                MP_PUSH(session->arena, &sets, found);
        }
    }
    if (!sets.count)
        return (struct mp_coverage){0};

    const struct mp_selector_set *new_set = mp_relationship_read(session->arena, definition)->sets.items;
    struct search search = {session, draft, new_set->node, {new_set->from.items}};
    for (size_t i = 0; i < new_set->to.count; i++) {
        search.new_pair.to = &new_set->to.items[i];
        struct mp_node *item = (struct mp_node *)search.new_pair.to->node;
        size_t by = 0;
        while (by < sets.count && !has_all_paths(&search, sets.items[by].set, sets.items[by].pair))
            by++;
        if (by < sets.count && item->parent->count == 1)
            return (struct mp_coverage){.kind = MP_COVERAGE_WHOLE, .by = sets.items[by].definition};
        if (by < sets.count)
            mp_node_remove(item);
    }
    return widen(&search, sets.items[0].definition, sets.items[0].index);
}
