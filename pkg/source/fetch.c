// SPDX-License-Identifier: Apache-2.0
/* Fetches a SOURCE from disk, standard input, a web server or an OCI registry. */
#include "source/fetch.h"

#include "base/fs.h"
#include "base/limits.h"
#include "base/text.h"
#include "http/url.h"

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

bool mp_source_is_remote(const char *source) {
    return mp_reference_is(source) || mp_url_is_http(source);
}

static int check_status(const char *display, long status, struct mp_error *err) {
    if (status == 404 || status == 410)
        return mp_error_set(err, MP_ERR_USAGE, "%s does not exist (HTTP %ld)", display, status);
    if (status == 401 || status == 403) {
        mp_error_format(err, MP_ERR_AUTH, "%s needs a sign-in (HTTP %ld)", display, status);
        return mp_error_help(err, "download it with your credentials, then give the file");
    }
    if (status != 200)
        return mp_error_set(err, MP_ERR_SYSTEM, "cannot download %s: HTTP %ld", display, status);
    return 0;
}

static int download(struct mp_fetched *out, const char *url, const struct mp_remote_options *options,
                    struct mp_error *err) {
    out->display = mp_url_display(&out->arena, url);
    struct mp_http *http;
    if (mp_http_open(&http, &options->http, err) < 0)
        return -1;
    struct mp_http_request request = {.url = url, .label = "Downloading", .follow_redirects = true, .repeatable = true};
    struct mp_http_reply reply;
    int rc = mp_http_send(&reply, http, &request, err);
    if (rc == 0)
        rc = check_status(out->display, reply.status, err);
    if (rc == 0) {
        const char *type = mp_http_reply_header(&reply, "Content-Type");
        out->bytes = reply.body;
        reply.body = (struct mp_buffer){0};
        out->is_web_page =
            type && mp_text_starts_with(type, "text/html") && !mp_archive_sniff(out->bytes.data, out->bytes.len);
    }
    mp_http_reply_free(&reply);
    mp_http_free(http);
    return rc;
}

static int pull(struct mp_fetched *out, const char *text, const struct mp_remote_options *options,
                struct mp_error *err) {
    struct mp_reference reference;
    struct mp_image *image = mp_arena_alloc(&out->arena, 1, sizeof *image);
    struct mp_digest digest;
    if (mp_reference_parse(&reference, &out->arena, text, err) < 0 ||
        mp_remote_pull(image, &digest, &out->arena, &reference, options, err) < 0)
        return -1;
    out->pinned = mp_reference_pinned(&out->arena, &reference, &digest);
    if (mp_archive_read_image(&out->archive, &out->arena, image, err) < 0)
        return mp_error_wrap(err, "cannot read %s", text);
    return 0;
}

int mp_source_fetch(struct mp_fetched *out, const char *source, const struct mp_source_options *options,
                    struct mp_error *err) {
    struct mp_remote_options remote = mp_source_remote_options(options);
    *out = (struct mp_fetched){.display = source};
    if (mp_reference_is(source))
        return pull(out, source, &remote, err);
    if (mp_url_is_http(source))
        return download(out, source, &remote, err);
    return mp_source_fetch_path(out, source, err);
}

int mp_source_fetch_path(struct mp_fetched *out, const char *source, struct mp_error *err) {
    *out = (struct mp_fetched){.display = source};
    size_t limit = mp_path_names_document(source) ? MP_LIMIT_FILE_BYTES : MP_LIMIT_MODEL_BYTES;
    if (!mp_fs_is_folder(source))
        return mp_fs_read(&out->bytes, source, limit, err);
    if (!mp_fs_exists(mp_path_join(&out->arena, source, "oci-layout")))
        out->folder = source;
    else if (mp_archive_read_layout(&out->archive, &out->arena, source, err) < 0)
        return mp_error_wrap(err, "cannot read %s", source);
    return 0;
}

int mp_fetched_unpack(struct mp_fetched *fetched, bool is_model, struct mp_error *err) {
    const struct mp_buffer *bytes = &fetched->bytes;
    int rc = is_model ? mp_archive_read(&fetched->archive, &fetched->arena, bytes->data, bytes->len, err)
                      : mp_archive_read_files(&fetched->archive, &fetched->arena, bytes->data, bytes->len, err);
    mp_buffer_free(&fetched->bytes);
    return rc < 0 ? mp_error_wrap(err, "cannot read %s", fetched->display) : 0;
}

void mp_fetched_free(struct mp_fetched *fetched) {
    mp_buffer_free(&fetched->bytes);
    mp_arena_free(&fetched->arena);
}
