// SPDX-License-Identifier: Apache-2.0
/* The `evaluate` command: shows which relationships fire in a design or among manifests. */
#include "shared/checks.h"
#include "shared/connect.h"
#include "shared/evaluation.h"

#include "base/text.h"
#include "design/file.h"
#include "design/places.h"
#include "design/registered.h"
#include "design/rules.h"
#include "design/twins.h"
#include "design/unlinked.h"
#include "eval/outcome.h"
#include "prove/server_evaluation.h"

enum { MOST_FILES = 3 }; /* in one note; --verbose and the JSON report have all */

static const struct mp_option options[] = {
    {.name = "with", .value = "SOURCE", .help = "Load a model, or a catalog, and its relationships", .repeats = true},
    {.name = "engine",
     .value = "ENGINE",
     .help = "Which of Meshery's engines to follow",
     .choices = "rego|go",
     .fallback = "rego"},
    {.name = "remote", .help = "Have the server evaluate, with the models registered there"},
    {.name = "output", .value = "FILE", .help = "Write the evaluated design; as YAML if FILE ends in .yaml or .yml"},
    {.name = "strict", .help = "Fail on warnings, such as a reference that nothing links"},
    {.name = "disable", .value = "RULE", .help = "Leave out a warning or a note", .repeats = true},
    {.name = "report", .value = "FORMAT=FILE", .help = "Also write a report, as `validate` does", .repeats = true},
    {0},
};

struct run {
    struct mp_cli *cli;
    struct mp_client *client; /* NULL offline */
    struct mp_design_input input;
    struct mp_eval_models models;
    struct mp_made_design conversion; /* empty for a design */
    const struct mp_node *design;
    struct mp_eval_result result;
};

static void say_passed_over(struct mp_cli *cli, const struct mp_design_input *input) {
    struct mp_arena *arena = &cli->arena;
    struct mp_node *list = mp_node_ensure(arena, cli->result, "passedOver", MP_ARRAY);
    struct mp_node *by_reason = mp_node_new(arena, MP_OBJECT);
    for (size_t i = 0; i < input->passed_over.count; i++) {
        const struct mp_passed_over *file = &input->passed_over.items[i];
        struct mp_node *row = mp_node_append(list, mp_node_new(arena, MP_OBJECT));
        mp_node_set_string(arena, row, "file", file->file);
        mp_node_set_string(arena, row, "reason", file->reason);
        mp_node_append(mp_node_ensure(arena, by_reason, file->reason, MP_ARRAY), mp_node_new_string(arena, file->file));
    }
    MP_FOR_EACH (files, by_reason) {
        struct mp_strings names = {0};
        MP_FOR_EACH (file, files)
            MP_PUSH(arena, &names, file->text);
        mp_cli_say(cli, "note: passed over %s: %s", mp_text_list(arena, names, cli->verbose ? SIZE_MAX : MOST_FILES),
                   files->key);
    }
}

static int load_models(struct run *run, struct mp_error *err) {
    struct mp_cli *cli = run->cli;
    struct mp_eval_needs needs = mp_design_needs(&cli->arena, &run->input);
    if (mp_cli_given(cli, "remote")) {
        if (mp_cli_connect(&run->client, cli, err) < 0)
            return -1;
        mp_node_set_string(&cli->arena, cli->result, "server", mp_client_url(run->client));
        return mp_design_load_registered(&run->models, run->client, needs.kinds, err);
    }
    struct mp_strings sources = mp_cli_values(cli, "with");
    struct mp_catalogs catalogs = {0};
    for (size_t i = 0; i < sources.count; i++) {
        const struct mp_catalog *catalog = NULL;
        if (mp_cli_open(&catalog, cli, sources.items[i], err) < 0)
            return mp_error_wrap(err, "--with");
        MP_PUSH(&cli->arena, &catalogs, catalog);
    }
    if (mp_eval_models_load(&run->models, catalogs, needs, err) < 0)
        return -1;
    for (size_t i = 0; i < run->models.notes.count; i++)
        mp_cli_say(cli, "note: %s", run->models.notes.items[i]);
    return 0;
}

static int evaluate_offline(struct run *run, const struct mp_node *design, struct mp_error *err) {
    struct mp_cli *cli = run->cli;
    struct mp_eval_result *result = &run->result;
    enum mp_engine engine = MP_ENGINE_REGO;
    mp_engine_parse(&engine, mp_cli_value(cli, "engine"));
    mp_node_set_string(&cli->arena, cli->result, "engine", mp_engine_name(engine));
    if (mp_eval_run(result, &run->models.arena, design, &run->models.scope, engine, err) < 0)
        return -1;
    mp_cli_count(cli, "definitions", result->definitions_in_scope);
    mp_cli_count(cli, "passes", result->passes);
    mp_node_set_bool(&cli->arena, cli->result, "settled", result->settled);
    if (!result->definitions_in_scope && mp_node_count(mp_node_get(design, "components")))
        mp_cli_say(cli, "note: no relationship of this design's models is loaded; name them with --with SOURCE");
    if (result->without_model)
        mp_cli_say(cli,
                   "note: the %s engine sees no model on %zu component%s; load their kinds with --with, or give them a "
                   "`model`",
                   mp_engine_name(engine), result->without_model, mp_plural(result->without_model));
    if (!result->settled)
        mp_cli_say(cli, "note: the design was still changing after %zu passes, where a server stops too",
                   result->passes);
    return 0;
}

static int evaluate(struct run *run, const struct mp_node *design, struct mp_error *err) {
    struct mp_cli *cli = run->cli;
    if (!run->client)
        return evaluate_offline(run, design, err);
    if (mp_evaluate_on_server(&run->result, &run->models.arena, run->client, design, err) < 0)
        return -1;
    if (run->result.split_keys.count) {
        mp_findings_add(&cli->findings, &mp_rule_split_keys, mp_at_name(mp_client_url(run->client)),
                        "the server returned keys with spaces, which could not be restored: \"%s\"",
                        mp_text_join(&cli->arena, &run->result.split_keys, "\", \""));
        mp_findings_help(&cli->findings, "join their words in the saved design, or evaluate offline with --with");
    }
    return 0;
}

static int evaluate_manifests(struct run *run, struct mp_error *err) {
    struct mp_cli *cli = run->cli;
    struct mp_arena *arena = &run->models.arena;
    run->conversion = mp_design_convert(arena, &cli->findings, &run->input, &run->models);
    run->design = run->conversion.design;
    if (evaluate(run, mp_twins_hide(arena, &run->conversion), err) < 0)
        return -1;
    struct mp_node *evaluated = mp_node_get(run->result.response, "design");
    mp_twins_restore(arena, evaluated, &run->conversion);
    mp_design_complete(arena, evaluated, &run->conversion);
    size_t twins = run->conversion.twins;
    size_t absent = mp_design_report_unlinked(&cli->findings, &run->conversion, &run->models, evaluated);
    mp_cli_count(cli, "manifests", run->input.manifests.count);
    mp_cli_count(cli, "unchecked", absent);
    if (twins)
        mp_cli_say(cli,
                   "note: %zu object%s the name of an earlier one; a reference is linked to the one in its own file, "
                   "else to the first",
                   twins, twins == 1 ? " has" : "s have");
    if (absent)
        mp_cli_say(cli, "note: not checked: %zu reference%s to objects that are not among the manifests", absent,
                   mp_plural(absent));
    return 0;
}

static void report(const struct run *run) {
    struct mp_cli *cli = run->cli;
    const struct mp_node *design = run->design;
    mp_eval_describe(cli->result, &cli->arena, design, &run->result);
    size_t across = mp_design_add_places(&cli->arena, mp_node_get(cli->result, "relationships"), &run->conversion);
    if (across)
        mp_cli_say(cli, "note: the engines link by name alone, so %zu relationship%s between namespaces", across,
                   across == 1 ? " runs" : "s run");
    size_t approved = 0, waiting = 0, copied = mp_node_count(mp_node_get(cli->result, "copies"));
    size_t added = mp_node_count(mp_node_get(cli->result, "addedComponents"));
    size_t components = mp_node_count(mp_node_get(design, "components"));
    MP_FOR_EACH (instance, mp_node_get(cli->result, "relationships")) {
        approved += mp_text_equal(mp_node_string(instance, "status"), "approved");
        waiting += mp_text_equal(mp_node_string(instance, "status"), "identified");
    }
    if (!components)
        mp_cli_say(cli, "note: the design has no components, so there is nothing to link");
    if (waiting)
        mp_cli_say(cli, "note: %zu left as `identified`, since a server approves only 100 of a policy in one pass",
                   waiting);
    mp_cli_count(cli, "components", components);
    mp_cli_count(cli, "approved", approved);
    mp_cli_count(cli, "added", added);
    mp_cli_count(cli, "copied", copied);
    if (!mp_cli_for_people(cli))
        return;
    mp_cli_show_evaluation(cli, !run->input.design);
    size_t warnings = mp_findings_count(&cli->findings, MP_SEVERITY_WARNING);
    const char *evaluator =
        mp_cli_given(cli, "remote")
            ? mp_arena_printf(&cli->arena, "on %s", mp_node_string(cli->result, "server"))
            : mp_arena_printf(&cli->arena, "as the %s engine", mp_node_string(cli->result, "engine"));
    mp_cli_line(
        cli, "Evaluated %zu component%s %s: %zu relationship%s approved, %zu component%s added, %zu value%s copied%s.",
        components, mp_plural(components), evaluator, approved, mp_plural(approved), added, mp_plural(added), copied,
        mp_plural(copied),
        warnings ? mp_arena_printf(&cli->arena, "; %zu warning%s", warnings, mp_plural(warnings)) : "");
}

static int read_and_evaluate(struct run *run, struct mp_error *err) {
    struct mp_cli *cli = run->cli;
    struct mp_source_options source_options;
    if (mp_cli_source_options(&source_options, cli, err) < 0 ||
        mp_design_input_read(&run->input, &cli->findings, cli->args, &source_options, err) < 0)
        return -1;
    say_passed_over(cli, &run->input);
    if (load_models(run, err) < 0)
        return -1;
    run->design = run->input.design;
    return run->design ? evaluate(run, run->design, err) : evaluate_manifests(run, err);
}

static int run_evaluate(struct mp_cli *cli, struct mp_error *err) {
    if (mp_cli_given(cli, "remote") && mp_cli_typed(cli, "with")) {
        mp_error_format(err, MP_ERR_USAGE, "--with does not go with --remote: a server uses only what is registered");
        return mp_error_help(err, "`meshpack import` the model first, or leave --remote out");
    }
    if (mp_cli_check_remote(cli, err) < 0)
        return -1;
    const char *output = mp_cli_value(cli, "output");
    struct run run = {cli};
    int rc = read_and_evaluate(&run, err);
    mp_cli_drop_disabled(cli, &cli->findings, 0);
    mp_findings_sort(&cli->findings);
    if (rc == 0 && output)
        rc = mp_design_save(output, mp_node_get(run.result.response, "design"), err);
    if (rc == 0)
        report(&run);
    mp_client_free(run.client);
    mp_eval_models_free(&run.models);
    mp_design_input_free(&run.input);
    return rc;
}

const struct mp_command mp_command_evaluate = {
    .name = "evaluate",
    .group = MP_GROUP_AUTHOR,
    .summary = "Show which relationships fire in a design or among manifests",
    .usage = "INPUT...",
    .description = "INPUT is one design, or Kubernetes manifests: files, folders, archives, URLs, or - for standard "
                   "input. Among manifests, a reference that nothing links is a warning. A stock server runs the rego "
                   "engine, and `make server` in Meshery's source tree the go engine.",
    .examples = {{"evaluate design.yaml --with demo", "Evaluate offline, as a stock server would"},
                 {"evaluate samples --with demo --strict", "Fail if a reference is not linked"},
                 {"evaluate design.yaml --remote --output done.yaml", "Ask the server, and keep its answer"}},
    .options = {options, mp_server_options, mp_source_options},
    .min_args = 1,
    .max_args = MP_ANY_NUMBER,
    .run = run_evaluate,
};
