// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <archive.h>
#include <archive_entry.h>

struct mp_libarchive {
    __typeof__(archive_errno) *error_number;
    __typeof__(archive_entry_filetype) *entry_filetype;
    __typeof__(archive_entry_free) *entry_free;
    __typeof__(archive_entry_hardlink) *entry_hardlink;
    __typeof__(archive_entry_new) *entry_new;
    __typeof__(archive_entry_pathname) *entry_pathname;
    __typeof__(archive_entry_size) *entry_size;
    __typeof__(archive_entry_symlink) *entry_symlink;
    __typeof__(archive_error_string) *error_string;
    __typeof__(archive_filter_bytes) *filter_bytes;
    __typeof__(archive_filter_count) *filter_count;
    __typeof__(archive_read_data) *read_data;
    __typeof__(archive_read_data_block) *read_data_block;
    __typeof__(archive_read_free) *read_free;
    __typeof__(archive_read_header_position) *read_header_position;
    __typeof__(archive_read_new) *read_new;
    __typeof__(archive_read_next_header) *read_next_header;
    __typeof__(archive_read_next_header2) *read_next_header2;
    __typeof__(archive_read_open) *read_open;
    __typeof__(archive_read_open_memory) *read_open_memory;
    __typeof__(archive_read_set_callback_data) *read_set_callback_data;
    __typeof__(archive_read_support_filter_zstd) *read_support_filter_zstd;
    __typeof__(archive_read_support_format_raw) *read_support_format_raw;
    __typeof__(archive_read_support_format_tar) *read_support_format_tar;
    __typeof__(archive_read_support_format_zip_seekable) *read_support_format_zip_seekable;
};

/* libarchive's functions, loaded on first use. */
const struct mp_libarchive *mp_libarchive(void);
