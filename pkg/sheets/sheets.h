// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "model/catalog.h"
#include "model/changes.h"
#include "sheets/workbook.h"
#include "source/fetch.h"

/* Makes models of a workbook, in memory. Nothing is written until all of it is known to be sound. */

/* The files that the sheets give one version of one model. */
struct mp_sheet_model {
    const char *name, *version;
    const char *folder;        /* NAME/VERSION/v1.0.0 */
    struct mp_entries entries; /* with `folder` in their paths; the model file comes first */
    size_t components, relationships;
    bool has_source;         /* its components come from CRDs */
    bool only_relationships; /* the model is not the sheets', but lies in `output` already */
};

/* Set the options and `findings`, leave the rest zeroed, and call mp_sheets_free() at the end. */
struct mp_sheets {
    const char *only_model; /* or NULL; it is made even if it is not to be published */
    const char *output;     /* where the models will be written, or NULL */
    bool latest_only;       /* keep the components in `output` of a model that has a source and has not changed */
    struct mp_source_options source;
    struct mp_findings *findings; /* after an error there, the models are incomplete */

    struct mp_arena arena;
    MP_VEC(struct mp_sheet_model *) models;
    size_t unpublished; /* models rows that were passed over */
};

/* Fails if a source cannot be read, or if no row is to be made into a model. */
int mp_sheets_make(struct mp_sheets *sheets, const struct mp_workbook *book, struct mp_error *err);
/* The models, whose findings point at cells. The catalog takes over the arena, so `models` is valid as long as it is.
 */
MP_NEVER_NULL struct mp_catalog *mp_sheets_catalog(struct mp_sheets *sheets, const char *display);
void mp_sheets_free(struct mp_sheets *sheets);

/* What must be written below `output` for it to hold the model. Files that the sheets do not give stay. */
int mp_sheets_plan(struct mp_changes *out, struct mp_sheets *sheets, const struct mp_sheet_model *model,
                   struct mp_error *err);
