// SPDX-License-Identifier: Apache-2.0
/* Makes, checks and writes the models of CSV sheets for a command, and adds what it finds to the run. */
#include "shared/sheets.h"

#include "base/fs.h"
#include "base/text.h"
#include "shared/checks.h"

static int refuse(struct mp_cli *cli, struct mp_error *err) {
    return mp_error_set(err, MP_ERR_INVALID, "made no model of the sheets: %s", mp_cli_finding_counts(cli));
}

static int make_catalog(struct mp_catalog **out, struct mp_cli_sheets *run, struct mp_cli *cli, const char *display,
                        struct mp_error *err) {
    if (mp_cli_source_options(&run->sheets.source, cli, err) < 0)
        return -1;
    run->sheets.findings = &run->findings;
    int rc = mp_sheets_make(&run->sheets, &run->book, err);
    /* Not even a baseline accepts a row that failed, since the models would be incomplete. */
    bool is_whole = mp_findings_count(&run->findings, MP_SEVERITY_ERROR) == 0;
    mp_cli_drop_disabled(cli, &run->findings, 0);
    mp_findings_sort(&run->findings);
    bool passed = mp_cli_take_findings(cli, &run->findings);
    if (rc < 0)
        return -1;
    if (!is_whole || (!passed && !cli->command->findings_are_result))
        return refuse(cli, err);
    if (run->sheets.unpublished)
        mp_cli_say(cli, "Left out %zu model%s whose publishToRegistry is not TRUE.", run->sheets.unpublished,
                   mp_plural(run->sheets.unpublished));
    *out = mp_sheets_catalog(&run->sheets, display);
    return 0;
}

int mp_cli_open_sheets(struct mp_catalog **out, const char *folder, void *cli, struct mp_error *err) {
    if (!mp_workbook_is_folder(folder))
        return mp_catalog_open_path(out, folder, err);
    struct mp_cli_sheets run = {0};
    int rc = mp_workbook_read_folder(&run.book, folder, &run.findings, err);
    if (rc == 0)
        rc = make_catalog(out, &run, cli, folder, err);
    mp_cli_sheets_free(&run);
    return rc;
}

int mp_cli_sheets_make(struct mp_cli_sheets *run, struct mp_cli *cli, const char *display, struct mp_error *err) {
    struct mp_catalog *catalog = NULL;
    if (make_catalog(&catalog, run, cli, display, err) < 0)
        return -1;
    mp_checker_adopt(cli->checker, catalog, display);
    run->catalog = catalog;
    return 0;
}

int mp_cli_sheets_check(struct mp_cli_sheets *run, struct mp_cli *cli, struct mp_error *err) {
    if (mp_cli_check_each(cli, run->catalog, NULL, NULL, err) < 0)
        return -1;
    return mp_cli_fails(cli, &cli->findings) ? refuse(cli, err) : 0;
}

static void report_model(struct mp_cli *cli, const char *folder, const struct mp_sheet_model *model,
                         struct mp_changes changes) {
    struct mp_arena *arena = &cli->arena;
    struct mp_node *list = mp_node_ensure(arena, cli->result, "folders", MP_ARRAY);
    struct mp_node *entry = mp_node_append(list, mp_node_new(arena, MP_OBJECT));
    mp_node_set_string(arena, entry, "name", model->name);
    mp_node_set_string(arena, entry, "version", model->version);
    mp_node_set_string(arena, entry, "folder", folder);
    mp_node_set_integer(arena, entry, "written", (long long)changes.count);
    const char *contents = mp_cli_contents(cli, model->components, model->relationships);
    bool is_dry = mp_cli_given(cli, "dry-run");
    if (changes.new_folder) {
        mp_cli_line(cli, "%s %s: %s.", is_dry ? "Would create" : "Created", folder, contents);
    } else if (changes.count) {
        mp_cli_line(cli, "%s %s:", is_dry ? "Would update" : "Updated", folder);
        for (size_t i = 0; i < changes.count; i++)
            mp_cli_line(cli, "  %-9s %s", changes.items[i].before ? "rewritten" : "added", changes.items[i].path);
    } else {
        mp_cli_line(cli, "%s is up to date: %s.", folder, contents);
    }
}

int mp_cli_sheets_write(struct mp_cli_sheets *run, struct mp_cli *cli, struct mp_error *err) {
    struct mp_sheets *sheets = &run->sheets;
    struct mp_changes *plans = mp_arena_alloc(&cli->arena, sheets->models.count, sizeof *plans);
    for (size_t i = 0; i < sheets->models.count; i++)
        if (mp_sheets_plan(&plans[i], sheets, sheets->models.items[i], err) < 0)
            return -1;
    for (size_t i = 0; i < sheets->models.count; i++) {
        const struct mp_sheet_model *model = sheets->models.items[i];
        if (!model->entries.count)
            continue;
        if (!mp_cli_given(cli, "dry-run") && mp_changes_apply(plans[i], err) < 0)
            return -1;
        report_model(cli, mp_path_join(&cli->arena, sheets->output, model->folder), model, plans[i]);
    }
    return 0;
}

void mp_cli_sheets_free(struct mp_cli_sheets *run) {
    mp_sheets_free(&run->sheets);
    mp_findings_free(&run->findings);
    mp_workbook_free(&run->book);
}
