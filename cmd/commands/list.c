// SPDX-License-Identifier: Apache-2.0
/* The list command: lists the registered models. */
#include "shared/browsing.h"

static int run(struct mp_cli *cli, struct mp_error *err) {
    return mp_cli_list(cli, MP_KIND_MODEL, &(struct mp_browse_filter){0}, err);
}

const struct mp_command mp_command_list = {
    .name = "list",
    .group = MP_GROUP_REGISTRY,
    .summary = "List the registered models",
    .usage = "",
    .description = "A model is shown once, however often it was imported.",
    .examples = {{"list", "Show the first ten"}, {"list --pagesize all --format json", "Give all of them to a script"}},
    .options = {mp_page_options, mp_count_options, mp_server_options},
    .run = run,
};
