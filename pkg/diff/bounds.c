// SPDX-License-Identifier: Apache-2.0
/* Finds the bounds on one value that became tighter, such as a maximum, a length or a first pattern. */
#include "diff/schema_walk.h"

#include <math.h>

enum direction { UPPER = -1, LOWER = 1 };

static const struct limit {
    const char *keyword;
    enum direction direction;
    const char *measure;
    const char *exclusive; /* a number of its own, or in draft 4 a flag on `keyword` */
} limits[] = {
    {"minimum", LOWER, "a value", "exclusiveMinimum"},
    {"maximum", UPPER, "a value", "exclusiveMaximum"},
    {"minLength", LOWER, "a length"},
    {"maxLength", UPPER, "a length"},
    {"minItems", LOWER, "a length"},
    {"maxItems", UPPER, "a length"},
    {"minProperties", LOWER, "a number of keys"},
    {"maxProperties", UPPER, "a number of keys"},
};

struct bound {
    const struct mp_node *keyword; /* NULL where there is none */
    bool excludes;
};

static bool is_tighter(const struct limit *limit, struct bound bound, struct bound other) {
    if (!mp_node_is(bound.keyword, MP_NUMBER))
        return false;
    bool has_floor = limit->direction == LOWER && !limit->exclusive; /* no length is below 0 */
    if (!other.keyword && !has_floor)
        return true;
    double gain = (mp_node_double(bound.keyword, 0) - mp_node_double(other.keyword, 0)) * limit->direction;
    return gain > 0 || (gain == 0 && bound.excludes && !other.excludes);
}

static struct bound tightest(const struct limit *limit, const struct mp_value_schema *value, bool only_binding) {
    struct bound best = {0};
    for (size_t i = 0; i < value->parts.count; i++) {
        const struct mp_node *schema = value->parts.items[i].node;
        if (only_binding && !value->parts.items[i].binding)
            continue;
        const struct mp_node *exclusive = limit->exclusive ? mp_node_get(schema, limit->exclusive) : NULL;
        struct bound given[] = {{mp_node_get(schema, limit->keyword), mp_node_is_true(exclusive)}, {exclusive, true}};
        for (size_t k = 0; k < MP_COUNT(given); k++)
            if (is_tighter(limit, given[k], best))
                best = given[k];
    }
    return best;
}

static const char *comparison_text(enum direction direction, bool excludes) {
    if (direction == LOWER)
        return excludes ? "above" : "of at least";
    return excludes ? "below" : "of at most";
}

/* Whether every number that fitted before is a multiple of `step`. */
static bool was_multiple(struct mp_diff_walk *walk, const struct mp_value_schema *before, double step) {
    double implied = before->types & MP_TYPE_FRACTION ? 0 : 1;
    mp_diff_spend(walk, before->parts.count);
    for (size_t i = 0; i < before->parts.count; i++) {
        double steps = mp_node_double(mp_node_get(before->parts.items[i].node, "multipleOf"), implied) / step;
        if (round(steps) >= 1 && fabs(steps - round(steps)) < 1e-9)
            return true;
    }
    return false;
}

static void add_break(struct mp_diff_walk *walk, const struct mp_value_schema *before, const struct mp_node *keyword,
                      const char *words) {
    if (!mp_keyword_applies(keyword->key, before->types))
        return;
    if (keyword->type != MP_BOOL)
        words = mp_arena_printf(&walk->scratch, "%s %s", words, mp_difference_text(&walk->scratch, keyword));
    mp_diff_add_break(walk, "tighter-bound", keyword, NULL, words);
}

/* An older alternative counts and a newer one does not, so that moving a bound into one is no break. */
void mp_diff_bounds(struct mp_diff_walk *walk, const struct mp_value_schema *before,
                    const struct mp_value_schema *after) {
    for (const struct limit *limit = limits; limit < limits + MP_COUNT(limits); limit++) {
        struct bound bound = tightest(limit, after, true);
        if (bound.keyword && is_tighter(limit, bound, tightest(limit, before, false)))
            add_break(walk, before, bound.keyword,
                      mp_arena_printf(&walk->scratch, "now needs %s %s", limit->measure,
                                      comparison_text(limit->direction, bound.excludes)));
    }
    bool had_pattern = mp_diff_keyword(before, "pattern") != NULL;
    bool was_unique = false;
    for (size_t i = 0; i < before->parts.count; i++)
        was_unique |= mp_node_is_true(mp_node_get(before->parts.items[i].node, "uniqueItems"));
    for (size_t i = 0; i < after->parts.count && walk->work_left; i++) {
        const struct mp_node *schema = after->parts.items[i].node;
        if (!after->parts.items[i].binding)
            continue;
        const struct mp_node *pattern = mp_node_get(schema, "pattern");
        if (mp_node_is(pattern, MP_STRING) && !had_pattern)
            add_break(walk, before, pattern, "must now match");
        const struct mp_node *unique = mp_node_get(schema, "uniqueItems");
        if (mp_node_is(unique, MP_BOOL) && mp_node_is_true(unique) && !was_unique)
            add_break(walk, before, unique, "must now have distinct elements");
        const struct mp_node *step = mp_node_get(schema, "multipleOf");
        if (step && mp_node_double(step, 0) > 0 && !was_multiple(walk, before, mp_node_double(step, 0)))
            add_break(walk, before, step, "must now be a multiple of");
    }
}
