// SPDX-License-Identifier: Apache-2.0
#include "registry/orphans.h"

#include "base/text.h"
#include "registry/census.h"
#include "registry/rules.h"

#include <string.h>

enum {
    AUDIT_ATTEMPTS = 3, /* the table may grow between two reads */
    NAMED_MODELS = 5,   /* as likely owners of a shared registrant's orphans */
};

static const char cure[] = "no route removes an orphan: reset the database, or allow for them with --max-orphans; "
                           "`meshpack import` makes none";

static struct mp_place at_registry(const struct mp_inquiry *inquiry) {
    return mp_at_name(mp_inquiry_origin(inquiry));
}

static enum mp_severity tolerated(struct mp_orphan_policy policy) {
    return policy.strict ? MP_SEVERITY_NOTE : MP_SEVERITY_WARNING;
}

/* The limit is on the whole run, so severities are known only when all have been counted. */
static void apply_limit(struct mp_inquiry *inquiry, size_t first, struct mp_orphan_policy policy) {
    if (policy.only_made || inquiry->tally.orphaned > policy.allowed)
        return;
    for (size_t i = first; i < inquiry->findings->count; i++)
        if (inquiry->findings->items[i]->rule == &mp_rule_orphaned)
            inquiry->findings->items[i]->severity = tolerated(policy);
}

static const char *model_key(struct mp_arena *arena, const char *name, const char *version) {
    return mp_arena_printf(arena, "%zu:%s%s", strlen(name), name, version);
}

static void add_row(struct mp_inquiry *inquiry, const struct mp_orphan *row) {
    struct mp_arena *arena = &inquiry->arena;
    mp_findings_add(inquiry->findings, &mp_rule_orphaned, at_registry(inquiry),
                    "relationship %s (%s), meant for %s, has %s", row->id, row->triple,
                    *row->model ? mp_arena_printf(arena, "%s %s", row->model, row->version) : "an unnamed model",
                    row->dangling ? mp_arena_printf(arena, "the dangling model_id %s", row->model_id)
                                  : "an all-zero model_id");
    mp_findings_help(inquiry->findings, "%s", cure);
    MP_PUSH(arena, &inquiry->orphans, *row);
    inquiry->tally.orphaned++;
}

static void report_rows(struct mp_inquiry *inquiry, bool all) {
    struct mp_arena *arena = &inquiry->arena;
    struct mp_orphans rows = mp_database_orphans(inquiry->database);
    struct mp_map suspects = {0};
    size_t unnamed = 0;
    for (size_t i = 0; i < inquiry->suspects.count; i++) {
        const struct mp_suspect *suspect = &inquiry->suspects.items[i];
        mp_map_put(arena, &suspects, model_key(arena, suspect->name, suspect->version), suspect);
    }
    for (size_t i = 0; i < rows.count; i++) {
        if (all || mp_map_get(&suspects, model_key(arena, rows.items[i].model, rows.items[i].version)))
            add_row(inquiry, &rows.items[i]);
        else
            unnamed += !*rows.items[i].model;
    }
    if (unnamed > 0)
        mp_findings_add(inquiry->findings, &mp_rule_unattributed, at_registry(inquiry),
                        "%zu orphaned relationship%s with no model's name", unnamed, mp_plural(unnamed));
    inquiry->tally.unattributed += unnamed;
    inquiry->orphans_exact = true;
}

/* One census serves every model of a kind of registrant, so a catalog costs no more than one model. */
static int find_registrant(const struct mp_registrant **out, struct mp_inquiry *inquiry, const char *kind,
                           const char *id, struct mp_error *err) {
    struct mp_census *census = mp_map_get(&inquiry->censuses, kind);
    if (!census) {
        census = mp_arena_alloc(&inquiry->arena, 1, sizeof *census);
        if (mp_census_take(census, &inquiry->arena, inquiry->client, *kind ? kind : NULL, err) < 0)
            return mp_error_wrap(err, "counting orphans");
        mp_map_put(&inquiry->arena, &inquiry->censuses, mp_arena_strdup(&inquiry->arena, kind), census);
    }
    *out = mp_map_get(&census->by_id, id);
    return 0;
}

int mp_orphans_near(bool *out, struct mp_inquiry *inquiry, const struct mp_registered_model *model,
                    struct mp_error *err) {
    *out = false;
    if (inquiry->database) {
        struct mp_orphans rows = mp_database_orphans(inquiry->database);
        for (size_t i = 0; i < rows.count && !*out; i++)
            *out =
                mp_text_equal(rows.items[i].model, model->name) && mp_text_equal(rows.items[i].version, model->version);
        return 0;
    }
    const struct mp_registrant *registrant;
    if (find_registrant(&registrant, inquiry, model->registrant_kind, model->registrant_id, err) < 0)
        return -1;
    *out = registrant && registrant->orphans > 0;
    return 0;
}

static struct mp_finding *add_sole(struct mp_inquiry *inquiry, const struct mp_registrant *registrant, size_t count) {
    const struct mp_registered_model *model = &registrant->models.items[0];
    struct mp_finding *finding = mp_findings_add(
        inquiry->findings, &mp_rule_orphaned, at_registry(inquiry),
        "%s %s has %zu orphaned relationship%s (inferred from counts: its registrant %s, which has no other model, "
        "registered that many more than are attached)",
        model->name, model->version, count, mp_plural(count), registrant->kind);
    mp_findings_help(inquiry->findings, "%s", cure);
    inquiry->tally.orphaned += count;
    return finding;
}

/* Only a repeated upload makes orphans, and the server lists a model once for each. */
static const char *likely_owners(struct mp_arena *arena, const struct mp_registrant *registrant) {
    struct mp_strings names = {0};
    size_t repeated = 0;
    for (size_t i = 0; i < registrant->models.count; i++) {
        const struct mp_registered_model *model = &registrant->models.items[i];
        if (model->listed > 1 && repeated++ < NAMED_MODELS)
            MP_PUSH(arena, &names, mp_arena_printf(arena, "%s %s", model->name, model->version));
    }
    if (repeated == 0)
        return "none was uploaded twice, so probably one since deleted or replaced";
    return mp_arena_printf(arena, "uploaded more than once: %s%s", mp_text_join(arena, &names, ", "),
                           repeated > NAMED_MODELS ? " and others" : "");
}

static struct mp_finding *add_shared(struct mp_inquiry *inquiry, const struct mp_rule *rule,
                                     const struct mp_registrant *registrant, size_t count) {
    struct mp_finding *finding = mp_findings_add(
        inquiry->findings, rule, at_registry(inquiry),
        "%zu orphaned relationship%s among the %zu models of the registrant %s (inferred from counts; %s)", count,
        mp_plural(count), registrant->models.count, registrant->kind, likely_owners(&inquiry->arena, registrant));
    mp_findings_help(inquiry->findings, "`meshpack verify --db FILE` lists each with the model that it was meant for");
    *(rule == &mp_rule_orphaned ? &inquiry->tally.orphaned : &inquiry->tally.unattributed) += count;
    return finding;
}

/* A registrant's orphans that have not been reported yet. */
struct account {
    const struct mp_registrant *registrant;
    size_t left;
};

static void add_made(struct mp_inquiry *inquiry, const struct mp_suspect *suspect, struct account *account) {
    size_t count = suspect->made < account->left ? suspect->made : account->left;
    if (count == 0)
        return;
    mp_findings_add(inquiry->findings, &mp_rule_orphaned, at_registry(inquiry),
                    "%zu relationship%s of %s %s arrived as orphans during this import (counted before and after it)",
                    count, mp_plural(count), suspect->name, suspect->version);
    mp_findings_help(inquiry->findings, "run the import again to attach what is missing; the orphans themselves stay");
    inquiry->tally.orphaned += count;
    account->left -= count;
}

static void add_rest(struct mp_inquiry *inquiry, const struct account *account, struct mp_orphan_policy policy) {
    if (!account->registrant->counted) {
        mp_findings_add(inquiry->findings, &mp_rule_unattributed, at_registry(inquiry),
                        "the server gives no counts for the registrant %s, so its orphans could not be counted",
                        account->registrant->kind);
        mp_findings_help(inquiry->findings, "`meshpack verify` with no SOURCE counts them for the whole server");
    }
    if (account->left == 0)
        return;
    struct mp_finding *finding = account->registrant->models.count == 1
                                     ? add_sole(inquiry, account->registrant, account->left)
                                     : add_shared(inquiry, &mp_rule_unattributed, account->registrant, account->left);
    if (!policy.only_made)
        return;
    finding->severity = tolerated(policy);
    mp_findings_help(inquiry->findings, "they are from an earlier upload, and no route removes them; "
                                        "`meshpack verify --db FILE` lists them");
}

static int report_counts(struct mp_inquiry *inquiry, struct mp_orphan_policy policy, struct mp_error *err) {
    struct mp_arena *arena = &inquiry->arena;
    MP_VEC(struct account *) accounts = {0};
    struct mp_map by_registrant = {0};
    for (size_t i = 0; i < inquiry->suspects.count; i++) {
        const struct mp_suspect *suspect = &inquiry->suspects.items[i];
        const struct mp_registrant *registrant = NULL;
        if (*suspect->id &&
            find_registrant(&registrant, inquiry, suspect->registrant_kind, suspect->registrant_id, err) < 0)
            return -1;
        if (!registrant)
            continue;
        struct account *account = mp_map_get(&by_registrant, registrant->id);
        if (!account) {
            account = mp_arena_alloc(arena, 1, sizeof *account);
            *account = (struct account){registrant, registrant->orphans};
            mp_map_put(arena, &by_registrant, registrant->id, account);
            MP_PUSH(arena, &accounts, account);
        }
        add_made(inquiry, suspect, account);
    }
    for (size_t i = 0; i < accounts.count; i++)
        add_rest(inquiry, accounts.items[i], policy);
    return 0;
}

int mp_orphans_report(struct mp_inquiry *inquiry, struct mp_orphan_policy policy, struct mp_error *err) {
    size_t first = inquiry->findings->count;
    if (inquiry->database)
        report_rows(inquiry, false);
    else if (report_counts(inquiry, policy, err) < 0)
        return -1;
    apply_limit(inquiry, first, policy);
    return 0;
}

/* *rows is -1 when the table cannot be counted, or will not hold still. */
static int count_everything(struct mp_census *census, long long *rows, struct mp_inquiry *inquiry,
                            struct mp_error *err) {
    if (mp_census_count_rows(rows, inquiry->client, err) < 0)
        return -1;
    for (int attempt = 0; attempt < AUDIT_ATTEMPTS; attempt++) {
        long long before = *rows;
        if (mp_census_take(census, &inquiry->arena, inquiry->client, NULL, err) < 0 ||
            (before >= 0 && mp_census_count_rows(rows, inquiry->client, err) < 0))
            return -1;
        if (*rows == before)
            return 0;
    }
    *rows = -1;
    return 0;
}

static int audit_counts(struct mp_inquiry *inquiry, struct mp_error *err) {
    struct mp_census census;
    long long rows;
    if (count_everything(&census, &rows, inquiry, err) < 0)
        return mp_error_wrap(err, "counting orphans");
    inquiry->orphans_exact = rows >= 0;
    size_t left = rows < 0 ? census.orphans : (size_t)rows > census.attached ? (size_t)rows - census.attached : 0;
    for (size_t i = 0; i < census.registrants.count; i++) {
        const struct mp_registrant *registrant = census.registrants.items[i];
        size_t count = registrant->orphans < left ? registrant->orphans : left;
        if (count > 0 && registrant->models.count == 1)
            add_sole(inquiry, registrant, count);
        else if (count > 0)
            add_shared(inquiry, &mp_rule_orphaned, registrant, count);
        left -= count;
    }
    if (left > 0) {
        mp_findings_add(inquiry->findings, &mp_rule_orphaned, at_registry(inquiry),
                        "%zu orphaned relationship%s under no listed registrant, probably of a deleted model (the "
                        "table has that many more rows)",
                        left, mp_plural(left));
        mp_findings_help(inquiry->findings, "%s", cure);
        inquiry->tally.orphaned += left;
    }
    return 0;
}

int mp_orphans_audit(struct mp_inquiry *inquiry, struct mp_orphan_policy policy, struct mp_error *err) {
    size_t first = inquiry->findings->count;
    if (inquiry->database)
        report_rows(inquiry, true);
    else if (audit_counts(inquiry, err) < 0)
        return -1;
    apply_limit(inquiry, first, policy);
    return 0;
}
