// SPDX-License-Identifier: Apache-2.0
/* Plans the import of every package of a source, holds the packages against each other, and applies the plans. */
#include "import/catalog_plan.h"

#include "base/workers.h"
#include "import/read_ahead.h"
#include "import/rules.h"
#include "model/views.h"

#include <stdlib.h>
#include <string.h>

enum { STEPS_AHEAD = 4 }; /* how many packages a pass holds at once */

static struct mp_import_step *add_step(struct mp_catalog_plan *plan, const struct mp_package *package) {
    struct mp_arena *arena = &plan->session->arena;
    struct mp_import_step *step = mp_arena_alloc(arena, 1, sizeof *step);
    *step = (struct mp_import_step){.index = package->catalog_index,
                                    .display = mp_arena_strdup(arena, package->display),
                                    .name = mp_arena_strdup(arena, package->name),
                                    .version = mp_arena_strdup(arena, package->version)};
    MP_PUSH(arena, &plan->steps, step);
    return step;
}

void mp_catalog_plan_add_invalid(struct mp_catalog_plan *plan, const struct mp_package *package) {
    add_step(plan, package)->invalid = true;
}

/* NULL if the package is no longer the valid model that was planned. It is safe on any thread. */
static struct mp_package *load_again(const struct mp_catalog_plan *plan, const struct mp_import_step *step) {
    struct mp_findings findings = {0};
    struct mp_error failure;
    struct mp_package *package = NULL;
    if (mp_catalog_load(&package, plan->catalog, step->index, &failure) == 0)
        mp_validate_errors(&findings, package, plan->validate);
    bool intact = package && mp_findings_count(&findings, MP_SEVERITY_ERROR) == 0 &&
                  strcmp(package->name, step->name) == 0 && strcmp(package->version, step->version) == 0;
    mp_findings_free(&findings);
    if (intact)
        return package;
    mp_package_free(package);
    return NULL;
}

static void refuse_changed(struct mp_catalog_plan *plan, struct mp_import_step *step) {
    step->outcome = (struct mp_import_outcome){0};
    mp_findings_add(plan->session->findings, &mp_rule_refused, mp_at_name(step->display),
                    "the files of %s %s changed during this run", step->name, step->version);
    mp_findings_help(plan->session->findings, "run the command again");
}

static void refuse_rival(struct mp_catalog_plan *plan, struct mp_import_step *step, const struct mp_import_step *rival,
                         const char *label) {
    step->outcome = (struct mp_import_outcome){.plan = {MP_IMPORT_REFUSE, MP_REFUSAL_ALREADY_IMPORTED}};
    mp_findings_add(plan->session->findings, &mp_rule_refused, mp_at_name(step->display),
                    "%s package of this source, %s, is also %s %s, and the two disagree about %s",
                    rival->index < step->index ? "an earlier" : "a later", rival->display, step->name, step->version,
                    label);
    mp_findings_help(plan->session->findings, "keep one of the two, or give each its own model.version");
}

/* Packages may add to each other, unless each is to remove what it lacks. */
static const struct mp_pair *find_disagreement(const struct mp_comparison *comparison, bool prune) {
    for (size_t i = 0; i < comparison->pairs.count; i++) {
        const struct mp_pair *pair = &comparison->pairs.items[i];
        if (pair->state == MP_PAIR_CHANGED ||
            (prune && (pair->state == MP_PAIR_MISSING || pair->state == MP_PAIR_EXTRA)))
            return pair;
    }
    return NULL;
}

/*
 * Holds a package against an earlier one of the same model, and says whether that has decided its step. After an
 * upload or a replacement the registry will hold just the earlier package, so the plan is made from that.
 */
static bool plan_after(struct mp_catalog_plan *plan, struct mp_import_step *step, const struct mp_package *package,
                       struct mp_import_step *earlier) {
    struct mp_snapshot future = mp_snapshot_of(package, NULL);
    enum mp_import_action before = earlier->outcome.plan.action;
    if (before == MP_IMPORT_REFUSE)
        return false;
    future.actual = load_again(plan, earlier);
    if (!future.actual) {
        refuse_changed(plan, earlier);
        return false;
    }
    struct mp_compare_options options = {.partial = plan->session->options.partial,
                                         .both_files = plan->session->options.exact};
    future.comparison = mp_compare(&future.arena, package, future.actual, options);
    const struct mp_pair *disagreement = find_disagreement(&future.comparison, plan->options.policy.prune);
    bool renewed = before == MP_IMPORT_UPLOAD || before == MP_IMPORT_REPLACE;
    if (disagreement) {
        if (before == MP_IMPORT_REPLACE)
            refuse_rival(plan, earlier, step, disagreement->label);
        refuse_rival(plan, step, earlier, disagreement->label);
    } else if (renewed) {
        future.model = &(struct mp_registered_model){0};
        future.comparison.duplicated = 0; /* a repeat that the earlier package holds is no fault of this one */
        step->outcome.plan = mp_import_plan(&future, plan->options.policy);
        step->outcome.done = plan->options.dry_run;
        step->outcome.pending = !plan->options.dry_run;
    }
    mp_snapshot_clear(&future);
    return disagreement || renewed;
}

int mp_catalog_plan_add(struct mp_catalog_plan *plan, const struct mp_package *package, struct mp_error *err) {
    struct mp_arena *arena = &plan->session->arena;
    struct mp_import_step *step = add_step(plan, package);
    step->ignored = mp_definition_is_ignored(package->model);
    if (plan->session->options.exact && step->ignored)
        return 0;
    if (plan->session->options.exact)
        mp_shared_icons_add(&plan->icons, arena, package);
    if (!step->ignored) {
        void **latest = mp_map_slot(arena, &plan->latest, mp_import_model_key(arena, step->name, step->version));
        step->earlier = *latest;
        *latest = step;
    }
    bool decided = false;
    for (struct mp_import_step *earlier = step->earlier; earlier; earlier = earlier->earlier) {
        if (plan_after(plan, step, package, earlier))
            decided = true;
        if (decided && step->outcome.plan.action == MP_IMPORT_REFUSE)
            break;
    }
    return decided ? 0 : mp_import(&step->outcome, plan->session, package, &plan->options, err);
}

/* One step on its way through a pass. */
struct turn {
    bool is_chosen;
    bool is_new; /* its plan was to upload the whole package */
    struct mp_import_options options;
    struct mp_package *package;
    struct mp_payload packed;
    struct mp_read_ahead ahead;
};

struct run {
    struct mp_catalog_plan *plan;
    struct mp_step_pass pass;
    struct turn *turns; /* one for each step */
    struct mp_error *err;
};

static void prepare_turn(void *context, size_t index) {
    const struct run *run = context;
    const struct mp_catalog_plan *plan = run->plan;
    struct turn *turn = &run->turns[index];
    turn->package = turn->is_chosen ? load_again(plan, plan->steps.items[index]) : NULL;
    if (!turn->package)
        return;
    if (plan->session->options.exact)
        mp_shared_icons_update(&plan->icons, turn->package);
    if (turn->options.defer)
        mp_read_ahead(&turn->ahead, plan->session, turn->package, NULL, !turn->options.ignores_icons);
    else if (turn->is_new)
        turn->packed = mp_payload_whole(turn->package, NULL, &turn->options.apply.image);
}

static void clear_turn(struct turn *turn) {
    mp_snapshot_clear(&turn->ahead.snapshot);
    mp_buffer_free(&turn->packed.archive);
    mp_package_free(turn->package);
    turn->package = NULL;
}

static int take_turn(void *context, size_t index) {
    const struct run *run = context;
    struct mp_import_session *session = run->plan->session;
    struct mp_import_step *step = run->plan->steps.items[index];
    struct turn *turn = &run->turns[index];
    int rc = 0;
    if (turn->package) {
        turn->options.apply.packed = &turn->packed;
        mp_read_ahead_offer(session, &turn->ahead);
        rc = mp_import(&step->outcome, session, turn->package, &turn->options, run->err);
        mp_read_ahead_offer(session, NULL);
    } else if (turn->is_chosen) {
        refuse_changed(run->plan, step);
    }
    clear_turn(turn);
    return rc < 0 ? -1 : run->pass.finish(run->pass.context, step, run->err);
}

int mp_catalog_plan_run(struct mp_catalog_plan *plan, struct mp_step_pass pass, struct mp_error *err) {
    struct run run = {plan, pass, mp_alloc(plan->steps.count + 1, sizeof *run.turns), err};
    for (size_t i = 0; i < plan->steps.count; i++) {
        const struct mp_import_step *step = plan->steps.items[i];
        struct turn *turn = &run.turns[i];
        turn->options = plan->options;
        turn->is_chosen = pass.choose(pass.context, step, &turn->options);
        turn->is_new = step->outcome.plan.action == MP_IMPORT_UPLOAD;
    }
    int rc = mp_workers_stream(plan->steps.count, STEPS_AHEAD, prepare_turn, take_turn, &run);
    for (size_t i = 0; i < plan->steps.count; i++)
        clear_turn(&run.turns[i]);
    free(run.turns);
    return rc;
}
