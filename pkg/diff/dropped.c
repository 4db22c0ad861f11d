// SPDX-License-Identifier: Apache-2.0
/* Knows which keys old servers drop, and what is lost with a key. */
#include "diff/dropped.h"

#include "base/text.h"

#include <string.h>

static const struct known_key {
    const char *holder; /* a dotted path, in which * is every child */
    const char *key;
    enum mp_kind kind;
    bool only_blank;
} known_keys[] = {
    {"selectors.*.*.*.*", "match_strategy_matrix", MP_KIND_RELATIONSHIP},
    {"metadata", "isAnnotation", MP_KIND_RELATIONSHIP},
    {"styles", "x", MP_KIND_COMPONENT},
    {"styles", "y", MP_KIND_COMPONENT},
    {"styles", "background-image-containment", MP_KIND_COMPONENT},
    {"styles.data", "label", MP_KIND_COMPONENT, .only_blank = true},
};

static struct mp_node *value_in(const struct mp_node *holder, const struct known_key *known) {
    struct mp_node *value = mp_node_get(holder, known->key);
    return known->only_blank && !mp_node_is_blank(value) ? NULL : value;
}

unsigned mp_dropped_unseen(const struct mp_package *actual) {
    struct mp_arena scratch = {0};
    unsigned unseen = 0;
    for (size_t k = 0; k < MP_COUNT(known_keys); k++) {
        struct mp_nodes holders = {0};
        for (size_t i = 0; actual && i < actual->definitions.count; i++)
            if (actual->definitions.items[i]->kind == known_keys[k].kind)
                mp_node_find_all(&holders, &scratch, actual->definitions.items[i]->packed, known_keys[k].holder);
        bool seen = false;
        for (size_t i = 0; i < holders.count && !seen; i++)
            seen = !mp_node_is_null(value_in(holders.items[i], &known_keys[k]));
        if (!seen)
            unseen |= 1U << k;
    }
    mp_arena_free(&scratch);
    return unseen;
}

static enum mp_loss loss_at(const char *pointer, const struct mp_node *value, bool old_server) {
    static const char *const looks[] = {
        "/styles/",        "/metadata/styles/",      "/metadata/description",   "/description",
        "/metadata/shape", "/metadata/primaryColor", "/metadata/secondaryColor"};
    for (size_t i = 0; i < MP_COUNT(looks); i++)
        if (mp_text_starts_with(pointer, looks[i]))
            return value && mp_node_is_blank(value) ? MP_LOSS_NONE : MP_LOSS_LOOKS;
    /* A server that does not know this key takes no relationship for an annotation. */
    if (old_server && strcmp(pointer, "/metadata/isAnnotation") == 0 && !mp_node_is_true(value))
        return MP_LOSS_NONE;
    return MP_LOSS_MEANING;
}

struct mp_dropped_keys mp_dropped_take(struct mp_arena *arena, enum mp_kind kind, struct mp_node *content,
                                       unsigned unseen) {
    struct mp_dropped_keys keys = {0};
    for (size_t k = 0; k < MP_COUNT(known_keys); k++) {
        struct mp_nodes holders = {0};
        if (known_keys[k].kind == kind && (unseen & 1U << k))
            mp_node_find_all(&holders, arena, content, known_keys[k].holder);
        for (size_t i = 0; i < holders.count; i++) {
            struct mp_node *holder = holders.items[i], *value = value_in(holder, &known_keys[k]);
            if (value) {
                const char *pointer = mp_node_pointer(arena, value);
                MP_PUSH(arena, &keys, (struct mp_dropped_key){pointer, loss_at(pointer, value, true)});
                mp_node_remove(value);
            }
            /* A group of keys that is left empty goes too, as in mp_normalize(). */
            while (holder->type == MP_OBJECT && holder->count == 0 && holder->key && holder->parent) {
                struct mp_node *parent = holder->parent;
                mp_node_remove(holder);
                holder = parent;
            }
        }
    }
    return keys;
}

void mp_dropped_add(struct mp_dropped_keys *keys, struct mp_arena *arena, struct mp_differences differences,
                    bool old_server) {
    for (size_t i = 0; i < differences.count; i++) {
        const struct mp_difference *difference = &differences.items[i];
        enum mp_loss loss = loss_at(difference->pointer, difference->after, old_server);
        MP_PUSH(arena, keys, (struct mp_dropped_key){difference->pointer, loss});
    }
}

bool mp_dropped_loses_meaning(struct mp_dropped_keys keys) {
    for (size_t i = 0; i < keys.count; i++)
        if (keys.items[i].loss == MP_LOSS_MEANING)
            return true;
    return false;
}
