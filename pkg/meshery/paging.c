// SPDX-License-Identifier: Apache-2.0
/* Reads the rows of a list route, one page or all of them. */
#include "meshery/paging.h"

#include "base/limits.h"
#include "meshery/request.h"

#include <string.h>

enum {
    LIST_ATTEMPTS = 3, /* a list that changes between its pages is read again */
    MAX_PAGES = 10000, /* a million rows where pages are capped at 100; stops a server whose pages never end */
};

/* False if the reply is no list. */
static bool read_envelope(struct mp_rows *out, struct mp_arena *arena, struct mp_node *reply, const char *key) {
    struct mp_node *rows = mp_node_get(reply, key);
    long long total = mp_node_integer(mp_reply_get(reply, "total_count"), -1);
    if ((!rows && total < 0) || (!mp_node_is_null(rows) && rows->type != MP_ARRAY))
        return false;
    MP_FOR_EACH (row, rows)
        if (row->type != MP_OBJECT)
            return false;
    mp_node_remove(rows);
    out->rows = mp_node_is_null(rows) ? mp_node_new(arena, MP_ARRAY) : rows;
    out->rows->key = NULL;
    out->rows->next = NULL;
    out->total = total < 0 ? out->rows->count : (size_t)total;
    return true;
}

static int read_page(struct mp_rows *out, struct mp_arena *arena, struct mp_client *client, const char *path,
                     const char *key, size_t page, const char *size, struct mp_error *err) {
    struct mp_node *reply;
    const char *paged = mp_route_with(arena, path, "page", mp_arena_printf(arena, "%zu", page));
    if (mp_client_get(&reply, arena, client, mp_route_with(arena, paged, "pagesize", size), err) < 0)
        return -1;
    if (mp_node_get(reply, "total_count"))
        client->old_envelope = !mp_node_get(reply, "totalCount");
    if (read_envelope(out, arena, reply, key))
        return 0;
    mp_error_format(err, MP_ERR_SYSTEM, "%s did not answer with a list of %s", client->settings.url, key);
    return mp_error_help(err, "check that it is the address of a Meshery server");
}

int mp_client_page(struct mp_rows *out, struct mp_arena *arena, struct mp_client *client, const char *path,
                   const char *key, size_t page, size_t page_size, struct mp_error *err) {
    return read_page(out, arena, client, path, key, page, mp_arena_printf(arena, "%zu", page_size), err);
}

/* Registrants that have no model are dropped after paging, from both the page and its total. */
static bool has_gaps(const char *key) {
    return strcmp(key, "registrants") == 0;
}

/* Some servers cap `all`. The rows of the first page then tell a size that they allow. */
static int read_all(struct mp_rows *out, struct mp_arena *arena, struct mp_client *client, const char *path,
                    const char *key, struct mp_error *err) {
    size_t before = arena->total;
    if (read_page(out, arena, client, path, key, 0, "all", err) < 0)
        return -1;
    if (out->rows->count >= out->total)
        return 0;
    size_t page_size = out->rows->count ? out->rows->count : 1;
    if (has_gaps(key))
        out->rows = mp_node_new(arena, MP_ARRAY);
    for (size_t number = out->rows->count ? 1 : 0; number < MAX_PAGES; number++) {
        struct mp_rows page;
        if (mp_client_page(&page, arena, client, path, key, number, page_size, err) < 0)
            return -1;
        if (has_gaps(key) && number * page_size > page.total)
            return 0;
        if (!has_gaps(key) && (page.rows->count == 0 || page.total != out->total))
            return 0;
        for (struct mp_node **row = mp_node_take_children(arena, page.rows); *row; row++)
            mp_node_append(out->rows, *row);
        if (!has_gaps(key) && out->rows->count >= out->total)
            return 0;
        if (arena->total - before > MP_LIMIT_MODEL_BYTES)
            break;
    }
    return mp_error_set(err, MP_ERR_SYSTEM, "the list of %s at %s is past the limit of %d pages or 1 GiB", key,
                        client->settings.url, MAX_PAGES);
}

int mp_client_list(struct mp_rows *out, struct mp_arena *arena, struct mp_client *client, const char *path,
                   const char *key, struct mp_error *err) {
    for (int attempt = 0; attempt < LIST_ATTEMPTS; attempt++) {
        if (read_all(out, arena, client, path, key, err) < 0)
            return -1;
        if (out->rows->count >= out->total || has_gaps(key))
            return 0;
    }
    mp_error_format(err, MP_ERR_SYSTEM, "%s counts %zu %s but lists only %u", client->settings.url, out->total, key,
                    out->rows->count);
    return mp_error_help(err, "if it is still loading models, run the command again when it has finished");
}
