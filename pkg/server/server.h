// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "eval/eval.h"
#include "server/profile.h"

/* The embedded registry: Meshery's registry routes and behaviour, faults included. It knows nothing of sockets. */
struct mp_server;

struct mp_server_config {
    const char *db; /* NULL keeps everything in memory */
    const struct mp_profile *profile;
    enum mp_engine engine; /* evaluates relationships */
    const char *token;     /* required of every client; NULL for none */
};

/* Everything is borrowed. An absent header is NULL. */
struct mp_server_request {
    const char *method;
    const char *target; /* path and query, as sent */
    const char *cookie;
    const char *authorization;
    const char *provider; /* the header meshery-provider */
    const char *origin;
    const char *body; /* followed by a NUL; may be NULL when empty */
    size_t body_len;
};

/* Start with a zeroed one, and call mp_server_response_free(). */
struct mp_server_response {
    unsigned status; /* 0 closes the connection unanswered, as Meshery does when its handler crashes */
    const char *content_type;
    const char *location;
    struct mp_buffer disposition; /* the header Content-Disposition, if not empty */
    struct mp_buffer body;
};

/* A database that is not ours, or is of a later format, is MP_ERR_INVALID and is left as it was. */
int mp_server_open(struct mp_server **out, const struct mp_server_config *config, struct mp_error *err);
void mp_server_close(struct mp_server *server);

/* Safe from several threads. What a response acknowledges is on disk. */
void mp_server_handle(struct mp_server *server, const struct mp_server_request *request,
                      struct mp_server_response *response);
/*
 * Checks a request before its body is read; `body_len` is the size announced or seen so far. True if it may go on, with
 * a body of up to *limit bytes. Otherwise `response` is the refusal.
 */
bool mp_server_admit(struct mp_server *server, const struct mp_server_request *request, size_t *limit,
                     struct mp_server_response *response);
void mp_server_response_free(struct mp_server_response *response);
