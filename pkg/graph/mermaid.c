// SPDX-License-Identifier: Apache-2.0
/* Writes a graph as a Mermaid flowchart. */
#include "graph/style.h"

#include <string.h>

/* Mermaid reads HTML, Markdown, directives and icon names even between quotes, so nearly every sign is an entity. */
static void add_label(struct mp_buffer *out, struct mp_arena *arena, struct mp_strings label) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 ,.-/()";
    mp_buffer_putc(out, '"');
    for (size_t i = 0; i < label.count; i++) {
        const char *text = mp_graph_label_text(arena, label.items[i]);
        const char *list_mark = text + strspn(text, " 0123456789"); /* as in "1. a" and "- a" */
        mp_buffer_puts(out, i ? "<br>" : "");
        for (const char *at = text; *at; at++) {
            bool starts_list = at == list_mark && strchr("-.)", *at);
            if ((unsigned char)*at >= 0x80 || (strchr(plain, *at) && !starts_list))
                mp_buffer_putc(out, *at);
            else
                mp_buffer_printf(out, "#%d;", *at);
        }
    }
    mp_buffer_puts(out, out->data[out->len - 1] == '"' ? " \"" : "\"");
}

/* Mermaid has one arrowhead for a line, and that shows where values go. So words say who is the parent. */
static const char *words_for(struct mp_arena *arena, const struct mp_graph_line *line) {
    if (mp_graph_line_is_hierarchy(line))
        return mp_arena_printf(arena, "%s of (%s)", line->flow == MP_FLOW_BACKWARD ? "parent" : "child",
                               line->sub_type);
    return line->class == MP_LINE_BINDING ? mp_arena_printf(arena, "%s binding", line->sub_type) : line->sub_type;
}

static const char *stroke_of(const struct mp_graph_line *line) {
    bool flows = line->flow != MP_FLOW_NONE;
    if (mp_graph_line_is_hierarchy(line))
        return flows ? "-->" : "---";
    if (line->class == MP_LINE_BINDING)
        return flows ? "==>" : "===";
    return flows ? "-.->" : "-.-";
}

static void add_line(struct mp_buffer *out, struct mp_arena *arena, const struct mp_graph_line *line,
                     const struct mp_graph_options *options) {
    mp_buffer_printf(out, "  n%zu %s|", (line->flow == MP_FLOW_BACKWARD ? line->to : line->from)->index,
                     stroke_of(line));
    add_label(out, arena, mp_graph_line_label(arena, line, words_for(arena, line), options));
    mp_buffer_printf(out, "| n%zu\n", (line->flow == MP_FLOW_BACKWARD ? line->from : line->to)->index);
}

static void add_line_colour(struct mp_buffer *out, const struct mp_graph *graph, const char *colour) {
    size_t start = out->len;
    for (size_t i = 0; i < graph->lines.count; i++)
        if (!strcmp(mp_graph_line_colour(graph->lines.items[i]), colour))
            mp_buffer_printf(out, "%s%zu", out->len > start ? "," : "  linkStyle ", i);
    if (out->len > start)
        mp_buffer_printf(out, " stroke:%s\n", colour);
}

void mp_graph_write_mermaid(struct mp_buffer *out, const struct mp_graph *graph,
                            const struct mp_graph_options *options) {
    struct mp_arena arena = {0};
    struct mp_strings unlinked = mp_graph_unlinked_label(&arena, graph);
    bool has_role[MP_COUNT(mp_graph_node_styles)] = {0};
    mp_buffer_puts(out, "flowchart LR\n");
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const struct mp_graph_node *node = graph->nodes.items[i];
        if (unlinked.count && mp_graph_node_is_unlinked(node))
            continue;
        mp_buffer_printf(out, "  n%zu(", node->index);
        add_label(out, &arena, mp_graph_node_label(&arena, node));
        mp_buffer_printf(out, "):::%s\n", mp_graph_node_styles[node->role].name);
        has_role[node->role] = true;
        struct mp_graph_node_style own = mp_graph_node_style_of(&arena, node);
        if (node->has_colour)
            mp_buffer_printf(out, "  style n%zu fill:%s,stroke:%s\n", node->index, own.fill, own.border);
    }
    if (unlinked.count) {
        mp_buffer_puts(out, "  unlinked[");
        add_label(out, &arena, unlinked);
        mp_buffer_puts(out, "]\n");
    }
    for (size_t i = 0; i < graph->lines.count; i++)
        add_line(out, &arena, graph->lines.items[i], options);
    for (size_t i = 0; i < MP_LINE_CLASS_COUNT; i++)
        add_line_colour(out, graph, mp_graph_line_styles[i].colour);
    add_line_colour(out, graph, MP_GRAPH_RED);
    for (size_t i = 0; i < MP_COUNT(has_role); i++) {
        const struct mp_graph_node_style *style = &mp_graph_node_styles[i];
        if (has_role[i])
            mp_buffer_printf(out, "  classDef %s fill:%s,stroke:%s,color:#1f2328%s\n", style->name, style->fill,
                             style->border, style->is_dashed ? ",stroke-dasharray:4" : "");
    }
    mp_arena_free(&arena);
}
