// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "import/snapshot.h"

/*
 * No upload carries a connection definition, since a server would store it beside any that it has. They are written one
 * by one, once their model is there.
 */

/* What may be done beside adding those that are missing. */
struct mp_connection_changes {
    bool overwrite; /* replace the changed ones, and delete the repeats */
    bool prune;     /* delete those that the package lacks */
};

/* If a snapshot that has just been compared lacks any, learns whether the registry has a place for them. */
int mp_import_connections_probe(struct mp_snapshot *snapshot, struct mp_import_session *session, struct mp_error *err);

/* How many are to be added, replaced or deleted. It does no I/O. */
size_t mp_import_connections_pending(const struct mp_snapshot *snapshot, struct mp_connection_changes changes);

/*
 * Writes them for the snapshot's model, retrying after a broken connection, and takes the snapshot again. One that the
 * server turns down is a finding of the session, and stays missing or changed.
 */
int mp_import_connections_write(struct mp_snapshot *snapshot, struct mp_import_session *session,
                                struct mp_connection_changes changes, long settle_ms, struct mp_error *err);

/* The error for a missing one that the registry has no place for. */
void mp_import_connections_add_unserved(struct mp_import_session *session, const struct mp_pair *pair);
