// SPDX-License-Identifier: Apache-2.0
/* Pulls and pushes images through the OCI distribution API. */
#include "oci/remote.h"

#include "base/text.h"
#include "http/url.h"
#include "oci/manifest.h"
#include "oci/repository.h"

#include <string.h>

#define ANY_MANIFEST                                                                                                   \
    MP_MEDIA_MANIFEST ", " MP_MEDIA_INDEX ", application/vnd.docker.distribution.manifest.v2+json, "                   \
                      "application/vnd.docker.distribution.manifest.list.v2+json"

enum {
    MAX_TAGS_SHOWN = 10,
    MAX_ERROR_BYTES = 1 << 16, /* room for an error page, where a smaller blob is expected */
    COMMIT_WAIT_MS = 300000,   /* a registry hashes a blob and moves it to its storage before it answers */
};

static const char *url_of(struct mp_repository *repo, const char *collection, const char *name) {
    return mp_arena_printf(&repo->arena, "%s%s/%s", repo->base, collection, name);
}

/* The data of *found lasts until the next request. It is NULL if the registry has no such manifest. */
static int get_manifest(struct mp_blob *found, struct mp_repository *repo, const char *name, struct mp_error *err) {
    struct mp_http_request request = {.url = url_of(repo, "manifests", name),
                                      .headers = {{"Accept", ANY_MANIFEST}},
                                      .reply_limit = MP_LIMIT_MANIFEST_BYTES};
    *found = (struct mp_blob){0};
    if (mp_repository_send(repo, request, err) < 0)
        return -1;
    if (repo->reply.status == 404)
        return 0;
    if (repo->reply.status != 200)
        return mp_repository_refusal(repo, err);
    *found = mp_blob_of("", mp_buffer_text(&repo->reply.body), repo->reply.body.len);
    struct mp_digest promised;
    if (!mp_digest_parse(&promised, name) &&
        !mp_digest_parse(&promised, mp_http_reply_header(&repo->reply, "Docker-Content-Digest")))
        return 0;
    return mp_blob_accept(&(struct mp_blob){.digest = promised, .size = found->size}, found, err);
}

struct pull {
    struct mp_repository repo;
    struct mp_arena *arena;
};

static int fetch_blob(struct mp_blob *blob, bool is_manifest, void *context, struct mp_error *err) {
    struct pull *pull = context;
    struct mp_repository *repo = &pull->repo;
    struct mp_http_request request = {.url = url_of(repo, is_manifest ? "manifests" : "blobs", blob->digest.text),
                                      .headers = {{"Accept", is_manifest ? ANY_MANIFEST : NULL}},
                                      .label = mp_arena_printf(&repo->arena, "Downloading %.19s", blob->digest.text),
                                      .reply_limit = blob->size + MAX_ERROR_BYTES};
    if (mp_repository_send(repo, request, err) < 0)
        return -1;
    if (repo->reply.status != 200) {
        mp_repository_refusal(repo, err);
        return mp_error_wrap(err, "%s", blob->digest.text);
    }
    size_t size = repo->reply.body.len;
    struct mp_blob found = mp_blob_of("", mp_buffer_finish(&repo->reply.body, pull->arena), size);
    if (mp_blob_accept(blob, &found, err) < 0)
        return mp_error_help(err, "the registry or a proxy holds damaged data; push the model again");
    return 0;
}

/* None if the registry does not tell. */
static struct mp_strings list_tags(struct mp_arena *arena, struct mp_repository *repo) {
    struct mp_http_request request = {.url = url_of(repo, "tags", "list"), .reply_limit = MP_LIMIT_MANIFEST_BYTES};
    struct mp_strings tags = {0};
    struct mp_error ignored;
    if (mp_repository_send(repo, request, &ignored) < 0 || repo->reply.status != 200)
        return tags;
    cJSON *json = cJSON_Parse(mp_buffer_text(&repo->reply.body));
    for (const cJSON *tag = cJSON_GetArrayItem(cJSON_GetObjectItemCaseSensitive(json, "tags"), 0); tag; tag = tag->next)
        if (cJSON_IsString(tag))
            MP_PUSH(arena, &tags, mp_arena_printf(arena, "%.128s", tag->valuestring));
    cJSON_Delete(json);
    return tags;
}

struct mp_strings mp_remote_tags(struct mp_arena *arena, const struct mp_reference *reference,
                                 const struct mp_remote_options *options) {
    struct mp_repository repo;
    struct mp_strings tags = {0};
    struct mp_error ignored;
    if (mp_repository_open(&repo, reference, false, options, &ignored) == 0)
        tags = list_tags(arena, &repo);
    mp_repository_close(&repo);
    return tags;
}

/* The repository's last few tags, or "". */
static const char *some_tags(struct mp_repository *repo) {
    struct mp_strings tags = list_tags(&repo->arena, repo);
    if (tags.count > MAX_TAGS_SHOWN)
        tags = (struct mp_strings){tags.items + tags.count - MAX_TAGS_SHOWN, MAX_TAGS_SHOWN};
    return mp_text_join(&repo->arena, &tags, ", ");
}

static int pull_image(struct mp_image *out, struct mp_digest *digest, struct pull *pull,
                      const struct mp_reference *reference, struct mp_error *err) {
    *out = (struct mp_image){.tag = mp_arena_strdup(pull->arena, reference->tag ? reference->tag : "")};
    const char *name = reference->digest.text;
    if (!*name)
        name = reference->tag ? reference->tag : "latest";
    if (get_manifest(&out->manifest, &pull->repo, name, err) < 0)
        return -1;
    if (!out->manifest.data) {
        const char *tags = some_tags(&pull->repo);
        mp_error_format(err, MP_ERR_USAGE, "%s does not exist in that repository", name);
        if (*tags)
            return mp_error_help(err, "its tags include %s", tags);
        return mp_error_help(err, "check the repository's name");
    }
    out->manifest.data = mp_buffer_finish(&pull->repo.reply.body, pull->arena);
    *digest = out->manifest.digest;
    return mp_manifest_load(out, pull->arena, fetch_blob, pull, err);
}

int mp_remote_pull(struct mp_image *out, struct mp_digest *digest, struct mp_arena *arena,
                   const struct mp_reference *reference, const struct mp_remote_options *options,
                   struct mp_error *err) {
    struct pull pull = {.arena = arena};
    int rc = mp_repository_open(&pull.repo, reference, false, options, err);
    if (rc == 0)
        rc = pull_image(out, digest, &pull, reference, err);
    mp_repository_close(&pull.repo);
    return rc < 0 ? mp_error_wrap(err, "cannot pull %s", mp_reference_text(arena, reference)) : 0;
}

static bool succeeded(const struct mp_repository *repo) {
    return repo->reply.status / 100 == 2;
}

static int start_upload(const char **url, struct mp_repository *repo, const struct mp_blob *blob,
                        struct mp_error *err) {
    struct mp_http_request request = {.method = "POST", .url = url_of(repo, "blobs", "uploads/")};
    if (mp_repository_send(repo, request, err) < 0)
        return -1;
    if (!succeeded(repo))
        return mp_repository_refusal(repo, err);
    const char *location = mp_http_reply_header(&repo->reply, "Location");
    const char *target = location ? mp_url_resolve(&repo->arena, repo->reply.url, location) : NULL;
    if (!target)
        return mp_error_set(err, MP_ERR_SYSTEM, "the registry named no address to upload to");
    if (!repo->options->plain_http && !mp_text_starts_with(target, "https:")) {
        mp_error_format(err, MP_ERR_SYSTEM, "the registry asks for the upload at %s, which is not encrypted",
                        mp_url_display(&repo->arena, target));
        return mp_error_help(err, "a proxy in front of the registry must set X-Forwarded-Proto");
    }
    *url = mp_arena_printf(&repo->arena, "%s%cdigest=sha256%%3A%s", target, strchr(target, '?') ? '&' : '?',
                           mp_digest_hex(&blob->digest));
    return 0;
}

static int upload_blob(struct mp_repository *repo, const struct mp_blob *blob, struct mp_error *err) {
    struct mp_http_request request = {.method = "PUT",
                                      .headers = {{"Content-Type", "application/octet-stream"}},
                                      .body = {.size = blob->size, .data = blob->data},
                                      .label = mp_arena_printf(&repo->arena, "Uploading %.19s", blob->digest.text),
                                      .reply_wait_ms = repo->options->http.timeout_ms ? 0 : COMMIT_WAIT_MS};
    /* A retried PUT may find its upload spent or half full, and then needs a new one. */
    for (int attempt = 0; attempt < 2; attempt++) {
        if (start_upload(&request.url, repo, blob, err) < 0 || mp_repository_send(repo, request, err) < 0)
            return -1;
        if (repo->reply.status != 400 && repo->reply.status != 404 && repo->reply.status != 416)
            break;
    }
    return succeeded(repo) ? 0 : mp_repository_refusal(repo, err);
}

static int push_blob(struct mp_push_result *result, struct mp_repository *repo, const struct mp_blob *blob,
                     struct mp_error *err) {
    struct mp_http_request probe = {.method = "HEAD", .url = url_of(repo, "blobs", blob->digest.text)};
    if (mp_repository_send(repo, probe, err) < 0)
        return -1;
    bool exists = succeeded(repo);
    if (!exists && upload_blob(repo, blob, err) < 0)
        return -1;
    if (exists)
        result->skipped_blobs++;
    else
        result->uploaded_blobs++;
    const char *line = mp_arena_printf(&repo->arena, "%s %.19s (%s)", exists ? "Already there:" : "Uploaded",
                                       blob->digest.text, mp_text_size(&repo->arena, blob->size));
    mp_progress_say(repo->options->http.progress, line);
    return 0;
}

static int put_manifest(struct mp_repository *repo, const struct mp_blob *manifest, const char *name,
                        struct mp_error *err) {
    struct mp_http_request request = {.method = "PUT",
                                      .url = url_of(repo, "manifests", name),
                                      .headers = {{"Content-Type", manifest->media_type}},
                                      .body = {.size = manifest->size, .data = manifest->data}};
    if (mp_repository_send(repo, request, err) < 0)
        return -1;
    if (!succeeded(repo))
        return mp_repository_refusal(repo, err);
    struct mp_blob stored;
    if (get_manifest(&stored, repo, name, err) < 0)
        return -1;
    if (mp_text_equal(stored.digest.text, manifest->digest.text))
        return 0;
    mp_error_format(err, MP_ERR_SYSTEM, "the registry accepted %s, but now serves %s as %s", manifest->digest.text,
                    stored.data ? stored.digest.text : "nothing", name);
    return mp_error_help(err, "check whether another job pushes to this tag, or a proxy caches it");
}

static int push_image(struct mp_push_result *result, struct mp_repository *repo, const struct mp_image *image,
                      const struct mp_reference *reference, bool force, struct mp_error *err) {
    const char *digest = image->manifest.digest.text;
    if (reference->digest.text[0] && !mp_text_equal(reference->digest.text, digest))
        return mp_error_set(err, MP_ERR_INVALID, "the source has another digest, %s", digest);
    const char *name = reference->tag ? reference->tag : digest;
    struct mp_blob current;
    if (get_manifest(&current, repo, name, err) < 0)
        return -1;
    result->unchanged = mp_text_equal(current.digest.text, digest);
    if (current.data && !result->unchanged && !force) {
        mp_error_format(err, MP_ERR_INVALID, "the tag %s already names other content, %s", name, current.digest.text);
        return mp_error_help(err, "give the model a new version, or move the tag with --force");
    }
    for (size_t i = 0; i < image->layers.count; i++)
        if (push_blob(result, repo, &image->layers.items[i], err) < 0)
            return -1;
    if (push_blob(result, repo, &image->config, err) < 0)
        return -1;
    return result->unchanged ? 0 : put_manifest(repo, &image->manifest, name, err);
}

int mp_remote_push(struct mp_push_result *out, const struct mp_image *image, const struct mp_reference *reference,
                   bool force, const struct mp_remote_options *options, struct mp_error *err) {
    struct mp_repository repo;
    *out = (struct mp_push_result){0};
    int rc = mp_repository_open(&repo, reference, true, options, err);
    if (rc == 0)
        rc = push_image(out, &repo, image, reference, force, err);
    if (rc < 0)
        mp_error_format_context(err, "cannot push to %s", mp_reference_text(&repo.arena, reference));
    mp_repository_close(&repo);
    return rc;
}
