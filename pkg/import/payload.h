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
int mp_payload_whole(struct mp_payload *out, const struct mp_package *package, const char *id,
                     const struct mp_image_options *options, struct mp_error *err);
/* The package's own model file with the registered model's id, and the definitions that the snapshot lacks. */
int mp_payload_missing(struct mp_payload *out, const struct mp_snapshot *snapshot,
                       const struct mp_image_options *options, struct mp_error *err);
/* The model file and an ignored component: a server registers the model and stores nothing under it. */
int mp_payload_probe(struct mp_payload *out, const struct mp_package *package, const struct mp_image_options *options,
                     struct mp_error *err);

/* The counts of the payload that the snapshot calls for, with no archive. */
struct mp_payload mp_payload_planned(const struct mp_snapshot *snapshot, bool whole);
