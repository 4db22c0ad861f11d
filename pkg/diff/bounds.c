// SPDX-License-Identifier: Apache-2.0
#include "diff/breaks.h"

enum direction { UPPER = -1, UNORDERED, LOWER };

static const struct sort {
    const char *keyword;
    const char *type;
    enum direction direction;
    const char *measure;
    const char *exclusive; /* a number of its own, or in draft 4 a flag on `keyword` */
} sorts[MP_BOUND_COUNT] = {
    {"minimum", "number", LOWER, "a value", "exclusiveMinimum"},
    {"maximum", "number", UPPER, "a value", "exclusiveMaximum"},
    {"minLength", "string", LOWER, "a length"},
    {"maxLength", "string", UPPER, "a length"},
    {"minItems", "array", LOWER, "a length"},
    {"maxItems", "array", UPPER, "a length"},
    {"minProperties", "object", LOWER, "a number of keys"},
    {"maxProperties", "object", UPPER, "a number of keys"},
    {"pattern", "string", UNORDERED},
};

static bool is_tighter(const struct sort *sort, struct mp_bound bound, struct mp_bound other) {
    if (!mp_node_is(bound.keyword, sort->direction == UNORDERED ? MP_STRING : MP_NUMBER))
        return false;
    if (sort->direction == UNORDERED)
        return !other.keyword;
    bool has_floor = sort->direction == LOWER && !sort->exclusive; /* no length is below 0 */
    if (!other.keyword && !has_floor)
        return true;
    double gain = (mp_node_double(bound.keyword, 0) - mp_node_double(other.keyword, 0)) * sort->direction;
    return gain > 0 || (gain == 0 && bound.excludes && !other.excludes);
}

void mp_bounds_add(struct mp_bounds *bounds, const struct mp_node *schema) {
    for (size_t i = 0; i < MP_BOUND_COUNT; i++) {
        const struct mp_node *exclusive = sorts[i].exclusive ? mp_node_get(schema, sorts[i].exclusive) : NULL;
        struct mp_bound given[] = {{mp_node_get(schema, sorts[i].keyword), mp_node_is_true(exclusive)},
                                   {exclusive, true}};
        for (size_t k = 0; k < MP_COUNT(given); k++)
            if (is_tighter(&sorts[i], given[k], bounds->each[i]))
                bounds->each[i] = given[k];
    }
}

const char *mp_bounds_type(size_t sort) {
    return sorts[sort].type;
}

const char *mp_bounds_tightening(struct mp_arena *arena, const struct mp_bounds *before, const struct mp_bounds *after,
                                 size_t sort) {
    struct mp_bound bound = after->each[sort];
    if (!is_tighter(&sorts[sort], bound, before->each[sort]))
        return NULL;
    const char *value = mp_difference_text(arena, bound.keyword);
    if (sorts[sort].direction == UNORDERED)
        return mp_arena_printf(arena, "must now match %s", value);
    const char *relationship = sorts[sort].direction == LOWER ? (bound.excludes ? "above" : "of at least")
                                                              : (bound.excludes ? "below" : "of at most");
    return mp_arena_printf(arena, "now needs %s %s %s", sorts[sort].measure, relationship, value);
}
