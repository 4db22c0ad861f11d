// SPDX-License-Identifier: Apache-2.0
/* Finds the models, components and relationships sheets among the files of a folder. */
#include "sheets/workbook.h"

#include "base/fs.h"
#include "base/limits.h"
#include "base/text.h"
#include "model/names.h"
#include "sheets/rules.h"

static const struct {
    const char *name, *columns;
} kinds[] = {
    [MP_SHEET_MODELS] = {"models", "`model` and `modelDisplayName`"},
    [MP_SHEET_COMPONENTS] = {"components", "`model` and `component`"},
    [MP_SHEET_RELATIONSHIPS] = {"relationships", "`Model` and `kind`"},
};

bool mp_names_sheet(const char *name) {
    return (mp_text_ends_with_nocase(name, ".csv") || mp_text_ends_with_nocase(name, ".tsv")) && *name != '.' &&
           !mp_text_starts_with(name, "~$");
}

static int open_table(struct mp_sheet *table, struct mp_arena *arena, const char *path, struct mp_error *err) {
    struct mp_buffer bytes = {0};
    int rc = mp_fs_read(&bytes, path, MP_LIMIT_FILE_BYTES, err);
    size_t len = bytes.len;
    mp_sheet_open(table, path, mp_buffer_finish(&bytes, arena), len);
    return rc;
}

static bool is_models_sheet(const char *path) {
    struct mp_arena arena = {0};
    struct mp_sheet table;
    struct mp_error ignored;
    bool found = open_table(&table, &arena, path, &ignored) == 0 && table.kind == MP_SHEET_MODELS;
    mp_sheet_free(&table);
    mp_arena_free(&arena);
    return found;
}

bool mp_workbook_is_folder(const char *folder) {
    struct mp_arena arena = {0};
    struct mp_strings names = {0}, sheets = {0};
    struct mp_error ignored; /* whoever reads the folder next reports it */
    bool has_model_file = false, may_hold_definitions = false;
    if (mp_fs_is_folder(folder))
        mp_fs_list(&names, &arena, folder, &ignored);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i], *path = mp_path_join(&arena, folder, name);
        has_model_file |= mp_kind_by_path(name) == MP_KIND_MODEL;
        if (mp_names_sheet(name) && mp_fs_is_file(path))
            MP_PUSH(&arena, &sheets, path);
        else if (*name != '.' && !may_hold_definitions)
            may_hold_definitions = !mp_text_ends_with_nocase(name, ".md") && !mp_text_ends_with_nocase(name, ".xlsx");
    }
    bool found = sheets.count && !may_hold_definitions;
    for (size_t i = 0; i < sheets.count && !found && !has_model_file; i++)
        found = is_models_sheet(sheets.items[i]);
    mp_arena_free(&arena);
    return found;
}

/* Of two sheets of a kind the later is kept, as mesheryctl does. */
static void keep(struct mp_workbook *book, struct mp_sheet *table, struct mp_findings *findings) {
    if (table->kind == MP_SHEET_UNKNOWN) {
        mp_findings_add(findings, &mp_rule_sheet_ignored, mp_at_name(table->display),
                        "the file is left out: none of its first rows is the header of a sheet");
        mp_findings_help(findings, "a components sheet has the columns %s, and a relationships sheet %s",
                         kinds[MP_SHEET_COMPONENTS].columns, kinds[MP_SHEET_RELATIONSHIPS].columns);
        mp_sheet_free(table);
        return;
    }
    struct mp_sheet *kept = &book->tables[table->kind];
    if (kept->doc) {
        mp_findings_add(findings, &mp_rule_sheet_ignored, mp_at_name(kept->display),
                        "the file is left out: %s is a %s sheet too", table->display, kinds[table->kind].name);
        mp_findings_help(findings, "join the two, or move one out of the folder");
    }
    mp_sheet_free(kept);
    *kept = *table;
}

static int explain_header(enum mp_sheet_kind kind, struct mp_error *err) {
    return mp_error_help(err, "a %s sheet is a .csv file whose header has the columns %s", kinds[kind].name,
                         kinds[kind].columns);
}

int mp_workbook_read_folder(struct mp_workbook *book, const char *folder, struct mp_findings *findings,
                            struct mp_error *err) {
    struct mp_strings names = {0};
    if (!mp_fs_is_folder(folder))
        return mp_error_set(err, MP_ERR_USAGE, "%s is not a folder", folder);
    if (mp_fs_list(&names, &book->arena, folder, err) < 0)
        return -1;
    for (size_t i = 0; i < names.count; i++) {
        const char *path = mp_path_join(&book->arena, folder, names.items[i]);
        if (!mp_names_sheet(names.items[i]) || !mp_fs_is_file(path))
            continue;
        struct mp_sheet table;
        if (open_table(&table, &book->arena, path, err) < 0) {
            mp_sheet_free(&table);
            return -1;
        }
        keep(book, &table, findings);
    }
    if (!book->tables[MP_SHEET_MODELS].doc) {
        mp_error_format(err, MP_ERR_INVALID, "%s has no models sheet", folder);
        return explain_header(MP_SHEET_MODELS, err);
    }
    for (enum mp_sheet_kind kind = 0; kind < MP_SHEET_UNKNOWN; kind++)
        if (book->tables[kind].doc && mp_sheet_read(&book->tables[kind], findings, err) < 0)
            return -1;
    return 0;
}

int mp_workbook_read_file(struct mp_workbook *book, const char *path, enum mp_sheet_kind kind,
                          struct mp_findings *findings, struct mp_error *err) {
    struct mp_sheet *table = &book->tables[kind];
    if (open_table(table, &book->arena, path, err) < 0)
        return -1;
    if (table->kind == kind)
        return mp_sheet_read(table, findings, err);
    mp_error_format(err, MP_ERR_INVALID, "%s is no %s sheet", path, kinds[kind].name);
    return explain_header(kind, err);
}

void mp_workbook_free(struct mp_workbook *book) {
    for (enum mp_sheet_kind kind = 0; kind < MP_SHEET_UNKNOWN; kind++)
        mp_sheet_free(&book->tables[kind]);
    mp_arena_free(&book->arena);
}
