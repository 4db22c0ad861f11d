// SPDX-License-Identifier: Apache-2.0
/* Lists, searches and deletes what a registry holds, for the browsing commands. */
#include "meshery/browse.h"

#include "base/map.h"
#include "base/text.h"
#include "base/version.h"
#include "meshery/models.h"

#include <string.h>

struct search {
    struct mp_arena *arena;
    struct mp_client *client;
    enum mp_kind kind;
    const struct mp_browse_filter *filter;
    struct mp_map seen;
    struct mp_node *rows;
};

static bool field_is(const struct mp_node *row, const char *path, const char *expected) {
    return !expected || mp_text_equal(mp_node_string(row, path), expected);
}

static bool field_contains(const struct mp_node *row, const char *path, const char *part) {
    return !part || strcasestr(mp_node_string(row, path), part);
}

/* Servers ignore some filters and read wildcards into others, so every row is checked here too. */
static bool matches(enum mp_kind kind, const struct mp_browse_filter *filter, const struct mp_node *row) {
    if (filter->id && !mp_text_equal_nocase(mp_node_string(row, "id"), filter->id))
        return false;
    if (kind == MP_KIND_MODEL)
        return field_is(row, "name", filter->name) && field_is(row, "model.version", filter->version) &&
               (field_contains(row, "name", filter->text) || field_contains(row, "displayName", filter->text));
    if (!field_is(row, "model.name", filter->model) || !field_is(row, "model.model.version", filter->version))
        return false;
    if (kind == MP_KIND_RELATIONSHIP)
        return field_is(row, "kind", filter->kind) && field_is(row, "type", filter->type) &&
               field_is(row, "subType", filter->sub_type);
    return field_is(row, "component.version", filter->api_version) &&
           (field_is(row, "component.kind", filter->name) || field_is(row, "displayName", filter->name)) &&
           (field_contains(row, "component.kind", filter->text) || field_contains(row, "displayName", filter->text));
}

static int collect(struct search *search, const char *route, struct mp_error *err) {
    struct mp_rows all;
    const char *version = search->filter->version;
    int rc;
    if (search->kind == MP_KIND_MODEL)
        rc = mp_registered_list(&all, search->arena, search->client, route, version, err);
    else
        rc = mp_client_list(&all, search->arena, search->client,
                            mp_route_with(search->arena, route, "version", version), mp_kind_plural(search->kind), err);
    if (rc < 0)
        return -1;
    MP_FOR_EACH (row, all.rows) {
        void **seen = mp_map_slot(search->arena, &search->seen, mp_node_string(row, "id"));
        if (!*seen && matches(search->kind, search->filter, row))
            *seen = mp_node_append(search->rows, mp_node_borrow(search->arena, row));
    }
    return 0;
}

static const char *list_route(const struct search *search) {
    struct mp_arena *arena = search->arena;
    const struct mp_browse_filter *filter = search->filter;
    const char *list = mp_arena_printf(arena, "/%s", mp_kind_plural(search->kind));
    const char *route = mp_route_takes_segment(filter->model)
                            ? mp_route(arena, MP_REGISTRY_API "/models/", filter->model, list)
                            : mp_arena_printf(arena, MP_REGISTRY_API "%s", list);
    route = mp_route_with(arena, route, "trim", search->kind == MP_KIND_COMPONENT ? "true" : NULL);
    route = mp_route_with(arena, route, "search", filter->name ? filter->name : filter->text);
    route = mp_route_with(arena, route, "kind", filter->kind);
    route = mp_route_with(arena, route, "type", filter->type);
    route = mp_route_with(arena, route, "subType", filter->sub_type);
    /* Servers store ids in lower case and compare them exactly. */
    return mp_route_with(arena, route, "id", filter->id ? mp_text_lower(arena, filter->id) : NULL);
}

static bool is_unfiltered(const struct mp_browse_filter *f) {
    return !f->text && !f->name && !f->id && !f->model && !f->version && !f->api_version && !f->kind && !f->type &&
           !f->sub_type;
}

struct sortable {
    const struct mp_node *row;
    const char *name, *version;
};

/* Components go by the name that a server sorts its own pages by. */
static struct sortable sortable_of(struct mp_arena *arena, enum mp_kind kind, const struct mp_node *row) {
    if (kind == MP_KIND_MODEL)
        return (struct sortable){row, mp_text_lower(arena, mp_node_string(row, "name")),
                                 mp_node_string(row, "model.version")};
    if (kind == MP_KIND_COMPONENT)
        return (struct sortable){row, mp_node_string(row, "displayName"), ""};
    const char *name = mp_arena_printf(arena, "%s %s %s %s", mp_node_string(row, "kind"), mp_node_string(row, "type"),
                                       mp_node_string(row, "subType"), mp_node_string(row, "model.name"));
    return (struct sortable){row, mp_text_lower(arena, name), mp_node_string(row, "model.model.version")};
}

static int compare_rows(const void *left, const void *right) {
    const struct sortable *a = left, *b = right;
    int order = strcmp(a->name, b->name);
    order = order ? order : mp_semver_compare(a->version, b->version);
    return order ? order : (a->row->index > b->row->index) - (a->row->index < b->row->index);
}

int mp_browse(struct mp_rows *out, struct mp_arena *arena, struct mp_client *client, enum mp_kind kind,
              const struct mp_browse_filter *filter, struct mp_browse_page page, struct mp_error *err) {
    enum { MAX_SERVER_PAGE = 100 }; /* some servers cap a page there, which would shift all later pages */
    struct search search = {arena, client, kind, filter, .rows = mp_node_new(arena, MP_ARRAY)};
    /* A server can page only where its rows are the ones to show. It repeats models, and does not sort relationships.
     */
    if (kind == MP_KIND_COMPONENT && is_unfiltered(filter) && page.size > 0 && page.size <= MAX_SERVER_PAGE)
        return mp_client_page(out, arena, client, list_route(&search), mp_kind_plural(kind), page.number, page.size,
                              err);
    if (collect(&search, list_route(&search), err) < 0)
        return -1;
    /* That route searches display names only, and this one kinds. */
    const char *text = filter->name ? filter->name : filter->text;
    if (kind == MP_KIND_COMPONENT && mp_route_takes_segment(text) &&
        collect(&search, mp_route(arena, MP_REGISTRY_API "/components/", text, "?search=true&trim=true"), err) < 0)
        return -1;
    /* Old servers search the display names of models only. */
    if (kind == MP_KIND_MODEL && text && mp_client_is_old(client) &&
        collect(&search, MP_REGISTRY_API "/models", err) < 0)
        return -1;
    *out = (struct mp_rows){mp_node_new(arena, MP_ARRAY), search.rows->count};
    MP_VEC(struct sortable) sorted = {0};
    MP_FOR_EACH (row, search.rows)
        MP_PUSH(arena, &sorted, sortable_of(arena, kind, row));
    mp_sort(sorted.items, sorted.count, sizeof *sorted.items, compare_rows);
    for (size_t i = 0; i < sorted.count; i++)
        if ((page.size ? i / page.size : 0) == page.number)
            mp_node_append(out->rows, mp_node_borrow(arena, sorted.items[i].row));
    return 0;
}

int mp_browse_definition(struct mp_node **out, struct mp_arena *arena, struct mp_client *client, enum mp_kind kind,
                         struct mp_node *row, struct mp_error *err) {
    if (kind == MP_KIND_COMPONENT) {
        const char *id = mp_node_string(row, "id");
        const char *route = mp_route_with(arena, MP_REGISTRY_API "/components", "id", id);
        struct mp_rows page;
        if (mp_client_page(&page, arena, client, route, "components", 0, 1, err) < 0)
            return -1;
        row = mp_node_first(page.rows);
        if (!row || !field_is(row, "id", id)) {
            mp_error_format(err, MP_ERR_SYSTEM, "%s no longer lists the component %s", mp_client_url(client), id);
            return mp_error_help(err, "someone may be deleting or replacing its model; run the command again");
        }
    }
    *out = mp_node_borrow(arena, row);
    mp_node_remove(mp_node_get(*out, "duplicates")); /* says something of the page, not of the definition */
    return 0;
}

int mp_browse_delete(struct mp_client *client, const char *id, struct mp_error *err) {
    struct mp_arena arena = {0};
    struct mp_registered_models left = {0};
    int rc = mp_client_delete_model(NULL, client, id, err);
    if (rc == 0 && mp_registered_find(&left, &arena, client, (struct mp_model_filter){.id = id}, err) < 0)
        rc = mp_error_wrap(err, "the model was reported as deleted, but that could not be confirmed");
    if (rc == 0 && left.count > 0) {
        mp_error_format(err, MP_ERR_INVALID, "%s reported the model %s as deleted, but still lists it",
                        mp_client_url(client), id);
        rc = mp_error_help(err, "look in the server's log, and whether something imports the model again");
    }
    mp_arena_free(&arena);
    return rc;
}
