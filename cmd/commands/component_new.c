// SPDX-License-Identifier: Apache-2.0
/* `meshpack component new`: adds a component to a model's folder. */
#include "author/component.h"
#include "shared/checks.h"

static const struct mp_option options[] = {
    {.name = "schema", .value = "FILE", .help = "The JSON Schema of its configuration, as JSON or YAML"},
    {.name = "api-version", .value = "VERSION", .help = "Such as acme.io/v1 (default: the first component's)"},
    {.name = "output-format",
     .letter = 'o',
     .value = "FORMAT",
     .help = "How to write the file",
     .choices = "json|yaml",
     .fallback = "json"},
    {0},
};

static int add_component(struct mp_cli *cli, struct mp_package *package, struct mp_error *err) {
    struct mp_component_request request = {.kind = cli->args.items[1],
                                           .api_version = mp_cli_value(cli, "api-version"),
                                           .schema_file = mp_cli_value(cli, "schema"),
                                           .syntax = mp_cli_syntax(cli, "output-format")};
    struct mp_edit_session session = mp_edit_session_start(&cli->arena, package, &(struct mp_validate_options){0});
    struct mp_change change;
    if (mp_component_plan(&change, &session, &request, err) < 0)
        return -1;
    mp_edit_session_review(&cli->findings, &session);
    if (mp_cli_fails(cli, &cli->findings))
        return mp_error_set(err, MP_ERR_INVALID, "the component was not written");
    if (mp_changes_apply((struct mp_changes){&change, 1}, err) < 0)
        return -1;
    mp_cli_count_package(cli, package);
    mp_node_set_string(&cli->arena, cli->result, "file", change.path);
    mp_cli_line(cli, "Created %s", change.path);
    mp_cli_line(cli, "Next: meshpack component paths %s %s", cli->args.items[0], request.kind);
    return 0;
}

static int run(struct mp_cli *cli, struct mp_error *err) {
    struct mp_package *package = NULL;
    if (mp_package_open_folder(&package, cli->args.items[0], err) < 0)
        return -1;
    int rc = add_component(cli, package, err);
    mp_package_free(package);
    return rc;
}

const struct mp_command mp_command_component_new = {
    .name = "component new",
    .group = MP_GROUP_AUTHOR,
    .summary = "Add a component to a model's folder",
    .usage = "DIR KIND",
    .description = "Writes components/KIND.json. Without --schema its `spec` takes any field, so paths below it "
                   "cannot be checked.",
    .examples = {{"component new demo Cache --schema cache.json", "Add Cache with that schema"}},
    .options = {options},
    .min_args = 2,
    .max_args = 2,
    .run = run,
};
