// SPDX-License-Identifier: Apache-2.0
/* Plans what makes a server equal to a catalog, refuses what is not allowed, applies the rest and verifies it. */
#include "import/sync.h"

#include "base/text.h"
#include "import/remove.h"
#include "import/rules.h"

const char *mp_sync_action_name(enum mp_sync_action action) {
    static const char *const names[] = {"add", "complete", "replace", "remove", "unchanged", "skip", "refuse"};
    return names[action];
}

bool mp_sync_writes(const struct mp_sync_entry *entry) {
    return entry->action < MP_SYNC_UNCHANGED;
}

static struct mp_location at_server(const struct mp_sync *sync) {
    return mp_at_name(mp_import_session_origin(sync->plan.session));
}

void mp_sync_start(struct mp_sync *sync, struct mp_import_policy allowed, struct mp_apply_options options) {
    sync->allowed = allowed;
    /* The plan says what it would take, whatever is allowed. */
    sync->plan.options = (struct mp_import_options){
        .policy = {.replace = true, .prune = true}, .apply = options, .defer = true, .in_catalog = true};
}

int mp_sync_add(struct mp_sync *sync, const struct mp_package *package, bool valid, struct mp_error *err) {
    mp_scope_add(&sync->scope, &sync->plan.session->arena, package);
    if (valid)
        return mp_catalog_plan_add(&sync->plan, package, err);
    mp_catalog_plan_add_invalid(&sync->plan, package);
    return 0;
}

/* The first icon that differs, other than those that a newer version has the last word on. */
static const char *stale_icon(const struct mp_sync *sync, const struct mp_import_step *step) {
    const struct mp_import_drift *drift = &step->outcome.drift;
    for (size_t i = 0; i < drift->icons.count; i++)
        if (mp_shared_icons_owns(&sync->plan.icons, drift->icons.items[i].file, step->version))
            return drift->icons.items[i].text;
    return NULL;
}

static void classify(struct mp_sync_entry *entry, const struct mp_sync *sync) {
    const struct mp_import_step *step = entry->step;
    enum mp_import_action action = step->outcome.plan.action;
    const char *icon = stale_icon(sync, step);
    entry->reason = "";
    if (step->invalid) {
        entry->action = MP_SYNC_REFUSE;
        entry->reason = "it failed validation";
    } else if (step->ignored) {
        entry->action = MP_SYNC_SKIP;
        entry->reason = "its status is \"ignored\"";
    } else if (action == MP_IMPORT_REFUSE || (action == MP_IMPORT_NONE && !step->outcome.done && !step->earlier)) {
        entry->action = MP_SYNC_REFUSE;
        entry->reason = "an error says why";
    } else if (step->earlier) {
        entry->action = MP_SYNC_SKIP;
        entry->reason = mp_arena_printf(&sync->plan.session->arena, "it repeats %s", step->earlier->display);
    } else if (action == MP_IMPORT_UPLOAD) {
        entry->action = MP_SYNC_ADD;
    } else if (action == MP_IMPORT_REPLACE || icon) {
        entry->action = MP_SYNC_REPLACE;
        entry->reason = action == MP_IMPORT_REPLACE ? step->outcome.drift.text : icon;
    } else if (action == MP_IMPORT_ADD) {
        entry->action = MP_SYNC_COMPLETE;
        entry->reason = step->outcome.drift.text;
    } else {
        entry->action = MP_SYNC_UNCHANGED;
    }
}

static bool deletes_model(const struct mp_sync *sync, const struct mp_sync_entry *entry) {
    if (entry->action == MP_SYNC_REPLACE)
        return !entry->step->outcome.plan.keeps_model || stale_icon(sync, entry->step);
    return entry->action == MP_SYNC_REMOVE;
}

/* A name that the server does not know can be added. Any other upload would change rows or icons that are there. */
static void refuse_outside_scope(struct mp_sync *sync, struct mp_registered_models outside) {
    struct mp_import_session *session = sync->plan.session;
    struct mp_map names = {0};
    for (size_t i = 0; i < outside.count; i++)
        mp_map_put(&session->arena, &names, outside.items[i].name, &outside.items[i]);
    for (size_t i = 0; i < sync->entries.count; i++) {
        struct mp_sync_entry *entry = &sync->entries.items[i];
        if (!entry->step || !mp_sync_writes(entry) || !mp_map_get(&names, entry->name))
            continue;
        entry->blocked = true;
        mp_findings_add(session->findings, &mp_rule_refused, mp_at_name(entry->step->display),
                        "%s %s is not in step, and the registered %s is outside the scope", entry->name, entry->version,
                        entry->name);
        mp_findings_help(session->findings, "if the model is yours to change, give one more --scope that matches it");
    }
}

static void refuse_deletions(struct mp_sync *sync) {
    struct mp_findings *findings = sync->plan.session->findings;
    size_t count = 0;
    for (size_t i = 0; i < sync->entries.count; i++) {
        if (deletes_model(sync, &sync->entries.items[i])) {
            sync->entries.items[i].blocked = true;
            count++;
        }
    }
    mp_findings_add(findings, &mp_rule_refused, at_server(sync),
                    "the plan deletes %zu model%s, and the server has no delete route", count, mp_plural(count));
    mp_findings_help(findings, "upgrade the server; until then, give each changed model a new version and use "
                               "`meshpack import`, which leaves the old versions");
}

/* Gives the flags that the plan lacks, such as "--replace --prune", or "". */
static const char *find_lacking_flags(struct mp_sync *sync) {
    bool replace = false, prune = false;
    for (size_t i = 0; i < sync->entries.count; i++) {
        struct mp_sync_entry *entry = &sync->entries.items[i];
        bool replaces = entry->action == MP_SYNC_REPLACE;
        bool removes = entry->action == MP_SYNC_REMOVE || (replaces && entry->step->outcome.drift.extras > 0);
        entry->lacks.replace = replaces && !sync->allowed.replace;
        entry->lacks.prune = removes && !sync->allowed.prune;
        entry->blocked |= entry->lacks.replace || entry->lacks.prune;
        replace |= entry->lacks.replace;
        prune |= entry->lacks.prune;
    }
    return mp_import_policy_flags((struct mp_import_policy){replace, prune});
}

static int judge(struct mp_sync *sync, struct mp_error *err) {
    struct mp_import_session *session = sync->plan.session;
    size_t refused = 0;
    for (size_t i = 0; i < sync->entries.count; i++)
        refused += sync->entries.items[i].blocked;
    const char *first = refused ? mp_arena_printf(&session->arena, "first mend the %zu refused model%s; then, ",
                                                  refused, mp_plural(refused))
                                : "";
    const char *flags = find_lacking_flags(sync);
    size_t writes = 0, unallowed = 0;
    bool deletes = false, can_delete = true;
    for (size_t i = 0; i < sync->entries.count; i++) {
        const struct mp_sync_entry *entry = &sync->entries.items[i];
        writes += mp_sync_writes(entry);
        unallowed += entry->lacks.replace || entry->lacks.prune;
        deletes |= deletes_model(sync, entry);
    }
    /* Only a DELETE request can tell. It is worth one if the plan could go ahead, or if the server looks too old. */
    bool asks = deletes && !sync->only_checks && (!*flags || mp_client_is_old(session->client));
    if (asks && mp_client_can_delete(&can_delete, session->client, err) < 0)
        return -1;
    if (!can_delete) {
        refuse_deletions(sync);
    } else if (sync->only_checks && writes > 0) {
        mp_findings_add(session->findings, &mp_rule_drift, at_server(sync), "%zu model%s not in step with the source",
                        writes, writes == 1 ? " is" : "s are");
        mp_findings_help(session->findings, "%sto carry out this plan, leave out --check%s%s", first,
                         *flags ? " and give " : "", flags);
    } else if (unallowed > 0) {
        mp_findings_add(session->findings, &mp_rule_refused, at_server(sync),
                        "the plan would overwrite or delete what is registered of %zu model%s", unallowed,
                        mp_plural(unallowed));
        mp_findings_help(session->findings, "%sif that is meant, give %s; each is backed up first", first, flags);
    }
    return 0;
}

static void add_removals(struct mp_sync *sync, struct mp_registered_models surplus) {
    struct mp_import_session *session = sync->plan.session;
    if (surplus.count > 0 && sync->scope.names.count == 0) {
        mp_findings_add(session->findings, &mp_rule_refused, at_server(sync),
                        "the source has no model to register, so none of the %zu in the scope is removed",
                        surplus.count);
        mp_findings_help(session->findings, "check the source; `meshpack delete ID` removes a last model");
        return;
    }
    for (size_t i = 0; i < surplus.count; i++) {
        const struct mp_registered_model *model = &surplus.items[i];
        MP_PUSH(
            &session->arena, &sync->entries,
            (struct mp_sync_entry){model->name, model->version, MP_SYNC_REMOVE, "", .id = model->id, .model = model});
    }
}

int mp_sync_finish_plan(struct mp_sync *sync, struct mp_error *err) {
    struct mp_import_session *session = sync->plan.session;
    struct mp_scope_listing listing;
    if (mp_scope_list(&listing, &sync->scope, session, NULL, err) < 0)
        return -1;
    /* A package that could not be read may be any model, so none is known to be lacking. */
    bool is_whole = sync->plan.steps.count == mp_catalog_count(sync->plan.catalog);
    for (size_t i = 0; i < sync->plan.steps.count; i++) {
        struct mp_import_step *step = sync->plan.steps.items[i];
        struct mp_sync_entry entry = {step->name, step->version, .id = step->outcome.id, .step = step};
        classify(&entry, sync);
        if (step->ignored &&
            mp_map_get(&listing.versions, mp_import_model_key(&session->arena, step->name, step->version)))
            entry.reason = "its status is \"ignored\", and the registered copy stays as it is";
        entry.blocked = entry.action == MP_SYNC_REFUSE;
        entry.done = entry.action == MP_SYNC_UNCHANGED || entry.action == MP_SYNC_SKIP;
        is_whole &= !step->invalid;
        MP_PUSH(&session->arena, &sync->entries, entry);
    }
    if (is_whole)
        add_removals(sync, listing.surplus);
    refuse_outside_scope(sync, listing.outside);
    return judge(sync, err);
}

/* A pass over the steps, whose entries come first and in the same order. */
struct pass {
    struct mp_sync *sync;
    size_t chosen, finished;
    bool stopped; /* by a finding, and not by a failure */
};

static void say_done(const struct mp_sync *sync, const struct mp_sync_entry *entry) {
    static const char *const verbs[] = {"Added", "Completed", "Replaced", "Removed"};
    struct mp_import_session *session = sync->plan.session;
    mp_progress_say(session->progress,
                    mp_arena_printf(&session->arena, "%s %s %s", verbs[entry->action], entry->name, entry->version));
}

/* A step is planned anew from the server, which may have changed. It may do only what is allowed even then. */
static bool choose_write(void *context, const struct mp_import_step *step, struct mp_import_options *options) {
    struct pass *pass = context;
    const struct mp_sync *sync = pass->sync;
    options->policy = mp_scope_covers(&sync->scope, step->name) ? sync->allowed : (struct mp_import_policy){0};
    options->stale_icons = stale_icon(sync, step) != NULL;
    options->defer = false;
    return mp_sync_writes(&sync->entries.items[pass->chosen++]);
}

static int finish_write(void *context, struct mp_import_step *step, struct mp_error *err) {
    (void)err;
    struct pass *pass = context;
    struct mp_sync_entry *entry = &pass->sync->entries.items[pass->finished++];
    if (!mp_sync_writes(entry))
        return 0;
    entry->done = step->outcome.done;
    pass->stopped = !entry->done;
    if (entry->done)
        say_done(pass->sync, entry);
    return pass->stopped ? -1 : 0;
}

static int apply_removal(struct mp_sync *sync, struct mp_sync_entry *entry, struct mp_error *err) {
    struct mp_import_session *session = sync->plan.session;
    entry->done = mp_remove_model(&entry->backup, session, entry->model, &sync->plan.options.apply, err) == 0;
    if (entry->done) {
        say_done(sync, entry);
        return 0;
    }
    if (err->kind != MP_ERR_INVALID)
        return -1;
    mp_findings_add(session->findings, &mp_rule_refused, at_server(sync), "%s", err->message);
    mp_findings_help(session->findings, "%s", err->help);
    return 0;
}

static void add_still_different(struct mp_sync *sync, const char *name, const char *version, const char *reason) {
    struct mp_findings *findings = sync->plan.session->findings;
    mp_findings_add(findings, &mp_rule_drift, at_server(sync), "%s %s is not in step after the sync%s%s", name, version,
                    *reason ? ": " : "", reason);
    mp_findings_help(findings, "someone else may be changing the server, so run the command again; if the difference "
                               "stays, the server does not store what it is sent");
}

static bool choose_check(void *context, const struct mp_import_step *step, struct mp_import_options *options) {
    (void)step, (void)options;
    struct pass *pass = context;
    return pass->sync->entries.items[pass->chosen++].action != MP_SYNC_SKIP;
}

static int finish_check(void *context, struct mp_import_step *step, struct mp_error *err) {
    (void)step, (void)err;
    struct pass *pass = context;
    struct mp_sync *sync = pass->sync;
    struct mp_sync_entry *entry = &sync->entries.items[pass->finished++], now = *entry;
    mp_progress_update(sync->plan.session->progress, "Verifying", MP_PROGRESS_ITEMS, pass->finished,
                       sync->plan.steps.count);
    if (entry->action == MP_SYNC_SKIP)
        return 0;
    classify(&now, sync);
    entry->done = now.action == MP_SYNC_UNCHANGED;
    if (!entry->done)
        add_still_different(sync, now.name, now.version, now.action == MP_SYNC_ADD ? "it is missing" : now.reason);
    return 0;
}

static int verify(struct mp_sync *sync, struct mp_error *err) {
    struct mp_import_session *session = sync->plan.session;
    struct pass pass = {sync};
    size_t known = session->findings->count;
    int rc = mp_catalog_plan_run(&sync->plan, (struct mp_step_pass){choose_check, finish_check, &pass}, err);
    mp_findings_keep_errors(session->findings, known); /* they have been given once */
    struct mp_scope_listing listing;
    if (rc < 0 || mp_scope_list(&listing, &sync->scope, session, NULL, err) < 0)
        return mp_error_wrap(err, "all was written, but it could not be verified");
    struct mp_map left = {0};
    for (size_t i = 0; i < listing.surplus.count; i++) {
        const struct mp_registered_model *model = &listing.surplus.items[i];
        add_still_different(sync, model->name, model->version, "it is registered, and the source lacks it");
        mp_map_put(&session->arena, &left, model->id, model);
    }
    for (size_t i = sync->plan.steps.count; i < sync->entries.count; i++)
        sync->entries.items[i].done = !mp_map_get(&left, sync->entries.items[i].id);
    return 0;
}

int mp_sync_apply(struct mp_sync *sync, struct mp_error *err) {
    struct pass pass = {sync};
    int rc = mp_catalog_plan_run(&sync->plan, (struct mp_step_pass){choose_write, finish_write, &pass}, err);
    for (size_t i = 0; i < sync->plan.steps.count; i++) {
        struct mp_sync_entry *entry = &sync->entries.items[i];
        entry->id = entry->step->outcome.id;
        entry->backup = entry->step->outcome.backup;
    }
    if (rc < 0)
        return pass.stopped ? 0 : -1;
    for (size_t i = sync->plan.steps.count; i < sync->entries.count; i++) {
        if (apply_removal(sync, &sync->entries.items[i], err) < 0)
            return -1;
        if (!sync->entries.items[i].done)
            return 0;
    }
    return verify(sync, err);
}
