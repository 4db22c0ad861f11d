// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "sheets/table.h"

/* Reads cells as text, flags, data and file names. What cannot be read is a finding at its cell. */

struct mp_cell_reader {
    struct mp_arena *arena;
    struct mp_findings *findings;
};

/* Where a cell is. The result lives in the arena, and does not borrow from the table. */
struct mp_origin *mp_cell_origin(struct mp_arena *arena, const struct mp_row *row, enum mp_column column);
/* For a finding. MP_COLUMN_COUNT stands for the whole row, here and above. */
struct mp_location mp_at_cell(const struct mp_cell_reader *reader, const struct mp_row *row, enum mp_column column);

/* "" for a cell that is missing, or that holds a formula's error. */
MP_NEVER_NULL const char *mp_cell_text(const struct mp_row *row, enum mp_column column);
/* Warns of each formula's error in the row. */
void mp_row_check_formulas(const struct mp_cell_reader *reader, const struct mp_row *row);
/* Whether the row's cells are where the header says; if not, reports the rule. */
bool mp_row_check_width(const struct mp_cell_reader *reader, const struct mp_row *row, const struct mp_rule *rule);

/* `fallback` for an empty cell. */
bool mp_cell_flag(const struct mp_cell_reader *reader, const struct mp_row *row, enum mp_column column, bool fallback);
/* JSON or YAML of the given type. NULL if the cell is empty, null or unreadable. */
struct mp_node *mp_cell_data(const struct mp_cell_reader *reader, const struct mp_row *row, enum mp_column column,
                             enum mp_type type);
/* Whether `name`, which comes from that cell, can be the name of one file or folder in a model. */
bool mp_cell_check_name(const struct mp_cell_reader *reader, const struct mp_row *row, enum mp_column column,
                        const char *name);
