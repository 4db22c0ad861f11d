// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "eval/eval.h"
#include "scheme/triple.h"

/* How a selector's kind is held against a component's. */
enum mp_name_test {
    MP_NAME_EXACT,
    MP_NAME_STAR,  /* exact, or `*` */
    MP_NAME_LOOSE, /* `*`, or a regular expression that matches anywhere */
};

/* Which pairs a `deny` block takes away. */
enum mp_deny_test {
    MP_DENY_IGNORED,
    MP_DENY_THIS_SET,
    MP_DENY_ANY_SET,
    MP_DENY_STRICT, /* this set's, by whole kind and by registrant too */
};

/* How one policy chooses its pairs. */
struct mp_pair_policy {
    enum mp_name_test kind;
    bool admits; /* the definition must admit the pair, which also brings in model names */
    enum mp_deny_test deny;
};

/* Every way in which the engines differ. No other code asks which engine runs. */
struct mp_engine_traits {
    const char *name;

    /* The pass */
    bool has_first_stage;    /* hierarchies and bindings are worked out afresh, unreported, before the rest */
    bool fails_on_ambiguity; /* a definition with two possible readings fails the request */
    bool reports_additions;  /* each new instance is an action */
    bool merges_definitions; /* definitions with the same items give one instance */
    bool folds_case;         /* of triples, and of the word `self` */
    bool edges_take_any_type;

    /* Selectors */
    struct mp_pair_policy edge, binding, inventory, wallet;
    enum mp_name_test third_kind;
    bool absent_matches_all; /* an item without a kind or a model */
    bool reads_model_reference;
    bool needs_deny_key;

    /* The pair test */
    bool tries_reverse;
    bool pairs_shorter_list;
    bool unknown_strategy_is_equal;
    bool prints_like_go;
    bool contains_array_runs; /* else anything but two objects must be equal, and a null source passes */

    /* Bindings */
    bool link_passes_missing;
    size_t link_pairs;
    bool fills_links;

    /* Added parents */
    bool shares_parents;
    bool parents_as_sets;
    bool writes_any_field;

    /* Labels and aliases */
    bool labels_use_first_ref;
    bool labels_by_print;
    bool aliases_are_annotations;

    /* Writing */
    bool writes_null;
    bool undoes_deleted;
};

const struct mp_engine_traits *mp_engine_traits_of(enum mp_engine engine);
