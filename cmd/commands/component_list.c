// SPDX-License-Identifier: Apache-2.0
/* `meshpack component list`: lists the registered components. */
#include "shared/browsing.h"

static const struct mp_option options[] = {
    {.name = "model", .letter = 'm', .value = "NAME", .help = "Only those of this model"},
    {.name = "version", .value = "VERSION", .help = "Only those of this version of a model"},
    {0},
};

static int run(struct mp_cli *cli, struct mp_error *err) {
    struct mp_browse_filter filter = {.model = mp_cli_value(cli, "model"), .version = mp_cli_value(cli, "version")};
    return mp_cli_list(cli, MP_KIND_COMPONENT, &filter, err);
}

const struct mp_command mp_command_component_list = {
    .name = "component list",
    .group = MP_GROUP_REGISTRY,
    .summary = "List the registered components",
    .usage = "",
    .description = "Servers list only the components that are enabled.",
    .examples = {{"component list --count", "Count them"}, {"component list --model demo", "Show those of one model"}},
    .options = {options, mp_page_options, mp_count_options, mp_server_options},
    .run = run,
};
