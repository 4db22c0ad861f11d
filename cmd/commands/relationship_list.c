// SPDX-License-Identifier: Apache-2.0
/* The relationship list command: lists the registered relationships. */
#include "browsing.h"

static const struct mp_option options[] = {
    {.name = "pagesize", .value = "N", .help = "Rows on a page, or \"all\"", .fallback = "10"},
    {0},
};

static int run(struct mp_cli *cli, struct mp_error *err) {
    return mp_cli_list(cli, MP_KIND_RELATIONSHIP, &(struct mp_browse_filter){0}, err);
}

const struct mp_command mp_command_relationship_list = {
    .name = "relationship list",
    .group = MP_GROUP_REGISTRY,
    .summary = "List the registered relationships",
    .usage = "",
    .description = "Servers list neither orphans nor the relationships of a model that is not enabled; `meshpack "
                   "verify` finds orphans.",
    .examples = {{"relationship list --page 2", "Show the second ten"}},
    .options = {options, mp_page_options, mp_count_options, mp_server_options},
    .run = run,
};
