// SPDX-License-Identifier: Apache-2.0
/* Reads and writes an image's index, manifest and descriptors. */
#include "oci/manifest.h"

#include "base/limits.h"
#include "base/text.h"

#include <string.h>

bool mp_digest_parse(struct mp_digest *out, const char *text) {
    size_t len = sizeof out->text - 1;
    if (!text || strlen(text) != len || !mp_text_starts_with(text, "sha256:") ||
        strspn(text + 7, "0123456789abcdef") != 64)
        return false;
    memcpy(out->text, text, len + 1);
    return true;
}

struct mp_blob mp_blob_of(const char *media_type, const void *data, size_t size) {
    return (struct mp_blob){.media_type = media_type, .digest = mp_digest_of(data, size), .data = data, .size = size};
}

const char *mp_blob_path(struct mp_arena *arena, const struct mp_blob *blob) {
    return mp_arena_printf(arena, "blobs/sha256/%s", mp_digest_hex(&blob->digest));
}

int mp_blob_accept(struct mp_blob *expected, const struct mp_blob *found, struct mp_error *err) {
    if (!mp_text_equal(expected->digest.text, found->digest.text))
        return mp_error_set(err, MP_ERR_INVALID, "wrong digest: the content of %s has the digest %s",
                            expected->digest.text, found->digest.text);
    if (expected->size != found->size)
        return mp_error_set(err, MP_ERR_INVALID, "wrong size: %s is listed with %zu bytes and has %zu",
                            expected->digest.text, expected->size, found->size);
    expected->data = found->data;
    return 0;
}

int mp_metadata_parse(cJSON **out, const char *data, size_t size, const char *what, struct mp_error *err) {
    *out = NULL;
    if (!data || size > MP_LIMIT_MANIFEST_BYTES)
        return mp_error_set(err, MP_ERR_INVALID, "%s is no file within the limit of %d MiB", what,
                            MP_LIMIT_MANIFEST_BYTES >> 20);
    const char *end = data;
    cJSON *json = cJSON_ParseWithLengthOpts(data, size, &end, false);
    while (json && end < data + size && *end && strchr(" \t\r\n", *end))
        end++;
    if (!json || end != data + size) {
        cJSON_Delete(json);
        return mp_error_set(err, MP_ERR_INVALID, "%s is not valid JSON", what);
    }
    *out = json;
    return 0;
}

const char *mp_metadata_string(const cJSON *object, const char *key) {
    return cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, key));
}

struct mp_blob mp_metadata_blob(struct mp_arena *arena, const char *media_type, cJSON *json) {
    char *text = cJSON_PrintUnformatted(json);
    if (!text)
        mp_memory_exhausted();
    struct mp_blob blob = mp_blob_of(media_type, mp_arena_strdup(arena, text), strlen(text));
    cJSON_free(text);
    cJSON_Delete(json);
    return blob;
}

cJSON *mp_metadata_descriptor(const struct mp_blob *blob) {
    cJSON *descriptor = cJSON_CreateObject();
    cJSON_AddStringToObject(descriptor, "mediaType", blob->media_type);
    cJSON_AddStringToObject(descriptor, "digest", blob->digest.text);
    cJSON_AddNumberToObject(descriptor, "size", (double)blob->size);
    if (blob->title)
        cJSON_AddStringToObject(cJSON_AddObjectToObject(descriptor, "annotations"), MP_ANNOTATION_TITLE, blob->title);
    return descriptor;
}

void mp_manifest_make(struct mp_image *image, struct mp_arena *arena, cJSON *annotations) {
    cJSON *manifest = cJSON_CreateObject();
    cJSON_AddNumberToObject(manifest, "schemaVersion", 2);
    cJSON_AddStringToObject(manifest, "mediaType", MP_MEDIA_MANIFEST);
    cJSON_AddItemToObject(manifest, "config", mp_metadata_descriptor(&image->config));
    cJSON *layers = cJSON_AddArrayToObject(manifest, "layers");
    for (size_t i = 0; i < image->layers.count; i++)
        cJSON_AddItemToArray(layers, mp_metadata_descriptor(&image->layers.items[i]));
    if (annotations)
        cJSON_AddItemToObject(manifest, "annotations", annotations);
    image->manifest = mp_metadata_blob(arena, MP_MEDIA_MANIFEST, manifest);
}

static const char *annotation(struct mp_arena *arena, const cJSON *descriptor, const char *key) {
    const char *text = mp_metadata_string(cJSON_GetObjectItemCaseSensitive(descriptor, "annotations"), key);
    return text ? mp_arena_strdup(arena, text) : NULL;
}

static int read_descriptor(struct mp_blob *out, struct mp_arena *arena, const cJSON *descriptor, struct mp_error *err) {
    const cJSON *size = cJSON_GetObjectItemCaseSensitive(descriptor, "size");
    const char *media_type = mp_metadata_string(descriptor, "mediaType");
    *out = (struct mp_blob){.media_type = mp_arena_strdup(arena, media_type ? media_type : ""),
                            .title = annotation(arena, descriptor, MP_ANNOTATION_TITLE)};
    if (!mp_digest_parse(&out->digest, mp_metadata_string(descriptor, "digest")) || !cJSON_IsNumber(size) ||
        size->valuedouble < 0)
        return mp_error_set(err, MP_ERR_INVALID, "the manifest names a part without a sha256 digest and a size");
    if (size->valuedouble > (double)MP_LIMIT_MODEL_BYTES)
        return mp_error_set(err, MP_ERR_INVALID, "%s is larger than the limit of %zu GiB", out->digest.text,
                            MP_LIMIT_MODEL_BYTES >> 30);
    out->size = (size_t)size->valuedouble;
    return 0;
}

/* Docker's buildx lists a record of the build beside the image. */
static bool is_attestation(struct mp_arena *arena, const cJSON *descriptor) {
    return mp_text_equal(annotation(arena, descriptor, "vnd.docker.reference.type"), "attestation-manifest");
}

/* One image may be listed under several tags. */
static int read_index(struct mp_image *image, struct mp_arena *arena, const cJSON *manifests, struct mp_error *err) {
    const cJSON *first = NULL;
    for (const cJSON *item = manifests->child; item; item = item->next) {
        if (is_attestation(arena, item))
            continue;
        if (!first)
            first = item;
        if (!mp_text_equal(mp_metadata_string(first, "digest"), mp_metadata_string(item, "digest"))) {
            mp_error_format(err, MP_ERR_INVALID, "the index lists several images, and a model is one");
            return mp_error_help(err, "name one by its digest, or copy it to an archive of its own");
        }
    }
    if (!first)
        return mp_error_set(err, MP_ERR_INVALID, "the index lists no image");
    const char *tag = annotation(arena, first, MP_ANNOTATION_TAG);
    if (tag)
        image->tag = tag;
    return read_descriptor(&image->manifest, arena, first, err);
}

static int read_manifest(struct mp_image *image, struct mp_arena *arena, const cJSON *manifest, struct mp_error *err) {
    const cJSON *layers = cJSON_GetObjectItemCaseSensitive(manifest, "layers");
    if (!cJSON_IsArray(layers) || !layers->child || cJSON_GetArraySize(layers) > MP_LIMIT_LAYERS)
        return mp_error_set(err, MP_ERR_INVALID, "the manifest must list from 1 to %d layers", MP_LIMIT_LAYERS);
    const char *media_type = mp_metadata_string(manifest, "mediaType");
    image->manifest.media_type = media_type ? mp_arena_strdup(arena, media_type) : MP_MEDIA_MANIFEST;
    size_t total = 0;
    for (const cJSON *descriptor = layers->child; descriptor; descriptor = descriptor->next) {
        struct mp_blob layer;
        if (read_descriptor(&layer, arena, descriptor, err) < 0)
            return -1;
        total += layer.size;
        if (total > MP_LIMIT_MODEL_BYTES)
            return mp_error_set(err, MP_ERR_INVALID, "the layers are larger than the limit of %zu GiB",
                                MP_LIMIT_MODEL_BYTES >> 30);
        MP_PUSH(arena, &image->layers, layer);
    }
    return read_descriptor(&image->config, arena, cJSON_GetObjectItemCaseSensitive(manifest, "config"), err);
}

int mp_manifest_load(struct mp_image *image, struct mp_arena *arena, mp_blob_fetcher *fetch, void *context,
                     struct mp_error *err) {
    for (int depth = 0; !image->layers.count; depth++) {
        if (depth > MP_LIMIT_INDEX_DEPTH)
            return mp_error_set(err, MP_ERR_INVALID, "indexes nest deeper than the limit of %d", MP_LIMIT_INDEX_DEPTH);
        struct mp_blob *blob = &image->manifest;
        if (depth > 0 && fetch(blob, true, context, err) < 0)
            return -1;
        cJSON *json;
        if (mp_metadata_parse(&json, blob->data, blob->size, "the image's index or manifest", err) < 0)
            return -1;
        const cJSON *manifests = cJSON_GetObjectItemCaseSensitive(json, "manifests");
        int rc;
        if (cJSON_IsArray(manifests))
            rc = read_index(image, arena, manifests, err);
        else
            rc = read_manifest(image, arena, json, err);
        cJSON_Delete(json);
        if (rc < 0)
            return -1;
    }
    if (fetch(&image->config, false, context, err) < 0)
        return -1;
    for (size_t i = 0; i < image->layers.count; i++)
        if (fetch(&image->layers.items[i], false, context, err) < 0)
            return -1;
    return 0;
}
