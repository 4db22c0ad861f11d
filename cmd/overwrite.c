// SPDX-License-Identifier: Apache-2.0
/* Keeps the outputs of every command from replacing what the command reads. */
#include "overwrite.h"

#include "base/fs.h"
#include "base/outfile.h"
#include "base/text.h"
#include "model/catalog.h"
#include "model/home.h"
#include "model/ignore.h"
#include "sheets/workbook.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Every other option that takes a FILE or a SOURCE names an input. */
static const char *const output_options[] = {"output", "save-design", NULL};

static struct mp_strings inputs_of(struct mp_arena *arena, struct mp_cli *cli) {
    struct mp_strings inputs = {0};
    const char *parent = mp_cli_has(cli, "path") ? mp_cli_value(cli, "path") : "";
    for (size_t i = 0; i < cli->args.count; i++)
        MP_PUSH(arena, &inputs, mp_path_join(arena, parent, cli->args.items[i]));
    if (!cli->args.count && mp_text_equal(cli->command->usage, "[SOURCE...]"))
        MP_PUSH(arena, &inputs, ".");
    if (mp_node_get(cli->result, "project"))
        MP_PUSH(arena, &inputs, mp_node_string(cli->result, "project"));
    for (size_t i = 0; i < cli->options.count; i++) {
        const struct mp_option *option = &cli->options.items[i];
        bool takes_path = mp_text_equal(option->value, "FILE") || mp_text_equal(option->value, "SOURCE") ||
                          mp_text_equal(option->name, "directory");
        if (!takes_path || mp_text_in(option->name, output_options))
            continue;
        struct mp_strings values = mp_cli_values(cli, option->name);
        for (size_t k = 0; k < values.count; k++)
            MP_PUSH(arena, &inputs, values.items[k]);
    }
    return inputs;
}

/* What lies below `folder` of the real path `file`, or NULL if it is elsewhere. */
static const char *path_below(const char *file, const char *folder) {
    char real[PATH_MAX];
    if (!realpath(folder, real) || !mp_path_within(file, real))
        return NULL;
    const char *below = file + strlen(real);
    return *below == '/' ? below + 1 : below;
}

/* A model that cannot be loaded may own the file, so that counts as yes. */
static bool model_has_file(const struct mp_catalog *catalog, size_t index, const char *file) {
    struct mp_package *package = NULL;
    struct mp_error ignored;
    if (mp_catalog_load(&package, catalog, index, &ignored) < 0)
        return true;
    bool found = false;
    for (size_t i = 0; !found && i < package->files.count; i++) {
        const struct mp_file *own = package->files.items[i];
        found = own->role != MP_FILE_SKIPPED && own->disk_path && mp_fs_same_file(own->disk_path, file);
    }
    mp_package_free(package);
    return found;
}

/* A file that the folder's models leave out, such as an earlier report or archive, is no part of the source. */
static bool folder_has_file(struct mp_arena *arena, const char *folder, const char *file) {
    static const char *const layout_files[] = {"oci-layout", "index.json", "manifest.json", NULL};
    const char *below = path_below(file, folder);
    if (!below || mp_text_ends_with(below, ".tar"))
        return false;
    if (mp_fs_exists(mp_path_join(arena, folder, "oci-layout")))
        return mp_text_in(below, layout_files) || mp_path_within(below, "blobs");
    if (mp_is_settings_file(mp_path_base(below)) || (mp_names_sheet(below) && mp_workbook_is_folder(folder)))
        return true;
    struct mp_catalog *catalog = NULL;
    struct mp_error ignored;
    if (mp_catalog_open_path(&catalog, folder, &ignored) < 0)
        return true;
    bool found = false;
    for (size_t i = 0; !found && i < mp_catalog_count(catalog); i++)
        found = path_below(file, mp_catalog_display(catalog, i)) && model_has_file(catalog, i, file);
    mp_catalog_free(catalog);
    return found;
}

static int check_output(const char *path, void *cli, struct mp_error *err) {
    char file[PATH_MAX];
    struct stat status;
    if (stat(path, &status) < 0 || !S_ISREG(status.st_mode) || !realpath(path, file))
        return 0;
    struct mp_arena arena = {0};
    struct mp_strings inputs = inputs_of(&arena, cli);
    const char *help = NULL;
    for (size_t i = 0; !help && i < inputs.count; i++) {
        const char *input = mp_text_equal(inputs.items[i], "-") ? "/dev/stdin" : inputs.items[i];
        /* One file of a model is checked together with the rest of that model. */
        const char *folder = mp_fs_is_folder(input) ? input : mp_model_home(&arena, input);
        if (mp_fs_same_file(input, file))
            help = "name another file";
        else if (folder && folder_has_file(&arena, folder, file))
            help = "name another file; if this one is an earlier output, remove it first";
    }
    mp_arena_free(&arena);
    if (!help)
        return 0;
    mp_error_format(err, MP_ERR_USAGE, "the output would replace its own source, %s", path);
    return mp_error_help(err, "%s", help);
}

int mp_cli_protect_inputs(struct mp_cli *cli, struct mp_error *err) {
    mp_outfile_set_guard(check_output, cli);
    for (size_t i = 0; i < cli->given.count; i++) {
        const struct mp_given_option *option = &cli->given.items[i];
        const char *path = mp_text_in(option->name, output_options) ? option->value : NULL;
        if (mp_text_equal(option->name, "report") && strchr(option->value, '='))
            path = strchr(option->value, '=') + 1;
        if (path && check_output(path, cli, err) < 0)
            return -1;
    }
    return 0;
}
