// SPDX-License-Identifier: Apache-2.0
/* Checks each path against the schema of the component that it is read from. */
#include "validate/warnings/context.h"

#include <string.h>

enum { MAX_PARTNERS = 8 }; /* components on the other side that a path is tried on */

struct check {
    struct mp_lint *lint;
    const struct mp_lint_end *end;
    const struct mp_lint_ends *others;
};

static struct mp_location at_segment(const struct check *check, const struct mp_lint_ref *ref, size_t index) {
    const struct mp_node *segment = mp_node_at(ref->node, index);
    return mp_at_value(check->end->relationship->definition, segment ? segment : ref->node);
}

static size_t partner_count(const struct check *check) {
    return check->others->count < MAX_PARTNERS ? check->others->count : MAX_PARTNERS;
}

/* A certain suggestion differs from the path by a root before it, and by case. */
static void add_edits(const struct check *check, const struct mp_lint_ref *ref, const struct mp_strings *corrected) {
    const struct mp_definition *definition = check->end->relationship->definition;
    size_t index = corrected->count - ref->segments.count;
    if (index > 0 && !mp_edit_insert(mp_findings_repair(check->lint->findings, definition->file), ref->node->first,
                                     NULL, mp_node_new_string(&check->lint->findings->arena, corrected->items[0])))
        return;
    MP_FOR_EACH (segment, ref->node) {
        if (strcmp(mp_node_text(segment, ""), corrected->items[index]) != 0)
            mp_edit_set(mp_findings_repair(check->lint->findings, definition->file), segment,
                        mp_node_new_string(&check->lint->findings->arena, corrected->items[index]));
        index++;
    }
}

/* A partner that declares the path itself, and does not merely take any. */
static const struct mp_lint_end *partner_that_has(const struct check *check, const struct mp_lint_ref *ref) {
    for (size_t i = 0; i < partner_count(check); i++) {
        const struct mp_lint_end *other = check->others->items[i];
        struct mp_field_path_result result = mp_lint_resolve(check->lint, other->subject, &ref->segments);
        if (result.status == MP_FIELD_PATH_FOUND && result.schema)
            return other;
    }
    return NULL;
}

static void report_bad_path(const struct check *check, const struct mp_lint_ref *ref, const struct mp_lint_end *reader,
                            const struct mp_field_path_result *result) {
    struct mp_findings *findings = check->lint->findings;
    const struct mp_lint_end *partner = NULL;
    struct mp_location location = at_segment(check, ref, result->segment);
    if (result->status == MP_FIELD_PATH_BAD_ROOT) {
        mp_findings_add(findings, &mp_rule_path_root, location, "this path finds nothing in %s: %s",
                        mp_lint_kind_text(reader), result->problem);
    } else {
        mp_findings_add(findings, &mp_rule_unknown_path, location, "in %s, %s", mp_lint_kind_text(reader),
                        result->problem);
        partner = result->certain ? NULL : partner_that_has(check, ref);
    }
    if (partner)
        mp_findings_help(findings, "it fits the other side, %s: move it there, or %s", mp_lint_kind_text(partner),
                         result->help);
    else
        mp_findings_help(findings, "%s", result->help);
    if (result->certain)
        add_edits(check, ref, &result->suggestion);
}

static bool report_wildcard(const struct check *check, const struct mp_lint_ref *ref, size_t index, const char *problem,
                            const char *help) {
    mp_findings_add(check->lint->findings, &mp_rule_path_wildcard, at_segment(check, ref, index), "%s", problem);
    mp_findings_help(check->lint->findings, "%s", help);
    return true;
}

static bool check_wildcards(const struct check *check, const struct mp_lint_ref *ref, size_t stray) {
    const char *earlier_index = NULL;
    for (size_t i = 0; i < ref->segments.count; i++) {
        const char *segment = ref->segments.items[i];
        bool is_wildcard = !strcmp(segment, "_");
        bool lists_aliases = check->end->relationship->view->policy == MP_POLICY_ALIAS && i + 1 == ref->segments.count;
        if (is_wildcard && i == stray && i > 0)
            return report_wildcard(check, ref, i, "`_` stands for an element of an array, and this is no array",
                                   "name a field here");
        if (is_wildcard && earlier_index && !strcmp(earlier_index, "_"))
            return report_wildcard(check, ref, i, "only the first `_` of a path is ever replaced",
                                   "use an index, such as 0, for this one");
        if (is_wildcard && earlier_index && !lists_aliases)
            return report_wildcard(check, ref, i, "`_` only works at the first array of a path",
                                   "use an index, such as 0, here");
        if (is_wildcard || (!earlier_index && mp_field_path_is_index(segment)))
            earlier_index = segment;
    }
    return false;
}

static void note_unchecked(const struct check *check, const struct mp_lint_ref *ref, const struct mp_lint_end *reader) {
    struct mp_lint *lint = check->lint;
    const struct mp_subject *subject = reader->subject;
    bool has_own_finding = subject->presence != MP_SUBJECT_FOUND && subject->presence != MP_SUBJECT_SEVERAL;
    if (has_own_finding || !mp_lint_first(lint, &mp_rule_not_checked, check->end->node))
        return;
    if (subject->presence == MP_SUBJECT_SEVERAL) {
        mp_findings_add(lint->findings, &mp_rule_not_checked, at_segment(check, ref, 0),
                        "this path is not checked, since its selector does not name one component of one model");
        mp_findings_help(lint->findings, "to have it checked, give the selector a plain kind and a model.name");
    } else {
        mp_findings_add(lint->findings, &mp_rule_not_checked, at_segment(check, ref, 0),
                        "this path is not checked: the schema of %s is empty, or cannot be followed that far",
                        subject->kind);
        mp_findings_help(lint->findings, "to have it checked, give %s a schema whose $ref all lead within it",
                         subject->kind);
    }
}

static void report_result(const struct check *check, struct mp_lint_ref *ref, const struct mp_lint_end *reader,
                          const struct mp_field_path_result *result) {
    bool fails_at_wildcard =
        result->status == MP_FIELD_PATH_UNKNOWN && result->segment > 0 && result->segment == result->stray_wildcard;
    ref->types = result->types;
    ref->is_rootless = result->status == MP_FIELD_PATH_BAD_ROOT;
    ref->is_faulty = check_wildcards(check, ref, result->stray_wildcard) || result->status >= MP_FIELD_PATH_UNKNOWN;
    if (result->status == MP_FIELD_PATH_UNCHECKED)
        note_unchecked(check, ref, reader);
    else if (result->status != MP_FIELD_PATH_FOUND && !fails_at_wildcard)
        report_bad_path(check, ref, reader, result);
}

static void check_refs(const struct check *check, const struct mp_lint_refs *refs) {
    for (size_t i = 0; i < refs->count; i++) {
        struct mp_lint_ref *ref = &refs->items[i];
        if (ref->is_faulty)
            continue;
        struct mp_field_path_result result = mp_lint_resolve(check->lint, check->end->subject, &ref->segments);
        report_result(check, ref, check->end, &result);
    }
}

/* Runs before the schema is asked, whose advice for metadata.name would only add the root. */
static void check_name_source(const struct check *check, struct mp_lint_ref *ref) {
    struct mp_findings *findings = check->lint->findings;
    const struct mp_strings *path = &ref->segments;
    size_t start = mp_lint_is_in_configuration(ref) ? 1 : 0;
    if (path->count != start + 2 || strcmp(path->items[start], "metadata") != 0 ||
        strcmp(path->items[start + 1], "name") != 0)
        return;
    if (start) {
        mp_findings_add(findings, &mp_rule_name_source, at_segment(check, ref, 0),
                        "a design keeps the name of %s in displayName, and seldom has this field",
                        mp_lint_kind_text(check->end));
    } else {
        mp_findings_add(findings, &mp_rule_path_root, at_segment(check, ref, 0),
                        "this path finds nothing in %s: a design keeps a component's name in displayName",
                        mp_lint_kind_text(check->end));
        ref->is_faulty = true;
        ref->is_rootless = true;
    }
    mp_findings_help(findings, "use displayName");
    const char *name = "displayName";
    mp_edit_set(mp_findings_repair(findings, check->end->relationship->definition->file), ref->node,
                mp_node_new_strings(&findings->arena, &(struct mp_strings){&name, 1}));
}

static void check_sources(const struct check *check) {
    const struct mp_lint_refs *sources = &check->end->sources;
    for (size_t i = 0; i < sources->count; i++)
        check_name_source(check, &sources->items[i]);
    check_refs(check, sources);
}

static void check_dotted_key(const struct check *check, const struct mp_lint_ref *ref) {
    for (size_t i = 1; i < ref->segments.count; i++) {
        if (!strchr(ref->segments.items[i], '.'))
            continue;
        mp_findings_add(check->lint->findings, &mp_rule_dotted_key, at_segment(check, ref, i),
                        "servers up to July 2026 split the key `%s` at its dots when they write it",
                        ref->segments.items[i]);
        mp_findings_help(check->lint->findings, "if values are to be copied here, use a key without dots");
        return;
    }
}

static void check_sinks(const struct check *check) {
    const struct mp_lint_refs *sinks = &check->end->sinks;
    const struct mp_lint_relationship *relationship = check->end->relationship;
    check_refs(check, sinks);
    bool writes = relationship->view->policy != MP_POLICY_ALIAS && !relationship->is_annotation;
    for (size_t i = 0; writes && i < sinks->count; i++)
        if (!sinks->items[i].is_faulty && mp_lint_is_in_configuration(&sinks->items[i]))
            check_dotted_key(check, &sinks->items[i]);
}

static void report_alias_of_nothing(const struct check *check, struct mp_lint_ref *ref,
                                    const struct mp_lint_end *parent, const struct mp_field_path_result *result) {
    ref->is_faulty = true;
    mp_findings_add(check->lint->findings, &mp_rule_never_matches, at_segment(check, ref, result->segment),
                    "an alias's mutatorRef is read in the parent, and in %s, %s", mp_lint_kind_text(parent),
                    result->problem);
    mp_findings_help(check->lint->findings, "give both sides the path at which %s holds the child",
                     mp_lint_kind_text(parent));
}

/* The engines read this path in the parent. One that is nearer to fitting the child is reported for the child. */
static void check_alias_source(const struct check *check, struct mp_lint_ref *ref) {
    const struct mp_lint_end *parent = check->others->items[0];
    struct mp_field_path_result result = mp_lint_resolve(check->lint, parent->subject, &ref->segments);
    for (size_t i = 1; result.status == MP_FIELD_PATH_UNKNOWN && i < partner_count(check); i++) {
        struct mp_field_path_result next =
            mp_lint_resolve(check->lint, check->others->items[i]->subject, &ref->segments);
        if (next.status != MP_FIELD_PATH_UNKNOWN || next.segment > result.segment) {
            result = next;
            parent = check->others->items[i];
        }
    }
    if (result.status != MP_FIELD_PATH_UNKNOWN) {
        report_result(check, ref, parent, &result);
        return;
    }
    struct mp_field_path_result in_child = mp_lint_resolve(check->lint, check->end->subject, &ref->segments);
    if (in_child.status == MP_FIELD_PATH_FOUND && in_child.schema)
        report_alias_of_nothing(check, ref, parent, &result);
    else if (in_child.status == MP_FIELD_PATH_UNKNOWN && in_child.segment >= result.segment && !result.certain)
        report_result(check, ref, check->end, &in_child);
    else
        report_result(check, ref, parent, &result);
}

static void check_entries(struct check check, const struct mp_lint_ends *entries, const struct mp_lint_ends *others) {
    check.others = others;
    for (size_t i = 0; i < entries->count; i++) {
        check.end = entries->items[i];
        check_sources(&check);
        check_sinks(&check);
    }
}

static void check_items(struct check check, const struct mp_lint_ends *items, bool are_aliases) {
    for (size_t i = 0; i < items->count; i++) {
        const struct mp_lint_end *item = items->items[i];
        check.end = item;
        if (!are_aliases)
            check_sources(&check);
        for (size_t k = 0; are_aliases && k < item->sources.count; k++)
            if (!item->sources.items[k].is_faulty)
                check_alias_source(&check, &item->sources.items[k]);
        check_sinks(&check);
        check_refs(&check, &item->labels);
        check_entries(check, &item->match_from, &item->match_to);
        check_entries(check, &item->match_to, &item->match_from);
    }
}

void mp_lint_paths(struct mp_lint *lint, const struct mp_lint_relationship *relationship) {
    for (size_t i = 0; i < relationship->sets.count; i++) {
        const struct mp_lint_set *set = relationship->sets.items[i];
        bool are_aliases = relationship->view->policy == MP_POLICY_ALIAS && set->to.count > 0;
        check_items((struct check){lint, NULL, &set->to}, &set->from, are_aliases);
        check_items((struct check){lint, NULL, &set->from}, &set->to, false);
    }
}
