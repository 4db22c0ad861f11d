// SPDX-License-Identifier: Apache-2.0
#include "registry/verdict.h"

#include "base/text.h"
#include "registry/rules.h"
#include "validate/lint/rules.h"

#include <string.h>

enum {
    LISTED_EXTRAS = 10,   /* one relationship added to Kubernetes has hundreds; past this they share a finding */
    LISTED_POINTERS = 20, /* of one changed definition */
};

static struct mp_finding *add_missing(struct mp_findings *findings, const struct mp_pair *pair,
                                      struct mp_verdict_options options) {
    bool orphaned = options.near_orphans && pair->kind == MP_KIND_RELATIONSHIP;
    struct mp_finding *finding =
        mp_findings_add(findings, &mp_rule_missing, mp_at_value(pair->wanted, NULL), "%s is not registered%s",
                        pair->label, orphaned ? "; it was probably orphaned by a repeated upload" : "");
    if (!options.planned && !options.refused)
        mp_findings_help(findings, "`meshpack import` uploads just what is missing%s",
                         orphaned ? ", with the model's id so that it attaches" : "");
    return finding;
}

static const char *describe_differences(struct mp_arena *arena, const struct mp_differences *differences) {
    struct mp_buffer text = {0};
    for (size_t i = 0; i < differences->count && i < LISTED_POINTERS; i++) {
        const struct mp_difference *difference = &differences->items[i];
        if (i == 0)
            mp_buffer_printf(&text, "%s: the package has %s, the registry %s", difference->pointer,
                             mp_difference_text(arena, difference->wanted),
                             mp_difference_text(arena, difference->held));
        else
            mp_buffer_printf(&text, "%s %s", i == 1 ? "; also at" : ",", difference->pointer);
    }
    if (differences->count > LISTED_POINTERS)
        mp_buffer_puts(&text, " and more");
    return mp_buffer_finish(&text, arena);
}

static const char *cure_for_change(const struct mp_pair *pair) {
    if (pair->differences.count == 1 && strcmp(pair->differences.items[0].pointer, "/schemaVersion") == 0)
        return "if it was imported with `--target v0.8`, give that here too; else run `meshpack import --replace`";
    if (pair->kind == MP_KIND_RELATIONSHIP)
        return "run `meshpack import --replace`, or give --partial if this is meant as one more relationship";
    return "give the model a new version, or run `meshpack import --replace`";
}

static struct mp_finding *add_changed(struct mp_findings *findings, const struct mp_pair *pair,
                                      struct mp_verdict_options options) {
    const struct mp_difference *first = &pair->differences.items[0];
    struct mp_arena scratch = {0};
    struct mp_finding *finding =
        mp_findings_add(findings, &mp_rule_changed, mp_at_value(pair->wanted, first->place), "%s differs at %s",
                        pair->label, describe_differences(&scratch, &pair->differences));
    finding->pointer = mp_arena_strdup(&findings->arena, first->pointer);
    if (!options.planned)
        mp_findings_help(findings, "%s", cure_for_change(pair));
    mp_arena_free(&scratch);
    return finding;
}

static struct mp_finding *add_duplicated(struct mp_findings *findings, const struct mp_pair *pair,
                                         struct mp_verdict_options options) {
    struct mp_finding *finding = mp_findings_add(findings, &mp_rule_duplicated, mp_at_value(pair->wanted, NULL),
                                                 "%s is registered once more than the package has it, as %s",
                                                 pair->label, mp_node_string(pair->held->root, "id"));
    if (!options.planned)
        mp_findings_help(findings, "`meshpack import --replace` leaves one copy");
    return finding;
}

static void add_extra(struct mp_inquiry *inquiry, const struct mp_snapshot *snapshot, const struct mp_pair *pair,
                      size_t others, struct mp_verdict_options options) {
    struct mp_findings *findings = inquiry->findings;
    struct mp_place place = mp_at_name(snapshot->package->display);
    struct mp_finding *finding =
        others
            ? mp_findings_add(findings, &mp_rule_extra, place,
                              "%s and %zu more definitions are registered but not in the package (--verbose lists "
                              "them)",
                              pair->label, others)
            : mp_findings_add(findings, &mp_rule_extra, place, "%s is registered but not in the package", pair->label);
    if (options.pruning)
        finding->severity = MP_SEVERITY_NOTE;
    else
        mp_findings_help(findings, "give --partial if the package is only a part of the model; "
                                   "`meshpack import --replace --prune` removes the rest");
}

static void add_extras(struct mp_inquiry *inquiry, const struct mp_snapshot *snapshot,
                       struct mp_verdict_options options) {
    const struct mp_comparison *comparison = &snapshot->comparison;
    bool together = comparison->extra > LISTED_EXTRAS && !inquiry->list_all;
    for (size_t i = 0; i < comparison->pairs.count; i++) {
        if (comparison->pairs.items[i].state != MP_PAIR_EXTRA)
            continue;
        add_extra(inquiry, snapshot, &comparison->pairs.items[i], together ? comparison->extra - 1 : 0, options);
        if (together)
            return;
    }
}

static struct mp_finding *add_pair(struct mp_findings *findings, const struct mp_pair *pair,
                                   struct mp_verdict_options options) {
    switch (pair->state) {
    case MP_PAIR_MISSING:
        return add_missing(findings, pair, options);
    case MP_PAIR_CHANGED:
        return add_changed(findings, pair, options);
    case MP_PAIR_DUPLICATED:
        return add_duplicated(findings, pair, options);
    default:
        return NULL;
    }
}

/* A warning, since the run cannot show that all of the package is there. */
static void add_connections(struct mp_findings *findings, const struct mp_package *package) {
    for (size_t i = 0; i < package->connections.count; i++) {
        struct mp_finding *finding =
            mp_findings_add(findings, &mp_rule_not_checked, mp_at_value(package->connections.items[i], NULL),
                            "this connection definition may not be registered: it is not compared, and is uploaded "
                            "only with a new or replaced model");
        finding->severity = MP_SEVERITY_WARNING;
        mp_findings_help(findings, "when you add or change one, give the model a new version");
    }
}

void mp_verdict_add(struct mp_inquiry *inquiry, const struct mp_snapshot *snapshot, struct mp_verdict_options options) {
    const struct mp_comparison *comparison = &snapshot->comparison;
    if (mp_snapshot_is_ambiguous(snapshot))
        mp_verdict_add_twins(inquiry, mp_at_value(snapshot->package->model, NULL), snapshot->candidates);
    for (size_t i = 0; i < comparison->pairs.count; i++) {
        struct mp_finding *finding = add_pair(inquiry->findings, &comparison->pairs.items[i], options);
        if (finding && options.planned)
            finding->severity = MP_SEVERITY_NOTE;
    }
    add_extras(inquiry, snapshot, options);
    add_connections(inquiry->findings, snapshot->package);
    inquiry->tally.missing += comparison->missing;
    inquiry->tally.changed += comparison->changed;
    inquiry->tally.duplicated += comparison->duplicated;
    inquiry->tally.extra += comparison->extra;
}

void mp_verdict_add_twins(struct mp_inquiry *inquiry, struct mp_place place, struct mp_registered_models twins) {
    struct mp_buffer list = {0};
    for (size_t i = 0; i < twins.count; i++) {
        const struct mp_registered_model *twin = &twins.items[i];
        mp_buffer_printf(&list, "%s%s", i ? ", " : "", twin->id);
        if (inquiry->client)
            mp_buffer_printf(&list, " (registrant %s, %zu component%s, %zu relationship%s)", twin->registrant_kind,
                             twin->components, mp_plural(twin->components), twin->relationships,
                             mp_plural(twin->relationships));
    }
    mp_findings_add(inquiry->findings, &mp_rule_duplicated, place, "%zu registered models are %s %s: %s", twins.count,
                    twins.items[0].name, twins.items[0].version, mp_buffer_text(&list));
    mp_findings_help(inquiry->findings, "pick one with --id ID, or remove one with `meshpack delete ID`");
    inquiry->tally.duplicated += twins.count - 1;
    mp_buffer_free(&list);
}

/* An upload that is repeated stores its components again, or if it has none, every relationship. */
static bool shows_repeated_upload(const struct mp_comparison *comparison) {
    size_t relationships = 0;
    for (size_t i = 0; i < comparison->pairs.count; i++) {
        const struct mp_pair *pair = &comparison->pairs.items[i];
        if (pair->kind == MP_KIND_COMPONENT && pair->state == MP_PAIR_DUPLICATED)
            return true;
        relationships += pair->kind == MP_KIND_RELATIONSHIP;
    }
    return comparison->duplicated * 2 >= relationships;
}

void mp_verdict_add_repeats(struct mp_inquiry *inquiry, const struct mp_registered_model *model,
                            const struct mp_comparison *comparison) {
    bool repeated = model->listed > 1 && shows_repeated_upload(comparison);
    for (size_t i = 0; i < comparison->pairs.count; i++) {
        const struct mp_pair *pair = &comparison->pairs.items[i];
        if (pair->state != MP_PAIR_DUPLICATED)
            continue;
        struct mp_finding *finding =
            mp_findings_add(inquiry->findings, &mp_rule_duplicated, mp_at_value(pair->held, NULL),
                            "%s of %s %s is registered more than once", pair->label, model->name, model->version);
        if (repeated) {
            mp_findings_help(inquiry->findings,
                             "the model was uploaded %zu times; `meshpack import --replace` with "
                             "its package leaves one copy",
                             model->listed);
        } else {
            finding->severity = MP_SEVERITY_WARNING;
            mp_findings_help(
                inquiry->findings, "%s, so its package probably has both copies; `meshpack verify SOURCE` can tell",
                model->listed > 1 ? "nothing shows that an upload was repeated" : "the model was uploaded once");
        }
    }
    inquiry->tally.duplicated += comparison->duplicated;
}
