// SPDX-License-Identifier: Apache-2.0
/* Interprets a fetched SOURCE as a catalog of models. */
#include "source/source.h"

#include "base/fs.h"
#include "base/limits.h"
#include "model/changes.h"

static int interpret(struct mp_source *out, struct mp_fetched *fetched, struct mp_error *err) {
    if (fetched->folder)
        return mp_catalog_open_path(&out->catalog, fetched->folder, err);
    if (fetched->is_web_page) {
        mp_error_format(err, MP_ERR_INVALID, "%s is a web page, not a model", fetched->display);
        return mp_error_help(err, "use the address that downloads the file itself, without a sign-in");
    }
    out->size = fetched->bytes.len;
    if (fetched->archive.form == MP_ARCHIVE_NONE && mp_fetched_unpack(fetched, true, err) < 0)
        return -1;
    out->display = fetched->display;
    out->archive = fetched->archive;
    out->pinned = fetched->pinned;
    out->catalog =
        mp_catalog_from_entries(out->display, out->archive.entries, &fetched->arena, out->archive.image != NULL);
    const struct mp_image *image = out->archive.image;
    if (image && image->has_diff_ids && !mp_image_suits_meshery(image))
        mp_catalog_set_unread_layers(out->catalog);
    return 0;
}

static int read_nested(struct mp_catalog **out, const char *display, const char *data, size_t size,
                       struct mp_error *err) {
    struct mp_source source = {0};
    struct mp_fetched fetched = {.display = display};
    int rc = 0;
    if (data)
        mp_buffer_add(&fetched.bytes, data, size);
    else
        rc = mp_source_fetch_path(&fetched, display, err);
    if (rc == 0)
        rc = interpret(&source, &fetched, err);
    mp_fetched_free(&fetched);
    *out = source.catalog;
    return rc;
}

int mp_source_read(struct mp_source *out, const char *source, const struct mp_source_options *options,
                   struct mp_error *err) {
    *out = (struct mp_source){.display = source};
    /* A JSON or YAML file stays on disk, where --fix can edit it. */
    if (!mp_source_is_remote(source) && mp_path_names_document(source) && !mp_fs_is_folder(source))
        return mp_catalog_open_path(&out->catalog, source, err);
    struct mp_fetched fetched;
    int rc = mp_source_fetch(&fetched, source, options, err);
    if (rc == 0 && fetched.folder && options->open_folder)
        rc = options->open_folder(&out->catalog, fetched.folder, options->context, err);
    else if (rc == 0)
        rc = interpret(out, &fetched, err);
    mp_fetched_free(&fetched);
    if (rc == 0)
        mp_catalog_add_nested(out->catalog, read_nested, 0);
    return rc;
}

int mp_source_open(struct mp_catalog **out, const char *source, const struct mp_source_options *options,
                   struct mp_error *err) {
    struct mp_source opened;
    int rc = mp_source_read(&opened, source, options, err);
    *out = opened.catalog;
    return rc;
}

int mp_source_open_overlaid(struct mp_catalog **out, const struct mp_catalog *catalog, const struct mp_overlay *overlay,
                            struct mp_error *err) {
    if (mp_catalog_open_overlaid(out, catalog, overlay, err) < 0)
        return -1;
    mp_catalog_add_nested(*out, read_nested, 0);
    return 0;
}

int mp_source_check_readable(const struct mp_package *package, struct mp_error *err) {
    if (mp_package_check_readable(package, err) < 0)
        return mp_error_help(err, "`meshpack validate` lists every such file, with its fix");
    if (package->models.count + package->components.count + package->relationships.count + package->connections.count)
        return 0;
    mp_error_format(err, MP_ERR_INVALID, "%s holds no definitions", package->display);
    return mp_error_help(err, "give a model's folder or archive");
}
