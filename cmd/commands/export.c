// SPDX-License-Identifier: Apache-2.0
/* The export command: writes a registered model to an archive, or backs up all of them. */
#include "shared/browsing.h"
#include "shared/checks.h"
#include "shared/import_common.h"

#include "base/fs.h"
#include "base/outfile.h"
#include "base/text.h"
#include "import/backup.h"
#include "import/rules.h"
#include "meshery/export.h"

#include <string.h>

static const struct mp_option options[] = {
    {.name = "all", .help = "Write each model version to a checked file of its own, as JSON by default"},
    {.name = "scope", .value = "GLOB", .help = "With --all, only the models of these names", .repeats = true},
    {.name = "strict", .help = "With --all, fail if an archive lacks icons or would not import"},
    {.name = "output", .value = "FILE", .help = "The file to write (default: NAME.tar)"},
    {.name = "output-format",
     .letter = 't',
     .value = "FORMAT",
     .help = "How to write the definitions",
     .choices = "json|yaml",
     .fallback = "yaml"},
    {.name = "output-type",
     .letter = 'o',
     .value = "TYPE",
     .help = "An image (NAME.tar) or NAME.tar.gz",
     .choices = "oci|tar",
     .fallback = "oci"},
    {.name = "output-location", .letter = 'l', .value = "DIR", .help = "The folder to write to", .fallback = "./"},
    {.name = "discard-components", .letter = 'c', .help = "Leave the components out"},
    {.name = "discard-relationships", .letter = 'r', .help = "Leave the relationships out"},
    {.name = "version", .value = "VERSION", .help = "The model's version, where several are registered"},
    {.name = "page",
     .letter = 'p',
     .value = "N",
     .help = "Accepted as mesheryctl does; the whole model is always exported"},
    {0},
};

/* One model on its way to a file. */
struct export {
    struct mp_package *package;
    struct mp_export_options contents;
    const char *path;
    struct mp_buffer archive;
    struct mp_digest digest;
};

static bool writes_image(const struct mp_cli *cli) {
    return mp_text_equal(mp_cli_value(cli, "output-type"), "oci");
}

static int pack(struct export *export, struct mp_cli *cli, struct mp_error *err) {
    struct mp_package *package = export->package;
    struct mp_image_options image;
    if (mp_cli_image_options(&image, cli, err) < 0)
        return -1;
    struct mp_entries files = mp_export_files(&package->arena, package, &export->contents);
    if (!writes_image(cli))
        mp_archive_write_tar_gz(&export->archive, files, image.created);
    else
        mp_image_pack_entries(&export->archive, &export->digest, files, package->name, package->version, &image);
    return 0;
}

/* Writes the file, and describes it in `result`. */
static int save(struct mp_node *result, const struct export *export, struct mp_cli *cli, struct mp_error *err) {
    struct mp_arena *arena = &cli->arena;
    const struct mp_package *package = export->package;
    size_t components = export->contents.without_components ? 0 : package->components.count;
    size_t relationships = export->contents.without_relationships ? 0 : package->relationships.count;
    size_t connections = package->connections.count, size = export->archive.len;
    mp_cli_count(cli, "models", 1);
    mp_cli_count(cli, "components", components);
    mp_cli_count(cli, "relationships", relationships);
    if (connections > 0)
        mp_cli_count(cli, "connections", connections);
    if (mp_outfile_write(export->path, export->archive.data, size, err) < 0)
        return -1;

    mp_node_set_string(arena, result, "name", package->name);
    mp_node_set_string(arena, result, "version", package->version);
    if (writes_image(cli))
        mp_node_set_string(arena, result, "digest", export->digest.text);
    mp_node_set_string(arena, result, "file", export->path);
    mp_node_set_integer(arena, result, "size", (long long)size);
    const char *more =
        connections ? mp_arena_printf(arena, ", %zu connection definition%s", connections, mp_plural(connections)) : "";
    mp_cli_line(cli, "Exported %s %s to %s (%s): %zu component%s, %zu relationship%s%s.", package->name,
                package->version, export->path, mp_text_size(arena, size), components, mp_plural(components),
                relationships, mp_plural(relationships), more);
    return 0;
}

/* The name and version of the model in a file, if it holds another than `package`. Else NULL. */
static const char *other_model_in(struct mp_cli *cli, const char *path, const struct mp_package *package) {
    struct mp_catalog *catalog = NULL;
    struct mp_package *held = NULL;
    struct mp_error ignored; /* a file that is no model is simply replaced */
    const char *other = NULL;
    if (mp_fs_is_file(path) && !mp_text_equal(path, "-") &&
        mp_source_open(&catalog, path, &(struct mp_source_options){0}, &ignored) == 0 &&
        mp_catalog_peek(&held, catalog, 0, &ignored) == 0 && held->model &&
        !(mp_text_equal(held->name, package->name) && mp_text_equal(held->version, package->version)))
        other = mp_arena_printf(&cli->arena, "%s %s", held->name, held->version);
    mp_package_free(held);
    mp_catalog_free(catalog);
    return other;
}

/* Whether --output names a file, and not a folder. */
static bool names_file(const struct mp_cli *cli) {
    const char *output = mp_cli_value(cli, "output");
    return output && !mp_cli_given(cli, "all") && !mp_text_ends_with(output, "/") && !mp_fs_is_folder(output);
}

static const char *output_folder(const struct mp_cli *cli) {
    return mp_cli_value(cli, mp_cli_given(cli, "output") ? "output" : "output-location");
}

static const char *path_of(struct mp_cli *cli, const char *stem) {
    const char *name = mp_arena_printf(&cli->arena, "%s.tar%s", stem, writes_image(cli) ? "" : ".gz");
    return mp_path_join(&cli->arena, output_folder(cli), name);
}

static int export_one(struct mp_cli *cli, struct mp_client *client, struct mp_error *err) {
    struct mp_browse_filter filter = {.version = mp_cli_value(cli, "version")};
    struct export export = {.contents = {.syntax = mp_cli_syntax(cli, "output-format"),
                                         .without_components = mp_cli_given(cli, "discard-components"),
                                         .without_relationships = mp_cli_given(cli, "discard-relationships")}};
    struct mp_node *row = NULL;
    size_t lost_icons = 0;
    mp_cli_name_or_id(&filter, &filter.name, cli->args.items[0]);
    if (mp_cli_pick(&row, cli, client, MP_KIND_MODEL, &filter, err) < 0 ||
        mp_export_load(&export.package, &lost_icons, client, mp_node_string(row, "id"), err) < 0)
        return -1;
    const char *name = export.package->name;
    if (lost_icons > 0)
        mp_cli_say(cli, "Left out %zu icon%s of %s that the server would not give", lost_icons, mp_plural(lost_icons),
                   name);
    export.path = names_file(cli) ? mp_cli_value(cli, "output") : path_of(cli, mp_export_file_name(&cli->arena, name));
    const char *other = other_model_in(cli, export.path, export.package);
    if (other)
        mp_cli_say(cli,
                   "warning: replacing %s, which holds %s; --output names another file, and --all gives each "
                   "version its own",
                   export.path, other);
    int rc = pack(&export, cli, err) < 0 ? -1 : save(cli->result, &export, cli, err);
    mp_buffer_free(&export.archive);
    mp_package_free(export.package);
    return rc;
}

/* The name that `build` gives, numbered if another model has it. Lower case keeps names apart on any file system. */
static const char *unused_path(struct mp_cli *cli, struct mp_map *taken, const struct mp_package *package) {
    struct mp_arena *arena = &cli->arena;
    const char *name = mp_text_lower(arena, mp_archive_file_name(arena, package->name, package->version));
    const char *stem = mp_export_file_name(arena, mp_arena_strndup(arena, name, strlen(name) - strlen(".tar")));
    const char *path = path_of(cli, stem);
    for (size_t number = 2; mp_map_get(taken, path) || other_model_in(cli, path, package); number++)
        path = path_of(cli, mp_arena_printf(arena, "%s-%zu", stem, number));
    mp_map_put(arena, taken, path, path);
    return path;
}

static void warn_if_invalid(struct mp_cli *cli, struct mp_package *copy, const char *path) {
    struct mp_findings findings = {0};
    mp_validate_errors(&findings, copy, mp_checker_validate_options(cli->checker));
    if (mp_findings_count(&findings, MP_SEVERITY_ERROR) > 0) {
        mp_findings_add(&cli->findings, &mp_rule_incomplete_backup, mp_at_name(path),
                        "%s %s is saved whole, but it fails validation, so `import` and `sync` will refuse it",
                        copy->name, copy->version);
        mp_findings_help(&cli->findings, "`meshpack validate` on this file shows why");
    }
    mp_findings_free(&findings);
}

/* This comes before the file is written, so that a bad file never replaces a good one. */
static int check_archive(const struct export *export, struct mp_cli *cli, struct mp_client *client, const char *id,
                         struct mp_error *err) {
    struct mp_package *copy = NULL;
    int rc = mp_backup_check_archive(&copy, &export->archive, export->path, client, id, err);
    if (rc == 0)
        warn_if_invalid(cli, copy, export->path);
    mp_package_free(copy);
    return rc;
}

static int export_checked(struct mp_cli *cli, struct mp_client *client, const struct mp_registered_model *model,
                          struct mp_map *taken, struct mp_error *err) {
    /* JSON is what a server reads best. The default of a single export is mesheryctl's. */
    struct export export = {.contents.syntax =
                                mp_cli_given(cli, "output-format") ? mp_cli_syntax(cli, "output-format") : MP_JSON};
    size_t lost_icons = 0;
    if (mp_export_load(&export.package, &lost_icons, client, model->id, err) < 0)
        return -1;
    export.path = unused_path(cli, taken, export.package);
    bool was_ignored = mp_backup_enable(export.package);
    struct mp_node *result = mp_node_new(&cli->arena, MP_OBJECT);
    bool saved = pack(&export, cli, err) == 0 && check_archive(&export, cli, client, model->id, err) == 0 &&
                 save(result, &export, cli, err) == 0;
    mp_buffer_free(&export.archive);
    mp_package_free(export.package);
    if (!saved)
        return -1;
    mp_node_set_bool(&cli->arena, result, "wasIgnored", was_ignored);
    mp_node_append(mp_node_get(cli->result, "archives"), result);
    if (was_ignored)
        mp_cli_say(cli, "Saved %s %s as enabled: it is ignored, and a server stores nothing of an ignored model",
                   model->name, model->version);
    if (lost_icons > 0) {
        mp_findings_add(&cli->findings, &mp_rule_incomplete_backup, mp_at_name(export.path),
                        "it leaves out %zu icon%s that the server would not give", lost_icons, mp_plural(lost_icons));
        mp_findings_help(&cli->findings, "keep the package that the model was imported from, to restore the icons too");
    }
    return 0;
}

/* A model that was deleted since an earlier export would come back with the folder. */
static int warn_of_other_archives(struct mp_cli *cli, const struct mp_map *taken, struct mp_error *err) {
    struct mp_arena *arena = &cli->arena;
    struct mp_strings names = {0}, others = {0};
    if (mp_fs_list(&names, arena, output_folder(cli), err) < 0)
        return -1;
    for (size_t i = 0; i < names.count; i++) {
        const char *path = mp_path_join(arena, output_folder(cli), names.items[i]);
        if ((mp_text_ends_with(path, ".tar") || mp_text_ends_with(path, ".tar.gz")) && !mp_map_get(taken, path))
            MP_PUSH(arena, &others, path);
    }
    if (others.count > 0)
        mp_cli_say(cli,
                   "warning: the folder also holds %zu archive%s that this run did not write, such as %s; "
                   "`import` and `sync` would read %s too",
                   others.count, mp_plural(others.count), others.items[0], others.count == 1 ? "it" : "them");
    return 0;
}

static int export_all(struct mp_cli *cli, struct mp_client *client, struct mp_error *err) {
    struct mp_scope scope;
    struct mp_registered_models models;
    struct mp_map taken = {0};
    struct mp_strings names = {0};
    if (mp_cli_scope(&scope, cli, err) < 0 ||
        mp_registered_find(&models, &cli->arena, client, (struct mp_model_filter){0}, err) < 0)
        return -1;
    mp_registered_sort(models);
    const struct mp_node *archives = mp_node_ensure(&cli->arena, cli->result, "archives", MP_ARRAY);
    mp_cli_count(cli, "models", 0);
    for (size_t i = 0; i < models.count; i++) {
        const struct mp_registered_model *model = &models.items[i];
        MP_PUSH(&cli->arena, &names, model->name);
        if ((scope.globs.count > 0 && !mp_scope_covers(&scope, model->name)) ||
            export_checked(cli, client, model, &taken, err) == 0)
            continue;
        if (err->kind != MP_ERR_INVALID)
            return mp_error_wrap(err, "exporting %s %s", model->name, model->version);
        mp_findings_add(&cli->findings, &mp_rule_changed, mp_at_name(mp_client_url(client)), "%s %s was not saved: %s",
                        model->name, model->version, err->message);
        mp_findings_help(&cli->findings, "%s", err->help);
    }
    if (taken.count == 0 && scope.globs.count > 0) {
        mp_error_format(err, MP_ERR_INVALID, "no model of %s is in the scope", mp_client_url(client));
        return mp_error_help(err, "letter case counts; `meshpack list` shows the names");
    }
    mp_cli_warn_of_unmatched_scope(cli, &scope, names);
    if (mp_fs_make_folders(output_folder(cli), err) < 0 || warn_of_other_archives(cli, &taken, err) < 0)
        return -1;
    size_t count = mp_node_count(archives);
    mp_cli_line(cli, "%zu model%s of %s saved in %s and checked", count, mp_plural(count), mp_client_url(client),
                output_folder(cli));
    return 0;
}

static int check_usage(const struct mp_cli *cli, struct mp_error *err) {
    static const char *const for_one_model[] = {"version", "discard-components", "discard-relationships"};
    bool all = mp_cli_given(cli, "all");
    if (all == (cli->args.count > 0)) {
        mp_error_format(err, MP_ERR_USAGE, "export takes %s",
                        all ? "a model or --all, not both" : "a model's NAME or ID, or --all");
        return mp_error_help(err, "`--all --scope GLOB` picks several models by name");
    }
    for (size_t i = 0; all && i < MP_COUNT(for_one_model); i++)
        if (mp_cli_given(cli, for_one_model[i]))
            return mp_error_set(err, MP_ERR_USAGE, "--%s does not go with --all, which saves every model whole",
                                for_one_model[i]);
    if (!all && mp_cli_typed(cli, "scope"))
        return mp_error_set(err, MP_ERR_USAGE, "--scope needs --all");
    if (mp_cli_given(cli, "output") && mp_cli_given(cli, "output-location"))
        return mp_error_set(err, MP_ERR_USAGE, "give --output or --output-location, not both");
    if (!*output_folder(cli) && (all || mp_cli_given(cli, "output")))
        return mp_error_set(err, MP_ERR_USAGE, "the place to write to is empty");
    return 0;
}

static int run(struct mp_cli *cli, struct mp_error *err) {
    struct mp_client *client = NULL;
    if (check_usage(cli, err) < 0 || mp_cli_connect(&client, cli, err) < 0)
        return -1;
    int rc = mp_cli_given(cli, "all") ? export_all(cli, client, err) : export_one(cli, client, err);
    mp_client_free(client);
    return rc;
}

const struct mp_command mp_command_export = {
    .name = "export",
    .group = MP_GROUP_REGISTRY,
    .summary = "Write a registered model, or all of them, to archives",
    .usage = "[NAME|ID]",
    .description = "NAME is exact. The archive holds every definition, hidden ones and icons included, "
                   "also where the server's own export would lose some.",
    .examples = {{"export demo", "Write ./demo.tar"},
                 {"export demo -t json -o tar -l backups", "Write backups/demo.tar.gz, of JSON files"},
                 {"export --all -l backups", "Back up a whole server"}},
    .options = {options, mp_server_options},
    .max_args = 1,
    .run = run,
};
