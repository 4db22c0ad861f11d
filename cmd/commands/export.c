// SPDX-License-Identifier: Apache-2.0
/* The export command: writes a registered model to an archive. */
#include "browsing.h"
#include "checks.h"

#include "base/fs.h"
#include "base/outfile.h"
#include "base/text.h"
#include "meshery/export.h"

static const struct mp_option options[] = {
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

static int write_archive(struct mp_cli *cli, const struct mp_package *package, struct mp_error *err) {
    struct mp_arena *arena = &cli->arena;
    struct mp_export_options contents = {.syntax = mp_cli_syntax(cli, "output-format"),
                                         .without_components = mp_cli_given(cli, "discard-components"),
                                         .without_relationships = mp_cli_given(cli, "discard-relationships")};
    struct mp_image_options image;
    if (mp_cli_image_options(&image, cli, err) < 0)
        return -1;
    size_t components = contents.without_components ? 0 : package->components.count;
    size_t relationships = contents.without_relationships ? 0 : package->relationships.count;
    mp_cli_count(cli, "models", 1);
    mp_cli_count(cli, "components", components);
    mp_cli_count(cli, "relationships", relationships);
    if (package->connections.count > 0)
        mp_cli_count(cli, "connections", package->connections.count);

    bool as_image = mp_text_equal(mp_cli_value(cli, "output-type"), "oci");
    const char *name =
        mp_arena_printf(arena, "%s.tar%s", mp_export_file_name(arena, package->name), as_image ? "" : ".gz");
    const char *path = mp_path_join(arena, mp_cli_value(cli, "output-location"), name);
    struct mp_entries files = mp_export_files(arena, package, &contents);
    struct mp_buffer archive = {0};
    struct mp_digest digest;
    int rc;
    if (as_image)
        rc = mp_image_pack_entries(&archive, &digest, files, package->name, package->version, &image, err);
    else
        rc = mp_archive_write_tar_gz(&archive, files, image.created, err);
    if (rc == 0)
        rc = mp_outfile_write(path, archive.data, archive.len, err);
    size_t size = archive.len;
    mp_buffer_free(&archive);
    if (rc < 0)
        return -1;

    if (as_image)
        mp_node_set_string(arena, cli->result, "digest", digest.text);
    mp_node_set_string(arena, cli->result, "file", path);
    mp_node_set_integer(arena, cli->result, "size", (long long)size);
    size_t connections = package->connections.count;
    const char *more =
        connections ? mp_arena_printf(arena, ", %zu connection definition%s", connections, mp_plural(connections)) : "";
    mp_cli_line(cli, "Exported %s %s to %s (%s): %zu component%s, %zu relationship%s%s.", package->name,
                package->version, path, mp_text_size(arena, size), components, mp_plural(components), relationships,
                mp_plural(relationships), more);
    return 0;
}

static int run(struct mp_cli *cli, struct mp_error *err) {
    struct mp_browse_filter filter = {.version = mp_cli_value(cli, "version")};
    struct mp_client *client = NULL;
    struct mp_node *row = NULL;
    struct mp_package *package = NULL;
    size_t lost_icons = 0;
    mp_cli_name_or_id(&filter, &filter.name, cli->args.items[0]);
    if (mp_cli_connect(&client, cli, err) < 0)
        return -1;
    int rc = mp_cli_pick(&row, cli, client, MP_KIND_MODEL, &filter, err);
    if (rc == 0)
        rc = mp_export_load(&package, &lost_icons, client, mp_node_string(row, "id"), err);
    if (rc == 0 && lost_icons > 0)
        mp_cli_say(cli, "Left out %zu icon%s of %s that the server would not give", lost_icons, mp_plural(lost_icons),
                   package->name);
    if (rc == 0)
        rc = write_archive(cli, package, err);
    mp_package_free(package);
    mp_client_free(client);
    return rc;
}

const struct mp_command mp_command_export = {
    .name = "export",
    .group = MP_GROUP_REGISTRY,
    .summary = "Write a registered model to an archive",
    .usage = "NAME|ID",
    .description = "NAME is exact. The archive holds every definition, hidden ones and icons included, "
                   "also where the server's own export would lose some.",
    .examples = {{"export demo", "Write ./demo.tar"},
                 {"export demo -t json -o tar -l backups", "Write backups/demo.tar.gz, of JSON files"}},
    .options = {options, mp_server_options},
    .min_args = 1,
    .max_args = 1,
    .run = run,
};
