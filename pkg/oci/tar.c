// SPDX-License-Identifier: Apache-2.0
/* Writes reproducible tars, and compresses them on all cores. */
#include "oci/tar.h"

#include "base/workers.h"

#include <archive.h>
#include <archive_entry.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

/*
 * Each block becomes a gzip member of its own. Their size is fixed, so that the number of threads changes no byte.
 * Small blocks stay in the cache and share out evenly; large ones compress better.
 */
struct effort {
    int level;
    size_t block_bytes;
};
static const struct effort efforts[] = {[MP_COMPRESSION_FAST] = {1, 1 << 20}, [MP_COMPRESSION_BEST] = {7, 2 << 20}};

struct span {
    const char *data;
    size_t size;
};

struct block {
    MP_VEC(struct span) spans;
    size_t size;
    char *compressed;
    size_t compressed_size;
};

/* A tar as a list of spans. They point into the entries' data, so only headers and padding are copied. */
struct tar {
    struct mp_arena arena;
    MP_VEC(struct block) blocks;
    const void *content; /* of the entry being written */
    struct effort effort;
    struct mp_digest digest;
};

static la_ssize_t add_span(struct archive *writer, void *context, const void *data, size_t size) {
    (void)writer;
    struct tar *tar = context;
    const char *rest = data;
    if (data != tar->content)
        rest = memcpy(mp_arena_bytes(&tar->arena, size), data, size);
    for (size_t left = size; left;) {
        if (!tar->blocks.count || tar->blocks.items[tar->blocks.count - 1].size == tar->effort.block_bytes)
            MP_PUSH(&tar->arena, &tar->blocks, (struct block){0});
        struct block *block = &tar->blocks.items[tar->blocks.count - 1];
        size_t len = left < tar->effort.block_bytes - block->size ? left : tar->effort.block_bytes - block->size;
        MP_PUSH(&tar->arena, &block->spans, (struct span){rest, len});
        block->size += len;
        rest += len;
        left -= len;
    }
    return (la_ssize_t)size;
}

static bool write_entry(struct archive *writer, struct archive_entry *header, const struct mp_entry *entry,
                        long long created) {
    archive_entry_clear(header);
    archive_entry_copy_pathname(header, entry->path);
    archive_entry_set_filetype(header, entry->link ? AE_IFLNK : AE_IFREG);
    archive_entry_copy_symlink(header, entry->link);
    archive_entry_set_perm(header, 0644);
    archive_entry_set_size(header, (la_int64_t)entry->size);
    archive_entry_set_mtime(header, (time_t)created, 0);
    return archive_write_header(writer, header) == ARCHIVE_OK &&
           (!entry->size || archive_write_data(writer, entry->data, entry->size) == (la_ssize_t)entry->size);
}

static int lay_out(struct tar *tar, struct mp_entries entries, long long created, struct mp_error *err) {
    struct archive *writer = archive_write_new();
    struct archive_entry *header = archive_entry_new();
    if (!writer || !header)
        mp_memory_exhausted();
    /* GNU's format stores names of any length as they are, where PAX would convert them by the locale. */
    archive_write_set_format_gnutar(writer);
    archive_write_set_bytes_per_block(writer, 0);
    bool ok = archive_write_open(writer, tar, NULL, add_span, NULL) == ARCHIVE_OK;
    for (size_t i = 0; ok && i < entries.count; i++) {
        tar->content = entries.items[i].data;
        ok = write_entry(writer, header, &entries.items[i], created);
    }
    ok = ok && archive_write_close(writer) == ARCHIVE_OK;
    if (!ok)
        mp_error_format(err, MP_ERR_SYSTEM, "cannot write a tar: %s", archive_error_string(writer));
    archive_entry_free(header);
    archive_write_free(writer);
    return ok ? 0 : -1;
}

static void gather(char *out, const struct block *block) {
    for (size_t i = 0; i < block->spans.count; i++) {
        memcpy(out, block->spans.items[i].data, block->spans.items[i].size);
        out += block->spans.items[i].size;
    }
}

int mp_tar_write(struct mp_buffer *out, struct mp_entries entries, long long created, struct mp_error *err) {
    struct tar tar = {.effort.block_bytes = SIZE_MAX};
    int rc = lay_out(&tar, entries, created, err);
    for (size_t i = 0; rc == 0 && i < tar.blocks.count; i++) {
        gather(mp_buffer_reserve(out, tar.blocks.items[i].size), &tar.blocks.items[i]);
        mp_buffer_set_len(out, out->len + tar.blocks.items[i].size);
    }
    mp_arena_free(&tar.arena);
    return rc;
}

static void compress_block(struct block *block, int level) {
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(level);
    if (!compressor)
        mp_memory_exhausted();
    size_t room = libdeflate_gzip_compress_bound(compressor, block->size);
    char *plain = mp_realloc(NULL, 1, block->size + room);
    char *member = plain + block->size;
    gather(plain, block);
    block->compressed_size = libdeflate_gzip_compress(compressor, plain, block->size, member, room);
    block->compressed = memcpy(mp_realloc(NULL, 1, block->compressed_size), member, block->compressed_size);
    free(plain);
    libdeflate_free_compressor(compressor);
}

/* Job 0 hashes the whole tar, which cannot be split and so starts first. Each other job compresses a block. */
static void hash_or_compress(void *context, size_t index) {
    struct tar *tar = context;
    if (index > 0) {
        compress_block(&tar->blocks.items[index - 1], tar->effort.level);
        return;
    }
    struct mp_hasher *hasher = mp_hasher_new();
    for (size_t i = 0; i < tar->blocks.count; i++) {
        const struct block *block = &tar->blocks.items[i];
        for (size_t j = 0; j < block->spans.count; j++)
            mp_hasher_add(hasher, block->spans.items[j].data, block->spans.items[j].size);
    }
    tar->digest = mp_hasher_finish(hasher);
}

int mp_tar_write_gzip(struct mp_buffer *out, struct mp_digest *tar_digest, struct mp_entries entries,
                      const struct mp_image_options *options, struct mp_error *err) {
    struct tar tar = {.effort = efforts[options->compression]};
    int rc = lay_out(&tar, entries, options->created, err);
    if (rc == 0)
        mp_workers_run(tar.blocks.count + 1, hash_or_compress, &tar);
    size_t size = 0;
    for (size_t i = 0; i < tar.blocks.count; i++)
        size += tar.blocks.items[i].compressed_size;
    mp_buffer_reserve(out, size);
    for (size_t i = 0; i < tar.blocks.count; i++) {
        const struct block *block = &tar.blocks.items[i];
        if (rc == 0)
            mp_buffer_add(out, block->compressed, block->compressed_size);
        free(block->compressed);
    }
    *tar_digest = tar.digest;
    mp_arena_free(&tar.arena);
    return rc;
}

int mp_archive_write_tar_gz(struct mp_buffer *out, struct mp_entries entries, long long created, struct mp_error *err) {
    struct mp_digest unused;
    return mp_tar_write_gzip(out, &unused, entries, &(struct mp_image_options){.created = created}, err);
}
