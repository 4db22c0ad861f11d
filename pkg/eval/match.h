// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "eval/state.h"

/* What must hold between a source value and a sink value, as bits. */
enum mp_match_test {
    MP_TEST_EQUAL = 1,
    MP_TEST_NOT_NULL = 2,
    MP_TEST_PRINTED = 4,
    MP_TEST_CONTAINS = 8,
    MP_TEST_EQUAL_OR_MISSING = 16,
    MP_TEST_NEVER = 32,
};

/* The strategies of one row of a matrix, which may be NULL. */
unsigned mp_match_tests_of(const struct mp_engine_traits *traits, const struct mp_node *row);

struct mp_match {
    struct mp_pairs_of_paths paths;
    unsigned tests; /* for every pair of paths; 0 takes them from `matrix` */
    const struct mp_node *matrix;
    enum mp_read_mode mode;
    bool missing_source_is_empty, missing_sink_is_empty;
};

struct mp_design_component_pair {
    struct mp_design_component *first, *second;
};

struct mp_design_component_pairs {
    struct mp_design_component_pair *items;
    size_t count;
};

/*
 * The pairs of different components whose values pass, in the scratch arena. Sinks are filed by value and each source
 * looks in one place, so the work follows the number of components and of pairs found, and not their product.
 */
struct mp_design_component_pairs mp_eval_match(struct mp_evaluation *ev, const struct mp_match *match,
                                               struct mp_design_components first, struct mp_design_components second);
