// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/attributes.h"

#include <stdarg.h>
#include <stddef.h>

/*
 * Allocation never returns NULL. When memory runs out the program's handler is called, and must not return; without
 * one the process aborts. Output stays whole either way, since files are only ever renamed into place.
 */
void mp_memory_on_exhaustion(void (*handler)(void));
_Noreturn void mp_memory_exhausted(void);
/* The observer sees every block of an arena or a buffer, from any thread. */
void mp_memory_on_allocation(void (*observer)(void *memory, size_t size));

/* Release these with free(). mp_alloc() gives zeroed memory. */
MP_NEVER_NULL void *mp_alloc(size_t count, size_t size);
MP_NEVER_NULL void *mp_realloc(void *memory, size_t count, size_t size);
MP_NEVER_NULL char *mp_strdup(const char *text);
/* For libraries that take an allocator. With their own, they would report a lack of memory as bad input. */
MP_NEVER_NULL void *mp_malloc(size_t size);
MP_NEVER_NULL void *mp_resize(void *memory, size_t size);

/* Many allocations that are released together. A zeroed arena is empty and ready. One thread uses it at a time. */
struct mp_arena {
    struct mp_arena_block *blocks;
    char *free_start;
    size_t free_size;
    size_t total;
};

MP_NEVER_NULL void *mp_arena_alloc(struct mp_arena *arena, size_t count, size_t size); /* zeroed */
MP_NEVER_NULL char *mp_arena_bytes(struct mp_arena *arena, size_t size);               /* not zeroed */
MP_NEVER_NULL char *mp_arena_strndup(struct mp_arena *arena, const char *text, size_t len);
MP_NEVER_NULL char *mp_arena_strdup(struct mp_arena *arena, const char *text);
MP_NEVER_NULL MP_PRINTF(2, 3) char *mp_arena_printf(struct mp_arena *arena, const char *format, ...);
MP_NEVER_NULL MP_PRINTF(2, 0) char *mp_arena_vprintf(struct mp_arena *arena, const char *format, va_list args);
/* Moves everything in `from` into `arena`; pointers stay valid. */
void mp_arena_adopt(struct mp_arena *arena, struct mp_arena *from);
void mp_arena_free(struct mp_arena *arena);

/* A growing array that lives in an arena; zeroed, it is empty. A push may move the items. */
#define MP_VEC(type)                                                                                                   \
    struct {                                                                                                           \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type */                                                  \
        size_t count;                                                                                                  \
    }
#define MP_PUSH(arena, vec, ...)                                                                                       \
    ((vec)->items = mp_arena_grow((arena), (vec)->items, (vec)->count, sizeof *(vec)->items),                          \
     (vec)->items[(vec)->count] = (__VA_ARGS__), (void)(vec)->count++)
MP_NEVER_NULL void *mp_arena_grow(struct mp_arena *arena, void *items, size_t count, size_t size);

struct mp_strings {
    const char **items;
    size_t count;
};

/* qsort() that accepts an empty array. */
void mp_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));
void mp_strings_sort(struct mp_strings *strings);
