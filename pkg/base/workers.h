// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* The cores that this process may use, or MESHPACK_THREADS. */
size_t mp_workers_count(void);

/*
 * Calls job(context, i) for each i below `count` on all cores, and returns when all are done. Jobs start in order.
 * A call from inside a job runs on that job's thread.
 */
void mp_workers_run(size_t count, void (*job)(void *context, size_t index), void *context);
/* The same, but on this thread alone unless `worthwhile`. */
void mp_workers_run_if(bool worthwhile, size_t count, void (*job)(void *context, size_t index), void *context);
/*
 * Runs the jobs on all cores, while this thread calls take(context, i) for each finished one, in order. A job starts
 * only when the one `window` before it was taken. If `take` gives -1, so does this, once the running jobs have ended.
 */
int mp_workers_stream(size_t count, size_t window, void (*job)(void *context, size_t index),
                      int (*take)(void *context, size_t index), void *context);
/* Runs `aside` on a thread of its own while this one runs `own`, which may use all cores. Returns after both. */
void mp_workers_run_beside(void (*aside)(void *context), void (*own)(void *context), void *context);
enum { MP_WORTHWHILE_BYTES = 128 << 10 }; /* for less text than this, starting a thread costs more than it saves */
