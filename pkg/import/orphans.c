// SPDX-License-Identifier: Apache-2.0
/* Finds orphaned relationships, ties them to models where it can, and reports them. */
#include "import/orphans.h"

#include "base/text.h"
#include "import/rules.h"
#include "meshery/orphan_counts.h"

enum {
    AUDIT_ATTEMPTS = 3, /* the table may grow between two reads */
    NAMED_MODELS = 5,   /* as likely owners of a shared registrant's orphans */
};

static const char orphan_help[] = "run `meshpack repair --db FILE` on the server's database, mesherydb.sql; "
                                  "until then, --max-orphans allows for them";

static struct mp_location at_registry(const struct mp_import_session *session) {
    return mp_at_name(mp_import_session_origin(session));
}

static enum mp_severity tolerated(struct mp_orphan_policy policy) {
    return policy.strict ? MP_SEVERITY_NOTE : MP_SEVERITY_WARNING;
}

static void add_row(struct mp_import_session *session, const struct mp_orphan *row) {
    struct mp_arena *arena = &session->arena;
    mp_findings_add(session->findings, &mp_rule_orphaned, at_registry(session),
                    "relationship %s (%s), meant for %s, has %s", row->id, row->triple,
                    *row->model ? mp_arena_printf(arena, "%s %s", row->model, row->version) : "an unnamed model",
                    row->dangling ? mp_arena_printf(arena, "the dangling model_id %s", row->model_id)
                                  : "an all-zero model_id");
    mp_findings_help(session->findings, "%s", orphan_help);
    MP_PUSH(arena, &session->orphans, *row);
    session->counts.orphaned++;
}

static void report_rows(struct mp_import_session *session, bool all) {
    struct mp_arena *arena = &session->arena;
    struct mp_orphans rows = mp_database_orphans(session->database);
    struct mp_map checked_models = {0};
    size_t unnamed = 0;
    for (size_t i = 0; i < session->checked_models.count; i++) {
        const struct mp_checked_model *checked = &session->checked_models.items[i];
        mp_map_put(arena, &checked_models, mp_import_model_key(arena, checked->name, checked->version), checked);
    }
    for (size_t i = 0; i < rows.count; i++) {
        if (all || mp_map_get(&checked_models, mp_import_model_key(arena, rows.items[i].model, rows.items[i].version)))
            add_row(session, &rows.items[i]);
        else
            unnamed += !*rows.items[i].model;
    }
    if (unnamed > 0)
        mp_findings_add(session->findings, &mp_rule_unattributed, at_registry(session),
                        "%zu orphaned relationship%s with no model's name", unnamed, mp_plural(unnamed));
    session->counts.unattributed += unnamed;
    session->orphans_exact = true;
}

/* *left is the number of all orphans: -1 when the table cannot be counted, or keeps changing. */
static int count_everything(struct mp_orphan_counts *orphan_counts, long long *left, struct mp_import_session *session,
                            struct mp_error *err) {
    long long rows;
    *left = -1;
    if (mp_orphan_counts_table_rows(&rows, session->client, err) < 0)
        return -1;
    for (int attempt = 0; attempt < AUDIT_ATTEMPTS; attempt++) {
        long long before = rows;
        if (mp_orphan_counts_read(orphan_counts, &session->arena, session->client, NULL, err) < 0 ||
            (before >= 0 && mp_orphan_counts_table_rows(&rows, session->client, err) < 0))
            return -1;
        if (rows < 0)
            return 0;
        if (rows == before) {
            *left = (size_t)rows > orphan_counts->attached ? rows - (long long)orphan_counts->attached : 0;
            return 0;
        }
    }
    return 0;
}

/* A registrant also counts the repeats that a server merges, which leave no row. So the table has the last word. */
static int limit_to_table(size_t *orphans, struct mp_import_session *session, struct mp_error *err) {
    struct mp_orphan_counts everything;
    if (*orphans == 0)
        return 0;
    if (!session->table_counted && count_everything(&everything, &session->table_orphans, session, err) < 0)
        return mp_error_wrap(err, "counting orphans");
    session->table_counted = true;
    if (session->table_orphans >= 0 && *orphans > (size_t)session->table_orphans)
        *orphans = (size_t)session->table_orphans;
    return 0;
}

/* One count serves every model of a kind of registrant, so a catalog costs no more than one model. */
static int find_registrant(const struct mp_registrant **out, struct mp_import_session *session, const char *kind,
                           const char *id, struct mp_error *err) {
    struct mp_orphan_counts *orphan_counts = mp_map_get(&session->orphan_counts, kind);
    if (!orphan_counts) {
        orphan_counts = mp_arena_alloc(&session->arena, 1, sizeof *orphan_counts);
        if (mp_orphan_counts_read(orphan_counts, &session->arena, session->client, *kind ? kind : NULL, err) < 0)
            return mp_error_wrap(err, "counting orphans");
        mp_map_put(&session->arena, &session->orphan_counts, mp_arena_strdup(&session->arena, kind), orphan_counts);
    }
    *out = mp_map_get(&orphan_counts->by_id, id);
    return 0;
}

int mp_orphans_near(bool *out, struct mp_import_session *session, const struct mp_registered_model *model,
                    struct mp_error *err) {
    *out = false;
    if (session->database) {
        struct mp_orphans rows = mp_database_orphans(session->database);
        for (size_t i = 0; i < rows.count && !*out; i++)
            *out =
                mp_text_equal(rows.items[i].model, model->name) && mp_text_equal(rows.items[i].version, model->version);
        return 0;
    }
    const struct mp_registrant *registrant;
    if (find_registrant(&registrant, session, model->registrant_kind, model->registrant_id, err) < 0)
        return -1;
    size_t orphans = registrant ? registrant->orphans : 0;
    if (limit_to_table(&orphans, session, err) < 0)
        return -1;
    *out = orphans > 0;
    return 0;
}

static struct mp_finding *add_sole(struct mp_import_session *session, const struct mp_registrant *registrant,
                                   size_t count) {
    const struct mp_registered_model *model = &registrant->models.items[0];
    struct mp_finding *finding = mp_findings_add(
        session->findings, &mp_rule_orphaned, at_registry(session),
        "%s %s has %zu orphaned relationship%s (inferred from counts: its registrant %s, which has no other model, "
        "registered that many more than are attached)",
        model->name, model->version, count, mp_plural(count), registrant->kind);
    mp_findings_help(session->findings, "%s", orphan_help);
    session->counts.orphaned += count;
    return finding;
}

/* Only a repeated upload makes orphans, and the server lists a model once for each. */
static const char *likely_owners(struct mp_arena *arena, const struct mp_registrant *registrant) {
    struct mp_strings names = {0};
    size_t repeated = 0;
    for (size_t i = 0; i < registrant->models.count; i++) {
        const struct mp_registered_model *model = &registrant->models.items[i];
        repeated += model->listed > 1;
        if (model->listed > 1 && repeated <= NAMED_MODELS)
            MP_PUSH(arena, &names, mp_arena_printf(arena, "%s %s", model->name, model->version));
    }
    if (repeated == 0)
        return "none was uploaded twice, so probably one since deleted or replaced";
    return mp_arena_printf(arena, "uploaded more than once: %s%s", mp_text_join(arena, &names, ", "),
                           repeated > NAMED_MODELS ? " and others" : "");
}

static struct mp_finding *add_shared(struct mp_import_session *session, const struct mp_rule *rule,
                                     const struct mp_registrant *registrant, size_t count) {
    struct mp_finding *finding = mp_findings_add(
        session->findings, rule, at_registry(session),
        "%zu orphaned relationship%s among the %zu models of the registrant %s (inferred from counts; %s)", count,
        mp_plural(count), registrant->models.count, registrant->kind, likely_owners(&session->arena, registrant));
    mp_findings_help(session->findings, "`meshpack verify --db FILE` lists each with the model that it was meant for, "
                                        "and `meshpack repair --db FILE` mends them");
    if (rule == &mp_rule_orphaned)
        session->counts.orphaned += count;
    else
        session->counts.unattributed += count;
    return finding;
}

/* A registrant's orphans that have not been reported yet. */
struct unreported {
    const struct mp_registrant *registrant;
    size_t left;
};

static void add_made(struct mp_import_session *session, const struct mp_checked_model *checked,
                     struct unreported *unreported) {
    size_t count = checked->made < unreported->left ? checked->made : unreported->left;
    if (count == 0)
        return;
    mp_findings_add(session->findings, &mp_rule_orphaned, at_registry(session),
                    "%zu relationship%s of %s %s arrived as orphans during this import (counted before and after it)",
                    count, mp_plural(count), checked->name, checked->version);
    mp_findings_help(session->findings,
                     "run the import again to attach what is missing; `meshpack repair --db FILE` removes the orphans");
    session->counts.orphaned += count;
    unreported->left -= count;
}

static void add_rest(struct mp_import_session *session, const struct unreported *unreported,
                     struct mp_orphan_policy policy) {
    if (!unreported->registrant->counted) {
        mp_findings_add(session->findings, &mp_rule_unattributed, at_registry(session),
                        "the server gives no counts for the registrant %s, so its orphans could not be counted",
                        unreported->registrant->kind);
        mp_findings_help(session->findings, "`meshpack verify` with no SOURCE counts them for the whole server");
    }
    if (unreported->left == 0)
        return;
    struct mp_finding *finding;
    if (unreported->registrant->models.count == 1)
        finding = add_sole(session, unreported->registrant, unreported->left);
    else
        finding = add_shared(session, &mp_rule_unattributed, unreported->registrant, unreported->left);
    if (!policy.only_made)
        return;
    finding->severity = tolerated(policy);
    mp_findings_help(
        session->findings,
        "they are from an earlier upload; `meshpack repair --db FILE` mends them in the server's database");
}

static int report_counts(struct mp_import_session *session, struct mp_orphan_policy policy, struct mp_error *err) {
    struct mp_arena *arena = &session->arena;
    MP_VEC(struct unreported *) unreporteds = {0};
    struct mp_map by_registrant = {0};
    for (size_t i = 0; i < session->checked_models.count; i++) {
        const struct mp_checked_model *checked = &session->checked_models.items[i];
        const struct mp_registrant *registrant = NULL;
        if (*checked->id &&
            find_registrant(&registrant, session, checked->registrant_kind, checked->registrant_id, err) < 0)
            return -1;
        if (!registrant)
            continue;
        struct unreported *unreported = mp_map_get(&by_registrant, registrant->id);
        if (!unreported) {
            unreported = mp_arena_alloc(arena, 1, sizeof *unreported);
            *unreported = (struct unreported){registrant, registrant->orphans};
            if (limit_to_table(&unreported->left, session, err) < 0)
                return -1;
            if (session->table_orphans > 0)
                session->table_orphans -= (long long)unreported->left;
            mp_map_put(arena, &by_registrant, registrant->id, unreported);
            MP_PUSH(arena, &unreporteds, unreported);
        }
        add_made(session, checked, unreported);
    }
    for (size_t i = 0; i < unreporteds.count; i++)
        add_rest(session, unreporteds.items[i], policy);
    return 0;
}

static int audit_counts(struct mp_import_session *session, struct mp_error *err) {
    struct mp_orphan_counts orphan_counts;
    long long in_table;
    if (count_everything(&orphan_counts, &in_table, session, err) < 0)
        return mp_error_wrap(err, "counting orphans");
    session->orphans_exact = in_table >= 0;
    size_t left = in_table >= 0 ? (size_t)in_table : orphan_counts.orphans;
    for (size_t i = 0; i < orphan_counts.registrants.count; i++) {
        const struct mp_registrant *registrant = orphan_counts.registrants.items[i];
        size_t count = registrant->orphans < left ? registrant->orphans : left;
        if (count > 0 && registrant->models.count == 1)
            add_sole(session, registrant, count);
        else if (count > 0)
            add_shared(session, &mp_rule_orphaned, registrant, count);
        left -= count;
    }
    if (left > 0) {
        mp_findings_add(session->findings, &mp_rule_orphaned, at_registry(session),
                        "%zu orphaned relationship%s under no listed registrant, probably of a deleted model (the "
                        "table has that many more rows)",
                        left, mp_plural(left));
        mp_findings_help(session->findings, "%s", orphan_help);
        session->counts.orphaned += left;
    }
    return 0;
}

int mp_orphans_report(struct mp_import_session *session, struct mp_orphan_policy policy, struct mp_error *err) {
    size_t first = session->findings->count;
    int rc = 0;
    if (session->database)
        report_rows(session, policy.audit);
    else if (policy.audit)
        rc = audit_counts(session, err);
    else
        rc = report_counts(session, policy, err);
    /* The limit is on the whole run, so severities are known only when all have been counted. */
    if (rc < 0 || policy.only_made || session->counts.orphaned > policy.allowed)
        return rc;
    for (size_t i = first; i < session->findings->count; i++)
        if (session->findings->items[i]->rule == &mp_rule_orphaned)
            session->findings->items[i]->severity = tolerated(policy);
    return 0;
}
