// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/digest.h"
#include "base/error.h"

/* oci://HOST/REPOSITORY[:TAG][@sha256:HEX] */
struct mp_reference {
    const char *host; /* with its port, if one was given */
    const char *repository;
    const char *tag;         /* or NULL */
    struct mp_digest digest; /* its text is "" if there is none */
};

/* Whether it starts with oci://, or is a pinned reference as mp_reference_pinned() writes it and names no file. */
bool mp_reference_is(const char *text);
/* A malformed one is MP_ERR_USAGE. */
int mp_reference_parse(struct mp_reference *out, struct mp_arena *arena, const char *text, struct mp_error *err);
/* The text that mp_reference_parse() reads back. */
const char *mp_reference_text(struct mp_arena *arena, const struct mp_reference *reference);
/* HOST/REPOSITORY@DIGEST, as signing tools take it. */
const char *mp_reference_pinned(struct mp_arena *arena, const struct mp_reference *reference,
                                const struct mp_digest *digest);
/* A model's name as one segment of a repository: in lower case, with dashes for what a segment cannot hold. */
const char *mp_repository_name(struct mp_arena *arena, const char *name);
/* Docker Hub answers, and keeps its credentials, under other names than the one people use. */
bool mp_host_is_docker_hub(const char *host);
