// SPDX-License-Identifier: Apache-2.0
/* Decompresses a zstd layer piece by piece with libarchive. */
#include "oci/unzstd.h"

#include "base/memory.h"
#include "oci/libarchive.h"

#include <stdlib.h>
#include <string.h>

struct mp_unzstd {
    struct archive *reader;
    bool ended;
};

bool mp_is_zstd(const void *data, size_t size) {
    return size >= 4 && memcmp(data, "\x28\xb5\x2f\xfd", 4) == 0;
}

static int fail_damaged(struct mp_error *err) {
    return mp_error_set(err, MP_ERR_INVALID, "the zstd data is damaged or truncated");
}

int mp_unzstd_open(struct mp_unzstd **out, const void *data, size_t size, struct mp_error *err) {
    struct archive *reader = mp_libarchive()->read_new();
    if (!reader || mp_libarchive()->read_support_format_raw(reader) != ARCHIVE_OK)
        mp_memory_exhausted();
    *out = mp_alloc(1, sizeof **out);
    (*out)->reader = reader;
    if (mp_libarchive()->read_support_filter_zstd(reader) != ARCHIVE_OK) {
        mp_error_format(err, MP_ERR_SYSTEM, "this libarchive cannot read zstd");
        return mp_error_help(err, "use a libarchive that is built with libzstd");
    }
    struct archive_entry *entry;
    /* libarchive would go on to undo zstd within zstd, and the layer's digest is that of one step. */
    bool opened = mp_libarchive()->read_open_memory(reader, data, size) == ARCHIVE_OK &&
                  mp_libarchive()->filter_count(reader) == 2 &&
                  mp_libarchive()->read_next_header(reader, &entry) == ARCHIVE_OK;
    return opened ? 0 : fail_damaged(err);
}

int mp_unzstd_next(const void **piece, size_t *len, struct mp_unzstd *unzstd, struct mp_error *err) {
    la_int64_t offset;
    *len = 0;
    int code = unzstd->ended ? ARCHIVE_EOF : mp_libarchive()->read_data_block(unzstd->reader, piece, len, &offset);
    unzstd->ended = code == ARCHIVE_EOF;
    return code == ARCHIVE_OK || code == ARCHIVE_EOF ? 0 : fail_damaged(err);
}

void mp_unzstd_free(struct mp_unzstd *unzstd) {
    if (unzstd)
        mp_libarchive()->read_free(unzstd->reader);
    free(unzstd);
}
