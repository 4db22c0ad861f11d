// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "graph/graph.h"

/* What the pictures of all formats have in common. */

#define MP_GRAPH_RED "#d1242f"

struct mp_graph_line_style {
    const char *name;
    const char *colour;
    const char *style;  /* as Graphviz calls it */
    const char *sample; /* stands for the line in a legend */
    const char *meaning;
};
extern const struct mp_graph_line_style mp_graph_line_styles[MP_LINE_CLASS_COUNT];

struct mp_graph_node_style {
    const char *name;
    const char *fill, *border;
    bool is_dashed;
};
extern const struct mp_graph_node_style mp_graph_node_styles[MP_GRAPH_FAULT + 1];
/* The style of the node's role, in its own colour if it has one. */
struct mp_graph_node_style mp_graph_node_style_of(struct mp_arena *arena, const struct mp_graph_node *node);

bool mp_graph_line_is_hierarchy(const struct mp_graph_line *line);
const char *mp_graph_line_colour(const struct mp_graph_line *line);

/* A label is a list of lines. Its text is still the user's. */
struct mp_strings mp_graph_node_label(struct mp_arena *arena, const struct mp_graph_node *node);
/* `first` may be "". */
struct mp_strings mp_graph_line_label(struct mp_arena *arena, const struct mp_graph_line *line, const char *first,
                                      const struct mp_graph_options *options);
/*
 * Many components without a line would crowd out the rest, so they are listed in one box. This is its label; when that
 * is empty, each is drawn on its own.
 */
struct mp_strings mp_graph_unlinked_label(struct mp_arena *arena, const struct mp_graph *graph);
bool mp_graph_node_is_unlinked(const struct mp_graph_node *node);

/* One line of a label, cut short if need be, with control characters and invalid bytes spelt out. */
const char *mp_graph_label_text(struct mp_arena *arena, const char *text);
