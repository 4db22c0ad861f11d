// SPDX-License-Identifier: Apache-2.0
#include "source/source.h"

#include "base/fs.h"
#include "base/limits.h"
#include "base/text.h"
#include "http/url.h"

#include <string.h>

struct mp_remote_options mp_source_remote_options(const struct mp_source_options *options) {
    return (struct mp_remote_options){
        .http = {.ca_cert = options->ca_cert,
                 .insecure = options->insecure,
                 .timeout_ms = options->timeout_ms,
                 .progress = options->progress},
        .plain_http = options->plain_http,
        .username = options->username,
        .password = options->password,
    };
}

static int fail_unreadable(const struct mp_source *source, struct mp_error *err) {
    return mp_error_wrap(err, "cannot read %s", source->display);
}

static int read_archive(struct mp_source *out, struct mp_arena *arena, const struct mp_buffer *bytes,
                        struct mp_error *err) {
    out->size = bytes->len;
    return mp_archive_read(&out->archive, arena, bytes->data, bytes->len, err) < 0 ? fail_unreadable(out, err) : 0;
}

static int read_file(struct mp_source *out, struct mp_arena *arena, const char *path, struct mp_error *err) {
    struct mp_buffer bytes = {0};
    int rc = mp_fs_read(&bytes, path, MP_LIMIT_MODEL_BYTES, err);
    if (rc == 0)
        rc = read_archive(out, arena, &bytes, err);
    mp_buffer_free(&bytes);
    return rc;
}

static int read_path(struct mp_source *out, struct mp_arena *arena, const char *path, struct mp_error *err) {
    bool is_folder = mp_fs_is_folder(path);
    if (is_folder && mp_fs_exists(mp_path_join(arena, path, "oci-layout")))
        return mp_archive_read_layout(&out->archive, arena, path, err) < 0 ? fail_unreadable(out, err) : 0;
    if (is_folder || mp_path_names_document(path))
        return mp_catalog_open_path(&out->catalog, path, err);
    return read_file(out, arena, path, err);
}

static int check_download(const struct mp_source *source, const struct mp_http_reply *reply, struct mp_error *err) {
    const char *type = mp_http_reply_header(reply, "Content-Type");
    if (reply->status == 404 || reply->status == 410)
        return mp_error_set(err, MP_ERR_USAGE, "%s does not exist (HTTP %ld)", source->display, reply->status);
    if (reply->status == 401 || reply->status == 403) {
        mp_error_format(err, MP_ERR_AUTH, "%s needs a sign-in (HTTP %ld)", source->display, reply->status);
        return mp_error_help(err, "download it with your credentials, then give the file");
    }
    if (reply->status != 200)
        return mp_error_set(err, MP_ERR_SYSTEM, "cannot download %s: HTTP %ld", source->display, reply->status);
    if (type && mp_text_starts_with(type, "text/html") && !mp_archive_sniff(reply->body.data, reply->body.len)) {
        mp_error_format(err, MP_ERR_INVALID, "%s is a web page, not a model", source->display);
        return mp_error_help(err, "use the address that downloads the file itself, without a sign-in");
    }
    return 0;
}

static int read_url(struct mp_source *out, struct mp_arena *arena, const char *url,
                    const struct mp_remote_options *options, struct mp_error *err) {
    out->display = mp_url_display(arena, url);
    struct mp_http *http;
    if (mp_http_open(&http, &options->http, err) < 0)
        return -1;
    struct mp_http_request request = {.url = url, .label = "Downloading", .follow_redirects = true, .repeatable = true};
    struct mp_http_reply reply;
    bool ok = mp_http_send(&reply, http, &request, err) == 0 && check_download(out, &reply, err) == 0 &&
              read_archive(out, arena, &reply.body, err) == 0;
    mp_http_reply_free(&reply);
    mp_http_free(http);
    return ok ? 0 : -1;
}

static int read_reference(struct mp_source *out, struct mp_arena *arena, const char *text,
                          const struct mp_remote_options *options, struct mp_error *err) {
    struct mp_reference reference;
    struct mp_image *image = mp_arena_alloc(arena, 1, sizeof *image);
    struct mp_digest digest;
    if (mp_reference_parse(&reference, arena, text, err) < 0 ||
        mp_remote_pull(image, &digest, arena, &reference, options, err) < 0)
        return -1;
    out->pinned = mp_reference_pinned(arena, &reference, &digest);
    return mp_archive_read_image(&out->archive, arena, image, err) < 0 ? fail_unreadable(out, err) : 0;
}

int mp_source_read(struct mp_source *out, const char *source, const struct mp_source_options *options,
                   struct mp_error *err) {
    struct mp_remote_options remote = mp_source_remote_options(options);
    struct mp_arena arena = {0};
    *out = (struct mp_source){.display = source};
    int rc = mp_reference_is(source)  ? read_reference(out, &arena, source, &remote, err)
             : mp_url_is_http(source) ? read_url(out, &arena, source, &remote, err)
                                      : read_path(out, &arena, source, err);
    if (rc == 0 && !out->catalog)
        out->catalog = mp_catalog_from_entries(out->display, out->archive.entries, &arena, out->archive.image != NULL);
    else
        mp_arena_free(&arena);
    return rc;
}

int mp_source_open(struct mp_catalog **out, const char *source, const struct mp_source_options *options,
                   struct mp_error *err) {
    struct mp_source opened;
    int rc = mp_source_read(&opened, source, options, err);
    *out = opened.catalog;
    return rc;
}

static int check_file(const struct mp_file *file, struct mp_error *err) {
    if (file->role == MP_FILE_TOO_LARGE)
        return mp_error_set(err, MP_ERR_INVALID, "%s is larger than the limit of %zu MiB", file->display,
                            MP_LIMIT_FILE_BYTES >> 20);
    if (file->role == MP_FILE_UNSAFE_LINK)
        return mp_error_set(err, MP_ERR_INVALID, "%s is a link that is broken or leaves the model", file->display);
    return file->role == MP_FILE_DEFINITIONS && file->doc ? mp_doc_check(file->doc, file->display, err) : 0;
}

int mp_source_check_readable(const struct mp_package *package, struct mp_error *err) {
    for (size_t i = 0; i < package->files.count; i++)
        if (check_file(package->files.items[i], err) < 0)
            return mp_error_help(err, "`meshpack validate` lists every such file, with its fix");
    if (package->models.count + package->components.count + package->relationships.count + package->connections.count)
        return 0;
    mp_error_format(err, MP_ERR_INVALID, "%s holds no definitions", package->display);
    return mp_error_help(err, "give a model's folder or archive");
}
