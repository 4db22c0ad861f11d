// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "findings/findings.h"

/* One sheet, as rows of the columns that definitions are made of. */

enum mp_sheet_kind { MP_SHEET_MODELS, MP_SHEET_COMPONENTS, MP_SHEET_RELATIONSHIPS, MP_SHEET_UNKNOWN };

enum mp_column {
    MP_COLUMN_MODEL,
    MP_COLUMN_REGISTRANT,
    MP_COLUMN_DISPLAY_NAME,
    MP_COLUMN_CATEGORY,
    MP_COLUMN_SUB_CATEGORY,
    MP_COLUMN_DESCRIPTION,
    MP_COLUMN_SOURCE_URL,
    MP_COLUMN_GROUP,
    MP_COLUMN_PUBLISH,
    MP_COLUMN_PUBLISH_TO_SITES,
    MP_COLUMN_IS_ANNOTATION,
    MP_COLUMN_PRIMARY_COLOR,
    MP_COLUMN_SECONDARY_COLOR,
    MP_COLUMN_SHAPE,
    MP_COLUMN_SVG_COLOR,
    MP_COLUMN_SVG_WHITE,
    MP_COLUMN_SVG_COMPLETE,
    MP_COLUMN_STYLE_OVERRIDES,
    MP_COLUMN_CAPABILITIES,
    MP_COLUMN_COMPONENT,
    MP_COLUMN_GENEALOGY,
    MP_COLUMN_SCHEMA,
    MP_COLUMN_VERSION,
    MP_COLUMN_STATUS,
    MP_COLUMN_KIND,
    MP_COLUMN_TYPE,
    MP_COLUMN_SUB_TYPE,
    MP_COLUMN_METADATA_DESCRIPTION,
    MP_COLUMN_METADATA_IS_ANNOTATION,
    MP_COLUMN_METADATA_STYLES,
    MP_COLUMN_EVAL_POLICY,
    MP_COLUMN_SELECTOR,
    MP_COLUMN_FILENAME,
    MP_COLUMN_COUNT
};

/* As Meshery's templates spell it. */
const char *mp_column_name(enum mp_column column);

struct mp_cell {
    const char *text; /* without the spaces around it; NULL if the row or the sheet lacks the cell */
    size_t offset;    /* in the sheet's text */
};

struct mp_row {
    const struct mp_sheet *table;
    size_t number; /* from 1, as a spreadsheet counts; 0 for the row that a template stands for */
    size_t offset;
    bool overflows; /* it has text beyond the header's last cell, so its cells may have shifted */
    struct mp_cell cells[MP_COLUMN_COUNT];
};

/* Zeroed, it has no rows. It must not move once it is read. Call mp_sheet_free() whatever the result. */
struct mp_sheet {
    struct mp_arena arena;
    const char *display;
    enum mp_sheet_kind kind;
    struct mp_doc *doc;
    char separator;
    size_t header_offset, header_number;
    MP_VEC(struct mp_row *) rows; /* those below the header that are not empty */
};

/*
 * Looks for a header among the first rows, with each usual separator, and sets `kind` by its columns. `data` is
 * borrowed, and data[len] must be a NUL.
 */
void mp_sheet_open(struct mp_sheet *table, const char *display, const char *data, size_t len);
/* Reads the rows of an open table of a known kind. Broken quoting or text that is not Unicode is MP_ERR_INVALID. */
int mp_sheet_read(struct mp_sheet *table, struct mp_findings *findings, struct mp_error *err);
/* Reads the JSON or YAML template of `model generate URL` as a models sheet of one row. */
int mp_sheet_read_template(struct mp_sheet *table, const char *path, const char *url, struct mp_error *err);
void mp_sheet_free(struct mp_sheet *table);
