// SPDX-License-Identifier: Apache-2.0
/* Pairs the definitions of two packages, and says of each pair whether it is equal, changed, missing or extra. */
#include "diff/compare.h"

#include "base/map.h"
#include "base/text.h"
#include "base/uuid.h"
#include "diff/normalize.h"
#include "model/registrant.h"
#include "model/relationship.h"
#include "model/views.h"

#include <string.h>

enum {
    CANDIDATES = 8, /* definitions tried for the closest match; a bound keeps pairing linear */
    SHOWN_KINDS = 3 /* on each side of a relationship's label */
};

struct entry {
    const struct mp_definition *definition;
    const struct mp_node *content;
    const char *identity;
    const char *label;
    const char *fingerprint;
    struct entry *partner; /* on the other side; for an actual copy, the expected entry that it repeats */
    struct entry *next;    /* in a queue */
    bool copy;
    bool merged; /* its partner is another's */
    struct mp_dropped_keys dropped;
    struct mp_differences differences;
};

struct side {
    struct entry *items;
    size_t count;
    unsigned unseen_keys; /* from mp_dropped_unseen() */
};

static struct mp_strings sorted_kinds(struct mp_arena *arena, const struct mp_relationship *relationship, bool is_to) {
    struct mp_strings all = {0}, kinds = {0};
    for (size_t i = 0; i < relationship->sets.count; i++) {
        const struct mp_items *items = is_to ? &relationship->sets.items[i].to : &relationship->sets.items[i].from;
        for (size_t k = 0; k < items->count; k++)
            MP_PUSH(arena, &all, mp_item_kind(&items->items[k]));
    }
    mp_strings_sort(&all);
    for (size_t i = 0; i < all.count; i++)
        if (i == 0 || strcmp(all.items[i], all.items[i - 1]) != 0)
            MP_PUSH(arena, &kinds, all.items[i]);
    return kinds;
}

static const char *kinds_text(struct mp_arena *arena, struct mp_strings kinds) {
    return kinds.count ? mp_text_list(arena, kinds, SHOWN_KINDS) : "nothing";
}

/* Each part is counted, so that no text in one can pass for a boundary. */
static void add_identity(struct mp_buffer *identity, const char *const *parts, size_t count) {
    for (size_t i = 0; i < count; i++)
        mp_buffer_printf(identity, "%zu:%s", strlen(parts[i]), parts[i]);
    mp_buffer_putc(identity, '|');
}

static void name_relationship(struct mp_arena *arena, struct entry *entry, struct mp_buffer *identity) {
    const struct mp_relationship *view = mp_relationship_read(arena, entry->content);
    struct mp_strings from = sorted_kinds(arena, view, false), to = sorted_kinds(arena, view, true);
    add_identity(identity, (const char *const[]){view->kind, view->type, view->sub_type}, 3);
    add_identity(identity, from.items, from.count);
    add_identity(identity, to.items, to.count);
    entry->label = mp_arena_printf(arena, "relationship %s (%s to %s)", view->triple, kinds_text(arena, from),
                                   kinds_text(arena, to));
}

static void name_entry(struct mp_arena *arena, struct entry *entry) {
    enum mp_kind kind = entry->definition->kind;
    const char *name = mp_node_string(entry->content, "name");
    struct mp_buffer identity = {0};
    mp_buffer_puts(&identity, mp_kind_name(kind));
    if (kind == MP_KIND_RELATIONSHIP) {
        name_relationship(arena, entry, &identity);
    } else if (kind == MP_KIND_COMPONENT) {
        struct mp_component_view view = mp_component_view(entry->content);
        add_identity(&identity, (const char *const[]){view.kind, view.api_version}, 2);
        entry->label = *view.api_version ? mp_arena_printf(arena, "component %s (%s)", view.kind, view.api_version)
                                         : mp_arena_printf(arena, "component %s", view.kind);
    } else if (kind == MP_KIND_MODEL) {
        const char *version = mp_model_view(entry->content).version;
        entry->label = mp_arena_printf(arena, "model %s%s%s", name, *version ? " " : "", version);
    } else {
        const char *parts[] = {mp_node_string(entry->content, "kind"), mp_node_string(entry->content, "type"),
                               mp_node_string(entry->content, "subType"), name};
        add_identity(&identity, parts, MP_COUNT(parts));
        entry->label = mp_arena_printf(arena, "%s %s", mp_kind_name(kind), *name ? name : parts[0]);
    }
    entry->identity = mp_buffer_finish(&identity, arena);
}

static void add_entry(struct mp_arena *arena, struct side *side, const struct mp_definition *definition,
                      struct mp_compare_options options) {
    struct mp_node *content = mp_normalize(arena, definition, options);
    struct entry entry = {.definition = definition, .content = content};
    entry.dropped = mp_dropped_take(arena, definition->kind, content, side->unseen_keys);
    name_entry(arena, &entry);
    MP_PUSH(arena, side, entry);
}

static struct side side_of(struct mp_arena *arena, const struct mp_package *package, bool skip_ignored,
                           unsigned unseen_keys, struct mp_compare_options options) {
    struct side side = {.unseen_keys = unseen_keys};
    if (!package)
        return side;
    if (package->model)
        add_entry(arena, &side, package->model, options);
    for (size_t i = 0; i < package->components.count; i++)
        if (!skip_ignored || !mp_definition_is_ignored(package->components.items[i]))
            add_entry(arena, &side, package->components.items[i], options);
    for (size_t i = 0; i < package->relationships.count; i++)
        add_entry(arena, &side, package->relationships.items[i], options);
    for (size_t i = 0; i < package->connections.count; i++)
        add_entry(arena, &side, package->connections.items[i], options);
    return side;
}

/* The entries of one identity. */
struct group {
    const struct mp_node *first;
    bool differs;
};

static void group_entries(struct mp_map *groups, struct mp_arena *arena, struct side side) {
    for (size_t i = 0; i < side.count; i++) {
        struct group *group = mp_map_ensure(arena, groups, side.items[i].identity, sizeof *group);
        if (!group->first)
            group->first = side.items[i].content;
        else if (!group->differs)
            group->differs = !mp_node_equal(group->first, side.items[i].content);
    }
}

/* Hashing is most of a comparison's work, and is needed only where the entries of one identity are not all alike. */
static void add_fingerprints(struct mp_arena *arena, struct side expected, struct side actual) {
    struct mp_map groups = {0};
    const struct side sides[] = {expected, actual};
    for (size_t s = 0; s < MP_COUNT(sides); s++)
        group_entries(&groups, arena, sides[s]);
    for (size_t s = 0; s < MP_COUNT(sides); s++) {
        for (size_t i = 0; i < sides[s].count; i++) {
            struct entry *entry = &sides[s].items[i];
            const struct group *group = mp_map_get(&groups, entry->identity);
            entry->fingerprint = entry->identity;
            if (group->differs)
                entry->fingerprint =
                    mp_arena_printf(arena, "%s%s", entry->identity, mp_tree_fingerprint(entry->content).text);
        }
    }
}

static const char *key_of(const struct entry *entry, bool by_content) {
    return by_content ? entry->fingerprint : entry->identity;
}

/* From each key to the entries that have it and no partner yet, in their order. */
static struct mp_map queue_unpaired(struct mp_arena *arena, struct side side, bool by_content) {
    struct mp_map queues = {0};
    for (size_t i = side.count; i-- > 0;) {
        struct entry *entry = &side.items[i];
        if (entry->partner)
            continue;
        void **head = mp_map_slot(arena, &queues, key_of(entry, by_content));
        entry->next = *head;
        *head = entry;
    }
    return queues;
}

static void join(struct entry *expected, struct entry *actual) {
    expected->partner = actual;
    actual->partner = expected;
}

static void pair_equal(struct mp_arena *arena, struct side expected, struct side actual) {
    struct mp_map queues = queue_unpaired(arena, actual, true), seen = {0};
    for (size_t i = 0; i < expected.count; i++) {
        struct entry *entry = &expected.items[i];
        void **head = mp_map_slot(arena, &queues, entry->fingerprint);
        struct entry *match = *head;
        if (match) {
            *head = match->next;
            join(entry, match);
        }
        entry->copy = mp_map_get(&seen, entry->fingerprint) != NULL;
        mp_map_put(arena, &seen, entry->fingerprint, entry);
    }
}

static void mark_copy(struct entry *actual, struct entry *original) {
    actual->partner = original;
    actual->copy = original != NULL;
}

/* Marks unpaired entries that repeat an expected one. Relationships may share an identity and yet be distinct. */
static void mark_copies(struct mp_arena *arena, struct side expected, struct side actual, bool by_content) {
    struct mp_map originals = {0};
    for (size_t i = expected.count; i-- > 0;)
        if (by_content || expected.items[i].definition->kind == MP_KIND_COMPONENT ||
            expected.items[i].definition->kind == MP_KIND_CONNECTION)
            mp_map_put(arena, &originals, key_of(&expected.items[i], by_content), &expected.items[i]);
    for (size_t i = 0; i < actual.count; i++)
        if (!actual.items[i].partner)
            mark_copy(&actual.items[i], mp_map_get(&originals, key_of(&actual.items[i], by_content)));
}

/* Takes the entry with the fewest differences out of the queue at `head`. */
static void pair_with_closest(struct mp_arena *arena, struct entry *entry, void **head) {
    struct entry *best = NULL, *before_best = NULL, *previous = NULL, *candidate = *head;
    for (int tried = 0; candidate && tried < CANDIDATES; tried++) {
        struct mp_differences found = mp_tree_differences(arena, candidate->content, entry->content);
        if (!best || found.count < entry->differences.count) {
            best = candidate;
            before_best = previous;
            entry->differences = found;
        }
        previous = candidate;
        candidate = candidate->next;
    }
    if (!best)
        return;
    if (before_best)
        before_best->next = best->next;
    else
        *head = best->next;
    join(entry, best);
}

static void pair_changed(struct mp_arena *arena, struct side expected, struct side actual,
                         struct mp_compare_options options) {
    struct mp_map queues = queue_unpaired(arena, actual, false), partners = {0};
    for (size_t i = 0; i < expected.count; i++) {
        struct entry *entry = &expected.items[i];
        if (!entry->partner && !(options.partial && entry->definition->kind == MP_KIND_RELATIONSHIP))
            pair_with_closest(arena, entry, mp_map_slot(arena, &queues, entry->identity));
        if (entry->partner)
            mp_map_put(arena, &partners, entry->partner->fingerprint, entry);
    }
    /* A second copy of a relationship that has changed is a duplicate of it, not one that the package lacks. */
    for (size_t i = 0; i < actual.count; i++)
        if (!actual.items[i].partner)
            mark_copy(&actual.items[i], mp_map_get(&partners, actual.items[i].fingerprint));
}

/* Servers give a relationship a random id, but for those that merge repeats, which give it a hash of its content. */
static bool has_hashed_ids(const struct mp_package *actual) {
    for (size_t i = 0; actual && i < actual->relationships.count; i++)
        if (mp_uuid_is_hash(mp_node_string(actual->relationships.items[i]->packed, "id")))
            return true;
    return false;
}

/* What such a server hashes. */
static const char *merge_key(struct mp_arena *arena, const struct entry *entry) {
    struct mp_node *content = mp_node_borrow(arena, entry->content);
    mp_node_remove(mp_node_get(content, "status"));
    mp_node_remove(mp_node_get(content, "metadata"));
    return mp_arena_strdup(arena, mp_tree_fingerprint(content).text);
}

/* A relationship that the server would merge into a registered one can change that one, but never stand beside it. */
static void pair_merged(struct mp_arena *arena, struct side expected, struct side actual) {
    struct mp_map registered = {0};
    for (size_t i = 0; i < actual.count; i++)
        if (actual.items[i].definition->kind == MP_KIND_RELATIONSHIP && !actual.items[i].copy)
            mp_map_put(arena, &registered, merge_key(arena, &actual.items[i]), &actual.items[i]);
    for (size_t i = 0; i < expected.count; i++) {
        struct entry *entry = &expected.items[i];
        if (entry->partner || entry->copy || entry->definition->kind != MP_KIND_RELATIONSHIP)
            continue;
        struct entry *twin = mp_map_get(&registered, merge_key(arena, entry));
        if (!twin)
            continue;
        struct mp_differences differences = mp_tree_differences(arena, twin->content, entry->content);
        entry->merged = twin->partner != NULL;
        if (entry->merged) {
            entry->partner = twin;
            mp_dropped_add(&entry->dropped, arena, differences, false);
        } else {
            entry->differences = differences;
            join(entry, twin);
        }
    }
}

static void take_absent_as_dropped(struct mp_arena *arena, struct side expected, bool old_server) {
    for (size_t i = 0; i < expected.count; i++) {
        struct entry *entry = &expected.items[i];
        bool only_absent = entry->definition->kind != MP_KIND_CONNECTION; /* no upload carries one */
        for (size_t k = 0; k < entry->differences.count && only_absent; k++)
            only_absent = !entry->differences.items[k].before && entry->differences.items[k].after->key;
        if (only_absent) {
            mp_dropped_add(&entry->dropped, arena, entry->differences, old_server);
            entry->differences.count = 0;
        }
    }
}

static void add_pair(struct mp_arena *arena, struct mp_comparison *comparison, enum mp_pair_state state,
                     const struct entry *expected, const struct entry *actual) {
    size_t *counts[] = {[MP_PAIR_EQUAL] = &comparison->equal,
                        [MP_PAIR_CHANGED] = &comparison->changed,
                        [MP_PAIR_MISSING] = &comparison->missing,
                        [MP_PAIR_EXTRA] = &comparison->extra,
                        [MP_PAIR_DUPLICATED] = &comparison->duplicated};
    const struct entry *named = expected ? expected : actual;
    struct mp_pair pair = {.state = state, .kind = named->definition->kind, .label = named->label};
    pair.expected = expected ? expected->definition : NULL;
    pair.actual = actual ? actual->definition : NULL;
    if (state == MP_PAIR_CHANGED)
        pair.differences = named->differences;
    if (expected && state != MP_PAIR_DUPLICATED) {
        pair.dropped = expected->dropped;
        pair.merged = expected->merged;
        comparison->lossy += mp_dropped_loses_meaning(pair.dropped);
    }
    *counts[state] += 1;
    if (pair.kind == MP_KIND_CONNECTION) {
        comparison->connections.changed += state == MP_PAIR_CHANGED;
        comparison->connections.missing += state == MP_PAIR_MISSING;
        comparison->connections.extra += state == MP_PAIR_EXTRA;
        comparison->connections.duplicated += state == MP_PAIR_DUPLICATED;
    }
    MP_PUSH(arena, &comparison->pairs, pair);
}

struct mp_comparison mp_compare(struct mp_arena *arena, const struct mp_package *expected,
                                const struct mp_package *actual, struct mp_compare_options options) {
    unsigned unseen_keys = options.drops_keys ? mp_dropped_unseen(actual) : 0;
    options.rewritten_registrant = actual && actual->model && mp_registrant_is_rewritten(actual->model->packed);
    struct side expected_side = side_of(arena, expected, !options.both_files, unseen_keys, options);
    struct side actual_side = side_of(arena, actual, false, unseen_keys, options);
    add_fingerprints(arena, expected_side, actual_side);
    pair_equal(arena, expected_side, actual_side);
    mark_copies(arena, expected_side, actual_side, true);
    if (!options.both_files && (options.uploaded || has_hashed_ids(actual)))
        pair_merged(arena, expected_side, actual_side);
    pair_changed(arena, expected_side, actual_side, options);
    if (options.uploaded)
        take_absent_as_dropped(arena, expected_side, options.old_server);
    mark_copies(arena, expected_side, actual_side, false);

    struct mp_comparison comparison = {0};
    for (size_t i = 0; i < expected_side.count; i++) {
        const struct entry *entry = &expected_side.items[i];
        if (entry->partner)
            add_pair(arena, &comparison, entry->differences.count ? MP_PAIR_CHANGED : MP_PAIR_EQUAL, entry,
                     entry->partner);
        else if (!entry->copy || options.both_files)
            add_pair(arena, &comparison, MP_PAIR_MISSING, entry, NULL);
    }
    for (size_t i = 0; i < actual_side.count; i++) {
        const struct entry *entry = &actual_side.items[i];
        if (entry->copy)
            add_pair(arena, &comparison, MP_PAIR_DUPLICATED, entry->partner, entry);
        else if (!entry->partner && options.partial)
            comparison.set_aside += entry->definition->kind != MP_KIND_CONNECTION;
        else if (!entry->partner)
            add_pair(arena, &comparison, MP_PAIR_EXTRA, NULL, entry);
    }
    return comparison;
}

struct mp_comparison mp_compare_with_itself(struct mp_arena *arena, const struct mp_package *actual) {
    struct side side = side_of(arena, actual, false, 0, (struct mp_compare_options){0});
    add_fingerprints(arena, side, (struct side){0});
    struct mp_comparison comparison = {0};
    struct mp_map seen = {0};
    for (size_t i = 0; i < side.count; i++) {
        struct entry *entry = &side.items[i];
        void **slot = mp_map_slot(arena, &seen, key_of(entry, entry->definition->kind != MP_KIND_COMPONENT));
        add_pair(arena, &comparison, *slot ? MP_PAIR_DUPLICATED : MP_PAIR_EQUAL, NULL, entry);
        *slot = entry;
    }
    return comparison;
}
