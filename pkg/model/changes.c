// SPDX-License-Identifier: Apache-2.0
/* Opens a model for editing, and shows or writes planned changes to files. */
#include "model/changes.h"

#include "base/fs.h"
#include "base/limits.h"
#include "base/outfile.h"
#include "base/textdiff.h"
#include "doc/write.h"
#include "model/catalog.h"

#include <string.h>
#include <unistd.h>

static int check_file_readable(const struct mp_file *file, struct mp_error *err) {
    if (file->role == MP_FILE_DEFINITIONS && file->doc)
        return mp_doc_check(file->doc, file->display, err);
    if (file->role == MP_FILE_TOO_LARGE)
        mp_error_format(err, MP_ERR_INVALID, "%s is larger than the limit of %zu MiB", file->display,
                        MP_LIMIT_FILE_BYTES >> 20);
    else if (file->role == MP_FILE_UNSAFE_LINK)
        mp_error_format(err, MP_ERR_INVALID, "cannot read %s: %s", file->display, file->reason);
    else
        return 0;
    return mp_error_help(err, "remove it, or name it in .meshpackignore");
}

int mp_package_check_readable(const struct mp_package *package, struct mp_error *err) {
    for (size_t i = 0; i < package->files.count; i++)
        if (check_file_readable(package->files.items[i], err) < 0)
            return -1;
    return 0;
}

int mp_package_open_folder(struct mp_package **out, const char *folder, struct mp_error *err) {
    *out = NULL;
    if (!mp_fs_is_folder(folder)) {
        mp_error_format(err, MP_ERR_USAGE, "%s is not a folder", folder);
        if (mp_fs_exists(folder))
            return mp_error_help(err,
                                 "name a model's folder; `meshpack inspect FILE --extract DIR` unpacks an archive");
        return mp_error_help(err, "name a model's folder, such as demo/v0.1.0; `meshpack init NAME` makes one");
    }
    struct mp_catalog *catalog = NULL;
    struct mp_package *package = NULL;
    int rc = mp_catalog_open_path(&catalog, folder, err);
    if (rc == 0)
        rc = mp_catalog_load_only(&package, catalog, err);
    mp_catalog_free(catalog);
    if (rc == 0)
        rc = mp_package_check_readable(package, err);
    if (rc == 0 && !package->model) {
        mp_error_format(err, MP_ERR_INVALID, "%s has no model definition", folder);
        if (mp_package_has_file_like(package, "(?i)\\.csv$"))
            rc = mp_error_help(
                err, "sheets are never edited; `meshpack registry generate -d DIR -o OUT` writes their models");
        else
            rc = mp_error_help(err, "name a folder with a model.json; `meshpack init NAME` makes one");
    }
    if (rc < 0)
        mp_package_free(package);
    else
        *out = package;
    return rc;
}

struct mp_change mp_change_of_trees(struct mp_arena *arena, const char *path, const struct mp_file *before,
                                    struct mp_node *const *roots, size_t count, enum mp_syntax syntax) {
    struct mp_buffer text = {0};
    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            mp_buffer_puts(&text, "---\n");
        mp_doc_write(&text, roots[i], syntax);
    }
    size_t len = text.len;
    return (struct mp_change){path, before, mp_buffer_finish(&text, arena), len};
}

void mp_changes_diff(struct mp_buffer *out, struct mp_changes changes) {
    static const struct mp_diff_text nothing = {"/dev/null", "", 0};
    for (size_t i = 0; i < changes.count; i++) {
        const struct mp_change *change = &changes.items[i];
        struct mp_diff_text before = nothing, after = nothing;
        if (change->before)
            before = (struct mp_diff_text){change->path, change->before->doc->text, change->before->doc->len};
        if (change->text)
            after = (struct mp_diff_text){change->path, change->text, change->len};
        mp_textdiff(out, before, after);
    }
}

/* Fails unless the disk still is as the change expects it. */
static int check_unchanged(const struct mp_change *change, struct mp_error *err) {
    const struct mp_file *before = change->before;
    if (!before)
        return mp_fs_exists(change->path) ? mp_outfile_refuse_existing(change->path, err) : 0;
    struct mp_buffer now = {0};
    int rc = mp_fs_read(&now, change->path, MP_LIMIT_FILE_BYTES, err);
    if (rc == 0 && (now.len != before->size || memcmp(mp_buffer_text(&now), before->data, now.len) != 0)) {
        mp_error_format(err, MP_ERR_INVALID, "%s changed after it was read", change->path);
        rc = mp_error_help(err, "it was left as it is; run the command again");
    }
    mp_buffer_free(&now);
    return rc;
}

/* Into `dir`, or else into `batch`. */
static int write_change(struct mp_outdir *dir, struct mp_outbatch *batch, const struct mp_change *change,
                        struct mp_error *err) {
    struct mp_buffer bytes = {0};
    const char *like = change->like;
    if (change->before) {
        mp_doc_encode(&bytes, change->before->doc, change->text, change->len);
        like = change->before->disk_path;
    } else {
        mp_buffer_add(&bytes, change->text, change->len);
    }
    int rc;
    if (dir)
        rc = mp_outdir_write(dir, change->path, like, mp_buffer_text(&bytes), bytes.len, err);
    else
        rc = mp_outbatch_add_like(batch, change->path, like, mp_buffer_text(&bytes), bytes.len, err);
    mp_buffer_free(&bytes);
    return rc;
}

static int write_new_folder(struct mp_changes changes, struct mp_error *err) {
    struct mp_outdir *dir = NULL;
    int rc = mp_outdir_open(&dir, changes.new_folder, err);
    for (size_t i = 0; rc == 0 && i < changes.count; i++)
        if (changes.items[i].text)
            rc = write_change(dir, NULL, &changes.items[i], err);
    if (rc == 0)
        rc = mp_outdir_commit(dir, err);
    mp_outdir_free(dir);
    return rc;
}

static int write_in_place(struct mp_changes changes, struct mp_error *err) {
    struct mp_outbatch batch = {0};
    int rc = 0;
    for (size_t i = 0; rc == 0 && i < changes.count; i++)
        if (changes.items[i].text)
            rc = write_change(NULL, &batch, &changes.items[i], err);
    if (rc == 0)
        rc = mp_outbatch_commit(&batch, err);
    mp_outbatch_free(&batch);
    return rc;
}

int mp_changes_apply(struct mp_changes changes, struct mp_error *err) {
    if (changes.new_folder)
        return write_new_folder(changes, err);
    for (size_t i = 0; i < changes.count; i++)
        if (check_unchanged(&changes.items[i], err) < 0)
            return -1;
    if (write_in_place(changes, err) < 0)
        return -1;
    for (size_t i = 0; i < changes.count; i++)
        if (!changes.items[i].text && unlink(changes.items[i].path) < 0)
            return mp_error_errno(err, "cannot remove %s", changes.items[i].path);
    return 0;
}
