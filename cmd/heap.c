// SPDX-License-Identifier: Apache-2.0
/* Tunes glibc's allocator for a short run. */
#include "heap.h"

#include "base/memory.h"
#include "base/platform.h"
#include "base/workers.h"

#include <stdatomic.h>
#include <stdint.h>
#include <sys/mman.h>

#ifdef MP_HAS_GLIBC_HEAP
#include <malloc.h>
#include <unistd.h>

enum {
    HUGE_PAGE = 2 << 20,
    GROWTH = 16 << 20,
    LARGEST_IN_HEAP = 32 << 20, /* the most that glibc allows */
    KEPT_FREE = 128 << 20,
    SMALL = 16 << 10,
    THREAD_HEAP = 2 * LARGEST_IN_HEAP, /* the size and the alignment of a heap that glibc makes for other threads */
};

static _Atomic(char *) advised_end;
static _Thread_local char *advised_thread_heap;

/* Advice for a part would split the mapping, and realloc() could then not move it. */
static void advise_mapping(char *memory) {
    size_t offset = (uintptr_t)memory % (size_t)getpagesize();
    madvise(memory - offset, offset + malloc_usable_size(memory), MADV_HUGEPAGE);
}

static void advise_thread_heap(char *memory) {
    char *heap = memory - (uintptr_t)memory % THREAD_HEAP;
    if (heap != advised_thread_heap)
        madvise(heap, THREAD_HEAP, MADV_HUGEPAGE);
    advised_thread_heap = heap;
}

static void advise_main_heap(char *start, char *end) {
    char *aligned = start + -(uintptr_t)start % HUGE_PAGE;
    if (aligned < end && atomic_compare_exchange_strong(&advised_end, &start, end - (uintptr_t)end % HUGE_PAGE))
        madvise(aligned, (size_t)(end - aligned), MADV_HUGEPAGE);
}

/* Asks for huge pages for an allocation that made a heap grow, or that has a mapping of its own. */
static void advise(void *memory, size_t size) {
    char *start = atomic_load(&advised_end);
    if (size < SMALL)
        return;
    char *end = sbrk(0);
    if (size >= LARGEST_IN_HEAP)
        advise_mapping(memory);
    else if ((uintptr_t)memory > (uintptr_t)end)
        advise_thread_heap(memory);
    else if ((uintptr_t)memory + size > (uintptr_t)start)
        advise_main_heap(start, end);
}

/* Each core gets a heap, since a thread that waits for a shared one sleeps far longer than the wait. */
void mp_heap_tune(void) {
    /* A sanitizer's allocator refuses these settings, and has no such heap. */
    if (mallopt(M_ARENA_MAX, (int)mp_workers_count()) != 1 || mallopt(M_MMAP_THRESHOLD, LARGEST_IN_HEAP) != 1 ||
        mallopt(M_TRIM_THRESHOLD, KEPT_FREE) != 1 || mallopt(M_TOP_PAD, GROWTH) != 1)
        return;
    advised_end = sbrk(0);
    mp_memory_on_allocation(advise);
}

#else

void mp_heap_tune(void) {
}

#endif
