// SPDX-License-Identifier: Apache-2.0
/* Reads the cells of a row as text, flags, data and file names. */
#include "sheets/cells.h"

#include "base/text.h"
#include "model/names.h"
#include "sheets/rules.h"

#include <string.h>

enum { LONGEST_NAME = 200 }; /* file systems take 255 bytes, and an ending is added */

struct mp_origin *mp_cell_origin(struct mp_arena *arena, const struct mp_row *row, enum mp_column column) {
    bool is_cell = column != MP_COLUMN_COUNT;
    size_t offset = is_cell && row->cells[column].text ? row->cells[column].offset : row->offset;
    struct mp_position at = mp_doc_position(row->table->doc, offset);
    struct mp_origin *origin = mp_arena_alloc(arena, 1, sizeof *origin);
    *origin = (struct mp_origin){"", mp_arena_strdup(arena, row->table->display), at.line, at.column, ""};
    if (row->number && is_cell)
        origin->label = mp_arena_printf(arena, "row %zu, column %s: ", row->number, mp_column_name(column));
    else if (row->number)
        origin->label = mp_arena_printf(arena, "row %zu: ", row->number);
    else if (is_cell)
        origin->label = mp_arena_printf(arena, "%s: ", mp_column_name(column));
    return origin;
}

struct mp_location mp_at_cell(const struct mp_cell_reader *reader, const struct mp_row *row, enum mp_column column) {
    return (struct mp_location){.origins = mp_cell_origin(reader->arena, row, column)};
}

/* Excel's, Google's and LibreOffice's, in any language: #REF!, #DIV/0!, #NAME?, #BEZUG!, #N/A, Err:502. */
static bool is_formula_error(const char *text) {
    static const char *const unmarked[] = {"#N/A", "#NV", "#N/D", "#N/B", "#GETTING_DATA", "Loading...", NULL};
    if (!text || !*text)
        return false;
    if (mp_text_starts_with(text, "Err:"))
        return strlen(text) == strlen("Err:502") && strspn(text + strlen("Err:"), "0123456789") == strlen("502");
    return mp_text_in(text, unmarked) ||
           (*text == '#' && !strpbrk(text, " \n") && strchr("!?", text[strlen(text) - 1]));
}

const char *mp_cell_text(const struct mp_row *row, enum mp_column column) {
    const char *text = row->cells[column].text;
    return text && !is_formula_error(text) ? text : "";
}

void mp_row_check_formulas(const struct mp_cell_reader *reader, const struct mp_row *row) {
    for (enum mp_column column = 0; column < MP_COLUMN_COUNT; column++) {
        if (!is_formula_error(row->cells[column].text))
            continue;
        mp_findings_add(reader->findings, &mp_rule_formula_error, mp_at_cell(reader, row, column),
                        "the cell holds %.40s, and counts as empty", row->cells[column].text);
        mp_findings_help(reader->findings, "mend its formula, and save the sheet again");
    }
}

bool mp_row_check_width(const struct mp_cell_reader *reader, const struct mp_row *row, const struct mp_rule *rule) {
    if (!row->overflows)
        return true;
    mp_findings_add(reader->findings, rule, mp_at_cell(reader, row, MP_COLUMN_COUNT),
                    "the row is not used: it has more cells than the header, so some are in the wrong column");
    mp_findings_help(reader->findings, "remove the extra cell, or put quotes around a cell that holds a separator");
    return false;
}

bool mp_cell_flag(const struct mp_cell_reader *reader, const struct mp_row *row, enum mp_column column, bool fallback) {
    /* A spreadsheet saves a ticked box in its user's language. */
    static const char *const yes[] = {"true", "yes",  "y",    "t",         "1",          "wahr",
                                      "vrai", "vero", "waar", "verdadero", "verdadeiro", NULL};
    static const char *const no[] = {"false", "no", "n", "f", "0", "falsch", "faux", "falso", "onwaar", NULL};
    const char *word = mp_text_lower(reader->arena, mp_cell_text(row, column));
    if (!*word)
        return fallback;
    if (!mp_text_in(word, yes) && !mp_text_in(word, no)) {
        mp_findings_add(reader->findings, &mp_rule_invalid_row, mp_at_cell(reader, row, column),
                        "`%.40s` is neither true nor false", mp_cell_text(row, column));
        mp_findings_help(reader->findings, "write TRUE or FALSE");
    }
    return mp_text_in(word, yes);
}

struct mp_node *mp_cell_data(const struct mp_cell_reader *reader, const struct mp_row *row, enum mp_column column,
                             enum mp_type type) {
    const char *text = mp_cell_text(row, column);
    struct mp_doc *doc = mp_doc_parse_named(NULL, text, strlen(text));
    const struct mp_node *root = mp_doc_root(doc);
    struct mp_node *data = NULL;
    struct mp_error err;
    if (*text && mp_doc_check(doc, "the cell's text", &err) < 0) {
        mp_findings_add(reader->findings, &mp_rule_invalid_row, mp_at_cell(reader, row, column),
                        "this is neither JSON nor YAML: %s", err.message);
        mp_findings_help(reader->findings, "%s", err.help);
    } else if (doc->roots.count > 1 || (!mp_node_is_null(root) && root->type != type)) {
        mp_findings_add(reader->findings, &mp_rule_invalid_row, mp_at_cell(reader, row, column),
                        "the cell holds %s, not %s",
                        doc->roots.count > 1 ? "several documents" : mp_type_name(root->type), mp_type_name(type));
        mp_findings_help(reader->findings, "write it as JSON, like %s",
                         type == MP_ARRAY ? "[{...}]" : "{\"key\": ...}");
    } else if (!mp_node_is_null(root)) {
        data = mp_node_copy(reader->arena, root);
    }
    mp_doc_free(doc);
    return data;
}

static const char *problem_with_name(const char *name) {
    const char *reason = NULL;
    if (strpbrk(name, "/\\"))
        return "it holds a slash";
    if (*name == '.')
        return "it starts with a dot";
    if (strlen(name) > LONGEST_NAME)
        return "it is longer than 200 bytes";
    for (const char *byte = name; *byte; byte++)
        if ((unsigned char)*byte < ' ')
            return "it holds a control character";
    return mp_guess_by_name(&reason, name, true) == MP_GUESS_SKIPPED ? "file managers use that name" : NULL;
}

bool mp_cell_check_name(const struct mp_cell_reader *reader, const struct mp_row *row, enum mp_column column,
                        const char *name) {
    const char *problem = problem_with_name(name);
    if (*name && !problem)
        return true;
    struct mp_location place = mp_at_cell(reader, row, column);
    if (problem)
        mp_findings_add(reader->findings, &mp_rule_invalid_row, place, "`%.60s` cannot name a file or folder: %s", name,
                        problem);
    else
        mp_findings_add(reader->findings, &mp_rule_invalid_row, place, "a name is needed here");
    mp_findings_help(reader->findings, "write a name of letters, digits and dashes");
    return false;
}
