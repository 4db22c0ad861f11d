// SPDX-License-Identifier: Apache-2.0
/* Words what import and verify find, each with its fix. */
#include "import/findings.h"

#include "base/text.h"
#include "import/dropped_findings.h"
#include "import/rules.h"
#include "model/views.h"

#include <string.h>

enum {
    LISTED_EXTRAS = 10,   /* one relationship added to Kubernetes has hundreds; past this they share a finding */
    LISTED_POINTERS = 20, /* of one changed definition */
};

static const char repair_help[] = "`meshpack repair --db FILE` on the server's database leaves one copy";

static bool can_delete(const struct mp_import_session *session) {
    return !session->client || !mp_client_is_old(session->client);
}

static struct mp_finding *add_missing(struct mp_findings *findings, const struct mp_snapshot *snapshot,
                                      const struct mp_pair *pair, struct mp_import_findings_options options) {
    bool orphaned = options.near_orphans && pair->kind == MP_KIND_RELATIONSHIP;
    struct mp_finding *finding =
        mp_findings_add(findings, &mp_rule_missing, mp_at_value(pair->expected, NULL), "%s is not registered%s",
                        pair->label, orphaned ? "; it was probably orphaned by a repeated upload" : "");
    if (options.planned || options.refused || options.explained)
        return finding;
    if (mp_definition_is_ignored(snapshot->package->model))
        mp_findings_help(findings, "a server stores nothing of an ignored model: set its status to \"enabled\"");
    else if (snapshot->facts.uploaded && !orphaned)
        mp_findings_help(findings, "the server accepted it and does not list it; the server's log may have the cause");
    else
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

static const char *help_for_change(struct mp_import_session *session, const struct mp_snapshot *snapshot,
                                   const struct mp_pair *pair) {
    const struct mp_difference *first = &pair->differences.items[0];
    if (snapshot->facts.uploaded)
        return "the server stored other content than it was sent, so another upload will not help; see its log";
    if (!can_delete(session))
        return mp_arena_printf(&session->arena,
                               "give the model a new version, since a server this old cannot delete one%s",
                               first->before ? "" : "; if the key was uploaded before, this server drops it");
    if (pair->differences.count == 1 && strcmp(first->pointer, "/schemaVersion") == 0)
        return "if it was imported with `--target v0.8`, give that here too; else run `meshpack import --replace`";
    if (pair->kind == MP_KIND_RELATIONSHIP && !session->options.partial)
        return "run `meshpack import --replace`, or give --partial if this is meant as one more relationship";
    return "give the model a new version, or run `meshpack import --replace`";
}

static struct mp_finding *add_changed(struct mp_findings *findings, const struct mp_pair *pair) {
    const struct mp_difference *first = &pair->differences.items[0];
    struct mp_arena scratch = {0};
    struct mp_finding *finding =
        mp_findings_add(findings, &mp_rule_changed, mp_at_pointer(pair->expected, first->pointer), "%s differs at %s",
                        pair->label, describe_differences(&scratch, &pair->differences));
    finding->pointer = mp_arena_strdup(&findings->arena, first->pointer);
    mp_arena_free(&scratch);
    return finding;
}

static struct mp_finding *add_duplicated(struct mp_findings *findings, const struct mp_pair *pair) {
    return mp_findings_add(findings, &mp_rule_duplicated, mp_at_value(pair->expected, NULL),
                           "%s is registered once more than the package has it, as %s", pair->label,
                           mp_node_string(pair->actual->root, "id"));
}

static void add_extras(struct mp_import_session *session, const struct mp_snapshot *snapshot, bool pruning) {
    const struct mp_comparison *comparison = &snapshot->comparison;
    struct mp_findings *findings = session->findings;
    bool together = comparison->extra > LISTED_EXTRAS && !session->options.list_all;
    for (size_t i = 0; i < comparison->pairs.count; i++) {
        const struct mp_pair *pair = &comparison->pairs.items[i];
        if (pair->state != MP_PAIR_EXTRA)
            continue;
        const char *state = "is registered but not in the package";
        if (together)
            state =
                mp_arena_printf(&session->arena,
                                "and %zu more definitions are registered but not in the package (--verbose lists them)",
                                comparison->extra - 1);
        struct mp_finding *finding = mp_findings_add(findings, &mp_rule_extra, mp_at_name(snapshot->package->display),
                                                     "%s %s", pair->label, state);
        if (pruning)
            finding->severity = MP_SEVERITY_NOTE;
        else
            mp_findings_help(findings, "give --partial if the package is only a part of the model%s",
                             can_delete(session) ? "; `meshpack import --replace --prune` removes the rest" : "");
        if (together)
            return;
    }
}

void mp_import_findings_add(struct mp_import_session *session, const struct mp_snapshot *snapshot,
                            struct mp_import_findings_options options) {
    const struct mp_comparison *comparison = &snapshot->comparison;
    bool advises = !options.planned && !options.explained;
    if (mp_snapshot_is_ambiguous(snapshot))
        mp_import_findings_add_twins(session, mp_at_value(snapshot->package->model, NULL), snapshot->candidates);
    for (size_t i = 0; i < comparison->pairs.count; i++) {
        const struct mp_pair *pair = &comparison->pairs.items[i];
        struct mp_finding *finding = NULL;
        if (pair->state == MP_PAIR_MISSING && pair->kind == MP_KIND_CONNECTION && snapshot->facts.no_connection_routes)
            mp_import_connections_add_unserved(session, pair);
        else if (pair->state == MP_PAIR_MISSING)
            finding = add_missing(session->findings, snapshot, pair, options);
        else if (pair->state == MP_PAIR_CHANGED)
            finding = add_changed(session->findings, pair);
        else if (pair->state == MP_PAIR_DUPLICATED)
            finding = add_duplicated(session->findings, pair);
        if (advises && pair->state == MP_PAIR_CHANGED)
            mp_findings_help(session->findings, "%s", help_for_change(session, snapshot, pair));
        if (advises && pair->state == MP_PAIR_DUPLICATED)
            mp_findings_help(session->findings, "%s",
                             can_delete(session) ? "`meshpack import --replace` leaves one copy" : repair_help);
        if (finding && options.planned)
            finding->severity = MP_SEVERITY_NOTE;
    }
    add_extras(session, snapshot, options.pruning);
    mp_dropped_findings_add(session->findings, comparison);
    mp_import_session_count(session, comparison);
}

static void add_old_schemas(struct mp_import_session *session, const struct mp_comparison *comparison) {
    const struct mp_pair *first = NULL;
    size_t count = 0;
    for (size_t i = comparison->pairs.count; i-- > 0;) {
        if (mp_import_needs_conversion(&comparison->pairs.items[i])) {
            first = &comparison->pairs.items[i];
            count++;
        }
    }
    if (!first)
        return;
    mp_findings_add(session->findings, &mp_rule_rejected, mp_at_pointer(first->expected, "/schemaVersion"),
                    "%s answers as v0.8 and older do, which would reject %s as %s%s; nothing was uploaded",
                    mp_import_session_origin(session), first->label,
                    mp_node_string(first->expected->packed, "schemaVersion"),
                    count > 1 ? mp_arena_printf(&session->arena, ", and %zu more", count - 1) : "");
    mp_findings_help(session->findings, "run `meshpack %s --target v0.8`", session->options.exact ? "sync" : "import");
}

void mp_import_findings_add_refusal(struct mp_import_session *session, const struct mp_snapshot *snapshot,
                                    enum mp_import_refusal refusal, bool dry_run) {
    struct mp_findings *findings = session->findings;
    const struct mp_definition *model = snapshot->package->model;
    const char *name = snapshot->package->name, *version = snapshot->package->version;
    const char *other = snapshot->facts.other_model;
    struct mp_location place = mp_at_value(model, NULL);
    size_t extras = mp_snapshot_extras(snapshot);
    switch (refusal) {
    case MP_REFUSAL_IGNORED:
        mp_findings_add(findings, &mp_rule_refused, mp_at_value(model, mp_node_get(model->packed, "status")),
                        "%s has the status \"ignored\", so a server would store nothing of it", name);
        mp_findings_help(findings, "set the status to \"enabled\"");
        return;
    case MP_REFUSAL_HIDDEN:
        mp_findings_add(
            findings, &mp_rule_refused, mp_at_pointer(model, "/status"),
            "%s answers as v0.8 and older do, which may store a model of the status \"%s\" and never list it",
            mp_import_session_origin(session), mp_node_string(model->packed, "status"));
        mp_findings_help(findings, "set the status to \"enabled\"");
        return;
    case MP_REFUSAL_OLD_SCHEMAS:
        add_old_schemas(session, &snapshot->comparison);
        return;
    case MP_REFUSAL_NO_CONNECTION_ROUTES:
        for (size_t i = 0; i < snapshot->comparison.pairs.count; i++) {
            const struct mp_pair *pair = &snapshot->comparison.pairs.items[i];
            if (pair->kind == MP_KIND_CONNECTION && pair->state == MP_PAIR_MISSING)
                mp_import_connections_add_unserved(session, pair);
        }
        return;
    case MP_REFUSAL_LOSES_MEANING:
        mp_dropped_findings_add(findings, &snapshot->comparison);
        return;
    case MP_REFUSAL_UNKNOWN_ID:
        mp_findings_add(findings, &mp_rule_refused, place, "no registered model %s %s has the id %s", name, version,
                        snapshot->id);
        mp_findings_help(findings, "leave out --id: it only picks among models that are registered");
        return;
    case MP_REFUSAL_LOSES_EXTRAS:
        mp_findings_add(findings, &mp_rule_refused, place,
                        "--replace would lose %zu registered definition%s that the package lacks", extras,
                        mp_plural(extras));
        mp_findings_help(findings,
                         "import the whole model, or give --prune (without --partial) to remove what it lacks");
        break;
    case MP_REFUSAL_ALREADY_IMPORTED:
        mp_findings_add(findings, &mp_rule_refused, place,
                        "--replace would undo an earlier package of this source, which is also %s %s", name, version);
        mp_findings_help(findings, "keep one of the two, or give each its own model.version");
        break;
    case MP_REFUSAL_NO_DELETE_ROUTE:
        mp_findings_add(
            findings, &mp_rule_refused, place, "--replace needs to delete the model, and %s %s no delete route",
            mp_import_session_origin(session), dry_run ? "answers as the v0.8 line does, so it probably has" : "has");
        mp_findings_help(findings, "give the model a new version, or upgrade the server");
        break;
    case MP_REFUSAL_SECOND_MODEL:
        mp_findings_add(findings, &mp_rule_changed, mp_at_value(model, mp_node_get(model->packed, "registrant")),
                        "the server took this model file for a second model, which was deleted again: its registrant "
                        "block is not the one that %s %s was registered with",
                        name, version);
        mp_findings_help(findings, "use the model file that was first imported (an export's often differs), "
                                   "or run `meshpack import --replace` with the whole model");
        session->counts.changed++;
        break;
    case MP_REFUSAL_OTHER_MODEL:
        mp_findings_add(findings, &mp_rule_refused, place,
                        "the server files this package under the model %s, not under %s", other, snapshot->id);
        mp_findings_help(findings, "give `--id %s`, or first run `meshpack delete %s`", other, other);
        break;
    default: /* the findings of a conflict are its differences */
        break;
    }
    struct mp_import_findings_options wording = {.refused = true, .explained = refusal != MP_REFUSAL_CONFLICT};
    mp_import_findings_add(session, snapshot, wording);
}

void mp_import_findings_add_icons(struct mp_import_session *session, struct mp_stale_icons stale, bool shared) {
    if (stale.count == 0)
        return;
    const struct mp_stale_icon *first = &stale.items[0];
    const char *more = "";
    if (stale.count > 1)
        more =
            mp_arena_printf(&session->arena, ", and %zu more differ%s", stale.count - 1, stale.count == 2 ? "s" : "");
    struct mp_finding *finding =
        mp_findings_add(session->findings, &mp_rule_stale_icon, mp_at_value(first->pair->expected, first->value),
                        "the server's %s of %s is not the package's%s%s", first->key, first->pair->label, more,
                        shared ? " (all versions of a model share the icons that were uploaded last)" : "");
    if (shared)
        finding->severity = MP_SEVERITY_NOTE;
    if (can_delete(session))
        mp_findings_help(session->findings, "`meshpack import --replace` with the whole model uploads the icons anew");
    else
        mp_findings_help(session->findings, "a new version of the model uploads the icons anew, though servers of 2024 "
                                            "never keep a model's svgWhite");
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
    if (session->options.exact)
        mp_findings_help(session->findings, "%s",
                         can_delete(session) ? "remove all but one with `meshpack delete ID`"
                                             : "this server cannot delete one, so use `meshpack import --id ID`");
    else
        mp_findings_help(session->findings, "pick one with --id ID%s",
                         can_delete(session) ? ", or remove one with `meshpack delete ID`" : "");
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
            mp_findings_help(session->findings, "the model was uploaded %zu times; %s", model->listed,
                             can_delete(session) ? "`meshpack import --replace` with its package leaves one copy"
                                                 : repair_help);
        } else {
            finding->severity = MP_SEVERITY_WARNING;
            mp_findings_help(
                session->findings, "%s, so its package probably has both copies; `meshpack verify SOURCE` can tell",
                model->listed > 1 ? "nothing shows that an upload was repeated" : "the model was uploaded once");
        }
    }
    session->counts.duplicated += comparison->duplicated;
}
