// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/buffer.h"

#include <stdbool.h>

/* The variables that steer the requests of Go programs, such as mesheryctl and Docker, read as those do. */

/* The name of the variable that holds the proxy for this URL, or NULL to connect directly. */
const char *mp_proxy_variable(const char *url);
/* Whether a list in the form of NO_PROXY names the URL's host. */
bool mp_proxy_is_bypassed(const char *url, const char *list);

struct mp_trust {
    const char *file;     /* of PEM certificates; NULL for libcurl's own */
    bool has_folders;     /* SSL_CERT_DIR replaces the system's folder */
    struct mp_buffer pem; /* then the certificates of those folders and of `file`, which the caller frees */
};

/* The authorities to trust: those in `ca_cert` if it is given, else in SSL_CERT_FILE, else the system's. */
struct mp_trust mp_trust_find(const char *ca_cert);
