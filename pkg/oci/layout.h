// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "oci/archive.h"

/* Whether the files are those of an OCI layout or a docker-save archive, whole or damaged. */
bool mp_layout_is_image(struct mp_entries files);

/* Finds the image among such files and checks each blob against its digest. It sets the form and the image of `out`. */
int mp_layout_read(struct mp_archive *out, struct mp_arena *arena, struct mp_entries files, struct mp_error *err);
