// SPDX-License-Identifier: Apache-2.0
#include "base/map.h"
#include "base/text.h"
#include "model/views.h"
#include "oci/archive.h"
#include "registry/exchange.h"
#include "registry/registered.h"
#include "scheme/shape.h"

#include <string.h>

static const char *const icon_keys[] = {"svgColor", "svgWhite", "svgComplete"};

struct icon_search {
    struct mp_arena *arena;
    struct mp_client *client;
    const char *id;
    bool files_refused; /* the server has no route for its icon files */
    bool export_read;
    struct mp_map exported; /* from an owner's name to its icons, as the export route gives them */
    size_t lost;
};

static struct mp_node *icons_of(enum mp_kind kind, const struct mp_node *root) {
    if (kind == MP_KIND_MODEL)
        return mp_node_get(root, "metadata");
    return kind == MP_KIND_COMPONENT ? mp_node_get(root, "styles") : NULL;
}

/* A server keeps one set of icon files for the model, and one for each component kind. */
static const char *owner_name(struct mp_arena *arena, enum mp_kind kind, const struct mp_node *root) {
    return mp_arena_printf(arena, "%s/%s", mp_kind_name(kind), mp_component_view(root).kind);
}

static bool is_icon_path(const char *text) {
    return mp_text_ends_with(text, ".svg") && !strchr(text, '<');
}

/* Any answer but the file means that the server will not give it this way. No answer at all is a failure. */
static int download(struct mp_buffer *out, struct icon_search *search, const char *path, struct mp_error *err) {
    if (mp_client_download(out, search->client, path, err) == 0)
        return 0;
    return mp_client_status(search->client) == 0 || mp_client_fate(search->client) == MP_WRITE_BROKEN ? -1 : 0;
}

static int read_icon_file(const char **out, struct icon_search *search, const char *stored, struct mp_error *err) {
    if (search->files_refused || strstr(stored, "../"))
        return 0;
    struct mp_buffer path = {0}, icon = {0};
    mp_buffer_putc(&path, '/');
    mp_text_add_url(&path, stored + strspn(stored, "/"), "/");
    int rc = download(&icon, search, path.data, err);
    if (icon.len > 0)
        *out = mp_buffer_finish(&icon, search->arena);
    else if (rc == 0)
        search->files_refused = err->kind == MP_ERR_AUTH;
    mp_buffer_free(&icon);
    mp_buffer_free(&path);
    return rc;
}

static void index_export(struct icon_search *search, const struct mp_buffer *bytes) {
    struct mp_archive archive;
    struct mp_error unreadable;
    if (bytes->len == 0 || mp_archive_read(&archive, search->arena, bytes->data, bytes->len, &unreadable) < 0)
        return;
    for (size_t i = 0; i < archive.entries.count; i++) {
        const struct mp_entry *entry = &archive.entries.items[i];
        const struct mp_node *root = entry->data ? mp_json_parse(search->arena, entry->data, entry->size, NULL) : NULL;
        enum mp_kind kind = root ? mp_definition_kind_of(root) : MP_KIND_UNKNOWN;
        if (icons_of(kind, root))
            mp_map_put(search->arena, &search->exported, owner_name(search->arena, kind, root), icons_of(kind, root));
    }
}

static int read_exported_icon(const char **out, struct icon_search *search, const struct mp_definition *owner,
                              const char *key, struct mp_error *err) {
    if (!search->export_read) {
        struct mp_buffer bytes = {0};
        const char *route = MP_REGISTRY_API "/export?output_format=json&relationships=false";
        int rc = download(&bytes, search, mp_route_with(search->arena, route, "id", search->id), err);
        index_export(search, &bytes);
        mp_buffer_free(&bytes);
        search->export_read = true;
        if (rc < 0)
            return -1;
    }
    const char *icon =
        mp_node_string(mp_map_get(&search->exported, owner_name(search->arena, owner->kind, owner->root)), key);
    *out = *icon && !is_icon_path(icon) ? icon : NULL;
    return 0;
}

/* A path must not stay: a server would write it into the icon's file. */
static int inline_icons(struct icon_search *search, const struct mp_definition *owner, struct mp_error *err) {
    struct mp_node *icons = icons_of(owner->kind, owner->root);
    for (size_t i = 0; i < MP_COUNT(icon_keys); i++) {
        const char *stored = mp_node_string(icons, icon_keys[i]), *icon = NULL;
        if (!is_icon_path(stored))
            continue;
        if (read_icon_file(&icon, search, stored, err) < 0 ||
            (!icon && read_exported_icon(&icon, search, owner, icon_keys[i], err) < 0))
            return -1;
        search->lost += !icon;
        mp_node_set_string(search->arena, icons, icon_keys[i], icon ? icon : "");
    }
    return 0;
}

static void remove_servers_own(const struct mp_shape *shape, struct mp_node *object) {
    if (!mp_node_is(object, MP_OBJECT))
        return;
    MP_FOR_EACH (member, object) {
        const struct mp_field *field = mp_shape_field_meant(shape, member->key);
        if (field && field->servers_own)
            mp_node_remove(member);
        else if (field)
            remove_servers_own(field->shape, member);
    }
}

static void remove_bookkeeping(const struct mp_definition *definition) {
    struct mp_node *root = definition->root;
    remove_servers_own(mp_shape_of(definition->kind), root);
    mp_node_remove(mp_node_get(root, "duplicates"));
    if (definition->kind == MP_KIND_COMPONENT) {
        mp_node_remove(mp_node_get(root, "modelReference"));
        mp_node_remove(mp_node_find(root, "metadata.hasInvalidSchema"));
    }
}

int mp_registered_export(struct mp_package **out, struct mp_client *client, const char *id, struct mp_error *err) {
    struct mp_package *package;
    if (mp_registered_load(&package, client, id, err) < 0)
        return -1;
    struct icon_search search = {.arena = &package->arena, .client = client, .id = id};
    for (size_t i = 0; i < package->definitions.count; i++) {
        mp_progress_update(client->progress, "Reading icons", MP_PROGRESS_ITEMS, i + 1, package->definitions.count);
        remove_bookkeeping(package->definitions.items[i]);
        if (inline_icons(&search, package->definitions.items[i], err) < 0) {
            mp_package_free(package);
            return -1;
        }
    }
    if (search.lost > 0)
        mp_progress_say(client->progress,
                        mp_arena_printf(search.arena, "Left out %zu icon%s of %s that the server would not give",
                                        search.lost, mp_plural(search.lost), package->name));
    *out = package;
    return 0;
}
