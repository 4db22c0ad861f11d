// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "cli.h"

/* Fills the command, its options and its arguments. On failure it still fills `format` as far as that can be told. */
int mp_cli_parse(struct mp_cli *cli, int argc, char **argv, struct mp_error *err);
/* Refuses a value that is not among the option's choices. */
int mp_cli_check_choice(struct mp_cli *cli, const struct mp_option *option, const char *value, struct mp_error *err);

/* The command that the first of these words name, with how many it took; else NULL. */
const struct mp_command *mp_command_find(size_t *used, const char *const *words, size_t count);
/* Whether commands of two words start with this one. */
bool mp_command_is_family(const char *word);
bool mp_command_is_in_family(const struct mp_command *command, const char *word);
/* Fails, with the nearest command as a suggestion. */
int mp_command_unknown(const char *const *words, size_t count, struct mp_error *err);
