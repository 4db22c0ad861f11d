// SPDX-License-Identifier: Apache-2.0
#include "registry/verify.h"

#include "base/clock.h"
#include "registry/orphans.h"
#include "registry/rules.h"
#include "registry/verdict.h"

#include <string.h>

enum { LOADING_POLL_MS = 500 };

static bool wait_more(const struct mp_inquiry *inquiry, const struct mp_verify_options *options) {
    if (!inquiry->client || mp_clock_now() >= options->deadline)
        return false;
    mp_clock_sleep(LOADING_POLL_MS);
    return true;
}

static void add_not_found(struct mp_inquiry *inquiry, struct mp_model_filter filter) {
    mp_findings_add(inquiry->findings, &mp_rule_missing, mp_at_name(mp_inquiry_origin(inquiry)),
                    "model %s%s%s%s%s is not registered", filter.name ? filter.name : "", filter.version ? " " : "",
                    filter.version ? filter.version : "", filter.name && filter.id ? " with the id " : "",
                    filter.id ? filter.id : "");
    mp_findings_help(inquiry->findings, "%s",
                     filter.id ? "`meshpack list` shows the ids"
                               : "names are exact; `meshpack search TEXT` finds similar ones");
    inquiry->tally.missing++;
}

static int judge(struct mp_inquiry *inquiry, const struct mp_snapshot *snapshot,
                 const struct mp_verify_options *options, struct mp_error *err) {
    const struct mp_package *package = snapshot->package;
    struct mp_verdict_options verdict = {0};
    if (snapshot->model && snapshot->comparison.missing &&
        mp_orphans_near(&verdict.near_orphans, inquiry, snapshot->model, err) < 0)
        return -1;
    if (snapshot->id && !snapshot->model)
        add_not_found(inquiry, (struct mp_model_filter){package->name, package->version, snapshot->id});
    else
        mp_verdict_add(inquiry, snapshot, verdict);
    mp_inquiry_suspect(inquiry, package->name, package->version, snapshot->model, 0);
    options->visit(options->context, &(struct mp_verified){.name = package->name,
                                                           .version = package->version,
                                                           .id = snapshot->model ? snapshot->model->id : NULL,
                                                           .held = snapshot->held,
                                                           .comparison = &snapshot->comparison,
                                                           .sound = mp_snapshot_matches(snapshot)});
    return 0;
}

int mp_verify_package(struct mp_inquiry *inquiry, const struct mp_package *package,
                      const struct mp_verify_options *options, struct mp_error *err) {
    struct mp_snapshot snapshot = {.package = package, .id = inquiry->id};
    int rc;
    do
        rc = mp_snapshot_take(&snapshot, inquiry, err);
    while (rc == 0 && snapshot.comparison.missing && wait_more(inquiry, options));
    if (rc == 0)
        rc = judge(inquiry, &snapshot, options, err);
    mp_snapshot_clear(&snapshot);
    return rc;
}

static int check_alone(struct mp_inquiry *inquiry, const struct mp_registered_model *model, bool has_twin,
                       const struct mp_verify_options *options, struct mp_error *err) {
    struct mp_package *held;
    if (mp_inquiry_load(&held, inquiry, model->id, err) < 0)
        return -1;
    struct mp_comparison comparison = mp_compare_with_itself(&held->arena, held);
    mp_verdict_add_repeats(inquiry, model, &comparison);
    mp_inquiry_suspect(inquiry, model->name, model->version, model, 0);
    options->visit(options->context, &(struct mp_verified){.name = model->name,
                                                           .version = model->version,
                                                           .id = model->id,
                                                           .held = held,
                                                           .comparison = &comparison,
                                                           .sound = !has_twin && comparison.duplicated == 0});
    mp_package_free(held);
    return 0;
}

static int by_name_and_version(const void *left, const void *right) {
    const struct mp_registered_model *a = left, *b = right;
    int order = strcmp(a->name, b->name);
    return order ? order : strcmp(a->version, b->version);
}

static int check_each(struct mp_inquiry *inquiry, struct mp_registered_models models,
                      const struct mp_verify_options *options, struct mp_error *err) {
    mp_sort(models.items, models.count, sizeof *models.items, by_name_and_version);
    for (size_t first = 0, end = 0; first < models.count; first = end) {
        while (end < models.count && by_name_and_version(&models.items[first], &models.items[end]) == 0)
            end++;
        struct mp_registered_models twins = {&models.items[first], end - first};
        if (twins.count > 1)
            mp_verdict_add_twins(inquiry, mp_at_name(mp_inquiry_origin(inquiry)), twins);
        for (size_t i = first; i < end; i++) {
            mp_progress_update(inquiry->progress, "Verifying", MP_PROGRESS_ITEMS, i + 1, models.count);
            if (check_alone(inquiry, &models.items[i], twins.count > 1, options, err) < 0)
                return -1;
        }
    }
    return 0;
}

int mp_verify_registered(struct mp_inquiry *inquiry, struct mp_model_filter filter,
                         const struct mp_verify_options *options, struct mp_error *err) {
    struct mp_arena arena = {0};
    struct mp_registered_models models;
    bool named = filter.name || filter.id;
    int rc;
    do
        rc = mp_inquiry_find(&models, &arena, inquiry, filter, err);
    while (rc == 0 && named && models.count == 0 && wait_more(inquiry, options));
    if (rc == 0 && named && models.count == 0)
        add_not_found(inquiry, filter);
    if (rc == 0)
        rc = check_each(inquiry, models, options, err);
    mp_arena_free(&arena);
    return rc;
}
