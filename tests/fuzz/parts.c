// SPDX-License-Identifier: Apache-2.0
#include "parts.h"

#include "base/base64.h"
#include "base/map.h"
#include "oci/tar.h"
#include "oci/unpack.h"

#include <libdeflate.h>
#include <string.h>

enum { MOST_GROWTH = 1 << 17 }; /* of one input, since each part may repeat all the earlier ones */

struct splitter {
    struct mp_arena *arena;
    struct mp_entries parts;
    size_t grown;
};

static void add_archive(struct mp_buffer *out, struct splitter *splitter, char form, size_t last) {
    struct mp_entries parts = {splitter->parts.items, last + 1};
    struct mp_buffer tar = {0}, compressed = {0};
    mp_tar_write(&tar, fuzz_files(splitter->arena, parts), 0);
    if (form == 't')
        mp_buffer_add(out, tar.data, tar.len);
    else
        fuzz_add_gzip(form == 'z' ? out : &compressed, tar.data, tar.len);
    if (form == 'b')
        mp_base64_encode(out, compressed.data, compressed.len);
    mp_buffer_free(&tar);
    mp_buffer_free(&compressed);
}

static bool add_referred(struct mp_buffer *out, struct splitter *splitter, char form, char digit) {
    size_t index = (size_t)(digit - '0');
    if (digit < '0' || digit > '9' || index >= splitter->parts.count || !form || !strchr("cdstzb", form))
        return false;
    const struct mp_entry *part = &splitter->parts.items[index];
    if (form == 'c') {
        mp_buffer_add(out, part->data, part->size);
    } else if (form == 'd') {
        struct mp_digest digest = mp_digest_of(part->data, part->size);
        mp_buffer_puts(out, mp_digest_hex(&digest));
    } else if (form == 's') {
        mp_buffer_printf(out, "%zu", part->size);
    } else {
        add_archive(out, splitter, form, index);
    }
    return true;
}

static const char *expand(size_t *size, struct splitter *splitter, const char *text, const char *end) {
    struct mp_buffer out = {0};
    for (const char *percent; (percent = memchr(text, '%', (size_t)(end - text)));) {
        mp_buffer_add(&out, text, (size_t)(percent - text));
        size_t before = out.len;
        bool referred =
            end - percent >= 3 && splitter->grown < MOST_GROWTH && add_referred(&out, splitter, percent[1], percent[2]);
        splitter->grown += out.len - before;
        if (!referred)
            mp_buffer_putc(&out, '%');
        text = percent + (referred ? 3 : 1);
    }
    mp_buffer_add(&out, text, (size_t)(end - text));
    *size = out.len;
    return mp_buffer_finish(&out, splitter->arena);
}

static const char *find_or_end(const char *text, const char *end, const char *wanted) {
    const char *found = memmem(text, (size_t)(end - text), wanted, strlen(wanted));
    return found ? found : end;
}

struct mp_entries fuzz_parts(struct mp_arena *arena, const char *data, size_t size) {
    struct splitter splitter = {.arena = arena};
    const char *end = data + size;
    for (const char *mark = find_or_end(data, end, FUZZ_PART_MARK); mark < end;) {
        const char *name = mark + strlen(FUZZ_PART_MARK);
        mark = find_or_end(name, end, FUZZ_PART_MARK);
        const char *name_end = find_or_end(name, mark, "\n");
        struct mp_entry part = {0};
        size_t name_len;
        part.path = expand(&name_len, &splitter, name, name_end);
        part.data = expand(&part.size, &splitter, name_end + (name_end < mark), mark);
        MP_PUSH(arena, &splitter.parts, part);
    }
    return splitter.parts;
}

struct mp_entries fuzz_files(struct mp_arena *arena, struct mp_entries parts) {
    static const char arrow[] = " -> ";
    struct mp_entries files = {0};
    struct mp_map seen = {0};
    struct mp_error err;
    for (size_t i = 0; i < parts.count; i++) {
        struct mp_entry file = parts.items[i];
        const char *link = strstr(file.path, arrow);
        if (link)
            file = (struct mp_entry){.path = mp_arena_strndup(arena, file.path, (size_t)(link - file.path)),
                                     .link = link + strlen(arrow)};
        if (mp_unpack_clean_name(&file.path, arena, file.path, &err) < 0 || !*file.path || mp_map_get(&seen, file.path))
            continue;
        mp_map_put(arena, &seen, file.path, file.path);
        MP_PUSH(arena, &files, file);
    }
    return files;
}

struct mp_node *fuzz_part_tree(struct mp_arena *arena, const struct mp_entry *part) {
    struct mp_doc *doc = mp_doc_parse_named(part->path, part->data, part->size);
    struct mp_node *tree = doc->roots.count ? mp_node_copy(arena, doc->roots.items[0]) : NULL;
    mp_doc_free(doc);
    return tree;
}

void fuzz_add_gzip(struct mp_buffer *out, const void *data, size_t size) {
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
    if (!compressor)
        mp_memory_exhausted();
    size_t room = libdeflate_gzip_compress_bound(compressor, size);
    char *end = mp_buffer_reserve(out, room);
    mp_buffer_set_len(out, out->len + libdeflate_gzip_compress(compressor, data, size, end, room));
    libdeflate_free_compressor(compressor);
}
