// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "sheets/table.h"

/* The sheets that belong together, by kind. Zeroed, it has no rows. Call mp_workbook_free() whatever the results. */
struct mp_workbook {
    struct mp_arena arena;
    struct mp_sheet tables[MP_SHEET_UNKNOWN];
};

/* By its ending. Hidden files and the lock files of an open spreadsheet are no sheets. */
bool mp_names_sheet(const char *name);
/*
 * Whether a SOURCE is a folder of sheets: it has no model file of its own, and a models sheet or nothing but sheets
 * lies directly in it.
 */
bool mp_workbook_is_folder(const char *folder);

/* Reads the sheets that lie directly in a folder. Each is known by its header, not by its name. */
int mp_workbook_read_folder(struct mp_workbook *book, const char *folder, struct mp_findings *findings,
                            struct mp_error *err);
/* Reads one sheet, which must be of this kind. */
int mp_workbook_read_file(struct mp_workbook *book, const char *path, enum mp_sheet_kind kind,
                          struct mp_findings *findings, struct mp_error *err);
void mp_workbook_free(struct mp_workbook *book);
