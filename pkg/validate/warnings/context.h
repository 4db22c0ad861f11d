// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "jsonschema/schema.h"
#include "model/relationship.h"
#include "model/views.h"
#include "validate/validate.h"
#include "validate/warnings/rules.h"

/* The work on one package. Everything below lives in its arena. */
struct mp_lint {
    struct mp_arena arena;
    struct mp_findings *findings;
    const struct mp_package *package;
    /* Gives the name and the components of the own model: `package`, or the model around it. */
    const struct mp_package *home;
    const struct mp_validate_options *options;
    struct mp_map own_kinds;   /* of struct mp_definitions */
    bool is_incomplete;        /* a component of the package cannot be read */
    struct mp_map alias_kinds; /* to the file that makes such components aliases */
    struct mp_map subjects;
    struct mp_map schemas;
    struct mp_map reported;
    struct mp_map signatures;
    struct mp_map unloaded_models; /* that the current relationship has a note about */
    size_t pair_steps_left;
    size_t pattern_steps_left;
};

enum mp_presence {
    MP_SUBJECT_FOUND,
    MP_SUBJECT_SEVERAL,    /* a wildcard or a pattern, which has no one schema */
    MP_SUBJECT_MISSING,    /* its model is here, and lacks it */
    MP_SUBJECT_NOT_LOADED, /* its model is not here */
    MP_SUBJECT_UNREADABLE, /* its model is here, with a faulty file that may be it */
};

/* The component that a selector names. */
struct mp_subject {
    enum mp_presence presence;
    const char *model;
    const char *kind;
    bool is_annotation;
    bool is_known_by_name; /* its model is Kubernetes, of which only the names of the kinds are here */
    /* One of these two has an item for each API version: components of the own model, or schemas of another. */
    struct mp_definitions own;
    struct mp_strings schema_texts;
    struct mp_schema **schemas; /* parsed when a path first needs them */
};

/* The structs below add what the rules find out to the view of model/relationship.h. */

struct mp_lint_ref {
    const struct mp_node *node;
    struct mp_strings segments;
    unsigned types;
    bool is_faulty;   /* it has a finding of its own */
    bool is_rootless; /* it starts at no field of a component, so it reads nothing in any design */
};

/* A mutatorRef, mutatedRef or match.refs. */
struct mp_lint_refs {
    const struct mp_node *node;
    struct mp_lint_ref *items;
    size_t count;
};

/* An item of a `from` or `to` list, or of a `match` inside one. */
struct mp_lint_end {
    const struct mp_lint_relationship *relationship;
    const struct mp_node *node;
    const struct mp_item *item; /* NULL for an entry of a `match` */
    const char *kind, *model;   /* "" when absent */
    struct mp_subject *subject; /* NULL for an entry of a `match` under `deny` */
    struct mp_refs refs;        /* without filler */
    struct mp_lint_refs sources, sinks, labels;
    struct mp_lint_ends {
        struct mp_lint_end **items;
        size_t count;
    } match_from, match_to;
    const struct mp_lint_end *third; /* the entry that names a binding's third component, or NULL */
    const char *signature;           /* of kind, model and paths; equal ones have one address */
    bool is_denied;                  /* by the deny list of its side */
    bool is_self;                    /* an entry that stands for its item */
};

struct mp_lint_pair {
    struct mp_lint_end *from, *to;
};

struct mp_lint_set {
    const struct mp_lint_relationship *relationship;
    const struct mp_selector_set *view;
    struct mp_lint_ends from, to, deny_from, deny_to;
    struct mp_deny from_denials, to_denials;
    bool is_compared;                  /* false when it has too many items to compare each with the others */
    MP_VEC(struct mp_lint_pair) pairs; /* that `deny` leaves */
};

struct mp_lint_relationship {
    const struct mp_definition *definition;
    const struct mp_relationship *view;
    const char *triple;    /* equal ones have one address */
    bool is_hierarchy;     /* hierarchical/parent, of any subType */
    bool is_annotation;    /* only drawn */
    bool fails_design;     /* a stock server answers with an error */
    bool must_stay_unread; /* Rego mishandles it, or would fail on it if it had `deny` and isAnnotation */
    MP_VEC(struct mp_lint_set *) sets;
};

struct mp_lint_relationships {
    struct mp_lint_relationship **items;
    size_t count;
};

/* Two ends, with the one whose values are copied first. */
struct mp_transfer {
    struct mp_lint_end *source, *sink;
    size_t count; /* of the paths that have a partner */
};

/* True the first time for a rule and a node: an item meets many others, and is reported once. */
bool mp_lint_first(struct mp_lint *lint, const struct mp_rule *rule, const struct mp_node *node);

/* subjects.c */
void mp_lint_index_kinds(struct mp_lint *lint);
struct mp_subject *mp_lint_subject(struct mp_lint *lint, const char *model, const char *version, const char *kind);
/* The best that any of the subject's schemas makes of a path. */
struct mp_field_path_result mp_lint_resolve(struct mp_lint *lint, struct mp_subject *subject,
                                            const struct mp_strings *path);
/* Such as "Pod", or "any component". */
const char *mp_lint_kind_text(const struct mp_lint_end *end);

/* relationship.c */
struct mp_lint_relationship *mp_lint_read_relationship(struct mp_lint *lint, const struct mp_definition *definition);
/* As the engines choose: forward if that is possible. `source` is NULL if nothing can be copied. */
struct mp_transfer mp_lint_transfer(struct mp_lint_end *from, struct mp_lint_end *to);
bool mp_lint_has_paths(const struct mp_lint_end *end);
/* Whether it belongs to an inventory or wallet that Rego passes over for want of `deny` or isAnnotation. */
bool mp_lint_lacks_keys(const struct mp_lint_set *set);
bool mp_lint_is_in_configuration(const struct mp_lint_ref *ref);
/* `row` is one of a match strategy matrix, or NULL. */
bool mp_lint_has_strategy(const struct mp_node *row, const char *strategy);
struct mp_location mp_lint_at_kind(const struct mp_lint_end *end);
/* The file's own node for one of the packed tree, which may have members that the file lacks. May be NULL. */
const struct mp_node *mp_lint_as_written(struct mp_lint *lint, const struct mp_definition *definition,
                                         const struct mp_node *node);

/* faults.c */
void mp_lint_index_aliases(struct mp_lint *lint);

/* unset.c */
void mp_lint_unset(struct mp_lint *lint, struct mp_lint_pair pair);

/* The checks, in the order in which they run. */
void mp_lint_fields(struct mp_lint *lint, const struct mp_definition *definition);
void mp_lint_refs(struct mp_lint *lint, const struct mp_definition *component);
void mp_lint_looks(struct mp_lint *lint);
void mp_lint_identity(struct mp_lint *lint);
void mp_lint_heading(struct mp_lint *lint, const struct mp_lint_relationship *relationship);
void mp_lint_selectors(struct mp_lint *lint, const struct mp_lint_relationship *relationship);
void mp_lint_paths(struct mp_lint *lint, const struct mp_lint_relationship *relationship);
void mp_lint_pairs(struct mp_lint *lint, const struct mp_lint_relationship *relationship);
void mp_lint_conflicts(struct mp_lint *lint, struct mp_lint_relationship *relationship);
void mp_lint_faults(struct mp_lint *lint, struct mp_lint_relationship *relationship);
void mp_lint_engines(struct mp_lint *lint, const struct mp_lint_relationship *relationship);
void mp_lint_hierarchy(struct mp_lint *lint, const struct mp_lint_relationships *relationships);
void mp_lint_duplicates(struct mp_lint *lint, const struct mp_lint_relationships *relationships);
