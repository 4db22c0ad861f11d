// SPDX-License-Identifier: Apache-2.0
/* The `relationship prove` command: proves that relationships fire. */
#include "shared/changed.h"
#include "shared/checks.h"
#include "shared/connect.h"
#include "triage.h"

#include "base/text.h"
#include "design/file.h"
#include "prove/files.h"
#include "prove/proof.h"
#include "prove/registration.h"
#include "source/changed.h"

#include <string.h>

static const struct mp_option options[] = {
    {.name = "engine", .value = "ENGINE", .help = "Prove it for one engine instead of both", .choices = "rego|go"},
    {.name = "remote", .help = "Prove it on the server, where it must be registered"},
    {.name = "save-design",
     .value = "FILE",
     .help = "Keep the design that was made; as YAML if FILE ends in .yaml or .yml"},
    {.name = "with",
     .value = "SOURCE",
     .help = "Load other models that selectors name, to check their kinds and paths",
     .repeats = true},
    {.name = "strict", .help = "Fail on a path or type that the schemas rule out, too"},
    {.name = "update-baseline", .help = "Write today's findings to the --baseline file"},
    {0},
};

static const char *const count_keys[] = {[MP_VERDICT_PROVEN] = "proven",
                                         [MP_VERDICT_FAILED] = "failed",
                                         [MP_VERDICT_ANNOTATION] = "annotations",
                                         [MP_VERDICT_NOT_EVALUATED] = "notEvaluated"};

struct session {
    struct mp_cli *cli;
    const struct mp_validate_options *checks;
    struct mp_client *client;     /* with --remote */
    struct mp_strings evaluators; /* the engines' names, or "server" */
    struct mp_proof_planner planner;
    struct mp_proof_registration registration; /* of the current model, with --remote */
    struct mp_node *design;                    /* for --save-design */
    struct mp_findings findings;               /* of the current model, before the baseline */
    struct mp_strings cells;
    size_t old_failures; /* that --changed leaves out of the table */
    bool is_catalog;
    bool wants_only_findings; /* of a model as it was before a change */
};

static int choose_evaluators(struct session *session, struct mp_error *err) {
    struct mp_cli *cli = session->cli;
    if (mp_cli_given(cli, "remote")) {
        MP_PUSH(&cli->arena, &session->evaluators, "server");
        return mp_cli_connect(&session->client, cli, err);
    }
    for (enum mp_engine engine = 0; engine < (enum mp_engine)MP_ENGINE_COUNT; engine++) {
        if (!mp_cli_given(cli, "engine") || mp_text_equal(mp_cli_value(cli, "engine"), mp_engine_name(engine)))
            MP_PUSH(&cli->arena, &session->evaluators, mp_engine_name(engine));
    }
    return 0;
}

/* Engines that fail for one reason share a finding. */
static void add_findings(struct session *session, const struct mp_definition *definition,
                         const struct mp_verdict *verdicts) {
    bool shared = session->evaluators.count > 1 && mp_text_equal(verdicts[0].reason.text, verdicts[1].reason.text);
    for (size_t i = shared ? 1 : 0; i < session->evaluators.count; i++) {
        const struct mp_reason *reason = &verdicts[i].reason;
        if (verdicts[i].kind != MP_VERDICT_FAILED)
            continue;
        const char *where = shared ? "for either engine" : "on the server";
        if (!shared && !session->client)
            where = mp_arena_printf(session->planner.arena, "for the %s engine", session->evaluators.items[i]);
        mp_findings_add(&session->findings, &mp_rule_not_proven, mp_at_value(definition, reason->node),
                        "not proven %s: %s", where, reason->text);
        mp_findings_help(&session->findings, "%s", reason->help);
    }
}

static void add_row(struct session *session, const struct mp_definition *definition, const struct mp_proof *proof,
                    const struct mp_verdict *verdicts) {
    struct mp_cli *cli = session->cli;
    struct mp_arena *arena = &cli->arena;
    struct mp_node *row = mp_node_append(mp_node_get(cli->result, "proofs"), mp_node_new(arena, MP_OBJECT));
    mp_node_set_string(arena, row, "file", definition->file->display);
    mp_node_set_string(arena, row, "triple", proof->relationship->triple);
    enum mp_verdict_kind overall = verdicts[0].kind;
    for (size_t i = 0; i < session->evaluators.count; i++) {
        struct mp_node *verdict = mp_node_ensure(arena, mp_node_ensure(arena, row, "verdicts", MP_OBJECT),
                                                 session->evaluators.items[i], MP_OBJECT);
        mp_node_set_string(arena, verdict, "verdict", mp_verdict_name(verdicts[i].kind));
        mp_node_set_integer(arena, verdict, "controls", (long long)verdicts[i].controls);
        if (verdicts[i].reason.text)
            mp_node_set_string(arena, verdict, "reason", verdicts[i].reason.text);
        if (verdicts[i].kind == MP_VERDICT_FAILED)
            overall = MP_VERDICT_FAILED;
        MP_PUSH(arena, &session->cells, mp_verdict_name(verdicts[i].kind));
    }
    mp_node_set_string(arena, row, "verdict", mp_verdict_name(overall));
    mp_cli_count(cli, "relationships", 1);
    mp_cli_count(cli, count_keys[overall], 1);
    MP_PUSH(arena, &session->cells, mp_node_string(row, "triple"));
    bool shows_whole_path = session->is_catalog || mp_cli_given(cli, "changed");
    MP_PUSH(arena, &session->cells,
            mp_arena_strdup(arena, shows_whole_path ? definition->file->display : definition->file->path));
}

static void add_case(struct session *session, const struct mp_definition *definition) {
    struct mp_arena *arena = &session->cli->arena;
    const struct mp_file *file = definition->file;
    MP_PUSH(arena, &session->cli->cases,
            (struct mp_report_case){mp_arena_strdup(arena, session->planner.package->display),
                                    mp_arena_printf(arena, "%s (%s)", file->path, definition->name),
                                    mp_arena_strdup(arena, file->display),
                                    file->doc ? mp_doc_position(file->doc, definition->root->start).line : 0});
}

static int prove_one(struct session *session, const struct mp_proof_candidate *candidate, struct mp_error *err) {
    struct mp_arena scratch = {0};
    struct mp_verdict verdicts[MP_ENGINE_COUNT] = {0};
    session->planner.arena = &scratch;
    struct mp_proof proof = mp_proof_plan(&session->planner, candidate->definition);
    proof.fault = candidate->fault;
    proof.engine_fault = candidate->engine_fault;
    if (session->client)
        proof.unregistered = mp_proof_registration_check(&scratch, &session->registration, &proof);
    if (session->design)
        mp_proof_add_to_design(&session->cli->arena, session->design, &proof);
    int rc = 0;
    for (size_t i = 0; rc == 0 && i < session->evaluators.count; i++) {
        enum mp_engine engine = MP_ENGINE_REGO;
        if (mp_engine_parse(&engine, session->evaluators.items[i]))
            verdicts[i] = mp_proof_offline(&scratch, &proof, engine);
        else
            rc = mp_proof_remote(&verdicts[i], &scratch, &proof, session->client, err);
    }
    if (rc == 0)
        add_findings(session, candidate->definition, verdicts);
    if (rc == 0 && !session->wants_only_findings) {
        add_row(session, candidate->definition, &proof, verdicts);
        add_case(session, candidate->definition);
        if (!session->cli->triage->quiet && proof.needs_bystander && verdicts[0].kind == MP_VERDICT_PROVEN)
            mp_cli_say(session->cli, "note: %s selects no component of %s, yet fires only in a design that has one",
                       candidate->definition->file->path, mp_node_string(proof.relationship->model, "name"));
    }
    session->planner.arena = NULL;
    mp_arena_free(&scratch);
    return rc;
}

static int prove_package(struct session *session, struct mp_package *package, struct mp_strings names,
                         struct mp_error *err) {
    struct mp_proof_files files = {0};
    int rc = mp_proof_files_choose(&files, &session->findings, package, names, session->checks, err);
    session->planner.package = package;
    if (rc == 0 && session->client && files.count)
        rc = mp_proof_registration_load(&session->registration, session->client, package, err);
    for (size_t i = 0; rc == 0 && i < files.count; i++) {
        mp_progress_update(&session->cli->progress, "Proving relationships", MP_PROGRESS_ITEMS, i, files.count);
        rc = prove_one(session, &files.items[i], err);
    }
    mp_proof_registration_free(&session->registration);
    mp_proof_files_free(&files);
    return rc;
}

static void prove_as_it_was(struct mp_findings *findings, struct mp_package *package,
                            const struct mp_validate_options *checks, void *context) {
    const struct session *now = context;
    struct session session = {now->cli, checks, now->client, now->evaluators, .wants_only_findings = true};
    struct mp_error ignored; /* then the remaining failures count as new */
    prove_package(&session, package, (struct mp_strings){0}, &ignored);
    mp_findings_merge(findings, &session.findings);
}

/* Keeps, of the model's failed rows, those whose file still has a finding. Its cells start at `first_cell`. */
static void drop_old_failures(struct session *session, size_t first_cell) {
    struct mp_arena scratch = {0};
    struct mp_map failing = {0};
    struct mp_strings *cells = &session->cells;
    size_t width = session->evaluators.count + 2, kept = first_cell;
    for (size_t i = 0; i < session->findings.count; i++)
        if (session->findings.items[i]->rule == &mp_rule_not_proven)
            mp_map_put(&scratch, &failing, session->findings.items[i]->file, session);
    for (size_t i = first_cell; i < cells->count; i += width) {
        struct mp_strings verdicts = {cells->items + i, session->evaluators.count};
        const char *file = cells->items[i + width - 1];
        if (mp_strings_contain(&verdicts, mp_verdict_name(MP_VERDICT_FAILED)) && !mp_map_get(&failing, file)) {
            session->old_failures++;
            continue;
        }
        memmove(cells->items + kept, cells->items + i, width * sizeof *cells->items);
        kept += width;
    }
    cells->count = kept;
    mp_arena_free(&scratch);
}

static int prove_model(struct session *session, const struct mp_catalog *catalog, size_t index, struct mp_error *err) {
    struct mp_cli *cli = session->cli;
    struct mp_strings names = {cli->args.items + 1, cli->args.count - 1};
    struct mp_package *package = NULL;
    if (names.count && mp_catalog_load_only(&package, catalog, err) < 0)
        return -1;
    if (!names.count && mp_catalog_load(&package, catalog, index, err) < 0) {
        if (session->is_catalog)
            mp_cli_pass_over(cli, mp_catalog_display(catalog, index), err);
        return session->is_catalog ? 0 : -1;
    }
    size_t first_cell = session->cells.count;
    int rc = prove_package(session, package, names, err);
    if (rc == 0)
        mp_checker_keep_new(
            cli->checker, &session->findings,
            (struct mp_changed_model){catalog, index, package, .judge = prove_as_it_was, .context = session});
    if (rc == 0 && mp_cli_given(cli, "changed"))
        drop_old_failures(session, first_cell);
    mp_cli_take_findings(cli, &session->findings);
    mp_package_free(package);
    return rc;
}

static size_t count_of(const struct mp_cli *cli, enum mp_verdict_kind kind) {
    return mp_cli_total(cli, count_keys[kind]);
}

static void summarise(const struct session *session) {
    struct mp_cli *cli = session->cli;
    size_t proven = count_of(cli, MP_VERDICT_PROVEN), failed = count_of(cli, MP_VERDICT_FAILED);
    size_t annotations = count_of(cli, MP_VERDICT_ANNOTATION), unclaimed = count_of(cli, MP_VERDICT_NOT_EVALUATED);
    if (!cli->triage->quiet && !cli->triage->summary && session->cells.count > session->evaluators.count + 2)
        mp_cli_table(cli, &session->cells, session->evaluators.count + 2);
    if (annotations)
        mp_cli_line(cli, "An annotation is drawn by hand and never evaluated, so there is nothing to prove.");
    if (unclaimed)
        mp_cli_line(cli,
                    "Neither engine evaluates sibling/matchlabels/tagsets; both do hierarchical/sibling/matchlabels.");
    mp_cli_line(
        cli, "%zu proven, %zu failed%s%s.", proven, failed - session->old_failures,
        session->old_failures ? mp_arena_printf(&cli->arena, ", %zu that failed before too", session->old_failures)
                              : "",
        annotations + unclaimed ? mp_arena_printf(&cli->arena, ", %zu never evaluated", annotations + unclaimed) : "");
}

static int prove_all(struct session *session, struct mp_error *err) {
    struct mp_cli *cli = session->cli;
    const struct mp_catalog *catalog = NULL;
    if (mp_cli_open(&catalog, cli, cli->args.items[0], err) < 0 || mp_cli_resolve_within(cli, catalog, err) < 0 ||
        mp_cli_validate_options(&session->checks, cli, err) < 0 || mp_cli_take_changed(cli, &catalog, 1, err) < 0)
        return -1;
    mp_cli_find_home(cli, cli->args.items[0]);
    session->is_catalog = mp_catalog_count(catalog) > 1;
    /* Only a run of every relationship on both engines shows that an accepted failure is gone. */
    if (cli->args.count == 1 && session->evaluators.count == MP_ENGINE_COUNT)
        mp_checker_begin(cli->checker, catalog);
    if (session->client)
        mp_cli_say(cli, "note: a stock server reads relationships when it starts, so it may need a restart to see new "
                        "ones: " MP_RESTART_ADVICE);
    for (size_t i = 0; i < mp_catalog_count(catalog); i++) {
        if (mp_checker_takes(cli->checker, catalog, i) && prove_model(session, catalog, i, err) < 0)
            return -1;
    }
    if (mp_node_count(mp_node_get(cli->result, "proofs")) || mp_cli_fails(cli, &cli->findings) ||
        mp_cli_given(cli, "changed"))
        return 0;
    mp_error_format(err, MP_ERR_INVALID, "%s has no relationship to prove", mp_catalog_display(catalog, 0));
    return mp_error_help(err, "write one with `meshpack relationship new`");
}

static int run(struct mp_cli *cli, struct mp_error *err) {
    const char *design_file = mp_cli_value(cli, "save-design");
    struct session session = {.cli = cli, .design = design_file ? mp_proof_new_design(&cli->arena) : NULL};
    if (mp_cli_given(cli, "latest") && cli->args.count > 1)
        return mp_error_set(err, MP_ERR_USAGE, "--latest chooses among the models of a catalog, so it takes no FILE");
    if (mp_cli_given(cli, "changed") && cli->args.count > 1)
        return mp_error_set(err, MP_ERR_USAGE, "--changed chooses the relationships, so it takes no FILE");
    if (mp_cli_check_remote(cli, err) < 0 || choose_evaluators(&session, err) < 0)
        return -1;
    mp_node_ensure(&cli->arena, cli->result, "proofs", MP_ARRAY);
    mp_cli_count(cli, "relationships", 0);
    for (size_t i = 0; i < MP_COUNT(count_keys); i++)
        mp_cli_count(cli, count_keys[i], 0);
    const char *evaluators = session.evaluators.count > 1 ? "REGO,GO" : "VERDICT";
    if (session.client)
        evaluators = "SERVER";
    session.cells = mp_text_split(&cli->arena, mp_arena_printf(&cli->arena, "%s,RELATIONSHIP,FILE", evaluators), ',');
    int rc = prove_all(&session, err);
    mp_client_free(session.client);
    if (rc < 0 || (design_file && mp_design_save(design_file, session.design, err) < 0))
        return -1;
    if (mp_node_count(mp_node_get(cli->result, "proofs")))
        summarise(&session);
    mp_cli_show_changed(cli);
    mp_cli_show_baselined(cli);
    if (design_file)
        mp_cli_line(cli, "Wrote the design to %s.", design_file);
    return 0;
}

static bool judges_rule(const char *id) {
    return mp_text_equal(id, mp_rule_not_proven.id);
}

const struct mp_command mp_command_relationship_prove = {
    .name = "relationship prove",
    .group = MP_GROUP_AUTHOR,
    .summary = "Prove that relationships fire, and only when their values agree",
    .usage = "SOURCE [FILE...]",
    .description = "For each relationship it makes a design that should match, and requires an approved instance. It "
                   "then changes each compared value, and requires the instance to go. A FILE is one of the model's "
                   "relationships, by path or name, or a file that is not in the model yet; the default is all.",
    .examples = {{"relationship prove demo", "Prove every relationship, for both engines"},
                 {"relationship prove kubernetes.tar new.json", "Prove one, as if it were in that model"},
                 {"relationship prove demo --save-design proof.yaml", "Keep the design"},
                 {"relationship prove demo --remote", "Prove them on the server"}},
    .options = {options, mp_changed_options, mp_latest_options, mp_check_options, mp_server_options, mp_source_options},
    .min_args = 1,
    .max_args = MP_ANY_NUMBER,
    .baseline_accepts_errors = true,
    .judges_rule = judges_rule,
    .run = run,
};
