// SPDX-License-Identifier: Apache-2.0
/* Whether a model already relates two components, and how that definition would take more paths. */
#include "author/relationship.h"
#include "author/rewrite.h"
#include "base/text.h"
#include "model/views.h"

#include <string.h>

/* Two items of one set. */
struct pair {
    struct mp_node *from, *to;
};

/* Two lists of paths that pair up by position. Either may be NULL. */
struct link {
    struct mp_node *sources, *sinks;
};

enum { SIDES = 2 }; /* only a binding has a link on both */

static bool name_covers(const char *written, const char *name) {
    return !*written || !strcmp(written, "*") || !strcmp(written, name);
}

static const char *third_kind(const struct mp_node *item, bool is_from) {
    return mp_node_string(mp_node_first(mp_node_find(item, is_from ? "match.to" : "match.from")), "kind");
}

/* The item that names the party, else the first that selects it. `via` is NULL unless it has to agree. */
static struct mp_node *item_for(const struct mp_node *list, const struct mp_endpoint *endpoint, const char *via,
                                bool is_from) {
    struct mp_node *wildcard = NULL;
    MP_FOR_EACH (item, list) {
        struct mp_selector_view view = mp_selector_view(item);
        if (!*view.kind || !name_covers(view.kind, endpoint->kind) || !name_covers(view.model, endpoint->model) ||
            (via && strcmp(via, third_kind(item, is_from)) != 0))
            continue;
        if (!strcmp(view.kind, endpoint->kind))
            return item;
        wildcard = wildcard ? wildcard : item;
    }
    return wildcard;
}

static bool select_pair(struct pair *out, const struct mp_node *block, const struct mp_draft *draft, const char *via) {
    *out = (struct pair){item_for(mp_node_get(block, "from"), &draft->from, via, true),
                         item_for(mp_node_get(block, "to"), &draft->to, via, false)};
    return out->from && out->to;
}

static bool set_covers(struct pair *out, const struct mp_node *set, const struct mp_draft *draft) {
    return !select_pair(out, mp_node_get(set, "deny"), draft, NULL) &&
           select_pair(out, mp_node_get(set, "allow"), draft, draft->via.kind);
}

static struct link link_between(const struct mp_node *reader, const struct mp_node *writer) {
    return (struct link){mp_node_get(reader, "mutatorRef"), mp_node_get(writer, "mutatedRef")};
}

static struct link link_of(struct pair pair, const struct mp_draft *draft, size_t side) {
    const struct mp_node *own = side ? pair.to : pair.from, *other = side ? pair.from : pair.to;
    if (draft->labels.count)
        return (struct link){mp_node_find(own, "match.refs"), mp_node_find(own, "match.refs")};
    if (draft->triple->flow != MP_FLOW_VIA)
        return link_between(mp_node_get(own, "patch"), mp_node_get(other, "patch"));
    const struct mp_node *first = mp_node_first(mp_node_find(own, "match.from"));
    const struct mp_node *last = mp_node_first(mp_node_find(own, "match.to"));
    return side ? link_between(last, first) : link_between(first, last);
}

static bool has_copy(struct link link, const struct mp_node *source, const struct mp_node *sink) {
    const struct mp_node *read = mp_node_first(link.sources), *written = mp_node_first(link.sinks);
    for (; read && written; read = read->next, written = written->next)
        if (mp_node_equal(read, source) && mp_node_equal(written, sink))
            return true;
    return false;
}

/* Counts the copies that `link` lacks, and with a rewrite adds them. */
static size_t add_missing(struct mp_rewrite *rewrite, struct link link, struct link wanted) {
    size_t missing = 0;
    const struct mp_node *source = mp_node_first(wanted.sources), *sink = mp_node_first(wanted.sinks);
    for (; source && sink; source = source->next, sink = sink->next) {
        if (has_copy(link, source, sink))
            continue;
        missing++;
        if (rewrite) {
            mp_rewrite_append(rewrite, link.sources, source);
            mp_rewrite_append(rewrite, link.sinks, sink);
        }
    }
    return missing;
}

struct search {
    struct mp_edit_session *session;
    const struct mp_draft *draft;
    const struct mp_node *new_set;
    struct pair wanted;
};

static size_t count_missing(const struct search *search, struct pair pair, size_t side) {
    return add_missing(NULL, link_of(pair, search->draft, side), link_of(search->wanted, search->draft, side));
}

/* More paths on an item would also bind its other partners, or all that a wildcard stands for. */
static bool takes_more_paths(const struct search *search, struct pair pair) {
    const struct mp_draft *draft = search->draft;
    if (draft->labels.count || draft->triple->policy == MP_POLICY_ALIAS || pair.from->parent->count > 1 ||
        pair.to->parent->count > 1 || strcmp(mp_selector_view(pair.from).kind, draft->from.kind) != 0 ||
        strcmp(mp_selector_view(pair.to).kind, draft->to.kind) != 0)
        return false;
    for (size_t side = 0; side < SIDES; side++) {
        struct link link = link_of(pair, draft, side);
        size_t missing = count_missing(search, pair, side);
        bool is_sound = mp_node_is(link.sources, MP_ARRAY) && mp_node_is(link.sinks, MP_ARRAY) &&
                        link.sources->count == link.sinks->count;
        if (missing && (!is_sound || (draft->via.kind && link.sinks->count + missing > MP_BINDING_MAX_COPIES)))
            return false;
        MP_FOR_EACH (sink, missing ? link_of(search->wanted, draft, side).sinks : NULL)
            MP_FOR_EACH (written, link.sinks)
                if (mp_node_equal(sink, written) &&
                    !has_copy(link, mp_node_at(link_of(search->wanted, draft, side).sources, sink->index), sink))
                    return false;
    }
    return true;
}

static void add_paths(struct mp_rewrite *rewrite, const struct search *search, struct pair pair) {
    static const char *const matrix_keys[] = {"matchStrategyMatrix", "match_strategy_matrix"};
    for (size_t side = 0; side < SIDES; side++) {
        struct link link = link_of(pair, search->draft, side);
        size_t rows = mp_node_count(link.sources);
        size_t added = add_missing(rewrite, link, link_of(search->wanted, search->draft, side));
        for (size_t i = 0; i < MP_COUNT(matrix_keys); i++) {
            struct mp_node *matrix = mp_node_get(pair.from, matrix_keys[i]);
            const struct mp_node *row = mp_node_first(mp_node_get(search->wanted.from, matrix_keys[i]));
            while (row && mp_node_is(matrix, MP_ARRAY) && matrix->count >= rows && matrix->count < rows + added)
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
    struct mp_node *selectors = mp_node_get(rewrite.roots[index], "selectors");
    struct pair pair;
    coverage.needs_all_paths = search->draft->triple->policy != MP_POLICY_EDGE;
    if (!coverage.needs_all_paths && mp_node_is(selectors, MP_ARRAY))
        mp_rewrite_append(&rewrite, selectors, search->new_set);
    else if (set_covers(&pair, mp_node_at(selectors, set_index), search->draft) && takes_more_paths(search, pair))
        add_paths(&rewrite, search, pair);
    coverage.widening = mp_rewrite_finish(&rewrite);
    if (coverage.widening.text) {
        coverage.kind = MP_COVERAGE_WIDENABLE;
        definition->root = definition->packed = rewrite.roots[index];
    }
    return coverage;
}

struct mp_coverage mp_draft_coverage(struct mp_edit_session *session, const struct mp_draft *draft,
                                     const struct mp_node *definition) {
    struct search search = {session, draft, mp_node_first(mp_node_get(definition, "selectors"))};
    search.wanted = (struct pair){mp_node_at_pointer(search.new_set, "/allow/from/0"),
                                  mp_node_at_pointer(search.new_set, "/allow/to/0")};
    struct mp_definition *first = NULL;
    size_t first_set = 0;
    for (size_t i = 0; i < session->package->relationships.count; i++) {
        struct mp_definition *other = session->package->relationships.items[i];
        if (strcmp(other->name, draft->triple->name) != 0)
            continue;
        MP_FOR_EACH (set, mp_relationship_view(other->packed).selectors) {
            struct pair pair;
            if (!set_covers(&pair, set, draft))
                continue;
            if (!count_missing(&search, pair, 0) && !count_missing(&search, pair, 1))
                return (struct mp_coverage){.kind = MP_COVERAGE_WHOLE, .by = other};
            first_set = first ? first_set : set->index;
            first = first ? first : other;
        }
    }
    return first ? widen(&search, first, first_set) : (struct mp_coverage){0};
}
