// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <stddef.h>

enum mp_progress_unit { MP_PROGRESS_BYTES, MP_PROGRESS_ITEMS };

/* How long work tells its caller where it is. A pointer to it may be NULL. */
struct mp_progress {
    /* `total` is 0 when unknown. May be called often, and from any thread. */
    void (*update)(void *context, const char *label, enum mp_progress_unit unit, size_t done, size_t total);
    /* A line worth keeping: a finished step, a retry, a path that the user will need. */
    void (*say)(void *context, const char *line);
    void *context;
};

static inline void mp_progress_update(const struct mp_progress *progress, const char *label, enum mp_progress_unit unit,
                                      size_t done, size_t total) {
    if (progress)
        progress->update(progress->context, label, unit, done, total);
}

static inline void mp_progress_say(const struct mp_progress *progress, const char *line) {
    if (progress)
        progress->say(progress->context, line);
}
