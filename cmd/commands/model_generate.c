// SPDX-License-Identifier: Apache-2.0
/* `meshpack model generate` without a NAME writes and imports the models of CSV sheets or of a template. */
#include "base/fs.h"
#include "shared/checks.h"
#include "shared/connect.h"
#include "shared/import_common.h"
#include "shared/sheets.h"

#include <string.h>

static const struct mp_option options[] = {
    {.name = "file",
     .letter = 'f',
     .value = "SOURCE",
     .help = "A folder of sheets; or with --template, CRDs or a chart"},
    {.name = "template", .letter = 't', .value = "FILE", .help = "JSON or YAML with the cells of one models row"},
    {.name = "skip-registration", .help = "Only write the models"},
    {.name = "register", .letter = 'r', .help = "The same, as earlier releases of mesheryctl call it"},
    {.name = "path", .letter = 'p', .value = "DIR", .help = "Where the models go", .fallback = "."},
    {0},
};

static int read_book(struct mp_cli_sheets *run, const struct mp_cli *cli, const char *source, struct mp_error *err) {
    const char *template = mp_cli_value(cli, "template");
    if (mp_workbook_is_folder(source)) {
        if (template)
            return mp_error_set(err, MP_ERR_USAGE, "%s holds sheets, which need no --template", source);
        return mp_workbook_read_folder(&run->book, source, &run->findings, err);
    }
    if (template)
        return mp_sheet_read_template(&run->book.tables[MP_SHEET_MODELS], template, source, err);
    if (!strstr(source, "://") && !mp_fs_exists(source))
        return mp_error_set(err, MP_ERR_USAGE, "%s does not exist", source);
    mp_error_format(err, MP_ERR_USAGE,
                    "the source is no folder with a models sheet, and there is no NAME or --template");
    return mp_error_help(err, "give the folder of the .csv files; for CRDs or a chart, add --template FILE or run "
                              "`meshpack generate NAME --from SOURCE`");
}

static int generate(struct mp_cli_sheets *run, struct mp_cli *cli, const char *source, struct mp_error *err) {
    const char *display = mp_cli_given(cli, "template") ? mp_cli_value(cli, "template") : source;
    if (read_book(run, cli, source, err) < 0 || mp_cli_sheets_make(run, cli, display, err) < 0)
        return -1;
    bool only_writes = mp_cli_given(cli, "skip-registration") || mp_cli_given(cli, "register");
    int rc = only_writes ? mp_cli_sheets_check(run, cli, err) : mp_cli_import(cli, run->catalog, display, err);
    if (rc < 0 || cli->status || mp_cli_fails(cli, &cli->findings))
        return rc;
    return mp_cli_sheets_write(run, cli, err);
}

static int run_generate(struct mp_cli *cli, struct mp_error *err) {
    const char *source = cli->args.count ? cli->args.items[0] : mp_cli_value(cli, "file");
    if (!source) {
        mp_error_format(err, MP_ERR_USAGE, "`meshpack model generate` needs -f SOURCE");
        return mp_error_help(err, "see `meshpack model generate --help`");
    }
    struct mp_cli_sheets run = {.sheets = {.output = mp_cli_value(cli, "path")}};
    int rc = generate(&run, cli, source, err);
    mp_cli_sheets_free(&run);
    return rc;
}

const struct mp_command mp_command_model_generate = {
    .name = "model generate",
    .group = MP_GROUP_AUTHOR,
    .summary = "Import and write the models of CSV sheets, or of a URL and a template",
    .usage = "[-f] SOURCE",
    .description = "This is mesheryctl's form. With a NAME and -f, the command is `meshpack generate`.",
    .examples = {{"model generate -f sheets --skip-registration", "Write the models of a folder of sheets"},
                 {"model generate -f https://example.com/crds.yaml -t acme.json", "Import and write one model"}},
    .options = {options, mp_import_options, mp_session_options, mp_target_options, mp_check_options, mp_server_options,
                mp_source_options},
    .max_args = 1,
    .run = run_generate,
};
