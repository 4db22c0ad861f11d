// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "import/payload.h"

struct mp_upload_options {
    const struct mp_image_options *image;
    long settle_ms;
    const char *former_id;     /* of the model that was just deleted, or NULL */
    struct mp_payload *packed; /* from mp_payload_whole() with no id, or NULL; it is used once */
};

struct mp_upload_result {
    size_t orphans; /* that it seems to have made */
    bool rejected;
    bool concurrent;
    bool second_model; /* the server took an addition for another model, which was deleted again */
};

/*
 * Uploads what a snapshot without conflicts is missing, retrying after a broken connection, and takes the snapshot
 * again. Findings about the upload itself go to the session; the snapshot is the caller's to report.
 */
int mp_upload(struct mp_upload_result *out, struct mp_import_session *session, struct mp_snapshot *snapshot,
              struct mp_upload_options options, struct mp_error *err);

/*
 * Waits until the counts of the snapshot's models have been still for `quiet_ms`, or for `idle_ms` if they never leave
 * those of the snapshot. *moved says whether they did.
 */
int mp_upload_settle(bool *moved, struct mp_import_session *session, const struct mp_snapshot *snapshot, long idle_ms,
                     long quiet_ms, struct mp_error *err);

/* Deletes a model. When the reply is lost, the list of models says whether it worked. */
int mp_upload_delete(struct mp_import_session *session, const char *id, long settle_ms, struct mp_error *err);

/*
 * A server picks the model for an upload by a hash that a client cannot compute. This finds which of the snapshot's
 * `others` the package would land in, or NULL, by an upload that stores nothing.
 */
int mp_upload_probe(const char **out, struct mp_import_session *session, struct mp_snapshot *snapshot,
                    struct mp_upload_options options, struct mp_error *err);
