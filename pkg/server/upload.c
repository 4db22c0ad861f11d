// SPDX-License-Identifier: Apache-2.0
#include "server/upload.h"

#include "base/fs.h"
#include "base/limits.h"
#include "oci/archive.h"
#include "oci/layout.h"
#include "oci/unpack.h"
#include "server/go_defaults.h"

enum { MAX_NESTING = 8 }; /* of archives in archives; real uploads have one level */

struct walk {
    struct mp_received_upload *upload;
    struct mp_register_result *result;
    enum mp_target emulated;
};

static void fail(const struct walk *walk, enum mp_kind kind, const char *path, const char *code, const char *reason) {
    struct mp_arena *arena = walk->result->arena;
    mp_register_result_fail(walk->result,
                            (struct mp_register_failure){kind, mp_arena_strdup(arena, mp_path_base(path)), code,
                                                                mp_arena_strdup(arena, reason)});
}

static void take_file(const struct walk *walk, const struct mp_entry *file) {
    struct mp_arena *arena = walk->result->arena;
    struct mp_received_upload *upload = walk->upload;
    struct mp_server_effect effect = mp_server_effect_of(arena, file->data, file->size, walk->emulated);
    if ((upload->values += effect.values) > MP_LIMIT_VALUES) {
        upload->past_limit = "10 million values";
        return;
    }
    if (effect.effect == MP_EFFECT_DROPS)
        fail(walk, effect.kind, file->path, effect.kind == MP_KIND_UNKNOWN ? "meshkit-11301" : NULL, effect.reason);
    if (!effect.stored)
        return;
    mp_go_defaults_fill(arena, effect.kind, effect.stored);
    if (effect.kind == MP_KIND_MODEL)
        upload->model = effect;
    else if (effect.kind == MP_KIND_COMPONENT)
        MP_PUSH(arena, &upload->components, effect);
    else if (effect.kind == MP_KIND_RELATIONSHIP)
        MP_PUSH(arena, &upload->relationships, effect);
    else if (effect.kind == MP_KIND_CONNECTION)
        MP_PUSH(arena, &upload->connections, effect);
}

/* Folder by folder, so that "a/b" comes before "a.json". */
static int compare_as_walked(const void *first, const void *second) {
    const unsigned char *a = (const unsigned char *)((const struct mp_entry *)first)->path;
    const unsigned char *b = (const unsigned char *)((const struct mp_entry *)second)->path;
    while (*a && *a == *b)
        a++, b++;
    return (*a == '/' ? 1 : *a * 2) - (*b == '/' ? 1 : *b * 2);
}

static int unpack_image(struct mp_entries *out, struct mp_arena *arena, const struct mp_entry *file,
                        struct mp_error *err) {
    struct mp_archive archive = {0};
    if (mp_archive_read(&archive, arena, file->data, file->size, err) < 0)
        return -1;
    if (archive.outer == MP_ARCHIVE_OCI_LAYOUT)
        return mp_error_set(err, MP_ERR_INVALID, "the image has no docker-save manifest.json");
    if (archive.outer == MP_ARCHIVE_TAR)
        return mp_error_set(err, MP_ERR_INVALID, "a plain tar is not unpacked");
    *out = archive.entries;
    return 0;
}

/* One level of the forms that Meshery unpacks, which are fewer than meshpack reads. */
static int unpack(struct mp_entries *out, struct mp_arena *arena, const struct mp_entry *file, struct mp_error *err) {
    enum mp_archive_form form = mp_archive_sniff(file->data, file->size);
    if (form == MP_ARCHIVE_TAR)
        return unpack_image(out, arena, file, err);
    if (mp_unpack(out, NULL, arena, file->data, file->size, &(struct mp_unpack_budget){0}, err) < 0)
        return -1;
    if (form == MP_ARCHIVE_TAR_GZ && mp_layout_is_image(*out))
        return mp_error_set(err, MP_ERR_INVALID, "a compressed image is not read");
    return 0;
}

static void take(const struct walk *walk, const struct mp_entry *file, size_t depth);

static void take_archive(const struct walk *walk, const struct mp_entry *file, size_t depth) {
    struct mp_arena unpacked = {0};
    struct mp_entries files = {0};
    struct mp_error err = {0};
    if (unpack(&files, &unpacked, file, &err) < 0) {
        fail(walk, MP_KIND_UNKNOWN, file->path, "meshkit-11297", err.message);
    } else {
        mp_sort(files.items, files.count, sizeof *files.items, compare_as_walked);
        for (size_t i = 0; i < files.count && !walk->upload->past_limit; i++)
            take(walk, &files.items[i], depth + 1);
    }
    mp_arena_free(&unpacked);
}

static const char *limit_passed(struct mp_received_upload *upload, const struct mp_entry *file, bool is_archive,
                                size_t depth) {
    upload->files += depth > 0;
    upload->bytes += depth > 0 ? file->size : 0;
    if (file->too_large || (!is_archive && file->size > MP_LIMIT_FILE_BYTES))
        return "64 MiB for one file";
    if (upload->bytes > MP_LIMIT_MODEL_BYTES)
        return "1 GiB unpacked";
    if (upload->files > MP_LIMIT_FILES)
        return "100,000 files";
    return is_archive && depth >= MAX_NESTING ? "8 archives inside each other" : NULL;
}

static void take(const struct walk *walk, const struct mp_entry *file, size_t depth) {
    if (file->link)
        return;
    bool is_archive = !file->too_large && mp_archive_sniff(file->data, file->size) != MP_ARCHIVE_NONE;
    walk->upload->past_limit = limit_passed(walk->upload, file, is_archive, depth);
    if (walk->upload->past_limit)
        return;
    if (is_archive)
        take_archive(walk, file, depth);
    else
        take_file(walk, file);
}

void mp_received_upload_read(struct mp_received_upload *upload, struct mp_register_result *result,
                             enum mp_target emulated, const char *name, const char *data, size_t size) {
    struct walk walk = {upload, result, emulated};
    take(&walk, &(struct mp_entry){.path = name, .data = data, .size = size}, 0);
    if (!upload->model.stored)
        fail(&walk, MP_KIND_MODEL, name, NULL, "");
}
