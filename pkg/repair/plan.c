// SPDX-License-Identifier: Apache-2.0
/* Decides which orphans of a database to attach, and which repeated definitions to remove. */
#include "repair/plan.h"

#include "base/map.h"
#include "base/text.h"
#include "diff/normalize.h"
#include "import/rules.h"
#include "import/session.h"

struct owner {
    const struct mp_registered_model *model;
    MP_VEC(const struct mp_orphan *) orphans;
};

struct owners {
    struct owner **items;
    size_t count;
};

struct planning {
    struct mp_arena arena;
    struct mp_repair_plan *plan;
    struct mp_findings *findings;
    struct mp_database *database;
    const struct mp_repair_options *options;
    struct mp_map by_name;      /* of struct owners, by name and version */
    struct mp_map fingerprints; /* by an orphan's digest, since most orphans are copies of a few */
};

void mp_repair_plan_add(struct mp_repair_plan *plan, struct mp_repair_step step) {
    step.id = mp_arena_strdup(&plan->arena, step.id);
    step.value = step.value ? mp_arena_strdup(&plan->arena, step.value) : NULL;
    step.type = step.type ? mp_arena_strdup(&plan->arena, step.type) : NULL;
    MP_PUSH(&plan->arena, &plan->steps, step);
}

static struct mp_location at_database(const struct planning *planning) {
    return mp_at_name(mp_database_path(planning->database));
}

static struct owners *owners_named(struct planning *planning, const char *name, const char *version) {
    struct mp_arena *arena = &planning->arena;
    return mp_map_ensure(arena, &planning->by_name, mp_import_model_key(arena, name, version), sizeof(struct owners));
}

/* Between models of one name and version, the rest of the orphan's `model` block decides. NULL if it does not. */
static struct owner *find_owner(const struct owners *namesakes, const struct mp_orphan *orphan) {
    if (namesakes->count == 1)
        return namesakes->items[0];
    struct owner *found = NULL;
    for (size_t i = 0; i < namesakes->count; i++) {
        const struct mp_node *row = namesakes->items[i]->model->row;
        if (!mp_text_equal(mp_node_string(row, "registrantKind"), orphan->registrant_kind) ||
            !mp_text_equal(mp_node_string(row, "version"), orphan->definition_version))
            continue;
        if (found)
            return NULL;
        found = namesakes->items[i];
    }
    return found;
}

static void leave_or_prune(struct planning *planning, const struct mp_orphan *orphan, size_t namesakes) {
    struct mp_findings *findings = planning->findings;
    const char *model = "a model that it does not name";
    if (*orphan->model)
        model = mp_arena_printf(&planning->arena, "%s %s, %s", orphan->model, orphan->version,
                                namesakes ? "which several registered models are" : "which is not registered");
    struct mp_finding *finding =
        mp_findings_add(findings, &mp_rule_orphaned, at_database(planning), "relationship %s (%s) is meant for %s",
                        orphan->id, orphan->triple, model);
    if (planning->options->prune) {
        finding->severity = MP_SEVERITY_NOTE;
        mp_findings_help(findings, "--prune removes it");
        mp_repair_plan_add(planning->plan, (struct mp_repair_step){MP_REPAIR_REMOVE_RELATIONSHIP, orphan->id});
        planning->plan->pruned++;
        return;
    }
    planning->plan->left++;
    if (namesakes)
        mp_findings_help(findings, "remove all but one with `meshpack delete ID` and repair again, or give --prune "
                                   "to remove the relationship");
    else if (*orphan->model)
        mp_findings_help(findings, "give --prune to remove it, or import that model and repair again");
    else
        mp_findings_help(findings, "give --prune to remove it");
}

static void assign_orphans(struct planning *planning) {
    struct mp_orphans orphans = mp_database_orphans(planning->database);
    for (size_t i = 0; i < orphans.count; i++) {
        const struct mp_orphan *orphan = &orphans.items[i];
        const struct owners *namesakes = owners_named(planning, orphan->model, orphan->version);
        struct owner *owner = *orphan->model ? find_owner(namesakes, orphan) : NULL;
        if (owner)
            MP_PUSH(&planning->arena, &owner->orphans, orphan);
        else
            leave_or_prune(planning, orphan, *orphan->model ? namesakes->count : 0);
    }
}

static const char *fingerprint_of(struct mp_arena *arena, const struct mp_definition *definition) {
    struct mp_arena scratch = {0};
    struct mp_digest digest = mp_tree_fingerprint(mp_normalize(&scratch, definition, (struct mp_compare_options){0}));
    mp_arena_free(&scratch);
    return mp_arena_strdup(arena, digest.text);
}

static int fingerprint_orphan(const char **out, struct planning *planning, const struct mp_orphan *orphan,
                              struct mp_error *err) {
    *out = mp_map_get(&planning->fingerprints, orphan->digest.text);
    if (*out)
        return 0;
    struct mp_package *package = NULL;
    if (mp_database_load_orphan(&package, planning->database, orphan, err) < 0)
        return -1;
    *out = fingerprint_of(&planning->arena, package->definitions.items[0]);
    mp_map_put(&planning->arena, &planning->fingerprints, orphan->digest.text, *out);
    mp_package_free(package);
    return 0;
}

/* One model that is being put right. */
struct mending {
    struct mp_arena *arena;
    struct mp_repaired_model result;
    struct mp_map kept; /* the fingerprints of the definitions that stay */
};

static bool is_repeat(struct mending *mending, const char *fingerprint) {
    void **slot = mp_map_slot(mending->arena, &mending->kept, fingerprint);
    bool seen = *slot != NULL;
    *slot = mending;
    return seen;
}

/* The first copy stays, since designs may hold its id. */
static void remove_repeated_components(struct planning *planning, struct mending *mending,
                                       const struct mp_comparison *comparison) {
    for (size_t i = 0; i < comparison->pairs.count; i++) {
        const struct mp_pair *pair = &comparison->pairs.items[i];
        if (pair->kind != MP_KIND_COMPONENT)
            continue;
        const char *id = mp_node_string(pair->actual->root, "id");
        if (is_repeat(mending, fingerprint_of(mending->arena, pair->actual))) {
            mp_repair_plan_add(planning->plan, (struct mp_repair_step){MP_REPAIR_REMOVE_COMPONENT, id});
            mending->result.counts.components++;
        } else if (pair->state == MP_PAIR_DUPLICATED) {
            struct mp_finding *finding =
                mp_findings_add(planning->findings, &mp_rule_duplicated, at_database(planning),
                                "%s of %s %s is registered again with other content, as %s; both stay", pair->label,
                                mending->result.name, mending->result.version, id);
            finding->severity = MP_SEVERITY_WARNING;
            mp_findings_help(planning->findings,
                             "only its package says which is right: run `meshpack import --replace` with that");
        }
    }
}

static int mend_relationships(struct planning *planning, struct mending *mending, const struct owner *owner,
                              const struct mp_package *package, struct mp_error *err) {
    struct mp_repair_plan *plan = planning->plan;
    struct mp_repair_counts *counts = &mending->result.counts;
    /* Some packages hold a relationship twice. A model that was uploaded once stays as its package made it. */
    bool was_repeated = owner->model->listed > 1 || counts->components > 0;
    for (size_t i = 0; i < package->relationships.count; i++) {
        const struct mp_definition *relationship = package->relationships.items[i];
        if (is_repeat(mending, fingerprint_of(mending->arena, relationship)) && was_repeated) {
            const char *id = mp_node_string(relationship->root, "id");
            mp_repair_plan_add(plan, (struct mp_repair_step){MP_REPAIR_REMOVE_RELATIONSHIP, id});
            counts->relationships++;
        }
    }
    for (size_t i = 0; i < owner->orphans.count; i++) {
        const struct mp_orphan *orphan = owner->orphans.items[i];
        const char *fingerprint = NULL;
        if (fingerprint_orphan(&fingerprint, planning, orphan, err) < 0)
            return -1;
        if (is_repeat(mending, fingerprint)) {
            mp_repair_plan_add(plan, (struct mp_repair_step){MP_REPAIR_REMOVE_RELATIONSHIP, orphan->id});
            counts->removed++;
        } else {
            mp_repair_plan_add(plan, (struct mp_repair_step){MP_REPAIR_ATTACH, orphan->id, owner->model->id});
            MP_PUSH(&plan->arena, &mending->result.attached, mp_arena_strdup(&plan->arena, orphan->id));
            counts->attached++;
        }
    }
    return 0;
}

static int mend_model(struct planning *planning, const struct owner *owner, struct mp_error *err) {
    struct mp_repair_plan *plan = planning->plan;
    struct mp_package *package = NULL;
    if (mp_database_load(&package, planning->database, owner->model->id, err) < 0)
        return -1;
    struct mending mending = {.arena = &package->arena,
                              .result = {.id = mp_arena_strdup(&plan->arena, owner->model->id),
                                         .name = mp_arena_strdup(&plan->arena, owner->model->name),
                                         .version = mp_arena_strdup(&plan->arena, owner->model->version)}};
    struct mp_comparison comparison = mp_compare_with_itself(&package->arena, package);
    size_t steps_before = plan->steps.count;
    if (comparison.duplicated > 0)
        remove_repeated_components(planning, &mending, &comparison);
    int rc = mend_relationships(planning, &mending, owner, package, err);
    if (plan->steps.count > steps_before)
        MP_PUSH(&plan->arena, &plan->models, mending.result);
    plan->counts.attached += mending.result.counts.attached;
    plan->counts.removed += mending.result.counts.removed;
    plan->counts.components += mending.result.counts.components;
    plan->counts.relationships += mending.result.counts.relationships;
    mp_package_free(package);
    return rc;
}

static void report_twin(struct planning *planning, const struct mp_registered_model *first,
                        const struct mp_registered_model *twin) {
    struct mp_finding *finding = mp_findings_add(planning->findings, &mp_rule_duplicated, at_database(planning),
                                                 "the models %s and %s are both %s %s; both stay", first->id, twin->id,
                                                 twin->name, twin->version);
    finding->severity = MP_SEVERITY_WARNING;
    mp_findings_help(planning->findings, "remove one with `meshpack delete ID`");
}

int mp_repair_plan(struct mp_repair_plan *plan, struct mp_findings *findings, struct mp_database *database,
                   const struct mp_repair_options *options, struct mp_error *err) {
    struct planning planning = {.plan = plan, .findings = findings, .database = database, .options = options};
    struct mp_registered_models models = mp_database_models(database);
    struct owner *owners = mp_arena_alloc(&planning.arena, models.count, sizeof *owners);
    for (size_t i = 0; i < models.count; i++) {
        owners[i].model = &models.items[i];
        struct owners *namesakes = owners_named(&planning, models.items[i].name, models.items[i].version);
        if (namesakes->count > 0)
            report_twin(&planning, namesakes->items[0]->model, &models.items[i]);
        MP_PUSH(&planning.arena, namesakes, &owners[i]);
    }
    assign_orphans(&planning);
    int rc = 0;
    for (size_t i = 0; rc == 0 && i < models.count; i++) {
        mp_progress_update(options->progress, "Reading models", MP_PROGRESS_ITEMS, i + 1, models.count);
        rc = mend_model(&planning, &owners[i], err);
    }
    mp_arena_free(&planning.arena);
    return rc < 0 ? -1 : mp_repair_plan_registrations(plan, database, err);
}
