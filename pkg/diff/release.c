// SPDX-License-Identifier: Apache-2.0
/* Turns the comparison of two releases into a list of changes, each with what it breaks. */
#include "diff/release.h"

#include "base/text.h"
#include "diff/breaks.h"
#include "model/views.h"

const struct mp_rule mp_rule_breaking_change = {
    .id = "breaking-change",
    .severity = MP_SEVERITY_ERROR,
    .summary = "A change that breaks the users of a model",
    .reason = "`meshpack diff` marks it as breaking, and a baseline lists it under this rule. Once it is reviewed, "
              "`diff --baseline FILE --update-baseline` accepts it.",
};

void mp_break_to_finding(struct mp_findings *findings, const struct mp_diff_change *change,
                         const struct mp_break *one) {
    struct mp_finding *finding = mp_findings_add(findings, &mp_rule_breaking_change,
                                                 mp_at_name(change->definition->file->display), "%s", one->message);
    finding->pointer = one->pointer;
    /* Accepting the loss of one value of a field must not accept the loss of another. */
    finding->value = mp_arena_printf(&findings->arena, "%s: %s", one->reason, one->message);
}

const char *mp_change_name(enum mp_change_kind kind) {
    static const char *const names[] = {[MP_CHANGE_ADDED] = "added",
                                        [MP_CHANGE_REMOVED] = "removed",
                                        [MP_CHANGE_CHANGED] = "changed",
                                        [MP_CHANGE_AFFECTED] = "affected"};
    return names[kind];
}

static void judge_model(struct mp_diff_change *change, struct mp_arena *arena, const struct mp_pair *pair) {
    if (pair->state != MP_PAIR_CHANGED || mp_definition_is_ignored(pair->actual))
        return;
    if (mp_definition_is_ignored(pair->expected))
        MP_PUSH(arena, &change->breaks,
                (struct mp_break){"removed-model", "/status", "the model is now ignored, so servers skip it"});
    if (!mp_text_equal(pair->actual->name, pair->expected->name))
        MP_PUSH(arena, &change->breaks,
                (struct mp_break){"removed-model", "/name", "the model is renamed, and designs refer to it by name"});
}

static void judge_component(struct mp_diff_change *change, struct mp_arena *arena, const struct mp_pair *pair) {
    /* Nobody can be using a component that servers skip. */
    if (!pair->actual || mp_definition_is_ignored(pair->actual))
        return;
    if (pair->state == MP_PAIR_EXTRA)
        MP_PUSH(arena, &change->breaks, (struct mp_break){"removed-component", "", "the component is removed"});
    else if (pair->state == MP_PAIR_CHANGED && mp_definition_is_ignored(pair->expected))
        MP_PUSH(arena, &change->breaks,
                (struct mp_break){"removed-component", "/status", "the component is now ignored, so servers skip it"});
    else if (pair->state == MP_PAIR_CHANGED)
        mp_diff_schema_breaks(change, arena, pair->actual->packed, pair->expected->packed);
}

static struct mp_diff_change change_of(const struct mp_pair *pair) {
    struct mp_diff_change change = {.kind = MP_CHANGE_AFFECTED, .label = pair->label, .definition = pair->expected};
    if (pair->state == MP_PAIR_MISSING) {
        change.kind = MP_CHANGE_ADDED;
    } else if (pair->state == MP_PAIR_EXTRA || pair->state == MP_PAIR_DUPLICATED) {
        change.kind = MP_CHANGE_REMOVED;
        change.definition = pair->actual;
    } else if (pair->state == MP_PAIR_CHANGED) {
        change.kind = MP_CHANGE_CHANGED;
        change.differences = pair->differences;
    }
    return change;
}

struct mp_diff_changes mp_diff(struct mp_arena *arena, const struct mp_package *before,
                               const struct mp_package *after) {
    struct mp_comparison comparison = mp_compare(arena, after, before, (struct mp_compare_options){.both_files = true});
    struct mp_release old_release = mp_release_of(arena, before), new_release = mp_release_of(arena, after);
    struct mp_diff_changes changes = {0};
    for (size_t i = 0; i < comparison.pairs.count; i++) {
        const struct mp_pair *pair = &comparison.pairs.items[i];
        struct mp_diff_change change = change_of(pair);
        if (pair->kind == MP_KIND_MODEL)
            judge_model(&change, arena, pair);
        else if (pair->kind == MP_KIND_COMPONENT)
            judge_component(&change, arena, pair);
        else if (pair->kind == MP_KIND_RELATIONSHIP && change.kind != MP_CHANGE_REMOVED)
            mp_diff_path_breaks(&change.breaks, arena, pair, &old_release, &new_release);
        if (change.kind != MP_CHANGE_AFFECTED || change.breaks.count)
            MP_PUSH(arena, &changes, change);
    }
    return changes;
}

/* Stands for the model's definition where that cannot be read. */
static const struct mp_definition *model_of(struct mp_arena *arena, const struct mp_package *package) {
    if (package->model)
        return package->model;
    struct mp_definition *model = mp_arena_alloc(arena, 1, sizeof *model);
    *model = (struct mp_definition){
        .kind = MP_KIND_MODEL, .name = "", .file = mp_arena_alloc(arena, 1, sizeof *model->file)};
    model->file->display = package->display;
    return model;
}

struct mp_diff_changes mp_diff_whole(struct mp_arena *arena, const struct mp_package *before,
                                     const struct mp_package *after, bool is_superseded, const char *old_fault) {
    const struct mp_package *package = after ? after : before;
    struct mp_diff_change change = {.kind = after ? MP_CHANGE_ADDED : MP_CHANGE_REMOVED,
                                    .definition = model_of(arena, package)};
    change.label = mp_arena_printf(arena, "model %s, with %zu component%s and %zu relationship%s",
                                   *package->name ? package->name : package->display, package->components.count,
                                   mp_plural(package->components.count), package->relationships.count,
                                   mp_plural(package->relationships.count));
    if (before && after) {
        change.kind = MP_CHANGE_CHANGED;
        MP_PUSH(
            arena, &change.not_compared,
            (struct mp_break){"unreadable", "", mp_arena_printf(arena, "the older state has a fault: %s", old_fault)});
    } else if (before && !is_superseded && before->model && !mp_definition_is_ignored(before->model)) {
        MP_PUSH(arena, &change.breaks,
                (struct mp_break){"removed-model", "", "the model is removed, and no later version takes its place"});
    }
    struct mp_diff_changes changes = {0};
    MP_PUSH(arena, &changes, change);
    return changes;
}
