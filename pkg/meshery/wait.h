// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "meshery/client.h"

/*
 * Waits until the registry answers and its counts have been still for `settle_ms`: a server listens before it has
 * seeded its models. It fails on silence or on a change after the deadline, which is of mp_clock_now().
 */
int mp_client_wait(struct mp_client *client, long long deadline, long settle_ms, struct mp_error *err);
