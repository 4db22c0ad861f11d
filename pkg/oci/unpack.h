// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "oci/archive.h"

/* What has been unpacked so far. Layers and nested archives share one, so that they share the limits. */
struct mp_unpack_budget {
    size_t source_bytes; /* of the outermost archive, or of all the layers of a pulled image */
    size_t bytes;
    size_t files;
    size_t other_entries;
    size_t inflated;
};

/*
 * Gives the files in the archive's order, each name once. A file past the file limit has no data, unless its name is
 * that of a blob or an archive. `tar_digest`, if not NULL, receives the digest of a compressed tar's plain bytes.
 */
int mp_unpack(struct mp_entries *out, struct mp_digest *tar_digest, struct mp_arena *arena, const void *data,
              size_t size, struct mp_unpack_budget *budget, struct mp_error *err);

/* Gives a name without "./" and doubled slashes; one that is absolute or holds ".." is refused. */
int mp_unpack_clean_name(const char **out, struct mp_arena *arena, const char *name, struct mp_error *err);
