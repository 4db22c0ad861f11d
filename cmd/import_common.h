// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "cli.h"
#include "import/session.h"
#include "model/catalog.h"

/* What import and verify share: the flags of a session, and its part of the report. */

/* --dry-run, --replace, --prune, --backup-dir */
extern const struct mp_option mp_import_options[];
/* Does all that `import` does, with an open catalog or, if that is NULL, with a SOURCE. */
int mp_cli_import(struct mp_cli *cli, const struct mp_catalog *catalog, const char *source, struct mp_error *err);

/* --partial, --id, --wait, --settle */
extern const struct mp_option mp_session_options[];

/*
 * Opens the database that --db names, or else a client, and waits for the server if --wait says so. *deadline is when
 * that wait ends. The caller zeroes *out first, and calls mp_cli_close_session() either way.
 */
int mp_cli_open_session(struct mp_import_session *out, long long *deadline, struct mp_cli *cli, struct mp_error *err);
/* Adds the counts to the summary, and frees the session. */
void mp_cli_close_session(struct mp_import_session *session, struct mp_cli *cli);

/* Adds an object to the report's "models". `id` may be NULL. */
struct mp_node *mp_cli_add_model(struct mp_cli *cli, const char *name, const char *version, const char *id);
/* A lone file can pass validation without being a model. */
int mp_cli_require_model(const struct mp_package *package, struct mp_error *err);
