// SPDX-License-Identifier: Apache-2.0
/* Finds the pairs of components whose values match, through a hash table. */
#include "eval/match.h"

#include "base/text.h"
#include "eval/value.h"

#include <string.h>

/* One component's values, one for each pair of paths. */
struct row {
    struct mp_design_component *component;
    const struct mp_node **values;
    uint64_t hash; /* of those that must be equal */
};

struct bucket {
    const struct row **items;
    size_t count;
};

/* Where a source's partners must be, in two buckets that have no row in common. */
struct candidates {
    struct bucket buckets[2];
};

struct table {
    struct mp_evaluation *ev;
    const struct mp_match *match;
    struct mp_arena arena;
    unsigned *tests;
    const struct mp_node *empty;
    struct mp_map buckets;
};

unsigned mp_match_tests_of(const struct mp_engine_traits *traits, const struct mp_node *row) {
    static const struct {
        const char *name;
        unsigned test;
    } strategies[] = {{"equal", MP_TEST_EQUAL},
                      {"not_null", MP_TEST_NOT_NULL},
                      {"equal_as_strings", MP_TEST_PRINTED},
                      {"to_contains_from", MP_TEST_CONTAINS}};
    if (!mp_node_is(row, MP_ARRAY))
        return MP_TEST_EQUAL;
    unsigned tests = 0;
    MP_FOR_EACH (strategy, row) {
        unsigned test = traits->unknown_strategy_is_equal ? MP_TEST_EQUAL : MP_TEST_NEVER;
        for (size_t i = 0; i < MP_COUNT(strategies); i++) {
            if (strcmp(strategy->text, strategies[i].name) == 0)
                test = strategies[i].test;
        }
        tests |= test;
    }
    return tests;
}

/* Only the first stage has a default for a missing value, and it does not give it to a null. */
static bool states_null(struct table *table, const struct mp_design_component *component,
                        const struct mp_strings *path) {
    struct mp_value_index *index = &table->ev->index;
    struct mp_strings concrete = mp_value_resolve(&table->arena, index, component->node, path, true);
    return mp_value_is_stated_null(index, component->node, &concrete);
}

/* NULL for a component that can pass with no other. */
static const struct row *read_row(struct table *table, struct mp_design_component *component, bool is_source) {
    const struct mp_match *match = table->match;
    const struct mp_strings *paths = is_source ? match->paths.sources : match->paths.sinks;
    struct row *row = mp_arena_alloc(&table->arena, 1, sizeof *row);
    *row = (struct row){component, mp_arena_alloc(&table->arena, match->paths.count, sizeof *row->values), 0};
    for (size_t i = 0; i < match->paths.count; i++) {
        const struct mp_node *value = mp_eval_read(table->ev, component, &paths[i], match->mode);
        bool missing_is_empty = is_source ? match->missing_source_is_empty : match->missing_sink_is_empty;
        if (!value && missing_is_empty && !states_null(table, component, &paths[i]))
            value = table->empty;
        if ((table->tests[i] & MP_TEST_NEVER) || (!value && (table->tests[i] & MP_TEST_NOT_NULL)))
            return NULL;
        if (table->tests[i] & MP_TEST_EQUAL)
            row->hash = mp_value_hash_text(row->hash, ",") + mp_value_hash(value);
        if (table->tests[i] & MP_TEST_PRINTED)
            row->hash = mp_value_hash_text(row->hash, mp_value_print(&table->arena, table->ev->traits, value));
        row->values[i] = value;
    }
    return row;
}

/* Combines the row's hash with one value or member of one column, which gives a smaller bucket. */
static uint64_t narrow_key(const struct row *row, size_t column, const char *member, const struct mp_node *value) {
    return mp_value_hash_text(row->hash + column + 1, member) ^ mp_value_hash(value);
}

static bool is_scalar(const struct mp_node *value) {
    return value && value->type != MP_NULL && value->type != MP_ARRAY && value->type != MP_OBJECT;
}

static void file_under(struct table *table, uint64_t key, const struct row *row) {
    void **slot = mp_map_slot_bytes(&table->arena, &table->buckets, &key, sizeof key);
    if (!*slot)
        *slot = mp_arena_alloc(&table->arena, 1, sizeof(struct bucket));
    struct bucket *bucket = *slot;
    if (!bucket->count || bucket->items[bucket->count - 1] != row)
        MP_PUSH(&table->arena, bucket, row);
}

static struct bucket bucket_at(struct table *table, uint64_t key) {
    const struct bucket *bucket = *mp_map_slot_bytes(&table->arena, &table->buckets, &key, sizeof key);
    return bucket ? *bucket : (struct bucket){0};
}

/* Whether a sink that contains the source must have this very child: an element, or a scalar member. */
static bool must_be_contained(const struct mp_node *child) {
    return !child->key || is_scalar(child);
}

static void file_sink(struct table *table, const struct row *row) {
    file_under(table, row->hash, row);
    for (size_t i = 0; i < table->match->paths.count; i++) {
        const struct mp_node *value = row->values[i];
        bool contains = table->tests[i] & MP_TEST_CONTAINS;
        if ((table->tests[i] & MP_TEST_EQUAL_OR_MISSING) || (contains && is_scalar(value)))
            file_under(table, narrow_key(row, i, "", value), row);
        MP_FOR_EACH (child, contains ? value : NULL) {
            if (must_be_contained(child))
                file_under(table, narrow_key(row, i, child->key ? child->key : "", child), row);
        }
    }
}

static void keep_fewer(struct candidates *best, struct bucket one, struct bucket other) {
    if (one.count + other.count < best->buckets[0].count + best->buckets[1].count)
        *best = (struct candidates){{one, other}};
}

static struct candidates candidates_of(struct table *table, const struct row *row) {
    const struct bucket none = {0};
    struct candidates best = {{bucket_at(table, row->hash), none}};
    for (size_t i = 0; i < table->match->paths.count; i++) {
        const struct mp_node *value = row->values[i];
        if ((table->tests[i] & MP_TEST_EQUAL_OR_MISSING) && value)
            keep_fewer(&best, bucket_at(table, narrow_key(row, i, "", value)),
                       bucket_at(table, narrow_key(row, i, "", NULL)));
        if (!(table->tests[i] & MP_TEST_CONTAINS))
            continue;
        if (!mp_value_contains(table->ev->traits, value, value))
            return (struct candidates){0};
        if (is_scalar(value))
            keep_fewer(&best, bucket_at(table, narrow_key(row, i, "", value)), none);
        MP_FOR_EACH (child, value) {
            if (must_be_contained(child))
                keep_fewer(&best, bucket_at(table, narrow_key(row, i, child->key ? child->key : "", child)), none);
        }
    }
    return best;
}

static bool values_pass(struct table *table, unsigned tests, const struct mp_node *source, const struct mp_node *sink) {
    const struct mp_engine_traits *traits = table->ev->traits;
    if ((tests & MP_TEST_EQUAL) && !mp_value_equal(source, sink))
        return false;
    if ((tests & MP_TEST_EQUAL_OR_MISSING) && source && sink && !mp_value_equal(source, sink))
        return false;
    if ((tests & MP_TEST_CONTAINS) && !mp_value_contains(traits, sink, source))
        return false;
    return !(tests & MP_TEST_PRINTED) ||
           strcmp(mp_value_print(&table->arena, traits, source), mp_value_print(&table->arena, traits, sink)) == 0;
}

static void add_matches(struct mp_design_component_pairs *pairs, struct table *table, const struct row *source,
                        struct bucket sinks) {
    for (size_t i = 0; i < sinks.count; i++) {
        const struct row *sink = sinks.items[i];
        bool passes = sink->component != source->component;
        for (size_t j = 0; passes && j < table->match->paths.count; j++)
            passes = values_pass(table, table->tests[j], source->values[j], sink->values[j]);
        if (passes)
            MP_PUSH(&table->ev->scratch, pairs,
                    table->match->paths.reversed
                        ? (struct mp_design_component_pair){sink->component, source->component}
                        : (struct mp_design_component_pair){source->component, sink->component});
    }
}

struct mp_design_component_pairs mp_eval_match(struct mp_evaluation *ev, const struct mp_match *match,
                                               struct mp_design_components first, struct mp_design_components second) {
    struct mp_design_component_pairs pairs = {0};
    if (!match->paths.count || !first.count || !second.count || ev->failed)
        return pairs;
    struct mp_design_components sources = match->paths.reversed ? second : first,
                                sinks = match->paths.reversed ? first : second;
    struct table table = {.ev = ev, .match = match};
    table.empty = mp_node_new(&table.arena, MP_STRING);
    table.tests = mp_arena_alloc(&table.arena, match->paths.count, sizeof *table.tests);
    const struct mp_node *strategies = mp_node_first(match->matrix);
    for (size_t i = 0; i < match->paths.count; i++, strategies = strategies ? strategies->next : NULL)
        table.tests[i] = match->tests ? match->tests : mp_match_tests_of(ev->traits, strategies);
    for (size_t i = 0; i < sinks.count; i++) {
        const struct row *row = read_row(&table, sinks.items[i], false);
        if (row)
            file_sink(&table, row);
    }
    for (size_t i = 0; i < sources.count && mp_eval_has_room(ev, pairs.count); i++) {
        const struct row *row = read_row(&table, sources.items[i], true);
        if (!row)
            continue;
        struct candidates candidates = candidates_of(&table, row);
        add_matches(&pairs, &table, row, candidates.buckets[0]);
        add_matches(&pairs, &table, row, candidates.buckets[1]);
    }
    mp_arena_free(&table.arena);
    return ev->failed ? (struct mp_design_component_pairs){0} : pairs;
}
