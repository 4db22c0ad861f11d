// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "server/profile.h"
#include "server/register_result.h"
#include "validate/errors/server_effect.h"

/* The definitions that Meshery finds in an upload, in the order in which it walks them. Start with a zeroed one. */
struct mp_received_upload {
    struct mp_server_effect model; /* the last one; it has no `stored` if there is none */
    MP_VEC(struct mp_server_effect) components, relationships, connections;
    const char *past_limit; /* names the limit that stopped the walk; else NULL */
    size_t bytes, files, values;
};

/* Files that fail are noted in `result`, in whose arena all of this lives. data[size] must be a NUL. */
void mp_received_upload_read(struct mp_received_upload *upload, struct mp_register_result *result,
                             const struct mp_profile *profile, const char *name, const char *data, size_t size);
