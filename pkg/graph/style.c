// SPDX-License-Identifier: Apache-2.0
/* The colours and labels that all formats of a graph share, and its JSON form. */
#include "graph/style.h"

#include "base/text.h"

#include <string.h>

enum {
    MAX_LABEL_BYTES = 200,
    MAX_LABEL_COPIES = 8,
    MAX_LONE_NODES = 6,
    LIST_WIDTH = 72,
    MAX_LIST_LINES = 40,
};

const struct mp_graph_line_style mp_graph_line_styles[] = {
    [MP_LINE_INVENTORY] = {"inventory", "#57606a", "solid", "──◆", "inventory: the parent (◆) contains the child"},
    [MP_LINE_WALLET] = {"wallet", "#9a6700", "dashed", "╌╌◆", "wallet: the parent (◆) carries the child"},
    [MP_LINE_ALIAS] = {"alias", "#1a7f37", "solid", "──◇", "alias: the child is a part of the parent (◇)"},
    [MP_LINE_EDGE] = {"non-binding", "#0969da", "solid", "───", "non-binding edge"},
    [MP_LINE_BINDING] = {"binding", "#8250df", "bold", "━━━", "binding: two ends meet in a third component"},
    [MP_LINE_SIBLING] = {"sibling", "#0a7d8c", "dotted", "┈┈┈", "siblings, by their labels"},
    [MP_LINE_ANNOTATION] = {"annotation", "#8c959f", "dashed", "╌╌╌", "annotation: only drawn"},
};

const struct mp_graph_node_style mp_graph_node_styles[] = {
    [MP_GRAPH_OWN] = {"component", "#eef4fc", "#3b6ea5", false},
    [MP_GRAPH_FOREIGN] = {"foreign", "#f6f8fa", "#8c959f", false},
    [MP_GRAPH_SEVERAL] = {"several", "#ffffff", "#8c959f", true},
    [MP_GRAPH_MISSING] = {"missing", "#ffebe9", MP_GRAPH_RED, true},
    [MP_GRAPH_GROUP] = {"group", "#dce8f8", "#3b6ea5", false},
    [MP_GRAPH_FAULT] = {"fault", "#ffebe9", MP_GRAPH_RED, false},
};

/* The colour with `percent` of it left, and the rest a grey of that `level`. */
static const char *blend(struct mp_arena *arena, uint32_t colour, unsigned percent, unsigned level) {
    unsigned channels[3] = {colour >> 16 & 0xFF, colour >> 8 & 0xFF, colour & 0xFF};
    for (size_t i = 0; i < MP_COUNT(channels); i++)
        channels[i] = (channels[i] * percent + level * (100 - percent)) / 100;
    return mp_arena_printf(arena, "#%02x%02x%02x", channels[0], channels[1], channels[2]);
}

/* The fill is pale, so that dark text stays readable. A border near white is darkened, so that it shows. */
struct mp_graph_node_style mp_graph_node_style_of(struct mp_arena *arena, const struct mp_graph_node *node) {
    struct mp_graph_node_style style = mp_graph_node_styles[node->role];
    if (node->has_colour) {
        bool is_near_white = (node->colour & 0xC0C0C0) == 0xC0C0C0;
        style.fill = blend(arena, node->colour, 15, 0xFF);
        style.border = blend(arena, node->colour, is_near_white ? 60 : 100, 0);
    }
    return style;
}

bool mp_graph_line_is_hierarchy(const struct mp_graph_line *line) {
    return line->class <= MP_LINE_ALIAS;
}

const char *mp_graph_line_colour(const struct mp_graph_line *line) {
    return line->faults.count ? MP_GRAPH_RED : mp_graph_line_styles[line->class].colour;
}

struct mp_strings mp_graph_node_label(struct mp_arena *arena, const struct mp_graph_node *node) {
    struct mp_strings label = {0};
    MP_PUSH(arena, &label, node->name);
    if (*node->detail)
        MP_PUSH(arena, &label, mp_arena_printf(arena, node->role == MP_GRAPH_FAULT ? "✗ %s" : "(%s)", node->detail));
    for (size_t i = 0; i < node->members.count; i++)
        MP_PUSH(arena, &label, node->members.items[i]);
    return label;
}

struct mp_strings mp_graph_line_label(struct mp_arena *arena, const struct mp_graph_line *line, const char *first,
                                      const struct mp_graph_options *options) {
    struct mp_strings label = {0};
    if (*first)
        MP_PUSH(arena, &label, first);
    size_t copies = options->shows_paths ? line->copies.count : 0;
    for (size_t i = 0; i < copies && i < MAX_LABEL_COPIES; i++)
        MP_PUSH(arena, &label, line->copies.items[i]);
    if (copies > MAX_LABEL_COPIES)
        MP_PUSH(arena, &label, mp_arena_printf(arena, "and %zu more", copies - MAX_LABEL_COPIES));
    if (line->faults.count) {
        const char *more = line->faults.count > 1 ? mp_arena_printf(arena, " +%zu", line->faults.count - 1) : "";
        MP_PUSH(arena, &label, mp_arena_printf(arena, "✗ %s%s", line->faults.items[0], more));
    }
    return label;
}

bool mp_graph_node_is_unlinked(const struct mp_graph_node *node) {
    return node->role == MP_GRAPH_OWN && !node->is_linked;
}

struct mp_strings mp_graph_unlinked_label(struct mp_arena *arena, const struct mp_graph *graph) {
    struct mp_strings names = {0}, label = {0};
    for (size_t i = 0; i < graph->nodes.count; i++)
        if (mp_graph_node_is_unlinked(graph->nodes.items[i]))
            MP_PUSH(arena, &names, graph->nodes.items[i]->name);
    if (names.count <= MAX_LONE_NODES)
        return label;
    MP_PUSH(arena, &label, mp_arena_printf(arena, "%zu components that no relationship names:", names.count));
    size_t done = 0;
    while (done < names.count && label.count < MAX_LIST_LINES) {
        struct mp_buffer row = {0};
        for (; done < names.count && (!row.len || row.len + strlen(names.items[done]) < LIST_WIDTH); done++)
            mp_buffer_printf(&row, "%s%s%s", row.len ? " " : "", names.items[done], done + 1 < names.count ? "," : "");
        MP_PUSH(arena, &label, mp_buffer_finish(&row, arena));
    }
    if (done < names.count)
        MP_PUSH(arena, &label, mp_arena_printf(arena, "and %zu more", names.count - done));
    return label;
}

const char *mp_graph_label_text(struct mp_arena *arena, const char *text) {
    struct mp_buffer out = {0};
    size_t len = strlen(text), at = 0;
    while (at < len && out.len < MAX_LABEL_BYTES) {
        uint32_t character = 0;
        size_t size = mp_utf8_decode(&character, text + at, len - at);
        if (character == 0xFFFE || character == 0xFFFF) /* XML cannot hold them */
            mp_buffer_printf(&out, "\\u%04x", (unsigned)character);
        else
            mp_text_add_printable(&out, text + at, size ? size : 1);
        at += size ? size : 1;
    }
    if (at < len)
        mp_buffer_puts(&out, "…");
    return mp_buffer_finish(&out, arena);
}

void mp_graph_describe(struct mp_arena *arena, struct mp_node *object, const struct mp_graph *graph) {
    static const char *const flow_names[] = {
        [MP_FLOW_NONE] = "none", [MP_FLOW_FORWARD] = "forward", [MP_FLOW_BACKWARD] = "back"};
    struct mp_node *nodes = mp_node_ensure(arena, object, "nodes", MP_ARRAY);
    struct mp_node *edges = mp_node_ensure(arena, object, "edges", MP_ARRAY);
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const struct mp_graph_node *node = graph->nodes.items[i];
        struct mp_node *row = mp_node_append(nodes, mp_node_new(arena, MP_OBJECT));
        mp_node_set_integer(arena, row, "id", (long long)node->index);
        mp_node_set_string(arena, row, "name", node->name);
        mp_node_set_string(arena, row, "role", mp_graph_node_styles[node->role].name);
        mp_node_set_string(arena, row, "detail", node->detail);
        if (node->has_colour)
            mp_node_set_string(arena, row, "color", mp_arena_printf(arena, "#%06x", (unsigned)node->colour));
    }
    for (size_t i = 0; i < graph->lines.count; i++) {
        const struct mp_graph_line *line = graph->lines.items[i];
        struct mp_node *row = mp_node_append(edges, mp_node_new(arena, MP_OBJECT));
        mp_node_set_integer(arena, row, "from", (long long)line->from->index);
        mp_node_set_integer(arena, row, "to", (long long)line->to->index);
        mp_node_set_string(arena, row, "triple", line->triple);
        mp_node_set_string(arena, row, "class", mp_graph_line_styles[line->class].name);
        mp_node_set_string(arena, row, "values", flow_names[line->flow]);
        mp_node_set(arena, row, "copies", mp_node_new_strings(arena, &line->copies));
        mp_node_set(arena, row, "broken", mp_node_new_strings(arena, &line->faults));
        mp_node_set(arena, row, "files", mp_node_new_strings(arena, &line->files));
    }
}
