// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "import/snapshot.h"
#include "oci/image.h"

/* One upload. The caller frees `archive`. */
struct mp_payload {
    struct mp_buffer archive;
    size_t components;
    size_t relationships;
};

/* The package as `build` packs it, less its connections; with an `id` (or NULL) written into its model file. */
struct mp_payload mp_payload_whole(const struct mp_package *package, const char *id,
                                   const struct mp_image_options *options);
/* The package's own model file with the registered model's id, and the definitions that the snapshot lacks. */
struct mp_payload mp_payload_missing(const struct mp_snapshot *snapshot, const struct mp_image_options *options);
/* The model file and an ignored component: a server registers the model and stores nothing under it. */
struct mp_payload mp_payload_probe(const struct mp_package *package, const struct mp_image_options *options);

/* The counts of the payload that the snapshot calls for, with no archive. */
struct mp_payload mp_payload_planned(const struct mp_snapshot *snapshot, bool whole);
