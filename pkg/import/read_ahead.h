// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "import/snapshot.h"

/*
 * A snapshot that another thread takes before its package's turn, so that the server's work and ours overlap. It is
 * only as good as a fresh one while this run writes nothing. Zeroed, nothing was read.
 */
struct mp_read_ahead {
    struct mp_snapshot snapshot;
    int rc;
    struct mp_error failure;
};

/* Reads a package's model, and perhaps its icons. It is safe on any thread, and changes nothing in the session. */
void mp_read_ahead(struct mp_read_ahead *out, struct mp_import_session *session, const struct mp_package *package,
                   bool with_icons);
/* Lets the next mp_snapshot_take() of that package use it. NULL ends the offer, and frees what was not used. */
void mp_read_ahead_offer(struct mp_import_session *session, struct mp_read_ahead *ahead);
