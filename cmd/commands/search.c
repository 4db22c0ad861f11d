// SPDX-License-Identifier: Apache-2.0
/* The search command: finds registered models by a part of their name. */
#include "shared/browsing.h"

static int run(struct mp_cli *cli, struct mp_error *err) {
    return mp_cli_list(cli, MP_KIND_MODEL, &(struct mp_browse_filter){.text = cli->args.items[0]}, err);
}

const struct mp_command mp_command_search = {
    .name = "search",
    .group = MP_GROUP_REGISTRY,
    .summary = "Find registered models by a part of their name",
    .usage = "TEXT",
    .description = "Looks in names and display names, in any case. TEXT has no wildcards.",
    .examples = {{"search istio", "Find every Istio model"}},
    .options = {mp_page_options, mp_count_options, mp_server_options},
    .min_args = 1,
    .max_args = 1,
    .run = run,
};
