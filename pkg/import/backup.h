// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "import/snapshot.h"
#include "oci/image.h"

struct mp_backup {
    const char *path;           /* lives in the session's arena */
    struct mp_package *package; /* as read back from the file; the caller frees it */
    bool enabled;               /* the registered model is ignored, and this copy is not */
};

/*
 * Saves the snapshot's model as a new archive in `folder`, reads the file back and compares it with the snapshot. One
 * that differs is MP_ERR_INVALID.
 */
int mp_backup_make(struct mp_backup *out, struct mp_import_session *session, const struct mp_snapshot *snapshot,
                   const char *folder, const struct mp_image_options *options, struct mp_error *err);
/* Adds the warning that a backup would give for icons that it cannot hold, and saves nothing. */
int mp_backup_rehearse(struct mp_import_session *session, const struct mp_snapshot *snapshot, struct mp_error *err);

/* Meshery's UI can set a model to "ignored", but an upload with that status stores nothing. Says whether it was. */
bool mp_backup_enable(struct mp_package *package);
/*
 * Loads an archive that is to be saved as `path`, and compares it with the registered model, which is read once more.
 * A difference in more than that status is MP_ERR_INVALID. The caller frees *copy, also after a failure.
 */
int mp_backup_check_archive(struct mp_package **copy, const struct mp_buffer *bytes, const char *path,
                            struct mp_client *client, const char *id, struct mp_error *err);
