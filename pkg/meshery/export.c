// SPDX-License-Identifier: Apache-2.0
/* Makes a registered model into files that can be imported again. */
#include "meshery/export.h"

#include "base/digest.h"
#include "base/text.h"
#include "doc/write.h"
#include "meshery/icons.h"
#include "model/registrant.h"
#include "model/views.h"
#include "scheme/shape.h"

#include <string.h>

enum {
    LONGEST_NAME = 160,    /* leaves room for a prefix and an extension within a file system's 255 bytes */
    LEAST_YAML_BYTES = 512 /* Meshery takes a shorter file for JSON, and drops it */
};

int mp_export_load(struct mp_package **out, size_t *lost_icons, struct mp_client *client, const char *id,
                   struct mp_error *err) {
    struct mp_package *package;
    if (mp_registered_load(&package, client, id, err) < 0)
        return -1;
    for (size_t i = 0; i < package->definitions.count; i++) {
        const struct mp_definition *definition = package->definitions.items[i];
        struct mp_node *root = definition->root;
        mp_shape_remove_servers_own(mp_shape_of(definition->kind), root);
        mp_node_remove(mp_node_get(root, "duplicates"));
        if (definition->kind == MP_KIND_COMPONENT) {
            mp_node_remove(mp_node_get(root, "modelReference"));
            mp_node_remove(mp_node_find(root, "metadata.hasInvalidSchema"));
        }
    }
    mp_registrant_restore(&package->arena, package->model->root);
    if (mp_icons_fetch(lost_icons, package, client, id, err) < 0) {
        mp_package_free(package);
        return -1;
    }
    *out = package;
    return 0;
}

const char *mp_export_file_name(struct mp_arena *arena, const char *text) {
    struct mp_buffer name = {0};
    if (*text == '.' || !*text)
        mp_buffer_puts(&name, *text ? "%2E" : "%");
    mp_text_add_url(&name, text + (*text == '.'), " +");
    if (name.len > LONGEST_NAME) {
        struct mp_digest digest = mp_digest_of(text, strlen(text));
        mp_buffer_set_len(&name, LONGEST_NAME - 16);
        mp_buffer_add(&name, mp_digest_hex(&digest), 16);
    }
    return mp_buffer_finish(&name, arena);
}

static struct mp_entry write_file(struct mp_arena *arena, const char *folder, const struct mp_definition *definition,
                                  enum mp_syntax syntax) {
    struct mp_buffer text = {0};
    mp_doc_write(&text, definition->packed, syntax);
    while (syntax == MP_YAML && text.len < LEAST_YAML_BYTES)
        mp_buffer_puts(&text, "# Padding: Meshery reads a YAML file only if it has 512 bytes or more.\n");
    const char *path = definition->file->path;
    int stem = (int)(strlen(path) - strlen("json"));
    struct mp_entry file = {mp_arena_printf(arena, "%s/%.*s%s", folder, stem, path, mp_syntax_extension(syntax)),
                            .size = text.len};
    file.data = mp_buffer_finish(&text, arena);
    return file;
}

struct mp_entries mp_export_files(struct mp_arena *arena, const struct mp_package *package,
                                  const struct mp_export_options *options) {
    struct mp_model_view model = mp_model_view(package->model ? package->model->packed : NULL);
    const char *folder = mp_arena_printf(arena, "%s/%s", mp_export_file_name(arena, model.version),
                                         mp_export_file_name(arena, model.definition_version));
    struct mp_entries files = {0};
    for (size_t i = 0; i < package->definitions.count; i++) {
        const struct mp_definition *definition = package->definitions.items[i];
        if (!(definition->kind == MP_KIND_COMPONENT && options->without_components) &&
            !(definition->kind == MP_KIND_RELATIONSHIP && options->without_relationships))
            MP_PUSH(arena, &files, write_file(arena, folder, definition, options->syntax));
    }
    mp_entries_sort(files);
    return files;
}
