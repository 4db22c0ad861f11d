// SPDX-License-Identifier: Apache-2.0
/* The `evaluate` command: shows which relationships fire in a design. */
#include "checks.h"
#include "connect.h"

#include "base/text.h"
#include "doc/write.h"
#include "eval/design_file.h"
#include "eval/models.h"
#include "eval/outcome.h"
#include "prove/server_evaluation.h"

#include <string.h>

enum { MOST_NAMES = 6, LONGEST_VALUE = 60 }; /* in one cell; --verbose and the JSON report have all */

static const struct mp_option options[] = {
    {.name = "with", .value = "SOURCE", .help = "Load a model, or a catalog, and its relationships", .repeats = true},
    {.name = "engine",
     .value = "ENGINE",
     .help = "Which of Meshery's engines to follow",
     .choices = "rego|go",
     .fallback = "rego"},
    {.name = "remote", .help = "Have the server evaluate, with the models registered there"},
    {.name = "output", .value = "FILE", .help = "Write the evaluated design; as YAML if FILE ends in .yaml or .yml"},
    {0},
};

static int evaluate_offline(struct mp_eval_result *result, struct mp_eval_models *models, struct mp_cli *cli,
                            const struct mp_node *design, struct mp_error *err) {
    struct mp_strings sources = mp_cli_values(cli, "with");
    struct mp_catalogs catalogs = {0};
    for (size_t i = 0; i < sources.count; i++) {
        const struct mp_catalog *catalog = NULL;
        if (mp_cli_open(&catalog, cli, sources.items[i], err) < 0)
            return mp_error_wrap(err, "--with");
        MP_PUSH(&cli->arena, &catalogs, catalog);
    }
    if (mp_eval_models_load(models, catalogs, design, err) < 0)
        return -1;
    for (size_t i = 0; i < models->notes.count; i++)
        mp_cli_say(cli, "note: %s", models->notes.items[i]);
    enum mp_engine engine = MP_ENGINE_REGO;
    mp_engine_parse(&engine, mp_cli_value(cli, "engine"));
    mp_node_set_string(&cli->arena, cli->result, "engine", mp_engine_name(engine));
    if (mp_eval_run(result, &models->arena, design, &models->scope, engine, err) < 0)
        return -1;
    mp_cli_count(cli, "definitions", result->definitions_in_scope);
    mp_cli_count(cli, "passes", result->passes);
    mp_node_set_bool(&cli->arena, cli->result, "settled", result->settled);
    if (!result->definitions_in_scope)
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

static int evaluate_remote(struct mp_eval_result *result, struct mp_arena *arena, struct mp_cli *cli,
                           const struct mp_node *design, struct mp_error *err) {
    struct mp_client *client = NULL;
    if (mp_cli_connect(&client, cli, err) < 0)
        return -1;
    mp_node_set_string(&cli->arena, cli->result, "server", mp_client_url(client));
    int rc = mp_evaluate_on_server(result, arena, client, design, err);
    mp_client_free(client);
    return rc;
}

static const char *name_of(struct mp_cli *cli, const struct mp_node *component) {
    const char *kind = mp_node_string(component, "kind");
    return *kind ? mp_arena_printf(&cli->arena, "%s \"%s\"", kind, mp_node_string(component, "displayName"))
                 : mp_node_string(component, "id");
}

static const char *names_of(struct mp_cli *cli, const struct mp_node *components) {
    struct mp_strings names = {0};
    MP_FOR_EACH (component, components) {
        if (names.count == MOST_NAMES && !cli->verbose) {
            MP_PUSH(&cli->arena, &names, mp_arena_printf(&cli->arena, "and %zu more", components->count - names.count));
            break;
        }
        MP_PUSH(&cli->arena, &names, name_of(cli, component));
    }
    return mp_text_join(&cli->arena, &names, ", ");
}

static const char *ends_of(struct mp_cli *cli, const struct mp_node *instance) {
    const char *from = names_of(cli, mp_node_get(instance, "from"));
    const struct mp_node *via = mp_node_get(instance, "via");
    if (mp_node_get(instance, "label"))
        return mp_arena_printf(&cli->arena, "label %s: %s", mp_node_string(instance, "label"), from);
    return mp_arena_printf(&cli->arena, "%s -> %s%s%s", from, names_of(cli, mp_node_get(instance, "to")),
                           via ? " via " : "", via ? name_of(cli, via) : "");
}

enum { COLUMNS = 3 };

static int compare_rows(const void *left, const void *right) {
    const char *const *a = left, *const *b = right;
    int order = 0;
    for (size_t i = 0; !order && i < COLUMNS; i++)
        order = strcmp(a[i], b[i]);
    return order;
}

static void show_instances(struct mp_cli *cli) {
    struct mp_strings cells = mp_text_split(&cli->arena, "STATUS,RELATIONSHIP,COMPONENTS", ',');
    MP_FOR_EACH (instance, mp_node_get(cli->result, "relationships")) {
        MP_PUSH(&cli->arena, &cells, mp_node_string(instance, "status"));
        MP_PUSH(&cli->arena, &cells, mp_node_string(instance, "triple"));
        MP_PUSH(&cli->arena, &cells, ends_of(cli, instance));
    }
    mp_sort(cells.items + COLUMNS, cells.count / COLUMNS - 1, COLUMNS * sizeof *cells.items, compare_rows);
    if (cells.count > COLUMNS)
        mp_cli_table(cli, &cells, COLUMNS);
}

static const char *value_of(struct mp_cli *cli, const struct mp_node *value) {
    const char *text = mp_json_text(&cli->arena, value);
    size_t len = LONGEST_VALUE;
    if (cli->verbose || strlen(text) <= len)
        return text;
    while ((text[len] & 0xc0) == 0x80) /* not inside a character */
        len--;
    return mp_arena_printf(&cli->arena, "%.*s...", (int)len, text);
}

static void show_changes(struct mp_cli *cli) {
    MP_FOR_EACH (component, mp_node_get(cli->result, "addedComponents"))
        mp_cli_line(cli, "Added %s", name_of(cli, component));
    MP_FOR_EACH (component, mp_node_get(cli->result, "removedComponents"))
        mp_cli_line(cli, "Removed %s", name_of(cli, component));
    MP_FOR_EACH (copy, mp_node_get(cli->result, "copies")) {
        const char *sink = name_of(cli, mp_node_get(copy, "to")), *path = mp_node_string(copy, "toPath");
        const struct mp_node *value = mp_node_get(copy, "value");
        if (!mp_node_is_true(mp_node_get(copy, "undone")))
            mp_cli_line(cli, "Copied %s from %s %s to %s %s", value_of(cli, value),
                        name_of(cli, mp_node_get(copy, "from")), mp_node_string(copy, "fromPath"), sink, path);
        else if (value)
            mp_cli_line(cli, "Reset %s %s to its default, %s", sink, path, value_of(cli, value));
        else
            mp_cli_line(cli, "Cleared %s %s", sink, path);
    }
}

static void report(struct mp_cli *cli, const struct mp_node *design, const struct mp_eval_result *result) {
    mp_eval_describe(cli->result, &cli->arena, design, result);
    size_t approved = 0, waiting = 0, copied = mp_node_count(mp_node_get(cli->result, "copies"));
    size_t added = mp_node_count(mp_node_get(cli->result, "addedComponents"));
    size_t components = mp_node_count(mp_node_get(design, "components"));
    MP_FOR_EACH (instance, mp_node_get(cli->result, "relationships")) {
        approved += mp_text_equal(mp_node_string(instance, "status"), "approved");
        waiting += mp_text_equal(mp_node_string(instance, "status"), "identified");
    }
    if (waiting)
        mp_cli_say(cli, "note: %zu left as `identified`, since a server approves only 100 of a policy in one pass",
                   waiting);
    mp_cli_count(cli, "components", components);
    mp_cli_count(cli, "approved", approved);
    mp_cli_count(cli, "added", added);
    mp_cli_count(cli, "copied", copied);
    if (!mp_cli_for_people(cli))
        return;
    show_instances(cli);
    show_changes(cli);
    const char *evaluator =
        mp_cli_given(cli, "remote")
            ? mp_arena_printf(&cli->arena, "on %s", mp_node_string(cli->result, "server"))
            : mp_arena_printf(&cli->arena, "as the %s engine", mp_node_string(cli->result, "engine"));
    mp_cli_line(cli,
                "Evaluated %zu component%s %s: %zu relationship%s approved, %zu component%s added, %zu value%s copied.",
                components, mp_plural(components), evaluator, approved, mp_plural(approved), added, mp_plural(added),
                copied, mp_plural(copied));
}

static int run(struct mp_cli *cli, struct mp_error *err) {
    if (mp_cli_given(cli, "remote") && mp_cli_given(cli, "with")) {
        mp_error_format(err, MP_ERR_USAGE, "--with does not go with --remote: a server uses only what is registered");
        return mp_error_help(err, "`meshpack import` the model first, or leave --remote out");
    }
    struct mp_doc *doc = NULL;
    if (mp_cli_check_remote(cli, err) < 0 || mp_eval_load_design(&doc, cli->args.items[0], err) < 0)
        return -1;
    const struct mp_node *design = doc->roots.items[0];
    const char *output = mp_cli_value(cli, "output");
    struct mp_eval_models models = {0};
    struct mp_eval_result result = {0};
    int rc = 0;
    if (mp_cli_given(cli, "remote"))
        rc = evaluate_remote(&result, &models.arena, cli, design, err);
    else
        rc = evaluate_offline(&result, &models, cli, design, err);
    if (rc == 0 && output)
        rc = mp_eval_save_design(output, mp_node_get(result.response, "design"), err);
    if (rc == 0)
        report(cli, design, &result);
    mp_eval_models_free(&models);
    mp_doc_free(doc);
    return rc;
}

const struct mp_command mp_command_evaluate = {
    .name = "evaluate",
    .group = MP_GROUP_AUTHOR,
    .summary = "Show which relationships fire in a design, and which values they copy",
    .usage = "DESIGN",
    .description = "DESIGN is a JSON or YAML file, or - for standard input; it is not changed. A stock server runs the "
                   "rego engine, and `make server` in Meshery's source tree the go engine.",
    .examples = {{"evaluate design.yaml --with demo", "Evaluate offline, as a stock server would"},
                 {"evaluate design.yaml --with demo --engine go", "As the other engine would"},
                 {"evaluate design.yaml --remote --output done.yaml", "Ask the server, and keep its answer"}},
    .options = {options, mp_server_options, mp_source_options},
    .min_args = 1,
    .max_args = 1,
    .run = run,
};
