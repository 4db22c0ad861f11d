// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/error.h"
#include "findings/findings.h"
#include "scheme/triple.h"

/* A model as a picture: a node for each kind of component, and a line for each pair that a relationship selects. */

enum mp_graph_node_role {
    MP_GRAPH_OWN,
    MP_GRAPH_FOREIGN, /* of another model */
    MP_GRAPH_SEVERAL, /* a wildcard or a pattern */
    MP_GRAPH_MISSING, /* named by a selector, and not in the model */
    MP_GRAPH_GROUP,   /* stands for each of its members */
    MP_GRAPH_FAULT,   /* no component: a broken file that has no line to mark */
};

struct mp_graph_node {
    size_t index;
    enum mp_graph_node_role role;
    const char *name;
    const char *detail; /* a second line, or "" */
    bool is_linked;
    struct mp_strings members;
    bool has_colour; /* of its component, or else of the model */
    uint32_t colour; /* 0xRRGGBB */
};

enum mp_graph_line_class {
    MP_LINE_INVENTORY, /* and any other hierarchy */
    MP_LINE_WALLET,
    MP_LINE_ALIAS,
    MP_LINE_EDGE,
    MP_LINE_BINDING,
    MP_LINE_SIBLING,
    MP_LINE_ANNOTATION,
    MP_LINE_CLASS_COUNT,
};

/* In a hierarchy `from` is the child. A binding is two lines, from each end to the third component. */
struct mp_graph_line {
    const struct mp_graph_node *from, *to;
    enum mp_graph_line_class class;
    const char *triple, *sub_type;
    enum mp_flow flow;        /* forward is from `from` to `to`; never MP_FLOW_VIA */
    struct mp_strings copies; /* each "SOURCE → SINK" */
    struct mp_strings files;
    struct mp_strings faults; /* rule ids; with any, the line is broken */
};

struct mp_graph {
    const char *title;
    MP_VEC(struct mp_graph_node *) nodes;
    MP_VEC(struct mp_graph_line *) lines;
    size_t broken; /* relationships, and unreadable files */
};

struct mp_graph_options {
    struct mp_strings around; /* kinds: only the relationships that have one of them */
    const char *own_model;    /* what an item without a model means, as in validation */
    bool shows_paths;
};

/* From a package and the findings of its validation. The graph lives in the arena, and borrows from the package. */
int mp_graph_build(struct mp_graph *out, struct mp_arena *arena, const struct mp_package *package,
                   const struct mp_findings *findings, const struct mp_graph_options *options, struct mp_error *err);

/* A crowded graph, with like lines from one kind to several made into one line to a list of them. It borrows. */
struct mp_graph mp_graph_fold(struct mp_arena *arena, const struct mp_graph *graph);

/* For short lists. `more` may be NULL. */
void mp_strings_add_distinct(struct mp_arena *arena, struct mp_strings *strings, const struct mp_strings *more);

/* These append the text. */
void mp_graph_write_dot(struct mp_buffer *out, const struct mp_graph *graph, const struct mp_graph_options *options);
void mp_graph_write_mermaid(struct mp_buffer *out, const struct mp_graph *graph,
                            const struct mp_graph_options *options);
/* Runs Graphviz's `dot`; without it, MP_ERR_SYSTEM. */
int mp_graph_write_svg(struct mp_buffer *out, const struct mp_graph *graph, const struct mp_graph_options *options,
                       struct mp_error *err);
/* Adds "nodes" and "edges" to an object. */
void mp_graph_describe(struct mp_arena *arena, struct mp_node *object, const struct mp_graph *graph);
