// SPDX-License-Identifier: Apache-2.0
/* Makes a crowded graph readable, by joining similar lines from one kind into one line to a group of kinds. */
#include "base/map.h"
#include "base/text.h"
#include "graph/graph.h"

enum {
    CLEAR_LINES = 30, /* a graph with no more is left as it is */
    MIN_GROUP = 4,
    MAX_GROUP = 40,
};

/* The similar lines that start at one node. */
struct fan {
    struct mp_graph_line **items;
    size_t count;
};

struct fans {
    struct fan **items;
    size_t count;
};

static struct fans gather_fans(struct mp_arena *arena, const struct mp_graph *graph) {
    struct fans fans = {0};
    struct mp_map by_style = {0};
    for (size_t i = 0; i < graph->lines.count; i++) {
        struct mp_graph_line *line = graph->lines.items[i];
        bool stays_apart = line->to->role != MP_GRAPH_OWN || line->to == line->from;
        const char *key = mp_arena_printf(arena, "%zu %zu %d %d %d %s", stays_apart ? i + 1 : 0, line->from->index,
                                          line->class, line->flow, line->faults.count > 0, line->triple);
        void **slot = mp_map_slot(arena, &by_style, key);
        struct fan *fan = *slot;
        if (!fan || fan->count == MAX_GROUP) {
            fan = mp_arena_alloc(arena, 1, sizeof *fan);
            *slot = fan;
            MP_PUSH(arena, &fans, fan);
        }
        MP_PUSH(arena, fan, line);
    }
    return fans;
}

struct folding {
    struct mp_arena *arena;
    struct mp_graph folded;
    struct mp_map groups;
    size_t next_index;
};

/* Fans with the same ends share a node. */
static const struct mp_graph_node *group_for(struct folding *folding, const struct fan *fan) {
    struct mp_strings members = {0};
    for (size_t i = 0; i < fan->count; i++)
        MP_PUSH(folding->arena, &members, fan->items[i]->to->name);
    mp_strings_sort(&members);
    void **slot =
        mp_map_slot_bytes(folding->arena, &folding->groups, members.items, members.count * sizeof *members.items);
    if (!*slot) {
        struct mp_graph_node *group = mp_arena_alloc(folding->arena, 1, sizeof *group);
        *group = (struct mp_graph_node){folding->next_index++, MP_GRAPH_GROUP, "each of:", "", true, members};
        MP_PUSH(folding->arena, &folding->folded.nodes, group);
        *slot = group;
    }
    return *slot;
}

static struct mp_graph_line *fold_fan(struct folding *folding, const struct fan *fan) {
    struct mp_graph_line *line = mp_arena_alloc(folding->arena, 1, sizeof *line);
    *line = *fan->items[0];
    line->to = group_for(folding, fan);
    line->faults = (struct mp_strings){0};
    for (size_t i = 0; i < fan->count; i++)
        mp_strings_add_distinct(folding->arena, &line->faults, &fan->items[i]->faults);
    return line;
}

struct mp_graph mp_graph_fold(struct mp_arena *arena, const struct mp_graph *graph) {
    if (graph->lines.count <= CLEAR_LINES)
        return *graph;
    struct folding folding = {.arena = arena, .folded = {.title = graph->title, .broken = graph->broken}};
    folding.next_index = graph->nodes.items[graph->nodes.count - 1]->index + 1;
    bool *has_line = mp_arena_alloc(arena, folding.next_index, sizeof *has_line);
    struct fans fans = gather_fans(arena, graph);
    for (size_t i = 0; i < fans.count; i++) {
        const struct fan *fan = fans.items[i];
        has_line[fan->items[0]->from->index] = true;
        if (fan->count >= MIN_GROUP)
            MP_PUSH(arena, &folding.folded.lines, fold_fan(&folding, fan));
        for (size_t k = 0; fan->count < MIN_GROUP && k < fan->count; k++) {
            has_line[fan->items[k]->to->index] = true;
            MP_PUSH(arena, &folding.folded.lines, fan->items[k]);
        }
    }
    for (size_t i = 0; i < graph->nodes.count; i++)
        if (!graph->nodes.items[i]->is_linked || has_line[graph->nodes.items[i]->index])
            MP_PUSH(arena, &folding.folded.nodes, graph->nodes.items[i]);
    return folding.folded;
}
