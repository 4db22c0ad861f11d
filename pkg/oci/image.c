// SPDX-License-Identifier: Apache-2.0
/* Writes the archive that is an OCI layout and a docker-save archive at once. */
#include "oci/image.h"

#include "base/map.h"
#include "base/text.h"
#include "oci/manifest.h"
#include "oci/tar.h"

#include <string.h>
#include <time.h>

enum { MAX_TAG_BYTES = 128 }; /* of the distribution specification */

static bool is_lower_or_digit(char c) {
    return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9');
}

const char *mp_image_tag(struct mp_arena *arena, const char *version) {
    char *tag = mp_arena_strndup(arena, version, strnlen(version, MAX_TAG_BYTES));
    for (char *c = tag; *c; c++)
        if (!is_lower_or_digit(*c) && !(*c >= 'A' && *c <= 'Z') && (c == tag || (*c != '.' && *c != '-')))
            *c = '_';
    return *tag ? tag : "latest";
}

const char *mp_archive_file_name(struct mp_arena *arena, const char *name, const char *version) {
    char *stem = mp_arena_printf(arena, "%s%s%s", name, *version ? "-" : "", version);
    for (char *c = stem; *c; c++)
        if ((unsigned char)*c <= ' ' || strchr("./\\:*?\"<>|\x7F", *c))
            *c = '-';
    return mp_arena_printf(arena, "%s.tar", stem);
}

/* Runs of lower-case letters and digits, joined by dashes. */
static const char *repository_name(struct mp_arena *arena, const char *name) {
    char *clean = mp_arena_alloc(arena, MAX_TAG_BYTES + 1, 1);
    size_t len = 0;
    for (const char *c = mp_text_lower(arena, name); *c && len < MAX_TAG_BYTES; c++)
        if (is_lower_or_digit(*c) || len)
            clean[len++] = is_lower_or_digit(*c) ? *c : '-';
    while (len && clean[len - 1] == '-')
        clean[--len] = '\0';
    return len ? clean : "model";
}

static struct mp_blob make_index(struct mp_arena *arena, const struct mp_image *image, const char *tag) {
    struct mp_blob manifest = image->manifest;
    manifest.title = NULL;
    cJSON *descriptor = mp_metadata_descriptor(&manifest);
    cJSON_AddStringToObject(cJSON_AddObjectToObject(descriptor, "annotations"), MP_ANNOTATION_TAG, tag);
    cJSON *index = cJSON_CreateObject();
    cJSON_AddNumberToObject(index, "schemaVersion", 2);
    cJSON_AddStringToObject(index, "mediaType", MP_MEDIA_INDEX);
    cJSON_AddItemToArray(cJSON_AddArrayToObject(index, "manifests"), descriptor);
    return mp_metadata_blob(arena, MP_MEDIA_INDEX, index);
}

static struct mp_blob make_docker_list(struct mp_arena *arena, const struct mp_image *image, const char *name,
                                       const char *tag) {
    cJSON *item = cJSON_CreateObject();
    cJSON_AddStringToObject(item, "Config", mp_blob_path(arena, &image->config));
    cJSON_AddItemToArray(cJSON_AddArrayToObject(item, "RepoTags"),
                         cJSON_CreateString(mp_arena_printf(arena, "%s:%s", repository_name(arena, name), tag)));
    cJSON *layers = cJSON_AddArrayToObject(item, "Layers");
    for (size_t i = 0; i < image->layers.count; i++)
        cJSON_AddItemToArray(layers, cJSON_CreateString(mp_blob_path(arena, &image->layers.items[i])));
    cJSON *list = cJSON_CreateArray();
    cJSON_AddItemToArray(list, item);
    return mp_metadata_blob(arena, "", list);
}

struct files {
    struct mp_arena arena;
    MP_VEC(struct mp_entry) list;
    struct mp_map seen;
};

static void add_file(struct files *files, const char *path, struct mp_blob blob) {
    if (mp_map_get(&files->seen, path))
        return;
    mp_map_put(&files->arena, &files->seen, path, path);
    MP_PUSH(&files->arena, &files->list, (struct mp_entry){.path = path, .data = blob.data, .size = blob.size});
}

void mp_image_write(struct mp_buffer *archive, const struct mp_image *image, const char *name, long long created) {
    static const char layout[] = "{\"imageLayoutVersion\":\"1.0.0\"}";
    struct files files = {0};
    struct mp_arena *arena = &files.arena;
    const char *tag = mp_image_tag(arena, image->tag);
    add_file(&files, "oci-layout", (struct mp_blob){.data = layout, .size = strlen(layout)});
    add_file(&files, "index.json", make_index(arena, image, tag));
    add_file(&files, "manifest.json", make_docker_list(arena, image, name, tag));
    add_file(&files, mp_blob_path(arena, &image->manifest), image->manifest);
    add_file(&files, mp_blob_path(arena, &image->config), image->config);
    for (size_t i = 0; i < image->layers.count; i++)
        add_file(&files, mp_blob_path(arena, &image->layers.items[i]), image->layers.items[i]);
    mp_tar_write(archive, (struct mp_entries){files.list.items, files.list.count}, created);
    mp_arena_free(arena);
}

long long mp_image_created(const struct mp_image *image) {
    cJSON *config = cJSON_ParseWithLength(image->config.data, image->config.size);
    const char *text = mp_metadata_string(config, "created");
    struct tm parts = {0};
    long long seconds = text && strptime(text, "%Y-%m-%dT%H:%M:%S", &parts) ? timegm(&parts) : 0;
    cJSON_Delete(config);
    return seconds > 0 ? seconds : 0;
}

void mp_image_make(struct mp_image *out, struct mp_arena *arena, struct mp_entries entries, const char *name,
                   const char *version, const struct mp_image_options *options) {
    struct mp_tar_gzip packed = mp_tar_make_gzip(arena, entries, options);
    struct mp_blob layer = mp_blob_of(MP_MEDIA_LAYER, packed.data, packed.size);
    /* `oras pull` saves only layers that have a title. */
    layer.title = mp_arena_printf(arena, "%s.tar.gz", repository_name(arena, name));
    *out = (struct mp_image){.tag = mp_image_tag(arena, version), .has_diff_ids = true};
    MP_PUSH(arena, &out->layers, layer);

    time_t seconds = (time_t)options->created;
    struct tm utc = {0};
    char created[64] = "";
    if (gmtime_r(&seconds, &utc))
        strftime(created, sizeof created, "%Y-%m-%dT%H:%M:%SZ", &utc);
    cJSON *config = cJSON_CreateObject();
    cJSON_AddStringToObject(config, "architecture", "");
    cJSON_AddStringToObject(config, "os", "");
    cJSON_AddStringToObject(config, "created", created);
    cJSON_AddObjectToObject(config, "config");
    cJSON *rootfs = cJSON_AddObjectToObject(config, "rootfs");
    cJSON_AddStringToObject(rootfs, "type", "layers");
    cJSON_AddItemToArray(cJSON_AddArrayToObject(rootfs, "diff_ids"), cJSON_CreateString(packed.tar_digest.text));
    out->config = mp_metadata_blob(arena, MP_MEDIA_CONFIG, config);

    cJSON *annotations = cJSON_CreateObject();
    cJSON_AddStringToObject(annotations, "org.opencontainers.image.created", created);
    cJSON_AddStringToObject(annotations, MP_ANNOTATION_TITLE, name);
    cJSON_AddStringToObject(annotations, "org.opencontainers.image.version", version);
    mp_manifest_make(out, arena, annotations);
}

void mp_image_pack_entries(struct mp_buffer *archive, struct mp_digest *digest, struct mp_entries entries,
                           const char *name, const char *version, const struct mp_image_options *options) {
    struct mp_arena arena = {0};
    struct mp_image image;
    mp_image_make(&image, &arena, entries, name, version, options);
    *digest = image.manifest.digest;
    mp_image_write(archive, &image, name, options->created);
    mp_arena_free(&arena);
}

void mp_image_pack(struct mp_buffer *archive, struct mp_digest *digest, const struct mp_package *package,
                   const struct mp_image_options *options) {
    struct mp_arena arena = {0};
    mp_image_pack_entries(archive, digest, mp_package_entries(&arena, package), package->name, package->version,
                          options);
    mp_arena_free(&arena);
}
