// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/progress.h"
#include "model/catalog.h"

/* The zero value verifies TLS and uses Docker's credentials. */
struct mp_source_options {
    bool plain_http;
    bool insecure;
    const char *ca_cert;
    const char *username;
    const char *password;
    long timeout_ms; /* without progress; 0 is the default */
    const struct mp_progress *progress;
};

/*
 * Opens a SOURCE: a folder, one JSON or YAML file, an archive in any form, an http or https URL of one, or
 * oci://HOST/REPOSITORY:TAG. One that does not exist is MP_ERR_USAGE; a damaged one is MP_ERR_INVALID.
 */
int mp_source_open(struct mp_catalog **out, const char *source, const struct mp_source_options *options,
                   struct mp_error *err);
