// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/error.h"
#include "cli.h"
#include "report/manual.h"

/* Every rule that any command reports, those of validation first. */
struct mp_rules mp_cli_rules(struct mp_arena *arena);
/* An unknown id is MP_ERR_USAGE, with a suggestion. */
int mp_cli_rules_keep_only(struct mp_rules *rules, const char *id, struct mp_error *err);
/* The ids given to an option, which may repeat and hold several with commas. None if the command lacks it. */
struct mp_strings mp_cli_rule_ids(struct mp_cli *cli, const char *option);
/* Refuses an unknown rule, and an error. */
int mp_cli_check_disabling(struct mp_cli *cli, const char *id, struct mp_error *err);
