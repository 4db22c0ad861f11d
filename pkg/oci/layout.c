// SPDX-License-Identifier: Apache-2.0
/* Finds the image in an OCI layout or a docker-save archive, and checks its digests. */
#include "oci/layout.h"

#include "base/fs.h"
#include "base/limits.h"
#include "base/map.h"
#include "base/text.h"
#include "oci/manifest.h"
#include "oci/unpack.h"
#include "oci/unzstd.h"

#include <string.h>

struct layout {
    struct mp_arena *arena;
    struct mp_map blobs; /* every file, by path */
};

/* The digest in blobs/sha256/HEX, sha256:HEX, HEX.tar.gz, HEX.tar or HEX.json. */
static bool digest_in_name(struct mp_digest *out, const char *path) {
    const char *hex = path;
    if (mp_text_starts_with(path, "blobs/sha256/"))
        hex += strlen("blobs/sha256/");
    else if (mp_text_starts_with(path, "sha256:"))
        hex += strlen("sha256:");
    if (strspn(hex, "0123456789abcdef") != 64 || (hex[64] && hex[64] != '.'))
        return false;
    *out = (struct mp_digest){"sha256:"};
    memcpy(out->text + strlen("sha256:"), hex, 64);
    return true;
}

bool mp_layout_is_image(struct mp_entries files) {
    bool has_list = false;
    bool has_blob = false;
    for (size_t i = 0; i < files.count; i++) {
        const struct mp_entry *file = &files.items[i];
        bool is_docker_list = mp_text_equal(file->path, "manifest.json");
        if (mp_text_equal(file->path, "oci-layout") ||
            (is_docker_list && file->data && strstr(file->data, "\"Layers\"")))
            return true;
        struct mp_digest digest;
        has_list = has_list || is_docker_list || mp_text_equal(file->path, "index.json");
        has_blob = has_blob || digest_in_name(&digest, file->path);
    }
    return has_list && has_blob;
}

static int index_files(struct layout *layout, struct mp_entries files, struct mp_error *err) {
    struct mp_blob *blobs = mp_arena_alloc(layout->arena, files.count, sizeof *blobs);
    for (size_t i = 0; i < files.count; i++) {
        const struct mp_entry *file = &files.items[i];
        if (!file->data)
            continue;
        blobs[i] = mp_blob_of("", file->data, file->size);
        struct mp_digest named;
        if (digest_in_name(&named, file->path) && !mp_text_equal(named.text, blobs[i].digest.text))
            return mp_error_set(err, MP_ERR_INVALID, "wrong digest: the content of %s has the digest %s", file->path,
                                blobs[i].digest.text);
        mp_map_put(layout->arena, &layout->blobs, file->path, &blobs[i]);
    }
    return 0;
}

static int find_blob(struct mp_blob *out, const struct layout *layout, const char *name, struct mp_error *err) {
    if (!name)
        return mp_error_set(err, MP_ERR_INVALID, "manifest.json does not name a config and layers");
    if (mp_unpack_clean_name(&name, layout->arena, name, err) < 0)
        return -1;
    const struct mp_blob *blob = mp_map_get(&layout->blobs, name);
    if (!blob)
        return mp_error_set(err, MP_ERR_INVALID, "the image is incomplete: %s is missing", name);
    *out = *blob;
    return 0;
}

static int fetch_blob(struct mp_blob *blob, bool is_manifest, void *context, struct mp_error *err) {
    (void)is_manifest;
    const struct layout *layout = context;
    struct mp_blob found;
    if (find_blob(&found, layout, mp_blob_path(layout->arena, blob), err) < 0)
        return -1;
    return mp_blob_accept(blob, &found, err);
}

/* `list` is a docker-save archive's manifest.json. */
static int read_docker(struct mp_image *image, struct layout *layout, const cJSON *list, struct mp_error *err) {
    if (!cJSON_IsArray(list) || cJSON_GetArraySize(list) != 1)
        return mp_error_set(err, MP_ERR_INVALID, "manifest.json must list exactly one image");
    const cJSON *item = list->child;
    const cJSON *names = cJSON_GetObjectItemCaseSensitive(item, "Layers");
    if (!cJSON_IsArray(names) || !names->child || cJSON_GetArraySize(names) > MP_LIMIT_LAYERS)
        return mp_error_set(err, MP_ERR_INVALID, "manifest.json must list from 1 to %d layers", MP_LIMIT_LAYERS);
    if (find_blob(&image->config, layout, mp_metadata_string(item, "Config"), err) < 0)
        return -1;
    image->config.media_type = MP_MEDIA_CONFIG;
    for (const cJSON *name = names->child; name; name = name->next) {
        struct mp_blob layer;
        if (find_blob(&layer, layout, cJSON_GetStringValue(name), err) < 0)
            return -1;
        bool compressed = mp_archive_sniff(layer.data, layer.size) == MP_ARCHIVE_TAR_GZ;
        layer.media_type = compressed ? MP_MEDIA_LAYER : MP_MEDIA_PLAIN_LAYER;
        if (mp_is_zstd(layer.data, layer.size))
            layer.media_type = MP_MEDIA_ZSTD_LAYER;
        MP_PUSH(layout->arena, &image->layers, layer);
    }
    const char *tagged =
        cJSON_GetStringValue(cJSON_GetArrayItem(cJSON_GetObjectItemCaseSensitive(item, "RepoTags"), 0));
    const char *colon = tagged ? strrchr(tagged, ':') : NULL;
    image->tag = mp_arena_strdup(layout->arena, colon ? colon + 1 : "");
    mp_manifest_make(image, layout->arena, NULL);
    return 0;
}

static bool same_blobs(const struct mp_image *a, const struct mp_image *b) {
    bool same = a->layers.count == b->layers.count && mp_text_equal(a->config.digest.text, b->config.digest.text);
    for (size_t i = 0; same && i < a->layers.count; i++)
        same = mp_text_equal(a->layers.items[i].digest.text, b->layers.items[i].digest.text);
    return same;
}

int mp_layout_read(struct mp_archive *out, struct mp_arena *arena, struct mp_entries files, struct mp_error *err) {
    struct layout layout = {.arena = arena};
    if (index_files(&layout, files, err) < 0)
        return -1;
    const struct mp_blob *docker_list = mp_map_get(&layout.blobs, "manifest.json");
    bool is_oci = !docker_list || mp_map_get(&layout.blobs, "index.json");
    struct mp_image oci = {.tag = ""};
    struct mp_image docker = {.tag = ""};
    if (is_oci && (find_blob(&oci.manifest, &layout, "index.json", err) < 0 ||
                   mp_manifest_load(&oci, arena, fetch_blob, &layout, err) < 0))
        return -1;
    out->form = MP_ARCHIVE_OCI_LAYOUT;
    if (docker_list) {
        cJSON *list;
        if (mp_metadata_parse(&list, docker_list->data, docker_list->size, "manifest.json", err) < 0)
            return -1;
        int rc = read_docker(&docker, &layout, list, err);
        cJSON_Delete(list);
        if (rc < 0)
            return -1;
        out->form = is_oci ? MP_ARCHIVE_DUAL_IMAGE : MP_ARCHIVE_DOCKER_IMAGE;
    }
    /* Otherwise Meshery would register other content than a registry serves and a signature covers. */
    if (is_oci && docker_list && !same_blobs(&oci, &docker))
        return mp_error_set(err, MP_ERR_INVALID, "index.json and manifest.json describe different images");
    out->image = mp_arena_alloc(arena, 1, sizeof *out->image);
    *out->image = is_oci ? oci : docker;
    return 0;
}

struct folder {
    struct mp_arena *arena;
    const char *path;
};

static int read_blob_file(struct mp_blob *out, const struct folder *folder, const char *name, size_t limit,
                          struct mp_error *err) {
    const char *path = mp_path_join(folder->arena, folder->path, name);
    if (!mp_fs_exists(path))
        return mp_error_set(err, MP_ERR_INVALID, "the image is incomplete: %s is missing", name);
    struct mp_buffer bytes = {0};
    int rc = mp_fs_read(&bytes, path, limit, err);
    size_t size = bytes.len;
    *out = mp_blob_of("", mp_buffer_finish(&bytes, folder->arena), size);
    return rc;
}

static int fetch_blob_file(struct mp_blob *blob, bool is_manifest, void *context, struct mp_error *err) {
    const struct folder *folder = context;
    struct mp_blob found;
    size_t limit = is_manifest ? MP_LIMIT_MANIFEST_BYTES : MP_LIMIT_MODEL_BYTES;
    if (read_blob_file(&found, folder, mp_blob_path(folder->arena, blob), limit, err) < 0)
        return -1;
    return mp_blob_accept(blob, &found, err);
}

int mp_archive_read_layout(struct mp_archive *out, struct mp_arena *arena, const char *folder, struct mp_error *err) {
    struct folder context = {arena, folder};
    struct mp_image *image = mp_arena_alloc(arena, 1, sizeof *image);
    image->tag = "";
    if (read_blob_file(&image->manifest, &context, "index.json", MP_LIMIT_MANIFEST_BYTES, err) < 0 ||
        mp_manifest_load(image, arena, fetch_blob_file, &context, err) < 0)
        return -1;
    return mp_archive_read_image(out, arena, image, err);
}
