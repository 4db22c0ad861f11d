// SPDX-License-Identifier: Apache-2.0
/* Allocates memory, singly or in arenas, and never returns NULL. */
#include "base/memory.h"

#include <openssl/crypto.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define MP_ADDRESS_SANITIZER
#endif
#endif

/* AddressSanitizer is told where each piece of an arena ends, or it would see no overrun within a block. */
#if defined(__SANITIZE_ADDRESS__) || defined(MP_ADDRESS_SANITIZER)
#include <sanitizer/asan_interface.h>
enum { GUARD_BYTES = 8 };
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
enum { GUARD_BYTES = 0 };
#endif

enum { ALIGNMENT = 8, FIRST_BLOCK = 2048, LARGEST_BLOCK = 1 << 20, FIRST_CAPACITY = 4 };

struct mp_arena_block {
    struct mp_arena_block *next;
    char bytes[];
};

static void (*exhaustion_handler)(void);
static void (*allocation_observer)(void *memory, size_t size);

static void *openssl_malloc(size_t size, const char *file, int line) {
    (void)file, (void)line;
    return mp_malloc(size);
}

static void *openssl_realloc(void *memory, size_t size, const char *file, int line) {
    (void)file, (void)line;
    return mp_realloc(memory, 1, size);
}

void mp_memory_on_exhaustion(void (*handler)(void)) {
    exhaustion_handler = handler;
    CRYPTO_set_mem_functions(openssl_malloc, openssl_realloc, NULL);
}

void mp_memory_on_allocation(void (*observer)(void *memory, size_t size)) {
    allocation_observer = observer;
}

_Noreturn void mp_memory_exhausted(void) {
    if (exhaustion_handler)
        exhaustion_handler();
    abort();
}

static size_t product(size_t count, size_t size) {
    if (size && count > SIZE_MAX / 2 / size)
        mp_memory_exhausted();
    return count * size;
}

static void *checked(void *memory) {
    if (!memory)
        mp_memory_exhausted();
    return memory;
}

void *mp_alloc(size_t count, size_t size) {
    size_t bytes = product(count, size);
    return checked(calloc(1, bytes ? bytes : 1));
}

void *mp_realloc(void *memory, size_t count, size_t size) {
    size_t bytes = product(count, size);
    memory = checked(realloc(memory, bytes ? bytes : 1));
    if (allocation_observer)
        allocation_observer(memory, bytes);
    return memory;
}

void *mp_resize(void *memory, size_t size) {
    return mp_realloc(memory, size, 1);
}

void *mp_malloc(size_t size) {
    return mp_realloc(NULL, 1, size);
}

char *mp_strdup(const char *text) {
    return checked(strdup(text));
}

static char *add_block(struct mp_arena *arena, size_t size) {
    struct mp_arena_block *block = mp_realloc(NULL, 1, sizeof *block + size);
    block->next = arena->blocks;
    arena->blocks = block;
    arena->total += size;
    ASAN_POISON_MEMORY_REGION(block->bytes, size);
    return block->bytes;
}

static char *take(struct mp_arena *arena, size_t size) {
    if (size > arena->free_size) {
        size_t block_size = arena->total / 4 < LARGEST_BLOCK ? arena->total / 4 + FIRST_BLOCK : LARGEST_BLOCK;
        if (size > block_size / 4)
            return add_block(arena, size);
        arena->free_start = add_block(arena, block_size);
        arena->free_size = block_size;
    }
    char *piece = arena->free_start;
    arena->free_start += size;
    arena->free_size -= size;
    return piece;
}

char *mp_arena_bytes(struct mp_arena *arena, size_t size) {
    size_t padded = product(1, size ? size : 1) + GUARD_BYTES + ALIGNMENT - 1;
    char *piece = take(arena, padded - padded % ALIGNMENT);
    ASAN_UNPOISON_MEMORY_REGION(piece, size);
    return piece;
}

void *mp_arena_alloc(struct mp_arena *arena, size_t count, size_t size) {
    size_t bytes = product(count, size);
    return memset(mp_arena_bytes(arena, bytes), 0, bytes);
}

char *mp_arena_strndup(struct mp_arena *arena, const char *text, size_t len) {
    char *copy = mp_arena_bytes(arena, len + 1);
    if (len)
        memcpy(copy, text, len);
    copy[len] = '\0';
    return copy;
}

char *mp_arena_strdup(struct mp_arena *arena, const char *text) {
    return mp_arena_strndup(arena, text, strlen(text));
}

char *mp_arena_vprintf(struct mp_arena *arena, const char *format, va_list args) {
    char small[256];
    va_list again;
    va_copy(again, args);
    int len = vsnprintf(small, sizeof small, format, args);
    if (len < 0)
        mp_memory_exhausted();
    char *text = mp_arena_bytes(arena, (size_t)len + 1);
    if ((size_t)len < sizeof small)
        memcpy(text, small, (size_t)len + 1);
    else
        vsnprintf(text, (size_t)len + 1, format, again);
    va_end(again);
    return text;
}

char *mp_arena_printf(struct mp_arena *arena, const char *format, ...) {
    va_list args;
    va_start(args, format);
    char *text = mp_arena_vprintf(arena, format, args);
    va_end(args);
    return text;
}

void mp_arena_adopt(struct mp_arena *arena, struct mp_arena *from) {
    while (from->blocks) {
        struct mp_arena_block *block = from->blocks;
        from->blocks = block->next;
        block->next = arena->blocks;
        arena->blocks = block;
    }
    arena->total += from->total;
    *from = (struct mp_arena){0};
}

void mp_arena_free(struct mp_arena *arena) {
    struct mp_arena_block *block = arena->blocks;
    *arena = (struct mp_arena){0};
    while (block) {
        struct mp_arena_block *next = block->next;
        free(block);
        block = next;
    }
}

/* The capacity is implied by the count: the next power of two. */
void *mp_arena_grow(struct mp_arena *arena, void *items, size_t count, size_t size) {
    if (items && count && (count < FIRST_CAPACITY || (count & (count - 1))))
        return items;
    void *larger = mp_arena_bytes(arena, product(count ? count * 2 : FIRST_CAPACITY, size));
    return items && count ? memcpy(larger, items, count * size) : larger;
}

void mp_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *)) {
    if (count > 1)
        qsort(items, count, size, compare);
}

static int compare_strings(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void mp_strings_sort(struct mp_strings *strings) {
    mp_sort(strings->items, strings->count, sizeof *strings->items, compare_strings);
}
