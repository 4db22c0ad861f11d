// SPDX-License-Identifier: Apache-2.0
#include "oci/remote.h"

#include "base/text.h"
#include "http/url.h"
#include "oci/manifest.h"
#include "oci/session.h"

#include <string.h>

#define ANY_MANIFEST                                                                                                   \
    MP_MEDIA_MANIFEST ", " MP_MEDIA_INDEX ", application/vnd.docker.distribution.manifest.v2+json, "                   \
                      "application/vnd.docker.distribution.manifest.list.v2+json"

enum {
    MAX_TAGS_SHOWN = 10,
    MAX_ERROR_BYTES = 1 << 16, /* room for an error page, where a smaller blob is expected */
    COMMIT_WAIT_MS = 300000,   /* a registry hashes a blob and moves it to its storage before it answers */
};

static const char *url_of(struct mp_session *session, const char *collection, const char *name) {
    return mp_arena_printf(&session->arena, "%s%s/%s", session->base, collection, name);
}

static const char *short_name(struct mp_session *session, const char *verb, const struct mp_blob *blob) {
    return mp_arena_printf(&session->arena, "%s %.19s", verb, blob->digest.text);
}

static void say_done(struct mp_session *session, const char *verb, const struct mp_blob *blob) {
    mp_progress_say(session->options->http.progress,
                    mp_arena_printf(&session->arena, "%s (%s)", short_name(session, verb, blob),
                                    mp_text_size(&session->arena, blob->size)));
}

/* The last reply's body, until the next request. */
static struct mp_blob reply_blob(const struct mp_session *session) {
    return mp_blob_of("", mp_buffer_text(&session->reply.body), session->reply.body.len);
}

/* *found has no data if the registry has no such manifest. */
static int get_manifest(struct mp_blob *found, struct mp_session *session, const char *name, struct mp_error *err) {
    struct mp_http_request request = {.url = url_of(session, "manifests", name),
                                      .headers = {{"Accept", ANY_MANIFEST}},
                                      .reply_limit = MP_LIMIT_MANIFEST_BYTES};
    *found = (struct mp_blob){0};
    if (mp_session_send(session, request, err) < 0)
        return -1;
    if (session->reply.status == 404)
        return 0;
    if (session->reply.status != 200)
        return mp_session_refusal(session, err);
    *found = reply_blob(session);
    struct mp_digest promised;
    if (!mp_digest_parse(&promised, name) &&
        !mp_digest_parse(&promised, mp_http_reply_header(&session->reply, "Docker-Content-Digest")))
        return 0;
    return mp_blob_accept(&(struct mp_blob){.digest = promised, .size = found->size}, found, err);
}

struct pull {
    struct mp_session session;
    struct mp_arena *arena;
};

static int fetch_blob(struct mp_blob *blob, bool is_manifest, void *context, struct mp_error *err) {
    struct pull *pull = context;
    struct mp_session *session = &pull->session;
    struct mp_http_request request = {.url = url_of(session, is_manifest ? "manifests" : "blobs", blob->digest.text),
                                      .headers = {{"Accept", is_manifest ? ANY_MANIFEST : NULL}},
                                      .label = short_name(session, "Downloading", blob),
                                      .reply_limit = blob->size + MAX_ERROR_BYTES};
    if (mp_session_send(session, request, err) < 0)
        return -1;
    if (session->reply.status != 200) {
        mp_session_refusal(session, err);
        return mp_error_wrap(err, "%s", blob->digest.text);
    }
    struct mp_blob found = reply_blob(session);
    found.data = mp_buffer_finish(&session->reply.body, pull->arena);
    if (mp_blob_accept(blob, &found, err) < 0)
        return mp_error_help(err, "the registry or a proxy holds damaged data; push the model again");
    return 0;
}

/* The repository's last few tags, or "". */
static const char *some_tags(struct mp_session *session) {
    struct mp_http_request request = {.url = url_of(session, "tags", "list"), .reply_limit = MP_LIMIT_MANIFEST_BYTES};
    struct mp_error ignored;
    if (mp_session_send(session, request, &ignored) < 0 || session->reply.status != 200)
        return "";
    cJSON *json = cJSON_Parse(mp_buffer_text(&session->reply.body));
    const cJSON *tags = cJSON_GetObjectItemCaseSensitive(json, "tags");
    int count = cJSON_GetArraySize(tags);
    struct mp_buffer text = {0};
    for (const cJSON *tag = cJSON_GetArrayItem(tags, count > MAX_TAGS_SHOWN ? count - MAX_TAGS_SHOWN : 0); tag;
         tag = tag->next)
        if (cJSON_IsString(tag))
            mp_buffer_printf(&text, "%s%.64s", text.len ? ", " : "", tag->valuestring);
    cJSON_Delete(json);
    return mp_buffer_finish(&text, &session->arena);
}

static int fail_absent(struct mp_session *session, const char *name, struct mp_error *err) {
    const char *tags = some_tags(session);
    mp_error_format(err, MP_ERR_USAGE, "%s does not exist in that repository", name);
    return *tags ? mp_error_help(err, "its tags include %s", tags) : mp_error_help(err, "check the repository's name");
}

static int pull_image(struct mp_image *out, struct mp_digest *digest, struct pull *pull,
                      const struct mp_reference *reference, struct mp_error *err) {
    *out = (struct mp_image){.tag = mp_arena_strdup(pull->arena, reference->tag ? reference->tag : "")};
    const char *name = reference->digest.text[0] ? reference->digest.text : reference->tag ? reference->tag : "latest";
    if (get_manifest(&out->manifest, &pull->session, name, err) < 0)
        return -1;
    if (!out->manifest.data)
        return fail_absent(&pull->session, name, err);
    out->manifest.data = mp_buffer_finish(&pull->session.reply.body, pull->arena);
    *digest = out->manifest.digest;
    return mp_manifest_load(out, pull->arena, fetch_blob, pull, err);
}

int mp_remote_pull(struct mp_image *out, struct mp_digest *digest, struct mp_arena *arena,
                   const struct mp_reference *reference, const struct mp_remote_options *options,
                   struct mp_error *err) {
    struct pull pull = {.arena = arena};
    int rc = mp_session_open(&pull.session, reference, false, options, err);
    if (rc == 0)
        rc = pull_image(out, digest, &pull, reference, err);
    mp_session_close(&pull.session);
    return rc < 0 ? mp_error_wrap(err, "cannot pull %s", mp_reference_text(arena, reference)) : 0;
}

static bool succeeded(const struct mp_session *session) {
    return session->reply.status / 100 == 2;
}

static int start_upload(const char **url, struct mp_session *session, const struct mp_blob *blob,
                        struct mp_error *err) {
    if (mp_session_send(
            session, (struct mp_http_request){.method = "POST", .url = url_of(session, "blobs", "uploads/")}, err) < 0)
        return -1;
    if (!succeeded(session))
        return mp_session_refusal(session, err);
    const char *location = mp_http_reply_header(&session->reply, "Location");
    const char *target = location ? mp_url_resolve(&session->arena, session->reply.url, location) : NULL;
    if (!target)
        return mp_error_set(err, MP_ERR_SYSTEM, "the registry named no address to upload to");
    if (!session->options->plain_http && !mp_text_starts_with(target, "https:")) {
        mp_error_format(err, MP_ERR_SYSTEM, "the registry asks for the upload at %s, which is not encrypted",
                        mp_url_display(&session->arena, target));
        return mp_error_help(err, "a proxy in front of the registry must set X-Forwarded-Proto");
    }
    *url = mp_arena_printf(&session->arena, "%s%cdigest=sha256%%3A%s", target, strchr(target, '?') ? '&' : '?',
                           mp_digest_hex(&blob->digest));
    return 0;
}

static int upload_blob(struct mp_session *session, const struct mp_blob *blob, struct mp_error *err) {
    struct mp_http_request request = {.method = "PUT",
                                      .headers = {{"Content-Type", "application/octet-stream"}},
                                      .body = {.size = blob->size, .data = blob->data},
                                      .label = short_name(session, "Uploading", blob),
                                      .reply_wait_ms = session->options->http.timeout_ms ? 0 : COMMIT_WAIT_MS};
    /* A retried PUT may find its upload spent or half full, and then needs a new one. */
    for (int attempt = 0; attempt < 2; attempt++) {
        if (start_upload(&request.url, session, blob, err) < 0 || mp_session_send(session, request, err) < 0)
            return -1;
        if (session->reply.status != 400 && session->reply.status != 404 && session->reply.status != 416)
            break;
    }
    return succeeded(session) ? 0 : mp_session_refusal(session, err);
}

static int push_blob(struct mp_push_result *result, struct mp_session *session, const struct mp_blob *blob,
                     struct mp_error *err) {
    struct mp_http_request probe = {.method = "HEAD", .url = url_of(session, "blobs", blob->digest.text)};
    if (mp_session_send(session, probe, err) < 0)
        return -1;
    bool exists = succeeded(session);
    if (!exists && upload_blob(session, blob, err) < 0)
        return -1;
    ++*(exists ? &result->skipped_blobs : &result->uploaded_blobs);
    say_done(session, exists ? "Already there:" : "Uploaded", blob);
    return 0;
}

static int put_manifest(struct mp_session *session, const struct mp_blob *manifest, const char *name,
                        struct mp_error *err) {
    struct mp_http_request request = {.method = "PUT",
                                      .url = url_of(session, "manifests", name),
                                      .headers = {{"Content-Type", manifest->media_type}},
                                      .body = {.size = manifest->size, .data = manifest->data}};
    if (mp_session_send(session, request, err) < 0)
        return -1;
    if (!succeeded(session))
        return mp_session_refusal(session, err);
    struct mp_blob stored;
    if (get_manifest(&stored, session, name, err) < 0)
        return -1;
    if (mp_text_equal(stored.digest.text, manifest->digest.text))
        return 0;
    mp_error_format(err, MP_ERR_SYSTEM, "the registry accepted %s, but now serves %s as %s", manifest->digest.text,
                    stored.data ? stored.digest.text : "nothing", name);
    return mp_error_help(err, "check whether another job pushes to this tag, or a proxy caches it");
}

static int push_image(struct mp_push_result *result, struct mp_session *session, const struct mp_image *image,
                      const struct mp_reference *reference, bool force, struct mp_error *err) {
    const char *digest = image->manifest.digest.text;
    if (reference->digest.text[0] && !mp_text_equal(reference->digest.text, digest))
        return mp_error_set(err, MP_ERR_INVALID, "the source has another digest, %s", digest);
    const char *name = reference->tag ? reference->tag : digest;
    struct mp_blob current;
    if (get_manifest(&current, session, name, err) < 0)
        return -1;
    result->unchanged = mp_text_equal(current.digest.text, digest);
    if (current.data && !result->unchanged && !force) {
        mp_error_format(err, MP_ERR_INVALID, "the tag %s already names other content, %s", name, current.digest.text);
        return mp_error_help(err, "give the model a new version, or move the tag with --force");
    }
    for (size_t i = 0; i < image->layers.count; i++)
        if (push_blob(result, session, &image->layers.items[i], err) < 0)
            return -1;
    if (push_blob(result, session, &image->config, err) < 0)
        return -1;
    return result->unchanged ? 0 : put_manifest(session, &image->manifest, name, err);
}

int mp_remote_push(struct mp_push_result *out, const struct mp_image *image, const struct mp_reference *reference,
                   bool force, const struct mp_remote_options *options, struct mp_error *err) {
    struct mp_session session;
    *out = (struct mp_push_result){0};
    int rc = mp_session_open(&session, reference, true, options, err);
    if (rc == 0)
        rc = push_image(out, &session, image, reference, force, err);
    if (rc < 0)
        mp_error_format_context(err, "cannot push to %s", mp_reference_text(&session.arena, reference));
    mp_session_close(&session);
    return rc;
}
