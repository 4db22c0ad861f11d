// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "oci/image.h"
#include "registry/inquiry.h"

/* One upload. The caller frees `archive`. */
struct mp_parcel {
    struct mp_buffer archive;
    size_t components;
    size_t relationships;
};

/* The package as `build` packs it; with an `id` (or NULL) written into its model file. */
int mp_parcel_whole(struct mp_parcel *out, const struct mp_package *package, const char *id,
                    const struct mp_image_options *options, struct mp_error *err);
/* The package's own model file with the registered model's id, and the definitions that the snapshot lacks. */
int mp_parcel_missing(struct mp_parcel *out, const struct mp_snapshot *snapshot, const struct mp_image_options *options,
                      struct mp_error *err);
/* The model file and an ignored component: a server registers the model and stores nothing under it. */
int mp_parcel_probe(struct mp_parcel *out, const struct mp_package *package, const struct mp_image_options *options,
                    struct mp_error *err);

/* The counts of the parcel that the snapshot calls for, with no archive. */
struct mp_parcel mp_parcel_planned(const struct mp_snapshot *snapshot, bool whole);
