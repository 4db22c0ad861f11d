// SPDX-License-Identifier: Apache-2.0
#include "base/heap.h"

#include <stdatomic.h>
#include <stdint.h>
#include <sys/mman.h>

#if defined(__GLIBC__) && defined(MADV_HUGEPAGE)
#include <malloc.h>
#include <unistd.h>

enum {
    HUGE_PAGE = 2 << 20,
    GROWTH = 16 << 20,
    LARGEST_IN_HEAP = 32 << 20, /* glibc's most */
    KEPT_FREE = 128 << 20,
    SMALL = 16 << 10,
};

static _Atomic(char *) advised_end;

void mp_heap_tune(void) {
    /* A sanitizer's allocator refuses, and has no such heap. */
    if (mallopt(M_ARENA_MAX, 1) == 1 && mallopt(M_MMAP_THRESHOLD, LARGEST_IN_HEAP) == 1 &&
        mallopt(M_TRIM_THRESHOLD, KEPT_FREE) == 1 && mallopt(M_TOP_PAD, GROWTH) == 1)
        advised_end = sbrk(0);
}

/* The whole of it, or realloc() could no longer move it as one. */
static void advise_own_mapping(char *memory) {
    size_t offset = (uintptr_t)memory % (size_t)getpagesize();
    madvise(memory - offset, offset + malloc_usable_size(memory), MADV_HUGEPAGE);
}

void mp_heap_note_allocation(void *memory, size_t size) {
    char *start = atomic_load(&advised_end);
    if (start && size >= LARGEST_IN_HEAP)
        advise_own_mapping(memory);
    if (size < SMALL || !start || (uintptr_t)memory + size <= (uintptr_t)start)
        return;
    char *end = sbrk(0), *aligned = start + -(uintptr_t)start % HUGE_PAGE;
    if (aligned < end && atomic_compare_exchange_strong(&advised_end, &start, end - (uintptr_t)end % HUGE_PAGE))
        madvise(aligned, (size_t)(end - aligned), MADV_HUGEPAGE);
}

#else

void mp_heap_tune(void) {
}

void mp_heap_note_allocation(void *memory, size_t size) {
    (void)memory, (void)size;
}

#endif
