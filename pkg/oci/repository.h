// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "oci/credentials.h"
#include "oci/remote.h"

/* Requests to one repository of a registry, signing in when it asks. Private to this package. */
struct mp_repository {
    struct mp_arena arena;
    struct mp_http *http;
    const struct mp_remote_options *options;
    const char *host;
    const char *base; /* the repository's URL, ending with a slash */
    const char *scope;
    struct mp_credentials credentials;
    const char *authorization;
    struct mp_http_reply reply; /* to the last request */
};

/* Sends nothing yet. The caller closes it, also on failure. */
int mp_repository_open(struct mp_repository *repo, const struct mp_reference *reference, bool to_push,
                       const struct mp_remote_options *options, struct mp_error *err);
void mp_repository_close(struct mp_repository *repo);

/* Returns 0 for a reply of any status. The request's last header must be free. */
int mp_repository_send(struct mp_repository *repo, struct mp_http_request request, struct mp_error *err);
/* Fails with what the registry said in the last reply: MP_ERR_AUTH for 401 and 403, else MP_ERR_SYSTEM. */
int mp_repository_refusal(struct mp_repository *repo, struct mp_error *err);

/* What the registry did not give is NULL. */
struct mp_challenge {
    const char *realm;
    const char *service;
    const char *scope; /* several are joined by spaces */
};

/* Whether a WWW-Authenticate header holds a Bearer challenge. */
bool mp_challenge_read(struct mp_challenge *out, struct mp_arena *arena, const char *header);
