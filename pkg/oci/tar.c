// SPDX-License-Identifier: Apache-2.0
/* Writes reproducible tars, and compresses them on all cores. */
#include "oci/tar.h"

#include "base/workers.h"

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

enum { USUAL_MEMBER_BYTES = 400 << 10 }; /* enough for a block of nearly any real model, so it is tried first */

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
    struct effort effort;
    struct mp_digest digest;
};

enum { RECORD = 512, NAME_BYTES = 100 };
static const long long largest_time = 077777777777;

/* A header in GNU's format, which stores names of any length as they are. Numbers are octal text. */
struct header {
    char name[NAME_BYTES], mode[8], owner[8], group[8], size[12], time[12], checksum[8], type, link[NAME_BYTES];
    char magic[8], owner_name[32], group_name[32], unused[183];
};
_Static_assert(sizeof(struct header) == RECORD, "a header is one record");

static void add_span(struct tar *tar, const void *data, size_t size) {
    const char *rest = data;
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
}

static const char zeros[2 * RECORD];

/* Writes a number over the zeros that a field starts with. */
static void set_octal(char *field, unsigned long long number) {
    for (size_t i = strlen(field); i--; number /= 8)
        field[i] = (char)('0' + number % 8);
}

static struct header *new_header(struct tar *tar, const char *name, char type) {
    static const struct header blank = {.mode = "0000000",
                                        .owner = "0000000",
                                        .group = "0000000",
                                        .size = "00000000000",
                                        .time = "00000000000",
                                        .magic = "ustar  "};
    struct header *header = mp_arena_alloc(&tar->arena, 1, sizeof *header);
    *header = blank;
    header->type = type;
    memcpy(header->name, name, strnlen(name, NAME_BYTES));
    return header;
}

static void add_member(struct tar *tar, struct header *header, const char *data, size_t size) {
    set_octal(header->size, size);
    memset(header->checksum, ' ', sizeof header->checksum);
    unsigned sum = 0;
    for (size_t i = 0; i < RECORD; i++)
        sum += ((const unsigned char *)header)[i];
    strcpy(header->checksum, "000000");
    set_octal(header->checksum, sum);
    add_span(tar, header, RECORD);
    add_span(tar, data, size);
    add_span(tar, zeros, (RECORD - size % RECORD) % RECORD);
}

/* A name that does not fit its field goes before its entry, as the content of a member of its own. */
static void add_long_name(struct tar *tar, const char *name, char type) {
    if (strlen(name) <= NAME_BYTES)
        return;
    struct header *header = new_header(tar, "././@LongLink", type);
    strcpy(header->owner_name, "root");
    strcpy(header->group_name, "wheel");
    add_member(tar, header, name, strlen(name) + 1);
}

static void lay_out(struct tar *tar, struct mp_entries entries, long long created) {
    for (size_t i = 0; i < entries.count; i++) {
        const struct mp_entry *entry = &entries.items[i];
        const char *link = entry->link ? entry->link : "";
        add_long_name(tar, link, 'K');
        add_long_name(tar, entry->path, 'L');
        struct header *header = new_header(tar, entry->path, entry->link ? '2' : '0');
        memcpy(header->link, link, strnlen(link, NAME_BYTES));
        set_octal(header->mode, 0644);
        set_octal(header->time, (unsigned long long)(created < largest_time ? created : largest_time));
        add_member(tar, header, entry->data, entry->link ? 0 : entry->size);
    }
    add_span(tar, zeros, sizeof zeros);
}

static void gather(char *out, const struct block *block) {
    for (size_t i = 0; i < block->spans.count; i++) {
        memcpy(out, block->spans.items[i].data, block->spans.items[i].size);
        out += block->spans.items[i].size;
    }
}

void mp_tar_write(struct mp_buffer *out, struct mp_entries entries, long long created) {
    struct tar tar = {.effort.block_bytes = SIZE_MAX};
    lay_out(&tar, entries, created);
    for (size_t i = 0; i < tar.blocks.count; i++) {
        gather(mp_buffer_reserve(out, tar.blocks.items[i].size), &tar.blocks.items[i]);
        mp_buffer_set_len(out, out->len + tar.blocks.items[i].size);
    }
    mp_arena_free(&tar.arena);
}

/* False if the member takes more than `room`. */
static bool compress_within(struct block *block, struct libdeflate_compressor *compressor, size_t room) {
    char *plain = mp_malloc(block->size + room);
    char *member = plain + block->size;
    gather(plain, block);
    block->compressed_size = libdeflate_gzip_compress(compressor, plain, block->size, member, room);
    if (block->compressed_size)
        block->compressed = memcpy(mp_malloc(block->compressed_size), member, block->compressed_size);
    free(plain);
    return block->compressed_size != 0;
}

static void compress_block(struct block *block, int level) {
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(level);
    if (!compressor)
        mp_memory_exhausted();
    if (!compress_within(block, compressor, USUAL_MEMBER_BYTES))
        compress_within(block, compressor, libdeflate_gzip_compress_bound(compressor, block->size));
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

struct mp_tar_gzip mp_tar_make_gzip(struct mp_arena *arena, struct mp_entries entries,
                                    const struct mp_image_options *options) {
    struct tar tar = {.effort = efforts[options->compression]};
    lay_out(&tar, entries, options->created);
    mp_workers_run(tar.blocks.count + 1, hash_or_compress, &tar);
    size_t size = 0;
    for (size_t i = 0; i < tar.blocks.count; i++)
        size += tar.blocks.items[i].compressed_size;
    char *data = mp_arena_bytes(arena, size + 1), *end = data;
    for (size_t i = 0; i < tar.blocks.count; i++) {
        const struct block *block = &tar.blocks.items[i];
        memcpy(end, block->compressed, block->compressed_size);
        end += block->compressed_size;
        free(block->compressed);
    }
    *end = '\0';
    mp_arena_free(&tar.arena);
    return (struct mp_tar_gzip){data, size, tar.digest};
}

void mp_archive_write_tar_gz(struct mp_buffer *out, struct mp_entries entries, long long created) {
    struct mp_arena arena = {0};
    struct mp_tar_gzip made = mp_tar_make_gzip(&arena, entries, &(struct mp_image_options){.created = created});
    mp_buffer_add(out, made.data, made.size);
    mp_arena_free(&arena);
}
