// SPDX-License-Identifier: Apache-2.0
#include "model/changes.h"

#include "base/fs.h"
#include "base/outfile.h"
#include "base/textdiff.h"
#include "doc/write.h"
#include "model/catalog.h"

#include <unistd.h>

int mp_package_check_readable(const struct mp_package *package, struct mp_error *err) {
    for (size_t i = 0; i < package->files.count; i++) {
        const struct mp_file *file = package->files.items[i];
        if (file->role == MP_FILE_DEFINITIONS && file->doc && mp_doc_check(file->doc, file->display, err) < 0)
            return -1;
        if (file->role == MP_FILE_TOO_LARGE || file->role == MP_FILE_UNSAFE_LINK) {
            mp_error_format(err, MP_ERR_INVALID, "cannot read %s: %s", file->display,
                            file->role == MP_FILE_TOO_LARGE ? "it is past the limit for one file" : file->reason);
            return mp_error_help(err, "remove it, or name it in .meshpackignore");
        }
    }
    return 0;
}

int mp_package_open_folder(struct mp_package **out, const char *folder, struct mp_error *err) {
    *out = NULL;
    if (!mp_fs_is_folder(folder)) {
        mp_error_format(err, MP_ERR_USAGE, "%s is not a folder", folder);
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

/* The bytes that the change writes. */
static void encode(struct mp_buffer *out, const struct mp_change *change) {
    if (change->before)
        mp_doc_encode(out, change->before->doc, change->text, change->len);
    else
        mp_buffer_add(out, change->text, change->len);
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

static int write_change(const struct mp_change *change, struct mp_error *err) {
    struct mp_buffer bytes = {0};
    encode(&bytes, change);
    int rc = mp_outfile_write(change->path, mp_buffer_text(&bytes), bytes.len, err);
    mp_buffer_free(&bytes);
    return rc;
}

int mp_changes_apply(struct mp_changes changes, struct mp_error *err) {
    for (size_t i = 0; i < changes.count; i++)
        if (changes.items[i].text && write_change(&changes.items[i], err) < 0)
            return -1;
    for (size_t i = 0; i < changes.count; i++)
        if (!changes.items[i].text && unlink(changes.items[i].path) < 0)
            return mp_error_errno(err, "cannot remove %s", changes.items[i].path);
    return 0;
}
