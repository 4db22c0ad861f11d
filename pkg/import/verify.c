// SPDX-License-Identifier: Apache-2.0
/* Checks a registry against a package, or its models for duplicates. */
#include "import/verify.h"

#include "base/clock.h"
#include "import/findings.h"
#include "import/orphans.h"
#include "import/rules.h"
#include "model/views.h"

#include <string.h>

enum { LOADING_POLL_MS = 500 };

static bool wait_more(const struct mp_import_session *session, const struct mp_verify_options *options) {
    if (!session->client || mp_clock_now() >= options->deadline)
        return false;
    mp_clock_sleep(LOADING_POLL_MS);
    return true;
}

static void add_not_found(struct mp_import_session *session, struct mp_model_filter filter) {
    mp_findings_add(session->findings, &mp_rule_missing, mp_at_name(mp_import_session_origin(session)),
                    "model %s%s%s%s%s is not registered", filter.name ? filter.name : "", filter.version ? " " : "",
                    filter.version ? filter.version : "", filter.name && filter.id ? " with the id " : "",
                    filter.id ? filter.id : "");
    mp_findings_help(session->findings, "%s",
                     filter.id ? "`meshpack list` shows the ids"
                               : "names are exact; `meshpack search TEXT` finds similar ones");
    session->counts.missing++;
}

int mp_verify_package(struct mp_import_session *session, const struct mp_package *package,
                      const struct mp_verify_options *options, struct mp_error *err) {
    struct mp_snapshot snapshot = mp_snapshot_of(package, session->options.id);
    struct mp_import_findings_options wording = {0};
    bool ignored = mp_definition_is_ignored(package->model);
    int rc;
    do
        rc = mp_snapshot_take(&snapshot, session, err);
    while (rc == 0 && snapshot.comparison.missing && !ignored && wait_more(session, options));
    bool skipped = ignored && options->in_catalog && snapshot.candidates.count == 0;
    if (skipped)
        snapshot.comparison = (struct mp_comparison){0};
    if (rc == 0 && snapshot.model && snapshot.comparison.missing)
        rc = mp_orphans_near(&wording.near_orphans, session, snapshot.model, err);
    if (rc == 0) {
        if (snapshot.id && !snapshot.model)
            add_not_found(session, (struct mp_model_filter){package->name, package->version, snapshot.id});
        else
            mp_import_findings_add(session, &snapshot, wording);
        mp_import_session_add_checked(session, package->name, package->version, snapshot.model, 0);
        options->visit(options->context, &(struct mp_verified){.name = package->name,
                                                               .version = package->version,
                                                               .id = snapshot.model ? snapshot.model->id : NULL,
                                                               .actual = snapshot.actual,
                                                               .comparison = &snapshot.comparison,
                                                               .skipped = skipped,
                                                               .matches = mp_snapshot_holds_package(&snapshot)});
    }
    mp_snapshot_clear(&snapshot);
    return rc;
}

static int check_alone(struct mp_import_session *session, const struct mp_registered_model *model, bool has_twin,
                       const struct mp_verify_options *options, struct mp_error *err) {
    struct mp_package *actual;
    if (mp_import_session_load(&actual, session, model->id, err) < 0)
        return -1;
    struct mp_comparison comparison = mp_compare_with_itself(&actual->arena, actual);
    mp_import_findings_add_repeats(session, model, &comparison);
    mp_import_session_add_checked(session, model->name, model->version, model, 0);
    options->visit(options->context, &(struct mp_verified){.name = model->name,
                                                           .version = model->version,
                                                           .id = model->id,
                                                           .actual = actual,
                                                           .comparison = &comparison,
                                                           .matches = !has_twin && comparison.duplicated == 0});
    mp_package_free(actual);
    return 0;
}

static bool are_twins(const struct mp_registered_model *a, const struct mp_registered_model *b) {
    return strcmp(a->name, b->name) == 0 && strcmp(a->version, b->version) == 0;
}

static int check_each(struct mp_import_session *session, struct mp_registered_models models,
                      const struct mp_verify_options *options, struct mp_error *err) {
    mp_registered_sort(models);
    for (size_t first = 0, end = 0; first < models.count; first = end) {
        while (end < models.count && are_twins(&models.items[first], &models.items[end]))
            end++;
        struct mp_registered_models twins = {&models.items[first], end - first};
        if (twins.count > 1)
            mp_import_findings_add_twins(session, mp_at_name(mp_import_session_origin(session)), twins);
        for (size_t i = first; i < end; i++) {
            mp_progress_update(session->progress, "Verifying", MP_PROGRESS_ITEMS, i + 1, models.count);
            if (check_alone(session, &models.items[i], twins.count > 1, options, err) < 0)
                return -1;
        }
    }
    return 0;
}

int mp_verify_registered(struct mp_import_session *session, struct mp_model_filter filter,
                         const struct mp_verify_options *options, struct mp_error *err) {
    struct mp_arena arena = {0};
    struct mp_registered_models models;
    bool named = filter.name || filter.id;
    int rc;
    do
        rc = mp_import_session_find(&models, &arena, session, filter, err);
    while (rc == 0 && named && models.count == 0 && wait_more(session, options));
    if (rc == 0 && named && models.count == 0)
        add_not_found(session, filter);
    if (rc == 0)
        rc = check_each(session, models, options, err);
    mp_arena_free(&arena);
    return rc;
}
