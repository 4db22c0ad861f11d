// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "http/http.h"
#include "meshery/client.h"

/* The inside of the client, for the files that implement client.h. */

struct mp_client {
    struct mp_server_settings settings;
    const struct mp_progress *progress;
    struct mp_http *http; /* opened by the first request */
    long status;
    enum mp_write_outcome outcome;
    bool old_envelope;
};

/*
 * Sends `request` to `path` with the credentials, and appends the reply's body if its status is a success. The
 * request's `url` and `headers` are filled here.
 */
int mp_client_request(struct mp_buffer *body, struct mp_client *client, const char *path,
                      struct mp_http_request request, struct mp_error *err);
/* The same for a reply that must be JSON. */
int mp_client_request_json(struct mp_node **out, struct mp_arena *arena, struct mp_client *client, const char *path,
                           struct mp_http_request request, struct mp_error *err);
