// SPDX-License-Identifier: Apache-2.0
/* Reads the clocks, and sleeps. */
#include "base/clock.h"

#include <errno.h>
#include <time.h>

long long mp_clock_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (long long)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

void mp_clock_sleep(long long ms) {
    struct timespec left = {.tv_sec = ms / 1000, .tv_nsec = ms % 1000 * 1000000};
    while (ms > 0 && nanosleep(&left, &left) < 0 && errno == EINTR)
        continue;
}

const char *mp_clock_stamp(struct mp_arena *arena) {
    char stamp[sizeof "20260131T235959Z"] = "";
    time_t now = time(NULL);
    struct tm utc;
    if (gmtime_r(&now, &utc))
        strftime(stamp, sizeof stamp, "%Y%m%dT%H%M%SZ", &utc);
    return mp_arena_strdup(arena, stamp);
}
