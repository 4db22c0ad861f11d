// SPDX-License-Identifier: Apache-2.0
/* Reads the icons that a server keeps as files, and finds those that differ from a package's. */
#include "meshery/icons.h"

#include "base/clock.h"
#include "base/map.h"
#include "base/text.h"
#include "meshery/request.h"
#include "model/views.h"
#include "oci/archive.h"
#include "scheme/icon.h"
#include "scheme/looks.h"

#include <string.h>

enum {
    FEW_DEFINITIONS = 10, /* up to this, a request for each icon is quicker than one export, however far the server */
    QUICK_FILE_MS = 2,    /* and so it is for any model while the files come this quickly */
    WARM_UP_MS = 20,      /* allowed on top of that */
};

static const char *const icon_keys[] = {"svgColor", "svgWhite", "svgComplete"};

struct icon_search {
    struct mp_arena *arena;
    struct mp_client *client;
    const char *id;
    bool files_refused; /* the server has no route for its icon files */
    bool exports;
    bool export_read;
    struct mp_map exported; /* from an owner's name to its icons, as the export route gives them */
};

/* A server keeps one set of icon files for the model, and one for each component kind. */
static const char *owner_name(struct mp_arena *arena, enum mp_kind kind, const struct mp_node *root) {
    return mp_arena_printf(arena, "%s/%s", mp_kind_name(kind), mp_component_view(root).kind);
}

/* The export route dies on a model without metadata, and on an old server also on one that it hides. */
static bool can_export(const struct mp_client *client, const struct mp_definition *model) {
    return model && !mp_node_is_null(mp_looks_of(MP_KIND_MODEL, model->root)) &&
           (!mp_client_is_old(client) || mp_text_equal(mp_node_string(model->root, "status"), "enabled"));
}

/* Any answer but the file means that the server will not give it this way. No answer at all is a failure. */
static int download(struct mp_buffer *out, struct icon_search *search, const char *path, struct mp_error *err) {
    if (mp_client_download(out, search->client, path, err) == 0)
        return 0;
    return err->http_status == 0 || mp_status_is_transient(err->http_status) ? -1 : 0;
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
        if (mp_looks_of(kind, root))
            mp_map_put(search->arena, &search->exported, owner_name(search->arena, kind, root),
                       mp_looks_of(kind, root));
    }
}

static int read_exported_icon(const char **out, struct icon_search *search, const struct mp_definition *owner,
                              const char *key, struct mp_error *err) {
    if (search->exports && !search->export_read) {
        struct mp_buffer bytes = {0};
        /* An old server drops the connection when it is asked to leave something out. */
        const char *route = mp_route_with(search->arena, MP_REGISTRY_API "/export?output_format=json", "relationships",
                                          mp_client_is_old(search->client) ? NULL : "false");
        int rc = download(&bytes, search, mp_route_with(search->arena, route, "id", search->id), err);
        index_export(search, &bytes);
        mp_buffer_free(&bytes);
        search->export_read = true;
        if (rc < 0)
            return -1;
    }
    const char *icon =
        mp_node_string(mp_map_get(&search->exported, owner_name(search->arena, owner->kind, owner->root)), key);
    *out = *icon && !mp_icon_is_path(icon) ? icon : NULL;
    return 0;
}

/* A path must not stay: a server would write it into the icon's file. */
static int inline_icons(size_t *lost, struct icon_search *search, const struct mp_definition *owner,
                        struct mp_error *err) {
    struct mp_node *icons = mp_looks_of(owner->kind, owner->root);
    for (size_t i = 0; i < MP_COUNT(icon_keys); i++) {
        const char *stored = mp_node_string(icons, icon_keys[i]), *icon = NULL;
        if (!mp_icon_is_path(stored))
            continue;
        if (read_icon_file(&icon, search, stored, err) < 0 ||
            (!icon && read_exported_icon(&icon, search, owner, icon_keys[i], err) < 0))
            return -1;
        if (!icon)
            *lost += 1;
        mp_node_set_string(search->arena, icons, icon_keys[i], icon ? icon : "");
    }
    return 0;
}

int mp_icons_fetch(size_t *lost, struct mp_package *actual, struct mp_client *client, const char *id,
                   struct mp_error *err) {
    struct icon_search search = {
        .arena = &actual->arena, .client = client, .id = id, .exports = can_export(client, actual->model)};
    *lost = 0;
    for (size_t i = 0; i < actual->definitions.count; i++) {
        mp_progress_update(client->progress, "Reading icons", MP_PROGRESS_ITEMS, i + 1, actual->definitions.count);
        if (inline_icons(lost, &search, actual->definitions.items[i], err) < 0)
            return -1;
    }
    return 0;
}

void mp_icons_drop_paths(struct mp_arena *arena, struct mp_node *model) {
    struct mp_node *icons = mp_looks_of(MP_KIND_MODEL, model);
    for (size_t i = 0; i < MP_COUNT(icon_keys); i++)
        if (mp_icon_is_path(mp_node_string(icons, icon_keys[i])))
            mp_node_set_string(arena, icons, icon_keys[i], "");
}

const char *mp_icons_file(struct mp_arena *arena, const struct mp_package *package, const struct mp_definition *owner,
                          const char *key) {
    return mp_arena_printf(arena, "%s/%s/%s", package->name, key, mp_text_lower(arena, owner->name));
}

struct mp_package_icons mp_icons_list(struct mp_arena *arena, const struct mp_package *package) {
    struct mp_package_icons icons = {0};
    for (size_t i = 0; i < package->definitions.count; i++) {
        struct mp_definition *owner = package->definitions.items[i];
        for (size_t k = 0; k < MP_COUNT(icon_keys) && !mp_definition_is_ignored(owner); k++) {
            struct mp_node *value = mp_node_get(mp_looks_of(owner->kind, owner->packed), icon_keys[k]);
            if (*mp_node_text(value, "") && !mp_icon_is_path(value->text))
                MP_PUSH(arena, &icons,
                        (struct mp_package_icon){owner, value, mp_icons_file(arena, package, owner, icon_keys[k])});
        }
    }
    return icons;
}

struct icon_check {
    struct icon_search search;
    bool has_many;
    long long started;
    long long files_read;
    struct mp_map agreed; /* the files that hold one of the package's icons, or that could not be read */
    struct mp_stale_icons candidates;
};

/* *out stays NULL if the server will not say what the file holds, and is "" if it has lost the file. */
static int read_icon(const char **out, struct icon_check *check, const struct mp_definition *owner, const char *key,
                     struct mp_error *err) {
    struct icon_search *search = &check->search;
    const char *stored = mp_node_string(mp_looks_of(owner->kind, owner->root), key);
    struct mp_error ignored; /* the export is only a short cut, or a second opinion */
    bool is_slow = mp_clock_now() - check->started > WARM_UP_MS + check->files_read * QUICK_FILE_MS;
    if (search->export_read || (check->has_many && is_slow))
        (void)read_exported_icon(out, search, owner, key, &ignored);
    if (*out)
        return 0;
    check->files_read++;
    err->http_status = 0;
    if (read_icon_file(out, search, stored, err) < 0)
        return -1;
    if (!*out)
        (void)read_exported_icon(out, search, owner, key, &ignored);
    /* A 404 may be a proxy's. But an export inlines these two icons, unless the server cannot read them either. */
    const struct mp_node *exported = mp_map_get(&search->exported, owner_name(search->arena, owner->kind, owner->root));
    if (!*out && err->http_status == 404 && mp_text_equal(mp_node_string(exported, key), stored) &&
        !mp_text_equal(key, "svgComplete") && !mp_client_is_old(search->client))
        *out = "";
    return 0;
}

static int check_icon(struct icon_check *check, const struct mp_pair *pair, const char *key, struct mp_error *err) {
    struct icon_search *search = &check->search;
    const struct mp_node *value = mp_node_get(mp_looks_of(pair->kind, pair->expected->packed), key);
    const char *expected = mp_node_text(value, ""), *icon = NULL;
    const char *stored = mp_node_string(mp_looks_of(pair->kind, pair->actual->root), key);
    /* A path is no icon, and a server cannot make a file for a name with a slash. */
    if (mp_icon_is_path(expected) || strchr(pair->expected->name, '/') || strcmp(expected, stored) == 0)
        return 0;
    if (*expected && mp_icon_is_path(stored)) {
        if (read_icon(&icon, check, pair->actual, key, err) < 0)
            return -1;
        check->candidates.unread += !icon;
        if (!icon || strcmp(icon, expected) == 0)
            mp_map_put(search->arena, &check->agreed, stored, pair);
    }
    MP_PUSH(search->arena, &check->candidates, (struct mp_stale_icon){pair, key, value, stored});
    return 0;
}

int mp_icons_find_stale(struct mp_stale_icons *out, struct mp_arena *arena, struct mp_client *client, const char *id,
                        const struct mp_comparison *comparison, struct mp_error *err) {
    const struct mp_definition *model = comparison->pairs.items[0].actual;
    struct icon_check check = {
        .search = {.arena = arena, .client = client, .id = id, .exports = can_export(client, model)},
        .has_many = comparison->pairs.count > FEW_DEFINITIONS + 1,
        .started = mp_clock_now(),
    };
    for (size_t i = 0; i < comparison->pairs.count; i++) {
        const struct mp_pair *pair = &comparison->pairs.items[i];
        for (size_t k = 0; pair->state == MP_PAIR_EQUAL && k < MP_COUNT(icon_keys); k++)
            if (check_icon(&check, pair, icon_keys[k], err) < 0)
                return -1;
    }
    /* Components of one kind share a file, so it is enough that it holds the icon of one of them. */
    *out = (struct mp_stale_icons){.unread = check.candidates.unread};
    for (size_t i = 0; i < check.candidates.count; i++)
        if (!mp_map_get(&check.agreed, check.candidates.items[i].stored))
            MP_PUSH(arena, out, check.candidates.items[i]);
    return 0;
}
