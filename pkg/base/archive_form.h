// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <stddef.h>

enum mp_archive_form {
    MP_ARCHIVE_NONE,         /* not an archive */
    MP_ARCHIVE_DUAL_IMAGE,   /* both of the next two at once, as meshpack builds it */
    MP_ARCHIVE_DOCKER_IMAGE, /* docker-save: mesheryctl's archives and a server's exports */
    MP_ARCHIVE_OCI_LAYOUT,   /* with no manifest.json, so Meshery refuses it */
    MP_ARCHIVE_TAR,          /* of plain files; Meshery does not unpack it */
    MP_ARCHIVE_TAR_GZ,
    MP_ARCHIVE_ZIP,
};

/* What the first bytes say: NONE, TAR (an image too), TAR_GZ or ZIP. */
enum mp_archive_form mp_archive_sniff(const void *data, size_t size);
