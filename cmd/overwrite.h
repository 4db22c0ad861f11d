// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "cli.h"

/*
 * From now on no output replaces a file of the command's own source or inputs: that is MP_ERR_USAGE. Outputs that the
 * command line names are checked at once, before any work is done.
 */
int mp_cli_protect_inputs(struct mp_cli *cli, struct mp_error *err);
