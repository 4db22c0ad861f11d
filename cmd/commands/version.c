// SPDX-License-Identifier: Apache-2.0
/* `meshpack version` prints the version. */
#include "cli.h"

static int run(struct mp_cli *cli, struct mp_error *err) {
    (void)err;
    mp_node_set_string(&cli->arena, cli->result, "version", MESHPACK_VERSION);
    mp_cli_line(cli, "meshpack %s", MESHPACK_VERSION);
    return 0;
}

const struct mp_command mp_command_version = {
    .name = "version",
    .group = MP_GROUP_OTHER,
    .summary = "Print meshpack's version",
    .usage = "",
    .examples = {{"version --format json", "Print it for a script"}},
    .run = run,
};
