// SPDX-License-Identifier: Apache-2.0
/* `meshpack push`: validates a model and uploads it to an OCI registry. */
#include "base/text.h"
#include "checks.h"

struct push {
    struct mp_source source;
    struct mp_reference target;
    struct mp_source_options options;
};

/* Comparing pointers is enough: a file that needs no conversion is packed without a copy. Both lists are sorted. */
static bool is_packed_as_it_is(struct mp_entries source, struct mp_entries packed) {
    bool same = source.count == packed.count;
    for (size_t i = 0; same && i < source.count; i++)
        same = source.items[i].data == packed.items[i].data &&
               mp_text_ends_with(source.items[i].path, packed.items[i].path);
    return same;
}

/* An image that a server takes whole goes up as it is, so that its digest stays; the rest is packed as by `build`. */
static int choose_image(struct mp_image *out, struct mp_cli *cli, const struct mp_source *source,
                        const struct mp_package *package, struct mp_error *err) {
    bool is_image = source->archive.image && source->archive.image->has_diff_ids;
    struct mp_entries packed = mp_package_entries(&cli->arena, package);
    if (is_image && is_packed_as_it_is(source->archive.entries, packed)) {
        *out = *source->archive.image;
        return 0;
    }
    if (is_image)
        mp_cli_say(cli, "Packing %s anew, with another digest: some of its files are converted or left out",
                   source->display);
    struct mp_image_options options;
    if (mp_cli_image_options(&options, cli, err) < 0)
        return -1;
    return mp_image_make(out, &cli->arena, packed, package->name, package->version, &options, err);
}

static int push_model(struct mp_cli *cli, struct mp_package *package, bool passed, void *context,
                      struct mp_error *err) {
    struct push *push = context;
    if (!passed)
        return 0;
    if (!package->model || package->lone_file) {
        mp_error_format(err, MP_ERR_INVALID, "%s is not a whole model", push->source.display);
        return mp_error_help(err, "give the model's folder or archive");
    }
    mp_cli_show_findings(cli);
    if (!push->target.tag && !push->target.digest.text[0])
        push->target.tag = mp_image_tag(&cli->arena, package->version);
    struct mp_remote_options remote = mp_source_remote_options(&push->options);
    struct mp_image image;
    struct mp_push_result result;
    if (choose_image(&image, cli, &push->source, package, err) < 0 ||
        mp_remote_push(&result, &image, &push->target, mp_cli_given(cli, "force"), &remote, err) < 0)
        return -1;

    const char *pinned = mp_reference_pinned(&cli->arena, &push->target, &image.manifest.digest);
    mp_node_set_string(&cli->arena, cli->result, "reference", pinned);
    mp_node_set_string(&cli->arena, cli->result, "tag", push->target.tag);
    mp_node_set_string(&cli->arena, cli->result, "digest", image.manifest.digest.text);
    mp_node_set_bool(&cli->arena, cli->result, "unchanged", result.unchanged);
    mp_cli_count(cli, "uploadedBlobs", result.uploaded_blobs);
    mp_cli_count(cli, "skippedBlobs", result.skipped_blobs);
    mp_cli_say(cli, "%s %s", result.unchanged ? "Already up to date:" : "Pushed",
               mp_reference_text(&cli->arena, &push->target));
    mp_cli_line(cli, "%s", pinned);
    return 0;
}

/* --username is the target's: a source in another registry gets only what Docker holds for it. */
static int open_source(struct push *push, struct mp_cli *cli, const char *source, struct mp_error *err) {
    struct mp_source_options options = push->options;
    struct mp_reference from;
    struct mp_error ignored;
    if (mp_reference_parse(&from, &cli->arena, source, &ignored) < 0 || !mp_text_equal(from.host, push->target.host))
        options.username = options.password = NULL;
    if (mp_source_read(&push->source, source, &options, err) < 0)
        return -1;
    if (mp_catalog_count(push->source.catalog) == 1)
        return 0;
    mp_error_format(err, MP_ERR_USAGE, "%s holds %zu models, and a tag names one", push->source.display,
                    mp_catalog_count(push->source.catalog));
    return mp_error_help(err, "name one, such as %s", mp_catalog_display(push->source.catalog, 0));
}

static int run(struct mp_cli *cli, struct mp_error *err) {
    struct push push = {0};
    bool ok = mp_reference_parse(&push.target, &cli->arena, cli->args.items[1], err) == 0 &&
              mp_cli_source_options(&push.options, cli, err) == 0 &&
              open_source(&push, cli, cli->args.items[0], err) == 0 &&
              mp_cli_check_each(cli, push.source.catalog, push_model, &push, err) == 0;
    mp_catalog_free(push.source.catalog);
    return ok ? 0 : -1;
}

static const struct mp_option options[] = {
    {.name = "force", .help = "Move a tag that names other content"},
    {.name = "compression",
     .value = "LEVEL",
     .help = "How to pack a source that is no image yet",
     .choices = "fast|best",
     .fallback = "fast"},
    {0},
};

const struct mp_command mp_command_push = {
    .name = "push",
    .group = MP_GROUP_RELEASE,
    .summary = "Validate a model and upload it to an OCI registry",
    .usage = "SOURCE oci://HOST/REPOSITORY[:TAG]",
    .description = "The tag defaults to the model's version. An image that needs no conversion keeps its digest; any "
                   "other source is packed as `build` would. Standard output is the pinned reference alone, ready for "
                   "a signing tool.\n"
                   "Credentials come from --username, else from Docker's config.json and its credential helpers.",
    .examples = {{"push demo-v0-1-0.tar oci://ghcr.io/acme/demo", "Publish as the tag v0.1.0"},
                 {"push demo/v0.1.0 oci://ghcr.io/acme/demo:latest --force", "Move a tag"}},
    .options = {options, mp_source_options, mp_check_options, mp_target_options},
    .min_args = 2,
    .max_args = 2,
    .run = run,
};
