// SPDX-License-Identifier: Apache-2.0
/* Sends a request: checks it, retries it and follows its redirects. */
#include "http/http.h"

#include "base/clock.h"
#include "base/text.h"
#include "http/transfer.h"
#include "http/url.h"

#include <strings.h>

enum {
    MAX_REDIRECTS = 10,
    FIRST_BACKOFF_MS = 250, /* doubled for each further try */
    MAX_RETRY_AFTER_S = 60, /* a server that asks for more gets no retry */
};

const char *mp_http_reply_header(const struct mp_http_reply *reply, const char *name) {
    for (size_t i = 0; i < reply->headers.count; i++)
        if (mp_text_equal_nocase(reply->headers.items[i].name, name))
            return reply->headers.items[i].value;
    return NULL;
}

void mp_http_reply_free(struct mp_http_reply *reply) {
    mp_buffer_free(&reply->body);
    mp_arena_free(&reply->arena);
    *reply = (struct mp_http_reply){0};
}

static bool has_control_character(const char *text) {
    for (; *text; text++)
        if ((unsigned char)*text < ' ' || *text == 0x7f)
            return true;
    return false;
}

static int check_request(struct mp_arena *arena, const struct mp_http_request *request, struct mp_error *err) {
    if (!mp_url_origin(arena, request->url))
        return mp_error_set(err, MP_ERR_USAGE, "not a valid http:// or https:// address");
    for (size_t i = 0; i < MP_HTTP_MAX_HEADERS; i++) {
        const struct mp_http_header *header = &request->headers[i];
        if (header->name && header->value && has_control_character(header->value)) {
            mp_error_format(err, MP_ERR_USAGE, "the %s header would hold a control character", header->name);
            return mp_error_help(err, "look for a line break in the token or name that it is made from");
        }
    }
    return 0;
}

static int send_with_retries(struct mp_http_reply *reply, struct mp_http *http, const struct mp_http_request *request,
                             struct mp_error *err) {
    for (int retry = 0;; retry++) {
        struct mp_transfer_outcome outcome;
        mp_http_reply_free(reply);
        int rc = mp_transfer_run(reply, &outcome, http, request, err);
        if (rc < 0 && retry > 0)
            reply->outcome = MP_HTTP_CUT_OFF; /* an earlier try did arrive */
        bool busy = reply->status == 429 || (reply->status >= 502 && reply->status <= 504);
        bool transient = rc < 0 ? outcome.broken : busy;
        if (!transient || !request->repeatable || retry == MP_HTTP_RETRIES || outcome.retry_after_s > MAX_RETRY_AFTER_S)
            return rc;
        long wait_ms = outcome.retry_after_s > 0 ? outcome.retry_after_s * 1000 : (long)FIRST_BACKOFF_MS << retry;
        const char *cause = rc < 0 ? "the connection broke" : mp_arena_printf(&reply->arena, "HTTP %ld", reply->status);
        mp_progress_say(http->options.progress,
                        mp_arena_printf(&reply->arena, "Retrying %s in %gs (%s)",
                                        mp_url_display(&reply->arena, request->url), (double)wait_ms / 1000, cause));
        mp_clock_sleep(wait_ms);
    }
}

static int redirect(struct mp_http_request *request, struct mp_arena *arena, const char *location,
                    struct mp_error *err) {
    const char *target = mp_url_resolve(arena, request->url, location);
    if (!target)
        return mp_error_set(err, MP_ERR_SYSTEM, "redirected to something that is no http:// or https:// address");
    if (strncasecmp(request->url, "https:", 6) == 0 && strncasecmp(target, "https:", 6) != 0)
        return mp_error_set(err, MP_ERR_SYSTEM, "redirected to %s, which is not encrypted",
                            mp_url_display(arena, target));
    if (!mp_url_same_origin(request->url, target))
        for (size_t i = 0; i < MP_HTTP_MAX_HEADERS; i++)
            if (!mp_text_equal_nocase(request->headers[i].name, "Accept"))
                request->headers[i].value = NULL;
    request->url = target;
    return 0;
}

static int send_with_redirects(struct mp_http_reply *reply, struct mp_http *http, struct mp_http_request *request,
                               struct mp_arena *arena, struct mp_error *err) {
    for (int hops = 0; hops <= MAX_REDIRECTS; hops++) {
        if (send_with_retries(reply, http, request, err) < 0)
            return -1;
        const char *location = mp_http_reply_header(reply, "Location");
        /* Only 307 and 308 promise that a request with effects was not carried out. */
        bool only_reads = mp_text_equal(request->method, "GET") || mp_text_equal(request->method, "HEAD");
        long status = reply->status;
        bool redirects = status == 307 || status == 308 || (only_reads && status >= 301 && status <= 303);
        if (!location || !redirects || !request->follow_redirects)
            return 0;
        if (redirect(request, arena, location, err) < 0)
            return -1;
    }
    return mp_error_set(err, MP_ERR_SYSTEM, "redirected more than %d times", MAX_REDIRECTS);
}

int mp_http_send(struct mp_http_reply *reply, struct mp_http *http, const struct mp_http_request *request,
                 struct mp_error *err) {
    struct mp_arena arena = {0};
    struct mp_http_request current = *request;
    if (!current.method)
        current.method = "GET";
    *reply = (struct mp_http_reply){0};
    int rc = check_request(&arena, &current, err);
    if (rc == 0)
        rc = send_with_redirects(reply, http, &current, &arena, err);
    if (rc < 0)
        mp_error_format_context(err, "%s %s", current.method, mp_url_display(&arena, current.url));
    mp_arena_free(&arena);
    return rc;
}
