// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "cli.h"
#include "generate/generate.h"
#include "generate/input.h"

/* Each prints its lines and fills the JSON report. */
void mp_cli_report_generate_input(struct mp_cli *cli, const struct mp_generate_input *input);
void mp_cli_report_generation(struct mp_cli *cli, const struct mp_generation *generation,
                              struct mp_breakages breakages);
