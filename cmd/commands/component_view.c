// SPDX-License-Identifier: Apache-2.0
/* `meshpack component view`: shows one registered component. */
#include "shared/browsing.h"

static const struct mp_option options[] = {
    {.name = "model", .letter = 'm', .value = "NAME", .help = "Only those of this model"},
    {.name = "version", .value = "VERSION", .help = "Only those of this version of a model"},
    {.name = "api-version", .value = "VERSION", .help = "Only those of this API version, such as apps/v1"},
    {0},
};

static int run(struct mp_cli *cli, struct mp_error *err) {
    struct mp_browse_filter filter = {.model = mp_cli_value(cli, "model"),
                                      .version = mp_cli_value(cli, "version"),
                                      .api_version = mp_cli_value(cli, "api-version")};
    mp_cli_name_or_id(&filter, &filter.name, cli->args.items[0]);
    return mp_cli_view(cli, MP_KIND_COMPONENT, &filter, err);
}

const struct mp_command mp_command_component_view = {
    .name = "component view",
    .group = MP_GROUP_REGISTRY,
    .summary = "Show the definition of a registered component",
    .usage = "NAME|ID",
    .description = "NAME is an exact kind or display name. If several components have it, they are listed.",
    .examples = {{"component view Pod --model kubernetes", "Show it as YAML"}},
    .options = {options, mp_view_options, mp_server_options},
    .min_args = 1,
    .max_args = 1,
    .run = run,
};
