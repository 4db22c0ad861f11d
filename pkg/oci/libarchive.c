// SPDX-License-Identifier: Apache-2.0
/* Loads libarchive on first use, so that commands that read no archive start without it. */
#include "oci/libarchive.h"

#include "base/dynamic.h"

#include <pthread.h>

static struct mp_libarchive functions;

#define BIND(name) mp_dynamic_bind(&functions.name, library, "archive_" #name)

static void load(void) {
    void *library = mp_dynamic_open(MESHPACK_ARCHIVE_SONAME);
    mp_dynamic_bind(&functions.error_number, library, "archive_errno");
    BIND(entry_filetype);
    BIND(entry_free);
    BIND(entry_hardlink);
    BIND(entry_new);
    BIND(entry_pathname);
    BIND(entry_size);
    BIND(entry_symlink);
    BIND(error_string);
    BIND(filter_bytes);
    BIND(filter_count);
    BIND(read_data);
    BIND(read_data_block);
    BIND(read_free);
    BIND(read_header_position);
    BIND(read_new);
    BIND(read_next_header);
    BIND(read_next_header2);
    BIND(read_open);
    BIND(read_open_memory);
    BIND(read_set_callback_data);
    BIND(read_support_filter_zstd);
    BIND(read_support_format_raw);
    BIND(read_support_format_tar);
    BIND(read_support_format_zip_seekable);
}

const struct mp_libarchive *mp_libarchive(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return &functions;
}
