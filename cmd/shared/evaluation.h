// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "cli.h"

/* Prints the relationships, additions and copies that mp_eval_describe() put into cli->result. */
void mp_cli_show_evaluation(struct mp_cli *cli, bool with_files);
