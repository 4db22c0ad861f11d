// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "http/http.h"
#include "meshery/client.h"

#include <pthread.h>
#include <stdatomic.h>

/* One request to a Meshery server. Only the files of this package use it. */

enum { MP_MOST_REQUESTS = 4 }; /* at once: enough to keep a server busy, and few enough to leave it to others too */

enum mp_support { MP_SUPPORT_UNKNOWN, MP_SUPPORTED, MP_UNSUPPORTED };

struct mp_client {
    struct mp_server_settings settings;
    const struct mp_progress *progress;
    pthread_mutex_t lock; /* for `idle` and the two counts */
    pthread_cond_t has_room;
    struct mp_http *idle[MP_MOST_REQUESTS];
    size_t idle_count, busy_count;
    atomic_bool old_envelope;
    _Atomic enum mp_support connections;
    pthread_mutex_t release_lock;
    bool release_asked;
    char release[32];
};

/*
 * Sends `request` to `path` with the credentials, and appends the reply's body if its status is a success. The
 * request's `url` and `headers` are filled here. `outcome` may be NULL.
 */
int mp_client_request(struct mp_buffer *body, enum mp_write_outcome *outcome, struct mp_client *client,
                      const char *path, struct mp_http_request request, struct mp_error *err);
/* The same for a reply that must be JSON. */
int mp_client_request_json(struct mp_node **out, enum mp_write_outcome *outcome, struct mp_arena *arena,
                           struct mp_client *client, const char *path, struct mp_http_request request,
                           struct mp_error *err);
/* A request that is not repeated, and whose reply may take as long as an import. */
struct mp_http_request mp_client_write_request(const struct mp_client *client, const char *method);
/* Whether a status says that the server, or a gateway before it, is only busy for now. */
bool mp_status_is_transient(long status);
