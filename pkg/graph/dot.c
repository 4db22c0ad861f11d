// SPDX-License-Identifier: Apache-2.0
/* Writes a graph in Graphviz's DOT language. */
#include "graph/style.h"

#define FONT "fontname=\"Helvetica,Arial,sans-serif\""

enum { LINES_PER_STRING = 8 }; /* Graphviz refuses a quoted string of 16 KB, but joins several */

/* Graphviz reads both backslash escapes and XML entities in a label. `line_end` sets how the lines are aligned. */
static void add_label(struct mp_buffer *out, struct mp_arena *arena, struct mp_strings label, const char *line_end) {
    mp_buffer_puts(out, "label=\"");
    for (size_t i = 0; i < label.count; i++) {
        if (i && i % LINES_PER_STRING == 0)
            mp_buffer_puts(out, "\"\n      + \"");
        for (const char *at = mp_graph_label_text(arena, label.items[i]); *at; at++) {
            if (*at == '"' || *at == '\\')
                mp_buffer_putc(out, '\\');
            mp_buffer_putc(out, *at);
            if (*at == '&')
                mp_buffer_puts(out, "amp;");
        }
        if (label.count > 1)
            mp_buffer_puts(out, line_end);
    }
    mp_buffer_putc(out, '"');
}

static void add_node(struct mp_buffer *out, struct mp_arena *arena, const struct mp_graph_node *node) {
    struct mp_graph_node_style style = mp_graph_node_style_of(arena, node);
    mp_buffer_printf(out, "    n%zu [", node->index);
    add_label(out, arena, mp_graph_node_label(arena, node), "\\n");
    if (node->role != MP_GRAPH_OWN || node->has_colour)
        mp_buffer_printf(out, ", fillcolor=\"%s\", color=\"%s\"", style.fill, style.border);
    if (style.is_dashed)
        mp_buffer_puts(out, ", style=\"rounded,filled,dashed\"");
    if (node->role == MP_GRAPH_GROUP)
        mp_buffer_puts(out, ", shape=box3d, style=filled");
    mp_buffer_puts(out, node->role == MP_GRAPH_FAULT ? ", shape=note, style=filled];\n" : "];\n");
}

/* An arrowhead always means values. At a parent it comes on top of the diamond. */
static const char *head_of(const struct mp_graph_line *line) {
    if (line->class == MP_LINE_ALIAS)
        return line->flow == MP_FLOW_FORWARD ? "odiamondvee" : "odiamond";
    if (mp_graph_line_is_hierarchy(line))
        return line->flow == MP_FLOW_FORWARD ? "diamondvee" : "diamond";
    return line->flow == MP_FLOW_FORWARD ? "vee" : "none";
}

static void add_line(struct mp_buffer *out, struct mp_arena *arena, const struct mp_graph_line *line,
                     const struct mp_graph_options *options) {
    struct mp_strings label =
        mp_graph_line_label(arena, line, mp_graph_line_is_hierarchy(line) ? "" : line->sub_type, options);
    mp_buffer_printf(out, "    n%zu -> n%zu [color=\"%s\", style=%s, arrowhead=%s, arrowtail=%s", line->from->index,
                     line->to->index, mp_graph_line_colour(line), mp_graph_line_styles[line->class].style,
                     head_of(line), line->flow == MP_FLOW_BACKWARD ? "vee" : "none");
    if (label.count) {
        mp_buffer_printf(out, ", fontcolor=\"%s\", ", mp_graph_line_colour(line));
        add_label(out, arena, label, "\\n");
    }
    mp_buffer_puts(out, "];\n");
}

static void add_legend_row(struct mp_buffer *out, const char *colour, const char *sample, const char *meaning) {
    mp_buffer_printf(out, "    <tr><td><font color=\"%s\">%s</font></td><td align=\"left\">%s</td></tr>\n", colour,
                     sample, meaning);
}

/* Only what the picture has. No text of the user's goes in here. */
static void add_legend(struct mp_buffer *out, const struct mp_graph *graph) {
    bool has_class[MP_LINE_CLASS_COUNT] = {0}, has_values = false, has_fault = false;
    for (size_t i = 0; i < graph->lines.count; i++) {
        const struct mp_graph_line *line = graph->lines.items[i];
        has_class[line->class] = true;
        has_values |= line->flow != MP_FLOW_NONE;
        has_fault |= line->faults.count > 0;
    }
    mp_buffer_puts(out, "  label=<<table border=\"0\" cellspacing=\"0\">\n");
    for (size_t i = 0; i < MP_LINE_CLASS_COUNT; i++)
        if (has_class[i])
            add_legend_row(out, mp_graph_line_styles[i].colour, mp_graph_line_styles[i].sample,
                           mp_graph_line_styles[i].meaning);
    if (has_values)
        add_legend_row(out, "#1f2328", "──➤", "values are copied this way");
    if (has_fault)
        add_legend_row(out, MP_GRAPH_RED, "─✗─", "broken, by the rule named");
    mp_buffer_puts(out, "  </table>>;\n");
}

void mp_graph_write_dot(struct mp_buffer *out, const struct mp_graph *graph, const struct mp_graph_options *options) {
    struct mp_arena arena = {0};
    const struct mp_graph_node_style *own = &mp_graph_node_styles[MP_GRAPH_OWN];
    struct mp_strings unlinked = mp_graph_unlinked_label(&arena, graph);
    const char *title = graph->title;
    mp_buffer_printf(out,
                     "digraph model {\n"
                     "  graph [rankdir=LR, nodesep=0.25, ranksep=0.6, labeljust=l, fontsize=11, " FONT "];\n"
                     "  node [shape=box, style=\"rounded,filled\", fillcolor=\"%s\", color=\"%s\", fontsize=13, " FONT
                     "];\n"
                     "  edge [dir=both, fontsize=10, " FONT "];\n",
                     own->fill, own->border);
    if (graph->lines.count)
        add_legend(out, graph);
    mp_buffer_puts(out, "  subgraph cluster_model {\n    graph [peripheries=0, labelloc=t, fontsize=16, ");
    add_label(out, &arena, (struct mp_strings){&title, 1}, "");
    mp_buffer_puts(out, "];\n");
    for (size_t i = 0; i < graph->nodes.count; i++)
        if (!unlinked.count || !mp_graph_node_is_unlinked(graph->nodes.items[i]))
            add_node(out, &arena, graph->nodes.items[i]);
    if (unlinked.count) {
        mp_buffer_puts(out, "    unlinked [shape=note, style=solid, color=\"#8c959f\", fontsize=10, ");
        add_label(out, &arena, unlinked, "\\l");
        mp_buffer_puts(out, "];\n");
    }
    for (size_t i = 0; i < graph->lines.count; i++)
        add_line(out, &arena, graph->lines.items[i], options);
    mp_buffer_puts(out, "  }\n}\n");
    mp_arena_free(&arena);
}
