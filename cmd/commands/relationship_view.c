// SPDX-License-Identifier: Apache-2.0
/* The relationship view command: shows one registered relationship. */
#include "shared/browsing.h"

static const struct mp_option options[] = {
    {.name = "kind", .letter = 'k', .value = "KIND", .help = "Only this kind, such as edge"},
    {.name = "type", .letter = 't', .value = "TYPE", .help = "Only this type, such as binding"},
    {.name = "subtype", .value = "SUBTYPE", .help = "Only this subType, such as mount"},
    {.name = "version", .value = "VERSION", .help = "Only those of this version of a model"},
    {0},
};

static int run(struct mp_cli *cli, struct mp_error *err) {
    struct mp_browse_filter filter = {.kind = mp_cli_value(cli, "kind"),
                                      .type = mp_cli_value(cli, "type"),
                                      .sub_type = mp_cli_value(cli, "subtype"),
                                      .version = mp_cli_value(cli, "version")};
    mp_cli_name_or_id(&filter, &filter.model, cli->args.items[0]);
    return mp_cli_view(cli, MP_KIND_RELATIONSHIP, &filter, err);
}

const struct mp_command mp_command_relationship_view = {
    .name = "relationship view",
    .group = MP_GROUP_REGISTRY,
    .summary = "Show the definition of a registered relationship",
    .usage = "MODEL|ID",
    .description =
        "Takes the id of a relationship, or the exact name of its model. If that leaves several, they are listed.",
    .examples = {{"relationship view demo", "Show it as YAML"},
                 {"relationship view demo --subtype mount -o json", "Pick one of several"}},
    .options = {options, mp_view_options, mp_server_options},
    .min_args = 1,
    .max_args = 1,
    .run = run,
};
