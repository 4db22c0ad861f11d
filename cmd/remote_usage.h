// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "cli.h"

/* For commands that evaluate offline or with --remote: refuses an option that the chosen way would ignore. */
int mp_cli_check_remote(const struct mp_cli *cli, struct mp_error *err);
