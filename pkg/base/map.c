// SPDX-License-Identifier: Apache-2.0
/* A hash table with open addressing, whose keys are strings, pointers or other bytes. */
#include "base/map.h"

#include <stdint.h>
#include <string.h>

enum { LONG_KEY = 128, FIRST_CAPACITY = 16 };

struct mp_map_slot {
    const char *key;
    uint32_t size;
    uint32_t hash;
    void *value;
};

static const uint64_t odd = 0x9E3779B97F4A7C15U;

static uint64_t mix(uint64_t hash, const void *eight_bytes) {
    uint64_t word;
    memcpy(&word, eight_bytes, sizeof word);
    hash = (hash ^ word) * odd;
    return hash ^ hash >> 32;
}

/* An empty slot for the key. Whole icons and definitions serve as keys, so a long one is hashed in four lanes at once.
 */
static struct mp_map_slot slot_for(const char *key, size_t size) {
    uint64_t hash = size, word;
    size_t at = 0;
    if (size >= LONG_KEY) {
        uint64_t lanes[4] = {0};
        for (; size - at >= sizeof lanes; at += sizeof lanes) {
            lanes[0] = mix(lanes[0], key + at);
            lanes[1] = mix(lanes[1], key + at + 8);
            lanes[2] = mix(lanes[2], key + at + 16);
            lanes[3] = mix(lanes[3], key + at + 24);
        }
        for (size_t i = 0; i < MP_COUNT(lanes); i++)
            hash = mix(hash, &lanes[i]);
    }
    for (; size - at >= sizeof word; at += sizeof word)
        hash = mix(hash, key + at);
    word = 0;
    memcpy(&word, key + at, size - at);
    hash = (hash ^ word) * odd;
    hash = (hash ^ hash >> 32) * odd;
    return (struct mp_map_slot){.key = key, .size = (uint32_t)size, .hash = (uint32_t)(hash >> 32)};
}

static struct mp_map_slot *probe(const struct mp_map *map, struct mp_map_slot sought) {
    for (size_t i = sought.hash;; i++) {
        struct mp_map_slot *slot = &map->slots[i & (map->capacity - 1)];
        if (!slot->key ||
            (slot->hash == sought.hash && slot->size == sought.size && memcmp(slot->key, sought.key, sought.size) == 0))
            return slot;
    }
}

static struct mp_map_slot *find_or_add(struct mp_arena *arena, struct mp_map *map, struct mp_map_slot sought) {
    if (map->count >= map->capacity / 2) {
        struct mp_map old = *map;
        map->capacity = old.capacity ? old.capacity * 2 : FIRST_CAPACITY;
        map->slots = mp_arena_alloc(arena, map->capacity, sizeof *map->slots);
        for (size_t i = 0; i < old.capacity; i++)
            if (old.slots[i].key)
                *probe(map, old.slots[i]) = old.slots[i];
    }
    struct mp_map_slot *slot = probe(map, sought);
    if (!slot->key) {
        *slot = sought;
        map->count++;
    }
    return slot;
}

void *mp_map_get(const struct mp_map *map, const char *key) {
    return map->count ? probe(map, slot_for(key, strlen(key)))->value : NULL;
}

void **mp_map_slot(struct mp_arena *arena, struct mp_map *map, const char *key) {
    return &find_or_add(arena, map, slot_for(key, strlen(key)))->value;
}

void mp_map_put(struct mp_arena *arena, struct mp_map *map, const char *key, const void *value) {
    *mp_map_slot(arena, map, key) = (void *)value;
}

void *mp_map_ensure(struct mp_arena *arena, struct mp_map *map, const char *key, size_t size) {
    void **slot = mp_map_slot(arena, map, key);
    if (!*slot)
        *slot = mp_arena_alloc(arena, 1, size);
    return *slot;
}

void **mp_map_slot_bytes(struct mp_arena *arena, struct mp_map *map, const void *key, size_t size) {
    size_t count = map->count;
    struct mp_map_slot *slot = find_or_add(arena, map, slot_for(key, size));
    if (map->count > count)
        slot->key = memcpy(mp_arena_bytes(arena, size), key, size);
    return &slot->value;
}

void *mp_map_get_ptr(const struct mp_map *map, const void *key) {
    return map->count ? probe(map, slot_for((const char *)&key, sizeof key))->value : NULL;
}

void **mp_map_slot_ptr(struct mp_arena *arena, struct mp_map *map, const void *key) {
    return mp_map_slot_bytes(arena, map, (const void *)&key, sizeof key);
}
