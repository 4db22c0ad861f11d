// SPDX-License-Identifier: Apache-2.0
/* Lists the files of a fetched SOURCE, be it a folder, an archive or one file. */
#include "source/files.h"

#include "base/fs.h"
#include "base/text.h"
#include "oci/gunzip.h"

bool mp_source_names_document(const char *path) {
    return *mp_path_base(path) != '.' &&
           (mp_path_names_document(path) || mp_text_ends_with(path, ".json.gz") || mp_text_ends_with(path, ".yaml.gz"));
}

/* A broken link is listed too, so that it is reported. */
static int list_document(void *context, const struct mp_fs_entry *entry, struct mp_error *err) {
    (void)err;
    struct mp_source_files *files = context;
    struct mp_arena *arena = &files->fetched.arena;
    struct stat target;
    if (entry->name[0] == '.')
        return MP_WALK_SKIP;
    if (stat(entry->disk_path, &target) == 0 && !S_ISREG(target.st_mode))
        return 0;
    if (mp_source_names_document(entry->name))
        MP_PUSH(arena, &files->entries, (struct mp_entry){.path = mp_arena_strdup(arena, entry->path)});
    else
        MP_PUSH(arena, &files->others, mp_arena_strdup(arena, entry->path));
    return 0;
}

/* Gzip data is an archive, unless it starts with readable data that is none. */
static bool is_archive(const struct mp_buffer *bytes) {
    enum mp_archive_form form = mp_archive_sniff(mp_buffer_text(bytes), bytes->len);
    if (form != MP_ARCHIVE_TAR_GZ)
        return form != MP_ARCHIVE_NONE;
    struct mp_gunzip *gunzip = mp_gunzip_new(bytes->data, bytes->len);
    struct mp_error ignored;
    const void *start;
    size_t len;
    bool holds_archive = mp_gunzip_next(&start, &len, gunzip, &ignored) < 0 || mp_archive_sniff(start, len);
    mp_gunzip_free(gunzip);
    return holds_archive;
}

int mp_source_list(struct mp_source_files *files, struct mp_error *err) {
    struct mp_fetched *fetched = &files->fetched;
    if (mp_text_equal(fetched->display, "-"))
        fetched->display = "<stdin>";
    if (fetched->folder)
        return mp_fs_walk(fetched->folder, list_document, files, err);
    if (fetched->is_web_page) {
        mp_error_format(err, MP_ERR_INVALID, "%s is a web page", fetched->display);
        return mp_error_help(err, "use the address that downloads the file itself, without a sign-in");
    }
    if (is_archive(&fetched->bytes) && mp_fetched_unpack(fetched, false, err) < 0)
        return -1;
    files->entries = fetched->archive.entries;
    files->is_one_file = fetched->archive.form == MP_ARCHIVE_NONE;
    if (files->is_one_file)
        MP_PUSH(&fetched->arena, &files->entries,
                (struct mp_entry){fetched->display, mp_buffer_text(&fetched->bytes), fetched->bytes.len});
    return 0;
}

const char *mp_source_file_name(struct mp_arena *arena, const struct mp_source_files *files, const char *path) {
    if (files->fetched.folder)
        return mp_path_join(arena, files->fetched.folder, path);
    if (files->is_one_file)
        return mp_arena_strdup(arena, files->fetched.display);
    return mp_arena_printf(arena, "%s:%s", files->fetched.display, path);
}
