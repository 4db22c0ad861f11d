// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "http/http.h"
#include "meshery/client.h"

/* One request to a Meshery server. Only the files of this package use it. */

struct mp_client {
    struct mp_server_settings settings;
    const struct mp_progress *progress;
    struct mp_http *http; /* opened by the first request */
    bool old_envelope;
    bool asked_for_connections, serves_connections;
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
