// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "http/environment.h"
#include "http/http.h"

/* One exchange over libcurl, with no redirects and no retries. Private to this package. */

struct mp_http {
    struct mp_http_options options;
    struct mp_trust trust;
    void *curl;
};

struct mp_transfer_outcome {
    bool broken;        /* the connection broke, so another try may work */
    long retry_after_s; /* what the server asked for, or 0 */
};

/* Fills an empty `reply`. The error's message is the bare cause. */
int mp_transfer_run(struct mp_http_reply *reply, struct mp_transfer_outcome *outcome, struct mp_http *http,
                    const struct mp_http_request *request, struct mp_error *err);
