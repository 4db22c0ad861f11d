// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/error.h"

#include <stdbool.h>

/* A socket that listens. */
struct mp_address {
    int socket;
    char url[128]; /* how a client on this machine reaches it */
};

/*
 * `text` is HOST:PORT, [IPV6]:PORT, or PORT or :PORT for 127.0.0.1; port 0 takes a free one. Without `beyond_loopback`,
 * any other address is refused before it is bound. The caller closes the socket.
 */
int mp_address_listen(struct mp_address *out, const char *text, bool beyond_loopback, struct mp_error *err);
