// SPDX-License-Identifier: Apache-2.0
/* Calls Meshery's HTTP API: reads, uploads and deletes. */
#include "meshery/client.h"

#include "base/base64.h"
#include "base/limits.h"
#include "base/text.h"
#include "base/uuid.h"
#include "doc/write.h"
#include "meshery/request.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WRITE_WAIT_MS = 600000 }; /* Meshery rebuilds its policy engine for each relationship before it answers */

struct mp_client *mp_client_new(const struct mp_server_settings *settings, const struct mp_progress *progress) {
    struct mp_client *client = mp_alloc(1, sizeof *client);
    client->settings = *settings;
    client->progress = progress;
    pthread_mutex_init(&client->lock, NULL);
    pthread_mutex_init(&client->release_lock, NULL);
    pthread_cond_init(&client->has_room, NULL);
    return client;
}

void mp_client_free(struct mp_client *client) {
    if (!client)
        return;
    for (size_t i = 0; i < client->idle_count; i++)
        mp_http_free(client->idle[i]);
    pthread_mutex_destroy(&client->lock);
    pthread_mutex_destroy(&client->release_lock);
    pthread_cond_destroy(&client->has_room);
    free(client);
}

const char *mp_client_url(const struct mp_client *client) {
    return client->settings.url;
}

bool mp_client_is_old(const struct mp_client *client) {
    return client->old_envelope;
}

const char *mp_route(struct mp_arena *arena, const char *before, const char *segment, const char *after) {
    struct mp_buffer path = {0};
    mp_buffer_puts(&path, before);
    mp_text_add_url(&path, segment, "");
    mp_buffer_puts(&path, after);
    return mp_buffer_finish(&path, arena);
}

const char *mp_route_with(struct mp_arena *arena, const char *path, const char *key, const char *value) {
    if (!value)
        return path;
    return mp_route(arena, mp_arena_printf(arena, "%s%c%s=", path, strchr(path, '?') ? '&' : '?', key), value, "");
}

bool mp_route_takes_segment(const char *text) {
    return text && *text && *text != '.' && !strchr(text, '/');
}

static bool is_camel_form(const char *key, const char *snake) {
    for (; *snake; key++, snake++) {
        bool starts_word = *snake == '_' && snake[1];
        if (starts_word)
            snake++;
        if (*key != (starts_word ? toupper((unsigned char)*snake) : *snake))
            return false;
    }
    return !*key;
}

struct mp_node *mp_reply_get(const struct mp_node *object, const char *snake_key) {
    MP_FOR_EACH (member, object)
        if (member->key && (strcmp(member->key, snake_key) == 0 || is_camel_form(member->key, snake_key)))
            return member;
    return NULL;
}

size_t mp_reply_count(const struct mp_node *object, const char *snake_key) {
    long long count = mp_node_integer(mp_reply_get(object, snake_key), 0);
    return count > 0 ? (size_t)count : 0;
}

const char *mp_client_release(struct mp_client *client) {
    struct mp_arena arena = {0};
    struct mp_node *reply;
    struct mp_error ignored;
    pthread_mutex_lock(&client->release_lock);
    if (!client->release_asked && mp_client_get(&reply, &arena, client, "/api/system/version", &ignored) == 0)
        snprintf(client->release, sizeof client->release, "%s", mp_node_string(reply, "build"));
    client->release_asked = true;
    pthread_mutex_unlock(&client->release_lock);
    mp_arena_free(&arena);
    return client->release;
}

struct mp_http_request mp_client_write_request(const struct mp_client *client, const char *method) {
    long wait = client->settings.timeout_ms ? client->settings.timeout_ms : WRITE_WAIT_MS;
    return (struct mp_http_request){.method = method, .reply_wait_ms = wait};
}

int mp_client_get(struct mp_node **out, struct mp_arena *arena, struct mp_client *client, const char *path,
                  struct mp_error *err) {
    return mp_client_request_json(out, NULL, arena, client, path, (struct mp_http_request){.repeatable = true}, err);
}

int mp_client_post(struct mp_node **out, struct mp_arena *arena, struct mp_client *client, const char *path,
                   const struct mp_node *body, struct mp_error *err) {
    struct mp_buffer text = {0};
    mp_json_write(&text, body, 0);
    struct mp_http_request request = mp_client_write_request(client, "POST");
    request.body = (struct mp_http_body){.size = text.len, .data = text.data};
    int rc = mp_client_request_json(out, NULL, arena, client, path, request, err);
    mp_buffer_free(&text);
    return rc;
}

int mp_client_download(struct mp_buffer *out, struct mp_client *client, const char *path, struct mp_error *err) {
    if (mp_client_request(out, NULL, client, path, (struct mp_http_request){.repeatable = true}, err) == 0)
        return 0;
    if (err->http_status == 404)
        err->kind = MP_ERR_INVALID;
    return -1;
}

static int send_delete(enum mp_write_outcome *outcome, struct mp_client *client, const char *id, bool repeatable,
                       struct mp_error *err) {
    struct mp_arena arena = {0};
    struct mp_buffer body = {0};
    struct mp_http_request request = mp_client_write_request(client, "DELETE");
    request.repeatable = repeatable;
    int rc =
        mp_client_request(&body, outcome, client, mp_route(&arena, MP_REGISTRY_API "/models/", id, ""), request, err);
    mp_buffer_free(&body);
    mp_arena_free(&arena);
    return rc;
}

static bool means_no_route(long status) {
    return status == 405 || status == 501;
}

int mp_client_delete_model(enum mp_write_outcome *outcome, struct mp_client *client, const char *id,
                           struct mp_error *err) {
    if (send_delete(outcome, client, id, false, err) == 0)
        return 0;
    long status = err->http_status;
    if (status == 404) {
        mp_error_format(err, MP_ERR_INVALID, "%s has no model with the id %s", client->settings.url, id);
        mp_error_format_help(err, "see `meshpack list`");
    } else if (means_no_route(status)) {
        mp_error_format(err, MP_ERR_INVALID, "%s has no route to delete a model", client->settings.url);
        mp_error_format_help(err, "upgrade the server: Meshery has had that route since February 2026");
    }
    err->http_status = status;
    return -1;
}

/* No model has the nil id, so a server with the route says "not found" and one without it "method not allowed". */
int mp_client_can_delete(bool *out, struct mp_client *client, struct mp_error *err) {
    *out = true;
    if (send_delete(NULL, client, MP_NIL_UUID, true, err) == 0 || err->http_status == 404 || err->http_status == 400)
        return 0;
    *out = false;
    return means_no_route(err->http_status) ? 0 : -1;
}

/* The inner keys are in snake case on every server, whatever the OpenAPI document says. */
static const char upload_head[] =
    "{\"uploadType\":\"file\",\"register\":true,\"importBody\":{\"file_name\":\"model.tar\",\"model_file\":\"";
static const char upload_tail[] = "\"}}";

static size_t encoded_size(const struct mp_buffer *archive) {
    return (archive->len + 2) / 3 * 4;
}

static size_t copy_part(char *out, size_t room, const char *part, size_t len) {
    size_t count = len < room ? len : room;
    memcpy(out, part, count);
    return count;
}

static size_t encode_part(char *out, size_t room, const struct mp_buffer *archive, size_t offset) {
    size_t start = offset / 4 * 3, needed = (room / 4 + 2) * 3, left = archive->len - start;
    struct mp_buffer text = {0};
    mp_base64_encode(&text, archive->data + start, needed < left ? needed : left);
    size_t count = copy_part(out, room, text.data + offset % 4, text.len - offset % 4);
    mp_buffer_free(&text);
    return count;
}

/* The body is made as it is sent, so that the archive is never held a second time as base64. */
static size_t read_upload(void *context, size_t offset, char *out, size_t room) {
    const struct mp_buffer *archive = context;
    if (offset < strlen(upload_head))
        return copy_part(out, room, upload_head + offset, strlen(upload_head) - offset);
    offset -= strlen(upload_head);
    if (offset < encoded_size(archive))
        return encode_part(out, room, archive, offset);
    offset -= encoded_size(archive);
    return copy_part(out, room, upload_tail + offset, strlen(upload_tail) - offset);
}

int mp_client_register(struct mp_node **out, enum mp_write_outcome *outcome, struct mp_arena *arena,
                       struct mp_client *client, const struct mp_buffer *archive, struct mp_error *err) {
    struct mp_buffer view = *archive;
    struct mp_http_request request = mp_client_write_request(client, "POST");
    request.label = "Uploading";
    request.reply_limit = MP_LIMIT_FILE_BYTES; /* the reply only names what was sent */
    request.body = (struct mp_http_body){.size = strlen(upload_head) + encoded_size(archive) + strlen(upload_tail),
                                         .read = read_upload,
                                         .context = &view};
    if (mp_client_request_json(out, outcome, arena, client, MP_REGISTRY_API "/register", request, err) < 0)
        return -1;
    if (mp_node_is(mp_reply_get(*out, "entity_count"), MP_OBJECT))
        return 0;
    mp_error_format(err, MP_ERR_SYSTEM, "%s answered the upload without saying what it stored", client->settings.url);
    return mp_error_help(err, "check that it is the address of a Meshery server");
}
