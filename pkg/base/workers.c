// SPDX-License-Identifier: Apache-2.0
/* Runs jobs on all cores. */
#include "base/workers.h"

#include "base/limits.h"
#include "base/platform.h"
#include "base/text.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { MOST_WORKERS = 64 };

struct batch {
    void (*job)(void *context, size_t index);
    void *context;
    size_t count;
    atomic_size_t next;
};

static _Thread_local bool inside_job;

size_t mp_workers_count(void) {
    size_t count = 0;
    if (!mp_text_to_size(&count, getenv("MESHPACK_THREADS")) || count == 0)
        count = mp_platform_cores();
    return count < MOST_WORKERS ? count : MOST_WORKERS;
}

static bool start_thread(pthread_t *thread, void *(*run)(void *argument), void *argument) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    bool started = pthread_attr_setstacksize(&attributes, MP_THREAD_STACK_BYTES) == 0 &&
                   pthread_create(thread, &attributes, run, argument) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

static void drain(struct batch *batch) {
    for (size_t index = batch->next++; index < batch->count; index = batch->next++)
        batch->job(batch->context, index);
}

static void *work(void *batch) {
    inside_job = true;
    drain(batch);
    inside_job = false;
    return NULL;
}

void mp_workers_run_if(bool worthwhile, size_t count, void (*job)(void *context, size_t index), void *context) {
    struct batch batch = {.job = job, .context = context, .count = count};
    if (!worthwhile || count < 2 || inside_job) {
        drain(&batch);
        return;
    }
    pthread_t threads[MOST_WORKERS];
    size_t workers = mp_workers_count(), started = 0;
    /* A thread that cannot start only makes the run slower. */
    while (started + 1 < workers && started + 1 < count && start_thread(&threads[started], work, &batch))
        started++;
    work(&batch);
    while (started)
        pthread_join(threads[--started], NULL);
}

void mp_workers_run(size_t count, void (*job)(void *context, size_t index), void *context) {
    mp_workers_run_if(true, count, job, context);
}

struct aside {
    void (*run)(void *context);
    void *context;
};

static void *run_aside(void *argument) {
    const struct aside *aside = argument;
    aside->run(aside->context);
    return NULL;
}

void mp_workers_run_beside(void (*aside)(void *context), void (*own)(void *context), void *context) {
    pthread_t thread;
    struct aside job = {aside, context};
    bool started = !inside_job && mp_workers_count() > 1 && start_thread(&thread, run_aside, &job);
    own(context);
    if (started)
        pthread_join(thread, NULL);
    else
        aside(context);
}
