// SPDX-License-Identifier: Apache-2.0
/* The `init` command: scaffolds a new model. */
#include "author/scaffold.h"
#include "base/fs.h"
#include "shared/checks.h"
#include "shared/styling.h"

static const struct mp_option options[] = {
    {.name = "version", .value = "VERSION", .help = "The model's version", .fallback = "v0.1.0"},
    {.name = "path", .letter = 'p', .value = "DIR", .help = "Where to make it", .fallback = "."},
    {.name = "output-format",
     .letter = 'o',
     .value = "FORMAT",
     .help = "How to write the files",
     .choices = "json|yaml",
     .fallback = "json"},
    {0},
};

static int run(struct mp_cli *cli, struct mp_error *err) {
    const char *name = cli->args.items[0], *version = mp_cli_value(cli, "version");
    struct mp_style style;
    if (mp_scaffold_check_names(name, version, err) < 0 || mp_cli_style(&style, cli, err) < 0)
        return -1;
    const char *folder = mp_path_join(&cli->arena, mp_cli_value(cli, "path"), mp_path_join(&cli->arena, name, version));
    if (mp_fs_exists(folder)) {
        mp_error_format(err, MP_ERR_INVALID, "%s already exists", folder);
        return mp_error_help(err, "choose another --version, or remove the folder first");
    }
    struct mp_changes files =
        mp_scaffold_files(&cli->arena, name, version, &style, mp_cli_syntax(cli, "output-format"));
    files.new_folder = folder;
    struct mp_package *package = NULL;
    if (mp_changes_apply(files, err) < 0 || mp_cli_check_one(&package, cli, folder, err) < 0)
        return -1;
    mp_package_free(package);

    mp_node_set_string(&cli->arena, cli->result, "folder", folder);
    struct mp_node *paths = mp_node_ensure(&cli->arena, cli->result, "files", MP_ARRAY);
    mp_cli_line(cli, "Created %s", folder);
    for (size_t i = 0; i < files.count; i++) {
        mp_node_append(paths, mp_node_new_string(&cli->arena, mp_path_join(&cli->arena, folder, files.items[i].path)));
        mp_cli_line(cli, "  %s", files.items[i].path);
    }
    mp_cli_line(cli, "Next: meshpack build %s", folder);
    return 0;
}

const struct mp_command mp_command_init = {
    .name = "init",
    .group = MP_GROUP_MAIN,
    .summary = "Scaffold a model that builds and imports as it is",
    .usage = "NAME",
    .description = "Writes NAME/VERSION with a model, two components and a relationship between them. NAME takes "
                   "lower-case letters, digits and dashes, and VERSION is semver.",
    .examples = {{"init demo", "Make demo/v0.1.0"}, {"init demo --version v1.0.0 -o yaml", "Make demo/v1.0.0 in YAML"}},
    .options = {options, mp_style_options},
    .min_args = 1,
    .max_args = 1,
    .run = run,
};
