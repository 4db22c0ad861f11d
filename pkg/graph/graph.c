// SPDX-License-Identifier: Apache-2.0
#include "graph/graph.h"

#include "base/map.h"
#include "base/pattern.h"
#include "base/text.h"
#include "model/views.h"
#include "scheme/triple.h"

#include <string.h>

enum {
    MAX_PAIRS = 100000,  /* every `from` meets every `to`; the kubernetes model has under 100 pairs */
    MAX_MEBIBYTES = 256, /* the same product, of very long names and paths */
    MAX_COPIES = 8,      /* named on one line */
};

struct builder {
    struct mp_arena *arena;
    const struct mp_package *package;
    const struct mp_graph_options *options;
    struct mp_graph *graph;
    struct mp_map nodes, lines;
    struct mp_map faults; /* of struct mp_strings, by place_key() */
    size_t pairs;
};

/* An item of a selector. */
struct end {
    const struct mp_node *item;
    struct mp_selector_view view;
    struct mp_strings faults; /* its own, its set's and its definition's */
    bool is_denied;
};

struct ends {
    struct end *items;
    size_t count;
};

void mp_strings_add_distinct(struct mp_arena *arena, struct mp_strings *strings, const struct mp_strings *more) {
    for (size_t i = 0; more && i < more->count; i++)
        if (!mp_strings_contain(strings, more->items[i]))
            MP_PUSH(arena, strings, more->items[i]);
}

/* Faults are filed under the item, else the set, else the definition that they lie in. */
static const char *scope_of(struct mp_arena *arena, const char *pointer) {
    struct mp_strings parts = mp_text_split(arena, pointer, '/');
    if (parts.count < 3 || strcmp(parts.items[1], "selectors") != 0)
        return "";
    parts.count = parts.count >= 6 && !strcmp(parts.items[3], "allow") ? 6 : 3;
    return mp_text_join(arena, &parts, "/");
}

static const char *place_key(struct mp_arena *arena, const struct mp_file *file, size_t document, const char *scope) {
    return mp_arena_printf(arena, "%p %zu %s", (const void *)file, document, scope);
}

/* Which document of a YAML file a line lies in. */
static size_t document_at(const struct mp_file *file, size_t line) {
    size_t low = 0, high = file->definition_count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(mp_doc_position(file->doc, file->doc->roots.items[middle]->start).line <= line ? &low : &high) = middle;
    }
    return low;
}

static void file_fault(struct builder *builder, const char *key, const char *rule) {
    void **slot = mp_map_slot(builder->arena, &builder->faults, key);
    if (!*slot)
        *slot = mp_arena_alloc(builder->arena, 1, sizeof(struct mp_strings));
    mp_strings_add_distinct(builder->arena, *slot, &(struct mp_strings){&rule, 1});
}

static const char anywhere[] = "*";

static void index_faults(struct builder *builder, const struct mp_findings *findings) {
    struct mp_arena *arena = builder->arena;
    struct mp_map files = {0};
    for (size_t i = 0; i < builder->package->files.count; i++)
        mp_map_put(arena, &files, builder->package->files.items[i]->display, builder->package->files.items[i]);
    for (size_t i = 0; i < findings->count; i++) {
        const struct mp_finding *finding = findings->items[i];
        const struct mp_file *file = mp_map_get(&files, finding->file);
        if (!file || !mp_finding_breaks_relationship(finding))
            continue;
        size_t document = document_at(file, finding->line);
        file_fault(builder, place_key(arena, file, document, scope_of(arena, finding->pointer)), finding->rule->id);
        file_fault(builder, place_key(arena, file, document, anywhere), finding->rule->id);
    }
}

static const struct mp_strings *faults_at(const struct builder *builder, const struct mp_file *file, size_t document,
                                          const char *scope) {
    return mp_map_get(&builder->faults, place_key(builder->arena, file, document, scope));
}

static bool is_wildcard(const char *name) {
    return !*name || !strcmp(name, "*");
}

static struct mp_graph_node *add_node(struct builder *builder, struct mp_graph_node node) {
    struct mp_graph_node *added = mp_arena_alloc(builder->arena, 1, sizeof *added);
    *added = node;
    added->index = builder->graph->nodes.count;
    MP_PUSH(builder->arena, &builder->graph->nodes, added);
    return added;
}

static const char *node_key(const struct builder *builder, const char *model, const char *kind) {
    return mp_arena_printf(builder->arena, "%zu %s%s", strlen(model), model, kind);
}

static struct mp_graph_node *own_node(const struct builder *builder, const char *kind) {
    return mp_map_get(&builder->nodes, node_key(builder, builder->package->name, kind));
}

static struct mp_graph_node *node_for(struct builder *builder, const char *model, const char *kind) {
    const struct mp_package *package = builder->package;
    kind = is_wildcard(kind) ? "*" : kind;
    if (is_wildcard(model))
        model = !is_wildcard(kind) && own_node(builder, kind) ? package->name : "*";
    void **slot = mp_map_slot(builder->arena, &builder->nodes, node_key(builder, model, kind));
    bool is_own = !strcmp(model, package->name);
    struct mp_graph_node node = {.role = MP_GRAPH_FOREIGN, .name = kind, .detail = model};
    if (*slot)
        return *slot;
    if (is_wildcard(model))
        node.detail = is_wildcard(kind) ? "" : "of any model";
    if (is_wildcard(kind) || !mp_pattern_is_literal(kind)) {
        node.role = MP_GRAPH_SEVERAL;
        node.name = is_wildcard(kind) ? "any component" : kind;
    } else if (is_own && package->components.count) {
        node.role = MP_GRAPH_MISSING;
        node.detail = "not in the model";
    }
    return *slot = add_node(builder, node);
}

static void add_components(struct builder *builder) {
    for (size_t i = 0; i < builder->package->components.count; i++) {
        const char *kind = builder->package->components.items[i]->name;
        if (*kind && !own_node(builder, kind))
            mp_map_put(builder->arena, &builder->nodes, node_key(builder, builder->package->name, kind),
                       add_node(builder, (struct mp_graph_node){.role = MP_GRAPH_OWN, .name = kind, .detail = ""}));
    }
}

static enum mp_graph_line_class class_of(const struct mp_relationship_view *view) {
    enum mp_policy policy = mp_policy_of(view->kind, view->type, view->sub_type);
    if (policy == MP_POLICY_LABELS || mp_text_equal_nocase(view->kind, "sibling"))
        return MP_LINE_SIBLING;
    if (mp_text_equal_nocase(view->kind, "hierarchical"))
        return policy == MP_POLICY_WALLET  ? MP_LINE_WALLET
               : policy == MP_POLICY_ALIAS ? MP_LINE_ALIAS
                                           : MP_LINE_INVENTORY;
    if (view->is_annotation || mp_text_equal_nocase(view->sub_type, "annotation"))
        return MP_LINE_ANNOTATION;
    return policy == MP_POLICY_BINDING ? MP_LINE_BINDING : MP_LINE_EDGE;
}

static const char *short_path(struct mp_arena *arena, const struct mp_node *path) {
    const char *text = mp_field_path_text(arena, path);
    return mp_text_starts_with(text, "configuration.") ? text + strlen("configuration.") : text;
}

/* Whether any value goes from the one's mutatorRef to the other's mutatedRef. */
static bool add_copies(struct mp_arena *arena, struct mp_strings *copies, const struct mp_node *reader,
                       const struct mp_node *writer) {
    const struct mp_node *source = mp_node_first(mp_node_get(reader, "mutatorRef"));
    const struct mp_node *sink = mp_node_first(mp_node_get(writer, "mutatedRef"));
    size_t before = copies->count;
    for (size_t i = 0; source && sink && i < MAX_COPIES; i++, source = source->next, sink = sink->next)
        if (source->count && sink->count)
            MP_PUSH(arena, copies,
                    mp_arena_printf(arena, "%s → %s", short_path(arena, source), short_path(arena, sink)));
    return copies->count > before;
}

/* Lines that would look the same are drawn once. `from_refs` and `to_refs` hold the paths of the two ends. */
static void add_line(struct builder *builder, const struct mp_definition *definition, struct mp_graph_node *from,
                     struct mp_graph_node *to, const struct mp_node *const refs[2], const struct mp_strings *faults) {
    struct mp_arena *arena = builder->arena;
    struct mp_relationship_view view = mp_relationship_view(definition->packed);
    struct mp_graph_line line = {from, to, class_of(&view), definition->name, view.sub_type};
    struct mp_strings copies = {0};
    line.flows_forward = add_copies(arena, &copies, refs[0], refs[1]);
    line.flows_back = !line.flows_forward && add_copies(arena, &copies, refs[1], refs[0]);
    const char *key = mp_arena_printf(arena, "%zu %zu %d %d %d %d %s", from->index, to->index, line.class,
                                      line.flows_forward, line.flows_back, faults->count > 0, line.triple);
    void **slot = mp_map_slot(arena, &builder->lines, key);
    if (!*slot) {
        *slot = memcpy(mp_arena_alloc(arena, 1, sizeof line), &line, sizeof line);
        MP_PUSH(arena, &builder->graph->lines, *slot);
    }
    struct mp_graph_line *drawn = *slot;
    if (drawn->copies.count < MAX_COPIES)
        mp_strings_add_distinct(arena, &drawn->copies, &copies);
    mp_strings_add_distinct(arena, &drawn->faults, faults);
    if (!drawn->files.count || drawn->files.items[drawn->files.count - 1] != definition->file->display)
        MP_PUSH(arena, &drawn->files, definition->file->display);
    from->is_linked = to->is_linked = true;
}

/* The entries of an item's `match`: first the item's own, then the third component's. False without one. */
static bool read_match(const struct mp_node *entries[2], const struct end *end) {
    const struct mp_node *first = mp_node_first(mp_node_get(end->view.match, "from"));
    const struct mp_node *last = mp_node_first(mp_node_get(end->view.match, "to"));
    bool self_is_first = mp_text_equal_nocase(mp_node_string(first, "kind"), "self");
    entries[0] = self_is_first ? first : last;
    entries[1] = self_is_first ? last : first;
    return *mp_node_string(entries[1], "kind") && !mp_text_equal_nocase(mp_node_string(entries[1], "kind"), "self");
}

/* A match names no model for its third component. */
static void add_leg(struct builder *builder, const struct mp_definition *definition, const struct end *end,
                    const struct mp_node *const entries[2]) {
    const char *kind = mp_node_string(entries[1], "kind");
    struct mp_graph_node *own = node_for(builder, end->view.model, end->view.kind), *third = own_node(builder, kind);
    add_line(builder, definition, own, third ? third : node_for(builder, end->view.model, kind), entries, &end->faults);
}

static bool is_in_focus(const struct builder *builder, const char *kind) {
    return !builder->options->around.count || mp_strings_contain(&builder->options->around, kind);
}

static void add_pair(struct builder *builder, const struct mp_definition *definition, const struct end *from,
                     const struct end *to) {
    const struct mp_node *from_entries[2], *to_entries[2];
    bool has_third = read_match(from_entries, from) && read_match(to_entries, to);
    bool is_wanted = is_in_focus(builder, from->view.kind) || is_in_focus(builder, to->view.kind);
    if (has_third && (is_wanted || is_in_focus(builder, mp_node_string(from_entries[1], "kind")))) {
        add_leg(builder, definition, from, from_entries);
        add_leg(builder, definition, to, to_entries);
    } else if (is_wanted) {
        struct mp_strings faults = {0};
        mp_strings_add_distinct(builder->arena, &faults, &from->faults);
        mp_strings_add_distinct(builder->arena, &faults, &to->faults);
        const struct mp_node *const refs[] = {mp_node_get(from->item, "patch"), mp_node_get(to->item, "patch")};
        struct mp_graph_node *start = node_for(builder, from->view.model, from->view.kind);
        add_line(builder, definition, start, node_for(builder, to->view.model, to->view.kind), refs, &faults);
    }
}

static struct ends read_ends(const struct builder *builder, const struct mp_definition *definition, size_t document,
                             const struct mp_node *set, const char *side) {
    struct mp_arena *arena = builder->arena;
    struct ends ends = {0};
    struct mp_map denied = {0};
    MP_FOR_EACH (item, mp_node_get(mp_node_get(set, "deny"), side)) {
        struct mp_selector_view view = mp_selector_view(item);
        mp_map_put(arena, &denied, node_key(builder, is_wildcard(view.model) ? "*" : view.model, view.kind), item);
    }
    MP_FOR_EACH (item, mp_node_get(mp_node_get(set, "allow"), side)) {
        struct end end = {item, mp_selector_view(item)};
        const char *scopes[] = {"", mp_node_pointer(arena, set), mp_node_pointer(arena, item)};
        for (size_t i = 0; i < MP_COUNT(scopes); i++)
            mp_strings_add_distinct(arena, &end.faults, faults_at(builder, definition->file, document, scopes[i]));
        for (size_t i = 0; i < 4; i++)
            end.is_denied |= mp_map_get(&denied, node_key(builder, i & 1U ? "*" : end.view.model,
                                                          i & 2U ? "*" : end.view.kind)) != NULL;
        if (item->type == MP_OBJECT)
            MP_PUSH(arena, &ends, end);
    }
    return ends;
}

static bool is_within_limits(const struct builder *builder) {
    return builder->pairs <= MAX_PAIRS && builder->arena->total >> 20 < MAX_MEBIBYTES;
}

/* Gives how many pairs it selects. */
static size_t add_relationship(struct builder *builder, const struct mp_definition *definition, size_t document) {
    size_t selected = 0;
    MP_FOR_EACH (set, mp_relationship_view(definition->packed).selectors) {
        struct ends from = read_ends(builder, definition, document, set, "from");
        struct ends to = read_ends(builder, definition, document, set, "to");
        builder->pairs += from.count * to.count;
        for (size_t i = 0; is_within_limits(builder) && i < from.count * to.count; i++) {
            const struct end *start = &from.items[i / to.count], *end = &to.items[i % to.count];
            if (start->is_denied && end->is_denied)
                continue;
            add_pair(builder, definition, start, end);
            selected++;
        }
    }
    return selected;
}

static void add_file(struct builder *builder, const struct mp_file *file) {
    for (size_t i = 0; i == 0 || i < file->definition_count; i++) {
        const struct mp_definition *definition =
            file->definition_count ? builder->package->definitions.items[file->first_definition + i] : NULL;
        if (definition && definition->kind != MP_KIND_RELATIONSHIP)
            continue;
        size_t pairs = definition ? add_relationship(builder, definition, i) : 0;
        const struct mp_strings *faults = faults_at(builder, file, i, anywhere);
        builder->graph->broken += faults != NULL;
        if (faults && !pairs && !builder->options->around.count)
            add_node(builder, (struct mp_graph_node){.role = MP_GRAPH_FAULT,
                                                     .name = file->path,
                                                     .detail = mp_text_join(builder->arena, faults, ", ")});
    }
}

/* Leaves only the nodes in focus and their neighbours. */
static int narrow(struct builder *builder, struct mp_error *err) {
    struct mp_graph *graph = builder->graph;
    const struct mp_strings *around = &builder->options->around;
    for (size_t i = 0; i < around->count; i++) {
        struct mp_nearest nearest = {.word = around->items[i]};
        bool is_known = false;
        for (size_t k = 0; k < graph->nodes.count; k++) {
            is_known |= !strcmp(graph->nodes.items[k]->name, nearest.word);
            mp_nearest_offer(&nearest, graph->nodes.items[k]->name);
        }
        if (is_known)
            continue;
        mp_error_format(err, MP_ERR_INVALID, "%s has no component of kind `%s`", builder->package->display,
                        nearest.word);
        return nearest.best ? mp_error_help(err, "did you mean %s?", nearest.best) : -1;
    }
    size_t kept = 0;
    for (size_t i = 0; i < graph->nodes.count; i++)
        if (graph->nodes.items[i]->is_linked || is_in_focus(builder, graph->nodes.items[i]->name))
            graph->nodes.items[kept++] = graph->nodes.items[i];
    graph->nodes.count = kept;
    return 0;
}

int mp_graph_build(struct mp_graph *out, struct mp_arena *arena, const struct mp_package *package,
                   const struct mp_findings *findings, const struct mp_graph_options *options, struct mp_error *err) {
    struct builder builder = {arena, package, options, out};
    *out = (struct mp_graph){.title = package->display};
    if (*package->name)
        out->title = mp_arena_printf(arena, "%s%s%s", package->name, *package->version ? " " : "", package->version);
    index_faults(&builder, findings);
    add_components(&builder);
    for (size_t i = 0; i < package->files.count; i++)
        add_file(&builder, package->files.items[i]);
    if (is_within_limits(&builder))
        return narrow(&builder, err);
    mp_error_format(err, MP_ERR_INVALID, "the relationships of %s are past the limit of %d pairs or %d MiB for a graph",
                    package->display, MAX_PAIRS, MAX_MEBIBYTES);
    return mp_error_help(err, "draw one file of it, or select the kinds with `*`");
}
