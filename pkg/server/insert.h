// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "server/call.h"
#include "server/upload.h"

/*
 * Stores an upload as Meshery does, and notes in `result` what Meshery would report. Call it inside a transaction.
 * False where Meshery's handler dies; what was stored until then is meant to stay.
 */
bool mp_insert_upload(struct mp_call *call, struct mp_received_upload *upload, struct mp_register_result *result);
