// SPDX-License-Identifier: Apache-2.0
/* Sends one request to a Meshery server, and turns a reply that is no success into an error with its fix. */
#include "meshery/request.h"

#include "base/clock.h"
#include "base/text.h"
#include "doc/doc.h"
#include "http/url.h"

#include <string.h>
#include <strings.h>

enum {
    QUOTED_BYTES = 300,  /* of a server's complaint; more is a page, not a message */
    SHORTEST_SECRET = 6, /* hiding every occurrence of a shorter token would garble ordinary words */
};

static const char *method_of(const struct mp_http_request *request) {
    return request->method ? request->method : "GET";
}

/* A server that quotes the request in its complaint must not make us print the token. */
static void hide_token(struct mp_buffer *body, const char *token) {
    size_t len = strlen(token);
    if (len < SHORTEST_SECRET || !body->data)
        return;
    for (char *found = strstr(body->data, token); found; found = strstr(found + len, token))
        memset(found, '*', len);
}

static bool is_page(const struct mp_http_reply *reply) {
    const char *type = mp_http_reply_header(reply, "Content-Type");
    const char *text = mp_buffer_text(&reply->body);
    text += strspn(text, " \t\r\n");
    if (strncasecmp(text, "<!doctype html", strlen("<!doctype html")) == 0 ||
        strncasecmp(text, "<html", strlen("<html")) == 0)
        return true;
    return *text == '<' && type && strncasecmp(type, "text/html", strlen("text/html")) == 0;
}

/* New servers complain in JSON, old ones in plain text. */
static const char *complaint_of(struct mp_arena *arena, const struct mp_http_reply *reply) {
    const char *text = mp_buffer_text(&reply->body);
    if (is_page(reply))
        return " with an HTML page";
    text = mp_node_text(mp_node_get(mp_json_parse(arena, text, reply->body.len, NULL), "error"), text);
    size_t len = strcspn(text, "\r\n");
    return len ? mp_arena_printf(arena, ": %.*s", (int)(len < QUOTED_BYTES ? len : QUOTED_BYTES), text) : "";
}

static int fail_on_sign_in(const struct mp_client *client, const char *symptom, struct mp_error *err) {
    const struct mp_server_settings *settings = &client->settings;
    mp_error_format(err, MP_ERR_AUTH, "not signed in to %s: it %s; sent the provider \"%s\" and %s (%s)", settings->url,
                    symptom, settings->provider, *settings->token ? "a token" : "no token", settings->credentials);
    return mp_error_help(err, "get a token with `mesheryctl system login`, or download auth.json from Meshery's user "
                              "menu and pass --token FILE; in CI, set MESHPACK_TOKEN and MESHPACK_PROVIDER");
}

static int fail_on_redirect(struct mp_arena *arena, const struct mp_client *client, const struct mp_http_reply *reply,
                            struct mp_error *err) {
    const char *location = mp_http_reply_header(reply, "Location");
    const char *target = location ? mp_url_resolve(arena, client->settings.url, location) : NULL;
    struct mp_buffer symptom = {0};
    mp_buffer_printf(&symptom, "redirects (%ld) to %s", reply->status,
                     target ? mp_url_display(arena, target) : "another page");
    hide_token(&symptom, client->settings.token);
    fail_on_sign_in(client, mp_buffer_finish(&symptom, arena), err);
    if (reply->status == 301 || reply->status == 308)
        return mp_error_help(err, "credentials never follow a redirect: if the server has moved, give its new address "
                                  "with --server; if not, get a token with `mesheryctl system login`");
    return -1;
}

static int check_reply(struct mp_arena *arena, const struct mp_client *client, const struct mp_http_request *request,
                       const struct mp_http_reply *reply, struct mp_error *err) {
    long status = reply->status;
    if (status / 100 == 2 && !is_page(reply))
        return 0;
    if (status / 100 == 2) { /* Meshery answers an unknown path with its web page too */
        const char *path = strchr(strstr(client->settings.url, "://") + strlen("://"), '/');
        fail_on_sign_in(client, "answered with an HTML page, such as a login page", err);
        if (!path)
            return -1;
        return mp_error_help(err,
                             "if Meshery does not live under %s, leave that out of the address; else get a token with "
                             "`mesheryctl system login`",
                             path);
    }
    if (status / 100 == 3)
        return fail_on_redirect(arena, client, reply, err);
    if (status == 401 || status == 403)
        return fail_on_sign_in(client, mp_arena_printf(arena, "answered %ld%s", status, complaint_of(arena, reply)),
                               err);
    mp_error_format(err, MP_ERR_SYSTEM, "%s %s: the server answered %ld%s", method_of(request),
                    mp_url_display(arena, request->url), status, complaint_of(arena, reply));
    if (status == 404 || status == 405)
        return mp_error_help(err, "check that %s is the address of a Meshery server", client->settings.url);
    if (status == 413)
        return mp_error_help(err, "raise the limit on request size in the server, or in the proxy before it");
    return mp_error_help(err, "see the server's log, and run the command again when it is well");
}

bool mp_status_is_transient(long status) {
    return status == 429 || status == 502 || status == 503;
}

static enum mp_write_outcome outcome_of(const struct mp_http_reply *reply, bool stalled) {
    if (reply->outcome == MP_HTTP_NEVER_SENT)
        return MP_WRITE_NOT_DONE;
    if (reply->outcome == MP_HTTP_CUT_OFF)
        return stalled ? MP_WRITE_UNCERTAIN : MP_WRITE_BROKEN;
    if (mp_status_is_transient(reply->status))
        return MP_WRITE_BROKEN;
    return reply->status / 100 == 3 || reply->status / 100 == 4 ? MP_WRITE_NOT_DONE : MP_WRITE_UNCERTAIN;
}

/* Waits until fewer than MP_MOST_REQUESTS are in use. */
static int take_connection(struct mp_http **out, struct mp_client *client, struct mp_error *err) {
    const struct mp_server_settings *settings = &client->settings;
    struct mp_http_options options = {.ca_cert = settings->ca_cert,
                                      .insecure = settings->insecure,
                                      .timeout_ms = settings->timeout_ms,
                                      .progress = client->progress};
    int rc = 0;
    pthread_mutex_lock(&client->lock);
    while (client->busy_count == MP_MOST_REQUESTS)
        pthread_cond_wait(&client->has_room, &client->lock);
    if (client->idle_count > 0)
        *out = client->idle[--client->idle_count];
    else
        rc = mp_http_open(out, &options, err);
    client->busy_count += rc == 0;
    pthread_mutex_unlock(&client->lock);
    return rc;
}

static void return_connection(struct mp_client *client, struct mp_http *http) {
    pthread_mutex_lock(&client->lock);
    client->idle[client->idle_count++] = http;
    client->busy_count--;
    pthread_cond_broadcast(&client->has_room);
    pthread_mutex_unlock(&client->lock);
}

int mp_client_request(struct mp_buffer *body, enum mp_write_outcome *outcome, struct mp_client *client,
                      const char *path, struct mp_http_request request, struct mp_error *err) {
    const struct mp_server_settings *settings = &client->settings;
    struct mp_http *http = NULL;
    if (outcome)
        *outcome = MP_WRITE_NOT_DONE;
    if (take_connection(&http, client, err) < 0)
        return -1;
    struct mp_arena arena = {0};
    request.url = mp_arena_printf(&arena, "%s%s", settings->url, path);
    request.headers[0] = (struct mp_http_header){
        "Cookie", mp_arena_printf(&arena, "token=%s; meshery-provider=%s", settings->token, settings->provider)};
    request.headers[1] = (struct mp_http_header){"Content-Type", request.body.size ? "application/json" : NULL};

    struct mp_http_reply reply;
    long long started = mp_clock_now();
    int rc = mp_http_send(&reply, http, &request, err);
    return_connection(client, http);
    if (outcome)
        *outcome = outcome_of(&reply, mp_clock_now() - started >= request.reply_wait_ms);
    if (rc == 0) {
        if (reply.status / 100 != 2 || request.method)
            hide_token(&reply.body, settings->token);
        rc = check_reply(&arena, client, &request, &reply, err);
        if (rc < 0) {
            err->http_status = reply.status;
        } else if (!body->data) { /* a model's reply has megabytes, which need no copy */
            *body = reply.body;
            reply.body = (struct mp_buffer){0};
        } else {
            mp_buffer_add(body, mp_buffer_text(&reply.body), reply.body.len);
        }
    }
    mp_http_reply_free(&reply);
    mp_arena_free(&arena);
    return rc;
}

int mp_client_request_json(struct mp_node **out, enum mp_write_outcome *outcome, struct mp_arena *arena,
                           struct mp_client *client, const char *path, struct mp_http_request request,
                           struct mp_error *err) {
    struct mp_buffer body = {0};
    if (mp_client_request(&body, outcome, client, path, request, err) < 0)
        return -1;
    struct mp_syntax_error problem = {0};
    size_t len = body.len;
    *out = mp_json_parse(arena, mp_buffer_finish(&body, arena), len, &problem);
    if (*out)
        return 0;
    mp_error_format(err, MP_ERR_SYSTEM, "%s %s%.*s: the reply is cut short or is not JSON (%s, at byte %zu of %zu)",
                    method_of(&request), client->settings.url, (int)strcspn(path, "?"), path, problem.message,
                    problem.offset, len);
    return mp_error_help(err, "check that %s is the address of a Meshery server", client->settings.url);
}
