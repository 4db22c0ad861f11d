// SPDX-License-Identifier: Apache-2.0
/* `meshpack component search`: finds registered components by name. */
#include "shared/browsing.h"

static const struct mp_option options[] = {
    {.name = "model", .letter = 'm', .value = "NAME", .help = "Only those of this model"},
    {.name = "version", .value = "VERSION", .help = "Only those of this version of a model"},
    {0},
};

static int run(struct mp_cli *cli, struct mp_error *err) {
    struct mp_browse_filter filter = {
        .text = cli->args.items[0], .model = mp_cli_value(cli, "model"), .version = mp_cli_value(cli, "version")};
    return mp_cli_list(cli, MP_KIND_COMPONENT, &filter, err);
}

const struct mp_command mp_command_component_search = {
    .name = "component search",
    .group = MP_GROUP_REGISTRY,
    .summary = "Find registered components by a part of their name",
    .usage = "TEXT",
    .description = "Looks in kinds and display names, in any case. TEXT has no wildcards.",
    .examples = {{"component search gateway", "Find every kind of gateway"}},
    .options = {options, mp_page_options, mp_count_options, mp_server_options},
    .min_args = 1,
    .max_args = 1,
    .run = run,
};
