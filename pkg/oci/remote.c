// SPDX-License-Identifier: Apache-2.0
/* Pulls and pushes images through the OCI distribution API. */
#include "oci/remote.h"

#include "base/text.h"
#include "base/version.h"
#include "http/url.h"
#include "oci/manifest.h"
#include "oci/repository.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ANY_MANIFEST                                                                                                   \
    MP_MEDIA_MANIFEST ", " MP_MEDIA_INDEX ", application/vnd.docker.distribution.manifest.v2+json, "                   \
                      "application/vnd.docker.distribution.manifest.list.v2+json"

enum {
    MAX_TAGS_SHOWN = 10,
    MAX_TAGS = 100000,
    MAX_TAG_PAGES = 100,       /* ends a list that leads on for ever */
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

/* Where the last reply's list goes on, or NULL. */
static const char *next_page(struct mp_repository *repo) {
    const char *link = mp_http_reply_header(&repo->reply, "Link");
    if (!link || *link != '<' || !strstr(link, "next"))
        return NULL;
    return mp_url_resolve(&repo->arena, repo->reply.url,
                          mp_arena_strndup(&repo->arena, link + 1, strcspn(link + 1, ">")));
}

struct tags {
    struct mp_strings names;
    bool is_whole; /* the registry gave the list to its end; with no such repository, an empty one */
};

static struct tags list_tags(struct mp_arena *arena, struct mp_repository *repo) {
    struct mp_http_request request = {.url = url_of(repo, "tags", "list"), .reply_limit = MP_LIMIT_MANIFEST_BYTES};
    struct tags tags = {0};
    struct mp_error ignored;
    for (int page = 0; page < MAX_TAG_PAGES && tags.names.count < MAX_TAGS; page++) {
        if (!mp_url_same_origin(request.url, repo->base) || mp_repository_send(repo, request, &ignored) < 0)
            break;
        if (repo->reply.status != 200) {
            tags.is_whole = page == 0 && repo->reply.status == 404;
            break;
        }
        cJSON *json = cJSON_Parse(mp_buffer_text(&repo->reply.body));
        const cJSON *list = cJSON_GetObjectItemCaseSensitive(json, "tags");
        bool is_list = list != NULL;
        for (const cJSON *tag = cJSON_GetArrayItem(list, 0); tag; tag = tag->next)
            if (cJSON_IsString(tag))
                MP_PUSH(arena, &tags.names, mp_arena_printf(arena, "%.128s", tag->valuestring));
        cJSON_Delete(json);
        request.url = next_page(repo);
        if (!request.url) {
            tags.is_whole = is_list;
            break;
        }
    }
    return tags;
}

struct mp_strings mp_remote_tags(struct mp_arena *arena, const struct mp_reference *reference,
                                 const struct mp_remote_options *options) {
    struct mp_repository repo;
    struct mp_strings tags = {0};
    struct mp_error ignored;
    if (mp_repository_open(&repo, reference, false, options, &ignored) == 0)
        tags = list_tags(arena, &repo).names;
    mp_repository_close(&repo);
    return tags;
}

/* Whether the registry itself gave this status. Its token service's 403 is always a refusal. */
static bool registry_said(const struct mp_repository *repo, long status) {
    return repo->reply.status == status && mp_text_starts_with(repo->reply.url, repo->base);
}

static int fail_missing(struct mp_arena *arena, const struct mp_reference *reference, struct mp_strings all_tags,
                        struct mp_error *err) {
    if (reference->tag || reference->digest.text[0])
        mp_error_format(err, MP_ERR_USAGE, "%s does not exist in that repository",
                        reference->digest.text[0] ? reference->digest.text : reference->tag);
    else
        mp_error_format(err, MP_ERR_USAGE, "no tag is given, and latest does not exist in that repository");
    struct mp_strings tags = {0};
    for (size_t i = 0; i < all_tags.count; i++)
        if (!mp_text_starts_with(all_tags.items[i], "sha256-")) /* a signature or the like */
            MP_PUSH(arena, &tags, all_tags.items[i]);
    if (!tags.count)
        return mp_error_help(err, "check the repository's name");
    mp_semver_sort_newest_first(tags);
    struct mp_reference newest = {.host = reference->host, .repository = reference->repository, .tag = tags.items[0]};
    return mp_error_help(err, "use %s; the tags are %s", mp_reference_text(arena, &newest),
                         mp_text_list(arena, tags, MAX_TAGS_SHOWN));
}

static int pull_image(struct mp_image *out, struct mp_digest *digest, struct pull *pull,
                      const struct mp_reference *reference, struct mp_error *err) {
    *out = (struct mp_image){.tag = mp_arena_strdup(pull->arena, reference->tag ? reference->tag : "")};
    const char *name = reference->digest.text;
    if (!*name)
        name = reference->tag ? reference->tag : "latest";
    struct mp_repository *repo = &pull->repo;
    int rc = get_manifest(&out->manifest, repo, name, err);
    /* Artifactory answers 403 for a tag that does not exist. */
    if (rc < 0 && (!registry_said(repo, 403) || reference->digest.text[0]))
        return -1;
    if (!out->manifest.data) {
        struct tags tags = list_tags(&repo->arena, repo);
        bool is_refused = rc < 0 && (!tags.is_whole || !tags.names.count || mp_strings_contain(&tags.names, name));
        return is_refused ? -1 : fail_missing(&repo->arena, reference, tags.names, err);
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

static void warn(struct mp_push_result *result, const char *unchecked, const struct mp_error *cause) {
    size_t used = strlen(result->unchecked);
    snprintf(result->unchecked + used, sizeof result->unchecked - used, "%s%s: %.400s", used ? "; " : "", unchecked,
             cause->message);
}

static int put_manifest(struct mp_push_result *result, struct mp_repository *repo, const struct mp_blob *manifest,
                        const char *name, struct mp_error *err) {
    struct mp_http_request request = {.method = "PUT",
                                      .url = url_of(repo, "manifests", name),
                                      .headers = {{"Content-Type", manifest->media_type}},
                                      .body = {.size = manifest->size, .data = manifest->data}};
    if (mp_repository_send(repo, request, err) < 0)
        return -1;
    if (!succeeded(repo))
        return mp_repository_refusal(repo, err);
    struct mp_digest acknowledged;
    if (!mp_digest_parse(&acknowledged, mp_http_reply_header(&repo->reply, "Docker-Content-Digest")))
        acknowledged = manifest->digest;
    struct mp_blob stored;
    if (get_manifest(&stored, repo, name, err) < 0) {
        if (err->kind == MP_ERR_INVALID)
            return -1;
        if (!mp_text_equal(acknowledged.text, manifest->digest.text)) {
            mp_error_format(err, MP_ERR_SYSTEM, "the registry stored %s as %s", manifest->digest.text,
                            acknowledged.text);
            return mp_error_help(err, "check whether it, or a proxy, rewrites manifests");
        }
        /* Harbor serves an image only once it is signed, and signing needs the reference that we print. */
        warn(result, "the image was accepted, but could not be read back", err);
        return 0;
    }
    if (mp_text_equal(stored.digest.text, manifest->digest.text))
        return 0;
    mp_error_format(err, MP_ERR_SYSTEM, "the registry accepted %s, but now serves %s as %s", manifest->digest.text,
                    stored.data ? stored.digest.text : "nothing", name);
    return mp_error_help(err, "check whether another job pushes to this tag, or a proxy caches it");
}

/*
 * Decides whether to push to a tag whose manifest was refused, with that refusal in `err`. Harbor's 412 means that the
 * tag exists. A 403 may mean that it does not, so the list of tags is asked.
 */
static int check_unreadable_tag(struct mp_push_result *result, struct mp_repository *repo, const struct mp_image *image,
                                const char *tag, struct mp_error *err) {
    if (repo->reply.status == 403) {
        struct tags tags = list_tags(&repo->arena, repo);
        if (!mp_strings_contain(&tags.names, tag)) {
            if (!tags.is_whole)
                warn(result, "could not check whether the tag was in use", err);
            return 0;
        }
    }
    /* A job that runs again finds its own image there, and leaves the tag of its version as it is. */
    struct mp_blob ours;
    struct mp_error ignored;
    if (mp_text_equal(tag, image->tag)) {
        bool is_read = get_manifest(&ours, repo, image->manifest.digest.text, &ignored) == 0;
        if (is_read ? ours.data != NULL : registry_said(repo, 412)) {
            warn(result, "the image was there already, but could not check that the tag names it; --force sets the tag",
                 err);
            result->unchanged = true;
            return 0;
        }
    }
    err->kind = MP_ERR_INVALID;
    mp_error_format_context(err, "the tag %s exists, and may name other content", tag);
    return mp_error_help(err, "give the model a new version, or move the tag with --force");
}

static int push_image(struct mp_push_result *result, struct mp_repository *repo, const struct mp_image *image,
                      const struct mp_reference *reference, bool force, struct mp_error *err) {
    const char *digest = image->manifest.digest.text;
    if (reference->digest.text[0] && !mp_text_equal(reference->digest.text, digest))
        return mp_error_set(err, MP_ERR_INVALID, "the source has another digest, %s", digest);
    const char *name = reference->tag ? reference->tag : digest;
    struct mp_blob current;
    if (get_manifest(&current, repo, name, err) < 0) {
        if (!registry_said(repo, 403) && !registry_said(repo, 412))
            return -1;
        if (reference->tag && !force && check_unreadable_tag(result, repo, image, name, err) < 0)
            return -1;
    }
    result->unchanged |= mp_text_equal(current.digest.text, digest);
    if (current.data && !result->unchanged && !force) {
        mp_error_format(err, MP_ERR_INVALID, "the tag %s already names other content, %s", name, current.digest.text);
        return mp_error_help(err, "give the model a new version, or move the tag with --force");
    }
    for (size_t i = 0; i < image->layers.count; i++)
        if (push_blob(result, repo, &image->layers.items[i], err) < 0)
            return -1;
    if (push_blob(result, repo, &image->config, err) < 0)
        return -1;
    return result->unchanged ? 0 : put_manifest(result, repo, &image->manifest, name, err);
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
