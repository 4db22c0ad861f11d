// SPDX-License-Identifier: Apache-2.0
/* `meshpack push`: validates a model, or each archive of a folder, and uploads it to an OCI registry. */
#include "base/fs.h"
#include "base/map.h"
#include "base/text.h"
#include "model/identity.h"
#include "shared/checks.h"

#include <string.h>

struct push {
    struct mp_source source;
    struct mp_reference target;
    struct mp_source_options options;
    bool is_folder_of_archives; /* each then gets a tag of its own */
    bool appends_name;          /* and a repository of its own, below the target */
};

/* Both lists are sorted. */
static bool is_packed_as_it_is(struct mp_entries source, struct mp_entries packed) {
    bool same = source.count == packed.count;
    for (size_t i = 0; same && i < source.count; i++) {
        const struct mp_entry *before = &source.items[i], *after = &packed.items[i];
        same = before->data && before->size == after->size && mp_text_ends_with(before->path, after->path) &&
               memcmp(before->data, after->data, after->size) == 0;
    }
    return same;
}

/* An image that a server takes whole goes up as it is, so that its digest stays; the rest is packed as by `build`. */
static int choose_image(struct mp_image *out, struct mp_cli *cli, const struct mp_source *source,
                        struct mp_package *package, struct mp_error *err) {
    bool is_image = source->archive.image && source->archive.image->has_diff_ids;
    struct mp_entries packed = mp_package_entries(&package->arena, package);
    if (is_image && mp_image_suits_meshery(source->archive.image) &&
        is_packed_as_it_is(source->archive.entries, packed)) {
        *out = *source->archive.image;
        return 0;
    }
    if (is_image)
        mp_cli_say(cli, "Packing %s anew, with another digest: a server would not take all of it as it is",
                   source->display);
    struct mp_image_options options;
    if (mp_cli_image_options(&options, cli, err) < 0)
        return -1;
    mp_image_make(out, &package->arena, packed, package->name, package->version, &options);
    return 0;
}

static struct mp_reference target_of(struct mp_arena *arena, const struct push *push,
                                     const struct mp_package *package) {
    struct mp_reference target = push->target;
    if (push->appends_name)
        target.repository =
            mp_arena_printf(arena, "%s/%s", target.repository, mp_repository_name(arena, package->name));
    if (!target.tag && !target.digest.text[0])
        target.tag = mp_image_tag(arena, package->version);
    return target;
}

static int upload(struct mp_cli *cli, const struct push *push, const struct mp_source *source,
                  struct mp_package *package, struct mp_error *err) {
    struct mp_arena *arena = &cli->arena;
    struct mp_reference target = target_of(arena, push, package);
    struct mp_remote_options remote = mp_source_remote_options(&push->options);
    struct mp_image image;
    struct mp_push_result pushed;
    if (choose_image(&image, cli, source, package, err) < 0 ||
        mp_remote_push(&pushed, &image, &target, mp_cli_given(cli, "force"), &remote, err) < 0)
        return -1;

    struct mp_node *result = cli->result;
    if (push->is_folder_of_archives) {
        result = mp_node_append(mp_node_get(result, "images"), mp_node_new(arena, MP_OBJECT));
        mp_node_set_string(arena, result, "file", package->display);
    }
    const char *pinned = mp_reference_pinned(arena, &target, &image.manifest.digest);
    mp_node_set_string(arena, result, "reference", pinned);
    mp_node_set_string(arena, result, "tag", target.tag);
    mp_node_set_string(arena, result, "digest", image.manifest.digest.text);
    mp_node_set_bool(arena, result, "unchanged", pushed.unchanged);
    if (*pushed.unchecked) {
        mp_node_set_string(arena, result, "unchecked", mp_arena_strdup(arena, pushed.unchecked));
        mp_cli_say(cli, "warning: %s", pushed.unchecked);
    }
    mp_cli_count(cli, "uploadedBlobs", pushed.uploaded_blobs);
    mp_cli_count(cli, "skippedBlobs", pushed.skipped_blobs);
    mp_cli_say(cli, "%s %s", pushed.unchanged ? "Already up to date:" : "Pushed", mp_reference_text(arena, &target));
    mp_cli_line(cli, "%s", pinned);
    return 0;
}

static int push_model(struct mp_cli *cli, struct mp_package *package, bool passed, void *context,
                      struct mp_error *err) {
    const struct push *push = context;
    if (!passed)
        return 0;
    if (!package->model || package->lone_file) {
        mp_error_format(err, MP_ERR_INVALID, "%s is not a whole model", package->display);
        return mp_error_help(err, "give the model's folder or archive");
    }
    mp_cli_show_findings(cli);
    /* A catalog keeps no images, so an archive that lies in it is read once more. */
    struct mp_source archive = {0};
    bool is_nested = mp_catalog_is_archive(push->source.catalog, 0) && mp_fs_exists(package->display);
    if (is_nested && mp_source_read(&archive, package->display, &push->options, err) < 0)
        return -1;
    int rc = upload(cli, push, is_nested ? &archive : &push->source, package, err);
    mp_catalog_free(archive.catalog);
    if (rc == 0 || !push->is_folder_of_archives || err->kind != MP_ERR_INVALID)
        return rc;
    mp_cli_say(cli, "error: did not push %s: %s", package->display, err->message);
    mp_cli_say(cli, "  help: %s", err->help);
    struct mp_node *refused = mp_node_new(&cli->arena, MP_OBJECT);
    mp_node_set_string(&cli->arena, refused, "file", package->display);
    mp_node_set_string(&cli->arena, refused, "message", err->message);
    mp_node_set_string(&cli->arena, refused, "help", err->help);
    mp_node_append(mp_node_get(cli->result, "refused"), refused);
    cli->status = MP_ERR_INVALID;
    return 0;
}

/* Decides where the archives go, and refuses two that would get one tag. */
static int plan_targets(struct push *push, struct mp_cli *cli, struct mp_error *err) {
    struct mp_arena *arena = &cli->arena;
    const struct mp_catalog *catalog = push->source.catalog;
    struct mp_map taken = {0};
    for (size_t i = 0; i < mp_catalog_count(catalog); i++) {
        struct mp_identity model = mp_catalog_identity(arena, catalog, i);
        if (!*model.name)
            continue; /* the check reports it */
        const char *name = mp_repository_name(arena, model.name);
        const char *tagged = mp_arena_printf(arena, "%s:%s", name, mp_image_tag(arena, model.version));
        if (!mp_text_equal(name, mp_path_base(push->target.repository)))
            push->appends_name = true;
        const char *other = mp_map_get(&taken, tagged);
        if (other) {
            mp_error_format(err, MP_ERR_INVALID, "%s and %s would both be pushed as %s", other,
                            mp_catalog_display(catalog, i), tagged);
            return mp_error_help(err, "nothing was pushed; remove one of them, or name it in .meshpackignore");
        }
        mp_map_put(arena, &taken, tagged, mp_catalog_display(catalog, i));
    }
    push->is_folder_of_archives = true;
    mp_node_ensure(arena, cli->result, "images", MP_ARRAY);
    mp_node_ensure(arena, cli->result, "refused", MP_ARRAY);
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
    const struct mp_catalog *catalog = push->source.catalog;
    bool all_archives = true;
    for (size_t i = 0; i < mp_catalog_count(catalog); i++)
        all_archives = all_archives && mp_catalog_is_archive(catalog, i);
    if (all_archives && !push->target.tag && !push->target.digest.text[0])
        return plan_targets(push, cli, err);
    if (mp_catalog_count(catalog) == 1)
        return 0;
    mp_error_format(err, MP_ERR_USAGE, "%s holds %zu models, and a tag names one", push->source.display,
                    mp_catalog_count(catalog));
    return mp_error_help(err, "name one, such as %s; or %s", mp_catalog_display(catalog, 0),
                         all_archives ? "leave out the tag, to push each under its name and version"
                                      : "pack them with `meshpack build --all --output DIR`, and push DIR with no tag");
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
    .description =
        "The tag defaults to the model's version. An image that needs no conversion keeps its digest; any "
        "other source is packed as `build` would. Standard output is the pinned reference alone, ready for "
        "a signing tool.\n"
        "Each archive of a folder goes to REPOSITORY/NAME:VERSION. If they are all versions of the model that "
        "REPOSITORY ends in, they go to REPOSITORY:VERSION.\n"
        "Credentials come from --username, else from DOCKER_AUTH_CONFIG, else from Docker's config.json and its "
        "credential helpers.",
    .examples = {{"push demo-v0-1-0.tar oci://ghcr.io/acme/demo", "Publish as the tag v0.1.0"},
                 {"push demo/v0.1.0 oci://ghcr.io/acme/demo:latest --force", "Move a tag"},
                 {"push dist oci://ghcr.io/acme", "Publish a folder of archives"}},
    .options = {options, mp_source_options, mp_check_options, mp_target_options},
    .min_args = 2,
    .max_args = 2,
    .run = run,
};
