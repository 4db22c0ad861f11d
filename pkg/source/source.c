// SPDX-License-Identifier: Apache-2.0
#include "source/source.h"

#include "base/fs.h"
#include "base/limits.h"
#include "base/text.h"
#include "oci/archive.h"

static bool names_document(const char *name) {
    return mp_text_ends_with_nocase(name, ".json") || mp_text_ends_with_nocase(name, ".yaml") ||
           mp_text_ends_with_nocase(name, ".yml");
}

int mp_source_open(struct mp_catalog **out, const char *source, const struct mp_source_options *options,
                   struct mp_error *err) {
    (void)options;
    *out = NULL;
    if (mp_fs_is_folder(source) || names_document(source))
        return mp_catalog_open_path(out, source, err);
    struct mp_buffer bytes = {0};
    struct mp_arena arena = {0};
    struct mp_archive archive;
    int rc = mp_fs_read(&bytes, source, MP_LIMIT_MODEL_BYTES, err);
    if (rc == 0 && mp_archive_read(&archive, &arena, bytes.data, bytes.len, err) < 0)
        rc = mp_error_wrap(err, "cannot read %s", source);
    if (rc == 0)
        *out = mp_catalog_from_entries(source, archive.entries, &arena, archive.image != NULL);
    else
        mp_arena_free(&arena);
    mp_buffer_free(&bytes);
    return rc;
}
