// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "server/server.h"

/* Serves a registry over HTTP from threads of its own, which inherit the caller's signal mask. */
struct mp_listener;

/* Takes over a listening socket, also on failure. The server must outlive the listener. */
int mp_listener_start(struct mp_listener **out, struct mp_server *server, int socket, struct mp_error *err);
/* Closes the connections, waits for the requests that are being handled, and frees the listener. */
void mp_listener_stop(struct mp_listener *listener);
