// SPDX-License-Identifier: Apache-2.0
/* The first three parts are the models, components and relationships sheets; a sourceURL may name any part. */
#include "sheets/sheets.h"
#include "base/fs.h"
#include "base/text.h"
#include "fuzz.h"
#include "outside.h"
#include "parts.h"

static void check_paths(struct mp_arena *arena, const struct mp_sheet_model *model) {
    for (size_t i = 0; i < model->entries.count; i++) {
        const struct mp_entry *entry = &model->entries.items[i];
        FUZZ_REQUIRE(*entry->path != '/' && *entry->path != '.' && mp_path_within(entry->path, model->folder));
        FUZZ_REQUIRE(mp_text_equal(entry->path, mp_path_clean(arena, entry->path)));
        FUZZ_REQUIRE(mp_text_split(arena, entry->path, '/').count == (i ? 5 : 4));
    }
}

/* A path in a cell could name a real folder, which is listed without the wrapped calls. */
static bool names_folder(const struct mp_sheet *models) {
    for (size_t i = 0; i < models->rows.count; i++) {
        const char *url = models->rows.items[i]->cells[MP_COLUMN_SOURCE_URL].text;
        if (url && mp_fs_is_folder(url))
            return true;
    }
    return false;
}

void fuzz_sheets(const char *data, size_t size) {
    static const char *const names[] = {"models.csv", "components.csv", "relationships.csv"};
    struct mp_arena arena = {0};
    struct mp_findings findings = {0};
    struct mp_workbook book = {0};
    struct mp_sheets sheets = {.findings = &findings};
    struct mp_error err = {0};
    fuzz_outside.files = fuzz_parts(&arena, data, size);
    for (enum mp_sheet_kind kind = 0; kind < MP_SHEET_UNKNOWN && kind < fuzz_outside.files.count; kind++) {
        fuzz_outside.files.items[kind].path = names[kind];
        fuzz_ok(mp_workbook_read_file(&book, names[kind], kind, &findings, &err), &err);
    }
    const struct mp_sheet *models = &book.tables[MP_SHEET_MODELS];
    if (models->doc && !names_folder(models) && fuzz_ok(mp_sheets_make(&sheets, &book, &err), &err)) {
        for (size_t i = 0; i < sheets.models.count; i++)
            check_paths(&arena, sheets.models.items[i]);
        fuzz_check_catalog(mp_sheets_catalog(&sheets, "sheets"));
    }
    fuzz_outside = (struct fuzz_outside){0};
    mp_sheets_free(&sheets);
    mp_workbook_free(&book);
    mp_findings_free(&findings);
    mp_arena_free(&arena);
}
