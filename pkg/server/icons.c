// SPDX-License-Identifier: Apache-2.0
/* Stores icons apart from their definitions, puts them back for an export, and serves them. */
#include "server/icons.h"

#include "base/text.h"
#include "server/routes.h"

#include <string.h>

static const struct {
    const char *key;
    const char *variant;
} icons[] = {{"svgColor", "color"}, {"svgWhite", "white"}, {"svgComplete", "complete"}};

void mp_icons_store(struct mp_call *call, struct mp_node *styles, const char *model, const char *owner) {
    struct mp_arena *arena = &call->arena;
    for (size_t i = 0; i < MP_COUNT(icons); i++) {
        struct mp_node *icon = mp_node_get(styles, icons[i].key);
        if (!mp_node_is(icon, MP_STRING) || icon->len == 0)
            continue;
        /* Meshery cannot make a file with a slash in its name, and then keeps no icon. */
        if (strchr(owner, '/')) {
            mp_node_assign(icon, mp_node_new(arena, MP_STRING));
            continue;
        }
        const char *path = mp_arena_printf(arena, MP_ICON_FOLDER "/%s/%s/%s-%s.svg", model, icons[i].variant,
                                           mp_text_lower(arena, owner), icons[i].variant);
        struct mp_node *row = mp_node_new(arena, MP_OBJECT);
        mp_node_set_string(arena, row, "path", path);
        mp_node_add(arena, row, "svg", mp_node_borrow(arena, icon));
        mp_store_put(call->store, &mp_table_icons, row);
        mp_node_assign(icon, mp_node_new_string(arena, path));
    }
}

static const struct mp_node *find_icon(struct mp_call *call, const char *path) {
    return mp_node_get(mp_store_get(call->store, &call->arena, &mp_table_icons, path), "svg");
}

void mp_icons_inline(struct mp_call *call, struct mp_node *styles) {
    for (size_t i = 0; i < MP_COUNT(icons); i++) {
        struct mp_node *path = mp_node_get(styles, icons[i].key);
        const struct mp_node *svg = mp_node_is(path, MP_STRING) ? find_icon(call, path->text) : NULL;
        if (svg)
            mp_node_assign(path, mp_node_borrow(&call->arena, svg));
    }
}

void mp_route_icon(struct mp_call *call) {
    const char *path = mp_text_join(&call->arena, &call->segments, "/");
    mp_store_begin(call->store, MP_STORE_READ);
    const struct mp_node *svg = find_icon(call, path);
    if (!mp_call_commit(call))
        return;
    if (svg)
        mp_call_reply_text(call, "image/svg+xml", svg->text, svg->len);
    else
        mp_call_fail(call, 404, "no icon has this path");
}
