// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "cli.h"

void mp_help_command(struct mp_cli *cli, const struct mp_command *command);
/* Lists the commands: all of them, or those whose first word is `family`. */
void mp_help_overview(struct mp_cli *cli, const char *family);
