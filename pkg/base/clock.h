// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/memory.h"

/* Milliseconds on a clock that never goes back. */
long long mp_clock_now(void);
void mp_clock_sleep(long long ms);
/* The present time for the name of a file, such as 20260131T235959Z. */
const char *mp_clock_stamp(struct mp_arena *arena);
