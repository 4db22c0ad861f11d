// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "server/server.h"

/* Serves a registry over HTTP from threads of its own, which inherit the caller's signal mask. */
struct mp_listener;

/* `address` is as for mp_address_listen(); beyond loopback the server must require a token. It must outlive this. */
int mp_listener_start(struct mp_listener **out, struct mp_server *server, const char *address, struct mp_error *err);
/* Without a slash at the end. */
const char *mp_listener_url(const struct mp_listener *listener);
/* Closes the connections, waits for the requests that are being handled, and frees the listener. */
void mp_listener_stop(struct mp_listener *listener);
