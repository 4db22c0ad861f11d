// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "author/style.h"
#include "cli.h"

extern const struct mp_option mp_style_options[]; /* --icon, --color and the like */

/* Reads the icon files, and refuses what Meshery could not draw. */
int mp_cli_style(struct mp_style *out, struct mp_cli *cli, struct mp_error *err);
