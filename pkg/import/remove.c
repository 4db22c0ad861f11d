// SPDX-License-Identifier: Apache-2.0
/* Removes a registered model, after backing it up. */
#include "import/remove.h"

#include "import/backup.h"
#include "import/upload.h"
#include "meshery/connections.h"

/* They outlive their model. So they go first, since a run that was cut off finds them only through the model. */
static int delete_connections(struct mp_import_session *session, const struct mp_package *actual,
                              struct mp_error *err) {
    for (size_t i = 0; i < actual->connections.count; i++) {
        const char *id = mp_node_string(actual->connections.items[i]->root, "id");
        if (mp_connections_delete(NULL, session->client, id, err) < 0 && err->http_status != 404)
            return -1;
    }
    return 0;
}

int mp_remove_model(const char **backup, struct mp_import_session *session, const struct mp_registered_model *model,
                    const struct mp_apply_options *options, struct mp_error *err) {
    struct mp_package *actual = NULL;
    struct mp_backup saved = {0};
    if (mp_import_session_load(&actual, session, model->id, err) < 0)
        return -1;
    struct mp_snapshot snapshot = {.package = actual, .model = model, .actual = actual};
    int rc = mp_backup_make(&saved, session, &snapshot, options->backup_folder, &options->image, err);
    if (rc == 0) {
        *backup = saved.path;
        if (delete_connections(session, actual, err) < 0 ||
            mp_upload_delete(session, model->id, options->settle_ms, err) < 0) {
            mp_error_format_context(err, "cannot remove %s %s", model->name, model->version);
            rc = mp_error_help(err, "run the command again; the model's backup is %s", saved.path);
        }
    }
    mp_package_free(saved.package);
    mp_package_free(actual);
    return rc;
}
