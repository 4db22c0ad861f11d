// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <stddef.h>

/*
 * Left alone, glibc maps and unmaps memory for each large file, and page faults take a third of a build. This keeps
 * one heap, in huge pages where the kernel has them. Call it first in main(); with another C library it does nothing.
 */
void mp_heap_tune(void);
/* Extends the huge pages to an allocation that made the heap grow, or that is too large for it. */
void mp_heap_note_allocation(void *memory, size_t size);
