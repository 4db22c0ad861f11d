// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "infer/infer.h"

/* What to remove. Each part may be NULL or empty; those that are given must all fit. */
struct mp_removal_request {
    struct mp_strings files; /* as they are on disk or within the model, or their names alone */
    const char *triple;
    const char *from, *to; /* KIND or MODEL/KIND */
    const char *path;
};

struct mp_removal {
    struct mp_changes changes; /* of the relationships' files */
    struct mp_links declined;  /* the references that lose their relationship */
};

/*
 * Plans the removal of relationships, or of the items of theirs that fit, and settles the references that they covered.
 * If nothing fits, that is MP_ERR_INVALID.
 */
int mp_removal_plan(struct mp_removal *out, struct mp_inference *inference, const struct mp_removal_request *request,
                    struct mp_error *err);
/* Declines first, so that a failure half-way leaves nothing for inference to bring back. */
int mp_removal_write(const struct mp_removal *removal, struct mp_inference *inference, struct mp_error *err);
