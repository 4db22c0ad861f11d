// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "crd/read.h"
#include "sheets/cells.h"

/* Makes of rows the definitions that Meshery's own generator makes. */

#define MP_SHEET_DEFINITION_VERSION "v1.0.0"

struct mp_row_definition {
    struct mp_node *root;
    const struct mp_origin *origins;
};

/* `registrant` is meshery, github or artifacthub. */
struct mp_row_definition mp_row_model(const struct mp_cell_reader *reader, const struct mp_row *row,
                                      const char *registrant, const char *version, bool enabled);
/* A component that a row defines. `published` is the models row's publishToSites. */
struct mp_row_definition mp_row_component(const struct mp_cell_reader *reader, const struct mp_row *row,
                                          struct mp_row_definition model, bool published);
/* What each component from a CRD starts as: it has the looks of the models row. */
struct mp_row_definition mp_row_crd_template(const struct mp_cell_reader *reader, const struct mp_row *model_row,
                                             struct mp_row_definition model, const char *source_uri);
/* It edits the type's schema. */
struct mp_row_definition mp_row_crd_component(struct mp_arena *arena, struct mp_row_definition template,
                                              const struct mp_crd_type *type);
/* Applies the cells of a components row that are not empty. */
void mp_row_restyle(const struct mp_cell_reader *reader, struct mp_row_definition *component, const struct mp_row *row);
/* Its model.model.version is left empty. */
struct mp_row_definition mp_row_relationship(const struct mp_cell_reader *reader, const struct mp_row *row,
                                             const char *model);
