// SPDX-License-Identifier: Apache-2.0
/* The `convert` command: shows or makes a change of schema version or syntax. */
#include "author/convert.h"

#include "base/text.h"
#include "shared/checks.h"

static const struct mp_option options[] = {
    {.name = "to",
     .value = "SCHEMA_VERSION",
     .help = "Such as relationships.meshery.io/v1beta3, or v1beta3 for every kind",
     .repeats = true},
    {.name = "output-format",
     .letter = 'o',
     .value = "FORMAT",
     .help = "Also change the files' format",
     .choices = "json|yaml"},
    {.name = "write", .help = "Make the changes"},
    {0},
};

struct totals {
    size_t considered, files, models_left;
    struct mp_buffer diff; /* for a report */
};

static int read_conversion(struct mp_conversion *out, struct mp_cli *cli, struct mp_error *err) {
    struct mp_strings targets = mp_cli_values(cli, "to");
    *out = (struct mp_conversion){.changes_syntax = mp_cli_given(cli, "output-format"),
                                  .syntax = mp_cli_syntax(cli, "output-format")};
    for (size_t i = 0; i < targets.count; i++)
        if (mp_conversion_add_target(out, targets.items[i], err) < 0)
            return -1;
    if (targets.count || out->changes_syntax)
        return 0;
    mp_error_format(err, MP_ERR_USAGE, "`meshpack convert` needs --to or -o");
    return mp_error_help(err, "give one such as --to relationships.meshery.io/v1beta3, or -o yaml");
}

static void show_changes(struct mp_cli *cli, struct totals *totals, struct mp_changes changes) {
    mp_changes_diff(&totals->diff, changes);
    if (mp_cli_for_people(cli)) {
        mp_cli_write(cli, totals->diff.data, totals->diff.len);
        mp_buffer_free(&totals->diff);
    }
    for (size_t i = 0; i < changes.count; i++) {
        const struct mp_change *change = &changes.items[i];
        struct mp_node *row = mp_node_append(mp_node_get(cli->result, "changes"), mp_node_new(&cli->arena, MP_OBJECT));
        mp_node_set_string(&cli->arena, row, "file", change->path);
        const char *action = change->before ? "edit" : "add";
        mp_node_set_string(&cli->arena, row, "change", change->text ? action : "remove");
    }
}

static int convert_model(struct mp_cli *cli, struct totals *totals, struct mp_package *package,
                         const struct mp_conversion *conversion, struct mp_error *err) {
    bool writes = mp_cli_given(cli, "write");
    if (writes && package->files.count && !package->files.items[0]->disk_path) {
        mp_error_format(err, MP_ERR_USAGE, "--write edits folders and files, and %s is an archive", package->display);
        return mp_error_help(err, "unpack it first, or leave out --write to see the diff");
    }
    struct mp_arena arena = {0};
    size_t findings_before = cli->findings.count;
    struct mp_converted converted = mp_convert(&arena, &cli->findings, package, conversion);
    mp_cli_count_package(cli, package);
    totals->considered += converted.considered;
    totals->files += converted.files;
    totals->models_left += cli->findings.count > findings_before;
    show_changes(cli, totals, converted.changes);
    int rc = writes ? mp_changes_apply(converted.changes, err) : 0;
    mp_arena_free(&arena);
    return rc;
}

/* On stderr, so that stdout is a patch. */
static void summarise(struct mp_cli *cli, const struct totals *totals) {
    if (totals->files && mp_cli_given(cli, "write"))
        mp_cli_say(cli, "Converted %zu file%s.", totals->files, mp_plural(totals->files));
    else if (totals->files)
        mp_cli_say(cli, "%zu file%s would change; add --write to convert.", totals->files, mp_plural(totals->files));
    else if (totals->considered)
        mp_cli_say(cli, "Nothing to change: %zu definition%s already in that form.", totals->considered,
                   totals->considered == 1 ? " is" : "s are");
    else if (!totals->models_left)
        mp_cli_say(cli, "Nothing to change: there is no definition of that kind.");
    if (totals->models_left)
        mp_cli_say(cli, "Left %zu model%s unchanged; mend the errors above first.", totals->models_left,
                   mp_plural(totals->models_left));
}

static int run(struct mp_cli *cli, struct mp_error *err) {
    struct mp_conversion conversion;
    const struct mp_catalog *catalog = NULL;
    if (read_conversion(&conversion, cli, err) < 0 || mp_cli_open(&catalog, cli, cli->args.items[0], err) < 0)
        return -1;
    struct totals totals = {0};
    int rc = 0;
    mp_node_ensure(&cli->arena, cli->result, "changes", MP_ARRAY);
    for (size_t i = 0; rc == 0 && i < mp_catalog_count(catalog); i++) {
        struct mp_package *package = NULL;
        if (mp_catalog_count(catalog) > 1 && mp_catalog_is_archive(catalog, i)) {
            mp_cli_say(cli, "Left out %s: it is an archive, which cannot be edited.", mp_catalog_display(catalog, i));
            continue;
        }
        if (mp_catalog_load(&package, catalog, i, err) == 0) {
            rc = convert_model(cli, &totals, package, &conversion, err);
        } else if (mp_catalog_count(catalog) > 1) {
            mp_cli_pass_over(cli, mp_catalog_display(catalog, i), err);
            totals.models_left++;
        } else {
            rc = -1;
        }
        mp_package_free(package);
    }
    mp_cli_count(cli, "converted", totals.files);
    mp_node_set_bool(&cli->arena, cli->result, "written", rc == 0 && totals.files && mp_cli_given(cli, "write"));
    mp_node_set_string(&cli->arena, cli->result, "diff", mp_buffer_text(&totals.diff));
    mp_buffer_free(&totals.diff);
    if (rc == 0 && mp_cli_for_people(cli))
        summarise(cli, &totals);
    return rc;
}

const struct mp_command mp_command_convert = {
    .name = "convert",
    .group = MP_GROUP_AUTHOR,
    .summary = "Move definitions to another schema version, or between JSON and YAML",
    .usage = "SOURCE",
    .description = "Prints a unified diff, and edits only with --write. --to picks the kind of definition that "
                   "changes; -o alone changes every kind. Unknown fields and key order survive, and so do layout and "
                   "comments unless the format changes.",
    .examples = {{"convert demo --to relationships.meshery.io/v1beta3", "Show the diff"},
                 {"convert demo --to v1beta2 --write", "Move every kind to v1beta2"},
                 {"convert demo -o yaml --write", "Turn the files into YAML"}},
    .options = {options, mp_source_options},
    .min_args = 1,
    .max_args = 1,
    .run = run,
};
