// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/error.h"
#include "base/memory.h"

/* Each is NULL when absent. */
struct mp_credentials {
    const char *username;
    const char *password;
    const char *identity_token; /* traded for a bearer token */
    const char *registry_token; /* a bearer token itself */
    const char *origin;         /* where they came from, for messages */
};

/*
 * What Docker would use for `host`: from the credential helper that $DOCKER_CONFIG/config.json (by default in
 * ~/.docker) names, else from that file. Finding none is no failure.
 */
int mp_credentials_find(struct mp_credentials *out, struct mp_arena *arena, const char *host, struct mp_error *err);
