// SPDX-License-Identifier: Apache-2.0
/* The view command: shows one registered model. */
#include "shared/browsing.h"

static int run(struct mp_cli *cli, struct mp_error *err) {
    struct mp_browse_filter filter = {.version = mp_cli_value(cli, "version")};
    mp_cli_name_or_id(&filter, &filter.name, cli->args.items[0]);
    return mp_cli_view(cli, MP_KIND_MODEL, &filter, err);
}

const struct mp_command mp_command_view = {
    .name = "view",
    .group = MP_GROUP_REGISTRY,
    .summary = "Show the definition of a registered model",
    .usage = "NAME|ID",
    .description = "NAME is exact. If several models have it, they are listed.",
    .examples = {{"view demo", "Show it as YAML"}, {"view demo --version v0.1.0 -o json", "Show one version as JSON"}},
    .options = {mp_model_version_options, mp_view_options, mp_server_options},
    .min_args = 1,
    .max_args = 1,
    .run = run,
};
