// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "cli.h"

/* Adds what meshpack.yaml sets to the given options, for those that the command has and the command line leaves out. */
int mp_cli_apply_project(struct mp_cli *cli, struct mp_error *err);
