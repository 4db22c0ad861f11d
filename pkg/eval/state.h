// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/map.h"
#include "eval/value.h"
#include "model/relationship.h"

/* The design while it is evaluated. Only pkg/eval includes this. */

enum {
    MP_EVAL_MAX_PASSES = 5,      /* the server's */
    MP_EVAL_MAX_APPROVALS = 100, /* the server's, for each policy in each pass */
    MP_EVAL_MAX_GROUPS = 20,     /* the server's, of labels for each definition */
    MP_EVAL_MAX_PAIRS = 100000,  /* ours: two missing values are equal, so a typo can pair everything with everything */
};

struct mp_design_component;
struct mp_design_components {
    struct mp_design_component **items;
    size_t count;
};

/* Components that no selector can tell apart. */
struct mp_design_component_class {
    const char *kind;
    const char *model; /* NULL when the engine sees none */
    const char *registrant;
    struct mp_design_components members;
};

/* One component of the design. */
struct mp_design_component {
    struct mp_node *node;
    const char *id;
    struct mp_design_component_class *class;
    const struct mp_design_component *owner; /* for an alias: whose configuration it stands for, and where */
    struct mp_strings owner_path;
    bool is_new; /* added in this pass */
    bool removed;
};

/* One entry of design.relationships. */
struct mp_instance {
    struct mp_node *node;
    const struct mp_relationship *relationship;
    const char *id;
    const char *status;
    bool removed;
};

struct mp_instances {
    struct mp_instance **items;
    size_t count;
};

/* A change to one value, which waits for the end of its phase. */
struct mp_write {
    struct mp_design_component *component;
    struct mp_strings path;
    struct mp_node *value; /* NULL removes */
    struct mp_eval_copy copy;
};

struct mp_evaluation {
    const struct mp_engine_traits *traits;
    const struct mp_eval_scope *scope;
    struct mp_eval_result *result;
    struct mp_error *err;
    bool failed; /* the first failure stays, and later work is skipped */
    struct mp_arena arena;
    struct mp_arena scratch; /* emptied after each definition */

    struct mp_node *design;
    struct mp_design_components components;
    struct mp_map components_by_id;
    MP_VEC(struct mp_design_component_class *) classes;
    struct mp_map classes_by_name;
    struct mp_instances instances;
    struct mp_map instances_by_id;
    MP_VEC(const struct mp_relationship *) in_scope;
    const struct mp_relationship **definitions; /* beside the scope's; each is read when first in scope */
    struct mp_map registered;                   /* answers of find_component() */
    struct mp_map schemas;                      /* parsed, by the address of their text */
    struct mp_value_index index;                /* of the components; emptied whenever they change */
    struct mp_map name_tests;                   /* answers of regular expressions */

    MP_VEC(struct mp_write) writes;
    struct mp_node *actions;
    struct mp_node *trace;
    struct mp_map reported;
    bool quiet; /* in the first stage, whose actions the server does not see */
    bool needs_pass;
    size_t serial;
};

/* Stops the evaluation for a definition that the rego engine cannot read in one way only. */
void mp_eval_conflict(struct mp_evaluation *ev, const struct mp_relationship *relationship, const char *problem,
                      const char *help);
/* Whether work may go on with `count` pairs, instances or components. */
bool mp_eval_has_room(struct mp_evaluation *ev, size_t count);
/* An id that the design lacks. The same input gives the same ids. */
const char *mp_eval_fresh_id(struct mp_evaluation *ev);
/* Adds a key to a set; false if it was there. */
bool mp_eval_first_time(struct mp_arena *arena, struct mp_map *set, const char *key);

/* Components (design.c) */
void mp_eval_load_components(struct mp_evaluation *ev);
/* Drops removed components and instances, and sorts components into classes. */
void mp_eval_index(struct mp_evaluation *ev);
struct mp_design_component *mp_eval_find_component(const struct mp_evaluation *ev, const char *id);
/* A bare component with an item's kind and model, not yet in the design. */
struct mp_design_component *mp_eval_new_component(struct mp_evaluation *ev, const char *id, const struct mp_item *item);
void mp_eval_add_component(struct mp_evaluation *ev, struct mp_design_component *component);
void mp_eval_complete_components(struct mp_evaluation *ev);
/* The default that the component's schema gives for a path, or NULL. */
const struct mp_node *mp_eval_default(struct mp_evaluation *ev, const struct mp_design_component *component,
                                      const struct mp_strings *path);

enum mp_read_mode {
    MP_READ_LITERAL, /* through aliases; `_` is a key */
    MP_READ_LAST,    /* through aliases; `_` is the last element */
    MP_READ_FIRST_STAGE,
};
const struct mp_node *mp_eval_read(struct mp_evaluation *ev, const struct mp_design_component *component,
                                   const struct mp_strings *path, enum mp_read_mode mode);
/* Fails the evaluation if the first stage cannot read one of the paths. */
void mp_eval_check_wildcards(struct mp_evaluation *ev, const struct mp_relationship *relationship,
                             const struct mp_strings *paths, size_t count);

/* Instances and what is reported (actions.c) */
void mp_eval_start_report(struct mp_evaluation *ev);
void mp_eval_keep_instance(struct mp_evaluation *ev, struct mp_node *node);
/* Takes over the two lists of items. */
void mp_eval_add_instance(struct mp_evaluation *ev, const struct mp_relationship *definition, const char *id,
                          const char *status, struct mp_node *from, struct mp_node *to);
void mp_eval_set_status(struct mp_evaluation *ev, struct mp_instance *instance, const char *status);
void mp_eval_remove_instance(struct mp_evaluation *ev, struct mp_instance *instance);
void mp_eval_remove_component(struct mp_evaluation *ev, struct mp_design_component *component);
void mp_eval_report_component(struct mp_evaluation *ev, const struct mp_design_component *component);
void mp_eval_report_write(struct mp_evaluation *ev, const struct mp_write *write);
void mp_eval_finish_report(struct mp_evaluation *ev);
