// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/memory.h"

/* A hash table from keys to pointers that lives in an arena. Zeroed, it is empty. It has no order. */
struct mp_map {
    struct mp_map_slot *slots;
    size_t capacity;
    size_t count;
};

/* NULL when the key is absent. */
void *mp_map_get(const struct mp_map *map, const char *key);
/* Where the key's value is kept, NULL at first; valid until the next addition. The key is borrowed. */
MP_NEVER_NULL void **mp_map_slot(struct mp_arena *arena, struct mp_map *map, const char *key);
void mp_map_put(struct mp_arena *arena, struct mp_map *map, const char *key, const void *value);
/* The key's value, which starts as `size` zeroed bytes: a count, or a list to push to. The key is borrowed. */
MP_NEVER_NULL void *mp_map_ensure(struct mp_arena *arena, struct mp_map *map, const char *key, size_t size);

/* The same with an address as the key, which may be NULL. */
void *mp_map_get_ptr(const struct mp_map *map, const void *key);
MP_NEVER_NULL void **mp_map_slot_ptr(struct mp_arena *arena, struct mp_map *map, const void *key);
/* The same with any bytes as the key, such as an array of pointers. They are copied, and must have no padding. */
MP_NEVER_NULL void **mp_map_slot_bytes(struct mp_arena *arena, struct mp_map *map, const void *key, size_t size);
