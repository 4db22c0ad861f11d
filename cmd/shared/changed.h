// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "cli.h"
#include "model/catalog.h"

/* --changed REF and --latest, the same way for every command. Without those options these do nothing. */

extern const struct mp_option mp_changed_options[];
extern const struct mp_option mp_latest_options[];

/* Narrows the run to those models of the opened catalogs that the options choose. */
int mp_cli_take_changed(struct mp_cli *cli, const struct mp_catalog **catalogs, size_t count, struct mp_error *err);
/* Says what was compared, and how many findings are left out because they are not new. */
void mp_cli_show_changed(struct mp_cli *cli);

struct mp_changed_summary;
/* Adds the merge base to the result, and notes the models whose changes git cannot tell. */
void mp_cli_record_base(struct mp_cli *cli, const struct mp_changed_summary *summary);
