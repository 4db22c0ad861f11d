// SPDX-License-Identifier: Apache-2.0
#include "import/findings.h"

#include "base/text.h"
#include "import/rules.h"
#include "validate/warnings/rules.h"

#include <string.h>

enum {
    LISTED_EXTRAS = 10,   /* one relationship added to Kubernetes has hundreds; past this they share a finding */
    LISTED_POINTERS = 20, /* of one changed definition */
};

static struct mp_finding *add_missing(struct mp_findings *findings, const struct mp_pair *pair,
                                      struct mp_import_findings_options options) {
    bool orphaned = options.near_orphans && pair->kind == MP_KIND_RELATIONSHIP;
    struct mp_finding *finding =
        mp_findings_add(findings, &mp_rule_missing, mp_at_value(pair->expected, NULL), "%s is not registered%s",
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
                             mp_difference_text(arena, difference->after),
                             mp_difference_text(arena, difference->before));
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

/* The value at the pointer, or else the closest one above it. */
static const struct mp_node *nearest_value(struct mp_arena *arena, const struct mp_node *root, const char *pointer) {
    char *prefix = mp_arena_strdup(arena, pointer);
    while (*prefix && !mp_node_at_pointer(root, prefix))
        *strrchr(prefix, '/') = '\0';
    return mp_node_at_pointer(root, prefix);
}

static struct mp_finding *add_changed(struct mp_findings *findings, const struct mp_pair *pair,
                                      struct mp_import_findings_options options) {
    const struct mp_difference *first = &pair->differences.items[0];
    struct mp_arena scratch = {0};
    struct mp_finding *finding =
        mp_findings_add(findings, &mp_rule_changed,
                        mp_at_value(pair->expected, nearest_value(&scratch, pair->expected->packed, first->pointer)),
                        "%s differs at %s", pair->label, describe_differences(&scratch, &pair->differences));
    finding->pointer = mp_arena_strdup(&findings->arena, first->pointer);
    if (!options.planned)
        mp_findings_help(findings, "%s", cure_for_change(pair));
    mp_arena_free(&scratch);
    return finding;
}

static struct mp_finding *add_duplicated(struct mp_findings *findings, const struct mp_pair *pair,
                                         struct mp_import_findings_options options) {
    struct mp_finding *finding = mp_findings_add(findings, &mp_rule_duplicated, mp_at_value(pair->expected, NULL),
                                                 "%s is registered once more than the package has it, as %s",
                                                 pair->label, mp_node_string(pair->actual->root, "id"));
    if (!options.planned)
        mp_findings_help(findings, "`meshpack import --replace` leaves one copy");
    return finding;
}

static void add_extra(struct mp_import_session *session, const struct mp_snapshot *snapshot, const struct mp_pair *pair,
                      size_t others, struct mp_import_findings_options options) {
    struct mp_findings *findings = session->findings;
    struct mp_location place = mp_at_name(snapshot->package->display);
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

static void add_extras(struct mp_import_session *session, const struct mp_snapshot *snapshot,
                       struct mp_import_findings_options options) {
    const struct mp_comparison *comparison = &snapshot->comparison;
    bool together = comparison->extra > LISTED_EXTRAS && !session->list_all;
    for (size_t i = 0; i < comparison->pairs.count; i++) {
        if (comparison->pairs.items[i].state != MP_PAIR_EXTRA)
            continue;
        add_extra(session, snapshot, &comparison->pairs.items[i], together ? comparison->extra - 1 : 0, options);
        if (together)
            return;
    }
}

static struct mp_finding *add_pair(struct mp_findings *findings, const struct mp_pair *pair,
                                   struct mp_import_findings_options options) {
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

void mp_import_findings_add(struct mp_import_session *session, const struct mp_snapshot *snapshot,
                            struct mp_import_findings_options options) {
    const struct mp_comparison *comparison = &snapshot->comparison;
    if (mp_snapshot_is_ambiguous(snapshot))
        mp_import_findings_add_twins(session, mp_at_value(snapshot->package->model, NULL), snapshot->candidates);
    for (size_t i = 0; i < comparison->pairs.count; i++) {
        struct mp_finding *finding = add_pair(session->findings, &comparison->pairs.items[i], options);
        if (finding && options.planned)
            finding->severity = MP_SEVERITY_NOTE;
    }
    add_extras(session, snapshot, options);
    add_connections(session->findings, snapshot->package);
    session->counts.missing += comparison->missing;
    session->counts.changed += comparison->changed;
    session->counts.duplicated += comparison->duplicated;
    session->counts.extra += comparison->extra;
}

void mp_import_findings_add_twins(struct mp_import_session *session, struct mp_location place,
                                  struct mp_registered_models twins) {
    struct mp_buffer list = {0};
    for (size_t i = 0; i < twins.count; i++) {
        const struct mp_registered_model *twin = &twins.items[i];
        mp_buffer_printf(&list, "%s%s", i ? ", " : "", twin->id);
        if (session->client)
            mp_buffer_printf(&list, " (registrant %s, %zu component%s, %zu relationship%s)", twin->registrant_kind,
                             twin->components, mp_plural(twin->components), twin->relationships,
                             mp_plural(twin->relationships));
    }
    mp_findings_add(session->findings, &mp_rule_duplicated, place, "%zu registered models are %s %s: %s", twins.count,
                    twins.items[0].name, twins.items[0].version, mp_buffer_text(&list));
    mp_findings_help(session->findings, "pick one with --id ID, or remove one with `meshpack delete ID`");
    session->counts.duplicated += twins.count - 1;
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

void mp_import_findings_add_repeats(struct mp_import_session *session, const struct mp_registered_model *model,
                                    const struct mp_comparison *comparison) {
    bool repeated = model->listed > 1 && shows_repeated_upload(comparison);
    for (size_t i = 0; i < comparison->pairs.count; i++) {
        const struct mp_pair *pair = &comparison->pairs.items[i];
        if (pair->state != MP_PAIR_DUPLICATED)
            continue;
        struct mp_finding *finding =
            mp_findings_add(session->findings, &mp_rule_duplicated, mp_at_value(pair->actual, NULL),
                            "%s of %s %s is registered more than once", pair->label, model->name, model->version);
        if (repeated) {
            mp_findings_help(session->findings,
                             "the model was uploaded %zu times; `meshpack import --replace` with "
                             "its package leaves one copy",
                             model->listed);
        } else {
            finding->severity = MP_SEVERITY_WARNING;
            mp_findings_help(
                session->findings, "%s, so its package probably has both copies; `meshpack verify SOURCE` can tell",
                model->listed > 1 ? "nothing shows that an upload was repeated" : "the model was uploaded once");
        }
    }
    session->counts.duplicated += comparison->duplicated;
}
