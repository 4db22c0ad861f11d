// SPDX-License-Identifier: Apache-2.0
/* Unpacks an upload in Meshery's order, and sorts its files into definitions and failures. */
#include "server/upload.h"

#include "base/fs.h"
#include "base/limits.h"
#include "base/text.h"
#include "oci/archive.h"
#include "oci/layout.h"
#include "oci/unpack.h"
#include "server/go_defaults.h"

enum { MAX_NESTING = 8 }; /* of archives in archives; real uploads have one level */

struct walk {
    struct mp_received_upload *upload;
    struct mp_register_result *result;
    const struct mp_profile *profile;
};

static void read_definition(const struct walk *walk, const struct mp_entry *file) {
    struct mp_arena *arena = walk->result->arena;
    struct mp_received_upload *upload = walk->upload;
    struct mp_server_effect effect =
        mp_server_effect_of(arena, file->data, file->size, walk->profile->target, walk->profile->accepts_v1beta3);
    upload->values += effect.values;
    if (upload->values > MP_LIMIT_VALUES) {
        upload->past_limit = "10 million values";
        return;
    }
    const char *code = effect.kind == MP_KIND_UNKNOWN ? "meshkit-11301" : NULL;
    if (effect.effect == MP_EFFECT_DROPS)
        mp_register_result_fail(walk->result, effect.kind, mp_path_base(file->path), code, effect.reason);
    if (!effect.stored)
        return;
    mp_go_defaults_fill(arena, effect.kind, effect.stored);
    if (walk->profile->has_2024_structs)
        mp_go_defaults_lose_2024(arena, effect.kind, effect.stored);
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
    size_t i = 0;
    while (a[i] && a[i] == b[i])
        i++;
    /* A slash ranks after the end of a name, and before every other byte. */
    return (a[i] == '/' ? 1 : a[i] * 2) - (b[i] == '/' ? 1 : b[i] * 2);
}

/* One level of the forms that Meshery unpacks, which are fewer than meshpack reads. */
static int unpack(struct mp_entries *out, struct mp_arena *arena, const struct mp_entry *file, struct mp_error *err) {
    enum mp_archive_form form = mp_archive_sniff(file->data, file->size);
    if (form == MP_ARCHIVE_TAR) {
        struct mp_archive archive = {0};
        if (mp_archive_read(&archive, arena, file->data, file->size, err) < 0)
            return -1;
        if (archive.outer == MP_ARCHIVE_OCI_LAYOUT)
            return mp_error_set(err, MP_ERR_INVALID, "the image has no docker-save manifest.json");
        if (archive.outer == MP_ARCHIVE_TAR)
            return mp_error_set(err, MP_ERR_INVALID, "a plain tar is not unpacked");
        if (archive.image && !mp_image_suits_meshery(archive.image)) {
            const struct mp_blob *first = archive.image->layers.items;
            if (mp_archive_sniff(first->data, first->size) == MP_ARCHIVE_NONE)
                return mp_error_set(err, MP_ERR_INVALID, "the first layer is no tar or tar.gz");
            return mp_unpack(out, NULL, arena, first->data, first->size, &(struct mp_unpack_budget){0}, err);
        }
        *out = archive.entries;
        return 0;
    }
    if (mp_unpack(out, NULL, arena, file->data, file->size, &(struct mp_unpack_budget){0}, err) < 0)
        return -1;
    if (form == MP_ARCHIVE_TAR_GZ && mp_layout_is_image(*out))
        return mp_error_set(err, MP_ERR_INVALID, "a compressed image is not read");
    return 0;
}

static bool is_document(const char *path) {
    static const char *const extensions[] = {".md", ".template", ".rego", ".svg", ".png"};
    for (size_t i = 0; i < MP_COUNT(extensions); i++)
        if (mp_text_ends_with_nocase(path, extensions[i]))
            return true;
    return false;
}

static void visit(const struct walk *walk, const struct mp_entry *file, size_t depth) {
    struct mp_received_upload *upload = walk->upload;
    if (file->link || (depth > 0 && walk->profile->skips_documents && is_document(file->path)))
        return;
    bool is_archive = !file->too_large && mp_archive_sniff(file->data, file->size) != MP_ARCHIVE_NONE;
    if (depth > 0) {
        upload->files++;
        upload->bytes += file->size;
    }
    if (file->too_large || (!is_archive && file->size > MP_LIMIT_FILE_BYTES))
        upload->past_limit = "64 MiB for one file";
    else if (upload->bytes > MP_LIMIT_MODEL_BYTES)
        upload->past_limit = "1 GiB unpacked";
    else if (upload->files > MP_LIMIT_FILES)
        upload->past_limit = "100,000 files";
    else if (is_archive && depth >= MAX_NESTING)
        upload->past_limit = "8 archives inside each other";
    else if (!is_archive)
        read_definition(walk, file);
    if (upload->past_limit || !is_archive)
        return;

    struct mp_arena unpacked = {0};
    struct mp_entries files = {0};
    struct mp_error err = {0};
    if (unpack(&files, &unpacked, file, &err) < 0) {
        mp_register_result_fail(walk->result, MP_KIND_UNKNOWN, mp_path_base(file->path), "meshkit-11297", err.message);
    } else {
        mp_sort(files.items, files.count, sizeof *files.items, compare_as_walked);
        for (size_t i = 0; i < files.count && !upload->past_limit; i++)
            visit(walk, &files.items[i], depth + 1);
    }
    mp_arena_free(&unpacked);
}

void mp_received_upload_read(struct mp_received_upload *upload, struct mp_register_result *result,
                             const struct mp_profile *profile, const char *name, const char *data, size_t size) {
    struct walk walk = {upload, result, profile};
    visit(&walk, &(struct mp_entry){.path = name, .data = data, .size = size}, 0);
    if (!upload->model.stored)
        mp_register_result_fail(result, MP_KIND_MODEL, name, NULL, "");
}
