// SPDX-License-Identifier: Apache-2.0
/* Finds the documents that may hold CRDs in files, folders and archives. */
#include "base/fs.h"
#include "base/limits.h"
#include "base/text.h"
#include "crd/read.h"
#include "crd/rules.h"
#include "http/url.h"
#include "oci/archive.h"

#include <string.h>
#include <sys/stat.h>

static struct mp_syntax_error first_error(const struct mp_doc *doc) {
    for (size_t i = 0; i < doc->quirks.count && !doc->error.message; i++)
        if (doc->quirks.items[i].kind == MP_QUIRK_DUPLICATE_KEY)
            return (struct mp_syntax_error){"this key is given twice", "remove one of the two",
                                            doc->quirks.items[i].offset};
    return doc->error;
}

/* A file that the user did not name, such as a Helm template, may be unreadable as long as it holds no CRD. */
static void read_text(struct mp_crd_reader *reader, const char *name, const char *data, size_t len, bool was_named) {
    struct mp_doc *doc = mp_doc_parse_named(name, data, len);
    struct mp_syntax_error error = first_error(doc);
    reader->values += doc->values;
    if (!error.message) {
        for (size_t i = 0; i < doc->roots.count; i++)
            mp_crd_read_document(reader, name, doc, doc->roots.items[i]);
    } else if (was_named || strstr(doc->text, "CustomResourceDefinition")) {
        mp_findings_add(reader->findings, &mp_rule_invalid_crd,
                        (struct mp_location){name, doc, NULL, error.offset, error.offset + 1}, "%s", error.message);
        const char *help = strstr(doc->text, "{{")
                               ? "if this is a Helm template, pipe `helm template --include-crds CHART` "
                                 "into --from -"
                               : error.help;
        mp_findings_help(reader->findings, "%s", help ? help : "");
    } else {
        reader->skipped++;
    }
    mp_doc_free(doc);
}

void mp_crd_read_text(struct mp_crd_reader *reader, const char *name, const char *data, size_t len) {
    read_text(reader, name, data, len, true);
}

static int fail_too_large(const char *name, struct mp_error *err) {
    mp_error_format(err, MP_ERR_INVALID, "%s is past the limit of %zu MiB for one file", name,
                    MP_LIMIT_FILE_BYTES >> 20);
    return mp_error_help(err, "split it into several files");
}

/* Small files may each grow through their aliases, so the limit for one model holds for all of them together. */
static int read_within_limit(struct mp_crd_reader *reader, const char *name, const char *data, size_t len,
                             bool was_named, struct mp_error *err) {
    read_text(reader, name, data, len, was_named);
    if (reader->values <= MP_LIMIT_VALUES)
        return 0;
    mp_error_format(err, MP_ERR_INVALID, "with %s, the input is past the limit of 10 million values for one model",
                    name);
    return mp_error_help(err, "give --from fewer files");
}

static int read_archive(struct mp_crd_reader *reader, const char *name, const struct mp_buffer *bytes,
                        struct mp_error *err) {
    struct mp_arena arena = {0};
    struct mp_archive archive;
    int rc = mp_archive_read(&archive, &arena, bytes->data, bytes->len, err);
    if (rc < 0)
        rc = mp_error_wrap(err, "cannot read %s", name);
    for (size_t i = 0; rc == 0 && i < archive.entries.count; i++) {
        const struct mp_entry *entry = &archive.entries.items[i];
        if (entry->link || !mp_path_names_document(entry->path) || mp_path_base(entry->path)[0] == '.')
            continue;
        const char *display = mp_arena_printf(&arena, "%s:%s", name, entry->path);
        if (entry->too_large)
            rc = fail_too_large(display, err);
        else
            rc = read_within_limit(reader, display, entry->data, entry->size, false, err);
    }
    mp_arena_free(&arena);
    return rc;
}

static int read_file(struct mp_crd_reader *reader, const char *path, bool was_named, struct mp_error *err) {
    const char *name = mp_text_equal(path, "-") ? "<stdin>" : path;
    struct mp_buffer bytes = {0};
    int rc = mp_fs_read(&bytes, path, mp_path_names_document(path) ? MP_LIMIT_FILE_BYTES : MP_LIMIT_MODEL_BYTES, err);
    if (rc == 0 && mp_archive_sniff(mp_buffer_text(&bytes), bytes.len) != MP_ARCHIVE_NONE)
        rc = read_archive(reader, name, &bytes, err);
    else if (rc == 0 && bytes.len > MP_LIMIT_FILE_BYTES)
        rc = fail_too_large(name, err);
    else if (rc == 0)
        rc = read_within_limit(reader, name, mp_buffer_text(&bytes), bytes.len, was_named, err);
    mp_buffer_free(&bytes);
    return rc;
}

/* Reads each document of a folder. A broken link is read too, so that it is reported. */
static int read_entry(void *reader, const struct mp_fs_entry *entry, struct mp_error *err) {
    if (entry->name[0] == '.')
        return MP_WALK_SKIP;
    if (!mp_path_names_document(entry->name))
        return 0;
    struct stat target;
    if (stat(entry->disk_path, &target) == 0 && !S_ISREG(target.st_mode))
        return 0;
    return read_file(reader, entry->disk_path, false, err);
}

int mp_crd_read_path(struct mp_crd_reader *reader, const char *path, struct mp_error *err) {
    if (mp_url_is_http(path)) {
        mp_error_format(err, MP_ERR_USAGE, "CRDs are not downloaded from %s", mp_url_display(&reader->arena, path));
        return mp_error_help(err, "pipe `curl -fsSL URL` into --from -");
    }
    if (mp_fs_is_folder(path))
        return mp_fs_walk(path, read_entry, reader, err);
    return read_file(reader, path, true, err);
}
