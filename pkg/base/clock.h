// SPDX-License-Identifier: Apache-2.0
#pragma once

/* Milliseconds on a clock that never goes back. */
long long mp_clock_now(void);
void mp_clock_sleep(long long ms);
