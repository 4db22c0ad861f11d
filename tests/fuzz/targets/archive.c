// SPDX-License-Identifier: Apache-2.0
/* The bytes are an archive; or, if they have parts, those are the files of a tar, such as an image's. */
#include "oci/archive.h"
#include "base/limits.h"
#include "base/text.h"
#include "fuzz.h"
#include "oci/tar.h"
#include "parts.h"

#include <stdio.h>
#include <string.h>

enum { TAR_BLOCK = 512, CHECKSUM_AT = 148, CHECKSUM_LEN = 8, MAGIC_AT = 257 };

static void check_entry(struct mp_arena *arena, const struct mp_entry *entry) {
    struct mp_strings segments = mp_text_split(arena, entry->path, '/');
    FUZZ_REQUIRE(*entry->path && !mp_strings_contain(&segments, "") && !mp_strings_contain(&segments, ".."));
    FUZZ_REQUIRE(entry->data ? entry->size <= MP_LIMIT_FILE_BYTES && !entry->data[entry->size]
                             : entry->link || entry->too_large);
}

static void read_archive(const void *data, size_t size) {
    struct mp_arena arena = {0};
    struct mp_archive archive;
    struct mp_error err = {0};
    if (fuzz_ok(mp_archive_read(&archive, &arena, data, size, &err), &err)) {
        const struct mp_entry *entries = archive.entries.items;
        for (size_t i = 0; i < archive.entries.count; i++) {
            check_entry(&arena, &entries[i]);
            FUZZ_REQUIRE(i == 0 || strcmp(entries[i - 1].path, entries[i].path) < 0);
        }
        if (archive.image)
            FUZZ_REQUIRE(mp_image_created(archive.image) >= 0);
        fuzz_check_catalog(mp_catalog_from_entries("input", archive.entries, &arena, archive.image != NULL));
    }
    mp_arena_free(&arena);
}

/* Otherwise every changed header would end at its checksum. */
static void mend_tar_checksums(struct mp_buffer *tar) {
    for (char *block = tar->data; (size_t)(block - tar->data) + TAR_BLOCK <= tar->len; block += TAR_BLOCK) {
        if (memcmp(block + MAGIC_AT, "ustar", strlen("ustar")) != 0)
            continue;
        unsigned sum = 0;
        memset(block + CHECKSUM_AT, ' ', CHECKSUM_LEN);
        for (size_t i = 0; i < TAR_BLOCK; i++)
            sum += (unsigned char)block[i];
        snprintf(block + CHECKSUM_AT, CHECKSUM_LEN, "%06o", sum & 0777777);
    }
}

void fuzz_archive(const char *data, size_t size) {
    struct mp_arena arena = {0};
    struct mp_buffer tar = {0}, compressed = {0};
    struct mp_entries files = fuzz_files(&arena, fuzz_parts(&arena, data, size));
    if (files.count) {
        mp_tar_write(&tar, files, 0);
        read_archive(tar.data, tar.len);
    } else if (mp_archive_sniff(data, size) == MP_ARCHIVE_TAR) {
        mp_buffer_add(&tar, data, size);
        mend_tar_checksums(&tar);
        read_archive(tar.data, tar.len);
        fuzz_add_gzip(&compressed, tar.data, tar.len);
        read_archive(compressed.data, compressed.len);
    } else {
        read_archive(data, size);
    }
    mp_buffer_free(&compressed);
    mp_buffer_free(&tar);
    mp_arena_free(&arena);
}
