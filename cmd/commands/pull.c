// SPDX-License-Identifier: Apache-2.0
/* `meshpack pull`: downloads a model from an OCI registry, as an archive or as files. */
#include "base/fs.h"
#include "base/outfile.h"
#include "base/text.h"
#include "oci/extract.h"
#include "shared/checks.h"

/* An image is saved with its own blobs, unless Meshery could not read it so. */
static void make_archive(struct mp_buffer *out, struct mp_digest *digest, const struct mp_archive *archive,
                         const struct mp_package *model, struct mp_arena *arena) {
    if (!archive->image || !mp_image_suits_meshery(archive->image)) {
        mp_image_pack_entries(out, digest, archive->entries, model->name, model->version,
                              &(struct mp_image_options){0});
        return;
    }
    struct mp_image image = *archive->image;
    image.tag = mp_image_tag(arena, model->version);
    *digest = image.manifest.digest;
    mp_image_write(out, &image, model->name, mp_image_created(&image));
}

static int save(struct mp_cli *cli, const struct mp_source *source, const struct mp_package *model,
                struct mp_error *err) {
    const char *path = mp_cli_value(cli, "output");
    if (!path || mp_text_ends_with(path, "/") || mp_fs_is_folder(path))
        path =
            mp_path_join(&cli->arena, path ? path : "", mp_archive_file_name(&cli->arena, model->name, model->version));
    struct mp_buffer bytes = {0};
    struct mp_digest digest;
    make_archive(&bytes, &digest, &source->archive, model, &cli->arena);
    int rc = mp_outfile_write(path, bytes.data, bytes.len, err);
    if (rc == 0) {
        mp_node_set_string(&cli->arena, cli->result, "file", path);
        mp_node_set_integer(&cli->arena, cli->result, "size", (long long)bytes.len);
        mp_node_set_string(&cli->arena, cli->result, "digest", digest.text);
        mp_cli_line(cli, "Pulled %s to %s (%s)", source->pinned, path, mp_text_size(&cli->arena, bytes.len));
    }
    mp_buffer_free(&bytes);
    return rc;
}

static int write_outputs(struct mp_cli *cli, const struct mp_source *source, const struct mp_package *model,
                         struct mp_error *err) {
    if (!model->model) {
        mp_error_format(err, MP_ERR_INVALID, "%s holds no readable model definition", source->display);
        return mp_error_help(err, "check the reference; `meshpack validate` says what is wrong with it");
    }
    mp_node_set_string(&cli->arena, cli->result, "reference", source->pinned);
    mp_node_set_string(&cli->arena, cli->result, "name", model->name);
    mp_node_set_string(&cli->arena, cli->result, "version", model->version);
    const char *folder = mp_cli_value(cli, "extract");
    if (folder) {
        size_t count = source->archive.entries.count;
        if (mp_entries_extract(source->archive.entries, folder, err) < 0)
            return -1;
        mp_node_set_string(&cli->arena, cli->result, "folder", folder);
        mp_cli_line(cli, "Pulled %s to %s (%zu file%s)", source->pinned, folder, count, mp_plural(count));
        if (!mp_cli_given(cli, "output"))
            return 0;
    }
    return save(cli, source, model, err);
}

static int run(struct mp_cli *cli, struct mp_error *err) {
    if (mp_text_equal(mp_cli_value(cli, "output"), "-")) {
        mp_error_format(err, MP_ERR_USAGE, "pull does not write to standard output");
        return mp_error_help(err, "name a file, or give the reference itself to the next command as its SOURCE");
    }
    struct mp_reference reference;
    struct mp_source_options options;
    struct mp_source source = {0};
    struct mp_package *model = NULL;
    bool ok = mp_reference_parse(&reference, &cli->arena, cli->args.items[0], err) == 0 &&
              mp_cli_source_options(&options, cli, err) == 0 &&
              mp_source_read(&source, cli->args.items[0], &options, err) == 0 &&
              mp_catalog_peek(&model, source.catalog, 0, err) == 0 && write_outputs(cli, &source, model, err) == 0;
    mp_package_free(model);
    mp_catalog_free(source.catalog);
    return ok ? 0 : -1;
}

static const struct mp_option options[] = {
    {.name = "output", .letter = 'o', .value = "FILE", .help = "The archive to write, or a folder for it"},
    {.name = "extract",
     .value = "DIR",
     .help = "Unpack the model's files into this folder instead, overwriting nothing"},
    {0},
};

const struct mp_command mp_command_pull = {
    .name = "pull",
    .group = MP_GROUP_RELEASE,
    .summary = "Download a model from an OCI registry",
    .usage = "oci://HOST/REPOSITORY[:TAG][@DIGEST]",
    .description = "Checks every digest, and writes an archive that Meshery accepts. The tag defaults to `latest`, and "
                   "if there is none, the tags that exist are named. A "
                   "digest pins the content.",
    .examples = {{"pull oci://ghcr.io/acme/demo:v0.1.0", "Write demo-v0-1-0.tar"},
                 {"pull oci://ghcr.io/acme/demo:v0.1.0 --extract demo", "Get its files"}},
    .options = {options, mp_source_options},
    .min_args = 1,
    .max_args = 1,
    .run = run,
};
