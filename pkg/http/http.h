// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "base/progress.h"

#include <stdbool.h>

/* The zero value verifies TLS against the system's authorities. Proxies come from the environment. */
struct mp_http_options {
    const char *ca_cert; /* a PEM file */
    bool insecure;
    long timeout_ms; /* how long nothing may move; 0 is MP_HTTP_TIMEOUT_MS */
    const struct mp_progress *progress;
};

enum { MP_HTTP_TIMEOUT_MS = 30000, MP_HTTP_RETRIES = 3, MP_HTTP_MAX_HEADERS = 6 };

/* A client that keeps its connections open. One thread uses it at a time. It borrows the options' strings. */
struct mp_http;
int mp_http_open(struct mp_http **out, const struct mp_http_options *options, struct mp_error *err);
void mp_http_free(struct mp_http *http);

struct mp_http_header {
    const char *name;
    const char *value;
};

/* `size` bytes: those at `data`, or those that `read` makes. */
struct mp_http_body {
    size_t size;
    const void *data;
    /* Writes from 1 to `room` bytes, starting at `offset`, and returns how many. A retry starts again at offset 0. */
    size_t (*read)(void *context, size_t offset, char *out, size_t room);
    void *context;
};

struct mp_http_request {
    const char *method; /* NULL is GET */
    const char *url;    /* http or https */
    /* One with no name or no value is left out. Only Accept follows a redirect to another scheme, host or port. */
    struct mp_http_header headers[MP_HTTP_MAX_HEADERS];
    struct mp_http_body body;
    const char *label;     /* with one, the upload (or with no body, the download) shows its progress */
    size_t reply_limit;    /* 0 is MP_LIMIT_MODEL_BYTES */
    long reply_wait_ms;    /* how long the server may take to answer, if longer than the timeout */
    bool follow_redirects; /* else a redirect is a reply like any other; never from https to http */
    /*
     * Repeating the request is harmless: it is retried, with backoff and honouring Retry-After, on 429, 502, 503, 504
     * and a broken connection. Without this it is sent at most once, on a connection of its own.
     */
    bool repeatable;
};

/* How far a request came. */
enum mp_http_outcome {
    MP_HTTP_NEVER_SENT, /* the server cannot have acted on it */
    MP_HTTP_CUT_OFF,    /* sent, whole or in part, but no whole reply came */
    MP_HTTP_ANSWERED,
};

struct mp_http_reply {
    enum mp_http_outcome outcome;
    long status;
    struct mp_buffer body;
    const char *url; /* that answered, after redirects; print it only through mp_url_display() */
    MP_VEC(struct mp_http_header) headers;
    struct mp_arena arena;
};

/*
 * Returns 0 for a whole reply of any status; with retries used up, that is the last one. `reply` is overwritten, also
 * on failure, and the caller frees it either way. A failure is MP_ERR_SYSTEM, or MP_ERR_USAGE for a bad URL or header.
 */
int mp_http_send(struct mp_http_reply *reply, struct mp_http *http, const struct mp_http_request *request,
                 struct mp_error *err);
/* The first header of this name in any case, or NULL. */
const char *mp_http_reply_header(const struct mp_http_reply *reply, const char *name);
void mp_http_reply_free(struct mp_http_reply *reply);
