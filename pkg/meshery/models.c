// SPDX-License-Identifier: Apache-2.0
/* Finds the models that a server holds, and loads one with its definitions as a package. */
#include "meshery/models.h"

#include "base/map.h"
#include "base/text.h"
#include "base/uuid.h"
#include "base/version.h"
#include "meshery/connections.h"
#include "model/views.h"

#include <ctype.h>
#include <string.h>

enum {
    LONGEST_STEM = 80, /* of a made-up file name, well within what file systems take */
    LOAD_ATTEMPTS = 3, /* a server that is inserting may count a row that it has not embedded */
};

#define WITH_DEFINITIONS "?components=true&relationships=true"

static const char *const hidden_statuses[] = {"duplicate", "ignored", "maintenance", NULL};

struct mp_registered_models mp_registered_distinct(struct mp_arena *arena, const struct mp_node *rows) {
    struct mp_registered_model *all = mp_arena_alloc(arena, mp_node_count(rows) + 1, sizeof *all);
    struct mp_map seen = {0};
    size_t count = 0;
    MP_FOR_EACH (row, rows) {
        void **slot = mp_map_slot(arena, &seen, mp_node_string(row, "id"));
        if (!*slot) {
            all[count] = (struct mp_registered_model){
                .id = mp_node_string(row, "id"),
                .name = mp_node_string(row, "name"),
                .version = mp_node_string(row, "model.version"),
                .registrant_id = mp_node_text(mp_reply_get(row, "connection_id"), mp_node_string(row, "registrant.id")),
                .registrant_kind = mp_node_string(row, "registrant.kind"),
                .components = mp_reply_count(row, "components_count"),
                .relationships = mp_reply_count(row, "relationships_count"),
                .row = row,
            };
            *slot = &all[count];
            count++;
        }
        struct mp_registered_model *model = *slot;
        model->listed++;
    }
    return (struct mp_registered_models){all, count};
}

struct mp_registered_models mp_registered_filter(struct mp_arena *arena, struct mp_registered_models models,
                                                 struct mp_model_filter filter) {
    struct mp_registered_models found = {0};
    for (size_t i = 0; i < models.count; i++) {
        const struct mp_registered_model *model = &models.items[i];
        if ((!filter.name || strcmp(model->name, filter.name) == 0) &&
            (!filter.version || strcmp(model->version, filter.version) == 0) &&
            (!filter.id || mp_text_equal_nocase(model->id, filter.id)))
            MP_PUSH(arena, &found, *model);
    }
    return found;
}

static int by_name_and_version(const void *left, const void *right) {
    const struct mp_registered_model *a = left, *b = right;
    int order = strcmp(a->name, b->name);
    if (order == 0)
        order = mp_semver_compare(a->version, b->version);
    return order ? order : strcmp(a->id, b->id);
}

void mp_registered_sort(struct mp_registered_models models) {
    mp_sort(models.items, models.count, sizeof *models.items, by_name_and_version);
}

bool mp_registered_finds_status(const char *status) {
    return mp_text_equal(status, "enabled") || mp_text_in(status, hidden_statuses);
}

int mp_registered_list(struct mp_rows *out, struct mp_arena *arena, struct mp_client *client, const char *path,
                       const char *version, struct mp_error *err) {
    version = version && *version ? version : NULL;
    if (mp_client_list(out, arena, client, mp_route_with(arena, path, "version", version), "models", err) < 0)
        return -1;
    if (!mp_client_is_old(client))
        return 0;
    struct mp_map listed = {0};
    MP_FOR_EACH (row, out->rows)
        mp_map_put(arena, &listed, mp_node_string(row, "id"), row);
    const char *all = mp_route_with(arena, MP_REGISTRY_API "/models", "version", version);
    for (const char *const *status = hidden_statuses; *status; status++) {
        struct mp_rows hidden;
        if (mp_client_list(&hidden, arena, client, mp_route_with(arena, all, "status", *status), "models", err) < 0)
            return -1;
        for (struct mp_node **row = mp_node_take_children(arena, hidden.rows); *row; row++)
            if (mp_text_equal(mp_node_string(*row, "status"), *status) &&
                !mp_map_get(&listed, mp_node_string(*row, "id")))
                mp_node_append(out->rows, *row);
    }
    out->total = out->rows->count;
    return 0;
}

int mp_registered_find(struct mp_registered_models *out, struct mp_arena *arena, struct mp_client *client,
                       struct mp_model_filter filter, struct mp_error *err) {
    const char *all = mp_route_with(arena, MP_REGISTRY_API "/models", "id", filter.id);
    bool is_routed = mp_route_takes_segment(filter.name);
    const char *path = is_routed ? mp_route(arena, MP_REGISTRY_API "/models/", filter.name, "")
                                 : mp_route_with(arena, all, "search", filter.name);
    struct mp_rows listing;
    if (mp_registered_list(&listing, arena, client, path, filter.version, err) < 0)
        return -1;
    /* Old servers search display names only. */
    if (!is_routed && filter.name && mp_client_is_old(client) &&
        mp_registered_list(&listing, arena, client, all, filter.version, err) < 0)
        return -1;
    *out = mp_registered_filter(arena, mp_registered_distinct(arena, listing.rows), filter);
    return 0;
}

struct unpacking {
    struct mp_package *package;
    struct mp_map ids;
    struct mp_map paths; /* in lower case, as some file systems compare them, to how often each was asked for */
};

static char *stem_of(struct mp_arena *arena, enum mp_kind kind, const struct mp_node *row) {
    const char *name = kind == MP_KIND_COMPONENT ? mp_component_view(row).kind : mp_node_string(row, "name");
    if (kind == MP_KIND_RELATIONSHIP)
        name = mp_arena_printf(arena, "%s-%s-%s", mp_node_string(row, "kind"), mp_node_string(row, "type"),
                               mp_node_string(row, "subType"));
    char *stem = mp_arena_printf(arena, "%.*s", LONGEST_STEM, *name ? name : mp_kind_name(kind));
    for (char *letter = stem; *letter; letter++)
        if (!isalnum((unsigned char)*letter) && *letter != '-')
            *letter = '_';
    return mp_arena_printf(arena, "%s/%s", mp_kind_plural(kind), stem);
}

/* No stem holds a dot, so a numbered name cannot meet another's. */
static const char *new_path(struct unpacking *state, enum mp_kind kind, const struct mp_node *row) {
    struct mp_arena *arena = &state->package->arena;
    const char *stem = stem_of(arena, kind, row);
    size_t *uses = mp_map_ensure(arena, &state->paths, mp_text_lower(arena, stem), sizeof *uses);
    *uses += 1;
    return *uses == 1 ? mp_arena_printf(arena, "%s.json", stem) : mp_arena_printf(arena, "%s.%zu.json", stem, *uses);
}

/* A row that the server lists twice is taken once. */
static void unpack_rows(struct unpacking *state, enum mp_kind kind, struct mp_node *rows) {
    struct mp_arena *arena = &state->package->arena;
    for (struct mp_node **row = mp_node_take_children(arena, rows); *row; row++) {
        const char *id = mp_node_string(*row, "id");
        if ((*row)->type != MP_OBJECT || mp_map_get(&state->ids, id))
            continue;
        if (*id && strcmp(id, MP_NIL_UUID) != 0)
            mp_map_put(arena, &state->ids, id, *row);
        mp_package_add_tree(state->package, new_path(state, kind, *row), *row);
    }
}

struct mp_package *mp_registered_unpack(struct mp_arena *arena, const char *origin, struct mp_node *row) {
    struct mp_model_view view = mp_model_view(row);
    struct mp_package *package = mp_package_new(mp_arena_printf(arena, "%s:%s/%s", origin, view.name, view.version));
    mp_arena_adopt(&package->arena, arena);
    struct unpacking state = {.package = package};
    struct mp_node *components = mp_node_get(row, "components"), *relationships = mp_node_get(row, "relationships");
    struct mp_node *connections = mp_node_get(row, "connections");
    mp_node_remove(connections);
    mp_node_remove(components);
    mp_node_remove(relationships);
    row->parent = row->next = NULL;
    mp_package_add_tree(package, "model.json", row);
    unpack_rows(&state, MP_KIND_COMPONENT, components);
    unpack_rows(&state, MP_KIND_RELATIONSHIP, relationships);
    unpack_rows(&state, MP_KIND_CONNECTION, connections);
    mp_package_refresh_names(package);
    return package;
}

static int check_complete(const struct mp_node *row, const struct mp_client *client, const char *id,
                          struct mp_error *err) {
    if (!row || !mp_text_equal_nocase(mp_node_string(row, "id"), id)) {
        mp_error_format(err, MP_ERR_SYSTEM, "%s no longer lists the model %s", mp_client_url(client), id);
        return mp_error_help(err, "someone may be deleting or replacing it; run the command again");
    }
    if (mp_node_count(mp_node_get(row, "components")) >= mp_reply_count(row, "components_count") &&
        mp_node_count(mp_node_get(row, "relationships")) >= mp_reply_count(row, "relationships_count"))
        return 0;
    mp_error_format(err, MP_ERR_SYSTEM, "%s gave fewer definitions of the model %s than it counts",
                    mp_client_url(client), mp_node_string(row, "name"));
    return mp_error_help(err, "someone may be deleting or replacing it; run the command again");
}

/* A model is listed once for each import, each time with all its definitions: a page of one is enough. */
int mp_registered_load(struct mp_package **out, struct mp_client *client, const char *id, struct mp_error *err) {
    for (int attempt = 0; attempt < LOAD_ATTEMPTS; attempt++) {
        struct mp_arena arena = {0};
        struct mp_rows page;
        const char *path = mp_route_with(&arena, MP_REGISTRY_API "/models" WITH_DEFINITIONS, "id", id);
        int rc = mp_client_page(&page, &arena, client, path, "models", 0, 1, err);
        for (size_t i = 0; rc == 0 && !page.rows->first && mp_client_is_old(client) && hidden_statuses[i]; i++)
            rc = mp_client_page(&page, &arena, client, mp_route_with(&arena, path, "status", hidden_statuses[i]),
                                "models", 0, 1, err);
        if (rc == 0 && page.rows->first)
            rc = mp_connections_embed(page.rows->first, &arena, client, err);
        if (rc == 0 && check_complete(page.rows->first, client, id, err) == 0) {
            *out = mp_registered_unpack(&arena, mp_client_url(client), page.rows->first);
            return 0;
        }
        mp_arena_free(&arena);
        if (rc < 0)
            break;
    }
    return -1;
}

/* Whether a list that was read later still shows the model as it was loaded. */
static bool is_current(const struct mp_registered_model *loaded, struct mp_registered_models later) {
    for (size_t i = 0; i < later.count; i++)
        if (mp_text_equal(later.items[i].id, loaded->id))
            return later.items[i].components == loaded->components &&
                   later.items[i].relationships == loaded->relationships;
    return false;
}

int mp_registered_find_and_load(struct mp_registered_models *out, struct mp_package **loaded, struct mp_arena *arena,
                                struct mp_client *client, struct mp_model_filter filter, struct mp_error *err) {
    *loaded = NULL;
    if (mp_client_is_old(client) || !mp_route_takes_segment(filter.name) || !*filter.version)
        return mp_registered_find(out, arena, client, filter, err);
    const char *path = filter.id ? mp_route_with(arena, MP_REGISTRY_API "/models" WITH_DEFINITIONS, "id", filter.id)
                                 : mp_route(arena, MP_REGISTRY_API "/models/", filter.name, WITH_DEFINITIONS);
    struct mp_rows page;
    if (mp_client_page(&page, arena, client, mp_route_with(arena, path, "version", filter.version), "models", 0, 1,
                       err) < 0)
        return -1;
    struct mp_registered_models first = mp_registered_filter(arena, mp_registered_distinct(arena, page.rows), filter);
    *out = first;
    /* More rows are twins or repeated uploads. An old server has rows that it does not count. */
    bool is_all = page.total == page.rows->count && page.total <= 1 && !mp_client_is_old(client);
    if (!is_all && mp_registered_find(out, arena, client, filter, err) < 0)
        return -1;
    struct mp_error incomplete; /* mp_registered_load() tries again */
    if (first.count == 0 || !is_current(&first.items[0], *out) ||
        check_complete(first.items[0].row, client, first.items[0].id, &incomplete) < 0)
        return 0;
    if (mp_connections_embed(first.items[0].row, arena, client, err) < 0)
        return -1;
    struct mp_arena nothing = {0};
    *loaded = mp_registered_unpack(&nothing, mp_client_url(client), first.items[0].row);
    return 0;
}
