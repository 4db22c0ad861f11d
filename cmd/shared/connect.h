// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "cli.h"
#include "meshery/client.h"

/* --server, --config, --context, --token, --ca-cert, --insecure, --timeout */
extern const struct mp_option mp_server_options[];

/* Chooses the server and the credentials; sends nothing yet. The caller calls mp_client_free(). */
int mp_cli_connect(struct mp_client **out, struct mp_cli *cli, struct mp_error *err);

/* For commands that evaluate offline or with --remote: refuses an option that the chosen way would ignore. */
int mp_cli_check_remote(const struct mp_cli *cli, struct mp_error *err);
