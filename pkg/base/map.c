// SPDX-License-Identifier: Apache-2.0
#include "base/map.h"

#include <stdint.h>
#include <string.h>

enum { FIRST_CAPACITY = 16 };

struct mp_map_slot {
    const char *key;
    uint64_t hash;
    void *value;
};

/* Eight bytes a step, since whole definitions serve as keys. */
static uint64_t hash_of(const char *key) {
    const uint64_t odd = 0x9E3779B97F4A7C15U;
    size_t len = strlen(key);
    uint64_t hash = len, word = 0;
    for (; len >= sizeof word; key += sizeof word, len -= sizeof word) {
        memcpy(&word, key, sizeof word);
        hash = (hash ^ word) * odd;
        hash ^= hash >> 32;
    }
    word = 0;
    memcpy(&word, key, len);
    hash = (hash ^ word) * odd;
    hash = (hash ^ hash >> 32) * odd;
    return hash ^ hash >> 32;
}

static struct mp_map_slot *probe(const struct mp_map *map, const char *key, uint64_t hash) {
    for (size_t i = (size_t)hash;; i++) {
        struct mp_map_slot *slot = &map->slots[i & (map->capacity - 1)];
        if (!slot->key || (slot->hash == hash && strcmp(slot->key, key) == 0))
            return slot;
    }
}

static void grow(struct mp_arena *arena, struct mp_map *map) {
    struct mp_map old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : FIRST_CAPACITY;
    map->slots = mp_arena_alloc(arena, map->capacity, sizeof *map->slots);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].key)
            *probe(map, old.slots[i].key, old.slots[i].hash) = old.slots[i];
}

void *mp_map_get(const struct mp_map *map, const char *key) {
    return map->count ? probe(map, key, hash_of(key))->value : NULL;
}

void **mp_map_slot(struct mp_arena *arena, struct mp_map *map, const char *key) {
    if (map->count >= map->capacity / 2)
        grow(arena, map);
    uint64_t hash = hash_of(key);
    struct mp_map_slot *slot = probe(map, key, hash);
    if (!slot->key) {
        *slot = (struct mp_map_slot){.key = key, .hash = hash};
        map->count++;
    }
    return &slot->value;
}

void mp_map_put(struct mp_arena *arena, struct mp_map *map, const char *key, const void *value) {
    *mp_map_slot(arena, map, key) = (void *)value;
}
