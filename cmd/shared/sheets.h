// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "cli.h"
#include "sheets/sheets.h"

/* What the commands that read CSV sheets share. */

/* Set the options of `sheets`, leave the rest zeroed, and call mp_cli_sheets_free() at the end. */
struct mp_cli_sheets {
    struct mp_workbook book;
    struct mp_findings findings; /* of reading the book and making its models */
    struct mp_sheets sheets;
    const struct mp_catalog *catalog;
};

/* For mp_source_options.open_folder, with the run as the context. */
int mp_cli_open_sheets(struct mp_catalog **out, const char *folder, void *cli, struct mp_error *err);

/* Makes the models of the book, and their `catalog`, which the run owns. Fails if a finding about a row does. */
int mp_cli_sheets_make(struct mp_cli_sheets *run, struct mp_cli *cli, const char *display, struct mp_error *err);
/* Validates the catalog, adding its findings and counts to the run. Fails if a finding does. */
int mp_cli_sheets_check(struct mp_cli_sheets *run, struct mp_cli *cli, struct mp_error *err);
/* Writes the models below `output`, and says so. */
int mp_cli_sheets_write(struct mp_cli_sheets *run, struct mp_cli *cli, struct mp_error *err);
void mp_cli_sheets_free(struct mp_cli_sheets *run);
