// SPDX-License-Identifier: Apache-2.0
/* Restores the configuration keys that an old server split into words. */
#include "eval/split_keys.h"

#include "base/text.h"
#include "eval/outcome.h"

#include <string.h>

struct restoration {
    struct mp_arena *arena;
    struct mp_map spellings; /* of every known key, by its text without spaces */
    struct mp_map reported;
    struct mp_strings unknown;
};

static const char *without_spaces(struct mp_arena *arena, const char *key) {
    return strchr(key, ' ') ? mp_text_replace(arena, key, ' ', "") : key;
}

static void learn_keys(struct restoration *restoration, const struct mp_node *value) {
    struct mp_arena *arena = restoration->arena;
    MP_FOR_EACH (child, value) {
        if (child->key)
            mp_map_put(arena, &restoration->spellings, without_spaces(arena, child->key), child->key);
        learn_keys(restoration, child);
    }
}

static void learn_paths(struct restoration *restoration, const struct mp_node *instance) {
    struct mp_arena *arena = restoration->arena;
    struct mp_path_uses uses = mp_relationship_paths(arena, mp_relationship_read(arena, instance));
    for (size_t i = 0; i < uses.count; i++) {
        const struct mp_strings *path = uses.items[i].segments;
        for (size_t k = 0; k < path->count; k++)
            mp_map_put(arena, &restoration->spellings, without_spaces(arena, path->items[k]), path->items[k]);
    }
}

static void restore_member(struct restoration *restoration, struct mp_node *member, const struct mp_node *sent) {
    struct mp_arena *arena = restoration->arena;
    const char *key = sent ? sent->key : mp_map_get(&restoration->spellings, without_spaces(arena, member->key));
    if (key) {
        mp_node_rename(arena, member, key);
    } else if (!mp_map_get(&restoration->reported, member->key)) {
        mp_map_put(arena, &restoration->reported, member->key, member);
        MP_PUSH(arena, &restoration->unknown, member->key);
    }
}

/* `sent` is what the request had in the same place, or NULL. */
static void restore(struct restoration *restoration, struct mp_node *returned, const struct mp_node *sent) {
    struct mp_arena *arena = restoration->arena;
    if (mp_node_is(returned, MP_ARRAY)) {
        const struct mp_node *element = mp_node_first(sent);
        MP_FOR_EACH (child, returned) {
            restore(restoration, child, element);
            element = element ? element->next : NULL;
        }
        return;
    }
    struct mp_map exact = {0}, joined = {0};
    MP_FOR_EACH (member, mp_node_is(sent, MP_OBJECT) ? sent : NULL) {
        mp_map_put(arena, &exact, member->key, member);
        mp_map_put(arena, &joined, without_spaces(arena, member->key), member);
    }
    MP_FOR_EACH (member, returned) {
        const struct mp_node *original = mp_map_get(&exact, member->key);
        if (!original && strchr(member->key, ' ')) {
            original = mp_map_get(&joined, without_spaces(arena, member->key));
            restore_member(restoration, member, original);
        }
        restore(restoration, member, original);
    }
}

struct mp_strings mp_design_restore_keys(struct mp_arena *arena, struct mp_node *returned, const struct mp_node *sent) {
    struct restoration restoration = {.arena = arena};
    MP_FOR_EACH (instance, mp_node_get(returned, "relationships"))
        learn_paths(&restoration, instance);
    MP_FOR_EACH (component, mp_node_get(sent, "components"))
        learn_keys(&restoration, mp_node_get(component, "configuration"));
    struct mp_map before = mp_components_by_id(arena, sent);
    MP_FOR_EACH (component, mp_node_get(returned, "components")) {
        const struct mp_node *original = mp_map_get(&before, mp_node_string(component, "id"));
        restore(&restoration, mp_node_get(component, "configuration"), mp_node_get(original, "configuration"));
    }
    return restoration.unknown;
}
