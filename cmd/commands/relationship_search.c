// SPDX-License-Identifier: Apache-2.0
/* The relationship search command: finds registered relationships by triple or model. */
#include "shared/browsing.h"

static const struct mp_option options[] = {
    {.name = "kind", .letter = 'k', .value = "KIND", .help = "Only this kind, such as edge"},
    {.name = "type", .letter = 't', .value = "TYPE", .help = "Only this type, such as binding"},
    {.name = "subtype", .letter = 's', .value = "SUBTYPE", .help = "Only this subType, such as mount"},
    {.name = "model", .letter = 'm', .value = "NAME", .help = "Only those of this model"},
    {.name = "version", .value = "VERSION", .help = "Only those of this version of a model"},
    {.name = "pagesize", .value = "N", .help = "Rows on a page, or \"all\"", .fallback = "10"},
    {0},
};

static int run(struct mp_cli *cli, struct mp_error *err) {
    struct mp_browse_filter filter = {.kind = mp_cli_value(cli, "kind"),
                                      .type = mp_cli_value(cli, "type"),
                                      .sub_type = mp_cli_value(cli, "subtype"),
                                      .model = mp_cli_value(cli, "model"),
                                      .version = mp_cli_value(cli, "version")};
    if (!filter.kind && !filter.type && !filter.sub_type && !filter.model) {
        mp_error_format(err, MP_ERR_USAGE, "nothing to search for");
        return mp_error_help(err, "give --kind, --type, --subtype or --model, or run `meshpack relationship list`");
    }
    return mp_cli_list(cli, MP_KIND_RELATIONSHIP, &filter, err);
}

const struct mp_command mp_command_relationship_search = {
    .name = "relationship search",
    .group = MP_GROUP_REGISTRY,
    .summary = "Find registered relationships by kind, type, subType or model",
    .usage = "",
    .description = "Give at least one of the four. Each is exact.",
    .examples = {{"relationship search --kind edge --subtype mount", "Find every mount"},
                 {"relationship search -m demo", "Show those of one model"}},
    .options = {options, mp_page_options, mp_count_options, mp_server_options},
    .run = run,
};
