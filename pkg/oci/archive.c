// SPDX-License-Identifier: Apache-2.0
/* Opens an archive of any form, through its wrappers and layers, down to the model's files. */
#include "oci/archive.h"

#include "base/fs.h"
#include "base/limits.h"
#include "base/map.h"
#include "base/text.h"
#include "oci/layout.h"
#include "oci/manifest.h"
#include "oci/unpack.h"
#include "oci/unzstd.h"

#include <string.h>

#define WHITEOUT ".wh."

enum {
    MAX_NESTING = 4, /* such as a CI system's zip, of an artifact, of an image */
};

struct reading {
    struct mp_archive *archive;
    struct mp_arena *arena;
    struct mp_unpack_budget budget;
    bool takes_artifact; /* in docker-save form too */
};

const char *mp_archive_form_name(enum mp_archive_form form) {
    static const char *const names[] = {
        [MP_ARCHIVE_NONE] = "none",
        [MP_ARCHIVE_DUAL_IMAGE] = "oci-layout+docker-save",
        [MP_ARCHIVE_DOCKER_IMAGE] = "docker-save",
        [MP_ARCHIVE_OCI_LAYOUT] = "oci-layout",
        [MP_ARCHIVE_TAR] = "tar",
        [MP_ARCHIVE_TAR_GZ] = "tar.gz",
        [MP_ARCHIVE_ZIP] = "zip",
    };
    return names[form];
}

/* A layer that is no archive is one file, as `oras push` makes them. */
static int unpack_layer(struct mp_entries *out, struct mp_digest *diff_id, struct reading *reading,
                        const struct mp_blob *layer, struct mp_error *err) {
    enum mp_archive_form form = mp_archive_sniff(layer->data, layer->size);
    *diff_id = layer->digest;
    bool is_zstd =
        mp_is_zstd(layer->data, layer->size) && (!layer->title || mp_text_ends_with(layer->media_type, "zstd"));
    if (form != MP_ARCHIVE_NONE || is_zstd)
        return mp_unpack(out, form == MP_ARCHIVE_TAR_GZ || is_zstd ? diff_id : NULL, reading->arena, layer->data,
                         layer->size, &reading->budget, err);
    /* The signature of a Helm chart is no file of it. */
    if (mp_text_equal(layer->media_type, "application/vnd.cncf.helm.chart.provenance.v1.prov"))
        return 0;
    if (!layer->title)
        return mp_error_set(err, MP_ERR_INVALID, "it is not a tar, tar.gz or zip archive");
    *out = (struct mp_entries){mp_arena_alloc(reading->arena, 1, sizeof *out->items), 1};
    *out->items = (struct mp_entry){.data = layer->data, .size = layer->size};
    return mp_unpack_clean_name(&out->items->path, reading->arena, layer->title, err);
}

/* What later layers hide of the earlier ones, by path. */
struct hidden {
    struct mp_map paths;   /* a file, or a folder with all in it */
    struct mp_map folders; /* all that is in one, where "" is the top */
};

static bool is_hidden(const struct hidden *hidden, struct mp_arena *arena, const char *path) {
    if (mp_map_get(&hidden->paths, path) || mp_map_get(&hidden->folders, ""))
        return true;
    char *folder = mp_arena_strdup(arena, path);
    for (char *slash = strrchr(folder, '/'); slash; slash = strrchr(folder, '/')) {
        *slash = '\0';
        if (mp_map_get(&hidden->paths, folder) || mp_map_get(&hidden->folders, folder))
            return true;
    }
    return false;
}

/* A file hides its own path, the whiteout .wh.NAME hides NAME, and .wh..wh..opq hides all beside it. */
static void hide(struct hidden *hidden, struct mp_arena *arena, const char *path) {
    const char *name = mp_path_base(path);
    if (mp_text_equal(name, WHITEOUT WHITEOUT ".opq"))
        mp_map_put(arena, &hidden->folders, mp_path_folder(arena, path), path);
    else if (mp_text_starts_with(name, WHITEOUT))
        mp_map_put(arena, &hidden->paths, mp_path_join(arena, mp_path_folder(arena, path), name + strlen(WHITEOUT)),
                   path);
    else
        mp_map_put(arena, &hidden->paths, path, path);
}

static struct mp_entries merge_layers(struct mp_arena *arena, const struct mp_entries *layers, size_t count) {
    MP_VEC(struct mp_entry) merged = {0};
    struct hidden hidden = {0};
    for (size_t n = count; n--;) {
        for (size_t i = 0; i < layers[n].count; i++) {
            const struct mp_entry *entry = &layers[n].items[i];
            bool is_whiteout = mp_text_starts_with(mp_path_base(entry->path), WHITEOUT);
            if (!is_whiteout && (n == count - 1 || !is_hidden(&hidden, arena, entry->path)))
                MP_PUSH(arena, &merged, *entry);
        }
        for (size_t i = 0; n > 0 && i < layers[n].count; i++)
            hide(&hidden, arena, layers[n].items[i].path);
    }
    return (struct mp_entries){merged.items, merged.count};
}

bool mp_image_suits_meshery(const struct mp_image *image) {
    const struct mp_blob *layer = image->layers.items;
    return image->has_diff_ids && image->layers.count == 1 && !mp_is_zstd(layer->data, layer->size);
}

static int unpack_layers(struct reading *reading, const cJSON *diff_ids, struct mp_error *err) {
    struct mp_image *image = reading->archive->image;
    image->has_diff_ids = diff_ids != NULL;
    bool needed = diff_ids || (reading->archive->form != MP_ARCHIVE_OCI_LAYOUT && !reading->takes_artifact);
    if (needed && (size_t)cJSON_GetArraySize(diff_ids) != image->layers.count)
        return mp_error_set(err, MP_ERR_INVALID,
                            "the config's rootfs.diff_ids does not list one digest for each layer");
    struct mp_entries *layers = mp_arena_alloc(reading->arena, image->layers.count, sizeof *layers);
    for (size_t i = 0; i < image->layers.count; i++) {
        struct mp_digest found;
        if (unpack_layer(&layers[i], &found, reading, &image->layers.items[i], err) < 0)
            return mp_error_wrap(err, "layer %zu", i + 1);
        const char *listed = cJSON_GetStringValue(cJSON_GetArrayItem(diff_ids, (int)i));
        if (needed && !mp_text_equal(listed, found.text))
            return mp_error_set(err, MP_ERR_INVALID,
                                "wrong digest: layer %zu unpacks to %s, but rootfs.diff_ids says %s", i + 1, found.text,
                                listed ? listed : "nothing");
    }
    reading->archive->entries = merge_layers(reading->arena, layers, image->layers.count);
    return 0;
}

static int unpack_image(struct reading *reading, struct mp_error *err) {
    const struct mp_blob *config = &reading->archive->image->config;
    cJSON *json = NULL;
    /* The config of a mere artifact may be anything. */
    if (mp_metadata_parse(&json, config->data, config->size, "the image's config", err) < 0 &&
        reading->archive->form != MP_ARCHIVE_OCI_LAYOUT)
        return -1;
    const cJSON *diff_ids =
        cJSON_GetObjectItemCaseSensitive(cJSON_GetObjectItemCaseSensitive(json, "rootfs"), "diff_ids");
    reading->budget.files = 0; /* only the layers' files count towards the limit */
    int rc = unpack_layers(reading, cJSON_IsArray(diff_ids) ? diff_ids : NULL, err);
    cJSON_Delete(json);
    return rc;
}

static int unpack_plain(struct reading *reading, const void *data, size_t size, struct mp_error *err) {
    struct mp_archive *archive = reading->archive;
    archive->form = mp_archive_sniff(data, size);
    archive->image = NULL;
    return mp_unpack(&archive->entries, NULL, reading->arena, data, size, &reading->budget, err);
}

/* The only entry, if it is an archive; else NULL. The files that macOS adds do not count. */
static const struct mp_entry *wrapped_archive(struct mp_entries entries) {
    const struct mp_entry *only = NULL;
    for (size_t i = 0; i < entries.count; i++) {
        const char *name = mp_path_base(entries.items[i].path);
        if (mp_text_starts_with(name, "._") || mp_text_equal(name, ".DS_Store"))
            continue;
        if (only)
            return NULL;
        only = &entries.items[i];
    }
    return only && only->data && mp_archive_sniff(only->data, only->size) != MP_ARCHIVE_NONE ? only : NULL;
}

/* Opens the entries for as long as they are an image, or just one archive. */
static int descend(struct reading *reading, struct mp_error *err) {
    struct mp_archive *archive = reading->archive;
    for (int depth = 0; depth <= MAX_NESTING; depth++) {
        const struct mp_entry *inner = wrapped_archive(archive->entries);
        if (inner) {
            if (unpack_plain(reading, inner->data, inner->size, err) < 0)
                return mp_error_wrap(err, "%s", inner->path);
        } else if (mp_layout_is_image(archive->entries)) {
            bool is_outermost = depth == 0 && !archive->image;
            if (mp_layout_read(archive, reading->arena, archive->entries, err) < 0 || unpack_image(reading, err) < 0)
                return -1;
            if (is_outermost && archive->outer == MP_ARCHIVE_TAR)
                archive->outer = archive->form;
        } else {
            struct mp_entry *entries = archive->entries.items;
            for (size_t i = 0; i < archive->entries.count; i++)
                if (entries[i].size > MP_LIMIT_FILE_BYTES)
                    entries[i] = (struct mp_entry){.path = entries[i].path, .too_large = true};
            mp_entries_sort(archive->entries);
            return 0;
        }
    }
    return mp_error_set(err, MP_ERR_INVALID, "archives nest deeper than the limit of %d", MAX_NESTING);
}

static int with_help(struct mp_error *err) {
    return err->help[0] ? -1 : mp_error_help(err, "get the archive again, or build it anew from the model's folder");
}

static int read_bytes(struct reading reading, const void *data, size_t size, struct mp_error *err) {
    struct mp_archive *out = reading.archive;
    *out = (struct mp_archive){.outer = mp_archive_sniff(data, size)};
    if (out->outer == MP_ARCHIVE_NONE) {
        mp_error_format(err, MP_ERR_INVALID, "%s", size ? "it is not a tar, tar.gz or zip archive" : "it is empty");
        return with_help(err);
    }
    reading.budget.source_bytes = size;
    if (unpack_plain(&reading, data, size, err) < 0 || descend(&reading, err) < 0)
        return with_help(err);
    return 0;
}

int mp_archive_read(struct mp_archive *out, struct mp_arena *arena, const void *data, size_t size,
                    struct mp_error *err) {
    return read_bytes((struct reading){.archive = out, .arena = arena}, data, size, err);
}

int mp_archive_read_files(struct mp_archive *out, struct mp_arena *arena, const void *data, size_t size,
                          struct mp_error *err) {
    return read_bytes((struct reading){.archive = out, .arena = arena, .takes_artifact = true}, data, size, err);
}

int mp_archive_read_image(struct mp_archive *out, struct mp_arena *arena, struct mp_image *image,
                          struct mp_error *err) {
    *out = (struct mp_archive){.form = MP_ARCHIVE_OCI_LAYOUT, .outer = MP_ARCHIVE_OCI_LAYOUT, .image = image};
    struct reading reading = {.archive = out, .arena = arena};
    for (size_t i = 0; i < image->layers.count; i++)
        reading.budget.source_bytes += image->layers.items[i].size;
    if (unpack_image(&reading, err) < 0 || descend(&reading, err) < 0)
        return with_help(err);
    return 0;
}
