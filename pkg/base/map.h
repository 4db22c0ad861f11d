// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/memory.h"

/* A hash table from strings to pointers that lives in an arena. Zeroed, it is empty. It has no order. */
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
