// SPDX-License-Identifier: Apache-2.0
/* Tells from its first bytes whether a file is an archive. */
#include "base/archive_form.h"

#include <stdbool.h>
#include <string.h>

enum { TAR_BLOCK_BYTES = 512, TAR_MAGIC_OFFSET = 257 };

enum mp_archive_form mp_archive_sniff(const void *data, size_t size) {
    static const char empty_tar[TAR_BLOCK_BYTES];
    if (size >= 2 && memcmp(data, "\x1f\x8b", 2) == 0)
        return MP_ARCHIVE_TAR_GZ;
    if (size >= 4 && (memcmp(data, "PK\3\4", 4) == 0 || memcmp(data, "PK\5\6", 4) == 0))
        return MP_ARCHIVE_ZIP;
    if (size >= TAR_MAGIC_OFFSET + 5 && memcmp((const char *)data + TAR_MAGIC_OFFSET, "ustar", 5) == 0)
        return memchr(data, '\0', size < TAR_BLOCK_BYTES ? size : TAR_BLOCK_BYTES) ? MP_ARCHIVE_TAR : MP_ARCHIVE_NONE;
    bool is_empty_tar = size >= sizeof empty_tar && memcmp(data, empty_tar, sizeof empty_tar) == 0;
    return is_empty_tar ? MP_ARCHIVE_TAR : MP_ARCHIVE_NONE;
}
