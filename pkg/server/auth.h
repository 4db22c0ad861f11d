// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "server/call.h"

enum mp_access {
    MP_ACCESS_ANYONE,
    MP_ACCESS_OPEN,      /* anyone, unless the server requires a token */
    MP_ACCESS_SIGNED_IN, /* needs a provider even without one */
};

/* False if the request may not go on; the response is then Meshery's redirect or 401. */
bool mp_auth_check(struct mp_call *call, enum mp_access access);
