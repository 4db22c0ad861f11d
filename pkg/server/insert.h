// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "server/call.h"
#include "server/upload.h"

/*
 * Stores an upload as Meshery does, and notes in `result` what Meshery would report. Call it inside a transaction.
 * False where Meshery's handler dies; what was stored until then is meant to stay.
 */
bool mp_insert_upload(struct mp_call *call, struct mp_received_upload *upload, struct mp_register_result *result);
/* Stores one connection definition under a new id, which it gives. Call it inside a transaction. */
const char *mp_insert_connection(struct mp_call *call, const char *registrant_id, struct mp_node *connection);
