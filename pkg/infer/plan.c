// SPDX-License-Identifier: Apache-2.0
/* Plans and writes one relationship for each pair of kinds that the chosen references link. */
#include "author/relationship.h"
#include "author/rewrite.h"
#include "base/fs.h"
#include "base/text.h"
#include "infer/infer.h"
#include "jsonschema/schema.h"
#include "model/relationship.h"

#include <string.h>

/*
 * By the number of arrays on their paths: with more references than this, a pair of kinds gets only the first element
 * of each, so that its file can still be reviewed.
 */
static const size_t most_references[] = {SIZE_MAX, 48, 8};

/* What is compared beside the name. Each takes a set of its own, since the `from` item differs. */
enum guard { GUARD_NONE, GUARD_KIND, GUARD_NO_KIND, GUARDS };

/* An edge can test a field only against a path of the other end. Nothing is ever at this one. */
static const char *const guard_sources[GUARDS] = {NULL, "component.kind", "configuration.metadata.unset"};

struct pair {
    struct mp_links links;
    struct mp_definition *definition; /* that inference wrote for it before, or NULL */
    struct mp_map sinks;              /* the paths of the names that it has an item for */
    struct mp_node *sets[GUARDS];     /* with the items to add */
};

struct planner {
    struct mp_inference *inference;
    struct mp_edit_session session;
    struct mp_infer_choices choices;
    struct mp_map pairs;
};

static struct pair *pair_of(struct planner *planner, const char *model, const char *from, const char *to) {
    struct mp_arena *arena = planner->session.arena;
    return mp_map_ensure(arena, &planner->pairs, mp_arena_printf(arena, "%s\n%s\n%s", model, from, to),
                         sizeof(struct pair));
}

static void read_inferred(struct planner *planner, struct mp_definition *definition) {
    struct mp_arena *arena = planner->session.arena;
    const struct mp_relationship *relationship = mp_relationship_read(arena, definition->packed);
    const struct mp_item *from = mp_relationship_from(relationship), *to = mp_relationship_to(relationship);
    if (!from->model || !from->kind || !to->kind)
        return;
    struct pair *pair = pair_of(planner, from->model, from->kind, to->kind);
    if (definition->file->definition_count == 1)
        pair->definition = definition;
    struct mp_path_uses uses = mp_relationship_paths(arena, relationship);
    for (size_t i = 0; i < uses.count; i++)
        mp_map_put(arena, &pair->sinks, mp_field_path_format(arena, uses.items[i].segments), pair);
}

static struct mp_draft draft_of(const struct planner *planner, const struct mp_link *link) {
    return (struct mp_draft){.triple = mp_triple_named("edge/non-binding/reference"),
                             .from = {link->target->model, link->target->kind},
                             .to = {planner->session.package->name, link->kind}};
}

static void add_item(struct planner *planner, struct pair *pair, const struct mp_link *link, struct mp_strings sink,
                     enum guard guard) {
    struct mp_arena *arena = planner->session.arena;
    struct mp_draft draft = draft_of(planner, link);
    MP_PUSH(arena, &draft.from.copies, (struct mp_copy){mp_field_path_parse(arena, "displayName"), sink});
    if (guard != GUARD_NONE) {
        struct mp_copy kind = {mp_field_path_parse(arena, guard_sources[guard]), .wants_unset = guard == GUARD_NO_KIND};
        for (size_t i = 0; i < sink.count; i++)
            MP_PUSH(arena, &kind.sink, i + 1 < sink.count ? sink.items[i] : "kind");
        MP_PUSH(arena, &draft.from.copies, kind);
    }
    if (pair->sets[guard])
        mp_node_append(mp_node_find(pair->sets[guard], "allow.to"), mp_draft_sink_item(arena, &draft));
    else
        pair->sets[guard] = mp_draft_set(arena, &draft);
}

static void add_element(struct planner *planner, struct pair *pair, struct mp_link *link, struct mp_strings sink) {
    struct mp_arena *arena = planner->session.arena;
    const struct mp_field_reference *reference = link->reference;
    void **slot = mp_map_slot(arena, &pair->sinks, mp_field_path_format(arena, &sink));
    if (*slot)
        return;
    *slot = pair;
    link->is_planned = true;
    add_item(planner, pair, link, sink, reference->kind_path.count ? GUARD_KIND : GUARD_NONE);
    if (reference->kind_path.count && mp_text_equal(reference->default_kind, link->target->kind))
        add_item(planner, pair, link, sink, GUARD_NO_KIND);
}

static bool is_chosen(const struct planner *planner, const struct mp_link *link) {
    if (link->state == MP_LINK_INFERRED)
        return true;
    bool is_open = link->state == MP_LINK_NEW || (link->state == MP_LINK_DECLINED && planner->choices.declined_too);
    return is_open && (link->is_sure || planner->choices.doubtful_too);
}

static void add_links(struct planner *planner, struct pair *pair) {
    size_t by_arrays[MP_COUNT(most_references)] = {0}, elements = planner->choices.elements;
    for (size_t i = 0; i < pair->links.count; i++) {
        const struct mp_link *link = pair->links.items[i];
        size_t arrays = mp_field_path_wildcards(&link->reference->path);
        if (link->is_sure && !link->reference->is_rare && arrays < MP_COUNT(by_arrays))
            by_arrays[arrays]++;
    }
    for (size_t i = 0; i < pair->links.count; i++) {
        struct mp_link *link = pair->links.items[i];
        const struct mp_strings *path = &link->reference->path;
        size_t arrays = mp_field_path_wildcards(path), count = 1;
        link->is_first_only =
            link->reference->is_rare || arrays >= MP_COUNT(by_arrays) || by_arrays[arrays] > most_references[arrays];
        if (!is_chosen(planner, link))
            continue;
        for (size_t k = 0; k < arrays && !link->is_first_only; k++)
            count *= elements;
        for (size_t k = 0; k < count; k++)
            add_element(planner, pair, link, mp_field_path_indexed(planner->session.arena, path, k, elements, arrays));
        for (size_t k = 0; k < link->seen.count; k++)
            add_element(planner, pair, link, link->seen.items[k]);
        mp_settled_add(&planner->inference->settled, link->entry);
    }
}

static const struct mp_definition *create_file(struct planner *planner, const struct pair *pair) {
    struct mp_arena *arena = planner->session.arena;
    struct mp_package *package = planner->session.package;
    struct mp_draft draft = draft_of(planner, pair->links.items[0]);
    draft.description = mp_arena_printf(arena, "%s refers to %s by name.", draft.to.kind, draft.from.kind);
    struct mp_node *root = mp_draft_heading(arena, &draft, package->model->packed);
    mp_node_set_bool(arena, mp_node_get(root, "metadata"), MP_INFERRED_KEY, true);
    for (enum guard guard = 0; guard < GUARDS; guard++)
        if (pair->sets[guard])
            mp_node_append(mp_node_get(root, "selectors"), pair->sets[guard]);
    struct mp_change change =
        mp_edit_session_add(&planner->session, MP_KIND_RELATIONSHIP, mp_draft_file_stem(arena, &draft, NULL), root,
                            package->model->file->doc->syntax);
    MP_PUSH(arena, &planner->inference->new_files, change);
    const struct mp_definition *definition = package->relationships.items[package->relationships.count - 1];
    definition->file->display = change.path;
    return definition;
}

/* An item joins the set that has the same `from` list. */
static const struct mp_definition *extend_file(struct planner *planner, const struct pair *pair) {
    struct mp_rewrite rewrite =
        mp_rewrite_start(planner->session.arena, planner->session.package, pair->definition->file);
    struct mp_node *selectors = mp_node_get_nocase(rewrite.roots[0], "selectors");
    for (enum guard guard = 0; guard < GUARDS; guard++) {
        const struct mp_node *added = pair->sets[guard];
        struct mp_node *items = NULL;
        MP_FOR_EACH (set, added ? selectors : NULL)
            if (mp_node_equal(mp_node_find(set, "allow.from"), mp_node_find(added, "allow.from")))
                items = mp_node_find(set, "allow.to");
        if (added && !mp_node_is(items, MP_ARRAY)) {
            mp_rewrite_append(&rewrite, selectors, added);
            continue;
        }
        MP_FOR_EACH (item, mp_node_find(added, "allow.to"))
            mp_rewrite_append(&rewrite, items, item);
    }
    MP_PUSH(planner->session.arena, &planner->inference->edits, mp_rewrite_finish(&rewrite));
    pair->definition->root = rewrite.roots[0];
    pair->definition->packed = rewrite.roots[0];
    return pair->definition;
}

static void plan_pair(struct planner *planner, struct pair *pair) {
    add_links(planner, pair);
    if (!pair->sets[GUARD_NONE] && !pair->sets[GUARD_KIND])
        return;
    const struct mp_definition *definition = pair->definition ? extend_file(planner, pair) : create_file(planner, pair);
    mp_map_put(planner->session.arena, &planner->inference->planned_files, definition->file->display, definition);
}

void mp_inference_plan(struct mp_inference *inference, struct mp_infer_choices choices) {
    struct mp_arena *arena = &inference->arena;
    struct mp_package *package = inference->package;
    struct planner planner = {inference, {arena, package}, choices};
    for (size_t i = 0; i < package->relationships.count; i++)
        if (mp_definition_is_inferred(package->relationships.items[i]))
            read_inferred(&planner, package->relationships.items[i]);
    MP_VEC(struct pair *) pairs = {0};
    for (size_t i = 0; i < inference->links.count; i++) {
        struct mp_link *link = inference->links.items[i];
        if (!link->target)
            continue;
        struct pair *pair = pair_of(&planner, link->target->model, link->target->kind, link->kind);
        if (!pair->links.count)
            MP_PUSH(arena, &pairs, pair);
        MP_PUSH(arena, &pair->links, link);
    }
    for (size_t i = 0; i < pairs.count; i++)
        plan_pair(&planner, pairs.items[i]);
}

static bool is_elsewhere(const struct mp_finding *finding, void *context) {
    const struct mp_inference *inference = context;
    return finding->severity == MP_SEVERITY_NOTE || !mp_map_get(&inference->planned_files, finding->file);
}

void mp_inference_review(struct mp_findings *findings, struct mp_inference *inference) {
    if (!inference->planned_files.count)
        return;
    struct mp_findings found = {0};
    mp_validate(&found, inference->package, inference->options);
    mp_findings_drop(&found, 0, is_elsewhere, inference);
    mp_findings_merge(findings, &found);
}

int mp_inference_write(struct mp_inference *inference, struct mp_error *err) {
    struct mp_arena *arena = &inference->arena;
    struct mp_changes together = {0}, edits = {0};
    for (size_t i = 0; i < inference->new_files.count; i++) {
        struct mp_change change = inference->new_files.items[i];
        together.new_folder = mp_path_folder(arena, change.path);
        change.path = mp_path_base(change.path);
        MP_PUSH(arena, &together, change);
    }
    for (size_t i = 0; i < inference->edits.count; i++)
        MP_PUSH(arena, &edits, inference->edits.items[i]);
    mp_settled_plan(&edits, &inference->settled);
    if (mp_changes_apply(together, err) < 0 || mp_changes_apply(edits, err) < 0)
        return -1;
    mp_inference_set_states(inference);
    for (size_t i = 0; i < inference->links.count; i++)
        inference->links.items[i]->is_written = inference->links.items[i]->is_planned;
    return 0;
}
