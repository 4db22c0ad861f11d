// SPDX-License-Identifier: Apache-2.0
/* Shapes that a stock server accepts and then mishandles: it loses a component, damages a value or reads nothing. */
#include "base/text.h"
#include "validate/warnings/context.h"

#include <string.h>

struct check {
    struct mp_lint *lint;
    struct mp_lint_relationship *relationship;
    const struct mp_lint_set *set;
};

/* A hierarchy that Rego passes over comes to no harm, as long as it stays so. */
static void report(const struct check *check, const struct mp_node *node, const char *problem, const char *help) {
    check->relationship->must_stay_unread = true;
    if (mp_lint_lacks_keys(check->set))
        return;
    mp_findings_add(check->lint->findings, &mp_rule_engine_fault, mp_at_value(check->relationship->definition, node),
                    "a stock server %s", problem);
    mp_findings_help(check->lint->findings, "%s", help);
}

static void index_aliases_of(struct mp_lint *lint, const struct mp_definitions *definitions) {
    for (size_t i = 0; i < definitions->count; i++) {
        if (!mp_text_equal_nocase(definitions->items[i]->name, "hierarchical/parent/alias"))
            continue;
        const struct mp_relationship *alias = mp_relationship_read(&lint->arena, definitions->items[i]->packed);
        for (size_t k = 0; k < alias->sets.count; k++) {
            const struct mp_items *children = &alias->sets.items[k].from;
            for (size_t n = 0; n < children->count; n++)
                if (!mp_selector_is_wildcard(children->items[n].kind) && children->items[n].patch.sources.count)
                    mp_map_put(&lint->arena, &lint->alias_kinds, children->items[n].kind, definitions->items[i]->file);
        }
    }
}

void mp_lint_index_aliases(struct mp_lint *lint) {
    index_aliases_of(lint, &lint->package->relationships);
    if (lint->home != lint->package)
        index_aliases_of(lint, &lint->home->relationships);
}

static const struct mp_lint_ref *first_in_configuration(const struct mp_lint_end *end) {
    const struct mp_lint_refs *lists[] = {&end->sources, &end->sinks, &end->labels};
    for (size_t i = 0; i < MP_COUNT(lists); i++)
        for (size_t k = 0; k < lists[i]->count; k++)
            if (!lists[i]->items[k].is_faulty && mp_lint_is_in_configuration(&lists[i]->items[k]))
                return &lists[i]->items[k];
    return NULL;
}

/* A Pod is an alias within a Deployment, but more often a manifest of its own. A Container never is. */
static bool is_read_as_manifest(const struct mp_lint_end *end, const struct mp_lint_ref *ref) {
    static const char *const manifest_fields[] = {"spec", "metadata", NULL};
    return end->subject->presence == MP_SUBJECT_FOUND && !end->subject->is_annotation && ref->segments.count > 1 &&
           mp_text_in(ref->segments.items[1], manifest_fields);
}

static void check_read_through_alias(const struct check *check, const struct mp_lint_end *end) {
    struct mp_lint *lint = check->lint;
    const char *kind = end->subject->kind;
    const struct mp_file *alias = mp_map_get(&lint->alias_kinds, kind);
    /* The parent of an alias is read at its child's path. */
    bool is_parent = check->relationship->view->policy == MP_POLICY_ALIAS && check->set->from.count;
    const struct mp_lint_ref *ref = first_in_configuration(is_parent ? check->set->from.items[0] : end);
    if (!alias || !ref)
        return;
    const struct mp_node *place = mp_lint_at_kind(end).node;
    const char *help = mp_arena_printf(
        &lint->arena, "select the component that holds the %s, and give the whole path from there", kind);
    if (!is_read_as_manifest(end, ref)) {
        report(check, place,
               mp_arena_printf(&lint->arena, "cannot read through an alias, and %s makes %s one", alias->path, kind),
               help);
        return;
    }
    struct mp_finding *note = mp_findings_add(
        lint->findings, &mp_rule_engine_fault, mp_lint_at_kind(end),
        "a stock server cannot read through an alias, so this misses each %s that %s adds", kind, alias->path);
    note->severity = MP_SEVERITY_NOTE;
    mp_findings_help(lint->findings, "to reach those too, %s", help);
}

static void check_alias_child(const struct check *check, const struct mp_lint_end *child) {
    if (!child->sources.count)
        return;
    const struct mp_lint_ref *path = &child->sources.items[0];
    if (path->segments.count == 1 && !path->is_faulty)
        report(check, path->node, "adds no component for an alias whose path has one segment",
               "give the child the parent's path, such as configuration.spec.containers._, as its mutatorRef");
    if (!child->item->model)
        report(check, child->node, "adds no component for an alias whose child has no model",
               "give the item a model.name");
}

/* Schemas leave out a manifest's metadata. */
static bool is_metadata_list(struct mp_lint *lint, const struct mp_lint_ref *ref) {
    static const char *const lists[] = {"configuration.metadata.finalizers", "configuration.metadata.ownerReferences",
                                        NULL};
    return mp_text_in(mp_field_path_format(&lint->arena, &ref->segments), lists);
}

static bool is_array_in_own_kind(struct mp_lint *lint, const struct mp_lint_end *end, const struct mp_lint_ref *ref) {
    const struct mp_package *home = lint->home;
    bool is_metadata = ref->segments.count > 1 && !strcmp(ref->segments.items[1], "metadata");
    if (is_metadata || !mp_selector_selects(end->model, home->name, &lint->pattern_steps_left))
        return false;
    for (size_t i = 0; i < home->components.count && mp_selector_spend(&lint->pair_steps_left, 1); i++) {
        const char *kind = home->components.items[i]->name;
        if (mp_selector_selects(end->kind, kind, &lint->pattern_steps_left) &&
            mp_lint_resolve(lint, mp_lint_subject(lint, home->name, "", kind), &ref->segments).types == MP_TYPE_ARRAY)
            return true;
    }
    return false;
}

/* Only the first path of a `from` item is read. */
static void check_label_array(const struct check *check, const struct mp_lint_end *from) {
    if (!from->labels.count || from->labels.items[0].is_faulty)
        return;
    const struct mp_lint_ref *ref = &from->labels.items[0];
    bool is_several = from->subject->presence == MP_SUBJECT_SEVERAL;
    if (ref->types != MP_TYPE_ARRAY && !is_metadata_list(check->lint, ref) &&
        !(is_several && is_array_in_own_kind(check->lint, from, ref)))
        return;
    check->relationship->fails_design = true;
    report(check, ref->node, "fails the whole design once two components share an element of this array",
           "point match.refs at an object, such as configuration.metadata.labels");
}

static const char digit_help[] = "use a key that does not end in a digit, or make it edge/non-binding/reference";

/* The parent of the first key below `configuration` is never missing. */
static bool is_taken_for_index(const struct mp_lint_ref *ref, size_t at) {
    return at > 1 && mp_text_ends_in_digit(ref->segments.items[at]) && !mp_field_path_is_index(ref->segments.items[at]);
}

static bool check_inventory_sink(const struct check *check, const struct mp_lint_ref *ref) {
    for (size_t i = 1; i < ref->segments.count; i++) {
        if (mp_field_path_is_index(ref->segments.items[i])) {
            report(check, mp_node_at(ref->node, i),
                   "damages this array: to copy a value, an inventory inserts an element instead of replacing one",
                   "use a field outside arrays, or make it edge/non-binding/reference with an item for each index");
            return true;
        }
        if (is_taken_for_index(ref, i)) {
            report(check, mp_node_at(ref->node, i),
                   "takes a key that ends in a digit for an index, and drops the relationship if it has to create the "
                   "object around it",
                   digit_help);
            return true;
        }
    }
    return false;
}

/* A missing parent is made by writing the child's value at this path. */
static bool check_parent_source(const struct check *check, const struct mp_lint_ref *ref) {
    for (size_t i = 1; i < ref->segments.count; i++) {
        const char *segment = ref->segments.items[i];
        if (is_taken_for_index(ref, i)) {
            report(check, mp_node_at(ref->node, i),
                   "takes a key that ends in a digit for an index, and so never adds a missing parent", digit_help);
            return true;
        }
        if (mp_field_path_is_index(segment) && strcmp(segment, "0") != 0) {
            report(check, mp_node_at(ref->node, i), "cannot write this element in a parent that it has to add",
                   "use displayName, a field outside arrays, or the index 0");
            return true;
        }
    }
    return false;
}

static void check_inventory(const struct check *check, const struct mp_lint_end *end) {
    for (size_t i = 0; i < end->sinks.count; i++)
        if (!end->sinks.items[i].is_faulty && check_inventory_sink(check, &end->sinks.items[i]))
            break;
    for (size_t i = 0; check->relationship->is_hierarchy && i < end->sources.count; i++)
        if (!end->sources.items[i].is_faulty && check_parent_source(check, &end->sources.items[i]))
            break;
}

static void check_item(const struct check *check, const struct mp_lint_end *item, bool is_from) {
    const struct mp_relationship *view = check->relationship->view;
    if (view->policy == MP_POLICY_ALIAS && is_from) {
        check_alias_child(check, item);
        return;
    }
    check_read_through_alias(check, item);
    if (view->policy == MP_POLICY_BINDING && item->match_from.count && item->match_to.count) {
        check_read_through_alias(check, item->match_from.items[0]);
        check_read_through_alias(check, item->match_to.items[0]);
    }
    if (view->policy == MP_POLICY_LABELS && is_from)
        check_label_array(check, item);
    if (view->policy == MP_POLICY_INVENTORY ||
        (view->policy == MP_POLICY_EDGE && mp_text_equal_nocase(view->sub_type, "inventory")))
        check_inventory(check, item);
}

void mp_lint_faults(struct mp_lint *lint, struct mp_lint_relationship *relationship) {
    if (relationship->is_annotation || relationship->view->policy == MP_POLICY_NONE)
        return;
    for (size_t i = 0; i < relationship->sets.count; i++) {
        const struct mp_lint_set *set = relationship->sets.items[i];
        struct check check = {lint, relationship, set};
        for (size_t k = 0; k < set->from.count; k++)
            check_item(&check, set->from.items[k], true);
        for (size_t k = 0; k < set->to.count; k++)
            check_item(&check, set->to.items[k], false);
    }
}
