// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "meshery/browse.h"
#include "shared/connect.h"

/* What the commands that look through a registry share. */

extern const struct mp_option mp_page_options[];          /* -p --page, -s --pagesize */
extern const struct mp_option mp_count_options[];         /* -c --count */
extern const struct mp_option mp_view_options[];          /* -o --output-format, -s --save */
extern const struct mp_option mp_model_version_options[]; /* --version */

/* Sets the filter's id if the argument is a UUID, and else *name, which is a member of the filter. */
void mp_cli_name_or_id(struct mp_browse_filter *filter, const char **name, const char *argument);

/* Shows one page of what matches, or with --count how much there is. */
int mp_cli_list(struct mp_cli *cli, enum mp_kind kind, const struct mp_browse_filter *filter, struct mp_error *err);
/* The one row that matches. None or several is MP_ERR_INVALID, after showing what may have been meant. */
int mp_cli_pick(struct mp_node **out, struct mp_cli *cli, struct mp_client *client, enum mp_kind kind,
                const struct mp_browse_filter *filter, struct mp_error *err);
/* Shows the one definition that matches, and with --save keeps a copy. */
int mp_cli_view(struct mp_cli *cli, enum mp_kind kind, const struct mp_browse_filter *filter, struct mp_error *err);
/* A row as reports show it. */
struct mp_node *mp_cli_row_report(struct mp_cli *cli, enum mp_kind kind, const struct mp_node *row);
