// SPDX-License-Identifier: Apache-2.0
/* `meshpack registry generate` writes the models of local CSV sheets, with mesheryctl's flags. */
#include "shared/checks.h"
#include "shared/sheets.h"

static const struct mp_option options[] = {
    {.name = "directory", .letter = 'd', .value = "DIR", .help = "The folder of the sheets"},
    {.name = "model-csv", .value = "FILE", .help = "The models sheet, in place of --directory"},
    {.name = "component-csv", .value = "FILE", .help = "The components sheet, with --model-csv"},
    {.name = "relationship-csv", .value = "FILE", .help = "The relationships sheet, with --model-csv"},
    {.name = "model", .letter = 'm', .value = "NAME", .help = "Make only this model"},
    {.name = "output", .letter = 'o', .value = "DIR", .help = "Where the models go", .fallback = "../server/meshmodel"},
    {.name = "latest-only", .help = "Keep the written components of a model whose version and row are unchanged"},
    {.name = "dry-run", .help = "Report what would change, and write nothing"},
    {.name = "spreadsheet-id", .value = "ID", .help = "Not supported: download the tabs as CSV"},
    {.name = "spreadsheet-cred", .value = "KEY", .help = "Not supported"},
    {.name = "registrant-def", .value = "PATH", .help = "Not supported: mesheryctl makes nothing of it either"},
    {.name = "registrant-cred", .value = "PATH", .help = "Not supported"},
    {0},
};

static const char *const sheet_options[] = {[MP_SHEET_MODELS] = "model-csv",
                                            [MP_SHEET_COMPONENTS] = "component-csv",
                                            [MP_SHEET_RELATIONSHIPS] = "relationship-csv"};

static int check_usage(const struct mp_cli *cli, struct mp_error *err) {
    if (mp_cli_given(cli, "spreadsheet-id") || mp_cli_given(cli, "spreadsheet-cred")) {
        mp_error_format(err, MP_ERR_USAGE, "meshpack does not read Google Sheets");
        return mp_error_help(err, "download the tabs Models, Components and Relationships as CSV into one folder, "
                                  "then run `meshpack registry generate --directory FOLDER`");
    }
    if (mp_cli_given(cli, "registrant-def") || mp_cli_given(cli, "registrant-cred")) {
        mp_error_format(err, MP_ERR_USAGE, "meshpack does not generate from a registrant's definition");
        return mp_error_help(err, "name the CRDs or the chart: `meshpack generate NAME --from SOURCE`");
    }
    bool has_file = false;
    for (size_t i = 0; i < MP_COUNT(sheet_options); i++)
        has_file |= mp_cli_given(cli, sheet_options[i]);
    if (mp_cli_given(cli, "directory") ? has_file : !mp_cli_given(cli, "model-csv")) {
        mp_error_format(err, MP_ERR_USAGE, "`meshpack registry generate` needs either --directory or --model-csv");
        return mp_error_help(err, "--component-csv and --relationship-csv go with --model-csv");
    }
    return *mp_cli_value(cli, "output") ? 0 : mp_error_set(err, MP_ERR_USAGE, "--output is empty");
}

static int read_book(struct mp_cli_sheets *run, const struct mp_cli *cli, struct mp_error *err) {
    if (mp_cli_given(cli, "directory"))
        return mp_workbook_read_folder(&run->book, mp_cli_value(cli, "directory"), &run->findings, err);
    for (enum mp_sheet_kind kind = 0; kind < MP_SHEET_UNKNOWN; kind++) {
        const char *path = mp_cli_value(cli, sheet_options[kind]);
        if (path && mp_workbook_read_file(&run->book, path, kind, &run->findings, err) < 0)
            return -1;
    }
    return 0;
}

static int generate(struct mp_cli_sheets *run, struct mp_cli *cli, struct mp_error *err) {
    const char *display = mp_cli_value(cli, mp_cli_given(cli, "directory") ? "directory" : "model-csv");
    if (check_usage(cli, err) < 0 || read_book(run, cli, err) < 0 || mp_cli_sheets_make(run, cli, display, err) < 0 ||
        mp_cli_sheets_check(run, cli, err) < 0)
        return -1;
    return mp_cli_sheets_write(run, cli, err);
}

static int run_generate(struct mp_cli *cli, struct mp_error *err) {
    struct mp_cli_sheets run = {.sheets = {.only_model = mp_cli_value(cli, "model"),
                                           .output = mp_cli_value(cli, "output"),
                                           .latest_only = mp_cli_given(cli, "latest-only")}};
    int rc = generate(&run, cli, err);
    mp_cli_sheets_free(&run);
    return rc;
}

const struct mp_command mp_command_registry_generate = {
    .name = "registry generate",
    .group = MP_GROUP_AUTHOR,
    .summary = "Write the models of CSV sheets",
    .usage = "",
    .description = "Writes NAME/VERSION/v1.0.0 for each row of the models sheet that is to be published. Run again, it "
                   "rewrites the files that the sheets give, and leaves the others. After an error it writes nothing.",
    .examples = {{"registry generate -d sheets -o models", "Write every model"},
                 {"registry generate -d sheets -o models -m acme", "Write one"}},
    .options = {options, mp_check_options, mp_source_options},
    .run = run_generate,
};
