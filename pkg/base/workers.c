// SPDX-License-Identifier: Apache-2.0
/* Runs jobs on all cores. */
#include "base/workers.h"

#include "base/limits.h"
#include "base/memory.h"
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

/*
 * Linux may queue a thread that starts or wakes behind a busy one, and leave another core idle for longer than a build
 * takes. So each thread starts on a core of its own, by its `number` from 0, and with `stays` it is kept there.
 */
static bool start_thread(pthread_t *thread, size_t number, bool stays, void *(*run)(void *argument), void *argument) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    bool started = pthread_attr_setstacksize(&attributes, MP_THREAD_STACK_BYTES) == 0 &&
                   pthread_create(thread, &attributes, run, argument) == 0;
    pthread_attr_destroy(&attributes);
    if (started)
        mp_platform_pin_thread(*thread, number + 1);
    if (started && !stays)
        mp_platform_unpin_thread(*thread);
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
    /* With a thread on every core, moving one gains nothing. */
    bool stays = workers > 1 && workers <= count && workers == mp_platform_cores();
    if (stays)
        mp_platform_pin_thread(pthread_self(), 0);
    /* A thread that cannot start only makes the run slower. */
    while (started + 1 < workers && started + 1 < count &&
           start_thread(&threads[started], started, stays, work, &batch))
        started++;
    work(&batch);
    if (stays)
        mp_platform_unpin_thread(pthread_self());
    while (started)
        pthread_join(threads[--started], NULL);
}

void mp_workers_run(size_t count, void (*job)(void *context, size_t index), void *context) {
    mp_workers_run_if(true, count, job, context);
}

struct stream {
    void (*job)(void *context, size_t index);
    void *context;
    size_t window;
    pthread_mutex_t lock; /* for all below */
    pthread_cond_t has_room, has_result;
    size_t count, started, taken;
    bool *finished; /* by index % window */
};

static void *feed(void *argument) {
    struct stream *stream = argument;
    inside_job = true;
    pthread_mutex_lock(&stream->lock);
    while (stream->started < stream->count) {
        if (stream->started == stream->taken + stream->window) {
            pthread_cond_wait(&stream->has_room, &stream->lock);
            continue;
        }
        size_t index = stream->started++;
        pthread_mutex_unlock(&stream->lock);
        stream->job(stream->context, index);
        pthread_mutex_lock(&stream->lock);
        stream->finished[index % stream->window] = true;
        if (index == stream->taken)
            pthread_cond_signal(&stream->has_result);
    }
    pthread_mutex_unlock(&stream->lock);
    return NULL;
}

static int take_all(struct stream *stream, int (*take)(void *context, size_t index)) {
    int rc = 0;
    pthread_mutex_lock(&stream->lock);
    for (size_t index = 0; rc == 0 && index < stream->count; index++) {
        while (!stream->finished[index % stream->window])
            pthread_cond_wait(&stream->has_result, &stream->lock);
        pthread_mutex_unlock(&stream->lock);
        rc = take(stream->context, index);
        pthread_mutex_lock(&stream->lock);
        stream->finished[index % stream->window] = false;
        stream->taken++;
        pthread_cond_broadcast(&stream->has_room);
    }
    stream->count = 0; /* after a failure, no more jobs start */
    pthread_mutex_unlock(&stream->lock);
    return rc;
}

int mp_workers_stream(size_t count, size_t window, void (*job)(void *context, size_t index),
                      int (*take)(void *context, size_t index), void *context) {
    struct stream stream = {.job = job,
                            .context = context,
                            .window = window,
                            .lock = PTHREAD_MUTEX_INITIALIZER,
                            .has_room = PTHREAD_COND_INITIALIZER,
                            .has_result = PTHREAD_COND_INITIALIZER,
                            .count = count,
                            .finished = mp_alloc(window, sizeof(bool))};
    pthread_t threads[MOST_WORKERS];
    size_t workers = inside_job || count < 2 ? 1 : mp_workers_count(), started = 0;
    while (workers > 1 && started < workers && started < count &&
           start_thread(&threads[started], started, false, feed, &stream))
        started++;
    int rc = started ? take_all(&stream, take) : 0;
    for (size_t index = 0; !started && rc == 0 && index < count; index++) {
        job(context, index);
        rc = take(context, index);
    }
    while (started)
        pthread_join(threads[--started], NULL);
    free(stream.finished);
    return rc;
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
    bool started = !inside_job && mp_workers_count() > 1 && start_thread(&thread, 0, false, run_aside, &job);
    own(context);
    if (started)
        pthread_join(thread, NULL);
    else
        aside(context);
}
