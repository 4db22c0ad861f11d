// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/error.h"
#include "base/memory.h"

#include <stdbool.h>

/* What the user chose, by flag or by environment. NULL and "" both mean that nothing was given. */
struct mp_server_choice {
    const char *server;     /* --server, else MESHPACK_SERVER */
    const char *config;     /* --config */
    const char *context;    /* --context */
    const char *token_file; /* --token */
    const char *token;      /* MESHPACK_TOKEN */
    const char *provider;   /* MESHPACK_PROVIDER */
    const char *home;
};

struct mp_server_settings {
    const char *url; /* with no trailing slash and no password */
    const char *provider;
    const char *token;       /* a secret; "" for the local provider */
    const char *credentials; /* where the two came from, for messages */
    const char *overruled;   /* the other address of a context or config that was asked for and lost, or NULL */
    const char *ca_cert;
    bool insecure;
    long timeout_ms; /* without progress; 0 is the default */
};

/*
 * Fills the address and the credentials from the choice, mesheryctl's config and the defaults, in that order. A
 * context's token is used only for that context's endpoint. The text lives in `arena`.
 */
int mp_server_settings_resolve(struct mp_server_settings *out, struct mp_arena *arena,
                               const struct mp_server_choice *choice, struct mp_error *err);
