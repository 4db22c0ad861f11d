// SPDX-License-Identifier: Apache-2.0
/* Builds the nodes and lines of a model's graph from its relationships and findings. */
#include "graph/graph.h"

#include "base/pattern.h"
#include "base/text.h"
#include "jsonschema/schema.h"
#include "model/relationship.h"
#include "scheme/looks.h"

#include <string.h>

enum {
    MAX_PAIRS = 100000,           /* every `from` meets every `to`; the kubernetes model has under 100 pairs */
    MAX_MEBIBYTES = 256,          /* the same product, of very long names and paths */
    MAX_PATTERN_STEPS = 10000000, /* bytes of text that the patterns of `deny` may read */
};

struct builder {
    struct mp_arena *arena;
    const struct mp_package *package;
    const struct mp_graph_options *options;
    struct mp_graph *graph;
    struct mp_map nodes, lines;
    struct mp_map faults; /* of struct mp_strings, by fault_key() */
    size_t pairs;
    size_t pattern_steps_left;
    /* The relationship that is being drawn. */
    const struct mp_definition *definition;
    const struct mp_relationship *relationship;
    size_t document;
};

/* An item of a selector. */
struct end {
    const struct mp_item *item;
    struct mp_strings faults; /* its own, its set's and its definition's */
    bool is_denied;
};

struct ends {
    struct end *items;
    size_t count;
};

struct drawn_line {
    struct mp_graph_line line;
    struct mp_map copies; /* those that the line has */
};

void mp_strings_add_distinct(struct mp_arena *arena, struct mp_strings *strings, const struct mp_strings *more) {
    for (size_t i = 0; more && i < more->count; i++)
        if (!mp_strings_contain(strings, more->items[i]))
            MP_PUSH(arena, strings, more->items[i]);
}

/* The JSON pointer of the item, else the set, else the definition that a fault lies in. */
static const char *scope_of(struct mp_arena *arena, const char *pointer) {
    struct mp_strings parts = mp_text_split(arena, pointer, '/');
    if (parts.count < 3 || strcmp(parts.items[1], "selectors") != 0)
        return "";
    parts.count = parts.count >= 6 && !strcmp(parts.items[3], "allow") ? 6 : 3;
    return mp_text_join(arena, &parts, "/");
}

static const char *fault_key(struct mp_arena *arena, const struct mp_file *file, size_t document, const char *scope) {
    return mp_arena_printf(arena, "%zu %zu %s%s", document, strlen(file->display), file->display, scope);
}

static void add_fault(struct builder *builder, const char *key, const char *rule) {
    struct mp_strings *rules = mp_map_ensure(builder->arena, &builder->faults, key, sizeof *rules);
    mp_strings_add_distinct(builder->arena, rules, &(struct mp_strings){&rule, 1});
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
        size_t document = mp_doc_root_at(file->doc, finding->line);
        add_fault(builder, fault_key(arena, file, document, scope_of(arena, finding->pointer)), finding->rule->id);
        add_fault(builder, fault_key(arena, file, document, anywhere), finding->rule->id);
    }
}

static const struct mp_strings *faults_at(const struct builder *builder, const struct mp_file *file, size_t document,
                                          const char *scope) {
    return mp_map_get(&builder->faults, fault_key(builder->arena, file, document, scope));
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
    if (mp_selector_is_wildcard(kind))
        kind = "*";
    if (mp_selector_is_wildcard(model))
        model = !mp_selector_is_wildcard(kind) && own_node(builder, kind) ? package->name : "*";
    void **slot = mp_map_slot(builder->arena, &builder->nodes, node_key(builder, model, kind));
    bool is_own = !strcmp(model, package->name);
    struct mp_graph_node node = {.role = MP_GRAPH_FOREIGN, .name = kind, .detail = model};
    if (*slot)
        return *slot;
    if (mp_selector_is_wildcard(model))
        node.detail = mp_selector_is_wildcard(kind) ? "" : "of any model";
    if (mp_selector_is_wildcard(kind) || !mp_pattern_is_literal(kind)) {
        node.role = MP_GRAPH_SEVERAL;
        node.name = mp_selector_is_wildcard(kind) ? "any component" : kind;
    } else if (is_own && package->components.count) {
        node.role = MP_GRAPH_MISSING;
        node.detail = "not in the model";
    }
    *slot = add_node(builder, node);
    return *slot;
}

static bool read_colour(uint32_t *out, const struct mp_definition *definition) {
    return definition &&
           mp_colour_parse(out, mp_node_string(mp_looks_of(definition->kind, definition->packed), "primaryColor"));
}

static void add_components(struct builder *builder) {
    for (size_t i = 0; i < builder->package->components.count; i++) {
        const struct mp_definition *component = builder->package->components.items[i];
        const char *kind = component->name;
        struct mp_graph_node node = {.role = MP_GRAPH_OWN, .name = kind, .detail = ""};
        node.has_colour = read_colour(&node.colour, component) || read_colour(&node.colour, builder->package->model);
        if (*kind && !own_node(builder, kind))
            mp_map_put(builder->arena, &builder->nodes, node_key(builder, builder->package->name, kind),
                       add_node(builder, node));
    }
}

static enum mp_graph_line_class class_of(const struct mp_relationship *relationship) {
    enum mp_policy policy = relationship->policy;
    if (policy == MP_POLICY_LABELS || mp_text_equal_nocase(relationship->kind, "sibling"))
        return MP_LINE_SIBLING;
    if (policy == MP_POLICY_WALLET)
        return MP_LINE_WALLET;
    if (policy == MP_POLICY_ALIAS)
        return MP_LINE_ALIAS;
    if (mp_text_equal_nocase(relationship->kind, "hierarchical"))
        return MP_LINE_INVENTORY;
    if (mp_relationship_is_only_drawn(relationship))
        return MP_LINE_ANNOTATION;
    return policy == MP_POLICY_BINDING ? MP_LINE_BINDING : MP_LINE_EDGE;
}

static const char *short_path(struct mp_arena *arena, const struct mp_strings *path) {
    const char *text = mp_field_path_format(arena, path);
    return mp_text_starts_with(text, "configuration.") ? text + strlen("configuration.") : text;
}

static void add_copies(struct mp_arena *arena, struct drawn_line *drawn, struct mp_pairs_of_paths paths) {
    for (size_t i = 0; i < paths.count; i++) {
        if (!paths.sources[i].count || !paths.sinks[i].count)
            continue;
        const char *copy =
            mp_arena_printf(arena, "%s → %s", short_path(arena, &paths.sources[i]), short_path(arena, &paths.sinks[i]));
        if (mp_map_get(&drawn->copies, copy))
            continue;
        mp_map_put(arena, &drawn->copies, copy, copy);
        MP_PUSH(arena, &drawn->line.copies, copy);
    }
}

static struct mp_pairs_of_paths pair_paths(const struct mp_refs *from, const struct mp_refs *to) {
    struct mp_refs first = mp_refs_without_filler(from), second = mp_refs_without_filler(to);
    return mp_refs_pair(&first, &second, true);
}

/* Lines that would look the same are drawn once. */
static void add_line(struct builder *builder, struct mp_graph_node *from, struct mp_graph_node *to,
                     struct mp_pairs_of_paths paths, const struct mp_strings *faults) {
    struct mp_arena *arena = builder->arena;
    const struct mp_relationship *relationship = builder->relationship;
    struct mp_graph_line line = {from, to, class_of(relationship), relationship->triple, relationship->sub_type};
    for (size_t i = 0; i < paths.count; i++)
        if (paths.sources[i].count && paths.sinks[i].count)
            line.flow = paths.reversed ? MP_FLOW_BACKWARD : MP_FLOW_FORWARD;

    const char *key = mp_arena_printf(arena, "%zu %zu %d %d %d %s", from->index, to->index, line.class, line.flow,
                                      faults->count > 0, line.triple);
    struct drawn_line *drawn = mp_map_get(&builder->lines, key);
    if (!drawn) {
        drawn = mp_arena_alloc(arena, 1, sizeof *drawn);
        drawn->line = line;
        mp_map_put(arena, &builder->lines, key, drawn);
        MP_PUSH(arena, &builder->graph->lines, &drawn->line);
    }
    add_copies(arena, drawn, paths);
    mp_strings_add_distinct(arena, &drawn->line.faults, faults);
    struct mp_strings *files = &drawn->line.files;
    if (!files->count || files->items[files->count - 1] != builder->definition->file->display)
        MP_PUSH(arena, files, builder->definition->file->display);
    from->is_linked = true;
    to->is_linked = true;
}

/* The line from one end of a binding to the third component, for which a match names no model. */
static void add_leg(struct builder *builder, const struct end *end, const struct mp_match_entry *third) {
    const struct mp_item *item = end->item;
    const struct mp_match_entry *self = third == &item->match_from ? &item->match_to : &item->match_from;
    struct mp_graph_node *start = node_for(builder, item->model, item->kind);
    struct mp_graph_node *via = own_node(builder, third->kind);
    if (!via)
        via = node_for(builder, item->model, third->kind);
    add_line(builder, start, via, pair_paths(&self->refs, &third->refs), &end->faults);
}

static bool is_in_focus(const struct builder *builder, const char *kind) {
    return !builder->options->around.count || (kind && mp_strings_contain(&builder->options->around, kind));
}

static void add_pair(struct builder *builder, const struct end *from, const struct end *to) {
    const struct mp_match_entry *from_third = mp_item_third(from->item);
    const struct mp_match_entry *to_third = mp_item_third(to->item);
    bool has_third = from_third && *from_third->kind && to_third && *to_third->kind;
    bool is_shown = is_in_focus(builder, from->item->kind) || is_in_focus(builder, to->item->kind);
    if (has_third && (is_shown || is_in_focus(builder, from_third->kind))) {
        add_leg(builder, from, from_third);
        add_leg(builder, to, to_third);
    } else if (is_shown) {
        struct mp_strings faults = {0};
        mp_strings_add_distinct(builder->arena, &faults, &from->faults);
        mp_strings_add_distinct(builder->arena, &faults, &to->faults);
        struct mp_graph_node *start = node_for(builder, from->item->model, from->item->kind);
        struct mp_graph_node *end = node_for(builder, to->item->model, to->item->kind);
        add_line(builder, start, end, pair_paths(&from->item->patch, &to->item->patch), &faults);
    }
}

static struct ends ends_of(struct builder *builder, const struct mp_selector_set *set, const struct mp_items *allowed,
                           const struct mp_items *denied) {
    struct mp_arena *arena = builder->arena;
    struct mp_deny deny = mp_deny_index(arena, denied, builder->options->own_model);
    struct ends ends = {0};
    for (size_t i = 0; i < allowed->count; i++) {
        struct end end = {.item = &allowed->items[i]};
        const char *scopes[] = {"", mp_node_pointer(arena, set->node), mp_node_pointer(arena, end.item->node)};
        for (size_t k = 0; k < MP_COUNT(scopes); k++)
            mp_strings_add_distinct(arena, &end.faults,
                                    faults_at(builder, builder->definition->file, builder->document, scopes[k]));
        end.is_denied = mp_deny_selects(&deny, end.item->model, end.item->kind, &builder->pattern_steps_left);
        MP_PUSH(arena, &ends, end);
    }
    return ends;
}

static bool is_within_limits(const struct builder *builder) {
    return builder->pairs <= MAX_PAIRS && builder->arena->total >> 20 < MAX_MEBIBYTES;
}

/* Gives how many pairs it selects. */
static size_t add_relationship(struct builder *builder, const struct mp_definition *definition, size_t document) {
    builder->definition = definition;
    builder->relationship = mp_relationship_read(builder->arena, definition->packed);
    builder->document = document;
    size_t selected = 0;
    for (size_t k = 0; k < builder->relationship->sets.count; k++) {
        const struct mp_selector_set *set = &builder->relationship->sets.items[k];
        struct ends from = ends_of(builder, set, &set->from, &set->deny_from);
        struct ends to = ends_of(builder, set, &set->to, &set->deny_to);
        builder->pairs += from.count * to.count;
        for (size_t i = 0; is_within_limits(builder) && i < from.count * to.count; i++) {
            const struct end *start = &from.items[i / to.count], *end = &to.items[i % to.count];
            if (start->is_denied && end->is_denied)
                continue;
            add_pair(builder, start, end);
            selected++;
        }
    }
    return selected;
}

/* A file that cannot be read has no definition, and is visited once for its faults. */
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
    struct builder builder = {arena, package, options, out, .pattern_steps_left = MAX_PATTERN_STEPS};
    *out = (struct mp_graph){.title = package->display};
    if (*package->name)
        out->title = mp_arena_printf(arena, "%s%s%s", package->name, *package->version ? " " : "", package->version);
    index_faults(&builder, findings);
    add_components(&builder);
    for (size_t i = 0; i < package->files.count; i++)
        add_file(&builder, package->files.items[i]);
    if (!builder.pattern_steps_left) {
        mp_error_format(err, MP_ERR_INVALID, "the relationships of %s deny by too many patterns for a graph",
                        package->display);
        return mp_error_help(err, "draw one file of it, or name the denied kinds exactly");
    }
    if (is_within_limits(&builder))
        return narrow(&builder, err);
    mp_error_format(err, MP_ERR_INVALID, "the relationships of %s are past the limit of %d pairs or %d MiB for a graph",
                    package->display, MAX_PAIRS, MAX_MEBIBYTES);
    return mp_error_help(err, "draw one file of it, or select the kinds with `*`");
}
