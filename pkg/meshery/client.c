// SPDX-License-Identifier: Apache-2.0
#include "base/clock.h"
#include "base/digest.h"
#include "base/limits.h"
#include "base/text.h"
#include "doc/write.h"
#include "meshery/request.h"

#include <stdlib.h>
#include <string.h>

enum {
    WRITE_WAIT_MS = 600000, /* Meshery rebuilds its policy engine for each relationship before it answers */
    WAIT_POLL_MS = 250,
};

struct mp_client *mp_client_new(const struct mp_server_settings *settings, const struct mp_progress *progress) {
    struct mp_client *client = mp_alloc(1, sizeof *client);
    client->settings = *settings;
    client->progress = progress;
    return client;
}

void mp_client_free(struct mp_client *client) {
    if (client && client->http)
        mp_http_free(client->http);
    free(client);
}

const char *mp_client_url(const struct mp_client *client) {
    return client->settings.url;
}

long mp_client_status(const struct mp_client *client) {
    return client->status;
}

bool mp_client_is_old(const struct mp_client *client) {
    return client->old_envelope;
}

enum mp_write_outcome mp_client_outcome(const struct mp_client *client) {
    return client->outcome;
}

int mp_client_wait(struct mp_client *client, long long deadline, struct mp_error *err) {
    for (bool first = true;; first = false) {
        struct mp_arena arena = {0};
        struct mp_node *reply;
        int rc = mp_client_request_json(&reply, &arena, client, MP_REGISTRY_API "/models?page=0&pagesize=1",
                                        (struct mp_http_request){0}, err);
        mp_arena_free(&arena);
        if (rc == 0 || err->kind != MP_ERR_SYSTEM)
            return rc;
        if (mp_clock_now() >= deadline)
            return mp_error_wrap(err, "the server was not ready in time");
        if (first)
            mp_progress_say(client->progress, "Waiting for the server to start");
        mp_clock_sleep(WAIT_POLL_MS);
    }
}

static struct mp_http_request write_request(const struct mp_client *client, const char *method) {
    long wait = client->settings.timeout_ms ? client->settings.timeout_ms : WRITE_WAIT_MS;
    return (struct mp_http_request){.method = method, .reply_wait_ms = wait};
}

int mp_client_get(struct mp_node **out, struct mp_arena *arena, struct mp_client *client, const char *path,
                  struct mp_error *err) {
    return mp_client_request_json(out, arena, client, path, (struct mp_http_request){.repeatable = true}, err);
}

int mp_client_post(struct mp_node **out, struct mp_arena *arena, struct mp_client *client, const char *path,
                   const struct mp_node *body, struct mp_error *err) {
    struct mp_buffer text = {0};
    mp_json_write(&text, body, 0);
    struct mp_http_request request = write_request(client, "POST");
    request.body = (struct mp_http_body){.size = text.len, .data = text.data};
    int rc = mp_client_request_json(out, arena, client, path, request, err);
    mp_buffer_free(&text);
    return rc;
}

int mp_client_download(struct mp_buffer *out, struct mp_client *client, const char *path, struct mp_error *err) {
    if (mp_client_request(out, client, path, (struct mp_http_request){.repeatable = true}, err) == 0)
        return 0;
    if (client->status == 404)
        err->kind = MP_ERR_INVALID;
    return -1;
}

static int send_delete(struct mp_client *client, const char *id, bool repeatable, struct mp_error *err) {
    struct mp_arena arena = {0};
    struct mp_buffer body = {0};
    struct mp_http_request request = write_request(client, "DELETE");
    request.repeatable = repeatable;
    int rc = mp_client_request(&body, client, mp_route(&arena, MP_REGISTRY_API "/models/", id, ""), request, err);
    mp_buffer_free(&body);
    mp_arena_free(&arena);
    return rc;
}

static bool lacks_route(const struct mp_client *client) {
    return client->status == 405 || client->status == 501;
}

int mp_client_delete_model(struct mp_client *client, const char *id, struct mp_error *err) {
    if (send_delete(client, id, false, err) == 0)
        return 0;
    if (client->status == 404) {
        mp_error_format(err, MP_ERR_INVALID, "%s has no model with the id %s", client->settings.url, id);
        return mp_error_help(err, "see `meshpack list`");
    }
    if (!lacks_route(client))
        return -1;
    mp_error_format(err, MP_ERR_INVALID, "%s has no route to delete a model", client->settings.url);
    return mp_error_help(err, "upgrade the server: Meshery has had that route since February 2026");
}

/* No model has the nil id, so a server with the route says "not found" and one without it "method not allowed". */
int mp_client_can_delete(bool *out, struct mp_client *client, struct mp_error *err) {
    int rc = send_delete(client, MP_NIL_UUID, true, err);
    *out = !lacks_route(client);
    return client->status == 404 || client->status == 400 || lacks_route(client) ? 0 : rc;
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

int mp_client_register(struct mp_node **out, struct mp_arena *arena, struct mp_client *client,
                       const struct mp_buffer *archive, struct mp_error *err) {
    struct mp_buffer view = *archive;
    struct mp_http_request request = write_request(client, "POST");
    request.label = "Uploading";
    request.reply_limit = MP_LIMIT_FILE_BYTES; /* the reply only names what was sent */
    request.body = (struct mp_http_body){.size = strlen(upload_head) + encoded_size(archive) + strlen(upload_tail),
                                         .read = read_upload,
                                         .context = &view};
    if (mp_client_request_json(out, arena, client, MP_REGISTRY_API "/register", request, err) < 0)
        return -1;
    if (mp_node_is(mp_reply_get(*out, "entity_count"), MP_OBJECT))
        return 0;
    mp_error_format(err, MP_ERR_SYSTEM, "%s answered the upload without saying what it stored", client->settings.url);
    return mp_error_help(err, "check that it is the address of a Meshery server");
}
