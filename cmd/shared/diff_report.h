// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "cli.h"
#include "diff/release.h"

/* Starts the counts and the list of changes, so that a report has them even if nothing differs. */
void mp_cli_start_diff(struct mp_cli *cli);
/* Reports the changes of one model, under `heading` unless that is NULL. `model` is its newer state, if it has one. */
void mp_cli_report_diff(struct mp_cli *cli, const struct mp_package *model, const char *heading,
                        struct mp_diff_changes changes);
/* Shows the totals and sets the exit status. */
void mp_cli_finish_diff(struct mp_cli *cli);
