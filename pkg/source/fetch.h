// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/progress.h"
#include "oci/remote.h"

struct mp_catalog;

/* The zero value verifies TLS and uses Docker's credentials. */
struct mp_source_options {
    bool plain_http;
    bool insecure;
    const char *ca_cert;
    const char *username;
    const char *password;
    long timeout_ms; /* without progress; 0 is the default */
    const struct mp_progress *progress;
    /* If set, it opens a plain folder in place of mp_catalog_open_path(): one of CSV sheets needs the later layers. */
    int (*open_folder)(struct mp_catalog **out, const char *folder, void *context, struct mp_error *err);
    void *context;
};

struct mp_remote_options mp_source_remote_options(const struct mp_source_options *options);

/* The content of a SOURCE, with no judgement of what it is. Exactly one of `folder`, `bytes` and `archive` holds it. */
struct mp_fetched {
    struct mp_arena arena;
    const char *display;       /* without any secret that a URL held */
    const char *folder;        /* a plain folder, which is left on disk */
    struct mp_buffer bytes;    /* of a file, standard input or a download */
    struct mp_archive archive; /* of an oci:// image or an OCI layout folder; else its form is MP_ARCHIVE_NONE */
    const char *pinned;        /* HOST/REPOSITORY@DIGEST for oci://; else NULL */
    bool is_web_page;          /* the bytes were served as HTML and are no archive */
};

/* Whether the SOURCE is a URL or an oci:// reference. */
bool mp_source_is_remote(const char *source);

/*
 * Fetches a path, "-" for standard input, an http or https URL, or oci://HOST/REPOSITORY:TAG. One that does not exist
 * is MP_ERR_USAGE. Call mp_fetched_free() whatever the result.
 */
int mp_source_fetch(struct mp_fetched *out, const char *source, const struct mp_source_options *options,
                    struct mp_error *err);
/* The same for a path, whatever it looks like. */
int mp_source_fetch_path(struct mp_fetched *out, const char *source, struct mp_error *err);
/* Turns `bytes` into `archive`. Bytes that mp_archive_sniff() does not know, or that are damaged, are MP_ERR_INVALID.
 */
int mp_fetched_unpack(struct mp_fetched *fetched, bool is_model, struct mp_error *err);
void mp_fetched_free(struct mp_fetched *fetched);
