// SPDX-License-Identifier: Apache-2.0
/* The verify command: checks a registry against a source, or audits it alone. */
#include "import/verify.h"
#include "base/fs.h"
#include "base/text.h"
#include "import/orphans.h"
#include "import/rules.h"
#include "project.h"
#include "shared/checks.h"
#include "shared/connect.h"
#include "shared/import_common.h"

static const struct mp_option options[] = {
    {.name = "model", .value = "NAME", .help = "Check this registered model, without a package"},
    {.name = "version", .value = "VERSION", .help = "With --model, only this version of it"},
    {.name = "db",
     .value = "FILE",
     .help = "Read a Meshery SQLite database instead of a server, and list the orphans themselves"},
    {.name = "scope",
     .value = "GLOB",
     .help = "Warn of registered models of these names that SOURCE lacks",
     .repeats = true},
    {.name = "max-orphans", .value = "N", .help = "Allow this many orphans", .fallback = "0"},
    {NULL},
};

struct verify_run {
    struct mp_cli *cli;
    struct mp_import_session session;
    struct mp_verify_options options;
    bool has_source;
    struct mp_scope scope;
    const char *last_name; /* of the source's models */
    size_t named;          /* how many of them gave their name */
};

enum { LISTED_NAMES = 5 };

static void add_case(struct mp_cli *cli, const char *suite, const char *name, struct mp_location place) {
    struct mp_arena *arena = &cli->arena;
    size_t line = place.doc ? mp_doc_position(place.doc, place.start).line : 0;
    MP_PUSH(arena, &cli->cases,
            (struct mp_report_case){suite, mp_arena_strdup(arena, name), mp_arena_strdup(arena, place.display), line});
}

/* One case for each definition of the package, or without a package for each registered one. */
static void add_cases(const struct verify_run *run, const struct mp_verified *model) {
    const char *suite = mp_arena_printf(&run->cli->arena, "%s %s", model->name, model->version);
    for (size_t i = 0; i < model->comparison->pairs.count; i++) {
        const struct mp_pair *pair = &model->comparison->pairs.items[i];
        if (!run->has_source)
            add_case(run->cli, suite, pair->label, mp_at_value(pair->actual, NULL));
        else if (pair->expected && pair->state != MP_PAIR_DUPLICATED)
            add_case(run->cli, suite, pair->label, mp_at_value(pair->expected, NULL));
    }
}

static void show_model(void *context, const struct mp_verified *model) {
    struct verify_run *run = context;
    struct mp_cli *cli = run->cli;
    size_t components = model->actual ? model->actual->components.count : 0;
    size_t relationships = model->actual ? model->actual->relationships.count : 0;
    struct mp_node *node = mp_cli_add_model(cli, model->name, model->version, model->id);
    struct mp_node *registered = mp_node_ensure(&cli->arena, node, "registered", MP_OBJECT);
    mp_node_set_integer(&cli->arena, registered, "components", (long long)components);
    mp_node_set_integer(&cli->arena, registered, "relationships", (long long)relationships);
    if (!run->has_source)
        mp_cli_count_package(cli, model->actual);
    add_cases(run, model);
    if (model->skipped)
        mp_cli_line(cli, "%s %s: not expected, since its status is \"ignored\"", model->name, model->version);
    if (!model->actual)
        return;
    const char *state = model->matches ? "no duplicates" : "has duplicates";
    if (run->has_source)
        state = model->matches ? "holds the package" : "differs from the package";
    mp_cli_line(cli, "%s %s: %s registered; %s", model->name, model->version,
                mp_cli_contents(cli, components, relationships), state);
}

static int verify_model(struct mp_cli *cli, struct mp_package *package, bool passed, void *context,
                        struct mp_error *err) {
    struct verify_run *run = context;
    mp_scope_add(&run->scope, &run->session.arena, package);
    run->last_name = mp_arena_strdup(&cli->arena, package->name);
    run->named += *package->name != '\0';
    if (!passed) {
        mp_cli_line(cli, "Did not verify %s: it failed validation", package->display);
        return 0;
    }
    return mp_cli_require_model(package, err) < 0 ? -1 : mp_verify_package(&run->session, package, &run->options, err);
}

/* Without a scope these may be Meshery's own, or they may have been deleted from the catalog. */
static void show_other_names(struct verify_run *run, struct mp_registered_models outside) {
    struct mp_cli *cli = run->cli;
    struct mp_strings names = {0};
    for (size_t i = 0; i < outside.count; i++) {
        const struct mp_registered_model *model = &outside.items[i];
        if (!mp_map_get(&run->scope.versions, mp_import_model_key(&cli->arena, model->name, model->version)))
            MP_PUSH(&cli->arena, &names, mp_arena_printf(&cli->arena, "%s %s", model->name, model->version));
    }
    mp_cli_count(cli, "otherModels", names.count);
    if (names.count > 0)
        mp_cli_line(cli, "Also registered, under names that the source lacks: %s",
                    mp_text_list(&cli->arena, names, LISTED_NAMES));
}

/* Whether a source of one model is that model itself, and not a catalog that has no other. */
static bool names_one_model(struct verify_run *run, const struct mp_catalog *catalog) {
    const char *source = mp_path_clean(&run->cli->arena, run->cli->args.items[0]);
    return !mp_fs_is_folder(run->cli->args.items[0]) || mp_text_equal(mp_path_base(source), run->last_name) ||
           mp_fs_same_file(run->cli->args.items[0], mp_catalog_display(catalog, 0));
}

static int mention_surplus(struct verify_run *run, const struct mp_catalog *catalog, struct mp_error *err) {
    struct mp_cli *cli = run->cli;
    bool is_scoped = run->scope.globs.count > 0, lists_all = is_scoped || mp_catalog_count(catalog) > 1;
    /* A package that does not give its name may be any model. */
    if (run->named < mp_catalog_count(catalog) || (!lists_all && names_one_model(run, catalog)))
        return 0;
    struct mp_scope_listing listing;
    if (mp_scope_list(&listing, &run->scope, &run->session, lists_all ? NULL : run->last_name, err) < 0)
        return -1;
    mp_cli_count(cli, "extraModels", listing.surplus.count);
    for (size_t i = 0; i < listing.surplus.count; i++) {
        const struct mp_registered_model *model = &listing.surplus.items[i];
        struct mp_finding *finding =
            mp_findings_add(&cli->findings, &mp_rule_extra_model, mp_at_name(mp_import_session_origin(&run->session)),
                            "%s %s is registered, and the source lacks it", model->name, model->version);
        finding->severity = is_scoped ? MP_SEVERITY_WARNING : MP_SEVERITY_NOTE;
        mp_findings_help(&cli->findings, "`meshpack sync SOURCE --prune`%s removes it",
                         is_scoped ? " with this scope" : "");
    }
    if (lists_all && !is_scoped)
        show_other_names(run, listing.outside);
    return 0;
}

static void record_orphans(struct mp_cli *cli, const struct mp_import_session *session) {
    struct mp_arena *arena = &cli->arena;
    mp_node_set_bool(arena, cli->result, "orphansExact", session->orphans_exact);
    add_case(cli, "registry", "orphans", mp_at_name(mp_import_session_origin(session)));
    if (!session->database)
        return;
    struct mp_node *list = mp_node_ensure(arena, cli->result, "orphans", MP_ARRAY);
    for (size_t i = 0; i < session->orphans.count; i++) {
        const struct mp_orphan *row = &session->orphans.items[i];
        struct mp_node *node = mp_node_append(list, mp_node_new(arena, MP_OBJECT));
        mp_node_set_string(arena, node, "id", row->id);
        mp_node_set_string(arena, node, "relationship", row->triple);
        mp_node_set_string(arena, node, "modelId", row->model_id);
        mp_node_set_bool(arena, node, "dangling", row->dangling);
        mp_node_set_string(arena, node, "model", row->model);
        mp_node_set_string(arena, node, "version", row->version);
    }
}

static const char *certainty(const struct mp_import_session *session, bool audit) {
    if (session->database)
        return "orphans were read from the database";
    if (session->orphans_exact)
        return "the number of orphans is exact, and their owners are inferred from counts";
    return audit ? "the server would not count its table, so orphans are inferred from counts and there may be more"
                 : "orphans are inferred from counts";
}

static void show_totals(struct mp_cli *cli, const struct mp_import_session *session, bool audit) {
    const struct mp_import_counts *counts = &session->counts;
    mp_cli_line(cli, "%s %s: %zu missing, %zu changed, %zu duplicated, %zu extra, %zu orphaned, %zu unattributed (%s)",
                mp_cli_fails(cli, &cli->findings) ? "Failed to verify" : "Verified", mp_import_session_origin(session),
                counts->missing, counts->changed, counts->duplicated, counts->extra, counts->orphaned,
                counts->unattributed, certainty(session, audit));
}

static int check_usage(struct mp_cli *cli, struct mp_error *err) {
    if (cli->args.count > 0 && mp_cli_given(cli, "model"))
        return mp_error_set(err, MP_ERR_USAGE, "give a SOURCE or --model, not both");
    if (cli->args.count == 0 && mp_cli_given(cli, "partial"))
        return mp_error_set(err, MP_ERR_USAGE, "--partial needs a SOURCE");
    static const char *const about_a_source[] = {"scope", "with", "baseline"};
    for (size_t i = 0; cli->args.count == 0 && i < MP_COUNT(about_a_source); i++)
        if (mp_cli_typed(cli, about_a_source[i]))
            mp_cli_say(cli, "warning: --%s does nothing without a SOURCE", about_a_source[i]);
    if (mp_cli_given(cli, "model") && !*mp_cli_value(cli, "model"))
        return mp_error_set(err, MP_ERR_USAGE, "--model is empty");
    if (mp_cli_given(cli, "version") && !mp_cli_given(cli, "model"))
        return mp_error_set(err, MP_ERR_USAGE, "--version needs --model");
    if (mp_cli_given(cli, "db") && (mp_cli_given(cli, "server") || mp_cli_given(cli, "wait")))
        return mp_error_set(err, MP_ERR_USAGE, "--db reads a file, so it takes neither --server nor --wait");
    return 0;
}

static void warn_of_missing_log(struct mp_cli *cli, const struct mp_database *database) {
    if (!database || !mp_database_lacks_log(database))
        return;
    mp_findings_add(&cli->findings, &mp_rule_missing_wal, mp_at_name(mp_database_path(database)),
                    "there is no -wal file beside it, so if this is a copy it may lack the newest changes");
    mp_findings_help(&cli->findings, "copy both files, or verify the original; if its server had stopped cleanly, "
                                     "nothing is missing, and --disable missing-wal says so");
}

static int verify_all(struct verify_run *run, struct mp_error *err) {
    struct mp_cli *cli = run->cli;
    struct mp_import_session *session = &run->session;
    struct mp_orphan_policy policy = {.strict = cli->strict};
    const struct mp_catalog *catalog = NULL;
    if (check_usage(cli, err) < 0 || mp_cli_number(&policy.allowed, cli, "max-orphans", err) < 0 ||
        mp_cli_scope(&run->scope, cli, err) < 0 ||
        (run->has_source && mp_cli_open(&catalog, cli, cli->args.items[0], err) < 0) ||
        mp_cli_open_session(session, &run->options.deadline, cli, err) < 0)
        return -1;
    /* A part of a project is verified as if its file had no scope. */
    if (catalog && mp_cli_check_project_scope(cli, &run->scope, catalog, err) < 0)
        run->scope.globs.count = 0;
    warn_of_missing_log(cli, session->database);
    struct mp_model_filter filter = {mp_cli_value(cli, "model"), mp_cli_value(cli, "version"), session->options.id};
    run->options.in_catalog = catalog && mp_catalog_count(catalog) > 1;
    policy.audit = !catalog && !filter.name && !filter.id;
    int rc;
    if (catalog)
        rc = mp_cli_compare_each(cli, session, catalog, false, verify_model, run, err);
    else
        rc = mp_verify_registered(session, filter, &run->options, err);
    if (rc < 0 || (catalog && mention_surplus(run, catalog, err) < 0) || mp_orphans_report(session, policy, err) < 0)
        return -1;
    record_orphans(cli, session);
    if (session->checked_models.count > 0 || !catalog)
        show_totals(cli, session, policy.audit);
    return 0;
}

static int run_verify(struct mp_cli *cli, struct mp_error *err) {
    struct verify_run run = {.cli = cli, .options = {.visit = show_model}, .has_source = cli->args.count > 0};
    run.options.context = &run;
    int rc = verify_all(&run, err);
    mp_cli_close_session(&run.session, cli);
    return rc;
}

const struct mp_command mp_command_verify = {
    .name = "verify",
    .group = MP_GROUP_MAIN,
    .summary = "Hold the registry against a package, and find orphans and duplicates",
    .usage = "[SOURCE]",
    .description = "With a SOURCE, every definition must be registered once and with the same content. With --model, "
                   "one registered model is checked alone. With neither, the whole registry is audited.",
    .examples = {{"verify demo-v0-1-0.tar", "Prove that a release arrived"},
                 {"verify --model kubernetes", "Check one registered model"},
                 {"verify --db mesherydb.sql", "List every orphan in a database"},
                 {"verify demo --wait 2m --format junit", "A smoke test for CI"}},
    .options = {options, mp_session_options, mp_target_options, mp_check_options, mp_server_options, mp_source_options},
    .max_args = 1,
    .findings_are_result = true,
    .run = run_verify,
};
