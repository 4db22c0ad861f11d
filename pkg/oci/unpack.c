// SPDX-License-Identifier: Apache-2.0
/* Unpacks one tar, tar.gz, tar.zst or zip into memory, within the limits on size and count. */
#include "oci/unpack.h"

#include "base/limits.h"
#include "base/map.h"
#include "base/platform.h"
#include "base/text.h"
#include "oci/gunzip.h"
#include "oci/libarchive.h"
#include "oci/unzstd.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>

enum {
    MAX_NAME_BYTES = 4096,   /* PATH_MAX: a longer name could not be unpacked */
    PLAUSIBLE_RATIO = 50,    /* real models shrink up to 20 times, a bomb 1,000 times */
    TAR_BYTES_A_FILE = 2048, /* headers and padding */
};
#define MAX_INFLATED_BYTES (MP_LIMIT_MODEL_BYTES + (size_t)MP_LIMIT_FILES * TAR_BYTES_A_FILE)
#define ALWAYS_PLAUSIBLE_BYTES ((size_t)32 << 20)

/* One pass over one archive. */
struct pass {
    struct mp_arena arena;
    struct mp_unpack_budget budget;
    size_t keep_until; /* past this count of budget.bytes, files are only measured */
    struct archive *reader;
    struct archive_entry *header;
    struct mp_gunzip *gunzip;
    struct mp_unzstd *unzstd;
    struct mp_hasher *hasher;
    bool inflating_failed;
    MP_VEC(struct mp_entry) entries;
    struct mp_map by_path;
    struct mp_error *err;
};

static bool only_measures(const struct pass *pass) {
    return pass->budget.bytes > pass->keep_until;
}

static int fail_too_large(struct mp_error *err) {
    mp_error_format(err, MP_ERR_INVALID, "it unpacks to more than the limit of %zu GiB", MP_LIMIT_MODEL_BYTES >> 30);
    return mp_error_help(err, "no real model is that large; give a large catalog as a folder instead");
}

static int fail_damaged(struct pass *pass) {
    if (pass->inflating_failed)
        return -1;
    const char *cause = mp_libarchive()->error_string(pass->reader);
    if ((cause ? mp_libarchive()->error_number(pass->reader) : errno) == ENOMEM) {
        mp_error_format(pass->err, MP_ERR_SYSTEM, "out of memory");
        return mp_error_help(pass->err, "free some memory and run the command again");
    }
    return mp_error_set(pass->err, MP_ERR_INVALID, "the archive is damaged or truncated%s%s", cause ? ": " : "",
                        cause ? cause : "");
}

static la_ssize_t read_inflated(struct archive *reader, void *context, const void **piece) {
    (void)reader;
    struct pass *pass = context;
    size_t len = 0;
    if (pass->inflating_failed)
        return ARCHIVE_FATAL;
    int rc = pass->gunzip ? mp_gunzip_next(piece, &len, pass->gunzip, pass->err)
                          : mp_unzstd_next(piece, &len, pass->unzstd, pass->err);
    pass->budget.inflated += len;
    if (rc == 0 && pass->budget.inflated > MAX_INFLATED_BYTES)
        rc = fail_too_large(pass->err);
    pass->inflating_failed = rc < 0;
    if (rc < 0)
        return ARCHIVE_FATAL;
    if (pass->hasher && !only_measures(pass))
        mp_hasher_add(pass->hasher, *piece, len);
    return (la_ssize_t)len;
}

int mp_unpack_clean_name(const char **out, struct mp_arena *arena, const char *name, struct mp_error *err) {
    if (!name || strlen(name) > MAX_NAME_BYTES)
        return mp_error_set(err, MP_ERR_INVALID, "a name in it is unreadable, or longer than the limit of %d bytes",
                            MAX_NAME_BYTES);
    char *clean = mp_arena_bytes(arena, strlen(name) + 1);
    size_t used = 0;
    for (const char *part = name; *part; part += strspn(part, "/")) {
        size_t len = strcspn(part, "/");
        if (*name == '/' || (len == 2 && part[0] == '.' && part[1] == '.')) {
            mp_error_format(err, MP_ERR_INVALID, "the entry %s would land outside the archive's folder", name);
            return mp_error_help(err, "pack it again with relative names that hold no \"..\"");
        }
        if (len > 1 || *part != '.') {
            if (used)
                clean[used++] = '/';
            memcpy(clean + used, part, len);
            used += len;
        }
        part += len;
    }
    clean[used] = '\0';
    *out = clean;
    return 0;
}

/* Counts unpacked bytes against the limit. */
static int spend(struct pass *pass, unsigned long long bytes) {
    if (bytes > MP_LIMIT_MODEL_BYTES - pass->budget.bytes)
        return fail_too_large(pass->err);
    pass->budget.bytes += bytes;
    return 0;
}

static bool may_hold_files(const char *path) {
    return mp_text_starts_with(path, "blobs/") || mp_text_ends_with(path, ".tar") || mp_text_ends_with(path, ".gz") ||
           mp_text_ends_with(path, ".tgz") || mp_text_ends_with(path, ".zip");
}

static int read_content(struct pass *pass, struct mp_entry *entry, la_int64_t size) {
    if (spend(pass, (unsigned long long)size) < 0)
        return mp_error_wrap(pass->err, "at %s", entry->path);
    entry->too_large = (size_t)size > MP_LIMIT_FILE_BYTES && !may_hold_files(entry->path);
    if (entry->too_large || only_measures(pass))
        return 0;
    char *data = mp_arena_bytes(&pass->arena, (size_t)size + 1);
    size_t done = 0;
    la_ssize_t got;
    /* Asking for one byte more reaches the end of the entry, where a zip's checksum is checked. */
    do {
        got = mp_libarchive()->read_data(pass->reader, data + done, (size_t)size + 1 - done);
        done += got > 0 ? (size_t)got : 0;
    } while (got > 0 && done <= (size_t)size);
    if (got != 0 || done != (size_t)size)
        return fail_damaged(pass);
    data[done] = '\0';
    entry->data = data;
    entry->size = done;
    return 0;
}

static int read_hard_link(struct pass *pass, struct mp_entry *entry, const char *target_name) {
    const char *path = entry->path;
    if (mp_unpack_clean_name(&target_name, &pass->arena, target_name, pass->err) < 0)
        return -1;
    const struct mp_entry *target = mp_map_get(&pass->by_path, target_name);
    if (!target)
        return mp_error_set(pass->err, MP_ERR_INVALID, "%s is a hard link to %s, which is not in the archive", path,
                            target_name);
    *entry = *target;
    entry->path = path;
    return spend(pass, entry->size + strlen(target_name));
}

static bool same_content(const struct mp_entry *a, const struct mp_entry *b) {
    return a->size == b->size && a->too_large == b->too_large && mp_text_equal(a->link, b->link) &&
           (a->data == b->data || !a->size || memcmp(a->data, b->data, a->size) == 0);
}

static int keep(struct pass *pass, const struct mp_entry *entry) {
    const struct mp_entry *earlier = mp_map_get(&pass->by_path, entry->path);
    if (earlier && !only_measures(pass) && !same_content(earlier, entry)) {
        mp_error_format(pass->err, MP_ERR_INVALID, "it holds %s twice, with different content", entry->path);
        return mp_error_help(pass->err, "pack it again from the folder, instead of appending to the archive");
    }
    if (earlier)
        return 0;
    struct mp_entry *copy = mp_arena_alloc(&pass->arena, 1, sizeof *copy);
    *copy = *entry;
    mp_map_put(&pass->arena, &pass->by_path, copy->path, copy);
    MP_PUSH(&pass->arena, &pass->entries, *entry);
    return 0;
}

static int read_entry(struct pass *pass, struct archive_entry *header) {
    struct mp_entry entry = {0};
    if (mp_unpack_clean_name(&entry.path, &pass->arena, mp_libarchive()->entry_pathname(header), pass->err) < 0 ||
        spend(pass, strlen(entry.path)) < 0)
        return -1;
    const char *hard_link = mp_libarchive()->entry_hardlink(header);
    const char *link =
        mp_libarchive()->entry_filetype(header) == AE_IFLNK ? mp_libarchive()->entry_symlink(header) : NULL;
    bool is_file = *entry.path && (hard_link || link || mp_libarchive()->entry_filetype(header) == AE_IFREG);
    size_t *count = is_file ? &pass->budget.files : &pass->budget.other_entries;
    *count += 1;
    if (*count > MP_LIMIT_FILES)
        return mp_error_set(pass->err, MP_ERR_INVALID, "it holds more than the limit of %d %s", MP_LIMIT_FILES,
                            is_file ? "files" : "folders");
    if (!is_file)
        return 0;
    int rc;
    if (hard_link) {
        rc = read_hard_link(pass, &entry, hard_link);
    } else if (link) {
        entry.link = mp_arena_strndup(&pass->arena, link, strnlen(link, MAX_NAME_BYTES));
        rc = spend(pass, strlen(entry.link));
    } else {
        rc = read_content(pass, &entry, mp_libarchive()->entry_size(header));
    }
    return rc < 0 ? -1 : keep(pass, &entry);
}

static int read_entries(struct pass *pass, const void *data, size_t size) {
    enum mp_archive_form form = mp_archive_sniff(data, size);
    pass->reader = mp_libarchive()->read_new();
    pass->header = mp_libarchive()->entry_new(); /* the reader's own is not checked for a failed allocation */
    if (!pass->reader || !pass->header || mp_libarchive()->read_set_callback_data(pass->reader, pass) != ARCHIVE_OK)
        mp_memory_exhausted();
    int code;
    if (form == MP_ARCHIVE_ZIP)
        code = mp_libarchive()->read_support_format_zip_seekable(pass->reader);
    else
        code = mp_libarchive()->read_support_format_tar(pass->reader);
    if (code != ARCHIVE_OK)
        mp_memory_exhausted();
    if (form == MP_ARCHIVE_TAR_GZ)
        pass->gunzip = mp_gunzip_new(data, size);
    else if (form == MP_ARCHIVE_NONE && mp_is_zstd(data, size) &&
             mp_unzstd_open(&pass->unzstd, data, size, pass->err) < 0)
        return -1;
    bool is_compressed = pass->gunzip || pass->unzstd;
    if (is_compressed)
        code = mp_libarchive()->read_open(pass->reader, pass, NULL, read_inflated, NULL);
    else
        code = mp_libarchive()->read_open_memory(pass->reader, data, size);
    if (code != ARCHIVE_OK)
        return fail_damaged(pass);

    for (;;) {
        code = mp_libarchive()->read_next_header2(pass->reader, pass->header);
        if (code == ARCHIVE_EOF)
            break;
        if (code != ARCHIVE_OK && code != ARCHIVE_WARN)
            return fail_damaged(pass);
        if (read_entry(pass, pass->header) < 0)
            return -1;
    }

    if (form == MP_ARCHIVE_TAR &&
        mp_libarchive()->filter_bytes(pass->reader, 0) == mp_libarchive()->read_header_position(pass->reader))
        return mp_error_set(pass->err, MP_ERR_INVALID, "the archive is truncated: it has no end marker");
    /* The checksum and the digest cover what follows the last entry too. */
    const void *piece;
    while (is_compressed && read_inflated(pass->reader, pass, &piece) > 0)
        continue;
    return pass->inflating_failed ? -1 : 0;
}

/* Kept for the life of the process: glibc shares a locale's data between threads under a lock that TSan cannot see. */
static locale_t utf8;

static void load_utf8(void) {
    utf8 = newlocale(LC_CTYPE_MASK, MP_UTF8_LOCALE, (locale_t)0);
}

static int run_pass(struct pass *pass, struct mp_digest *tar_digest, const void *data, size_t size) {
    /* libarchive converts names to the thread's character set, and loses those that it cannot hold. */
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_utf8);
    locale_t previous = uselocale(utf8);
    pass->hasher = tar_digest ? mp_hasher_new() : NULL;
    int rc = read_entries(pass, data, size);
    mp_libarchive()->entry_free(pass->header);
    mp_libarchive()->read_free(pass->reader);
    mp_gunzip_free(pass->gunzip);
    mp_unzstd_free(pass->unzstd);
    if (tar_digest)
        *tar_digest = mp_hasher_finish(pass->hasher);
    uselocale(previous);
    return rc;
}

int mp_unpack(struct mp_entries *out, struct mp_digest *tar_digest, struct mp_arena *arena, const void *data,
              size_t size, struct mp_unpack_budget *budget, struct mp_error *err) {
    /* An archive that grows implausibly is measured to its end first, so that a bomb is refused in little memory. */
    size_t plausible = ALWAYS_PLAUSIBLE_BYTES + budget->source_bytes * PLAUSIBLE_RATIO;
    struct pass pass = {.budget = *budget, .keep_until = plausible, .err = err};
    int rc = run_pass(&pass, tar_digest, data, size);
    if (rc == 0 && only_measures(&pass)) {
        mp_arena_free(&pass.arena);
        pass = (struct pass){.budget = *budget, .keep_until = SIZE_MAX, .err = err};
        rc = run_pass(&pass, tar_digest, data, size);
    }
    *budget = pass.budget;
    *out = (struct mp_entries){pass.entries.items, pass.entries.count};
    mp_arena_adopt(arena, &pass.arena);
    return rc;
}
