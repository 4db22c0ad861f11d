// SPDX-License-Identifier: Apache-2.0
#pragma once

/*
 * Left alone, glibc maps and unmaps memory for each large file, and page faults take a third of a build. This keeps
 * one heap, in huge pages where the kernel has them. Call it before starting threads; other C libraries ignore it.
 */
void mp_heap_tune(void);
