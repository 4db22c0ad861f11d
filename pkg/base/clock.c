// SPDX-License-Identifier: Apache-2.0
/* Reads the monotonic clock, and sleeps. */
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
