// SPDX-License-Identifier: Apache-2.0
/* Gives a command the options that meshpack.yaml sets. */
#include "project.h"

#include "arguments.h"
#include "base/fs.h"
#include "base/text.h"
#include "import/scope.h"
#include "model/identity.h"
#include "rules.h"
#include "sheets/workbook.h"
#include "source/fetch.h"
#include "source/project.h"
#include "source/source.h"

#include <string.h>

/* What the command works on. With none, or a remote one, the search starts in the current folder. */
static struct mp_strings sources_of(struct mp_cli *cli) {
    static const char *const naming_options[] = {"file", "directory"};
    struct mp_strings named = cli->args, sources = {0};
    if (mp_text_equal(cli->command->name, "diff") && named.count)
        named = (struct mp_strings){named.items + named.count - 1, 1};
    else if (!mp_text_equal(cli->command->name, "validate") && named.count)
        named.count = 1;
    for (size_t i = 0; !named.count && i < MP_COUNT(naming_options); i++)
        if (mp_cli_declares(cli, naming_options[i]))
            named = mp_cli_values(cli, naming_options[i]);
    const char *parent = mp_cli_has(cli, "path") ? mp_cli_value(cli, "path") : "";
    for (size_t i = 0; i < named.count; i++)
        if (!mp_source_is_remote(named.items[i]))
            MP_PUSH(&cli->arena, &sources, mp_path_join(&cli->arena, parent, named.items[i]));
    if (!sources.count)
        MP_PUSH(&cli->arena, &sources, ".");
    return sources;
}

static int find_file(const char **out, struct mp_cli *cli, struct mp_error *err) {
    struct mp_strings sources = sources_of(cli);
    for (size_t i = 0; i < sources.count; i++) {
        const char *path = NULL;
        if (mp_project_find(&path, &cli->arena, sources.items[i], err) < 0)
            return -1;
        if (i > 0 && !mp_text_equal(path, *out)) {
            mp_error_format(err, MP_ERR_USAGE, "%s has %s, but %s has %s", sources.items[0],
                            *out ? *out : "no project file", sources.items[i], path ? path : "no project file");
            return mp_error_help(err, "check them in separate runs, or add --no-project");
        }
        *out = path;
    }
    return 0;
}

/* NULL if the command lacks the option, or the command line has it, even as --strict=false. */
static const struct mp_option *open_option(const struct mp_cli *cli, const struct mp_setting *setting) {
    for (size_t i = 0; i < cli->given.count && !cli->given.items[i].from_project; i++)
        if (mp_text_equal(cli->given.items[i].name, setting->key))
            return NULL;
    for (size_t i = 0; i < cli->options.count; i++)
        if (mp_text_equal(cli->options.items[i].name, setting->key) &&
            cli->options.items[i].repeats == setting->is_list)
            return &cli->options.items[i];
    return NULL;
}

static int check_path(const struct mp_setting *setting, struct mp_error *err) {
    struct stat status;
    bool exists = stat(setting->value, &status) == 0;
    if (exists && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode))
        return mp_error_set(err, MP_ERR_USAGE, "%s is neither a file nor a folder", setting->value);
    if (!exists) {
        mp_error_format(err, MP_ERR_USAGE, "%s does not exist", setting->value);
        return mp_error_help(err, "%s",
                             setting->is_list ? "a path in this file starts from the file's own folder"
                                              : "make it with `meshpack validate --update-baseline`");
    }
    if (!mp_workbook_is_folder(setting->value))
        return 0;
    mp_error_format(err, MP_ERR_USAGE, "%s holds sheets, whose addresses could be sent your credentials",
                    setting->value);
    return mp_error_help(err, "name the models that `meshpack registry generate` makes of them");
}

static int check_setting(struct mp_cli *cli, const struct mp_option *option, const struct mp_setting *setting,
                         const char *project, struct mp_error *err) {
    bool is_baseline = mp_text_equal(setting->key, "baseline");
    if (is_baseline && mp_cli_has(cli, "update-baseline"))
        return mp_project_check_written(&cli->arena, project, setting->value, err);
    if (is_baseline || mp_text_equal(setting->key, "with"))
        return check_path(setting, err);
    struct mp_strings ids = mp_text_split(&cli->arena, setting->value, ',');
    for (size_t i = 0; mp_text_equal(setting->key, "disable") && i < ids.count; i++)
        if (mp_cli_check_disabling(cli, ids.items[i], err) < 0)
            return -1;
    return option->choices ? mp_cli_check_choice(cli, option, setting->value, err) : 0;
}

int mp_cli_apply_project(struct mp_cli *cli, struct mp_error *err) {
    const char *path = NULL;
    struct mp_settings settings = {0};
    struct mp_strings applied = {0};
    if (!mp_cli_declares(cli, "no-project") || mp_cli_given(cli, "no-project"))
        return 0;
    if (find_file(&path, cli, err) < 0)
        return -1;
    if (!path)
        return 0;
    mp_node_set_string(&cli->arena, cli->result, "project", path);
    if (mp_project_read(&settings, &cli->arena, path, err) < 0)
        return -1;
    for (size_t i = 0; i < settings.count; i++) {
        const struct mp_setting *setting = &settings.items[i];
        const struct mp_option *option = open_option(cli, setting);
        if (!option)
            continue;
        if (check_setting(cli, option, setting, path, err) < 0)
            return mp_error_wrap(err, "%s", setting->place);
        MP_PUSH(&cli->arena, &cli->given, (struct mp_given_option){option->name, setting->value, true});
        MP_PUSH(&cli->arena, &applied,
                mp_arena_printf(&cli->arena, "--%s%s%s", option->name, option->value ? " " : "",
                                option->value ? setting->value : ""));
    }
    cli->strict = mp_cli_has(cli, "strict");
    if (applied.count && mp_cli_for_people(cli) && !mp_cli_has(cli, "quiet"))
        mp_cli_say(cli, "note: %s adds %s", path, mp_text_join(&cli->arena, &applied, " "));
    return 0;
}

int mp_cli_check_project_scope(struct mp_cli *cli, const struct mp_scope *scope, const struct mp_catalog *catalog,
                               struct mp_error *err) {
    if (!mp_cli_given(cli, "scope") || mp_cli_typed(cli, "scope"))
        return 0;
    const char *file = mp_node_string(cli->result, "project"), *folder = mp_path_folder(&cli->arena, file);
    struct mp_catalog *project = NULL;
    folder = *folder ? folder : ".";
    /* For a source of folders, the project's archives are builds or backups, which may hold deleted models. */
    bool counts_archives = !mp_catalog_folder(catalog);
    for (size_t i = 0; i < mp_catalog_count(catalog); i++)
        counts_archives |= mp_catalog_is_archive(catalog, i);
    if (mp_source_open(&project, folder, &(struct mp_source_options){0}, err) < 0)
        return mp_error_wrap(err, "cannot tell which models the scope of %s is for", file);
    struct mp_map names = {0};
    for (size_t i = 0; i < mp_catalog_count(catalog); i++)
        mp_map_put(&cli->arena, &names, mp_catalog_identity(&cli->arena, catalog, i).name, catalog);
    int rc = 0;
    for (size_t i = 0; rc == 0 && i < mp_catalog_count(project); i++) {
        if (!counts_archives && mp_catalog_is_archive(project, i))
            continue;
        const char *name = mp_catalog_identity(&cli->arena, project, i).name;
        if (!*name || mp_map_get(&names, name) || !mp_scope_covers(scope, name))
            continue;
        mp_error_format(err, MP_ERR_USAGE,
                        "the scope of %s also covers %s, which %s lacks, so it would pass for deleted", file,
                        mp_catalog_display(project, i), cli->args.items[0]);
        rc = mp_error_help(err, "name the whole catalog, or give this part its own --scope");
    }
    mp_catalog_free(project);
    return rc;
}
