// SPDX-License-Identifier: Apache-2.0
/* Decides what an import does, from a snapshot and a policy alone. */
#include "import/plan.h"

#include "import/payload.h"
#include "model/views.h"

const char *mp_import_action_name(enum mp_import_action action) {
    static const char *const names[] = {"refuse", "none", "upload", "add", "replace"};
    return names[action];
}

const char *mp_import_policy_flags(struct mp_import_policy policy) {
    if (policy.replace)
        return policy.prune ? "--replace --prune" : "--replace";
    return policy.prune ? "--prune" : "";
}

static struct mp_import_plan refuse(enum mp_import_refusal refusal) {
    return (struct mp_import_plan){.action = MP_IMPORT_REFUSE, .refusal = refusal};
}

bool mp_import_needs_conversion(const struct mp_pair *pair) {
    bool is_sent = pair->state == MP_PAIR_MISSING || pair->kind == MP_KIND_MODEL;
    return is_sent && pair->expected && mp_definition_needs_old_target(pair->expected);
}

/* Old servers cannot delete, so what they would store only in part is not sent at all. */
static enum mp_import_refusal refusal_by_age(const struct mp_snapshot *snapshot) {
    const char *status = mp_node_string(snapshot->package->model->packed, "status");
    enum mp_import_refusal refusal = MP_REFUSAL_NONE;
    if (snapshot->facts.hides_models && !snapshot->model && !mp_registered_finds_status(status))
        return MP_REFUSAL_HIDDEN;
    for (size_t i = 0; i < snapshot->comparison.pairs.count; i++) {
        const struct mp_pair *pair = &snapshot->comparison.pairs.items[i];
        if (snapshot->facts.old_schemas && mp_import_needs_conversion(pair))
            return MP_REFUSAL_OLD_SCHEMAS;
        if (pair->state == MP_PAIR_MISSING && mp_dropped_loses_meaning(pair->dropped))
            refusal = MP_REFUSAL_LOSES_MEANING;
    }
    return refusal;
}

static struct mp_import_plan plan_upload(enum mp_import_action action, const struct mp_snapshot *snapshot,
                                         struct mp_connection_changes changes) {
    if (snapshot->facts.other_model)
        return refuse(MP_REFUSAL_OTHER_MODEL);
    enum mp_import_refusal refusal = refusal_by_age(snapshot);
    if (refusal != MP_REFUSAL_NONE)
        return refuse(refusal);
    struct mp_payload payload = mp_payload_planned(snapshot, action != MP_IMPORT_ADD);
    return (struct mp_import_plan){action,
                                   MP_REFUSAL_NONE,
                                   payload.components,
                                   payload.relationships,
                                   mp_import_connections_pending(snapshot, changes),
                                   changes};
}

struct mp_import_plan mp_import_plan(const struct mp_snapshot *snapshot, struct mp_import_policy policy) {
    const struct mp_import_facts *facts = &snapshot->facts;
    bool may_replace = policy.replace && snapshot->model;
    bool must_replace = mp_snapshot_conflicts(snapshot) || (policy.prune && mp_snapshot_extras(snapshot) > 0);
    /* A model that is new finds only the connection definitions that a deleted one left, so it may overwrite them. */
    struct mp_connection_changes changes = {.overwrite = true, .prune = policy.prune}, additions = {0};
    size_t connections_to_add = mp_import_connections_pending(snapshot, additions);
    bool replaces_connections = mp_import_connections_pending(snapshot, changes) > connections_to_add;
    /* Icons are not worth a refusal: where replacing would lose something or cannot work, they are only reported. */
    bool renews_icons =
        may_replace && facts->stale_icons && mp_snapshot_extras(snapshot) == 0 && !facts->no_delete_route;

    if (mp_definition_is_ignored(snapshot->package->model))
        return refuse(MP_REFUSAL_IGNORED);
    if (facts->makes_second_model && !may_replace)
        return refuse(MP_REFUSAL_SECOND_MODEL);
    if (snapshot->id && !snapshot->model)
        return refuse(MP_REFUSAL_UNKNOWN_ID);
    if ((must_replace || replaces_connections) && !may_replace)
        return refuse(MP_REFUSAL_CONFLICT);

    if (must_replace || renews_icons || facts->makes_second_model) {
        if (facts->already_imported)
            return refuse(MP_REFUSAL_ALREADY_IMPORTED);
        if (mp_snapshot_extras(snapshot) > 0 && !policy.prune)
            return refuse(MP_REFUSAL_LOSES_EXTRAS);
        if (facts->no_delete_route)
            return refuse(MP_REFUSAL_NO_DELETE_ROUTE);
        return plan_upload(MP_IMPORT_REPLACE, snapshot, changes);
    }
    if (replaces_connections) {
        if (facts->already_imported)
            return refuse(MP_REFUSAL_ALREADY_IMPORTED);
        struct mp_import_plan plan = plan_upload(MP_IMPORT_ADD, snapshot, changes);
        if (plan.action == MP_IMPORT_ADD)
            plan.action = MP_IMPORT_REPLACE;
        plan.keeps_model = true;
        return plan;
    }
    if (!snapshot->model)
        return plan_upload(MP_IMPORT_UPLOAD, snapshot, changes);
    if (!mp_snapshot_is_uploaded(snapshot) || connections_to_add > 0)
        return plan_upload(MP_IMPORT_ADD, snapshot, additions);
    return (struct mp_import_plan){.action = MP_IMPORT_NONE};
}
