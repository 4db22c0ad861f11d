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

/*
 * Lists the ids of all registered models, since a server finds a model much sooner by its id than by its name. The keys
 * are from mp_import_model_key(), and the id is "" where several models share one. The result is NULL if so few
 * packages would not gain from a list, or if the server gives none.
 */
const struct mp_map *mp_read_ahead_list(struct mp_arena *arena, const struct mp_import_session *session,
                                        size_t packages);
/*
 * Reads a package's model, and perhaps its icons. It is safe on any thread, and changes nothing in the session.
 * `listed` is from mp_read_ahead_list(), or NULL.
 */
void mp_read_ahead(struct mp_read_ahead *out, struct mp_import_session *session, const struct mp_package *package,
                   const struct mp_map *listed, bool with_icons);
/* Lets the next mp_snapshot_take() of that package use it. NULL ends the offer, and frees what was not used. */
void mp_read_ahead_offer(struct mp_import_session *session, struct mp_read_ahead *ahead);
