// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "eval/eval.h"
#include "scheme/triple.h"

/* How a selector's kind is compared with a component's. */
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
    bool has_first_stage;     /* hierarchies and bindings are worked out afresh, unreported, before the rest */
    bool fails_on_ambiguity;  /* a definition with two possible readings fails the request */
    bool has_known_faults;    /* it mishandles the shapes of the rule engine-fault */
    bool reports_additions;   /* each new instance is an action */
    bool merges_by_items;     /* definitions with the same items give one instance, instead of only identical ones */
    bool folds_case;          /* triples are read in any case */
    bool edges_take_any_type; /* every definition of the kind `edge` is also evaluated as a non-binding edge */

    /* Selectors */
    struct mp_pair_policy edge, binding, inventory, wallet; /* how each of these policies chooses its pairs */
    enum mp_name_test third_kind; /* how the kind of a binding's third component is compared */
    bool absent_matches_all;      /* an item without a kind or a model matches every component, instead of none */
    bool reads_model_reference;   /* a component's `modelReference` comes before its `model` */
    bool needs_deny_key;          /* a selector set without the key `deny` admits no pair */

    /* The pair test */
    bool tries_reverse;             /* the sources may be on the `to` side */
    bool pairs_shorter_list;        /* sources without a sink are ignored, instead of ending the match */
    bool unknown_strategy_is_equal; /* an unknown match strategy means `equal`, instead of never matching */
    bool prints_like_go;            /* values become text as by Go's %v, instead of as JSON */
    bool contains_array_runs; /* to_contains_from looks for a run of elements, instead of an equal or null source */

    /* Bindings */
    bool link_passes_missing; /* a missing value matches anything, instead of counting as "" */
    size_t link_pairs;        /* how many pairs of paths of a link are compared */
    bool fills_links;         /* values are copied along the links of a binding */
    bool binds_once;          /* a definition binds three components once, however many of its items fit them */

    /* Added parents */
    bool shares_parents;   /* children that name the same missing parent get one, instead of one each */
    bool parents_as_sets;  /* the values that name a parent are compared without order or repeats */
    bool writes_any_field; /* a new parent gets values in any field, not only in displayName and configuration */
    bool indexes_are_keys; /* an index in a new parent's path makes an object with that key, instead of an array */

    /* Labels and aliases */
    bool labels_use_first_ref;        /* the first path of `from` is read on both sides, instead of each item's own */
    bool labels_by_print;             /* labels that print alike are equal, such as 1 and "1" */
    bool fails_on_label_arrays;       /* two arrays of labels with an equal element at one index fail the request */
    bool aliases_are_annotations;     /* the component of an alias is an annotation, whatever its definition says */
    bool reads_through_aliases;       /* an alias's configuration is its parent's field, instead of being missing */
    bool loses_bare_aliases;          /* an alias with no model, or with a path of one segment, gets no component */
    bool derives_alias_ids;           /* an alias's id follows from its parent and path, instead of being random */
    const char *alias_patch_strategy; /* written in the items of an alias, or NULL */

    /* Writing */
    bool writes_null;    /* a missing source writes null to its sink */
    bool undoes_deleted; /* a deleted instance resets the values that it copied */
};

const struct mp_engine_traits *mp_engine_traits_of(enum mp_engine engine);
